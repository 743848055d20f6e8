//! Merges clusters of different files that took place at the same time.

use std::ops::RangeInclusive;

use chrono::Timelike;
use dropbag_values::sport::Sport;
use dropbag_values::text;
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use super::cluster::{Cluster, MAX_CANDIDATE_COUNT, compare_distances};
use crate::activities::start_time::{StartTime, round_to_zone_offset};
use crate::diagnostic::Diagnostic;

/// Exports of one recording start within this many seconds of each other.
pub const START_TOLERANCE_SECONDS: i64 = 60;
/// The relative difference between the distances of two devices on one outing.
const DEVICE_TOLERANCE: f64 = 0.2;
/// The relative difference between two exports of one recording.
const EXPORT_TOLERANCE: f64 = 0.02;

pub fn merge_by_time(clusters: Vec<Cluster>, zone: Tz) -> Vec<Cluster> {
    let clusters = merge_matching(clusters, zone, is_same_activity);
    merge_matching(clusters, zone, matches_across_time_zones)
}

/// Merges each cluster into the matching one that starts nearest before it. The result is sorted by start.
fn merge_matching(
    mut clusters: Vec<Cluster>,
    zone: Tz,
    is_match: fn(&Cluster, &Cluster) -> bool,
) -> Vec<Cluster> {
    clusters.sort_by_key(|cluster| (cluster.start_timestamp, cluster.get_primary().format));
    let mut merged: Vec<Cluster> = Vec::with_capacity(clusters.len());
    for next in clusters {
        let candidates = merged.iter_mut().rev().take(MAX_CANDIDATE_COUNT);
        let matches = candidates.filter(|earlier| {
            earlier.is_whole_multisport() == next.is_whole_multisport()
                && is_match(earlier, &next)
                && !earlier.shares_file_with(&next)
        });
        match matches.min_by_key(|earlier| get_match_cost(earlier, &next)) {
            Some(earlier) => earlier.merge_cluster(next, zone),
            None => merged.push(next),
        }
    }
    merged.sort_by_key(|cluster| cluster.start_timestamp);
    merged
}

/// Prefers the same sport, then the nearest start and end.
fn get_match_cost(first: &Cluster, second: &Cluster) -> (bool, i64) {
    let start_difference = (first.start_timestamp - second.start_timestamp).abs();
    let end_difference = (first.end_timestamp - second.end_timestamp).abs();
    (
        first.get_sport() != second.get_sport(),
        start_difference + end_difference,
    )
}

/// Returns true for two exports of one recording, or two devices on one outing.
fn is_same_activity(first: &Cluster, second: &Cluster) -> bool {
    let start_difference = (first.start_timestamp - second.start_timestamp).abs();
    let overlap = get_overlap_seconds(first, second);
    let shorter = first.get_length_seconds().min(second.get_length_seconds());
    let starts_together =
        start_difference <= START_TOLERANCE_SECONDS && (shorter == 0 || 2 * overlap >= shorter);
    if !starts_together {
        return is_concurrent(first, second);
    }
    if !first.has_format(second.get_primary().format) || first.get_sport() == second.get_sport() {
        return true;
    }
    // Between two exports of one list, the athlete may have corrected the sport.
    let difference = compare_distances(first.get_metrics(), second.get_metrics());
    difference.is_some_and(|difference| difference <= EXPORT_TOLERANCE)
        || is_concurrent(first, second)
}

/// Returns true if both cover mostly the same time, with the same sport and about the same distance.
fn is_concurrent(first: &Cluster, second: &Cluster) -> bool {
    let overlap = get_overlap_seconds(first, second);
    let longer = first.get_length_seconds().max(second.get_length_seconds());
    if overlap <= 0 || 2 * overlap < longer {
        return false;
    }
    let sports = [first.get_sport(), second.get_sport()];
    let is_same_sport =
        sports[0] == sports[1] || (sports.contains(&Sport::Other) && 10 * overlap >= 9 * longer);
    let difference = compare_distances(first.get_metrics(), second.get_metrics());
    is_same_sport && difference.is_none_or(|difference| difference <= DEVICE_TOLERANCE)
}

fn get_overlap_seconds(first: &Cluster, second: &Cluster) -> i64 {
    first.end_timestamp.min(second.end_timestamp)
        - first.start_timestamp.max(second.start_timestamp)
}

/// A list with only wall-clock times puts an activity abroad a whole zone offset away from its other entries.
fn matches_across_time_zones(first: &Cluster, second: &Cluster) -> bool {
    let ((StartTime::WallClock(wall_clock), other) | (other, StartTime::WallClock(wall_clock))) =
        (first.start, second.start)
    else {
        return false;
    };
    // Older lists, and those saved by a spreadsheet, have no seconds.
    let tolerance_seconds = if wall_clock.second() == 0 { 60 } else { 10 };
    let Some(offset) = round_to_zone_offset(
        wall_clock - other.get_instant().naive_utc(),
        tolerance_seconds,
    ) else {
        return false;
    };
    let is_possible_offset = match other {
        StartTime::Local(time) => *time.offset() == offset,
        StartTime::Utc(_) => true,
        StartTime::WallClock(_) | StartTime::Date(_) => false,
    };
    if !is_possible_offset || !have_compatible_durations(first, second) {
        return false;
    }
    match compare_distances(first.get_metrics(), second.get_metrics()) {
        Some(difference) => difference <= EXPORT_TOLERANCE,
        None => first.get_sport() == second.get_sport(),
    }
}

/// One service's timer time lies between another's moving time and elapsed time.
fn have_compatible_durations(first: &Cluster, second: &Cluster) -> bool {
    let (Some(first), Some(second)) = (get_duration_range(first), get_duration_range(second))
    else {
        return false;
    };
    first.start().max(*second.start()) <= first.end().min(*second.end()) * (1.0 + EXPORT_TOLERANCE)
}

fn get_duration_range(cluster: &Cluster) -> Option<RangeInclusive<f64>> {
    let entry = cluster.get_primary();
    let durations = [entry.moving, entry.metrics.duration, entry.elapsed]
        .into_iter()
        .flatten();
    let (min, max) = durations
        .map(|duration| duration.seconds())
        .minmax()
        .into_option()?;
    Some(min..=max)
}

/// Warns of concurrent activities that stay distinct because one file lists both. `clusters` is sorted by start.
pub fn report_overlaps(clusters: &[Cluster]) -> Option<Diagnostic> {
    let mut overlapping = Vec::new();
    for [first, second] in clusters.array_windows() {
        if is_concurrent(first, second) && first.shares_file_with(second) {
            overlapping.push(second);
        }
    }
    let file = &overlapping
        .first()?
        .iter_lists_first()
        .next()?
        .provenance
        .file;
    let days = text::join_limited(overlapping.iter().map(|cluster| cluster.day).dedup(), 5);
    let problem = format!("two activities of one sport overlap, and both are counted, on {days}");
    Some(Diagnostic::warning(
        file,
        problem,
        "if two devices recorded one activity, delete one of the two",
    ))
}
