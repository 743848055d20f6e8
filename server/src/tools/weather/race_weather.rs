//! `race_weather`.

use chrono::{DateTime, FixedOffset, NaiveDate};
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::races::RaceStatus;
use dropbag_values::units::Elapsed;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::conditions::ConditionsResponse;
use super::description::describe_conditions;
use super::supplied_arguments::SuppliedWeatherArguments;
use crate::context::Context;
use crate::domain::athlete::prediction::{get_race_route, predict_finish};
use crate::domain::races::edition::Edition;
use crate::domain::weather::conditions::{DEFAULT_START_TIME, TimeWindow, find_conditions};
use crate::error::ToolError;
use crate::tools::athlete::arguments::load_history;
use crate::tools::races::argument::{MatchInfo, resolve_race_argument};

#[derive(Deserialize, JsonSchema)]
pub struct RaceWeatherRequest {
    race: String,
    #[serde(flatten)]
    supplied: SuppliedWeatherArguments,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct RaceWeatherResponse {
    #[serde(flatten)]
    match_info: MatchInfo,
    #[serde(flatten)]
    weather: Option<RaceWeather>,
    skipped: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct RaceWeather {
    race: String,
    status: Option<RaceStatus>,
    race_date: Option<NaiveDate>,
    /// The date comes from a yearly rule.
    estimated: Option<bool>,
    today: NaiveDate,
    horizon_days: Option<i64>,
    /// Absent if the start time is only assumed.
    start: Option<DateTime<FixedOffset>>,
    /// Which hours the figures are for, and why.
    hours_note: Option<String>,
    description: Option<String>,
    #[serde(flatten)]
    conditions: ConditionsResponse,
    source_url: Option<String>,
}

pub fn race_weather(
    context: &Context,
    request: RaceWeatherRequest,
) -> Result<RaceWeatherResponse, ToolError> {
    let race_match = resolve_race_argument(context, &request.race)?;
    let weather = match race_match.edition {
        Some(edition) => Some(find_race_weather(context, edition, &request.supplied)?),
        None => None,
    };
    Ok(RaceWeatherResponse {
        match_info: race_match.info,
        weather,
        skipped: context.get_skipped_note(SeedDirectory::Races)?,
    })
}

fn find_race_weather(
    context: &Context,
    edition: Edition,
    supplied: &SuppliedWeatherArguments,
) -> Result<RaceWeather, ToolError> {
    let mut duration = None;
    if let Some(route) = get_race_route(&edition)
        && let Some(prediction) = predict_finish(&load_history(context, None)?, route)
    {
        duration = Some(prediction.get_time());
    }
    let window = TimeWindow::from_race(&edition, duration.unwrap_or_default());
    let supplied = supplied.parse_weather(context)?;
    let conditions = find_conditions(
        context.store.open_weather()?,
        edition.race.get_site(),
        window,
        supplied,
        context.now,
    )?;
    let has_hours = conditions.daylight.is_some() && conditions.get_summary().is_some();
    Ok(RaceWeather {
        status: edition.race.status,
        race_date: edition.get_date(),
        estimated: edition.day.is_estimated().then_some(true),
        today: context.today,
        horizon_days: edition
            .get_date()
            .map(|date| (date - context.today).num_days()),
        start: edition.get_start().map(|start| start.fixed_offset()),
        hours_note: has_hours.then(|| format_hours_note(context, &edition, duration)),
        description: describe_conditions(context, &conditions),
        conditions: ConditionsResponse::new(context, &conditions)?,
        race: edition.race.name,
        source_url: edition.race.source_url,
    })
}

fn format_hours_note(context: &Context, edition: &Edition, duration: Option<Elapsed>) -> String {
    let start = match edition.get_start() {
        Some(_) => "the start".to_owned(),
        None => format!("an assumed start at {}", DEFAULT_START_TIME.format("%H:%M")),
    };
    match duration {
        Some(duration) if context.profile.sample => {
            format!("From {start}, for the sample athlete's estimated {duration}.")
        }
        Some(duration) => format!("From {start}, for an estimated {duration} on the course."),
        None => format!("At {start} alone, as no finish time can be estimated."),
    }
}
