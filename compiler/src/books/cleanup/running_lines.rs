//! Which lines can be running headers and footers. A training plan also repeats itself, and none of that may be lost.

use regex::regex;

use crate::books::line::{Line, LineKind, starts_with_weekday};

/// A header may be padded with a rule to the width of the page.
const MAX_LINE_BYTES: usize = 160;
pub const MIN_REPEATS: usize = 3;

pub fn can_be_running_line(line: &Line) -> bool {
    line.has_text()
        && line.kind != LineKind::Row
        && line.text.len() <= MAX_LINE_BYTES
        && !is_plan_entry(&line.text)
}

/// Returns true for text that starts with a day or a rest, or that has a workout's distance or duration.
pub fn is_plan_entry(text: &str) -> bool {
    let entry = regex!(r"^(- |[0-9]+ )").replace(text, "");
    let is_day =
        starts_with_weekday(&entry) || regex!(r"^(?i-u:rest\b|day [0-9]+:)").is_match(&entry);
    let quantity = regex!(r"[0-9] ?(km|mi|miles?|min|mins|minutes|[x×] ?[0-9]+ ?m?)(?-u:\b)");
    is_day || quantity.is_match(text)
}

/// A plan may give each week a page, so that "Week 3" heads page 3.
pub fn starts_with_counter(text: &str) -> bool {
    regex!(r"(?i)^(week|day|month|phase|step|workout|session|zone|level|chapter|part|table|fig(ure|\.)) ?[0-9]")
        .is_match(text)
}

/// Returns the letters of `text`, with one `#` for each run of digits.
pub fn compute_signature(text: &str) -> String {
    let mut signature = String::new();
    for character in text.chars() {
        if character.is_alphabetic() {
            signature.push(character);
        } else if character.is_numeric() && !signature.ends_with('#') {
            signature.push('#');
        }
    }
    signature
}

pub fn parse_numbers(text: &str) -> Vec<u32> {
    text.split(|character: char| !character.is_ascii_digit())
        .flat_map(str::parse)
        .collect()
}
