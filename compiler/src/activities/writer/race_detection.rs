//! Infers which activities were races from their title, distance and effort together.

use dropbag_pack::activities::{Activity, RaceSource};
use dropbag_values::sport::Sport;
use dropbag_values::units::Distance;

use super::race_title::{TitleEvidence, classify_title, is_race_distance};
use crate::activities::statistics::find_median;

/// An activity is compared with those of its sport among this many on each side of it.
const NEIGHBOUR_COUNT: usize = 40;
const MIN_NEIGHBOUR_COUNT: usize = 3;
/// A race has no more stopped time than this fraction of its elapsed time.
const MAX_STOPPED_FRACTION: f64 = 0.03;
/// Without a title, only runs of these distances can be races.
const STANDARD_DISTANCES: [Distance; 4] = [
    Distance::from_kilometres(5.0),
    Distance::from_kilometres(10.0),
    Distance::HALF_MARATHON,
    Distance::MARATHON,
];

// Multiples of the median speed.
const MODERATE_SPEED_RATIO: f64 = 1.04;
const HARD_SPEED_RATIO: f64 = 1.12;
const MAXIMAL_SPEED_RATIO: f64 = 1.18;
// Beats per minute above the median.
const MODERATE_HR_EXCESS: f64 = 8.0;
const HARD_HR_EXCESS: f64 = 15.0;
/// A maximal effort averages this fraction of the maximum heart rate.
const MAXIMAL_HR_FRACTION: f64 = 0.88;

/// How an activity compares with the athlete's usual training.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exertion {
    Easy,
    Moderate,
    Hard,
    Maximal,
}

pub fn mark_races(activities: &mut [Activity], max_hr: Option<u8>) {
    for index in 0..activities.len() {
        if !activities[index].is_race() && is_single_sport_race(activities, index, max_hr) {
            activities[index].race = Some(RaceSource::Inferred);
        }
    }
    let multisports =
        activities.chunk_by_mut(|leg, next_leg| leg.multisport_start == next_leg.multisport_start);
    for legs in multisports {
        if legs[0].multisport_start.is_some() && is_multisport_race(legs) {
            for leg in legs {
                leg.race.get_or_insert(RaceSource::Inferred);
            }
        }
    }
}

/// Athletes rarely record a swim, a ride and a run as one activity outside a race.
fn is_multisport_race(legs: &[Activity]) -> bool {
    let title = classify_title(&legs[0].title, None);
    let mut sports = legs.iter().map(|leg| leg.sport).collect::<Vec<_>>();
    sports.retain(|&sport| sport != Sport::Transition);
    !title.is_training && (title.has_race_word || sports == Sport::Triathlon.get_legs())
}

fn is_single_sport_race(activities: &[Activity], index: usize, max_hr: Option<u8>) -> bool {
    let activity = &activities[index];
    if activity.multisport_start.is_some() || activity.is_assisted {
        return false;
    }
    let title = classify_title(&activity.title, activity.metrics.distance);
    if title.is_training {
        return false;
    }
    let min_exertion = match activity.sport {
        Sport::Run => get_min_run_exertion(activity, &title),
        Sport::Ride | Sport::Swim if title.has_race_word => Some(Exertion::Moderate),
        Sport::Triathlon | Sport::Duathlon => return title.has_race_word,
        _ => None,
    };
    let Some(min_exertion) = min_exertion else {
        return false;
    };
    match measure_exertion(activities, index, max_hr) {
        Some(exertion) => exertion >= min_exertion,
        // With nothing to compare it with, the title must decide.
        None => min_exertion <= Exertion::Moderate,
    }
}

/// Returns the exertion at which a run with this title is a race. The clearer the title, the less
/// it takes.
fn get_min_run_exertion(activity: &Activity, title: &TitleEvidence) -> Option<Exertion> {
    let distance = activity.metrics.distance?;
    if title.has_matching_distance && is_race_distance(distance, Distance::MARATHON) {
        // Many run a marathon no faster than they train.
        return Some(if title.has_event_name {
            Exertion::Easy
        } else {
            Exertion::Moderate
        });
    }
    if title.has_race_word {
        return Some(Exertion::Moderate);
    }
    if !is_continuous(activity) || !activity.has_comparable_speed() {
        return None;
    }
    if title.has_matching_distance && title.has_event_name {
        let is_half_marathon = is_race_distance(distance, Distance::HALF_MARATHON);
        return Some(if is_half_marathon {
            Exertion::Moderate
        } else {
            Exertion::Hard
        });
    }
    if is_race_distance(distance, Distance::MARATHON) {
        return Some(Exertion::Hard);
    }
    let is_standard = STANDARD_DISTANCES
        .iter()
        .any(|&nominal| is_race_distance(distance, nominal));
    is_standard.then_some(Exertion::Maximal)
}

fn is_continuous(activity: &Activity) -> bool {
    if activity.analysis.repeat_count > 0 {
        return false;
    }
    match (activity.metrics.duration, activity.elapsed) {
        (Some(duration), Some(elapsed)) => duration / elapsed >= 1.0 - MAX_STOPPED_FRACTION,
        _ => true,
    }
}

fn measure_exertion(activities: &[Activity], index: usize, max_hr: Option<u8>) -> Option<Exertion> {
    let activity = &activities[index];
    let start_index = index.saturating_sub(NEIGHBOUR_COUNT);
    let end_index = activities.len().min(index + 1 + NEIGHBOUR_COUNT);
    let mut speeds = Vec::new();
    let mut heart_rates = Vec::new();
    for neighbour in &activities[start_index..end_index] {
        if neighbour.sport == activity.sport && neighbour.id != activity.id {
            speeds.extend(get_effort_speed(neighbour));
            heart_rates.extend(neighbour.metrics.average_hr.map(f64::from));
        }
    }
    if speeds.len() < MIN_NEIGHBOUR_COUNT {
        return None;
    }
    let speed_ratio = get_effort_speed(activity)? / find_median(&mut speeds)?;
    let heart_rate = activity.metrics.average_hr.map(f64::from);
    let hr_excess = match (heart_rate, find_median(&mut heart_rates)) {
        (Some(heart_rate), Some(median)) => heart_rate - median,
        _ => 0.0,
    };
    let is_near_max_hr = match (heart_rate, max_hr) {
        (Some(heart_rate), Some(max_hr)) => heart_rate >= MAXIMAL_HR_FRACTION * f64::from(max_hr),
        _ => false,
    };

    if speed_ratio >= MAXIMAL_SPEED_RATIO && hr_excess >= MODERATE_HR_EXCESS && is_near_max_hr {
        return Some(Exertion::Maximal);
    }
    if speed_ratio >= HARD_SPEED_RATIO
        || (hr_excess >= HARD_HR_EXCESS && speed_ratio >= MODERATE_SPEED_RATIO)
    {
        return Some(Exertion::Hard);
    }
    // A race recorded with its warm-up is slow, and its time is no result.
    if speed_ratio >= MODERATE_SPEED_RATIO
        || (hr_excess >= MODERATE_HR_EXCESS && speed_ratio >= 1.0)
    {
        return Some(Exertion::Moderate);
    }
    Some(Exertion::Easy)
}

/// Returns the graded speed, or else the plain speed, in m/s.
fn get_effort_speed(activity: &Activity) -> Option<f64> {
    let speed = activity.analysis.graded_speed.or(activity.get_speed())?;
    Some(speed.metres_per_second())
}
