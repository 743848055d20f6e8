//! The plan's events on any days, whether they were packed one by one or as a rule.

use chrono::NaiveDate;
use dropbag_pack::plan::{
    Day, ENTRIES, Entry, LONG_OCCURRENCES, OUTLINE, Occurrence, Outline, RACES, SERIES,
    SHORT_OCCURRENCES, Series, Timing,
};
use dropbag_pack::profile::PROFILE;
use dropbag_pack::{Decoded, Pack, PackError, Records};
use dropbag_values::dates::DateRange;
use dropbag_values::time_zone::Tz;

use super::view::Open;

/// For one request: thirty years of an event every few hours.
const MAX_EVENT_COUNT: usize = 100_000;

#[derive(Debug, Clone, thiserror::Error)]
pub enum PlanError {
    #[error(transparent)]
    Pack(#[from] PackError),
    #[error("That range holds over {MAX_EVENT_COUNT} events; ask for a shorter one.")]
    TooManyEvents,
}

pub struct Plan {
    pub outline: Option<Outline>,
    entries: Decoded<Entry<'static>>,
    occurrence_lists: [Decoded<Occurrence>; 2],
    races: Records<Occurrence>,
    series: Vec<Series>,
    home_zone: Tz,
}

#[derive(Debug, Clone, Copy)]
pub struct Event<'a> {
    pub timing: Timing,
    pub entry: &'a Entry<'static>,
}

impl<'a> Event<'a> {
    /// Returns the day on which it starts.
    pub fn get_date(&self) -> NaiveDate {
        self.timing.first_day.to_date()
    }

    pub fn get_summary(&self) -> Option<&'a str> {
        let summary = &*self.entry.summary;
        if summary.is_empty() {
            None
        } else {
            Some(summary)
        }
    }
}

impl Open for Plan {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        let profile = pack.read_record(PROFILE)?;
        Ok(Self {
            outline: pack.read_record(OUTLINE)?.flatten(),
            entries: pack.open_list(ENTRIES)?.into(),
            occurrence_lists: [
                pack.open_list(SHORT_OCCURRENCES)?.into(),
                pack.open_list(LONG_OCCURRENCES)?.into(),
            ],
            races: pack.open_list(RACES)?,
            series: pack.read_record(SERIES)?.unwrap_or_default(),
            home_zone: profile.map_or(Tz::UTC, |profile| profile.zone),
        })
    }
}

impl Plan {
    /// Outside the plan, a day with no event is not a rest day.
    pub fn contains_day(&self, day: NaiveDate) -> bool {
        self.outline.is_some_and(|outline| outline.contains(day))
    }

    /// Returns every event that overlaps `days`, sorted by start.
    pub fn list_events(&self, days: DateRange) -> Result<Vec<Event<'_>>, PlanError> {
        let mut matches = Vec::new();
        let (first_day, last_day) = (Day::from(days.start), Day::from(days.end));
        for list in &self.occurrence_lists {
            let first_index =
                list.partition_point(|occurrence| occurrence.max_last_day < first_day)?;
            for index in first_index..list.len() {
                let occurrence = list.get(index)?;
                if occurrence.timing.first_day > last_day || matches.len() > MAX_EVENT_COUNT {
                    break;
                }
                if occurrence.timing.last_day >= first_day {
                    matches.push((occurrence.timing, occurrence.entry_index));
                }
            }
        }
        for series in &self.series {
            let remaining_count = (MAX_EVENT_COUNT + 1).saturating_sub(matches.len());
            for timing in series
                .iter_timings(days, self.home_zone)
                .take(remaining_count)
            {
                matches.push((timing, series.entry_index));
            }
        }
        if matches.len() > MAX_EVENT_COUNT {
            return Err(PlanError::TooManyEvents);
        }

        // Events with the same times keep the order of their file.
        matches.sort_unstable_by_key(|&(timing, entry_index)| {
            (timing.first_day, timing.times, entry_index)
        });
        let mut events = Vec::with_capacity(matches.len());
        for (timing, entry_index) in matches {
            events.push(Event {
                timing,
                entry: self.entries.get(entry_index)?,
            });
        }
        Ok(events)
    }

    /// Returns the workouts and races that start in `days`.
    pub fn list_workouts(&self, days: DateRange) -> Result<Vec<Event<'_>>, PlanError> {
        let mut events = self.list_events(days)?;
        events.retain(|event| {
            event.entry.workout.kind.is_training() && days.contains(event.get_date())
        });
        Ok(events)
    }

    /// Returns the first `limit` races on or after `first_day`.
    pub fn list_races(
        &self,
        first_day: NaiveDate,
        limit: usize,
    ) -> Result<Vec<Event<'_>>, PackError> {
        let first_index = self
            .races
            .partition_point(|race| race.timing.first_day < first_day.into())?;
        let mut races = Vec::new();
        for index in (first_index..self.races.len()).take(limit) {
            let race = self.races.get(index)?;
            races.push(Event {
                timing: race.timing,
                entry: self.entries.get(race.entry_index)?,
            });
        }
        Ok(races)
    }
}
