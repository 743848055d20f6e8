//! Reports what a file's reading leaves unknown, so that no workout is lost without a message.

use dropbag_pack::plan::{Entry, Kind};
use dropbag_values::text::{join_limited, quote_text};
use itertools::Itertools;

use super::reader::Reader;
use super::rows::WEEK_NOTE_TITLE;
use crate::diagnostic::Diagnostic;
use crate::plan::file_plan::FilePlan;
use crate::plan::workout::{has_size, is_known_note};

const MAX_LISTED_TITLES: usize = 3;

pub fn audit_plan(plan: &FilePlan, reader: &Reader) -> Vec<Diagnostic> {
    let sport_hint = format!(
        "name the sport in the cell, or set {}",
        reader.format_default_key(r#"sport = "run""#)
    );
    let mut diagnostics = Vec::new();
    if let Some(titles) = list_titles(plan, is_unrecognised) {
        let problem = format!("these are read as notes, and count toward no total: {titles}");
        diagnostics.push(Diagnostic::warning(reader.file_name, problem, &sport_hint));
    }
    if let Some(titles) = list_titles(plan, lacks_sport) {
        let problem = format!("these workouts have no known sport: {titles}");
        diagnostics.push(Diagnostic::warning(reader.file_name, problem, &sport_hint));
    }
    if let Some(titles) = list_titles(plan, has_unused_figure) {
        let problem = format!(
            "these workouts have figures, but no certain total distance or duration: {titles}"
        );
        diagnostics.push(Diagnostic::note(reader.file_name, problem));
    }
    diagnostics
}

fn list_titles(plan: &FilePlan, predicate: fn(&Entry) -> bool) -> Option<String> {
    let entries = plan.entries.values().filter(|entry| predicate(entry));
    let titles = entries.map(|entry| quote_text(&entry.summary)).unique();
    Some(join_limited(titles, MAX_LISTED_TITLES)).filter(|titles| !titles.is_empty())
}

fn is_unrecognised(entry: &Entry) -> bool {
    entry.workout.kind == Kind::Note
        && entry.summary != WEEK_NOTE_TITLE
        && !is_known_note(&entry.summary)
}

fn lacks_sport(entry: &Entry) -> bool {
    entry.workout.kind.is_training() && entry.workout.sport.is_none()
}

fn has_unused_figure(entry: &Entry) -> bool {
    let workout = entry.workout;
    workout.kind == Kind::Workout && !has_size(workout) && entry.summary.contains(char::is_numeric)
}
