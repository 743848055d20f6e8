//! The tools, prompts and resources that a pack offers.

use std::collections::HashSet;

use super::definition::Tool;
use crate::context::Context;
use crate::error::ToolError;

#[derive(Default)]
pub struct Catalog {
    pub tools: Vec<Tool>,
    pub prompts: Vec<Prompt>,
    pub resources: Vec<Resource>,
}

impl Catalog {
    /// Keeps the last tool of each name, so a seed's table tool keeps working if a new built-in tool takes its name.
    pub fn remove_shadowed_tools(&mut self) {
        let mut names = HashSet::new();
        self.tools.reverse();
        self.tools.retain(|tool| names.insert(tool.name.clone()));
        self.tools.reverse();
    }
}

/// Returns the values that start with, or resemble, the typed text, best first.
pub type Completer = fn(&Context, &str) -> Result<Vec<String>, ToolError>;

/// A message to the model, filled in from the pack.
pub struct Prompt {
    pub name: &'static str,
    pub description: &'static str,
    /// A prompt takes one piece of free text.
    pub argument: PromptArgument,
    /// Takes that text, which is empty if it was omitted.
    pub write: fn(&Context, &str) -> Result<String, ToolError>,
}

pub struct PromptArgument {
    pub name: &'static str,
    pub description: &'static str,
    pub required: bool,
    pub complete: Option<Completer>,
}

/// One document, or a family of them if `uri` has `{variables}`.
pub struct Resource {
    pub uri: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub mime_type: &'static str,
    /// Takes the variables' values in order. Returns `None` if there is no such document.
    pub read: fn(&Context, &[String]) -> Result<Option<String>, ToolError>,
    /// Keyed by variable name.
    pub completers: &'static [(&'static str, Completer)],
}

impl Resource {
    pub fn is_template(&self) -> bool {
        self.uri.contains('{')
    }

    /// Returns the values of the template's variables, if `uri` matches it.
    pub fn match_uri(&self, uri: &str) -> Option<Vec<String>> {
        if self.uri.split('/').count() != uri.split('/').count() {
            return None;
        }
        let mut values = Vec::new();
        for (pattern, part) in self.uri.split('/').zip(uri.split('/')) {
            if pattern.starts_with('{') {
                values.push(
                    percent_encoding::percent_decode_str(part)
                        .decode_utf8()
                        .ok()?
                        .into_owned(),
                );
            } else if pattern != part {
                return None;
            }
        }
        Some(values)
    }
}
