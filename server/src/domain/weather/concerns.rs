//! Reasons why a forecast is unsuitable for outdoor training.

use dropbag_pack::weather::Chance;
use dropbag_values::units::{Distance, Speed, Temperature};

use super::forecast::WindowForecast;

/// Where the NWS heat index chart changes from "caution" to "extreme caution".
const HEAT_THRESHOLD: Temperature = Temperature::from_fahrenheit(90.0);
const COLD_THRESHOLD: Temperature = Temperature::from_fahrenheit(0.0);
const WIND_THRESHOLD: Speed = Speed::per_hour(Distance::from_miles(25.0));
const RAIN_THRESHOLD_PERCENT: f64 = 60.0;
const HAZARD_WORDS: [&str; 10] = [
    "thunder",
    "t-storm",
    "freezing",
    "sleet",
    "hail",
    "blizzard",
    "heavy",
    "smoke",
    "hurricane",
    "tropical storm",
];
const PRECIPITATION_WORDS: [&str; 3] = ["rain", "snow", "showers"];

#[derive(Debug, Clone, PartialEq)]
pub enum Concern<'a> {
    /// The forecast's own description of a hazard or of precipitation.
    Sky(&'a str),
    /// The apparent temperature.
    Heat(Temperature),
    Cold(Temperature),
    Wind(Speed),
    RainChance(Chance),
}

/// Returns an empty list if the weather is suitable. Returns `None` if the forecast ends early with no concern,
/// because the remaining hours are unknown.
pub fn list_concerns(forecast: &WindowForecast) -> Option<Vec<Concern<'_>>> {
    let summary = &forecast.summary;
    let mut concerns = Vec::new();
    for description in &forecast.sky {
        if contains_any(description, &HAZARD_WORDS) {
            concerns.push(Concern::Sky(description));
        }
    }
    let hottest = summary.get_max_apparent_temperature();
    if hottest >= HEAT_THRESHOLD {
        concerns.push(Concern::Heat(hottest));
    }
    let coldest = summary.get_min_apparent_temperature();
    if coldest <= COLD_THRESHOLD {
        concerns.push(Concern::Cold(coldest));
    }
    if let Some(wind) = summary.max_wind
        && wind >= WIND_THRESHOLD
    {
        concerns.push(Concern::Wind(wind));
    }
    if let Some(precipitation) = find_precipitation(forecast)
        && !concerns.contains(&precipitation)
    {
        concerns.push(precipitation);
    }
    if concerns.is_empty() && forecast.covers_until.is_some() {
        return None;
    }
    Some(concerns)
}

fn find_precipitation(forecast: &WindowForecast) -> Option<Concern<'_>> {
    if let Some(chance) = forecast.summary.rain_chance {
        return (chance.percent() >= RAIN_THRESHOLD_PERCENT).then_some(Concern::RainChance(chance));
    }
    for description in &forecast.sky {
        if contains_any(description, &PRECIPITATION_WORDS) && !description.contains("chance") {
            return Some(Concern::Sky(description));
        }
    }
    None
}

fn contains_any(description: &str, words: &[&str]) -> bool {
    words.iter().any(|word| description.contains(word))
}

#[cfg(test)]
mod tests {
    use chrono::{DateTime, TimeDelta};
    use dropbag_pack::weather::{Credit, Reading};

    use super::*;
    use crate::domain::weather::summary::WeatherSummary;

    fn create_forecast(sky: &str, rain_percent: Option<f64>) -> WindowForecast {
        let reading = Reading {
            temperature: Temperature::from_celsius(15.0),
            dew_point: None,
            wind: None,
        };
        WindowForecast {
            summary: WeatherSummary::from_reading(
                reading,
                rain_percent.and_then(Chance::from_percent),
            ),
            sky: vec![sky.to_owned()],
            is_interpolated: false,
            covers_until: None,
            issued: DateTime::UNIX_EPOCH.fixed_offset(),
            age: TimeDelta::zero(),
            credit: Credit::new("test"),
        }
    }

    #[test]
    fn rain_chance_takes_precedence_over_description() {
        assert_eq!(
            list_concerns(&create_forecast("light rain", Some(30.0))),
            Some(Vec::new())
        );
        assert_eq!(
            list_concerns(&create_forecast("light rain", None)),
            Some(vec![Concern::Sky("light rain")])
        );
    }

    #[test]
    fn hazard_is_listed_once() {
        assert_eq!(
            list_concerns(&create_forecast("heavy rain", None)),
            Some(vec![Concern::Sky("heavy rain")])
        );
    }
}
