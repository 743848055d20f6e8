//! A cell as a number, and the type that gives the number its meaning.

use std::fmt;

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeZone, Timelike, Utc};
use dropbag_values::dates::Weekdays;
use serde::{Deserialize, Serialize};

/// Below this precision a sum of floats has only rounding error.
const MAX_DECIMALS: i32 = 9;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColumnType {
    Text,
    /// Already in the seed's system of units.
    Number {
        unit: Option<String>,
    },
    /// In seconds.
    Duration,
    Flag,
    Date,
    Time,
    DateTime,
    Weekdays,
}

impl fmt::Display for ColumnType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Text => "text",
            Self::Number { unit: Some(unit) } => return write!(formatter, "number in {unit}"),
            Self::Number { unit: None } => "number",
            Self::Duration => "duration",
            Self::Flag => "yes/no",
            Self::Date => "date",
            Self::Time => "time",
            Self::DateTime => "date and time",
            Self::Weekdays => "weekdays",
        })
    }
}

/// A filled cell. Its number sorts as its value does.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Cell(pub f64);

impl Cell {
    pub fn to_bytes(cell: Option<Self>) -> [u8; 8] {
        cell.unwrap_or(Self(f64::NAN)).0.to_le_bytes()
    }

    #[inline]
    pub fn from_bytes(bytes: [u8; 8]) -> Option<Self> {
        let number = f64::from_le_bytes(bytes);
        (!number.is_nan()).then_some(Self(number))
    }

    /// Rounds to `decimal_count` places, or to more if that would keep under two significant digits.
    pub fn from_rounded(number: f64, decimal_count: i32) -> Self {
        let significant_decimals = (1.0 - number.abs().log10().floor()) as i32;
        let scale = 10f64.powi(significant_decimals.clamp(decimal_count, MAX_DECIMALS));
        // Adding 0 turns -0 into 0.
        Self((number * scale).round() / scale + 0.0)
    }

    pub fn from_text_index(index: usize) -> Self {
        Self(index as f64)
    }

    #[inline]
    pub fn to_text_index(self) -> usize {
        self.0 as usize
    }

    pub fn to_flag(self) -> bool {
        self.0 != 0.0
    }

    pub fn to_date(self) -> NaiveDate {
        NaiveDate::from_num_days_from_ce_opt(self.0 as i32).unwrap_or_default()
    }

    pub fn to_time(self) -> NaiveTime {
        NaiveTime::from_num_seconds_from_midnight_opt(self.0 as u32, 0).unwrap_or_default()
    }

    pub fn to_instant(self) -> DateTime<Utc> {
        DateTime::from_timestamp(self.0 as i64, 0).unwrap_or_default()
    }

    pub fn to_weekdays(self) -> Weekdays {
        Weekdays::from_bits(self.0 as u8)
    }
}

impl From<bool> for Cell {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

impl From<NaiveDate> for Cell {
    fn from(date: NaiveDate) -> Self {
        Self(date.num_days_from_ce().into())
    }
}

impl From<NaiveTime> for Cell {
    fn from(time: NaiveTime) -> Self {
        Self(time.num_seconds_from_midnight().into())
    }
}

impl<Z: TimeZone> From<DateTime<Z>> for Cell {
    fn from(instant: DateTime<Z>) -> Self {
        Self(instant.timestamp() as f64)
    }
}

impl From<Weekdays> for Cell {
    fn from(weekdays: Weekdays) -> Self {
        Self(weekdays.to_bits().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_two_significant_digits() {
        let numbers = [160.934, 0.621, 0.007_055, 0.1 + 0.2 - 0.3, 0.0];
        let expected = [160.93, 0.62, 0.0071, 0.0, 0.0].map(Cell);
        assert_eq!(
            numbers.map(|number| Cell::from_rounded(number, 2)),
            expected
        );
    }
}
