//! The error of a tool call.

use dropbag_pack::PackError;
use dropbag_values::ParseError;

/// A sentence that gives the cause, and what would work.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ToolError(String);

impl ToolError {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl From<ParseError> for ToolError {
    fn from(error: ParseError) -> Self {
        let mut message = error.to_string();
        if !message.ends_with('?') {
            message.push('.');
        }
        Self(message)
    }
}

impl From<PackError> for ToolError {
    fn from(error: PackError) -> Self {
        Self(format!("No answer: {error}."))
    }
}
