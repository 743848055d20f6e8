//! Yes and no.

use crate::error::ParseError;

/// Parses yes or no, as people and spreadsheets write it.
pub fn parse_flag(text: &str) -> Result<bool, ParseError> {
    let text = text.trim().trim_end_matches('\u{fe0f}');
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "t" | "1" | "x" | "✓" | "✔" => Ok(true),
        "no" | "n" | "false" | "f" | "0" => Ok(false),
        _ => Err(ParseError::invalid_value(
            text,
            "yes or no",
            "write yes, no, true or false",
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_parsed_from_words_and_check_marks() {
        assert_eq!(
            ["Yes", "✔\u{fe0f}", "FALSE"].map(parse_flag),
            [true, true, false].map(Ok)
        );
        assert_eq!(
            parse_flag("maybe").unwrap_err().problem,
            r#""maybe" is not yes or no"#
        );
    }
}
