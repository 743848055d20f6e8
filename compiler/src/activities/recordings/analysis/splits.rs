//! Timer time for each kilometre or mile.

use dropbag_pack::activities::Split;
use dropbag_values::units::{Distance, Elapsed};

use super::curve::Curve;
use super::terrain::Terrain;
use crate::activities::recordings::track::Track;

/// Keeps a response small, and fits a marathon that measured long.
const MAX_SPLIT_COUNT: f64 = 45.0;
/// A split is the least of these multiples of the unit that keeps to `MAX_SPLIT_COUNT`.
const UNIT_MULTIPLES: [f64; 7] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0];
/// A shorter remainder at the end is left out.
const MIN_SPLIT_METRES: f64 = 50.0;

/// Returns no splits for a track that is shorter than `unit`.
pub fn compute_splits(track: &Track, terrain: &Terrain, unit: Distance) -> Vec<Split> {
    let total_metres = track.get_end().distance;
    let Some(split_metres) = choose_split_metres(total_metres, unit) else {
        return Vec::new();
    };
    let timer_by_distance = build_timer_curve(track);

    let mut splits = Vec::new();
    let mut start_metres = 0.0;
    let mut start_timer = 0.0;
    let mut start_index = 0;
    while total_metres - start_metres >= MIN_SPLIT_METRES {
        let end_metres = total_metres.min(start_metres + split_metres);
        let end_timer = timer_by_distance.get_y(end_metres);
        let end_index = track
            .points
            .partition_point(|point| point.distance < end_metres);
        let metrics = track.measure(&track.points[start_index..=end_index]);
        let seconds = end_timer - start_timer;
        splits.push(Split {
            distance: Distance::from_metres(end_metres - start_metres),
            duration: Elapsed::from_seconds(seconds),
            average_hr: metrics.average_hr,
            average_watts: metrics.average_watts,
            altitude_change: terrain.get_altitude_change(start_metres, end_metres),
            graded_speed: terrain.get_graded_speed(start_metres, end_metres, seconds),
        });
        start_metres = end_metres;
        start_timer = end_timer;
        start_index = end_index;
    }
    splits
}

pub fn compute_halves(track: &Track) -> [Elapsed; 2] {
    let timer_by_distance = build_timer_curve(track);
    let metres = track.get_end().distance;
    let first_seconds = timer_by_distance.get_y(metres / 2.0);
    [
        first_seconds,
        timer_by_distance.get_y(metres) - first_seconds,
    ]
    .map(Elapsed::from_seconds)
}

fn build_timer_curve(track: &Track) -> Curve {
    let mut curve = Curve::with_capacity(track.points.len());
    for point in &track.points {
        curve.push(point.distance, point.timer);
    }
    curve
}

fn choose_split_metres(total_metres: f64, unit: Distance) -> Option<f64> {
    let unit_count = total_metres / unit.metres();
    if unit_count < 1.0 {
        return None;
    }
    let mut multiples = UNIT_MULTIPLES.into_iter();
    let multiple = multiples.find(|multiple| unit_count / multiple <= MAX_SPLIT_COUNT)?;
    Some(multiple * unit.metres())
}
