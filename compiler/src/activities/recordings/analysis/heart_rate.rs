//! Time at each heart rate, and aerobic drift.

use dropbag_pack::activities::HeartRateHistogram;
use dropbag_values::sport::Sport;

use super::terrain::Terrain;
use crate::activities::recordings::track::{Track, TrackPoint};
use crate::activities::statistics::{WeightedMean, is_within};

const MIN_DRIFT_SECONDS: f64 = 45.0 * 60.0;
/// Drift needs a heart rate for this fraction of the timer time.
const MIN_COVERAGE: f64 = 0.9;
/// A session is steady if the output of each quarter is within this fraction of the whole's.
const STEADY_TOLERANCE: f64 = 0.12;

pub fn build_histogram(track: &Track) -> HeartRateHistogram {
    let mut seconds_by_bpm = [0.0; 256];
    for [previous, point] in track.points.array_windows() {
        if let Some(bpm) = point.heart_rate {
            seconds_by_bpm[usize::from(bpm)] += track.get_weight(previous, point);
        }
    }
    HeartRateHistogram::new(&seconds_by_bpm.map(|seconds: f64| seconds.round() as u32))
}

/// Returns the percentage by which output per heartbeat fell from the first half to the second.
/// Output is graded speed for a run, and power for a ride. The session must be long and steady.
pub fn compute_drift_percent(track: &Track, terrain: &Terrain, sport: Sport) -> Option<f64> {
    if track.get_end().timer < MIN_DRIFT_SECONDS {
        return None;
    }
    let measure_part = |start_fraction, end_fraction| {
        let start_index = find_index(track, start_fraction);
        let points = &track.points[start_index..=find_index(track, end_fraction)];
        measure_efficiency(track, points, terrain, sport)
    };
    let first_half = measure_part(0.0, 0.5)?;
    let second_half = measure_part(0.5, 1.0)?;
    let mean_output = first_half.output.midpoint(second_half.output);
    for start_fraction in [0.0, 0.25, 0.5, 0.75] {
        let quarter = measure_part(start_fraction, start_fraction + 0.25)?;
        if !is_within(quarter.output, mean_output, STEADY_TOLERANCE) {
            return None;
        }
    }
    Some(100.0 * (1.0 - second_half.get_ratio() / first_half.get_ratio()))
}

struct Efficiency {
    output: f64,
    heart_rate: f64,
}

impl Efficiency {
    fn get_ratio(&self) -> f64 {
        self.output / self.heart_rate
    }
}

/// Returns the index of the first point at `fraction` of the timer time.
fn find_index(track: &Track, fraction: f64) -> usize {
    let timer = fraction * track.get_end().timer;
    track.points.partition_point(|point| point.timer < timer)
}

fn measure_efficiency(
    track: &Track,
    points: &[TrackPoint],
    terrain: &Terrain,
    sport: Sport,
) -> Option<Efficiency> {
    let mut heart_rate = WeightedMean::default();
    let mut watts = WeightedMean::default();
    for [previous, point] in points.array_windows() {
        let weight = track.get_weight(previous, point);
        heart_rate.add(point.heart_rate, weight);
        watts.add(point.watts, weight);
    }
    let first = points.first()?;
    let last = points.last()?;
    let seconds = last.timer - first.timer;
    let output = match sport {
        Sport::Run => terrain.get_effort_metres(first.distance, last.distance) / seconds,
        Sport::Ride => watts.get_mean()?,
        _ => return None,
    };
    if output <= 0.0 || heart_rate.get_weight() < MIN_COVERAGE * seconds {
        return None;
    }
    Some(Efficiency {
        output,
        heart_rate: heart_rate.get_mean()?,
    })
}
