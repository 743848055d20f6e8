//! The weather in one sentence.

use dropbag_values::units::Temperature;

use crate::context::Context;
use crate::domain::weather::conditions::{Conditions, WeatherSource};
use crate::domain::weather::summary::WeatherSummary;

const MAX_SKY_DESCRIPTIONS: usize = 3;
const HUMID_DEW_POINT: Temperature = Temperature::from_celsius(18.0);

/// Returns `None` if the weather is unknown.
pub fn describe_conditions(context: &Context, conditions: &Conditions) -> Option<String> {
    let description = match conditions.get_primary_source() {
        WeatherSource::None => return None,
        WeatherSource::Supplied(summary) => {
            format!("As supplied: {}.", describe_summary(context, summary))
        }
        WeatherSource::Forecast(forecast) => {
            let summary = describe_summary(context, &forecast.summary);
            let sky = &forecast.sky[..forecast.sky.len().min(MAX_SKY_DESCRIPTIONS)];
            match sky {
                [] => format!("Forecast: {summary}."),
                _ => format!("Forecast: {}; {summary}.", sky.join(", then ")),
            }
        }
        WeatherSource::Normal(normal) => match &normal.summary {
            Some(summary) if summary.rain_chance.is_some() => {
                format!(
                    "Usually {} at some time in the day.",
                    describe_summary(context, summary)
                )
            }
            Some(summary) => format!("Usually {}.", describe_summary(context, summary)),
            None => format!(
                "Days that month usually run from {} to {}.",
                context.format_quantity(normal.low),
                context.format_quantity(normal.high)
            ),
        },
    };
    Some(description)
}

/// Ends with the chance of rain, if there is one.
fn describe_summary(context: &Context, summary: &WeatherSummary) -> String {
    let mut description = classify_temperature(summary.get_mean_temperature()).to_owned();
    if summary.max_dew_point >= Some(HUMID_DEW_POINT) {
        description += " and humid";
    }
    let coolest = context.format_quantity(summary.min_temperature).to_string();
    let warmest = context.format_quantity(summary.max_temperature).to_string();
    description += &format!(", {coolest}");
    if warmest != coolest {
        description += &format!(" to {warmest}");
    }
    if let Some(heat_index) = summary.max_heat_index {
        description += &format!("; heat index {}", context.format_quantity(heat_index));
    }
    if let Some(wind_chill) = summary.min_wind_chill {
        description += &format!("; wind chill {}", context.format_quantity(wind_chill));
    }
    if let Some(wind) = summary.max_wind {
        description += &format!("; wind {}", context.format_quantity(wind));
    }
    if let Some(chance) = summary.rain_chance {
        description += &format!(
            "; {} chance of rain or snow",
            context.format_quantity(chance)
        );
    }
    description
}

fn classify_temperature(temperature: Temperature) -> &'static str {
    match temperature.celsius() {
        ..0.0 => "freezing",
        ..8.0 => "cold",
        ..15.0 => "cool",
        ..21.0 => "mild",
        ..27.0 => "warm",
        _ => "hot",
    }
}
