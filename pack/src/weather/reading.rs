//! The quantities that normals and forecasts share.

use std::fmt;

use dropbag_values::units::{
    Decimal, Distance, Quantity, Speed, Temperature, Units, split_quantity,
};
use dropbag_values::{ParseError, text};
use serde::{Deserialize, Serialize};

const METRES_PER_NAUTICAL_MILE: f64 = 1852.0;
const MAX_WIND_KILOMETRES_PER_HOUR: f64 = 400.0;

/// The weather at one instant.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub temperature: Temperature,
    pub dew_point: Option<Temperature>,
    pub wind: Option<Speed>,
}

/// A probability.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Chance(f64);

impl Chance {
    pub fn from_percent(percent: f64) -> Option<Self> {
        (0.0..=100.0).contains(&percent).then_some(Self(percent))
    }

    pub fn percent(self) -> f64 {
        self.0
    }
}

impl Quantity for Chance {
    fn write(self, _: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}%", Decimal(self.0, 0))
    }
}

/// Returns `from` when `fraction` is 0, and `to` when it is 1.
pub fn interpolate_temperature(from: Temperature, to: Temperature, fraction: f64) -> Temperature {
    Temperature::from_celsius(from.celsius() + (to.celsius() - from.celsius()) * fraction)
}

/// Returns `None` for an unknown `unit` or an impossible speed.
pub fn convert_wind_speed(number: f64, unit: &str) -> Option<Speed> {
    let distance_per_hour = match text::normalize_key(unit).replace('_', "").as_str() {
        "kmh" | "kph" | "kmh1" => Distance::from_kilometres(number),
        "mph" => Distance::from_miles(number),
        "ms" | "ms1" | "msec" => Distance::from_metres(number * 3600.0),
        "kn" | "kt" | "knots" => Distance::from_metres(number * METRES_PER_NAUTICAL_MILE),
        _ => return None,
    };
    let is_possible =
        (0.0..=MAX_WIND_KILOMETRES_PER_HOUR).contains(&distance_per_hour.kilometres());
    is_possible.then_some(Speed::per_hour(distance_per_hour))
}

/// Parses "15 km/h", "10 mph" or "4 m/s". A bare number is in km/h or mph, according to `units`.
pub fn parse_wind_speed(text: &str, units: Units) -> Result<Speed, ParseError> {
    if let Some((number, unit)) = split_quantity(text) {
        let unit = match (unit.as_str(), units) {
            ("", Units::Metric) => "km/h",
            ("", Units::Imperial) => "mph",
            (unit, _) => unit,
        };
        if let Some(speed) = convert_wind_speed(number, unit) {
            return Ok(speed);
        }
    }
    Err(ParseError::invalid_value(
        text,
        "a wind speed",
        r#"write it like "15 km/h", "10 mph" or "4 m/s""#,
    ))
}
