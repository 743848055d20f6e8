//! Conditions that the caller has from another weather tool.

use dropbag_pack::weather::{Chance, parse_wind_speed};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::domain::weather::summary::WeatherSummary;
use crate::error::ToolError;
use crate::tools::athlete::arguments::parse_temperatures;

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct SuppliedWeatherArguments {
    /// From another weather tool: "24 C"
    temperature: Option<String>,
    dew_point: Option<String>,
    wind: Option<String>,
    /// Percent
    rain_chance: Option<f64>,
}

impl SuppliedWeatherArguments {
    /// Returns `None` if no argument is set.
    pub fn parse_weather(&self, context: &Context) -> Result<Option<WeatherSummary>, ToolError> {
        let Some(temperature) = &self.temperature else {
            if self.dew_point.is_some() || self.wind.is_some() || self.rain_chance.is_some() {
                return Err(ToolError::new(
                    "Supplied conditions need a temperature too.",
                ));
            }
            return Ok(None);
        };
        let mut reading = parse_temperatures(context, temperature, self.dew_point.as_deref())?;
        if let Some(wind) = &self.wind {
            reading.wind = Some(parse_wind_speed(wind, context.units)?);
        }
        let rain_chance = self.rain_chance.and_then(Chance::from_percent);
        if self.rain_chance.is_some() && rain_chance.is_none() {
            return Err(ToolError::new("Give rain_chance from 0 to 100."));
        }
        Ok(Some(WeatherSummary::from_reading(reading, rain_chance)))
    }
}
