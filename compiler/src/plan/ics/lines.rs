//! Joins a calendar's folded lines (RFC 5545, 3.1).

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::seed::decode_text;

/// A fold, and the UTF-8 continuation bytes after it. Programs fold by bytes, inside characters.
static FOLD_IN_CHARACTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(\r?\n[ \t])([\x80-\xBF]+)").expect("the pattern is constant")
});

#[derive(Debug, Clone)]
pub struct ContentLine {
    /// The number of the file's line on which it starts.
    pub number: usize,
    pub text: String,
}

/// Returns each unfolded line that is not empty.
pub fn read_content_lines(bytes: &[u8]) -> Vec<ContentLine> {
    let text = decode_text(&FOLD_IN_CHARACTER.replace_all(bytes, b"$2$1"));
    let mut lines: Vec<ContentLine> = Vec::new();
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
        if let Some(continuation) = line.strip_prefix([' ', '\t'])
            && let Some(previous) = lines.last_mut()
        {
            previous.text.push_str(continuation);
        } else if !line.is_empty() {
            lines.push(ContentLine {
                number: index + 1,
                text: line.trim_start().to_owned(),
            });
        }
    }
    lines
}

/// Returns a calendar as text with no folds, so that a search cannot miss a folded string.
pub fn unfold_calendar(bytes: &[u8]) -> String {
    join_lines(&read_content_lines(bytes))
}

pub fn join_lines(lines: &[ContentLine]) -> String {
    let mut text = String::new();
    for line in lines {
        text.push_str(&line.text);
        text.push_str("\r\n");
    }
    text
}
