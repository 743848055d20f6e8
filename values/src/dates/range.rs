//! Ranges of days.

use chrono::{Datelike, Days, NaiveDate, TimeDelta, Weekday};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::ParseError;

/// Days from `start` to `end`, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DateRange {
    pub start: NaiveDate,
    pub end: NaiveDate,
}

impl DateRange {
    /// Fails if `end` is before `start`.
    pub fn new(start: NaiveDate, end: NaiveDate) -> Result<Self, ParseError> {
        if end < start {
            let problem = format!("The range ends on {end}, before it starts on {start}");
            return Err(ParseError::new(problem, "give start_date first"));
        }
        Ok(Self { start, end })
    }

    pub fn from_day(day: NaiveDate) -> Self {
        Self {
            start: day,
            end: day,
        }
    }

    /// Monday to Sunday.
    pub fn from_week_of(day: NaiveDate) -> Self {
        let week = day.week(Weekday::Mon);
        Self {
            start: week.first_day(),
            end: week.last_day(),
        }
    }

    pub fn from_month_of(day: NaiveDate) -> Self {
        let start = day - Days::new(day.day0().into());
        let end = start + Days::new(u64::from(day.num_days_in_month()) - 1);
        Self { start, end }
    }

    pub fn from_year_of(day: NaiveDate) -> Self {
        let start = day - Days::new(day.ordinal0().into());
        let day_count = if day.leap_year() { 366 } else { 365 };
        Self {
            start,
            end: start + Days::new(day_count - 1),
        }
    }

    pub fn contains(self, day: NaiveDate) -> bool {
        self.start <= day && day <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    pub fn day_count(self) -> i64 {
        (self.end - self.start).num_days() + 1
    }

    pub fn iter_days(self) -> impl Iterator<Item = NaiveDate> {
        self.start
            .iter_days()
            .take_while(move |&day| day <= self.end)
    }
}

/// "today", "tomorrow", "in 42 days" or "3 days ago".
pub fn format_day_offset(offset: TimeDelta) -> String {
    match offset.num_days() {
        0 => "today".to_owned(),
        1 => "tomorrow".to_owned(),
        -1 => "yesterday".to_owned(),
        days if days > 0 => format!("in {days} days"),
        days => format!("{} days ago", -days),
    }
}
