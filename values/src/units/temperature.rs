//! Air temperatures.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::number::{Decimal, split_quantity};
use super::system::{Dimension, Quantity, Units};
use crate::error::ParseError;

/// Just beyond the world records.
const AIR_CELSIUS: RangeInclusive<f64> = -90.0..=60.0;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Temperature(f64);

impl Temperature {
    pub const fn from_celsius(degrees: f64) -> Self {
        Self(degrees)
    }

    pub const fn from_fahrenheit(degrees: f64) -> Self {
        Self((degrees - 32.0) / 1.8)
    }

    /// Returns the temperature that is `fraction` of the way from this one to `other`.
    pub fn interpolate(self, other: Self, fraction: f64) -> Self {
        Self(self.0 + (other.0 - self.0) * fraction)
    }

    pub const fn celsius(self) -> f64 {
        self.0
    }

    pub const fn fahrenheit(self) -> f64 {
        self.0 * 1.8 + 32.0
    }

    /// Parses an air temperature: "22 °C" or "72F". A bare number is on the scale of `units`.
    pub fn parse(text: &str, units: Units) -> Result<Self, ParseError> {
        match Self::parse_any(text, units) {
            Some(temperature) if AIR_CELSIUS.contains(&temperature.0) => Ok(temperature),
            _ => {
                let hint = r#"write it like "22 °C" or "72 F""#;
                Err(ParseError::invalid_value(text, "an air temperature", hint))
            }
        }
    }

    fn parse_any(text: &str, units: Units) -> Option<Self> {
        let text = text
            .replace('℃', "°C")
            .replace('℉', "°F")
            .replace(['˚', 'º'], "°");
        let (degrees, unit) = split_quantity(&text)?;
        let unit = unit.trim_start_matches("degrees").trim_start_matches("deg");
        match (unit.trim_start_matches(['°', '.', ' ']), units) {
            ("c" | "celsius", _) | ("", Units::Metric) => Some(Self::from_celsius(degrees)),
            ("f" | "fahrenheit", _) | ("", Units::Imperial) => Some(Self::from_fahrenheit(degrees)),
            _ => None,
        }
    }
}

impl Quantity for Temperature {
    const DIMENSION: Dimension = Dimension::Temperature;

    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match units {
            Units::Metric => write!(formatter, "{} °C", Decimal(self.celsius(), 1)),
            Units::Imperial => write!(formatter, "{} °F", Decimal(self.fahrenheit(), 1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scale_is_written_or_comes_from_the_system() {
        for text in [
            "10",
            "10 °C",
            "10℃",
            "10 ˚C",
            "10 deg C",
            "50F",
            "50 Degrees F",
        ] {
            assert_eq!(
                Temperature::parse(text, Units::Metric),
                Ok(Temperature(10.0)),
                "{text}"
            );
        }
    }

    #[test]
    fn implausible_air_temperature_is_rejected() {
        for text in ["85", "warm"] {
            let error = Temperature::parse(text, Units::Metric).unwrap_err();
            assert!(
                error.problem.ends_with("is not an air temperature"),
                "{text}"
            );
        }
    }
}
