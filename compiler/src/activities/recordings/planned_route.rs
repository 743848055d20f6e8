//! Recognises a route to which a planner gave synthetic times.

use chrono::{DateTime, Datelike, NaiveTime};

use super::sample::Sample;
use crate::activities::statistics::is_within;

/// Lower-case parts of the `creator` of route planners' files. Some of them also record.
const PLANNER_NAMES: [&str; 10] = [
    "bikemap",
    "brouter",
    "gpsies",
    "gpx.studio",
    "graphhopper",
    "komoot",
    "openrouteservice",
    "outdooractive",
    "plotaroute",
    "ridewithgps",
];
/// The speed is constant if each of this many parts is within `SPEED_TOLERANCE` of the first.
const PART_COUNT: usize = 8;
const SPEED_TOLERANCE: f64 = 0.02;

pub fn is_planned_route(samples: &[Sample], creator: &str) -> bool {
    if samples
        .iter()
        .any(|sample| sample.heart_rate.is_some() || sample.watts.is_some())
    {
        return false;
    }
    if has_placeholder_start(samples) {
        return true;
    }
    let creator = creator.to_lowercase();
    let is_from_planner = PLANNER_NAMES.iter().any(|name| creator.contains(name));
    (is_from_planner || has_irregular_intervals(samples)) && has_constant_speed(samples)
}

/// Returns true if the first time is exactly midnight UTC on 1 January.
fn has_placeholder_start(samples: &[Sample]) -> bool {
    let Some(first) = samples.first() else {
        return false;
    };
    let start = DateTime::from_timestamp_secs(first.time as i64).unwrap_or_default();
    start.ordinal() == 1 && start.time() == NaiveTime::MIN
}

/// A planner puts its points at the bends, so the time between them varies widely.
fn has_irregular_intervals(samples: &[Sample]) -> bool {
    let mut change_count = 0;
    for [first, second, third] in samples.array_windows() {
        let is_regular = is_within(third.time - second.time, second.time - first.time, 0.2);
        change_count += usize::from(!is_regular);
    }
    2 * change_count > samples.len()
}

fn has_constant_speed(samples: &[Sample]) -> bool {
    if samples.len() < 2 * PART_COUNT {
        return false;
    }
    let mut parts = samples.chunks_exact(samples.len() / PART_COUNT);
    let Some(first_speed) = parts.next().map(measure_speed) else {
        return false;
    };
    parts.all(|part| is_within(measure_speed(part), first_speed, SPEED_TOLERANCE))
}

fn measure_speed(samples: &[Sample]) -> f64 {
    let mut metres = 0.0;
    let mut seconds = 0.0;
    for [previous, sample] in samples.array_windows() {
        if let (Some(start), Some(end)) = (previous.position, sample.position) {
            metres += start.distance_to(end).metres();
            seconds += sample.time - previous.time;
        }
    }
    metres / seconds
}
