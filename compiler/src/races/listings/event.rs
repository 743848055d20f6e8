//! What the readers of both listing formats share.

use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::races::{Course, Race};
use dropbag_values::time_zone::Tz;
use dropbag_values::{ParseError, text};
use itertools::Itertools;
use serde::de::DeserializeOwned;

use crate::races::entry::{MAX_COURSE_COUNT, MAX_NAME_CHARS};

pub enum ListedEvent {
    /// A series has a race for each round.
    Races { races: Vec<Race>, has_zone: bool },
    /// A membership, a class or a gift card.
    NonRace,
}

pub fn deserialize_event<T: DeserializeOwned>(json: &str) -> Result<T, ParseError> {
    // Going through a `Value` keeps a position relative to the event out of the message.
    let event = serde_json::from_str(json).and_then(serde_json::from_value);
    event.map_err(|error| build_event_error(error.to_string()))
}

pub fn build_event_error(problem: impl Into<String>) -> ParseError {
    ParseError::new(
        problem,
        "save the listing again, or add the race to a file of your own",
    )
}

/// Decodes HTML entities and truncates. Returns `None` for blank text.
pub fn clean_field(field: Option<&str>) -> Option<String> {
    let line = text::clean_line(&html_escape::decode_html_entities(field?));
    (!line.is_empty()).then(|| text::truncate_text(&line, MAX_NAME_CHARS))
}

pub fn parse_name(field: &str) -> Result<String, ParseError> {
    match clean_field(Some(field)) {
        Some(name) if !tokenize_name(&name).is_empty() => Ok(name),
        _ => Err(build_event_error("it has no name")),
    }
}

pub fn format_town(city: Option<&str>, state: Option<&str>) -> Option<String> {
    let city = clean_field(city)?;
    match clean_field(state) {
        Some(state) => Some(format!("{city}, {state}")),
        None => Some(city),
    }
}

/// "Entry deadline" in other languages. These are matched as substrings, as not every script has spaces.
const DEADLINE_PHRASES: [&str; 7] = [
    "meldeschluss",
    "clôture des inscriptions",
    "cierre de inscripciones",
    "報名截止",
    "报名截止",
    "締切",
    "접수 마감",
];

/// Organisers sell other things through the same forms, and put reminders in the same calendars.
pub fn is_non_race_name(name: &str) -> bool {
    let lowercase_name = name.to_lowercase();
    if DEADLINE_PHRASES
        .iter()
        .any(|phrase| lowercase_name.contains(phrase))
    {
        return true;
    }
    let tokens = tokenize_name(name);
    let tokens = tokens.iter().map(String::as_str).collect_vec();
    (0..tokens.len()).any(|index| starts_with_non_race_phrase(&tokens[index..]))
}

fn starts_with_non_race_phrase(tokens: &[&str]) -> bool {
    matches!(
        tokens,
        [
            "membership" | "memberships" | "dues" | "clinic" | "clinics" | "merchandise" | "agm",
            ..
        ] | ["gift", "card" | "cards" | "pack" | "certificate", ..]
            | [
                "volunteer" | "volunteers",
                "registration" | "signup" | "signups" | "sign",
                ..
            ]
            | ["training", "camp" | "program" | "plan", ..]
            | ["season", "pass", ..]
            | ["mechanic", "class", ..]
            | ["committee" | "general", "meeting", ..]
            | [
                "entry" | "entries" | "registration",
                "deadline" | "opens" | "close" | "closes",
                ..
            ]
    ) && !is_sponsor_name(tokens)
}

/// In "Lakeside Clinic Marathon", the clinic is the sponsor.
fn is_sponsor_name(tokens: &[&str]) -> bool {
    tokens[0] == "clinic"
        && tokens
            .iter()
            .any(|token| matches!(*token, "marathon" | "half" | "10k" | "5k"))
}

/// Both services keep their clocks in US Eastern time.
pub fn get_eastern_zone() -> Tz {
    Tz::find("America/New_York").expect("the time zone database has America/New_York")
}

/// Sorts `courses` from longest to shortest, and removes equivalent ones.
pub fn sort_longest_first(courses: &mut Vec<Course>) {
    courses.sort_by(|first, second| second.distance.metres().total_cmp(&first.distance.metres()));
    courses.dedup_by(|first, second| first.is_equivalent_to(second));
    courses.truncate(MAX_COURSE_COUNT);
}
