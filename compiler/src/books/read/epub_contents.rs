//! Applies an EPUB's table of contents to its documents.
//!
//! Many books style a paragraph as a heading, or use `<h1>` at every depth. The contents still show the structure.

use std::collections::{HashMap, VecDeque};

use crate::books::line::{Line, LineKind};

/// The number of HTML heading levels. Each depth of the contents has its own range of as many levels.
const LEVEL_COUNT: u8 = 6;
/// How many entries are tried for a line, in case the first ones match nothing.
const MAX_SKIPPED_ENTRIES: usize = 4;

pub struct ContentsEntry {
    /// 0 is the outermost.
    depth: u8,
    label: String,
    key: String,
}

impl ContentsEntry {
    /// A `depth` of 1 is the outermost.
    pub fn new(depth: usize, label: &str) -> Self {
        Self {
            depth: depth.clamp(1, LEVEL_COUNT.into()) as u8 - 1,
            label: label.to_owned(),
            key: compute_key(label),
        }
    }

    /// A heading and its entry may differ by a prefix, such as "Chapter 2".
    fn matches_line(&self, line: &Line, key: &str) -> bool {
        if key.is_empty() || self.key.is_empty() {
            return false;
        }
        match line.kind {
            LineKind::Heading(_) => key.ends_with(&self.key) || self.key.ends_with(key),
            LineKind::Plain | LineKind::Bold => key == self.key,
            _ => false,
        }
    }
}

/// The state that carries from one document to the next.
#[derive(Default)]
pub struct HeadingLevels {
    /// That of the last entry.
    depth: u8,
    /// The HTML level of the last heading at each depth.
    html_levels: HashMap<u8, u8>,
}

impl HeadingLevels {
    /// `entries` are those that point into `body`, in order.
    pub fn apply_entries(&mut self, body: &mut Vec<Line>, mut entries: VecDeque<ContentsEntry>) {
        if let Some(first) = entries.front() {
            self.depth = first.depth;
            insert_missing_heading(body, first);
        }
        let is_chapter = entries.len() == 1;
        for line in body {
            let html_level = match line.kind {
                LineKind::Heading(level) => Some(level),
                _ => None,
            };
            if let Some(entry) = take_matching_entry(&mut entries, line) {
                self.depth = entry.depth;
                let level = html_level.unwrap_or(self.get_html_level());
                self.html_levels.insert(self.depth, level);
                line.kind = LineKind::Heading(LEVEL_COUNT * self.depth + level);
            } else if let Some(level) = html_level {
                let is_subsection =
                    is_chapter && entries.is_empty() && level >= self.get_html_level();
                let depth = if is_subsection {
                    self.depth + 1
                } else {
                    self.find_depth(level)
                };
                line.kind = LineKind::Heading(LEVEL_COUNT * depth + level);
            }
        }
    }

    /// Returns the depth of the nearest heading that can contain one of `html_level`, or be its sibling.
    fn find_depth(&self, html_level: u8) -> u8 {
        let is_outer = |depth: &u8| {
            self.html_levels
                .get(depth)
                .is_some_and(|&level| level <= html_level)
        };
        (0..=self.depth).rfind(is_outer).unwrap_or(0)
    }

    fn get_html_level(&self) -> u8 {
        self.html_levels.get(&self.depth).copied().unwrap_or(1)
    }
}

/// Inserts the label of `entry` as a paragraph, which the entry then matches.
fn insert_missing_heading(body: &mut Vec<Line>, entry: &ContentsEntry) {
    let has_heading = body
        .iter()
        .any(|line| line.is_heading() || entry.matches_line(line, &compute_key(&line.text)));
    if !has_heading && let Some(index) = body.iter().position(Line::has_text) {
        body.insert(index, Line::new(LineKind::Plain, &entry.label));
    }
}

/// Also drops the entries before the matching one.
fn take_matching_entry(
    entries: &mut VecDeque<ContentsEntry>,
    line: &Line,
) -> Option<ContentsEntry> {
    if entries.is_empty() {
        return None;
    }
    let key = compute_key(&line.text);
    let mut candidates = entries.iter().take(MAX_SKIPPED_ENTRIES + 1);
    let index = candidates.position(|entry| entry.matches_line(line, &key))?;
    entries.drain(..=index).next_back()
}

fn compute_key(text: &str) -> String {
    text.matches(char::is_alphanumeric)
        .collect::<String>()
        .to_lowercase()
}
