//! The races in the training plan.

use chrono::{DateTime, NaiveDate, TimeDelta};
use dropbag_pack::PackError;
use dropbag_pack::name_index::{is_stop_word, tokenize_name};
use dropbag_pack::races::{Course, Origin, Race, RaceDay, Schedule, find_mentioned_courses};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;

use super::edition::Edition;
use super::lookup::find_listed_race;
use super::query::is_category_word;
use crate::domain::name_search::search::Tolerance;
use crate::store::Store;
use crate::store::plan::Event;

const MAX_PLANNED_RACE_COUNT: usize = 50;
/// A planned race this near a listed race of its name is that race.
const MAX_DATE_DIFFERENCE: TimeDelta = TimeDelta::days(14);

/// An event's title, without a label such as "Race:".
struct RaceTitle<'a> {
    name: &'a str,
    /// True if the title ended with "(total 16 km)", which includes the warm-up.
    has_total: bool,
}

/// Returns the plan's races from `today` on, in order.
pub fn list_planned_races(store: &Store, today: NaiveDate) -> Result<Vec<Edition>, PackError> {
    let events = store
        .open_plan()?
        .list_races(today, MAX_PLANNED_RACE_COUNT)?;
    events
        .iter()
        .map(|event| resolve_event(store, event))
        .collect()
}

/// Returns the upcoming races in the plan whose title and date contain every one of `tokens`.
pub fn find_planned_races(
    store: &Store,
    today: NaiveDate,
    tokens: &[String],
) -> Result<Vec<Edition>, PackError> {
    let mut editions = Vec::new();
    for event in store
        .open_plan()?
        .list_races(today, MAX_PLANNED_RACE_COUNT)?
    {
        let event_tokens = tokenize_name(&format!("{} {}", event.entry.summary, event.get_date()));
        if tokens.iter().all(|token| event_tokens.contains(token)) {
            editions.push(resolve_event(store, &event)?);
        }
    }
    Ok(editions)
}

/// Returns true for a name such as "10K" or "Race day", which identifies no event.
pub fn is_generic_name(name: &str) -> bool {
    let is_generic = |token: &String| {
        is_category_word(token) || is_stop_word(token) || token == "day" || token == "goal"
    };
    tokenize_name(name).iter().all(is_generic)
}

/// Returns the listed race that `event` names, or else a race made from the event alone.
fn resolve_event(store: &Store, event: &Event) -> Result<Edition, PackError> {
    let title = parse_title(&event.entry.summary);
    let date = event.get_date();
    if !is_generic_name(title.name) {
        let range = DateRange {
            start: date - MAX_DATE_DIFFERENCE,
            end: date + MAX_DATE_DIFFERENCE,
        };
        let resolution = find_listed_race(
            store.open_races()?,
            range.start,
            title.name,
            Tolerance::Strict,
        )?;
        if let Some(edition) = resolution.into_unique()
            && (edition.day == RaceDay::Unknown || edition.day.overlaps(range))
        {
            return Ok(apply_planned_date(edition, date, title.name));
        }
    }
    let race = create_race(event, &title, store.profile.zone);
    Ok(Edition::new(race, RaceDay::Exact(date), title.name))
}

/// The plan's date selects a round of a series, and replaces an estimate.
fn apply_planned_date(mut edition: Edition, date: NaiveDate, name: &str) -> Edition {
    if edition.get_date() == Some(date) {
        return edition;
    }
    if let Some(round) = edition
        .alternatives
        .iter()
        .find(|round| round.day.get_date() == Some(date))
    {
        return Edition::new(round.race.clone(), round.day, name);
    }
    if !matches!(edition.day, RaceDay::Exact(_)) {
        edition.day = RaceDay::Exact(date);
    }
    edition
}

fn parse_title(summary: &str) -> RaceTitle<'_> {
    let mut name = summary;
    if let Some((label, remainder)) = summary.split_once(':')
        && label.to_lowercase().contains("race")
        && !remainder.trim().is_empty()
    {
        name = remainder.trim();
    }
    match name.split_once('(') {
        Some((name, remark)) if !name.is_empty() && remark.to_lowercase().contains("total") => {
            RaceTitle {
                name: name.trim(),
                has_total: true,
            }
        }
        _ => RaceTitle {
            name,
            has_total: false,
        },
    }
}

fn create_race(event: &Event, title: &RaceTitle, zone: Tz) -> Race {
    let workout = &event.entry.workout;
    let date = event.get_date();
    let sport = workout.sport.unwrap_or(Sport::Run);
    let mut race = Race::new(title.name.to_owned(), sport, zone, Origin::Own);
    race.id = format!("{}-{date}", tokenize_name(title.name).join("-"));
    race.calendar = Schedule::On(date).into();
    race.notes =
        Some("Known only from the training plan. Add it to races/ to give it a place.".to_owned());
    race.courses = find_mentioned_courses(title.name, sport);
    if race.courses.is_empty()
        && !title.has_total
        && let Some(distance) = workout.distance
        && distance.get_upper_bound().is_none()
    {
        race.courses.push(Course::from_distance(distance.max));
    }
    if let Some(timestamp) = event.timing.get_start_timestamp()
        && let Some(start) = DateTime::from_timestamp(timestamp, 0)
    {
        race.start_time = Some(start.with_timezone(&zone).time());
    }
    if !event.entry.location.is_empty() {
        race.venue = Some(event.entry.location.to_string());
    }
    race
}
