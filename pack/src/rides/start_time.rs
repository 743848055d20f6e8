//! The start of an outing: a clock time, or only a part of the day.

use std::ops::Range;

use chrono::{NaiveTime, Timelike};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum TimeOfDay {
    Morning,
    Afternoon,
    Evening,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum StartTime {
    Exact(NaiveTime),
    Approximate(TimeOfDay),
}

impl TimeOfDay {
    /// `word` is in lower case, and may be plural.
    pub fn from_word(word: &str) -> Option<Self> {
        match word.trim_end_matches('s') {
            "morning" => Some(Self::Morning),
            "afternoon" => Some(Self::Afternoon),
            "evening" | "night" => Some(Self::Evening),
            _ => None,
        }
    }

    /// Afternoon and evening overlap, as people use either word for a start at 16:30.
    fn get_hours(self) -> Range<u32> {
        match self {
            Self::Morning => 0..12,
            Self::Afternoon => 12..17,
            Self::Evening => 16..24,
        }
    }
}

impl StartTime {
    pub fn is_during(self, time_of_day: TimeOfDay) -> bool {
        match self {
            Self::Exact(time) => time_of_day.get_hours().contains(&time.hour()),
            Self::Approximate(own_time_of_day) => own_time_of_day == time_of_day,
        }
    }

    /// Seconds from midnight. An approximate start gets a typical value, which must not be displayed.
    pub fn get_sort_key(self) -> u32 {
        match self {
            Self::Exact(time) => time.num_seconds_from_midnight(),
            Self::Approximate(TimeOfDay::Morning) => 8 * 3600,
            Self::Approximate(TimeOfDay::Afternoon) => 14 * 3600,
            Self::Approximate(TimeOfDay::Evening) => 18 * 3600,
        }
    }
}
