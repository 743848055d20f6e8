//! A race as responses list it.

use chrono::{DateTime, Datelike, NaiveDate, Utc};
use dropbag_pack::races::{Race, RaceDay, RaceStatus, Schedule, Terrain, get_month_name};
use dropbag_values::dates::get_weekday_name;
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Formatted};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::context::Context;

/// Enough of a race to tell it from others.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RaceSummary {
    pub id: String,
    pub name: String,
    pub status: Option<RaceStatus>,
    pub date: Option<NaiveDate>,
    pub weekday: Option<&'static str>,
    /// The last day of an event of several days.
    pub end_date: Option<NaiveDate>,
    /// The date comes from a rule, and the organiser has not confirmed it.
    pub estimated: Option<bool>,
    /// Given instead of a date, if only the month is known.
    pub month: Option<String>,
    /// Negative if it is past.
    pub days_away: Option<i64>,
    pub sport: Sport,
    pub terrain: Option<Terrain>,
    pub distances: Option<Vec<String>>,
    pub town: Option<String>,
    /// In a straight line, from home or from `near`.
    pub away: Option<Formatted<Distance>>,
    pub tags: Option<Vec<String>>,
    pub registration: Option<String>,
    pub conflict_note: Option<String>,
    pub source_url: Option<String>,
}

impl RaceSummary {
    pub fn new(context: &Context, race: &Race, day: RaceDay) -> Self {
        let home = context.profile.home.as_ref().map(|home| home.coordinates);
        Self::with_centre(context, race, day, home)
    }

    /// Measures `away` from `centre`.
    pub fn with_centre(
        context: &Context,
        race: &Race,
        day: RaceDay,
        centre: Option<Coordinates>,
    ) -> Self {
        let mut summary = Self {
            id: format_edition_id(race, day, context.today),
            name: race.name.clone(),
            status: race.status,
            date: day.get_date(),
            weekday: None,
            end_date: None,
            estimated: day.is_estimated().then_some(true),
            month: format_month(day),
            days_away: None,
            sport: race.sport,
            terrain: race.terrain,
            distances: omit_if_empty(format_distances(context, race)),
            town: race.town.clone(),
            away: None,
            tags: omit_if_empty(race.tags.clone()),
            registration: format_registration(context, race, day),
            conflict_note: race.conflict_note.clone(),
            source_url: race.source_url.clone(),
        };
        if let Some(date) = summary.date {
            summary.weekday = Some(get_weekday_name(date.weekday()));
            summary.days_away = Some((date - context.today).num_days());
            if race.extra_day_count > 0 {
                summary.end_date = date.iter_days().nth(race.extra_day_count.into());
            }
        }
        if let (Some(centre), Some(coordinates)) = (centre, race.coordinates) {
            summary.away = Some(context.format_quantity(centre.distance_to(coordinates)));
        }
        summary
    }
}

pub(super) fn omit_if_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

/// A recurring race's own id means its next edition, so any other edition adds its year or its date.
fn format_edition_id(race: &Race, day: RaceDay, today: NaiveDate) -> String {
    let is_default_edition =
        !race.calendar.schedule.is_recurring() || race.calendar.find_next_day(today) == Some(day);
    match (day.get_span(), race.calendar.schedule) {
        _ if is_default_edition => race.id.clone(),
        (Some(span), Schedule::Repeating(_)) => format!("{}-{}", race.id, span.start),
        (Some(span), _) => format!("{}-{}", race.id, span.start.year()),
        (None, _) => race.id.clone(),
    }
}

/// Returns "July 2027" if only the month is known.
fn format_month(day: RaceDay) -> Option<String> {
    let RaceDay::InMonth(month) = day else {
        return None;
    };
    Some(format!(
        "{} {}",
        get_month_name(month.start.month()),
        month.start.year()
    ))
}

fn format_distances(context: &Context, race: &Race) -> Vec<String> {
    let mut distances = Vec::new();
    for course in &race.courses {
        distances.push(course.format_description(race.sport, context.units));
    }
    distances.extend_from_slice(&race.other_formats);
    distances
}

fn format_registration(context: &Context, race: &Race, day: RaceDay) -> Option<String> {
    if race.status.is_some() || race.is_past(day, context.today) {
        return None;
    }
    let registration = race.registration;
    let to_date = |instant: DateTime<Utc>| instant.with_timezone(&race.zone).date_naive();
    // The registration dates of a recurring race belong to the one edition that follows them.
    if race.calendar.schedule.is_recurring()
        && let Some(instant) = registration.closes.or(registration.opens)
        && race.calendar.find_next_day(to_date(instant)) != Some(day)
    {
        return None;
    }
    Some(match (registration.opens, registration.closes) {
        (_, Some(closes)) if closes <= context.now => format!("closed on {}", to_date(closes)),
        (Some(opens), _) if opens > context.now => format!("opens on {}", to_date(opens)),
        (_, Some(closes)) => format!("open until {}", to_date(closes)),
        (Some(opens), None) => format!("open since {}", to_date(opens)),
        (None, None) if registration.was_open? => "open when the listing was saved".to_owned(),
        (None, None) => "not open when the listing was saved".to_owned(),
    })
}
