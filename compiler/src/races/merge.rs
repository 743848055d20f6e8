//! Merges the entries of one event that describe one edition.

use chrono::Datelike;
use dropbag_pack::races::{Origin, Race, Registration, Schedule};

use super::entry::{Event, RaceEntry};
use super::events::MAX_LOOKBACK_COUNT;

/// Returns the distinct editions: those with no exact date, then the others by date.
pub fn merge_editions(mut entries: Event) -> Event {
    entries.sort_by_key(|entry| (entry.race.calendar.get_date(), entry.race.origin));
    let mut editions: Event = Vec::new();
    for entry in entries {
        let mut recent_editions = editions.iter_mut().rev().take(MAX_LOOKBACK_COUNT);
        match recent_editions.find(|edition| is_duplicate(edition, &entry)) {
            Some(edition) => fill_missing_fields(edition, entry),
            None => editions.push(entry),
        }
    }
    let undated_count = editions.partition_point(|entry| entry.race.calendar.get_date().is_none());
    let (undated, dated) = editions.split_at_mut(undated_count);
    if let Some(own_entry) = undated
        .iter()
        .find(|entry| entry.race.origin == Origin::Own)
    {
        for edition in dated.iter_mut() {
            if edition.race.origin != Origin::Own {
                apply_own_facts(edition, own_entry);
            }
        }
    }
    exclude_dated_years(undated, dated);
    editions
}

fn is_duplicate(kept_entry: &RaceEntry, entry: &RaceEntry) -> bool {
    let (kept, other) = (&kept_entry.race, &entry.race);
    if kept.calendar.schedule != other.calendar.schedule {
        return false;
    }
    // Each source names the town and the distances in its own way.
    if other.origin != Origin::Own && kept_entry.file != entry.file {
        return true;
    }
    // One list may give each distance or start of a day its own entry.
    are_equal_or_missing(&kept.courses, &other.courses)
        && are_equal_or_missing(kept.start_time.as_slice(), other.start_time.as_slice())
        && are_equal_or_missing(kept.id.as_bytes(), other.id.as_bytes())
        && !kept.has_different_town(other)
}

fn are_equal_or_missing<T: PartialEq>(first: &[T], second: &[T]) -> bool {
    first.is_empty() || second.is_empty() || first == second
}

/// Keeps the dates and the status of a listed edition, and takes the rest from the athlete's undated entry.
fn apply_own_facts(listed_entry: &mut RaceEntry, own_entry: &RaceEntry) {
    let mut edition = own_entry.clone();
    edition.race = Race {
        id: String::new(),
        calendar: listed_entry.race.calendar.clone(),
        extra_day_count: listed_entry.race.extra_day_count,
        registration: listed_entry.race.registration,
        status: listed_entry.race.status,
        ..edition.race
    };
    let listing = std::mem::replace(listed_entry, edition);
    fill_missing_fields(listed_entry, listing);
}

/// An exact date replaces that year's estimate.
fn exclude_dated_years(undated: &mut [RaceEntry], dated: &[RaceEntry]) {
    let mut years = Vec::new();
    for entry in dated {
        years.extend(entry.race.calendar.get_date().map(|date| date.year()));
    }
    years.dedup();
    for entry in undated {
        if !matches!(entry.race.calendar.schedule, Schedule::Repeating(_)) {
            entry.race.calendar.excluded_years.clone_from(&years);
        }
    }
}

fn fill_missing_fields(kept_entry: &mut RaceEntry, entry: RaceEntry) {
    let (race, other) = (&mut kept_entry.race, entry.race);
    for name in other.iter_names() {
        if *name != race.name && !race.aliases.contains(name) {
            race.aliases.push(name.clone());
        }
    }
    for tag in other.tags {
        if !race.tags.contains(&tag) {
            race.tags.push(tag);
        }
    }
    if race.id.is_empty() {
        race.id = other.id;
    }
    if race.courses.is_empty() && race.other_formats.is_empty() {
        race.courses = other.courses;
        race.other_formats = other.other_formats;
    }
    if race.coordinates.is_none() || (race.is_located_by_town && other.coordinates.is_some()) {
        race.coordinates = other.coordinates;
        race.is_located_by_town = other.is_located_by_town;
    }
    if !kept_entry.has_zone && entry.has_zone {
        race.zone = other.zone;
        kept_entry.has_zone = true;
    }
    if race.registration == Registration::default() {
        race.registration = other.registration;
    }
    race.status = race.status.or(other.status);
    race.terrain = race.terrain.or(other.terrain);
    race.start_time = race.start_time.or(other.start_time);
    race.elevation = race.elevation.or(other.elevation);
    race.last_checked = race.last_checked.or(other.last_checked);
    race.town = race.town.take().or(other.town);
    race.venue = race.venue.take().or(other.venue);
    race.notes = race.notes.take().or(other.notes);
    race.source_url = race.source_url.take().or(other.source_url);
}
