//! The one resolver for every `race` argument.

use chrono::NaiveDate;
use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::{PackError, plan, races};

use super::edition::Edition;
use super::lookup::find_listed_race;
use super::own_query::OwnQuery;
use super::planned::find_planned_races;
use super::query::RaceQuery;
use super::resolution::{Basis, Mismatch, Outcome, Resolution};
use super::upcoming::{list_own_occurrences, list_target_races};
use crate::domain::name_search::search::{MAX_CANDIDATE_COUNT, Tolerance};
use crate::store::Store;

/// How many of the athlete's listed races are tried for "my marathon".
const MAX_SCANNED_RACE_COUNT: usize = 200;

/// Returns true if the pack lists a race, or its plan has one.
pub fn has_resolvable_races(store: &Store) -> bool {
    store.pack.has_section(races::RACES.0) || store.pack.has_section(plan::RACES.0)
}

/// Resolves an id, a name as people type it, or a phrase such as "my next race".
pub fn resolve_race(store: &Store, today: NaiveDate, query: &str) -> Result<Resolution, PackError> {
    let resolution = resolve_name(store, today, query)?;
    let tokens = RaceQuery::parse(query, today).tokens;
    let Some(own_query) = OwnQuery::parse(&tokens) else {
        return Ok(resolution);
    };
    // A race may be called "My First 5K".
    if let Some(edition) = resolution.get_unique()
        && tokenize_name(&edition.race.name).starts_with(&tokens[..tokens.len().min(2)])
    {
        return Ok(resolution);
    }
    resolve_own_query(store, today, &own_query)
}

/// The names in the plan and the goals are spelled correctly, so they outrank a corrected match.
fn resolve_name(store: &Store, today: NaiveDate, query: &str) -> Result<Resolution, PackError> {
    let mut resolution = find_listed_race(store.open_races()?, today, query, Tolerance::Fuzzy)?;
    let is_corrected = resolution.outcome == Outcome::Unique(Basis::CorrectedName);
    if resolution.has_match() && !is_corrected {
        return Ok(resolution);
    }
    let tokens = tokenize_name(query);
    let mut planned_races = find_planned_races(store, today, &tokens)?;
    if !planned_races.is_empty() {
        planned_races.truncate(MAX_CANDIDATE_COUNT);
        return Ok(Resolution::from_matches(Basis::Name, planned_races));
    }
    if is_corrected && is_part_of_a_goal(&tokens, &store.open_athlete()?.goals) {
        resolution.outcome = Outcome::None(Mismatch::Name);
    }
    Ok(resolution)
}

fn is_part_of_a_goal(tokens: &[String], goals: &[String]) -> bool {
    for goal in goals {
        let goal_tokens = tokenize_name(goal);
        if tokens.iter().all(|token| goal_tokens.contains(token)) {
            return true;
        }
    }
    false
}

fn resolve_own_query(
    store: &Store,
    today: NaiveDate,
    query: &OwnQuery,
) -> Result<Resolution, PackError> {
    let targets = list_target_races(store, today)?;
    if targets.is_empty() && query.is_generic() {
        return resolve_from_race_list(store, today, query);
    }
    let editions = targets.races.into_iter().map(|race| race.edition);
    let (mut matches, mut others): (Vec<_>, Vec<_>) =
        editions.partition(|edition| query.matches_edition(edition));
    matches.truncate(get_match_limit(query));
    others.truncate(MAX_CANDIDATE_COUNT);
    let mut resolution = if !matches.is_empty() {
        Resolution::from_matches(Basis::Targets, matches)
    } else if query.is_generic() {
        Resolution::new(Outcome::None(Mismatch::Targets), others)
    } else {
        resolve_name(store, today, &query.get_text())?
    };
    resolution.unresolved_goals = targets.unresolved_goals;
    Ok(resolution)
}

/// Only the athlete's own files are used: a race in a listing says nothing of their intentions.
fn resolve_from_race_list(
    store: &Store,
    today: NaiveDate,
    query: &OwnQuery,
) -> Result<Resolution, PackError> {
    let races = store.open_races()?;
    let mut matches = Vec::new();
    for occurrence in list_own_occurrences(races, today, MAX_SCANNED_RACE_COUNT)? {
        let edition = Edition::new(
            races.read_race(occurrence.race_index)?,
            occurrence.day,
            &query.get_text(),
        );
        if query.matches_edition(&edition) {
            matches.push(edition);
        }
        if matches.len() == get_match_limit(query) {
            break;
        }
    }
    if matches.is_empty() {
        return Ok(Resolution::new(
            Outcome::None(Mismatch::NoUpcomingRace),
            matches,
        ));
    }
    Ok(Resolution::from_matches(Basis::RaceList, matches))
}

fn get_match_limit(query: &OwnQuery) -> usize {
    if query.is_next {
        1
    } else {
        MAX_CANDIDATE_COUNT
    }
}
