//! Parses the text of a cell into entries, with what its worksheet says about the sport.

use dropbag_pack::plan::{Entry, Kind};
use dropbag_values::sport::Sport;

use super::headings::{find_heading_sport, is_boolean};
use super::multisport_cells::find_leg_sport;
use super::reader::Reader;
use super::units::parse_size_cell;
use crate::plan::file_plan::build_entry;
use crate::plan::workout::{WorkoutText, is_known_note, parse_workout};

/// A text with no sport is parsed again with the worksheet's, which decides what "m" means. Only a
/// sport from the manifest turns an unrecognised text into a workout.
pub fn parse_entry(text: WorkoutText, location: &str, reader: &Reader) -> Entry<'static> {
    let entry = build_entry(text, location);
    let takes_default = match entry.workout.kind {
        Kind::Workout | Kind::Race => entry.workout.sport.is_none(),
        Kind::Note => reader.settings.get_default("sport").is_some() && !is_known_note(text.title),
        Kind::Rest => false,
    };
    if !takes_default || reader.default_sport.is_none() {
        return entry;
    }
    let sport = reader.default_sport;
    build_entry(WorkoutText { sport, ..text }, location)
}

/// Parses a cell whose column or row has a `name` such as "PM", "Swim" or "Run (km)".
pub fn parse_session_cell(name: &str, mut text: WorkoutText, reader: &Reader) -> Entry<'static> {
    let cell = text.title;
    text.sport = find_heading_sport(name);
    if is_boolean(cell) {
        return parse_entry(
            WorkoutText {
                title: name,
                ..text
            },
            "",
            reader,
        );
    }
    if cell.contains(char::is_alphabetic) {
        // A cell such as "Swim" under "Run" names its own sport.
        let own_sport = parse_workout(WorkoutText::from_cell(cell)).sport;
        if find_leg_sport(cell).is_some() || own_sport == Some(Sport::Other) {
            text.sport = None;
        }
        return parse_entry(text, "", reader);
    }
    let sport = text.sport.or(reader.default_sport);
    let totals = parse_size_cell(cell, text.implied_unit, sport, reader.units).or(text.totals);
    let title = format!("{name}: {cell}");
    parse_entry(
        WorkoutText {
            title: &title,
            totals,
            implied_unit: None,
            ..text
        },
        "",
        reader,
    )
}
