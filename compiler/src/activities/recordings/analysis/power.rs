//! Best power and weighted power of a ride.

use dropbag_pack::activities::BestPower;
use dropbag_values::units::Elapsed;

use super::curve::{Curve, Window};
use crate::activities::recordings::track::{Track, TrackPoint};
use crate::activities::statistics::WeightedMean;

const STANDARD_SECONDS: [f64; 5] = [5.0, 60.0, 300.0, 1200.0, 3600.0];
/// A power reading stands for the time since the previous sample, up to this.
const MAX_HOLD_SECONDS: f64 = 10.0;
const ROLLING_MEAN_SECONDS: f64 = 30.0;
/// Weighted power needs readings for this fraction of the timer time.
const MIN_COVERAGE: f64 = 0.5;

/// Pauses and dropouts count as zero watts.
pub fn find_best_power(track: &Track) -> Vec<BestPower> {
    let mut joules_by_time = Curve::with_capacity(track.points.len());
    joules_by_time.push(0.0, 0.0);
    let mut joules = 0.0;
    for [previous, point] in track.points.array_windows() {
        let seconds = get_hold_seconds(previous, point);
        if point.elapsed - seconds > previous.elapsed {
            joules_by_time.push(point.elapsed - seconds, joules);
        }
        joules += f64::from(point.watts.unwrap_or_default()) * seconds;
        joules_by_time.push(point.elapsed, joules);
    }

    let mut best_power = Vec::new();
    for seconds in STANDARD_SECONDS {
        if let Some(window) = joules_by_time.find_best_window(seconds, Window::get_rise) {
            best_power.push(BestPower {
                duration: Elapsed::from_seconds(seconds),
                watts: (window.get_rise() / seconds).round() as u16,
            });
        }
    }
    best_power
}

/// Returns the fourth root of the mean fourth power of the 30-second rolling mean (Coggan).
/// Pauses and dropouts are left out, and coasting counts.
pub fn compute_weighted_watts(track: &Track) -> Option<u16> {
    let mut joules_by_time = Curve::with_capacity(track.points.len());
    joules_by_time.push(0.0, 0.0);
    for [previous, point] in track.points.array_windows() {
        if let Some(watts) = point.watts {
            let seconds = get_hold_seconds(previous, point);
            let end = joules_by_time.get_end();
            joules_by_time.push(end.x + seconds, end.y + f64::from(watts) * seconds);
        }
    }
    if joules_by_time.get_end().x < MIN_COVERAGE * track.get_end().timer {
        return None;
    }

    let points = joules_by_time.get_points();
    let mut fourth_power = WeightedMean::default();
    joules_by_time.visit_windows_by_end(ROLLING_MEAN_SECONDS, |index, window| {
        let watts = window.get_rise() / ROLLING_MEAN_SECONDS;
        fourth_power.add(Some(watts.powi(4)), points[index].x - points[index - 1].x);
    });
    Some(fourth_power.get_mean()?.powf(0.25).round() as u16)
}

fn get_hold_seconds(previous: &TrackPoint, point: &TrackPoint) -> f64 {
    (point.timer - previous.timer).min(MAX_HOLD_SECONDS)
}
