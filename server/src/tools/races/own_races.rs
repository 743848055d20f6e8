//! The athlete's goals, planned races and results, for `find_races`.

use std::cmp::Reverse;

use chrono::NaiveDate;
use dropbag_pack::athlete::{RaceResult, Route};
use dropbag_values::units::{Elapsed, Formatted};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::argument::format_unresolved_goal_note;
use crate::context::Context;

const MAX_RESULT_COUNT: usize = 30;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct PastResult {
    pub name: Option<String>,
    pub date: Option<NaiveDate>,
    pub distance: Formatted<Route>,
    pub time: Formatted<Elapsed>,
}

/// Returns the latest results first.
pub fn format_results(context: &Context, results: &[RaceResult]) -> Vec<PastResult> {
    let mut formatted = Vec::new();
    for result in results
        .iter()
        .sorted_by_key(|result| Reverse(result.date))
        .take(MAX_RESULT_COUNT)
    {
        formatted.push(PastResult {
            name: result.name.clone(),
            date: result.date,
            distance: context.format_quantity(result.finish.route),
            time: context.format_quantity(result.finish.time),
        });
    }
    formatted
}

pub fn list_notes(unresolved_goals: &[String], result_count: usize) -> Vec<String> {
    let mut notes = unresolved_goals
        .iter()
        .map(|goal| format_unresolved_goal_note(goal))
        .collect_vec();
    if result_count > MAX_RESULT_COUNT {
        notes.push(format!(
            "Only the latest {MAX_RESULT_COUNT} of {result_count} results are listed."
        ));
    }
    notes.push("Results are those in dropbag.toml; for races in an activity log, call get_activities with race: true.".to_owned());
    notes
}
