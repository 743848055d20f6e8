//! A recurrence rule (RFC 5545, 3.3.10) in local time, already parsed, with no end of its own.
//!
//! The `rrule` crate parses a rule, and is the reference in the compiler's tests. It does not expand one here, because
//! it links every time zone's tables: 2 MB that a server would relocate at each start.

use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Weekday};
use serde::{Deserialize, Serialize};

/// A rule that misses this many days in a row has ended. 29 February falls on each weekday within 40 years.
const MAX_MISSED_DAYS: i64 = 41 * 366;

/// An empty list of days allows every day. A negative number counts from the end.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rule {
    pub start: NaiveDateTime,
    pub period: Period,
    /// At least 1.
    pub interval: u16,
    pub week_start: Weekday,
    pub months: Vec<u8>,
    pub weeks: Vec<i8>,
    pub year_days: Vec<i16>,
    pub month_days: Vec<i8>,
    pub weekdays: Vec<RuleWeekday>,
    /// The times of day, in seconds from midnight and in ascending order.
    pub times: Vec<u32>,
    /// Which of each period's times count.
    pub positions: Vec<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Period {
    Months(u32),
    Week,
    Seconds(u32),
}

impl Period {
    pub const YEAR: Self = Self::Months(12);
    pub const MONTH: Self = Self::Months(1);
}

/// "TU" is every Tuesday, and "-1TU" the last one of the month or year.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct RuleWeekday {
    pub ordinal: Option<i16>,
    pub weekday: Weekday,
}

/// The index of a day or a week within a month or a year.
#[derive(Clone, Copy)]
struct Position {
    preceding_count: u32,
    following_count: u32,
}

impl Position {
    fn in_month(date: NaiveDate) -> Self {
        Self {
            preceding_count: date.day0(),
            following_count: u32::from(date.num_days_in_month()) - date.day(),
        }
    }

    fn in_year(date: NaiveDate) -> Self {
        Self {
            preceding_count: date.ordinal0(),
            following_count: 365 + u32::from(date.leap_year()) - date.ordinal(),
        }
    }

    /// Converts a day's position to its position among the days of the same weekday.
    fn to_weeks(self) -> Self {
        Self {
            preceding_count: self.preceding_count / 7,
            following_count: self.following_count / 7,
        }
    }

    /// `ordinal` is 1 for the first, and -1 for the last.
    fn has_ordinal(self, ordinal: impl Into<i64>) -> bool {
        let ordinal = ordinal.into();
        ordinal == i64::from(self.preceding_count) + 1
            || -ordinal == i64::from(self.following_count) + 1
    }

    fn is_allowed_by(self, ordinals: &[impl Into<i64> + Copy]) -> bool {
        ordinals.is_empty() || ordinals.iter().any(|&ordinal| self.has_ordinal(ordinal))
    }
}

impl Rule {
    /// Returns the rule's times from `earliest` on, at the same cost in any year.
    pub fn iter_times_from(&self, earliest: NaiveDateTime) -> impl Iterator<Item = NaiveDateTime> {
        let earliest = earliest.max(self.start);
        let mut next_date = earliest.date();
        let batches = std::iter::from_fn(move || self.list_next_times(&mut next_date));
        batches.flatten().skip_while(move |&time| time < earliest)
    }

    /// Lists the times of the first period that has any and does not end before `next_date`, and moves `next_date`
    /// past it. Periods shorter than a day are listed a day at a time.
    fn list_next_times(&self, next_date: &mut NaiveDate) -> Option<Vec<NaiveDateTime>> {
        let mut missed_day_count = 0;
        while missed_day_count < MAX_MISSED_DAYS {
            let mut period_index = self.get_period_index(next_date.and_time(NaiveTime::MIN));
            period_index += self.count_periods_to_wait(period_index);
            let first_date = self.get_first_date(period_index)?;
            *next_date = self
                .get_first_date(period_index + 1)?
                .max(first_date.succ_opt()?);
            let times = self.list_times(first_date, *next_date);
            if !times.is_empty() {
                return Some(times);
            }
            missed_day_count += (*next_date - first_date).num_days();
        }
        None
    }

    /// `end_date` is excluded.
    fn list_times(&self, first_date: NaiveDate, end_date: NaiveDate) -> Vec<NaiveDateTime> {
        let mut candidates = Vec::new();
        for date in first_date.iter_days().take_while(|&date| date < end_date) {
            if self.includes_date(date) {
                let midnight = date.and_time(NaiveTime::MIN);
                for &seconds in &self.times {
                    candidates.push(midnight + TimeDelta::seconds(seconds.into()));
                }
            }
        }

        let mut times = Vec::new();
        for period_times in candidates
            .chunk_by(|&time, &next| self.get_period_index(time) == self.get_period_index(next))
        {
            if self.count_periods_to_wait(self.get_period_index(period_times[0])) > 0 {
                continue;
            }
            for (&time, index) in period_times.iter().zip(0..) {
                let position = Position {
                    preceding_count: index,
                    following_count: period_times.len() as u32 - index - 1,
                };
                if position.is_allowed_by(&self.positions) {
                    times.push(time);
                }
            }
        }
        times
    }

    fn includes_date(&self, date: NaiveDate) -> bool {
        (self.months.is_empty() || self.months.contains(&(date.month() as u8)))
            && Position::in_month(date).is_allowed_by(&self.month_days)
            && Position::in_year(date).is_allowed_by(&self.year_days)
            && self.includes_week(date)
            && self.includes_weekday(date)
    }

    fn includes_week(&self, date: NaiveDate) -> bool {
        if self.weeks.is_empty() {
            return true;
        }
        // A week belongs to the year that has its fourth day.
        let first_date = date.week(self.week_start).checked_first_day();
        match first_date.and_then(|date| date.checked_add_days(Days::new(3))) {
            Some(fourth_date) => Position::in_year(fourth_date)
                .to_weeks()
                .is_allowed_by(&self.weeks),
            None => false,
        }
    }

    fn includes_weekday(&self, date: NaiveDate) -> bool {
        let position = if self.period == Period::YEAR && self.months.is_empty() {
            Position::in_year(date)
        } else {
            Position::in_month(date)
        };
        self.weekdays.is_empty()
            || self.weekdays.iter().any(|day| {
                day.weekday == date.weekday()
                    && position.to_weeks().is_allowed_by(day.ordinal.as_slice())
            })
    }

    /// Returns the number of periods from `period_index` to the next one that the interval selects.
    fn count_periods_to_wait(&self, period_index: i64) -> i64 {
        (self.get_period_index(self.start) - period_index).rem_euclid(self.interval.into())
    }

    /// Consecutive periods have consecutive indices.
    fn get_period_index(&self, time: NaiveDateTime) -> i64 {
        match self.period {
            Period::Months(month_count) => {
                let month_index = i64::from(time.year()) * 12 + i64::from(time.month0());
                month_index.div_euclid(month_count.into())
            }
            Period::Week => {
                i64::from(time.num_days_from_ce() - self.get_week_offset()).div_euclid(7)
            }
            Period::Seconds(seconds) => time.and_utc().timestamp().div_euclid(seconds.into()),
        }
    }

    /// Returns `None` beyond the last year that a date can have.
    fn get_first_date(&self, period_index: i64) -> Option<NaiveDate> {
        match self.period {
            Period::Months(month_count) => {
                let month_index = i32::try_from(period_index * i64::from(month_count)).ok()?;
                let month = month_index.rem_euclid(12) as u32 + 1;
                NaiveDate::from_ymd_opt(month_index.div_euclid(12), month, 1)
            }
            Period::Week => {
                let day_number = i32::try_from(period_index * 7).ok()? + self.get_week_offset();
                NaiveDate::from_num_days_from_ce_opt(day_number)
            }
            Period::Seconds(seconds) => {
                let instant = DateTime::from_timestamp_secs(period_index * i64::from(seconds))?;
                Some(instant.date_naive())
            }
        }
    }

    /// Returns the number of the first day of the common era that starts a week. Day 1 is a Monday.
    fn get_week_offset(&self) -> i32 {
        self.week_start.number_from_monday() as i32
    }
}
