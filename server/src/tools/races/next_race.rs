//! The athlete's next race, as other tools' responses give it.

use chrono::NaiveDate;
use dropbag_pack::races::RaceStatus;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::summary::RaceSummary;
use crate::context::Context;
use crate::domain::races::upcoming::{RaceSource, UpcomingRace, find_next_race};
use crate::error::ToolError;

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NextRace {
    pub name: String,
    pub id: String,
    pub status: Option<RaceStatus>,
    pub date: Option<NaiveDate>,
    /// Given instead of a date, if only the month is known.
    pub month: Option<String>,
    pub estimated: Option<bool>,
    pub days_away: Option<i64>,
    /// goal, plan, or race_list if there is neither.
    pub source: &'static str,
}

pub fn get_next_race(context: &Context) -> Result<Option<NextRace>, ToolError> {
    let Some(UpcomingRace { edition, source }) = find_next_race(context.store, context.today)?
    else {
        return Ok(None);
    };
    let summary = RaceSummary::new(context, &edition.race, edition.day);
    Ok(Some(NextRace {
        name: summary.name,
        id: summary.id,
        status: summary.status,
        date: summary.date,
        month: summary.month,
        estimated: summary.estimated,
        days_away: summary.days_away,
        source: get_source_name(source),
    }))
}

pub(super) fn get_source_name(source: RaceSource) -> &'static str {
    match source {
        RaceSource::Goal => "goal",
        RaceSource::Plan => "plan",
        RaceSource::RaceList => "race_list",
    }
}
