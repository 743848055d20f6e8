//! When a race is held.

use std::iter;

use chrono::{Datelike, NaiveDate};
use dropbag_values::dates::{self, DateRange, YEARS};
use dropbag_values::text;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::day_rule::{DayRule, YearlyDay};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Schedule {
    On(NaiveDate),
    Yearly(YearlyDay),
    /// A weekly or monthly rule.
    Repeating(DayRule),
    /// An unknown day of this month, in one year or in every year.
    Month {
        month: u32,
        year: Option<i32>,
    },
    Unknown,
}

/// A schedule, without the years for which another entry gives the exact date.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Calendar {
    pub schedule: Schedule,
    pub excluded_years: Vec<i32>,
}

/// The day of one edition, as precisely as it is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RaceDay {
    Exact(NaiveDate),
    /// Computed from a rule.
    Estimated(NaiveDate),
    /// An unknown day of this month.
    InMonth(DateRange),
    Unknown,
}

impl Schedule {
    /// Parses any schedule but a full date: "last Sunday of May", "July 4", "every Saturday", "May", "May 2027" or "TBA".
    pub fn parse_inexact(text: &str) -> Option<Self> {
        let key = text::normalize_key(text);
        let mut words = key.split('_').collect_vec();
        match DayRule::parse(text) {
            Ok(DayRule::Yearly(rule)) => return Some(Self::Yearly(rule)),
            // A weekday alone is more likely an incomplete date.
            Ok(rule) if words.iter().copied().any(is_repetition_word) => {
                return Some(Self::Repeating(rule));
            }
            _ => {}
        }
        words.retain(|word| !matches!(*word, "in" | "early" | "mid" | "late"));
        match words[..] {
            ["" | "unknown" | "tba" | "tbd" | "tbc"] => Some(Self::Unknown),
            [month] => Some(Self::Month {
                month: dates::parse_international_month(month)?,
                year: None,
            }),
            [month, year] if let Some(month) = dates::parse_international_month(month) => {
                Self::parse_month_of_year(month, year)
            }
            [year, month] => Self::parse_month_of_year(month.parse().ok()?, year),
            _ => None,
        }
    }

    fn parse_month_of_year(month: u32, year: &str) -> Option<Self> {
        let year = year.parse().ok()?;
        if !YEARS.contains(&year) || !(1..=12).contains(&month) {
            return None;
        }
        Some(Self::Month {
            month,
            year: Some(year),
        })
    }

    /// Returns the month of the date, or the month that the rule names.
    pub fn get_month(self) -> Option<u32> {
        match self {
            Self::On(date) => Some(date.month()),
            Self::Yearly(YearlyDay { month, .. }) | Self::Month { month, .. } => Some(month),
            Self::Repeating(_) | Self::Unknown => None,
        }
    }

    /// Returns true if the schedule has no last edition.
    pub fn is_recurring(self) -> bool {
        matches!(
            self,
            Self::Yearly(_) | Self::Repeating(_) | Self::Month { year: None, .. }
        )
    }

    fn iter_days(self, range: DateRange) -> Box<dyn Iterator<Item = RaceDay>> {
        match self {
            Self::On(date) if range.contains(date) => Box::new(iter::once(RaceDay::Exact(date))),
            Self::On(_) | Self::Unknown => Box::new(iter::empty()),
            Self::Yearly(rule) => Box::new(rule.iter_days(range).map(RaceDay::Estimated)),
            Self::Repeating(rule) => Box::new(rule.iter_days(range).map(RaceDay::Estimated)),
            Self::Month { month, year } => {
                let years = year.unwrap_or(range.start.year())..=year.unwrap_or(range.end.year());
                let first_days =
                    years.filter_map(move |year| NaiveDate::from_ymd_opt(year, month, 1));
                let months = first_days
                    .map(DateRange::from_month_of)
                    .map(RaceDay::InMonth);
                Box::new(months.filter(move |month| month.overlaps(range)))
            }
        }
    }
}

fn is_repetition_word(word: &str) -> bool {
    matches!(word, "every" | "each" | "weekly" | "month" | "monthly") || word.ends_with("days")
}

impl From<Schedule> for Calendar {
    fn from(schedule: Schedule) -> Self {
        Self {
            schedule,
            excluded_years: Vec::new(),
        }
    }
}

impl Calendar {
    /// Yields, in order, the editions that are or may be within `range`.
    pub fn iter_days(&self, range: DateRange) -> impl Iterator<Item = RaceDay> {
        self.schedule
            .iter_days(range)
            .filter(|day| !self.is_excluded(*day))
    }

    fn is_excluded(&self, day: RaceDay) -> bool {
        match day.get_year() {
            Some(year) => self.excluded_years.contains(&year),
            None => false,
        }
    }

    /// Returns the first edition that is or may be on or after `start`.
    pub fn find_next_day(&self, start: NaiveDate) -> Option<RaceDay> {
        let end = NaiveDate::from_ymd_opt(*YEARS.end(), 12, 31)?;
        self.iter_days(DateRange { start, end }).next()
    }

    /// Returns the date if it is exact.
    pub fn get_date(&self) -> Option<NaiveDate> {
        match self.schedule {
            Schedule::On(date) => Some(date),
            _ => None,
        }
    }
}

impl RaceDay {
    /// Returns the date, exact or estimated.
    pub fn get_date(self) -> Option<NaiveDate> {
        match self {
            Self::Exact(date) | Self::Estimated(date) => Some(date),
            Self::InMonth(_) | Self::Unknown => None,
        }
    }

    /// Returns the days on which the race may be held.
    pub fn get_span(self) -> Option<DateRange> {
        match self {
            Self::InMonth(month) => Some(month),
            _ => self.get_date().map(DateRange::from_day),
        }
    }

    pub fn get_year(self) -> Option<i32> {
        Some(self.get_span()?.start.year())
    }

    /// Returns false if the day is unknown.
    pub fn overlaps(self, range: DateRange) -> bool {
        self.get_span().is_some_and(|span| span.overlaps(range))
    }

    pub fn is_estimated(self) -> bool {
        matches!(self, Self::Estimated(_))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn schedule_has_the_precision_of_its_text() {
        let may_2027 = Schedule::Month {
            month: 5,
            year: Some(2027),
        };
        for (text, expected) in [
            (
                "mid-July",
                Some(Schedule::Month {
                    month: 7,
                    year: None,
                }),
            ),
            ("late May 2027", Some(may_2027)),
            ("2027-05", Some(may_2027)),
            ("TBA", Some(Schedule::Unknown)),
            ("30 May 2027", None),
            ("Tuesday", None),
            (
                "every Tuesday",
                Some(Schedule::Repeating(DayRule::Weekly(chrono::Weekday::Tue))),
            ),
        ] {
            assert_eq!(Schedule::parse_inexact(text), expected, "{text}");
        }
        assert!(matches!(
            Schedule::parse_inexact("May 30"),
            Some(Schedule::Yearly(_))
        ));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn every_day_of_a_schedule_overlaps_the_range(
            text in "(Sunday (before|after) )?(last Monday of |[0-9]{1,2} )?(Jan|Feb|Dec)( 202[6-9])?",
        ) {
            let range = DateRange { start: "2027-01-01".parse().unwrap(), end: "2029-01-01".parse().unwrap() };
            if let Some(schedule) = Schedule::parse_inexact(&text) {
                prop_assert!(schedule.iter_days(range).all(|day| day.overlaps(range)));
            }
        }
    }
}
