//! Messages that the tools based on a prediction share.

use dropbag_pack::athlete::Route;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Pace, Speed, SwimPace};
use itertools::Itertools;

use crate::context::Context;
use crate::domain::races::edition::Edition;

pub const UNKNOWN_RACE_NOTE: &str =
    "For a race that is not in this pack, give its distance in place of its name.";
pub const SUPPLY_RESULT_HINT: &str =
    "give recent_distance and recent_time, or add [[athlete.results]] to dropbag.toml";

/// Explains why `route`, which is `None` if the distance is unknown, has no prediction.
pub fn explain_missing_prediction(route: Option<Route>) -> String {
    match route {
        Some(route) if route.is_plausible() => format!(
            "There is no finish time, as no typical field and no result of yours is known in this sport ({}). \
             For a time, {SUPPLY_RESULT_HINT}.",
            route.sport
        ),
        _ => "The race's length is not known, so there is no finish time. Give `distance`, or add `distances` to \
              its entry in races/."
            .to_owned(),
    }
}

/// Names the race's other distances, if the selected one is assumed or is not listed.
pub fn format_course_note(context: &Context, edition: &Edition) -> Option<String> {
    let race = &edition.race;
    let mut other_courses = Vec::new();
    for course in &race.courses {
        if Some(course) != edition.course.as_ref() {
            other_courses.push(course.format_description(race.sport, context.units));
        }
    }
    if other_courses.is_empty() {
        return None;
    }
    let other_courses = other_courses.iter().format(", ");
    if edition.is_course_assumed {
        return Some(format!(
            "Name the distance if you mean another: {other_courses}."
        ));
    }
    if !edition.is_course_listed() {
        return Some(format!(
            "The race does not list this distance. It lists: {other_courses}."
        ));
    }
    None
}

/// Formats `speed` as is usual in `sport`. A multisport race has no overall pace.
pub fn format_pace(context: &Context, sport: Sport, speed: Option<Speed>) -> Option<String> {
    let speed = speed?;
    match sport {
        Sport::Triathlon | Sport::Duathlon => None,
        Sport::Run | Sport::Walk => Some(context.format_quantity(Pace(speed)).to_string()),
        Sport::Swim => Some(context.format_quantity(SwimPace(speed)).to_string()),
        _ => Some(context.format_quantity(speed).to_string()),
    }
}

/// Returns "a", "a and b" or "a, b and c".
pub fn join_with_and(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [leading @ .., last] => format!("{} and {last}", leading.join(", ")),
    }
}
