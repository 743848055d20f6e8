//! The `get_race` tool.

use chrono::{DateTime, FixedOffset, NaiveDate};
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::races::{Origin, Race, RaceDay, Schedule, find_mentioned_courses};
use dropbag_values::units::{Elapsed, Formatted, Height};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::argument::{MatchInfo, RaceMatch, resolve_race_argument};
use super::summary::{RaceSummary, omit_if_empty};
use crate::context::Context;
use crate::domain::races::edition::{Edition, find_equivalent_course};
use crate::error::ToolError;

#[derive(Deserialize, JsonSchema)]
pub struct GetRaceRequest {
    /// Name as typed, id, or "my next race"
    pub race: String,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GetRaceResponse {
    #[serde(flatten)]
    pub info: MatchInfo,
    pub race: Option<RaceDetails>,
    pub skipped: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct RaceDetails {
    #[serde(flatten)]
    pub summary: RaceSummary,
    pub date_note: Option<String>,
    pub start: Option<DateTime<FixedOffset>>,
    /// Given instead of `start` if the day is not known.
    pub start_time: Option<String>,
    pub timezone: &'static str,
    /// The distance that `climb` and `cutoff` are for.
    pub course: Option<String>,
    pub course_note: Option<String>,
    pub climb: Option<Formatted<Height>>,
    pub cutoff: Option<Formatted<Elapsed>>,
    pub venue: Option<String>,
    pub coordinates: Option<String>,
    pub place_note: Option<&'static str>,
    pub elevation: Option<Formatted<Height>>,
    pub aliases: Option<Vec<String>>,
    pub notes: Option<String>,
    pub listed_by: Option<String>,
    pub last_checked: Option<NaiveDate>,
}

pub fn get_race(context: &Context, request: GetRaceRequest) -> Result<GetRaceResponse, ToolError> {
    let RaceMatch { edition, info } = resolve_race_argument(context, &request.race)?;
    Ok(GetRaceResponse {
        info,
        race: edition.map(|edition| RaceDetails::new(context, &edition)),
        skipped: context.get_skipped_note(SeedDirectory::Races)?,
    })
}

impl RaceDetails {
    pub fn new(context: &Context, edition: &Edition) -> Self {
        let race = &edition.race;
        let mut details = Self {
            summary: RaceSummary::new(context, race, edition.day),
            date_note: format_date_note(edition, context.today),
            start: None,
            start_time: None,
            timezone: race.zone.name(),
            course: None,
            course_note: format_course_note(context, race),
            climb: None,
            cutoff: None,
            venue: race.venue.clone(),
            coordinates: race.coordinates.as_ref().map(ToString::to_string),
            place_note: get_place_note(race),
            elevation: race
                .elevation
                .map(|elevation| context.format_quantity(Height(elevation))),
            aliases: omit_if_empty(race.aliases.clone()),
            notes: race.notes.clone(),
            listed_by: (race.origin != Origin::Own).then_some(race.origin.to_string()),
            last_checked: race.last_checked,
        };
        if let Some(start) = edition.get_start() {
            details.start = Some(start.fixed_offset());
        } else if let Some(start_time) = race.start_time {
            details.start_time = Some(start_time.format("%H:%M").to_string());
        }
        if let Some(course) = &edition.course
            && (!edition.is_course_assumed || course.climb.is_some() || course.cutoff.is_some())
        {
            details.course = Some(course.format_description(race.sport, context.units));
            details.climb = course
                .climb
                .map(|climb| context.format_quantity(Height(climb)));
            details.cutoff = course.cutoff.map(|cutoff| context.format_quantity(cutoff));
        }
        details
    }
}

fn format_date_note(edition: &Edition, today: NaiveDate) -> Option<String> {
    const ADVICE: &str = "Confirm it with the organiser.";
    Some(match (edition.day, edition.race.calendar.schedule) {
        (RaceDay::Estimated(_), Schedule::Yearly(rule)) => format!("Estimated from its usual day, the {rule}. {ADVICE}"),
        (RaceDay::Estimated(_), Schedule::Repeating(rule)) => format!("Estimated from its usual day ({rule}). {ADVICE}"),
        (RaceDay::Unknown, _) => "No date is known.".to_owned(),
        _ if edition.is_past(today) => "This edition is past.".to_owned(),
        (RaceDay::InMonth(_), _) => "Only the month is known.".to_owned(),
        _ if edition.race.extra_day_count > 0 => {
            "The event lasts several days, and this is the first. Confirm the day of each distance with the organiser.".to_owned()
        }
        _ => return None,
    })
}

/// Returns a note if the name mentions distances and the race lists none of them.
fn format_course_note(context: &Context, race: &Race) -> Option<String> {
    let courses_in_name = find_mentioned_courses(&race.name, race.sport);
    if courses_in_name
        .iter()
        .any(|course| find_equivalent_course(race, course).is_some())
    {
        return None;
    }
    let description = courses_in_name
        .first()?
        .format_description(race.sport, context.units);
    Some(format!(
        "Its name suggests {description}, which is not among its listed distances."
    ))
}

fn get_place_note(race: &Race) -> Option<&'static str> {
    if race.coordinates.is_none() {
        return Some("It has no known place, so no radius finds it and it has no weather.");
    }
    race.is_located_by_town
        .then_some("Placed at the centre of its town.")
}
