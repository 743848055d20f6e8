//! Parses the saved JSON response of a weather or geocoding service.

use dropbag_values::{ParseError, text};
use serde_json::Value;

/// Fails if `text` is not JSON, or is the service's own error report.
pub fn parse_service_reply(text: &str) -> Result<Value, ParseError> {
    let hint = "save the service's whole reply again";
    let reply: Value = match serde_json::from_str(text) {
        Ok(reply) => reply,
        Err(error) => return Err(ParseError::new(format!("this is not JSON: {error}"), hint)),
    };
    if let Some(reason) = reply["reason"].as_str().or(reply["detail"].as_str()) {
        return Err(ParseError::new(
            format!(
                "this is an error from the service: {}",
                text::quote_text(reason)
            ),
            hint,
        ));
    }
    Ok(reply)
}

/// Returns true if `text` looks like a JSON object that has one of `keys`, without parsing it.
pub fn has_any_key(text: &str, keys: &[&str]) -> bool {
    text.trim_start().starts_with('{')
        && keys.iter().any(|key| text.contains(&format!("\"{key}\"")))
}
