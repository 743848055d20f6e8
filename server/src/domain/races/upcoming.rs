//! The races that the athlete intends to do. This is the one definition of "next race".

use chrono::NaiveDate;
use dropbag_pack::PackError;
use dropbag_pack::races::CalendarGroup;
use dropbag_values::dates::DateRange;

use super::edition::Edition;
use super::lookup::find_listed_race;
use super::planned::{is_generic_name, list_planned_races};
use super::search::Occurrence;
use crate::domain::name_search::search::Tolerance;
use crate::store::Store;
use crate::store::races::Races;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RaceSource {
    Goal,
    Plan,
    RaceList,
}

#[derive(Debug, Clone)]
pub struct UpcomingRace {
    pub edition: Edition,
    pub source: RaceSource,
}

#[derive(Debug, Default)]
pub struct UpcomingRaces {
    /// The soonest first, and those with no known day last.
    pub races: Vec<UpcomingRace>,
    /// Goals that name no race, or several.
    pub unresolved_goals: Vec<String>,
}

impl UpcomingRaces {
    /// An unresolved goal is an intention too, so no other race takes its place.
    pub fn is_empty(&self) -> bool {
        self.races.is_empty() && self.unresolved_goals.is_empty()
    }
}

pub fn find_next_race(store: &Store, today: NaiveDate) -> Result<Option<UpcomingRace>, PackError> {
    Ok(list_upcoming_races(store, today)?.races.into_iter().next())
}

/// Returns the target races or, if there are none, the next race in the athlete's own files.
pub fn list_upcoming_races(store: &Store, today: NaiveDate) -> Result<UpcomingRaces, PackError> {
    let mut upcoming = list_target_races(store, today)?;
    if upcoming.is_empty() {
        let races = store.open_races()?;
        for occurrence in list_own_occurrences(races, today, 1)? {
            upcoming.races.push(UpcomingRace {
                edition: Edition::new(races.read_race(occurrence.race_index)?, occurrence.day, ""),
                source: RaceSource::RaceList,
            });
        }
    }
    Ok(upcoming)
}

/// Returns the goals and the plan's races that are not past.
pub fn list_target_races(store: &Store, today: NaiveDate) -> Result<UpcomingRaces, PackError> {
    let mut targets = UpcomingRaces::default();
    for goal in &store.open_athlete()?.goals {
        // A goal is never corrected or completed: the result could be another race.
        match find_listed_race(store.open_races()?, today, goal, Tolerance::Strict)?.into_unique() {
            Some(edition) => add_race(&mut targets.races, edition, RaceSource::Goal),
            None => targets.unresolved_goals.push(goal.clone()),
        }
    }
    targets.races.retain(|race| !race.edition.is_past(today));
    for edition in list_planned_races(store, today)? {
        add_race(&mut targets.races, edition, RaceSource::Plan);
    }
    targets.races.retain(|race| !race.edition.is_past(today));
    targets
        .races
        .sort_by_key(|race| (get_earliest_date(&race.edition), race.source));
    Ok(targets)
}

fn get_earliest_date(edition: &Edition) -> NaiveDate {
    match edition.day.get_span() {
        Some(span) => span.start,
        None => NaiveDate::MAX,
    }
}

/// A race that is both a goal and in the plan is listed once, as a goal with the plan's date.
fn add_race(races: &mut Vec<UpcomingRace>, edition: Edition, source: RaceSource) {
    for known in races
        .iter_mut()
        .filter(|known| known.source == RaceSource::Goal)
    {
        let known = &mut known.edition;
        let is_same_year =
            known.day.get_year().is_none() || known.day.get_year() == edition.day.get_year();
        if known.race.id == edition.race.id && is_same_year {
            known.day = edition.day;
            return;
        }
        if known.get_date() == edition.get_date()
            && source == RaceSource::Plan
            && is_generic_name(&edition.race.name)
        {
            return;
        }
    }
    races.push(UpcomingRace { edition, source });
}

/// Returns the next `limit` races from the athlete's own files that have a day and are not cancelled.
pub fn list_own_occurrences(
    races: &Races,
    today: NaiveDate,
    limit: usize,
) -> Result<Vec<Occurrence>, PackError> {
    let mut occurrences = Vec::new();
    for group in races.iter_dated_groups(DateRange {
        start: today,
        end: NaiveDate::MAX,
    })? {
        if occurrences.len() >= limit {
            break;
        }
        occurrences.extend(list_own_in_group(races, group?, today, limit)?);
    }
    for group in races.iter_undated_groups()? {
        occurrences.extend(list_own_in_group(races, group?, today, limit)?);
    }
    occurrences.sort_by_key(|occurrence| occurrence.day.get_date());
    occurrences.truncate(limit);
    Ok(occurrences)
}

fn list_own_in_group(
    races: &Races,
    group: &CalendarGroup,
    today: NaiveDate,
    limit: usize,
) -> Result<Vec<Occurrence>, PackError> {
    let mut occurrences = Vec::new();
    if let Some(day) = group.calendar.find_next_day(today)
        && day.get_date().is_some()
    {
        for (race_index, entry) in races.iter_index_entries(group.race_indexes.clone())? {
            if entry.is_own() && !entry.is_cancelled() && occurrences.len() < limit {
                occurrences.push(Occurrence { race_index, day });
            }
        }
    }
    Ok(occurrences)
}
