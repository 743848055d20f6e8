//! Writes races and their indexes to the pack.

use std::collections::HashMap;

use itertools::Itertools;

use super::index_entry::RaceIndexEntry;
use super::race::Race;
use super::sections::{
    CALENDAR_GROUPS, CalendarGroup, DISTANCE_SETS, EVENT_NAMES, EVENTS, RACE_IDS, RACE_INDEX,
    RACES, RaceId,
};
use crate::container::PackWriter;
use crate::name_index::{NameEntry, build_name_index};

struct EventEdition<'a> {
    event_index: usize,
    race: &'a Race,
}

/// Each event is a list of its editions. Of events that match a query equally, the earlier is offered first.
pub fn write_races(events: &[Vec<&Race>], pack: &mut PackWriter) {
    if events.is_empty() {
        return;
    }
    let name_entries = events.iter().map(|editions| build_name_entry(editions));
    pack.put_blob(EVENT_NAMES, build_name_index(name_entries));

    let mut race_indexes_by_event = vec![Vec::new(); events.len()];
    let mut races = Vec::new();
    for (race_index, edition) in (0..).zip(sort_editions(events)) {
        race_indexes_by_event[edition.event_index].push(race_index);
        races.push(edition.race);
    }
    pack.put_list(EVENTS, race_indexes_by_event);
    pack.put_list(RACES, races.iter().copied());
    pack.put_list(CALENDAR_GROUPS, group_by_calendar(&races));
    pack.put_list(RACE_IDS, list_sorted_ids(&races));
    write_index(&races, pack);
}

fn build_name_entry(editions: &[&Race]) -> NameEntry {
    let mut names = Vec::new();
    let mut hints = Vec::new();
    for race in editions {
        names.extend(race.iter_names().cloned());
        hints.extend(race.list_search_hints());
    }
    hints.sort();
    hints.dedup();
    NameEntry { names, hints }
}

/// Sorts by date, with undated races last, and makes races with one calendar consecutive.
fn sort_editions<'a>(events: &[Vec<&'a Race>]) -> Vec<EventEdition<'a>> {
    let mut editions = Vec::new();
    let mut calendar_ranks = HashMap::new();
    for (event_index, races) in events.iter().enumerate() {
        for &race in races {
            let next_rank = calendar_ranks.len();
            calendar_ranks.entry(&race.calendar).or_insert(next_rank);
            editions.push(EventEdition { event_index, race });
        }
    }
    editions.sort_by_cached_key(|&EventEdition { race, .. }| {
        let date = race.calendar.get_date();
        (
            date.is_none(),
            date,
            calendar_ranks[&race.calendar],
            race.start_time,
            &race.id,
        )
    });
    editions
}

fn group_by_calendar(races: &[&Race]) -> Vec<CalendarGroup> {
    let mut groups = Vec::new();
    let mut start = 0;
    for group in races.chunk_by(|first, second| first.calendar == second.calendar) {
        let end = start + group.len() as u32;
        groups.push(CalendarGroup {
            calendar: group[0].calendar.clone(),
            race_indexes: start..end,
        });
        start = end;
    }
    groups
}

fn list_sorted_ids(races: &[&Race]) -> Vec<RaceId> {
    let mut ids = Vec::new();
    for (race_index, race) in (0..).zip(races) {
        ids.push(RaceId {
            id: race.id.clone(),
            race_index,
        });
    }
    ids.sort();
    ids
}

fn write_index(races: &[&Race], pack: &mut PackWriter) {
    let mut bytes = Vec::new();
    let mut distance_sets = Vec::new();
    let mut set_indexes = HashMap::new();
    for race in races {
        let distances = race
            .courses
            .iter()
            .map(|course| course.distance)
            .collect_vec();
        let key = distances
            .iter()
            .map(|distance| distance.metres().to_bits())
            .collect_vec();
        let set_index = *set_indexes.entry(key).or_insert(distance_sets.len());
        if set_index == distance_sets.len() {
            distance_sets.push(distances);
        }
        bytes.extend(RaceIndexEntry::encode(race, set_index as u32));
    }
    pack.put_blob(RACE_INDEX, bytes);
    pack.put_list(DISTANCE_SETS, distance_sets);
}
