//! Parses whether a race is cancelled, postponed or sold out.

use dropbag_pack::races::RaceStatus;
use dropbag_values::{ParseError, text};

const STATUS_PHRASES: &[(RaceStatus, &[&str])] = &[
    (
        RaceStatus::Cancelled,
        &[
            "cancelled",
            "canceled",
            "called off",
            "abgesagt",
            "afgelast",
            "annule",
            "annulee",
            "cancelado",
            "cancelada",
            "annullata",
        ],
    ),
    (
        RaceStatus::Postponed,
        &[
            "postponed",
            "verschoben",
            "uitgesteld",
            "aplazado",
            "aplazada",
            "rinviata",
        ],
    ),
    (
        RaceStatus::SoldOut,
        &[
            "sold out",
            "sold-out",
            "soldout",
            "race full",
            "entries full",
            "ausgebucht",
            "volzet",
        ],
    ),
];

/// Words of a status column for a race that takes place, or for the athlete's own entry.
const NORMAL_STATUS_WORDS: &[&str] = &[
    "scheduled",
    "confirmed",
    "upcoming",
    "planned",
    "tentative",
    "provisional",
    "active",
    "open",
    "closed",
    "completed",
    "finished",
    "done",
    "entered",
    "registered",
    "ok",
    "on",
];

const NAME_SEPARATORS: [char; 12] = ['-', '–', '—', ':', ',', '|', '*', '!', '(', ')', '[', ']'];

/// Returns `None` for a race that takes place as listed.
pub fn parse_status(cell: &str) -> Result<Option<RaceStatus>, ParseError> {
    let key = format!("_{}_", text::normalize_key(cell));
    let has_phrase = |phrase: &&str| key.contains(&format!("_{}_", text::normalize_key(phrase)));
    if !key.starts_with("_not_") {
        for (status, phrases) in STATUS_PHRASES {
            if phrases.iter().any(has_phrase) {
                return Ok(Some(*status));
            }
        }
    }
    if key == "_full_" || key.contains("_wait") {
        return Ok(Some(RaceStatus::SoldOut));
    }
    if NORMAL_STATUS_WORDS.iter().any(has_phrase) {
        return Ok(None);
    }
    let hint = "write cancelled, postponed, sold out or scheduled";
    Err(ParseError::invalid_value(cell, "a status", hint))
}

/// Removes a marker such as "- CANCELLED" or "(sold out)" from `name`, and returns its status.
pub fn take_status_marker(name: &mut String) -> Option<RaceStatus> {
    let lower_case = name.to_ascii_lowercase();
    for (status, phrases) in STATUS_PHRASES {
        for phrase in *phrases {
            if let Some(start) = lower_case.find(phrase)
                && let Some(remainder) = remove_marker(name, start, start + phrase.len())
            {
                *name = remainder;
                return Some(*status);
            }
        }
    }
    None
}

/// Returns `None` if `name[start..end]` is part of the name itself, as in "Cancelled Plans 5K".
fn remove_marker(name: &str, start: usize, end: usize) -> Option<String> {
    let (before, marker, after) = (&name[..start], &name[start..end], &name[end..]);
    if before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric) {
        return None;
    }
    let is_delimited = after.trim().is_empty()
        || before.trim_end().ends_with(NAME_SEPARATORS)
        || after.trim_start().starts_with(NAME_SEPARATORS);
    let is_emphasized = !marker.contains(char::is_lowercase) && name.contains(char::is_lowercase);
    if !is_delimited && !is_emphasized {
        return None;
    }
    let before = before.trim_end_matches([' ', '-', '–', '—', ':', ',', '|', '*', '(', '[']);
    let mut after =
        after.trim_start_matches([' ', '-', '–', '—', ':', ',', '|', '*', '!', ')', ']']);
    // "postponed to 3 May" and "cancelled due to snow" are markers to their end.
    if after.starts_with(char::is_lowercase) && !before.is_empty() {
        after = "";
    }
    let remainder = format!("{before} {after}").trim().to_owned();
    remainder
        .contains(char::is_alphanumeric)
        .then_some(remainder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marker_is_removed_from_name() {
        for (name, expected_name, expected_status) in [
            (
                "Moor Dash - CANCELLED (AS)",
                "Moor Dash (AS)",
                Some(RaceStatus::Cancelled),
            ),
            (
                "**Canceled** Moor Dash",
                "Moor Dash",
                Some(RaceStatus::Cancelled),
            ),
            ("SOLD OUT Moor Dash", "Moor Dash", Some(RaceStatus::SoldOut)),
            (
                "Moor Dash (postponed to 3 May)",
                "Moor Dash",
                Some(RaceStatus::Postponed),
            ),
            ("Cancelled Plans 5K", "Cancelled Plans 5K", None),
            ("Cancelled", "Cancelled", None),
        ] {
            let mut name = name.to_owned();
            assert_eq!(take_status_marker(&mut name), expected_status, "{name}");
            assert_eq!(name, expected_name);
        }
    }

    #[test]
    fn status_cell_is_parsed_by_its_words() {
        assert_eq!(parse_status("Annulée"), Ok(Some(RaceStatus::Cancelled)));
        assert_eq!(parse_status("waiting list"), Ok(Some(RaceStatus::SoldOut)));
        assert_eq!(parse_status("Entries open"), Ok(None));
        assert!(
            parse_status("purple")
                .unwrap_err()
                .problem
                .ends_with("not a status")
        );
    }
}
