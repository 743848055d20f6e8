//! Finds a race in the pack by its id or its name.
//!
//! The name search selects events. Every part of the query must then hold for one edition of an event.

use chrono::{Datelike, Days, NaiveDate};
use dropbag_pack::PackError;
use dropbag_pack::name_index::{NameEntry, parse_year, tokenize_name};
use dropbag_pack::races::{Course, Race, RaceDay, find_mentioned_courses};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::typo::count_typo_edits;
use dropbag_values::units::Distance;

use super::edition::{DatedRace, Edition, find_equivalent_course};
use super::namesake::omits_place_prefix;
use super::query::RaceQuery;
use super::resolution::{Basis, Mismatch, Outcome, Resolution};
use crate::domain::name_search::search::{
    MAX_CANDIDATE_COUNT, NameMatch, NameSearch, Tolerance, complete_name,
};
use crate::store::races::Races;

/// More events than are offered are examined, since the year or the day may eliminate some.
const MAX_EXAMINED_EVENT_COUNT: usize = 16;

/// Fields compare lexicographically, and the lowest rank is the most likely edition.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EditionRank {
    has_wrong_date: bool,
    is_past: bool,
    missing_course_count: usize,
    days_from_today: u64,
}

pub fn find_listed_race(
    races: &Races,
    today: NaiveDate,
    text: &str,
    tolerance: Tolerance,
) -> Result<Resolution, PackError> {
    if let Some(edition) = find_by_id(races, today, text.trim())? {
        return Ok(Resolution::from_matches(Basis::Name, vec![edition]));
    }
    let query = RaceQuery::parse(text, today);
    let resolution = find_by_name(races, today, &query, tolerance)?;
    let Some(dated_query) = query.split_day_of_month() else {
        return Ok(resolution);
    };
    // The date may be part of a name, as in "July 4th Mile".
    if resolution.has_match()
        && let Some(edition) = resolution.editions.first()
        && RaceQuery::parse(&edition.race.name, today)
            .split_day_of_month()
            .is_some()
    {
        return Ok(resolution);
    }
    let dated_resolution = find_by_name(races, today, &dated_query, tolerance)?;
    // Or the number may be part of a name and the month a hint, as in "Harbour 10 July".
    if !dated_resolution.has_match()
        && let Some(edition) = resolution.get_unique()
        && has_removed_token(&edition.race, &query, &dated_query)
    {
        return Ok(resolution);
    }
    Ok(dated_resolution)
}

fn has_removed_token(race: &Race, query: &RaceQuery, dated_query: &RaceQuery) -> bool {
    let name_tokens = tokenize_name(&race.name);
    name_tokens
        .iter()
        .any(|token| query.has_token(token) && !dated_query.has_token(token))
}

/// Returns the next edition of up to `limit` events whose name `text` may be the start of.
pub fn complete_race_name(
    races: &Races,
    today: NaiveDate,
    text: &str,
    limit: usize,
) -> Result<Vec<Race>, PackError> {
    let mut next_editions = Vec::new();
    for event_index in complete_name(&races.event_names, text, limit)? {
        let editions = rank_editions(
            races.read_editions(event_index)?,
            today,
            &RaceQuery::default(),
        );
        next_editions.extend(editions.into_iter().next().map(|edition| edition.race));
    }
    Ok(next_editions)
}

/// The id of a recurring race may have a year or a date appended.
fn find_by_id(races: &Races, today: NaiveDate, id: &str) -> Result<Option<Edition>, PackError> {
    if let Some(race) = races.find_by_id(id)? {
        let day = select_day(&race, today, None);
        return Ok(Some(Edition::new(race, day, "")));
    }
    for (offset, _) in id.rmatch_indices('-').take(3) {
        if let Some(range) = parse_id_suffix(&id[offset + 1..])
            && let Some(race) = races.find_by_id(&id[..offset])?
            && race.calendar.get_date().is_none()
        {
            let day = race.calendar.iter_days(range).next();
            return Ok(day.map(|day| Edition::new(race, day, "")));
        }
    }
    Ok(None)
}

fn parse_id_suffix(suffix: &str) -> Option<DateRange> {
    if let Some(year) = parse_year(suffix) {
        return NaiveDate::from_ymd_opt(year, 1, 1).map(DateRange::from_year_of);
    }
    parse_year(suffix.get(..4)?)?;
    suffix.parse().ok().map(DateRange::from_day)
}

fn find_by_name(
    races: &Races,
    today: NaiveDate,
    query: &RaceQuery,
    tolerance: Tolerance,
) -> Result<Resolution, PackError> {
    let mut search = NameSearch::run(&races.event_names, &query.text, tolerance)?;
    let event_indexes = match search.select_best(MAX_EXAMINED_EVENT_COUNT)? {
        NameMatch::Unique(event_index) => vec![event_index],
        NameMatch::Ambiguous(event_indexes) => event_indexes,
        NameMatch::None(nearest_indexes) => {
            return build_mismatch(races, today, query, &nearest_indexes, Mismatch::Name);
        }
    };
    let mut matches = Vec::new();
    let mut first_mismatch = None;
    for &event_index in &event_indexes {
        let mut editions = races.read_editions(event_index)?;
        let is_match = match_editions(&search, &editions);
        editions = editions
            .into_iter()
            .zip(is_match)
            .filter_map(|(race, is_match)| is_match.then_some(race))
            .collect();
        match select_editions(rank_editions(editions, today, query), today, query) {
            Ok(editions) => matches.extend(editions),
            Err(mismatch) => first_mismatch = first_mismatch.or(Some(mismatch)),
        }
    }
    if matches.is_empty() {
        return build_mismatch(
            races,
            today,
            query,
            &event_indexes,
            first_mismatch.unwrap_or(Mismatch::Name),
        );
    }
    matches.truncate(MAX_CANDIDATE_COUNT);
    let basis = if search.is_typo_corrected() {
        Basis::CorrectedName
    } else {
        Basis::Name
    };
    if event_indexes.len() == MAX_EXAMINED_EVENT_COUNT {
        // An event that was not examined may match too.
        return Ok(Resolution::new(Outcome::Ambiguous(basis), matches));
    }
    Ok(Resolution::from_matches(basis, matches))
}

fn build_mismatch(
    races: &Races,
    today: NaiveDate,
    query: &RaceQuery,
    event_indexes: &[usize],
    mismatch: Mismatch,
) -> Result<Resolution, PackError> {
    let mut nearest = Vec::new();
    for &event_index in event_indexes.iter().take(MAX_CANDIDATE_COUNT) {
        let editions = rank_editions(races.read_editions(event_index)?, today, query);
        if let Some(DatedRace { race, day }) = editions.into_iter().next() {
            nearest.push(Edition::new(race, day, ""));
        }
    }
    Ok(Resolution::new(Outcome::None(mismatch), nearest))
}

/// Returns, for each edition of a matching event, whether its own month, town, tags and distances match.
pub(super) fn match_editions(search: &NameSearch, editions: &[Race]) -> Vec<bool> {
    if editions.len() == 1 {
        return vec![true];
    }
    let mut names: Vec<String> = editions
        .iter()
        .flat_map(Race::iter_names)
        .cloned()
        .collect();
    names.sort();
    names.dedup();
    let name_terms = search.list_terms(&NameEntry {
        names,
        hints: Vec::new(),
    });
    let event_town = editions.iter().find_map(|race| race.town.as_ref());
    let mut results = Vec::new();
    for race in editions {
        let mut hints = race.list_search_hints();
        if race.town.is_none() {
            hints.extend(event_town.cloned());
        }
        let mut terms = search.list_terms(&NameEntry {
            names: Vec::new(),
            hints,
        });
        terms.extend(&name_terms);
        results.push(search.matches_terms(&terms));
    }
    results
}

/// Returns the best of `ranked_editions`, and any entry with the same name and day in another town.
fn select_editions(
    mut ranked_editions: Vec<DatedRace>,
    today: NaiveDate,
    query: &RaceQuery,
) -> Result<Vec<Edition>, Mismatch> {
    if ranked_editions.is_empty() {
        return Err(Mismatch::Edition);
    }
    let best = ranked_editions.remove(0);
    if let Some(mismatch) = find_mismatch(&best, query) {
        return Err(mismatch);
    }
    let is_past = best.race.is_past(best.day, today);
    let mut editions = vec![Edition::new(best.race, best.day, &query.text)];
    for other in ranked_editions {
        if other.race.is_past(other.day, today) != is_past || find_mismatch(&other, query).is_some()
        {
            continue;
        }
        if other.day == editions[0].day && other.race.has_different_town(&editions[0].race) {
            editions.push(Edition::new(other.race, other.day, &query.text));
        } else {
            editions[0].alternatives.push(other);
        }
    }
    Ok(editions)
}

fn rank_editions(races: Vec<Race>, today: NaiveDate, query: &RaceQuery) -> Vec<DatedRace> {
    let mut editions = Vec::new();
    for race in races {
        let day = select_day(&race, today, query.get_year_range());
        editions.push(DatedRace { race, day });
    }
    if editions.len() > 1 {
        let requested_courses = find_mentioned_courses(&query.text, editions[0].race.sport);
        editions.sort_by_cached_key(|edition| get_rank(edition, today, query, &requested_courses));
    }
    editions
}

fn get_rank(
    edition: &DatedRace,
    today: NaiveDate,
    query: &RaceQuery,
    requested_courses: &[Course],
) -> EditionRank {
    let DatedRace { race, day } = edition;
    let missing_courses = requested_courses
        .iter()
        .filter(|course| find_equivalent_course(race, course).is_none());
    EditionRank {
        has_wrong_date: find_date_mismatch(edition, query).is_some(),
        is_past: race.is_past(*day, today),
        missing_course_count: missing_courses.count(),
        days_from_today: match day.get_span() {
            Some(span) => (span.end - today).num_days().unsigned_abs(),
            None => u64::MAX,
        },
    }
}

/// Returns the race's next day within `range`, or else its first within `range`, its next, or its last.
fn select_day(race: &Race, today: NaiveDate, range: Option<DateRange>) -> RaceDay {
    let next_day = race
        .calendar
        .find_next_day(today - Days::new(race.extra_day_count.into()));
    if let Some(range) = range
        && !next_day.is_some_and(|day| day.overlaps(range))
        && let Some(day) = race.calendar.iter_days(range).next()
    {
        return day;
    }
    if next_day.is_none() && !race.calendar.schedule.is_recurring() {
        return race
            .calendar
            .find_next_day(NaiveDate::MIN)
            .unwrap_or(RaceDay::Unknown);
    }
    next_day.unwrap_or(RaceDay::Unknown)
}

fn find_mismatch(edition: &DatedRace, query: &RaceQuery) -> Option<Mismatch> {
    if let Some(mismatch) = find_date_mismatch(edition, query) {
        return Some(mismatch);
    }
    let race = &edition.race;
    // The name search skips "run", which is a stop word.
    if query.has_token("run")
        && matches!(race.sport, Sport::Ride | Sport::Swim)
        && !has_name_token(race, "run")
    {
        return Some(Mismatch::Edition);
    }
    if omits_place_prefix(query, race) {
        return Some(Mismatch::Name);
    }
    lacks_requested_marathon(race, query).then_some(Mismatch::FullMarathon)
}

fn find_date_mismatch(edition: &DatedRace, query: &RaceQuery) -> Option<Mismatch> {
    // The year may be part of a name, as in "Swim 2000".
    if let Some(year) = query.year
        && edition
            .day
            .get_year()
            .is_some_and(|edition_year| edition_year != year)
        && !has_name_token(&edition.race, &year.to_string())
    {
        return Some(Mismatch::Year(year));
    }
    let day_of_month = query.day_of_month?;
    let mut dates = edition
        .day
        .get_date()?
        .iter_days()
        .take(usize::from(edition.race.extra_day_count) + 1);
    (!dates.any(|date| date.day() == day_of_month)).then_some(Mismatch::Edition)
}

fn has_name_token(race: &Race, token: &str) -> bool {
    race.iter_names()
        .flat_map(|name| tokenize_name(name))
        .any(|name_token| name_token == token)
}

/// "Harbour Marathon" is contained in "Harbour Half Marathon" and "Harbour Marathon Relay", and is neither.
fn lacks_requested_marathon(race: &Race, query: &RaceQuery) -> bool {
    let marathon = Course::from_distance(Distance::MARATHON);
    let mentions_marathon =
        |text: &String| find_mentioned_courses(text, race.sport).contains(&marathon);
    if !query.has_token("marathon") || !mentions_marathon(&query.text) {
        return false;
    }
    if find_equivalent_course(race, &marathon).is_some() || race.iter_names().any(mentions_marathon)
    {
        return false;
    }
    !race
        .iter_names()
        .any(|name| has_marathon_qualifier(name, query))
}

/// Returns true if the query has, whole or misspelled, a word that qualifies "marathon" in `name`.
fn has_marathon_qualifier(name: &str, query: &RaceQuery) -> bool {
    let tokens = tokenize_name(name);
    let Some(index) = tokens.iter().position(|token| token == "marathon") else {
        return false;
    };
    let qualifier = match &tokens[..index] {
        [.., previous]
            if matches!(
                previous.as_str(),
                "half" | "2" | "mini" | "ultra" | "quarter" | "kids"
            ) =>
        {
            previous
        }
        _ if let Some(next) = tokens.get(index + 1) => next,
        _ => return false,
    };
    let prefix = &qualifier[..qualifier.len().min(3)];
    let is_qualifier = |token: &String| {
        token.starts_with(prefix)
            || token.ends_with(qualifier.as_str())
            || count_typo_edits(token, qualifier).is_some()
    };
    query.tokens.iter().any(is_qualifier)
        || (qualifier == "half" && (query.has_token("13.1") || query.has_token("hm")))
}
