//! JSON-RPC errors.

use dropbag_values::{ParseError, text};
use rmcp::ErrorData;

use crate::error::ToolError;

impl From<ToolError> for ErrorData {
    fn from(error: ToolError) -> Self {
        Self::invalid_params(error.to_string(), None)
    }
}

/// Reports that `name` is not `expected_kind`, and suggests one of `known_names`.
pub fn create_unknown_name_error<'a>(
    name: &str,
    expected_kind: &str,
    known_names: impl Iterator<Item = &'a str> + Clone,
) -> ErrorData {
    let hint = text::suggest_name(name, known_names);
    ToolError::from(ParseError::invalid_value(name, expected_kind, hint)).into()
}
