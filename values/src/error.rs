//! The error of every parser of values.

use crate::text::quote_text;

/// A value that cannot be parsed. The compiler adds its file and line; the server, its argument.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{problem}; {hint}")]
pub struct ParseError {
    pub problem: String,
    /// What would work.
    pub hint: String,
    /// The text is well formed, but has more than one meaning.
    pub is_ambiguous: bool,
}

impl ParseError {
    pub fn new(problem: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            hint: hint.into(),
            is_ambiguous: false,
        }
    }

    /// `"x" is not a distance`.
    pub fn invalid_value(text: &str, expected: &str, hint: impl Into<String>) -> Self {
        Self::new(format!("{} is not {expected}", quote_text(text)), hint)
    }

    /// `"06/07/2027" is ambiguous`.
    pub fn ambiguous(text: &str, hint: impl Into<String>) -> Self {
        Self {
            is_ambiguous: true,
            ..Self::new(format!("{} is ambiguous", quote_text(text)), hint)
        }
    }
}
