//! Reports files that disagree about one race.

use std::collections::{HashMap, HashSet};

use dropbag_pack::races::Race;
use dropbag_values::text::quote_text;
use dropbag_values::units::Units;
use itertools::Itertools;

use super::entry::{Event, RaceEntry};
use crate::diagnostic::Diagnostic;

/// Dates that are further apart are more likely two rounds than one race that has moved.
const MAX_DATE_DIFFERENCE_DAYS: i64 = 21;

/// Removes the entries of "races copy.csv" for an event that "races.csv" also lists.
/// `original_names` maps the name of each such copy to the name of its original.
pub fn remove_stale_copies(
    event: &mut Event,
    original_names: &HashMap<String, String>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if original_names.is_empty() {
        return;
    }
    let file_names: HashSet<String> = event.iter().map(|entry| entry.file.clone()).collect();
    let is_stale = |entry: &mut RaceEntry| match original_names.get(&entry.file) {
        Some(original_name) => file_names.contains(original_name),
        None => false,
    };
    let stale_entries = event.extract_if(.., is_stale).collect_vec();
    let races_by_schedule = event
        .iter()
        .map(|entry| &entry.race)
        .into_group_map_by(|race| race.calendar.schedule);
    for entry in stale_entries {
        if let Some(races) = races_by_schedule.get(&entry.race.calendar.schedule)
            && races.contains(&&entry.race)
        {
            continue;
        }
        let name = quote_text(&entry.race.name);
        let problem = format!(
            "{name} differs from its entry in {}, which is used",
            original_names[&entry.file]
        );
        diagnostics.push(
            entry.build_warning(problem, "delete this copy, or replace the original with it"),
        );
    }
}

/// Adds a warning, and a note to both entries, for each edition that two files give differently.
/// `event` must be sorted by date.
pub fn report_conflicts(event: &mut Event, units: Units, diagnostics: &mut Vec<Diagnostic>) {
    if event.len() < 2 {
        return;
    }
    for index in 1..event.len() {
        if !is_conflict(event, index) {
            continue;
        }
        let first_facts = format_facts(&event[index - 1].race, units);
        let second_facts = format_facts(&event[index].race, units);
        if first_facts == second_facts {
            continue;
        }
        let problem = format!(
            "{} is listed as {}, but {} has {}",
            quote_text(&event[index].race.name),
            quote_text(&second_facts),
            event[index - 1].file,
            quote_text(&first_facts)
        );
        let hint = "correct or delete one of them; until then, responses give both";
        diagnostics.push(event[index].build_warning(problem, hint));
        event[index - 1].race.conflict_note = Some(format_conflict_note(&second_facts));
        event[index].race.conflict_note = Some(format_conflict_note(&first_facts));
    }
}

/// Returns true if the entries at `index - 1` and `index` are one edition from two files.
fn is_conflict(event: &[RaceEntry], index: usize) -> bool {
    let (first, second) = (&event[index - 1], &event[index]);
    if first.file == second.file || !may_share_a_course(&first.race, &second.race) {
        return false;
    }
    if first.race.calendar.schedule == second.race.calendar.schedule {
        return !first.race.has_different_town(&second.race);
    }
    // A file with another date nearby lists a series.
    let is_series = (index >= 2 && are_close_in_time(&event[index - 2], first))
        || (index + 1 < event.len() && are_close_in_time(second, &event[index + 1]));
    are_close_in_time(first, second) && !is_series
}

fn are_close_in_time(earlier: &RaceEntry, later: &RaceEntry) -> bool {
    match (
        earlier.race.calendar.get_date(),
        later.race.calendar.get_date(),
    ) {
        (Some(earlier), Some(later)) => (later - earlier).num_days() <= MAX_DATE_DIFFERENCE_DAYS,
        _ => false,
    }
}

/// Different distances with different starts are separate races of one event.
fn may_share_a_course(first: &Race, second: &Race) -> bool {
    let has_same_start = first.calendar == second.calendar && first.start_time == second.start_time;
    if has_same_start || first.courses.is_empty() || second.courses.is_empty() {
        return true;
    }
    let mut course_pairs = first.courses.iter().cartesian_product(&second.courses);
    course_pairs.any(|(first, second)| first.is_equivalent_to(second))
}

/// Returns "2027-06-05, 09:00, 10 km".
fn format_facts(race: &Race, units: Units) -> String {
    let mut facts = Vec::new();
    if let Some(date) = race.calendar.get_date() {
        facts.push(date.to_string());
    }
    if let Some(time) = race.start_time {
        facts.push(time.format("%H:%M").to_string());
    }
    for course in &race.courses {
        facts.push(course.format_description(race.sport, units));
    }
    facts.join(", ")
}

fn format_conflict_note(other_facts: &str) -> String {
    format!("Another file in races/ lists this race as {other_facts}; confirm with the organiser.")
}
