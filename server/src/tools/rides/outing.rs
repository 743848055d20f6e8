//! One outing on one date, as a response presents it.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate};
use dropbag_pack::plan::Effort;
use dropbag_pack::races::Terrain;
use dropbag_pack::rides::{LastChecked, Ride, StartTime};
use dropbag_values::dates::{format_day_offset, get_weekday_name, resolve_local_time};
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::text::format_count;
use dropbag_values::units::{Distance, Formatted};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::context::Context;
use crate::domain::rides::search::Occurrence;
use crate::domain::rides::timing::{ends_after_dark, estimate_duration};
use crate::domain::weather::daylight::Daylight;

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct Outing {
    name: String,
    sport: Sport,
    terrain: Option<Terrain>,
    date: NaiveDate,
    weekday: &'static str,
    #[serde(flatten)]
    timing: Timing,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    effort: Vec<Effort>,
    pace: Option<String>,
    distance: Option<Formatted<Distance>>,
    distance_up_to: Option<Formatted<Distance>>,
    no_drop: Option<bool>,
    meeting_place: Option<String>,
    town: Option<String>,
    /// In a straight line.
    distance_from_home: Option<Formatted<Distance>>,
    /// From the place in `near`.
    distance_from_near: Option<Formatted<Distance>>,
    organiser: Option<String>,
    repeats: String,
    notes: Option<String>,
    last_checked: String,
    source_url: Option<String>,
}

#[skip_serializing_none]
#[derive(Debug, Default, Serialize, JsonSchema)]
struct Timing {
    start: Option<DateTime<FixedOffset>>,
    /// Where the clock time is not known.
    time_of_day: Option<&'static str>,
    already_started: Option<bool>,
    /// From its duration, or else its longest distance at a typical group's speed.
    estimated_end: Option<DateTime<FixedOffset>>,
    /// At the meeting place, or else at home.
    sunset: Option<DateTime<FixedOffset>>,
    starts_in_dark: Option<bool>,
    /// Absent if the start, the length or the place is needed and unknown.
    ends_after_dark: Option<bool>,
}

pub fn format_outing(
    context: &Context,
    occurrence: &Occurrence,
    near: Option<Coordinates>,
) -> Outing {
    let &Occurrence { ride, date } = occurrence;
    let home = context.profile.home.as_ref().map(|home| home.coordinates);
    let format_distance_from = |origin: Option<Coordinates>| {
        Some(context.format_quantity(origin?.distance_to(ride.coordinates?)))
    };
    let max_distance = ride.distance.and_then(|range| range.get_upper_bound());
    Outing {
        name: ride.name.clone(),
        sport: ride.sport,
        terrain: ride.terrain,
        date,
        weekday: get_weekday_name(date.weekday()),
        timing: calculate_timing(context, occurrence, ride.coordinates.or(home)),
        effort: ride.efforts.clone(),
        pace: ride.pace.clone(),
        distance: ride
            .distance
            .map(|range| context.format_quantity(range.min)),
        distance_up_to: max_distance.map(|distance| context.format_quantity(distance)),
        no_drop: ride.no_drop,
        meeting_place: ride.meeting_place.clone(),
        town: ride.town.clone(),
        distance_from_home: format_distance_from(home),
        distance_from_near: format_distance_from(near),
        organiser: ride.organiser.clone(),
        repeats: format_recurrence(ride),
        notes: ride.notes.clone(),
        last_checked: format_last_checked(ride.last_checked, context.today),
        source_url: ride.source_url.clone(),
    }
}

fn calculate_timing(
    context: &Context,
    occurrence: &Occurrence,
    location: Option<Coordinates>,
) -> Timing {
    let &Occurrence { ride, date } = occurrence;
    let zone = context.profile.zone;
    let daylight = location.map(|coordinates| Daylight::from_date(date, coordinates, zone));
    let mut timing = Timing::default();
    if let Some(Daylight::Between { sunset, .. }) = daylight {
        timing.sunset = Some(sunset);
    }
    let start = match ride.start {
        Some(StartTime::Exact(time)) => resolve_local_time(&zone, date.and_time(time)),
        Some(StartTime::Approximate(time_of_day)) => {
            return Timing {
                time_of_day: Some(time_of_day.into()),
                ..timing
            };
        }
        None => return timing,
    };
    let duration = estimate_duration(ride);
    timing.start = Some(start.fixed_offset());
    timing.already_started = (start < context.now).then_some(true);
    timing.estimated_end = duration.map(|duration| (start + duration.to_delta()).fixed_offset());
    if let Some(daylight) = daylight {
        timing.starts_in_dark = daylight.is_dark_at(start).then_some(true);
        timing.ends_after_dark = ends_after_dark(start.fixed_offset(), duration, daylight);
    }
    timing
}

fn format_recurrence(ride: &Ride) -> String {
    let days = ride.days.iter().join(", ");
    match ride.season {
        Some(season) => format!("{days}; {season}"),
        None => format!("{days}; season not known"),
    }
}

fn format_last_checked(last_checked: Option<LastChecked>, today: NaiveDate) -> String {
    match last_checked {
        None => "not known; the entry may be years old".to_owned(),
        Some(LastChecked::Date(date)) => match today.years_since(date) {
            Some(years @ 1..) => format!("{date}, over {} ago", format_count(years, "year")),
            _ => format!("{date}, {}", format_day_offset(date - today)),
        },
        Some(LastChecked::Year(year)) if year >= today.year() => year.to_string(),
        Some(LastChecked::Year(year)) => format!(
            "{year}, about {} ago",
            format_count(today.year() - year, "year")
        ),
    }
}
