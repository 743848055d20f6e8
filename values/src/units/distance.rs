//! Distances and heights.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::arithmetic::impl_arithmetic;
use super::number::{Decimal, parse_number, split_quantity};
use super::system::{Dimension, Quantity, Units};
use crate::error::ParseError;
use crate::text::{normalize_key, parse_number_word};

const METRES_PER_MILE: f64 = 1609.344;
const METRES_PER_YARD: f64 = 0.9144;
const METRES_PER_FOOT: f64 = 0.3048;
const MAX_METRES: f64 = 1e8;
/// From this length on, a single comma is taken for a decimal mark.
const MAX_GROUPED_METRES: f64 = 5e6;
/// How far one length in two units may differ from itself: "5K / 3 miles" is 3.4% off.
const CONVERSION_TOLERANCE: f64 = 0.05;

#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Distance(f64);

/// A distance formatted in metres or yards.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PoolDistance(pub Distance);

/// A height or a climb, formatted in metres or feet.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Height(pub Distance);

impl Distance {
    pub const MARATHON: Self = Self(42_195.0);
    pub const HALF_MARATHON: Self = Self(21_097.5);

    pub const fn from_metres(metres: f64) -> Self {
        Self(metres)
    }

    pub const fn from_kilometres(kilometres: f64) -> Self {
        Self(kilometres * 1000.0)
    }

    pub const fn from_miles(miles: f64) -> Self {
        Self(miles * METRES_PER_MILE)
    }

    pub const fn from_yards(yards: f64) -> Self {
        Self(yards * METRES_PER_YARD)
    }

    pub const fn from_feet(feet: f64) -> Self {
        Self(feet * METRES_PER_FOOT)
    }

    pub const fn metres(self) -> f64 {
        self.0
    }

    pub fn kilometres(self) -> f64 {
        self.0 / 1000.0
    }

    pub fn miles(self) -> f64 {
        self.0 / METRES_PER_MILE
    }

    /// Returns one of the unit that a lower-case word names. "m" is the metre.
    pub fn parse_unit(word: &str) -> Option<Self> {
        Some(Self(match word {
            "km" | "kms" | "k" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1000.0,
            "mi" | "mile" | "miles" | "miler" => METRES_PER_MILE,
            "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
            "yd" | "yds" | "y" | "yard" | "yards" => METRES_PER_YARD,
            "ft" | "foot" | "feet" => METRES_PER_FOOT,
            _ => return None,
        }))
    }

    /// A kilometre or a mile.
    pub fn get_road_unit(units: Units) -> Self {
        match units {
            Units::Metric => Self::from_kilometres(1.0),
            Units::Imperial => Self::from_miles(1.0),
        }
    }

    /// Parses a distance that has a name, such as "marathon" or "Halbmarathon".
    pub fn from_name(text: &str) -> Option<Self> {
        match normalize_key(text).replace('_', "").as_str() {
            "marathon" | "full" | "fullmarathon" | "maraton" | "maratona" => {
                Some(Distance::MARATHON)
            }
            "half" | "hm" | "halfmarathon" | "halbmarathon" | "halvemarathon" | "halvmaraton"
            | "semi" | "semimarathon" | "mediamaraton" | "mediomaraton" | "mezzamaratona"
            | "meiamaratona" | "polmaraton" | "puolimaraton" | "yarimaraton" => {
                Some(Distance::HALF_MARATHON)
            }
            "12marathon" if text.contains(['/', '½']) => Some(Distance::HALF_MARATHON),
            "mile" => Some(Distance::from_miles(1.0)),
            "halfmile" | "halfamile" => Some(Distance::from_miles(0.5)),
            _ => None,
        }
    }

    /// Parses "10 km", "10K", "five miles", "half marathon" or "20 km / 12.4 mi". A bare number is
    /// in kilometres or miles, by `units`.
    pub fn parse(text: &str, units: Units) -> Result<Self, ParseError> {
        let distance = Self::from_name(text)
            .or(parse_miles_abbreviation(text))
            .or(parse_length(text, Self::get_road_unit(units)));
        match distance {
            Some(distance) if distance.0 >= 0.0 => Ok(distance),
            _ => {
                let hint = r#"write it like "10 km", "6.2 mi", "1500 m" or "half marathon""#;
                Err(ParseError::invalid_value(text, "a distance", hint))
            }
        }
    }
}

impl Height {
    /// Parses "264 m", "866 ft" or "150 m / 492 ft". A bare number is in metres or feet, by `units`.
    pub fn parse(text: &str, units: Units) -> Result<Distance, ParseError> {
        let default_unit = match units {
            Units::Metric => Distance::from_metres(1.0),
            Units::Imperial => Distance::from_feet(1.0),
        };
        let hint = r#"write it like "264 m" or "866 ft""#;
        parse_length(text, default_unit)
            .ok_or_else(|| ParseError::invalid_value(text, "a height", hint))
    }
}

/// Race lists write "10M" for ten miles. "25M" and "50M" are pools, and larger numbers are tracks.
fn parse_miles_abbreviation(text: &str) -> Option<Distance> {
    let miles = parse_number(text.trim().strip_suffix('M')?)?;
    (miles < 50.0 && miles != 25.0).then_some(Distance::from_miles(miles))
}

/// Parses one length, or one length in two units: "150 m / 492 ft", "20 km (12.4 mi)".
fn parse_length(text: &str, default_unit: Distance) -> Option<Distance> {
    if let Some(length) = Length::parse(text) {
        return length.to_distance(default_unit);
    }
    let (first, second) = text
        .trim_end()
        .trim_end_matches(')')
        .split_once(['/', '('])?;
    let (first, second) = (Length::parse(first)?, Length::parse(second)?);
    if first.unit? == second.unit? {
        return None;
    }
    let distance = first.to_distance(default_unit)?;
    let difference = (distance - second.to_distance(default_unit)?).0.abs();
    (difference <= distance.0.abs() * CONVERSION_TOLERANCE).then_some(distance)
}

/// A number and the unit that is written with it.
#[derive(Clone, Copy)]
struct Length {
    number: f64,
    unit: Option<Distance>,
    has_only_one_comma: bool,
}

impl Length {
    fn parse(text: &str) -> Option<Self> {
        let (number, unit) = match split_quantity(text) {
            Some(quantity) => quantity,
            None => split_worded_quantity(text.trim())?,
        };
        let unit = if unit.is_empty() {
            None
        } else {
            Some(Distance::parse_unit(&unit)?)
        };
        let has_only_one_comma = text.matches([',', '.']).eq([","]);
        Some(Self {
            number,
            unit,
            has_only_one_comma,
        })
    }

    fn to_distance(self, default_unit: Distance) -> Option<Distance> {
        let mut distance = self.unit.unwrap_or(default_unit) * self.number;
        // "42,195 km" has a decimal comma: no distance is 42,195 kilometres.
        if self.has_only_one_comma && distance.0 >= MAX_GROUPED_METRES {
            distance = distance * 0.001;
        }
        (distance.0.abs() <= MAX_METRES).then_some(distance)
    }
}

/// Splits "five miles" or "1/2 mile" into its number and its unit.
fn split_worded_quantity(text: &str) -> Option<(f64, String)> {
    let (number, unit) = text.rsplit_once([' ', '-'])?;
    let number = match number {
        "1/4" | "¼" => 0.25,
        "1/2" | "½" => 0.5,
        "3/4" | "¾" => 0.75,
        words => parse_number_word(words)?.into(),
    };
    Some((number, unit.to_lowercase()))
}

impl Quantity for Distance {
    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_under_one_kilometre = self.0 != 0.0 && self.0.abs() < 999.5;
        match units {
            Units::Metric if is_under_one_kilometre => PoolDistance(self).write(units, formatter),
            Units::Metric => write!(formatter, "{} km", Decimal(self.kilometres(), 2)),
            Units::Imperial => write!(formatter, "{} mi", Decimal(self.miles(), 2)),
        }
    }
}

impl Quantity for PoolDistance {
    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let metres = self.0.metres();
        match units {
            Units::Metric => write!(formatter, "{} m", Decimal(metres, 0)),
            Units::Imperial => write!(formatter, "{} yd", Decimal(metres / METRES_PER_YARD, 0)),
        }
    }
}

impl Quantity for Height {
    const DIMENSION: Dimension = Dimension::Elevation;

    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let metres = self.0.metres();
        match units {
            Units::Metric => write!(formatter, "{} m", Decimal(metres, 0)),
            Units::Imperial => write!(formatter, "{} ft", Decimal(metres / METRES_PER_FOOT, 0)),
        }
    }
}

impl_arithmetic!(Distance);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_spellings_are_parsed() {
        for (text, expected_metres) in [
            ("10K", 10_000.0),
            ("5,5 km", 5500.0),
            ("1,500 m", 1500.0),
            ("42,195 km", 42_195.0),
            ("1,200 km", 1_200_000.0),
            ("Half-Marathon", 21_097.5),
            ("1/2 marathon", 21_097.5),
            ("Halbmarathon", 21_097.5),
            ("10-mile", 16_093.44),
            ("10M", 16_093.44),
            ("400M", 400.0),
            ("Ten miles", 16_093.44),
            ("1/2 mile", 804.672),
            ("2", 3218.688),
            ("16 km / 10 miles", 16_000.0),
            ("10 mi (16.1 km)", 16_093.44),
        ] {
            let distance = Distance::parse(text, Units::Imperial).unwrap();
            assert_eq!(distance.metres(), expected_metres, "{text}");
        }
    }

    #[test]
    fn other_text_and_lists_are_rejected() {
        let texts =
            "far|-5 km|10 parsecs||99999999999 km|5K/10K|10 km / 5 mi|20 km / 21 km|5/10 km";
        for text in texts.split('|') {
            let error = Distance::parse(text, Units::Metric).unwrap_err();
            assert!(error.problem.ends_with("is not a distance"), "{text}");
        }
    }

    #[test]
    fn height_in_two_units_is_the_first() {
        assert_eq!(
            Height::parse("450 m / 1,476 ft", Units::Imperial),
            Ok(Distance(450.0))
        );
        assert_eq!(Height::parse("10M", Units::Imperial), Ok(Distance(10.0)));
    }
}
