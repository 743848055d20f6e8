//! Reads activities in JSON: Garmin's lists and gear, intervals.icu's and Strava's lists, and Polar's sessions.

mod garmin;
mod intervals;
mod items;
mod polar;

use dropbag_values::ParseError;

use self::items::Document;
use super::parsed::ParsedActivities;
use crate::diagnostic::Diagnostic;

/// An account export holds hundreds of other JSON files, which are not parsed unless they contain one of these.
const LIST_KEYS: [&str; 3] = ["\"activityType", "\"start_date_local\"", "\"complete_to\""];

pub fn read_json(name: &str, text: &str) -> ParsedActivities {
    let result = if polar::is_session(text) {
        polar::read_session(name, text)
    } else if garmin::is_gear_list(text) {
        garmin::read_gear_list(text)
    } else if LIST_KEYS.iter().any(|key| text.contains(key)) || text.trim() == "[]" {
        read_list(name, text)
    } else {
        return ParsedActivities::from_unused_file(name);
    };
    match result {
        Ok(parsed) => parsed,
        Err(error) => {
            let diagnostic = Diagnostic::error(
                name,
                format!("the JSON is invalid: {error}"),
                "export it again",
            );
            ParsedActivities::from_error(diagnostic.with_line(error.line()))
        }
    }
}

fn read_list(name: &str, text: &str) -> serde_json::Result<ParsedActivities> {
    let document = Document::parse(text)?;
    let mut parsed = ParsedActivities::default();
    parsed.complete_ranges.extend(document.complete_range);
    let mut is_list = document.items.is_empty() || document.complete_range.is_some();
    for (index, raw_item) in document.items.iter().enumerate() {
        let item = items::parse_item(raw_item)?;
        let result = if intervals::is_withheld(&item) {
            parsed
                .withheld_starts
                .extend(intervals::parse_start(&item).ok());
            is_list = true;
            continue;
        } else if intervals::is_activity(&item) {
            intervals::parse_activity(&item)
        } else if garmin::is_activity(&item) {
            garmin::parse_activity(&item)
        } else {
            continue;
        };
        is_list = true;
        match result {
            Ok(entry) => parsed.entries.push(entry),
            Err(ParseError { problem, hint, .. }) => {
                parsed.add_skipped(Diagnostic::error(
                    name,
                    format!("item {}: {problem}", index + 1),
                    hint,
                ));
            }
        }
    }
    Ok(if is_list {
        parsed
    } else {
        ParsedActivities::from_unused_file(name)
    })
}
