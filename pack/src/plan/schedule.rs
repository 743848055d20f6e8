//! Converts a calendar's local times to instants, and to days in the seed's time zone.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use dropbag_values::dates::DateRange;
use dropbag_values::time_zone::Tz;
use serde::{Deserialize, Serialize};

use super::rule::Rule;
use super::zone::Zone;

/// No two time zones are further apart.
const MAX_ZONE_DIFFERENCE: TimeDelta = TimeDelta::days(2);

/// A date as a number, which decodes faster than its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Day(i32);

impl From<NaiveDate> for Day {
    fn from(date: NaiveDate) -> Self {
        Self(date.num_days_from_ce())
    }
}

impl Day {
    pub fn to_date(self) -> NaiveDate {
        NaiveDate::from_num_days_from_ce_opt(self.0).unwrap_or_default()
    }

    fn from_timestamp(timestamp: i64, zone: Tz) -> Self {
        let instant = DateTime::from_timestamp_secs(timestamp).unwrap_or_default();
        instant.with_timezone(&zone).date_naive().into()
    }
}

/// Unix times. An event with no end has `end == start`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TimeSpan {
    pub start: i64,
    pub end: i64,
}

/// When one occurrence happens. Timings sort by start, with a day's all-day events first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Timing {
    /// In the seed's zone, as `last_day` is.
    pub first_day: Day,
    /// `None` for an all-day event.
    pub times: Option<TimeSpan>,
    pub last_day: Day,
}

impl Timing {
    pub fn get_days(self) -> DateRange {
        DateRange {
            start: self.first_day.to_date(),
            end: self.last_day.to_date(),
        }
    }

    pub fn get_start_timestamp(self) -> Option<i64> {
        Some(self.times?.start)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Length {
    AllDay {
        days: i64,
    },
    /// Calendar days, then elapsed seconds. A day is not 24 hours across a clock change.
    Timed {
        days: i64,
        seconds: i64,
    },
}

impl Length {
    pub const ZERO: Self = Self::Timed {
        days: 0,
        seconds: 0,
    };

    pub fn to_nominal_delta(self) -> TimeDelta {
        match self {
            Self::AllDay { days } => TimeDelta::days(days),
            Self::Timed { days, seconds } => TimeDelta::days(days) + TimeDelta::seconds(seconds),
        }
    }
}

/// What an event's occurrences have in common.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Schedule {
    pub zone: Zone,
    pub length: Length,
}

impl Schedule {
    pub fn is_all_day(&self) -> bool {
        matches!(self.length, Length::AllDay { .. })
    }

    pub fn compute_timing(&self, local_start: NaiveDateTime, home_zone: Tz) -> Timing {
        match self.length {
            Length::AllDay { days } => Timing {
                first_day: local_start.date().into(),
                times: None,

                last_day: (local_start.date() + TimeDelta::days(days - 1)).into(),
            },
            Length::Timed { days, seconds } => {
                let start = self.zone.to_instant(local_start).timestamp();
                let end = self
                    .zone
                    .to_instant(local_start + TimeDelta::days(days))
                    .timestamp()
                    + seconds;
                Timing {
                    first_day: Day::from_timestamp(start, home_zone),

                    times: Some(TimeSpan {
                        start,
                        end: end.max(start),
                    }),
                    // An event that ends at midnight does not touch the next day.
                    last_day: Day::from_timestamp(start.max(end - 1), home_zone),
                }
            }
        }
    }
}

/// The rest of a series that is too long to list. It begins after its last exception.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Series {
    pub rule: Rule,
    /// The first and last of the rule's times that count.
    pub first_time: NaiveDateTime,
    pub last_time: Option<NaiveDateTime>,
    /// How far an edit to "this and future events" moved the rule's times.
    pub shift_seconds: i64,
    pub schedule: Schedule,
    /// An index into the plan's entries.
    pub entry_index: usize,
}

impl Series {
    /// Returns the occurrences that overlap `days`.
    pub fn iter_timings(&self, days: DateRange, home_zone: Tz) -> impl Iterator<Item = Timing> {
        let shift = TimeDelta::seconds(self.shift_seconds);
        let range_start = days.start.and_time(NaiveTime::MIN) - shift;
        let range_end = days.end.and_time(NaiveTime::MIN) + TimeDelta::days(1) - shift;
        let earliest = range_start - MAX_ZONE_DIFFERENCE - self.schedule.length.to_nominal_delta();
        let earliest = earliest.max(self.first_time);
        let latest =
            (range_end + MAX_ZONE_DIFFERENCE).min(self.last_time.unwrap_or(NaiveDateTime::MAX));

        // Starting a rule is costly, so a series outside the range is not started.
        let times = if earliest <= latest {
            Some(self.rule.iter_times_from(earliest))
        } else {
            None
        };
        times
            .into_iter()
            .flatten()
            .take_while(move |&time| time <= latest)
            .map(move |time| self.compute_timing(time, home_zone))
            .filter(move |timing| timing.get_days().overlaps(days))
    }

    pub fn compute_timing(&self, rule_time: NaiveDateTime, home_zone: Tz) -> Timing {
        let local_start = rule_time + TimeDelta::seconds(self.shift_seconds);
        self.schedule.compute_timing(local_start, home_zone)
    }
}
