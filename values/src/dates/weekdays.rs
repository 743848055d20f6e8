//! Sets of weekdays.

use std::fmt;

use chrono::Weekday;
use itertools::Itertools;

use super::names::{get_weekday_name, iter_week, parse_international_weekday};
use crate::error::ParseError;

/// A set of weekdays, with Monday as its lowest bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Weekdays(u8);

impl Weekdays {
    pub const ALL: Self = Self(0b111_1111);
    const WORKING_DAYS: Self = Self(0b001_1111);
    const WEEKEND: Self = Self(0b110_0000);

    /// Parses "Tuesday", "Mon-Fri", "Sat|Sun", "Tue Thu", "Mon, Wed and Fri", "weekends" or "daily".
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let list = text
            .to_lowercase()
            .replace(" to ", "-")
            .replace('–', "-")
            .replace(" and ", ",");
        let mut bits = 0;
        for item in list.split(['|', ',', '/', '&']) {
            let Some(weekdays) = Self::parse_item(item.trim()) else {
                let hint = "write Mon-Fri, Sat|Sun or daily";
                return Err(ParseError::invalid_value(text, "a set of weekdays", hint));
            };
            bits |= weekdays.0;
        }
        Ok(Self(bits))
    }

    fn parse_item(item: &str) -> Option<Self> {
        match item {
            "" => return None,
            "daily" | "every day" | "all" => return Some(Self::ALL),
            "weekday" | "weekdays" => return Some(Self::WORKING_DAYS),
            "weekend" | "weekends" => return Some(Self::WEEKEND),
            _ => {}
        }
        let Some((first, last)) = item.split_once('-') else {
            return item
                .split_whitespace()
                .map(parse_international_weekday)
                .collect();
        };
        let first = parse_international_weekday(first)?;
        let last = parse_international_weekday(last)?;
        Some(
            iter_week(first)
                .take(last.days_since(first) as usize + 1)
                .collect(),
        )
    }

    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    pub const fn to_bits(self) -> u8 {
        self.0
    }

    pub fn contains(self, weekday: Weekday) -> bool {
        self.0 & get_bit(weekday) != 0
    }

    /// From Monday to Sunday.
    pub fn iter(self) -> impl Iterator<Item = Weekday> {
        iter_week(Weekday::Mon).filter(move |&weekday| self.contains(weekday))
    }
}

impl FromIterator<Weekday> for Weekdays {
    fn from_iter<I: IntoIterator<Item = Weekday>>(weekdays: I) -> Self {
        Self(
            weekdays
                .into_iter()
                .map(get_bit)
                .fold(0, std::ops::BitOr::bitor),
        )
    }
}

impl fmt::Display for Weekdays {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter()
            .map(get_weekday_name)
            .format(", ")
            .fmt(formatter)
    }
}

fn get_bit(weekday: Weekday) -> u8 {
    1 << weekday.num_days_from_monday()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_are_parsed() {
        for text in [
            "Sat|Sun",
            "weekends",
            "Saturday and Sunday",
            "sat – sun",
            "Sa So",
        ] {
            assert_eq!(
                Weekdays::parse(text).unwrap().to_string(),
                "Saturday, Sunday",
                "{text}"
            );
        }
        let wrapped = Weekdays::parse("Sun-Tue, Fri").unwrap();
        assert_eq!(wrapped.to_string(), "Monday, Tuesday, Friday, Sunday");
    }

    #[test]
    fn other_text_is_rejected() {
        for text in ["", "Mon-", "sometimes"] {
            assert!(
                Weekdays::parse(text)
                    .unwrap_err()
                    .problem
                    .ends_with("weekdays"),
                "{text}"
            );
        }
    }
}
