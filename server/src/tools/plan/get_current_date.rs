//! `get_current_date`.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, SubsecRound, TimeDelta};
use dropbag_pack::contents::FETCH_TIMES;
use dropbag_values::dates::{DateRange, get_weekday_name};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::context::Context;
use crate::domain::plan::weeks::find_plan_week;
use crate::error::ToolError;
use crate::tools::contents::{DirectoryStatus, list_directory_status};
use crate::tools::races::next_race::{NextRace, get_next_race};

/// Allows a daily fetch to be missed once.
const MAX_FETCH_AGE: TimeDelta = TimeDelta::days(2);

#[derive(Deserialize, JsonSchema)]
pub struct GetCurrentDateRequest {}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GetCurrentDateResponse {
    date: NaiveDate,
    weekday: &'static str,
    time: DateTime<FixedOffset>,
    timezone: &'static str,
    /// Monday to Sunday.
    this_week: DateRange,
    plan_week: Option<i64>,
    next_race: Option<NextRace>,
    sources: Vec<DirectoryStatus>,
    /// Sources that should have been fetched again by now.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    overdue: Vec<String>,
    sample: Option<&'static str>,
}

pub fn get_current_date(
    context: &Context,
    _: GetCurrentDateRequest,
) -> Result<GetCurrentDateResponse, ToolError> {
    Ok(GetCurrentDateResponse {
        date: context.today,
        weekday: get_weekday_name(context.today.weekday()),
        time: context.to_local_time(context.now).trunc_subsecs(0),
        timezone: context.profile.zone.name(),
        this_week: DateRange::from_week_of(context.today),
        plan_week: find_plan_week(context.store.open_plan()?, context.today)?
            .map(|week| week.number),
        next_race: get_next_race(context)?,
        sources: list_directory_status(context)?,
        overdue: list_overdue_sources(context)?,
        sample: context.get_sample_note(),
    })
}

fn list_overdue_sources(context: &Context) -> Result<Vec<String>, ToolError> {
    let mut messages = Vec::new();
    for source in context
        .store
        .pack
        .read_record(FETCH_TIMES)?
        .unwrap_or_default()
    {
        let age = context.now.to_utc() - source.fetched_at;
        if age > MAX_FETCH_AGE {
            messages.push(format!(
                "{}: last fetched {} days ago; run `dropbag build --fetch`, or see `dropbag schedule show`",
                source.directory,
                age.num_days()
            ));
        }
    }
    Ok(messages)
}
