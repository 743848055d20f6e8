//! Finds repeats in the samples of a session whose laps show none.
//!
//! Hills and traffic lights also make output rise and fall, so a session has repeats only if its
//! hard segments resemble each other and are clearly harder than the rest of its movement.

use std::ops::Range;

use dropbag_pack::activities::Repeat;
use dropbag_values::sport::Sport;
use dropbag_values::units::Elapsed;

use super::curve::Curve;
use super::terrain::Terrain;
use crate::activities::recordings::track::Track;
use crate::activities::statistics::{WeightedMean, find_median, find_percentile, is_within};

/// Output is averaged over bins of this length.
const BIN_SECONDS: f64 = 5.0;
const MAX_SAMPLING_INTERVAL_SECONDS: f64 = 10.0;
const MAX_SESSION_SECONDS: f64 = 6.0 * 3600.0;
/// A bin is hard if its output is `HARD_FRACTION` of the output at `HIGH_PERCENTILE`.
const HIGH_PERCENTILE: f64 = 0.92;
const HARD_FRACTION: f64 = 0.85;
/// A bin under this fraction of the high output is standing, walking or coasting.
const MOVING_FRACTION: f64 = 0.4;
/// A dip of at most this many bins does not end a repeat.
const MAX_DIP_BIN_COUNT: usize = 2;
const MIN_REPEAT_BIN_COUNT: usize = 8;
const MIN_REPEAT_COUNT: usize = 3;
/// Repeats have at least this multiple of the output of the easy movement around them.
const MIN_RUN_CONTRAST: f64 = 1.25;
const MIN_RIDE_CONTRAST: f64 = 1.5;
const MIN_EASY_BIN_COUNT: usize = 36;
/// This fraction of the repeats, and of the recoveries, must be near their median duration.
const MIN_REGULAR_FRACTION: f64 = 0.66;
const REPEAT_DURATION_TOLERANCE: f64 = 0.15;
const RECOVERY_DURATION_TOLERANCE: f64 = 0.35;

pub fn detect_repeats(track: &Track, terrain: &Terrain, sport: Sport) -> Vec<Repeat> {
    let min_contrast = match sport {
        Sport::Run if !terrain.is_rough => MIN_RUN_CONTRAST,
        Sport::Ride => MIN_RIDE_CONTRAST,
        _ => return Vec::new(),
    };
    let max_seconds =
        MAX_SESSION_SECONDS.min(track.points.len() as f64 * 2.0 * MAX_SAMPLING_INTERVAL_SECONDS);
    if track.sampling_interval > MAX_SAMPLING_INTERVAL_SECONDS
        || track.get_end().elapsed > max_seconds
    {
        return Vec::new();
    }
    let outputs = compute_bin_outputs(track, terrain, sport);
    let high_output = find_percentile(&mut outputs.clone(), HIGH_PERCENTILE).unwrap_or_default();
    let segments = find_hard_segments(&outputs, HARD_FRACTION * high_output);
    if segments.len() < MIN_REPEAT_COUNT
        || !are_regular(&segments)
        || compute_contrast(&outputs, &segments, MOVING_FRACTION * high_output) < Some(min_contrast)
    {
        return Vec::new();
    }
    build_repeats(track, &segments)
}

/// Returns the mean watts of a ride, or graded speed of a run, in each bin of elapsed time.
fn compute_bin_outputs(track: &Track, terrain: &Terrain, sport: Sport) -> Vec<f64> {
    // Cumulative joules for a ride, and metres for a run.
    let mut curve = Curve::with_capacity(track.points.len());
    curve.push(0.0, 0.0);
    for [previous, point] in track.points.array_windows() {
        let total = if sport == Sport::Ride {
            let watts = f64::from(point.watts.unwrap_or_default());
            curve.get_end().y + watts * track.get_weight(previous, point)
        } else {
            point.distance
        };
        curve.push(point.elapsed, total);
    }

    let bin_count = (track.get_end().elapsed / BIN_SECONDS) as usize;
    let mut outputs = Vec::with_capacity(bin_count);
    let mut start = 0.0;
    for index in 1..=bin_count {
        let end = curve.get_y(index as f64 * BIN_SECONDS);
        // The terrain adjusts only a run's metres.
        outputs.push(terrain.get_effort_metres(start, end) / BIN_SECONDS);
        start = end;
    }
    outputs
}

/// Returns ranges of bins.
fn find_hard_segments(outputs: &[f64], threshold: f64) -> Vec<Range<usize>> {
    let mut segments: Vec<Range<usize>> = Vec::new();
    for (index, &output) in outputs.iter().enumerate() {
        if output <= threshold {
            continue;
        }
        match segments.last_mut() {
            Some(segment) if index - segment.end <= MAX_DIP_BIN_COUNT => segment.end = index + 1,
            _ => segments.push(index..index + 1),
        }
    }
    segments.retain(|segment| segment.len() >= MIN_REPEAT_BIN_COUNT);
    segments
}

fn are_regular(segments: &[Range<usize>]) -> bool {
    let mut repeat_lengths = Vec::new();
    for segment in segments {
        repeat_lengths.push(segment.len() as f64);
    }
    let mut recovery_lengths = Vec::new();
    for [segment, next_segment] in segments.array_windows() {
        recovery_lengths.push((next_segment.start - segment.end) as f64);
    }
    are_near_median(repeat_lengths, REPEAT_DURATION_TOLERANCE)
        && are_near_median(recovery_lengths, RECOVERY_DURATION_TOLERANCE)
}

/// Requires all of up to three values, since two of three agree by chance too often.
fn are_near_median(mut values: Vec<f64>, tolerance: f64) -> bool {
    let median = find_median(&mut values).unwrap_or_default();
    let total_count = values.len();
    values.retain(|&value| is_within(value, median, tolerance));
    values.len() >= total_count.min(3)
        && values.len() as f64 >= MIN_REGULAR_FRACTION * total_count as f64
}

/// Returns the mean output of `segments` over the median output of the other moving bins.
fn compute_contrast(
    outputs: &[f64],
    segments: &[Range<usize>],
    min_moving_output: f64,
) -> Option<f64> {
    let mut hard_output = WeightedMean::default();
    let mut easy_outputs = outputs.to_vec();
    for segment in segments.iter().rev() {
        for output in easy_outputs.drain(segment.clone()) {
            hard_output.add(Some(output), 1.0);
        }
    }
    easy_outputs.retain(|&output| output >= min_moving_output);
    if easy_outputs.len() < MIN_EASY_BIN_COUNT {
        return None;
    }
    Some(hard_output.get_mean()? / find_median(&mut easy_outputs)?)
}

fn build_repeats(track: &Track, segments: &[Range<usize>]) -> Vec<Repeat> {
    let mut repeats = Vec::new();
    for (index, segment) in segments.iter().enumerate() {
        let start_index = find_point_index(track, segment.start);
        let end_index = find_point_index(track, segment.end);
        let mut recovery = None;
        if let Some(next_segment) = segments.get(index + 1) {
            let next_index = find_point_index(track, next_segment.start);
            let mut metrics = track.measure(&track.points[end_index..=next_index]);
            // A recovery with the timer stopped is still a recovery.
            let seconds = track.points[next_index].elapsed - track.points[end_index].elapsed;
            metrics.duration = Some(Elapsed::from_seconds(seconds));
            recovery = Some(metrics);
        }
        let work = track.measure(&track.points[start_index..=end_index]);
        repeats.push(Repeat { work, recovery });
    }
    repeats
}

/// Returns the index of the point nearest to the start of the bin `bin_index`.
fn find_point_index(track: &Track, bin_index: usize) -> usize {
    let elapsed = bin_index as f64 * BIN_SECONDS;
    let points = &track.points;
    let index = points
        .partition_point(|point| point.elapsed < elapsed)
        .clamp(1, points.len() - 1);
    if elapsed - points[index - 1].elapsed < points[index].elapsed - elapsed {
        return index - 1;
    }
    index
}
