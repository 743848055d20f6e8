//! Merges rows that are the exercises or sets of one session.

use dropbag_pack::plan::{Kind, ParsedWorkout};
use dropbag_values::sport::Sport;
use dropbag_values::text::{clean_line, clean_text};
use dropbag_values::units::{Distance, Elapsed};
use itertools::Itertools;

use super::positions::RowItem;
use super::step_rows::merge_step_rows;
use crate::plan::redaction::redact_secrets;
use crate::plan::spreadsheet::columns::Columns;
use crate::plan::spreadsheet::headings::find_heading_sport;
use crate::plan::spreadsheet::reader::{Item, parse_label_number};
use crate::plan::spreadsheet::roles::Role;

/// Two rows with one title are a morning and an evening workout.
const MIN_SET_ROW_COUNT: usize = 3;
/// Up to these sizes, a row is one exercise or repetition, and not a whole workout.
const MAX_PART_DURATION: Elapsed = Elapsed::from_minutes(8.0);
const MAX_PART_DISTANCE: Distance = Distance::from_kilometres(2.0);

pub fn merge_exercise_rows(mut rows: Vec<RowItem>, columns: &Columns) -> Vec<Item> {
    let lists_exercises = columns.has_any(&[Role::Exercise, Role::Repetitions]);
    let min_row_count = if lists_exercises {
        2
    } else {
        MIN_SET_ROW_COUNT
    };
    for row in &mut rows {
        apply_repetitions(row, columns);
    }
    let sessions = merge_step_rows(rows, columns)
        .into_iter()
        .chunk_by(|row| (row.item.position, get_session_name(row, columns)));
    let mut items = Vec::new();
    for ((_, name), session) in &sessions {
        let rows = session.collect_vec();
        if rows.len() < min_row_count {
            items.extend(rows.into_iter().map(|row| row.item));
        } else {
            items.extend(merge_session(&name, rows, columns));
        }
    }
    items
}

/// An unrecognised row with repetitions is a gym exercise. A small size is that of one repetition.
fn apply_repetitions(row: &mut RowItem, columns: &Columns) {
    if parse_label_number(columns.get_cell(row.line, Role::Repetitions)) <= Some(1) {
        return;
    }
    let workout = &mut row.item.entry.workout;
    if workout.kind == Kind::Note {
        workout.kind = Kind::Workout;
        workout.sport = Some(Sport::Strength);
    }
    workout
        .distance
        .take_if(|range| range.max <= MAX_PART_DISTANCE);
    workout
        .duration
        .take_if(|range| range.max <= MAX_PART_DURATION);
}

fn get_session_name(row: &RowItem, columns: &Columns) -> String {
    let entry = &row.item.entry;
    if columns.has_any(&[Role::Exercise]) {
        // "Strength A - warm-up" and "Strength A - main set"
        let name = entry.summary.split(" - ").next();
        return name.unwrap_or_default().to_owned();
    }
    if columns.has_any(&[Role::Repetitions]) && entry.workout.sport == Some(Sport::Strength) {
        return "Strength".to_owned();
    }
    entry.summary.to_string()
}

fn merge_session(name: &str, rows: Vec<RowItem>, columns: &Columns) -> Option<Item> {
    let exercise_role = if columns.has_any(&[Role::Exercise]) {
        Role::Exercise
    } else {
        Role::Title
    };
    let get_exercise = |row: &RowItem| columns.get_cell(row.line, exercise_role).to_owned();
    let exercises = rows.iter().map(get_exercise).unique().join("\n");

    let workouts = rows.iter().map(|row| row.item.entry.workout);
    let mut workout = ParsedWorkout {
        distance: None,
        duration: None,
        ..workouts.find_or_first(|workout| workout.sport.is_some())?
    };
    // The sizes of a run's row are the session's, if the other rows are only drills.
    if let Ok(main_row) = rows.iter().filter(|row| !is_part(row)).exactly_one() {
        workout = main_row.item.entry.workout;
        workout.sport = workout
            .sport
            .or(find_heading_sport(&get_exercise(main_row)));
    }

    let mut item = rows.into_iter().next()?.item;
    item.entry.workout = workout;
    item.entry.summary = clean_line(name).into();
    if exercises != name {
        item.entry.description = redact_secrets(&clean_text(&exercises)).into();
    }
    Some(item)
}

fn is_part(row: &RowItem) -> bool {
    let workout = row.item.entry.workout;
    let is_brief = workout
        .duration
        .is_none_or(|range| range.max <= MAX_PART_DURATION);
    is_brief && workout.distance.is_none()
}
