//! Masses, such as a body weight.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::arithmetic::impl_arithmetic;
use super::number::{Decimal, split_quantity};
use super::system::{Dimension, Quantity, Units};
use crate::error::ParseError;

const KILOGRAMS_PER_POUND: f64 = 0.453_592_37;
const BODY_WEIGHT_KILOGRAMS: RangeInclusive<f64> = 20.0..=300.0;

/// Formatted in kilograms or pounds.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Mass(f64);

impl_arithmetic!(Mass);

impl Mass {
    pub const fn from_kilograms(kilograms: f64) -> Self {
        Self(kilograms)
    }

    pub const fn from_pounds(pounds: f64) -> Self {
        Self(pounds * KILOGRAMS_PER_POUND)
    }

    pub const fn kilograms(self) -> f64 {
        self.0
    }

    pub const fn pounds(self) -> f64 {
        self.0 / KILOGRAMS_PER_POUND
    }

    /// Returns one of the unit that a lower-case word names.
    pub fn parse_unit(word: &str) -> Option<Self> {
        match word.strip_suffix('s').unwrap_or(word) {
            "kg" | "kilo" | "kilogram" => Some(Self(1.0)),
            "g" | "gram" => Some(Self(0.001)),
            "lb" | "pound" => Some(Self::from_pounds(1.0)),
            "oz" | "ounce" => Some(Self::from_pounds(1.0 / 16.0)),
            "stone" => Some(Self::from_pounds(14.0)),
            _ => None,
        }
    }

    /// Parses a body weight: "70 kg" or "154 lb". A bare number is in kilograms or pounds, by `units`.
    pub fn parse(text: &str, units: Units) -> Result<Self, ParseError> {
        match Self::parse_any(text, units) {
            Some(mass) if BODY_WEIGHT_KILOGRAMS.contains(&mass.0) => Ok(mass),
            _ => {
                let hint = r#"write it like "70 kg" or "154 lb""#;
                Err(ParseError::invalid_value(text, "a body weight", hint))
            }
        }
    }

    fn parse_any(text: &str, units: Units) -> Option<Self> {
        let (number, unit) = split_quantity(text)?;
        match (unit.as_str(), units) {
            ("", Units::Metric) => Some(Self::from_kilograms(number)),
            ("", Units::Imperial) => Some(Self::from_pounds(number)),
            (unit, _) => Some(Self::parse_unit(unit)? * number),
        }
    }
}

impl Quantity for Mass {
    const DIMENSION: Dimension = Dimension::Mass;

    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match units {
            Units::Metric => write!(formatter, "{} kg", Decimal(self.kilograms(), 1)),
            Units::Imperial => write!(formatter, "{} lb", Decimal(self.pounds(), 1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unit_is_written_or_comes_from_the_system() {
        for text in ["70 kg", "69,9KG", "154 lbs.", "154", "11 stone"] {
            let mass = Mass::parse(text, Units::Imperial).unwrap();
            assert_eq!(mass.kilograms().round(), 70.0, "{text}");
        }
    }

    #[test]
    fn implausible_body_weight_is_rejected() {
        for text in ["7 kg", "heavy", "70 km"] {
            let error = Mass::parse(text, Units::Metric).unwrap_err();
            assert!(error.problem.ends_with("is not a body weight"), "{text}");
        }
    }
}
