//! Races: their records, courses and dates.

mod course;
mod day_rule;
mod index_entry;
mod mention;
mod race;
mod schedule;
mod sections;
mod writer;

pub use course::{Course, Leg, format_metric_name};
pub use day_rule::{DayRule, Nth, YearlyDay, get_month_name};
pub use index_entry::RaceIndexEntry;
pub use mention::{find_mentioned_courses, parse_named_distance};
pub use race::{MAX_EVENT_DAY_COUNT, Origin, Race, RaceStatus, Registration, Terrain};
pub use schedule::{Calendar, RaceDay, Schedule};
pub use sections::{
    CALENDAR_GROUPS, CalendarGroup, DISTANCE_SETS, EVENT_NAMES, EVENTS, RACE_IDS, RACE_INDEX,
    RACES, RaceId,
};
pub use writer::write_races;
