//! Gives a workout that names no sport the one that the rest of its file implies.

use std::ops::RangeInclusive;

use dropbag_pack::plan::{Entry, Kind};
use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::units::Distance;
use itertools::Itertools;

use super::size::Unit;
use super::tokens::{TokenKind, tokenize};

/// A longer workout with no sport is not assumed to be a run.
const MAX_ASSUMED_RUN: Distance = Distance::from_kilometres(50.0);

const SESSION_NAMES: &str = "quality test benchmark opener openers sharpener foundation medium pace \
    trail calidad qualita";

/// Too long for a swim and too short for a ride, in a file that mixes sports.
const RUN_ONLY_DISTANCES: RangeInclusive<Distance> =
    Distance::from_kilometres(4.5)..=Distance::from_kilometres(19.5);

const RUNNING_RACE_DISTANCES: RangeInclusive<Distance> =
    Distance::from_kilometres(4.5)..=Distance::from_kilometres(22.0);

/// `is_about_running` if the file mentions running outside its entries, as in a heading.
pub fn infer_missing_sports<'a>(
    entries: impl IntoIterator<Item = &'a mut Entry<'static>>,
    is_about_running: bool,
) {
    let mut entries = entries
        .into_iter()
        .filter(|entry| entry.workout.kind.is_training())
        .collect_vec();
    let names_runs = is_about_running
        || entries.iter().any(|entry| {
            entry.workout.sport == Some(Sport::Run) || mentions_running(&entry.summary)
        });
    for entry in &mut entries {
        // Runners have power meters too.
        if entry.workout.sport.is_none() && !names_runs && has_power_target(&entry.summary) {
            entry.workout.sport = Some(Sport::Ride);
        }
    }

    let main_sport = if !names_runs && has_ride_distances(&entries) {
        Some(Sport::Ride)
    } else {
        find_main_sport(&entries)
    };
    let names_rides = entries
        .iter()
        .any(|entry| entry.workout.sport == Some(Sport::Ride));
    let has_distances = entries.iter().any(|entry| entry.workout.distance.is_some());
    for entry in entries {
        let workout = &mut entry.workout;
        let Some(main_sport) = main_sport else {
            let run_distances = if workout.kind == Kind::Race {
                RUNNING_RACE_DISTANCES
            } else {
                RUN_ONLY_DISTANCES
            };
            if workout
                .distance
                .is_some_and(|distance| run_distances.contains(&distance.min))
            {
                workout.sport = workout.sport.or(Some(Sport::Run));
            }
            continue;
        };
        let is_plausible = match workout.distance {
            Some(_) if !names_rides || (workout.kind == Kind::Race && names_runs) => true,
            Some(distance) => main_sport != Sport::Run || distance.min <= MAX_ASSUMED_RUN,
            None => {
                (workout.effort.is_some() || names_no_other_sport(&entry.summary))
                    && (main_sport != Sport::Run || names_runs || has_distances)
            }
        };
        if workout.sport.is_none() && is_plausible {
            workout.sport = Some(main_sport);
        }
    }
}

pub fn mentions_running(text: &str) -> bool {
    let name = NormalizedName::new(text);
    let mut sports = name.iter_words().filter_map(Sport::from_word);
    name.contains_stem("marat _ironman_ _strides_")
        || sports.any(|sport| matches!(sport, Sport::Run | Sport::Triathlon | Sport::Duathlon))
}

/// A running plan names its few rides and swims, and leaves running unsaid. A file that mixes
/// sports evenly has no main one.
fn find_main_sport(entries: &[&mut Entry]) -> Option<Sport> {
    let counts = entries.iter().counts_by(|entry| entry.workout.sport);
    let count_sport = |sport| counts.get(&sport).copied().unwrap_or(0);
    let run_count = count_sport(Some(Sport::Run));
    let possible_run_count = run_count + count_sport(None);
    let rivals = [Sport::Ride, Sport::Swim, Sport::Row, Sport::Ski];
    let rival = rivals
        .into_iter()
        .max_by_key(|&sport| count_sport(Some(sport)))?;
    let rival_count = count_sport(Some(rival));
    if rival_count > possible_run_count {
        return (run_count == 0).then_some(rival);
    }
    let is_mixed = rival_count > 2 && rival_count * 3 > possible_run_count;
    if is_mixed { None } else { Some(Sport::Run) }
}

/// Returns true if over a quarter of the distances with no sport are too long for a run.
fn has_ride_distances(entries: &[&mut Entry]) -> bool {
    let workouts = entries.iter().map(|entry| entry.workout);
    let distances = workouts
        .filter(|workout| workout.sport.is_none())
        .filter_map(|workout| workout.distance);
    let long_count = distances
        .clone()
        .filter(|distance| distance.min > MAX_ASSUMED_RUN)
        .count();
    long_count > 1 && long_count * 4 > distances.count()
}

/// A title with no effort and an unknown word might be any sport.
fn names_no_other_sport(title: &str) -> bool {
    has_only_figures(title) || NormalizedName::new(title).starts_with_phrase(SESSION_NAMES)
}

/// Returns true for "45 min".
pub fn has_only_figures(title: &str) -> bool {
    let mut words = tokenize(title)
        .into_iter()
        .filter(|token| token.kind == TokenKind::Word);
    words.all(|word| Unit::parse(&word.text).is_some())
}

fn has_power_target(title: &str) -> bool {
    tokenize(title).array_windows().any(|[number, unit]| {
        number.kind == TokenKind::Number && number.text.len() == 3 && unit.is_any("w watts watt")
    })
}
