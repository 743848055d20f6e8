//! Lengths of time.

use std::fmt;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::arithmetic::impl_arithmetic;
use super::number::parse_number;
use super::system::{Quantity, Units};
use crate::error::ParseError;

/// About 30 years: past any real total, and safe to add to any date that dropbag accepts.
const MAX_SECONDS: f64 = 1e9;

/// A length of time, formatted as "h:mm:ss".
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Elapsed(f64);

impl_arithmetic!(Elapsed);

impl Elapsed {
    pub const fn from_seconds(seconds: f64) -> Self {
        Self(seconds)
    }

    pub const fn from_minutes(minutes: f64) -> Self {
        Self(minutes * 60.0)
    }

    pub const fn from_hours(hours: f64) -> Self {
        Self(hours * 3600.0)
    }

    pub const fn seconds(self) -> f64 {
        self.0
    }

    pub fn minutes(self) -> f64 {
        self.0 / 60.0
    }

    pub fn hours(self) -> f64 {
        self.0 / 3600.0
    }

    pub fn to_delta(self) -> TimeDelta {
        TimeDelta::seconds(self.0.clamp(-MAX_SECONDS, MAX_SECONDS).round() as i64)
    }

    /// Returns one of the unit that a lower-case word names. "m" is the minute.
    pub fn parse_unit(word: &str) -> Option<Self> {
        Some(Self(match word {
            "h" | "hr" | "hrs" | "hour" | "hours" => 3600.0,
            "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
            "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
            _ => return None,
        }))
    }

    /// Parses "1:45:00", "90 min", "1h45", "PT1H45M" or "47:30". Two parts are minutes and seconds.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        Self::parse_with_last_unit(text, Self::from_seconds(1.0))
    }

    /// [`Elapsed::parse`], where two parts are hours and minutes.
    pub fn parse_hours_minutes(text: &str) -> Result<Self, ParseError> {
        Self::parse_with_last_unit(text, Self::from_minutes(1.0))
    }

    /// `last_unit` is the unit of the "30" in "1:30".
    fn parse_with_last_unit(text: &str, last_unit: Self) -> Result<Self, ParseError> {
        let lower = text.trim().to_lowercase();
        let elapsed = match lower.matches(':').count() {
            0 => parse_unit_sequence(lower.strip_prefix("pt").unwrap_or(&lower)),
            1 => parse_base_sixty(&lower).map(|count| last_unit * count),
            2 => parse_base_sixty(&lower).map(Self),
            _ => None,
        };
        match elapsed {
            Some(elapsed) if (0.0..=MAX_SECONDS).contains(&elapsed.0) => Ok(elapsed),
            _ => {
                let hint = r#"write it like "1:45:00", "0:47:30" or "90 min""#;
                Err(ParseError::invalid_value(text, "a length of time", hint))
            }
        }
    }
}

/// Parses "1:45:00" as a count of its last part's unit.
fn parse_base_sixty(text: &str) -> Option<f64> {
    if text.starts_with('-') {
        return None;
    }
    let mut parts = text.split(':');
    let mut total = parse_number(parts.next()?)?;
    for part in parts {
        // "05,250" has a decimal comma, since no part reaches a thousand.
        let part: f64 = part.trim().replace(',', ".").parse().ok()?;
        if !(0.0..60.0).contains(&part) {
            return None;
        }
        total = total * 60.0 + part;
    }
    Some(total)
}

/// Parses "1 hr 45 min" or "1h45".
fn parse_unit_sequence(text: &str) -> Option<Elapsed> {
    let mut rest = text;
    let mut total: Option<Elapsed> = None;
    let mut previous_unit: Option<f64> = None;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        rest = tail.trim_start_matches(char::is_alphabetic);
        let unit = match &tail[..tail.len() - rest.len()] {
            // In "1h45" the last number is in the next smaller unit.
            "" => Elapsed(previous_unit? / 60.0),
            word => Elapsed::parse_unit(word)?,
        };
        *total.get_or_insert_default() += unit * parse_number(number)?;
        previous_unit = Some(unit.0);
    }
    total
}

impl fmt::Display for Elapsed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.abs().round() as u64;
        let sign = if self.0 <= -0.5 { "-" } else { "" };
        write!(
            formatter,
            "{sign}{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    }
}

impl Quantity for Elapsed {
    fn write(self, _: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_spellings_are_parsed() {
        for text in [
            "1:45:00",
            "105:00",
            "1h45",
            "1 hr 45 min",
            "1,75 h",
            "105m",
            "PT01H45M00S",
        ] {
            assert_eq!(Elapsed::parse(text), Ok(Elapsed(6300.0)), "{text}");
        }
    }

    #[test]
    fn two_parts_can_be_hours_and_minutes() {
        for text in ["1:45", "1:45:00", "105 min"] {
            assert_eq!(
                Elapsed::parse_hours_minutes(text),
                Ok(Elapsed(6300.0)),
                "{text}"
            );
        }
    }

    #[test]
    fn malformed_durations_are_rejected() {
        for text in ["", "90", "1:75", "1:2:3:4", "-0:30", "soon"] {
            assert!(
                Elapsed::parse(text)
                    .unwrap_err()
                    .problem
                    .ends_with("length of time"),
                "{text}"
            );
        }
    }
}
