//! A training plan: what each event says, and when it happens.
//!
//! A short series is packed as its occurrences. A long or endless one stays a [`Series`], which is
//! expanded for each request.

mod rule;
mod schedule;
mod workout;
mod zone;

use std::borrow::Cow;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

pub use self::rule::{Period, Rule, RuleWeekday};
pub use self::schedule::{Day, Length, Schedule, Series, TimeSpan, Timing};
pub use self::workout::{Effort, Kind, ParsedWorkout, QuantityRange};
pub use self::zone::{Transition, Transitions, Zone};
use crate::container::{List, Record};

/// Present if the seed has a plan file; `None` if no event in it takes place.
pub const OUTLINE: Record<Option<Outline>> = Record::named("plan.outline");
pub const ENTRIES: List<Entry<'static>> = List::named("plan.entries");
/// Occurrences of up to a week, sorted by start.
pub const SHORT_OCCURRENCES: List<Occurrence> = List::named("plan.short");
/// Longer ones are separate, so that a season's banner does not widen the search for each day.
pub const LONG_OCCURRENCES: List<Occurrence> = List::named("plan.long");
/// An index of the races, so that the next one is found without reading the season.
pub const RACES: List<Occurrence> = List::named("plan.races");
pub const SERIES: Record<Vec<Series>> = Record::named("plan.series");

/// The days that a plan covers.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Outline {
    pub first_day: NaiveDate,
    /// `None` if the plan repeats without end.
    pub last_day: Option<NaiveDate>,
    pub first_week_start: NaiveDate,
}

impl Outline {
    pub fn contains(self, day: NaiveDate) -> bool {
        self.first_day <= day && self.last_day.is_none_or(|last_day| day <= last_day)
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Occurrence {
    pub timing: Timing,
    /// The latest `last_day` of this occurrence and those before it, for binary search.
    pub max_last_day: Day,
    /// An index into [`ENTRIES`].
    pub entry_index: usize,
}

/// An event's text, shared by its occurrences. An absent text is empty.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entry<'a> {
    #[serde(borrow)]
    pub summary: Cow<'a, str>,
    #[serde(borrow)]
    pub description: Cow<'a, str>,
    #[serde(borrow)]
    pub location: Cow<'a, str>,
    pub workout: ParsedWorkout,
}
