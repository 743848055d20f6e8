//! The pack's sections for races. A race index is a position in [`RACES`].

use std::ops::Range;

use dropbag_values::units::Distance;
use serde::{Deserialize, Serialize};

use super::race::Race;
use super::schedule::Calendar;
use crate::container::{Blob, List};

/// Races with an exact date come first, sorted by date.
pub const RACES: List<Race> = List::named("races");
/// A [`RaceIndexEntry`](super::RaceIndexEntry) for each race, in the same order.
pub const RACE_INDEX: Blob = Blob("races.index");
/// In the same order as the races.
pub const CALENDAR_GROUPS: List<CalendarGroup> = List::named("races.calendars");
/// Each distinct list of course distances.
pub const DISTANCE_SETS: List<Vec<Distance>> = List::named("races.distances");
/// Sorted by id.
pub const RACE_IDS: List<RaceId> = List::named("races.ids");
/// For each event, the race index of each of its editions.
pub const EVENTS: List<Vec<u32>> = List::named("races.events");
/// A name index with an entry for each of the [`EVENTS`].
pub const EVENT_NAMES: Blob = Blob("races.names");

/// Consecutive races with one calendar.
#[derive(Debug, Serialize, Deserialize)]
pub struct CalendarGroup {
    pub calendar: Calendar,
    pub race_indexes: Range<u32>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RaceId {
    pub id: String,
    pub race_index: u32,
}
