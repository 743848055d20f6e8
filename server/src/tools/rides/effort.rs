//! The `effort` argument, which can defer to the training plan.

use chrono::NaiveDate;
use dropbag_pack::plan::{Effort, Kind};
use dropbag_pack::rides::parse_effort;
use dropbag_values::ParseError;
use dropbag_values::dates::DateRange;
use dropbag_values::text::{normalize_key, quote_text};

use crate::error::ToolError;
use crate::store::Store;
use crate::store::plan::Plan;

pub const PLANNED_EFFORT: &str = "plan";

#[derive(Default)]
pub struct EffortFilter {
    pub effort: Option<Effort>,
    /// Explains `effort`, if it comes from the plan.
    pub plan_note: Option<String>,
}

pub fn resolve_effort(
    store: &Store,
    argument: Option<&str>,
    range: DateRange,
) -> Result<EffortFilter, ToolError> {
    let Some(argument) = argument else {
        return Ok(EffortFilter::default());
    };
    if normalize_key(argument) != PLANNED_EFFORT {
        return match parse_effort(argument) {
            Ok(effort) => Ok(EffortFilter {
                effort: Some(effort),
                plan_note: None,
            }),
            Err(error) => {
                Err(ParseError::new(error.problem, "use easy, moderate, hard or plan").into())
            }
        };
    }
    if range.day_count() > 1 {
        return Err(ToolError::new(
            r#"`effort` = "plan" needs a single day; pass a `date` such as "tonight" or "Saturday"."#,
        ));
    }
    get_planned_effort(store.open_plan()?, range.start)
}

fn get_planned_effort(plan: &Plan, date: NaiveDate) -> Result<EffortFilter, ToolError> {
    let events = plan.list_events(DateRange::from_day(date))?;
    let mut titles = Vec::new();
    let mut hardest_effort = None;
    let mut is_race_day = false;
    for event in &events {
        let workout = &event.entry.workout;
        if workout.kind.is_training() {
            titles.push(quote_text(event.get_summary().unwrap_or_default()));
            hardest_effort = hardest_effort.max(workout.effort);
            is_race_day |= workout.kind == Kind::Race;
        }
    }
    let titles = titles.join(" and ");
    let (effort, explanation) = match hardest_effort {
        _ if is_race_day => (
            Some(Effort::Easy),
            format!("has {titles}, so anything more should be easy"),
        ),
        Some(effort) => (
            Some(effort),
            format!("has {titles}: {effort}. An outing replaces that, not adds to it"),
        ),
        None if !titles.is_empty() => (
            None,
            format!("has {titles}, with no effort stated, so all are listed"),
        ),
        None if plan.contains_day(date) => (
            Some(Effort::Easy),
            "has a rest day: stay home, or keep it easy".to_owned(),
        ),
        None => (
            None,
            "does not cover this day, so all efforts are listed".to_owned(),
        ),
    };
    Ok(EffortFilter {
        effort,
        plan_note: Some(format!("The plan {explanation}.")),
    })
}
