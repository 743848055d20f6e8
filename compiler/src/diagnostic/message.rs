//! One diagnostic, with its file, line and hint.

use std::fmt::{self, Write};

use dropbag_values::{ParseError, text};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// No pack is written.
    Error,
    /// The pack is written without the item that the diagnostic names.
    Warning,
    /// What a reader inferred. Only `check` prints notes.
    Note,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Relative to the seed directory.
    pub file: String,
    /// Starts at 1.
    pub line: Option<usize>,
    /// The text of `line`. `Build::finish` sets it, unless a reader has set it to hide a secret.
    pub source: Option<String>,
    pub problem: String,
    /// May be empty in a note.
    pub hint: String,
    /// How many diagnostics with the same cause this one represents, including itself.
    pub count: usize,
    /// The first few of the others.
    pub examples: Vec<Example>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub line: Option<usize>,
    pub problem: String,
}

impl Diagnostic {
    fn new(severity: Severity, file: &str, problem: String, hint: String) -> Self {
        Self {
            severity,
            file: file.to_owned(),
            line: None,
            source: None,
            problem,
            hint,
            count: 1,
            examples: Vec::new(),
        }
    }

    pub fn error(file: &str, problem: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Severity::Error, file, problem.into(), hint.into())
    }

    pub fn warning(file: &str, problem: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Severity::Warning, file, problem.into(), hint.into())
    }

    /// `explanation` may have several lines.
    pub fn note(file: &str, explanation: impl Into<String>) -> Self {
        Self::new(Severity::Note, file, explanation.into(), String::new())
    }

    pub fn from_parse_error(file: &str, error: ParseError) -> Self {
        Self::error(file, error.problem, error.hint)
    }

    pub fn with_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    /// Sets `line` to the line of `text` that contains the byte at `offset`.
    pub fn with_offset(self, text: &str, offset: usize) -> Self {
        let prefix = &text.as_bytes()[..offset.min(text.len())];
        self.with_line(memchr::memchr_iter(b'\n', prefix).count() + 1)
    }

    pub fn into_warning(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_warning(&self) -> bool {
        self.severity == Severity::Warning
    }

    fn write_to(&self, output: &mut String) -> fmt::Result {
        write!(output, "{}: {}", self.severity, self.file)?;
        if let Some(line) = self.line {
            write!(output, ":{line}")?;
        }
        write!(output, ": {}", self.problem.replace('\n', "\n    "))?;
        if let Some(source) = &self.source {
            write!(output, "\n    | {source}")?;
        }
        if self.count > 1 {
            write!(output, "\n    this occurs {} times, such as:", self.count)?;
        }
        for example in &self.examples {
            match example.line {
                Some(line) => write!(output, "\n      line {line}: {}", example.problem)?,
                None => write!(output, "\n      {}", example.problem)?,
            }
        }
        if !self.hint.is_empty() {
            write!(output, "\n    hint: {}", self.hint)?;
        }
        Ok(())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut output = String::new();
        self.write_to(&mut output)?;
        // File names and values are user input, and must not send control sequences to a terminal.
        formatter.write_str(&text::clean_text(&output))
    }
}
