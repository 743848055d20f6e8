//! Formats users' text and counts for messages.

use std::fmt::Display;

use itertools::Itertools;

use super::clean::clean_line;

const MAX_QUOTED_CHARS: usize = 80;

/// Quotes a user's text for a message, cleaned and truncated.
pub fn quote_text(text: &str) -> String {
    format!("\"{}\"", clean_line(&truncate_text(text, MAX_QUOTED_CHARS)))
}

/// Returns at most `max_chars` characters, and an ellipsis if there were more.
pub fn truncate_text(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// "1 race", "3 races", "2 activities".
pub fn format_count(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    if count == "1" {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{count} {stem}ies"),
        _ => format!("{count} {noun}s"),
    }
}

/// Joins the first `max_count` of `items` with commas, and counts the rest: "a, b and 3 more".
pub fn join_limited(items: impl IntoIterator<Item: Display>, max_count: usize) -> String {
    let mut items = items.into_iter();
    let listed = items.by_ref().take(max_count).join(", ");
    match items.count() {
        0 => listed,
        omitted_count => format!("{listed} and {omitted_count} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noun_agrees_with_count() {
        assert_eq!(format_count(1, "race"), "1 race");
        assert_eq!(format_count(0, "day"), "0 days");
        assert_eq!(format_count(2, "activity"), "2 activities");
    }
}
