//! An event's title and description as plain text, and what they say about its status.

use dropbag_values::sport::NormalizedName;

use super::components::Component;
use crate::markup::strip_markup;

/// Outlook keeps STATUS:CONFIRMED on a cancelled event, and puts one of these in its title.
const CANCELLED_WORDS: &str = "canceled cancelled abgesagt annule annulee geannuleerd afgelast \
    cancelado cancelada annullato annullata installd installt avlyst aflyst peruutettu";

pub struct EventText<'a> {
    /// Without a marker of cancellation.
    pub title: &'a str,
    pub description: String,
    pub is_cancelled: bool,
}

impl<'a> EventText<'a> {
    pub fn from_component(source: &'a Component) -> Self {
        let summary = source.get_text("SUMMARY");
        let unmarked_title = strip_cancellation_marker(summary);
        let has_cancelled_status = source
            .get_text("STATUS")
            .to_ascii_uppercase()
            .starts_with("CANCEL");
        // Feeds for Outlook omit DESCRIPTION, so that it shows their HTML.
        let description = source
            .get_property("DESCRIPTION")
            .or(source.get_property("X-ALT-DESC"));
        Self {
            title: unmarked_title.unwrap_or(summary),
            description: description.map_or_default(|property| strip_markup(&property.value)),
            is_cancelled: has_cancelled_status || unmarked_title.is_some(),
        }
    }
}

pub fn is_private(source: &Component) -> bool {
    let class = source.get_text("CLASS");
    class.eq_ignore_ascii_case("PRIVATE") || class.eq_ignore_ascii_case("CONFIDENTIAL")
}

/// Strips the marker of "Canceled: X", "[CANCELLED] X" or "X - cancelled", if there is one.
fn strip_cancellation_marker(title: &str) -> Option<&str> {
    let is_marker = |word: &str| NormalizedName::new(word).equals_any(CANCELLED_WORDS);
    let is_padding = |character: char| !character.is_alphanumeric();
    let trimmed = title.trim_matches(is_padding);
    if is_marker(trimmed) {
        return Some("");
    }
    let (first_word, rest) = title
        .trim_start_matches(is_padding)
        .split_once(is_padding)?;
    if is_marker(first_word) {
        return Some(rest.trim_start_matches(is_padding));
    }
    // In "Treadmill if track is cancelled" the word is not set apart.
    let (rest, last_word) = trimmed.rsplit_once(is_padding)?;
    let separator =
        &trimmed[rest.trim_end_matches(is_padding).len()..trimmed.len() - last_word.len()];
    let is_set_apart = !separator.trim().is_empty() || !last_word.contains(char::is_lowercase);
    (is_set_apart && is_marker(last_word)).then_some(rest.trim_end_matches(is_padding))
}
