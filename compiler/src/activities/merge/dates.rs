//! Merges entries that have a date but no time of day, by their day, sport and size.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use super::cluster::{Cluster, MAX_CANDIDATE_COUNT, compare_distances, compare_durations};

/// The relative difference between a figure that is rounded by hand and the recorded one.
const SIZE_TOLERANCE: f64 = 0.15;

pub fn merge_by_date(timed: Vec<Cluster>, untimed: Vec<Cluster>, zone: Tz) -> Vec<Cluster> {
    let mut clusters_by_day: BTreeMap<NaiveDate, Vec<Cluster>> = BTreeMap::new();
    for cluster in timed {
        clusters_by_day
            .entry(cluster.day)
            .or_default()
            .push(cluster);
    }
    for next in untimed {
        let same_day = clusters_by_day.entry(next.day).or_default();
        let candidate_count = same_day.len().min(MAX_CANDIDATE_COUNT);
        let mut candidates = same_day[..candidate_count]
            .iter_mut()
            .filter(|other| is_candidate(other, &next))
            .collect_vec();
        if let Some(index) = find_nearest_in_size(&candidates, &next) {
            candidates[index].merge_cluster(next, zone);
        } else if !is_total_of(&candidates, &next) {
            same_day.push(next);
        }
    }
    clusters_by_day.into_values().flatten().collect()
}

fn is_candidate(other: &Cluster, untimed: &Cluster) -> bool {
    let sports = [other.get_sport(), untimed.get_sport()];
    let is_same_sport = sports[0] == sports[1] || sports.contains(&Sport::Other);
    is_same_sport && !other.shares_file_with(untimed)
}

fn find_nearest_in_size(candidates: &[&mut Cluster], untimed: &Cluster) -> Option<usize> {
    let mut nearest = None;
    let mut min_difference = SIZE_TOLERANCE;
    for (index, candidate) in candidates.iter().enumerate() {
        let difference = match compare_sizes(candidate.get_metrics(), untimed.get_metrics()) {
            Some(difference) => difference,
            None if candidate.get_sport() == untimed.get_sport() => SIZE_TOLERANCE,
            None => continue,
        };
        if difference < min_difference || (nearest.is_none() && difference <= SIZE_TOLERANCE) {
            (nearest, min_difference) = (Some(index), difference);
        }
    }
    nearest
}

/// Returns true if `untimed` is the day's total of `candidates`, such as a warm-up, a workout and a cool-down.
fn is_total_of(candidates: &[&mut Cluster], untimed: &Cluster) -> bool {
    let mut total = ActivityMetrics::default();
    for candidate in candidates {
        if candidate.get_sport() == untimed.get_sport() {
            let metrics = candidate.get_metrics();
            total.distance = total
                .distance
                .into_iter()
                .chain(metrics.distance)
                .reduce(std::ops::Add::add);
            total.duration = total
                .duration
                .into_iter()
                .chain(metrics.duration)
                .reduce(std::ops::Add::add);
        }
    }
    compare_sizes(total, untimed.get_metrics())
        .is_some_and(|difference| difference <= SIZE_TOLERANCE)
}

fn compare_sizes(first: ActivityMetrics, second: ActivityMetrics) -> Option<f64> {
    compare_distances(first, second).or(compare_durations(first, second))
}
