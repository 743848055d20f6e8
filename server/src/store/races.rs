//! The store's view of races.

use std::ops::Range;

use chrono::NaiveDate;
use dropbag_pack::name_index::NameIndex;
use dropbag_pack::races::{
    CALENDAR_GROUPS, CalendarGroup, DISTANCE_SETS, EVENT_NAMES, EVENTS, RACE_IDS, RACE_INDEX,
    RACES, Race, RaceId, RaceIndexEntry,
};
use dropbag_pack::{Decoded, Pack, PackError, Records, Region};
use dropbag_values::dates::DateRange;
use dropbag_values::units::Distance;

use super::view::Open;

pub struct Races {
    pub event_names: NameIndex,
    pub distance_sets: Records<Vec<Distance>>,
    races: Records<Race>,
    index: Region,
    calendar_groups: Decoded<CalendarGroup>,
    ids: Records<RaceId>,
    events: Records<Vec<u32>>,
}

impl Open for Races {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(Self {
            event_names: NameIndex::open(&pack.open_blob(EVENT_NAMES))?,
            distance_sets: pack.open_list(DISTANCE_SETS)?,
            races: pack.open_list(RACES)?,
            index: pack.open_blob(RACE_INDEX),
            calendar_groups: pack.open_list(CALENDAR_GROUPS)?.into(),
            ids: pack.open_list(RACE_IDS)?,
            events: pack.open_list(EVENTS)?,
        })
    }
}

impl Races {
    pub fn get_race_count(&self) -> usize {
        self.races.len()
    }

    pub fn read_race(&self, race_index: u32) -> Result<Race, PackError> {
        self.races.get(race_index as usize)
    }

    /// Returns the race index of each edition of an event.
    pub fn read_event(&self, event_index: usize) -> Result<Vec<u32>, PackError> {
        self.events.get(event_index)
    }

    pub fn read_editions(&self, event_index: usize) -> Result<Vec<Race>, PackError> {
        let race_indexes = self.read_event(event_index)?;
        race_indexes
            .into_iter()
            .map(|race_index| self.read_race(race_index))
            .collect()
    }

    pub fn find_by_id(&self, id: &str) -> Result<Option<Race>, PackError> {
        let position = self.ids.partition_point(|entry| entry.id.as_str() < id)?;
        if position == self.ids.len() {
            return Ok(None);
        }
        let entry = self.ids.get(position)?;
        if entry.id != id {
            return Ok(None);
        }
        self.read_race(entry.race_index).map(Some)
    }

    /// Yields the groups with an exact date within `range`, in order.
    pub fn iter_dated_groups(
        &self,
        range: DateRange,
    ) -> Result<impl Iterator<Item = Result<&CalendarGroup, PackError>>, PackError> {
        let start = self.count_dated_groups(|date| date < range.start)?;
        let end = self.count_dated_groups(|date| date <= range.end)?;
        Ok((start..end).map(|index| self.calendar_groups.get(index)))
    }

    /// Yields the groups with a rule, a month or no date.
    pub fn iter_undated_groups(
        &self,
    ) -> Result<impl Iterator<Item = Result<&CalendarGroup, PackError>>, PackError> {
        let start = self.count_dated_groups(|_| true)?;
        Ok((start..self.calendar_groups.len()).map(|index| self.calendar_groups.get(index)))
    }

    fn count_dated_groups(
        &self,
        is_counted: impl Fn(NaiveDate) -> bool,
    ) -> Result<usize, PackError> {
        self.calendar_groups
            .partition_point(|group| group.calendar.get_date().is_some_and(&is_counted))
    }

    /// Yields each of `race_indexes` with its index entry.
    pub fn iter_index_entries(
        &self,
        race_indexes: Range<u32>,
    ) -> Result<impl Iterator<Item = (u32, RaceIndexEntry<'static>)> + use<>, PackError> {
        let start = race_indexes.start as usize * RaceIndexEntry::WIDTH;
        let end = race_indexes.end as usize * RaceIndexEntry::WIDTH;
        let (entries, _) = self.index.read(start..end)?.as_chunks();
        Ok(race_indexes.zip(entries.iter().map(RaceIndexEntry)))
    }
}
