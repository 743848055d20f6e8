//! `get_weather`.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate};
use dropbag_values::dates::get_weekday_name;
use dropbag_values::units::Elapsed;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::conditions::ConditionsResponse;
use super::description::describe_conditions;
use super::supplied_arguments::SuppliedWeatherArguments;
use super::time_arguments::{Period, parse_period};
use crate::context::Context;
use crate::domain::weather::concerns::{Concern, list_concerns};
use crate::domain::weather::conditions::{
    MAX_WINDOW_HOURS, TimeWindow, WeatherSource, find_conditions,
};
use crate::error::ToolError;
use crate::tools::places::argument::resolve_place_argument;

#[derive(Deserialize, JsonSchema)]
pub struct GetWeatherRequest {
    /// Town or "lat, lon"; default home
    place: Option<String>,
    date: Option<String>,
    /// Local: "17:30", "morning"
    time: Option<String>,
    /// How long out
    hours: Option<f64>,
    #[serde(flatten)]
    supplied: SuppliedWeatherArguments,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GetWeatherResponse {
    place: String,
    place_note: Option<String>,
    date: NaiveDate,
    weekday: &'static str,
    today: NaiveDate,
    horizon_days: i64,
    start: DateTime<FixedOffset>,
    end: DateTime<FixedOffset>,
    description: Option<String>,
    /// From a forecast only.
    outdoor_suitable: Option<bool>,
    /// Why it is not suitable.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    concerns: Vec<String>,
    #[serde(flatten)]
    conditions: ConditionsResponse,
}

pub fn get_weather(
    context: &Context,
    request: GetWeatherRequest,
) -> Result<GetWeatherResponse, ToolError> {
    let place = resolve_place_argument(context, request.place.as_deref())?;
    let local_now = context.now.with_timezone(&place.zone);
    let Period {
        start,
        mut duration,
    } = parse_period(request.date.as_deref(), request.time.as_deref(), local_now)?;
    if let Some(hours) = request.hours {
        if !(0.0..=MAX_WINDOW_HOURS).contains(&hours) {
            return Err(ToolError::new(format!(
                "Give hours from 0 to {MAX_WINDOW_HOURS}."
            )));
        }
        duration = Elapsed::from_hours(hours);
    }
    let window = TimeWindow::Hours { start, duration };
    let supplied = request.supplied.parse_weather(context)?;
    let conditions = find_conditions(
        context.store.open_weather()?,
        Some(place.site),
        window,
        supplied,
        context.now,
    )?;
    let concerns = match conditions.get_primary_source() {
        WeatherSource::Forecast(forecast) => list_concerns(forecast),
        _ => None,
    };
    Ok(GetWeatherResponse {
        place: place.name,
        place_note: place.note,
        date: start.date_naive(),
        weekday: get_weekday_name(start.weekday()),
        today: context.today,
        horizon_days: (start.date_naive() - context.today).num_days(),
        start: start.fixed_offset(),
        end: (start + duration.to_delta()).fixed_offset(),
        description: describe_conditions(context, &conditions),
        outdoor_suitable: concerns.as_ref().map(Vec::is_empty),
        concerns: concerns
            .into_iter()
            .flatten()
            .map(|concern| format_concern(context, concern))
            .collect(),
        conditions: ConditionsResponse::new(context, &conditions)?,
    })
}

fn format_concern(context: &Context, concern: Concern) -> String {
    match concern {
        Concern::Sky(description) => description.to_owned(),
        Concern::Heat(temperature) => format!(
            "heat, feeling like {}",
            context.format_quantity(temperature)
        ),
        Concern::Cold(temperature) => format!(
            "cold, feeling like {}",
            context.format_quantity(temperature)
        ),
        Concern::Wind(speed) => format!("wind of {}", context.format_quantity(speed)),
        Concern::RainChance(chance) => {
            format!("{} chance of rain or snow", context.format_quantity(chance))
        }
    }
}
