//! Sums the rows of one workout's steps: its warm-up, its main set and its cool-down.

use dropbag_pack::plan::{Kind, ParsedWorkout};
use dropbag_values::sport::NormalizedName;
use dropbag_values::text::clean_text;
use itertools::Itertools;

use super::positions::RowItem;
use crate::plan::spreadsheet::columns::Columns;
use crate::plan::spreadsheet::roles::Role;
use crate::plan::workout::{COOL_DOWN_PHRASES, Totals, WARM_UP_PHRASES};

pub fn merge_step_rows<'a>(rows: Vec<RowItem<'a>>, columns: &Columns) -> Vec<RowItem<'a>> {
    if columns.has_any(&[Role::Exercise, Role::Repetitions]) {
        return rows;
    }
    let mut merged = Vec::new();
    for (_, day) in &rows.into_iter().chunk_by(|row| row.item.position) {
        let mut rows = day.collect_vec();
        let first_index = rows
            .iter()
            .position(|row| has_step_name(row, WARM_UP_PHRASES));
        let last_index = rows
            .iter()
            .position(|row| has_step_name(row, COOL_DOWN_PHRASES));
        if let (Some(first_index), Some(last_index)) = (first_index, last_index)
            && first_index + 1 < last_index
        {
            let steps = rows.drain(first_index..=last_index).collect_vec();
            rows.insert(first_index, sum_steps(steps));
        }
        merged.append(&mut rows);
    }
    merged
}

fn has_step_name(row: &RowItem, names: &str) -> bool {
    let mut cells = row.line.get_filled_cells();
    cells.any(|cell| NormalizedName::new(cell).equals_any(names))
}

/// The step after the warm-up names the workout. There are at least three `steps`.
fn sum_steps(mut steps: Vec<RowItem>) -> RowItem {
    let workouts = steps.iter().map(|step| step.item.entry.workout);
    let step_totals = workouts.clone().map(|workout| Totals {
        distance: workout.distance,
        duration: workout.duration,
    });
    let totals = step_totals.reduce(Totals::add).unwrap_or_default();
    let workout = ParsedWorkout {
        kind: Kind::Workout,
        sport: workouts.clone().find_map(|workout| workout.sport),
        distance: totals.distance,
        duration: totals.duration,
        effort: workouts.filter_map(|workout| workout.effort).max(),
        week: None,
    };
    let entries = steps.iter().map(|step| &step.item.entry);
    let description = entries
        .map(|entry| format!("{} {}", entry.summary, entry.description))
        .unique()
        .join("\n");
    let mut main = steps.swap_remove(1);
    main.item.entry.workout = workout;
    main.item.entry.description = clean_text(&description).into();
    main
}
