//! Filters and sorts the plan's events.

use std::cmp::Reverse;

use chrono::NaiveDate;
use dropbag_pack::plan::{Entry, Kind, Outline, ParsedWorkout};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::{NormalizedName, Sport};

use crate::store::plan::Event;

#[derive(Debug, Clone, Default)]
pub struct EventFilter {
    pub sport: Option<Sport>,
    pub kind: Option<Kind>,
    /// Each of its words must occur in the event's text.
    pub query: Option<NormalizedName>,
}

impl EventFilter {
    pub fn matches(&self, entry: &Entry) -> bool {
        if self.sport.is_some() && self.sport != entry.workout.sport {
            return false;
        }
        if self.kind.is_some_and(|kind| kind != entry.workout.kind) {
            return false;
        }
        let Some(query) = &self.query else {
            return true;
        };
        let text = NormalizedName::new(&format!(
            "{} {} {}",
            entry.summary, entry.description, entry.location
        ));
        query
            .iter_words()
            .all(|word| text.contains_stem(&to_search_stem(word)))
    }
}

/// A word matches the start of a word, so "hills" finds "Hill run" and "interval" "Intervals".
/// A number matches only itself.
fn to_search_stem(word: &str) -> String {
    if !word.is_ascii() {
        // Some scripts have no spaces between words.
        return word.to_owned();
    }
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("_{word}_ _{word}k _{word}m");
    }
    match word.strip_suffix('s') {
        Some(singular) if singular.len() > 2 => format!("_{singular}"),
        _ => format!("_{word}"),
    }
}

/// Returns the events that start in `days`. `events` are sorted by start.
pub fn select_starting_in<'a, 'e>(events: &'a [Event<'e>], days: DateRange) -> &'a [Event<'e>] {
    let start_index = events.partition_point(|event| event.get_date() < days.start);
    let end_index = events.partition_point(|event| event.get_date() <= days.end);
    &events[start_index..end_index]
}

pub fn sort_longest_first(events: &mut [Event]) {
    let measure = choose_measure(events);
    events.sort_by_key(|event| Reverse(measure(&event.entry.workout)));
}

/// `events` are sorted by start.
pub fn sort_periods_longest_first(periods: &mut [DateRange], events: &[Event]) {
    let measure = choose_measure(events);
    periods.sort_by_cached_key(|&days| {
        let sizes = select_starting_in(events, days)
            .iter()
            .map(|event| measure(&event.entry.workout));
        Reverse(sizes.sum::<u64>())
    });
}

/// Workouts are compared by distance. If some have only a duration, all are compared by duration.
fn choose_measure(events: &[Event]) -> fn(&ParsedWorkout) -> u64 {
    let mut workouts = events.iter().map(|event| &event.entry.workout);
    if workouts.any(|workout| workout.distance.is_none() && workout.duration.is_some()) {
        return estimate_seconds;
    }
    get_metres
}

fn get_metres(workout: &ParsedWorkout) -> u64 {
    workout
        .distance
        .map_or(0, |distance| distance.max.metres() as u64)
}

/// The paces only order workouts, and appear in no response.
fn estimate_seconds(workout: &ParsedWorkout) -> u64 {
    if let Some(duration) = workout.duration {
        return duration.max.seconds() as u64;
    }
    let seconds_per_kilometre = match workout.sport {
        Some(Sport::Ride) => 144,
        Some(Sport::Swim) => 1320,
        Some(Sport::Walk) => 720,
        _ => 360,
    };
    get_metres(workout) * seconds_per_kilometre / 1000
}

/// Returns the days of `range` inside the plan that have no workout, race or stated rest.
pub fn list_empty_days(events: &[Event], outline: Outline, range: DateRange) -> Vec<NaiveDate> {
    let mut empty_days = Vec::new();
    for day in range.iter_days() {
        let mut day_events = events
            .iter()
            .filter(|event| event.timing.get_days().contains(day));
        if outline.contains(day) && day_events.all(|event| event.entry.workout.kind == Kind::Note) {
            empty_days.push(day);
        }
    }
    empty_days
}
