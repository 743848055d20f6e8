//! The least elapsed time for each standard distance.
//!
//! Elapsed time is used because timer time would join repeats across their stopped rests.

use dropbag_pack::activities::BestEffort;
use dropbag_pack::athlete::get_world_record;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::curve::{Curve, Window};
use super::plausibility::build_plausible_curve;
use crate::activities::recordings::sample::PoolLength;
use crate::activities::recordings::track::{Track, TrackPoint};
use crate::activities::statistics::is_within;

/// A whole activity counts at a standard distance within this fraction of its own.
const WHOLE_ACTIVITY_TOLERANCE: f64 = 0.01;
/// A net descent is reported from this grade and this many metres.
const MIN_DESCENT_GRADE: f64 = 0.01;
const MIN_DESCENT_METRES: f64 = 10.0;

const RUN_METRES: [f64; 7] = [
    400.0,
    1000.0,
    Distance::from_miles(1.0).metres(),
    5000.0,
    10_000.0,
    Distance::HALF_MARATHON.metres(),
    Distance::MARATHON.metres(),
];
const RIDE_METRES: [f64; 4] = [10_000.0, 20_000.0, 40_000.0, 100_000.0];
const SWIM_METRES: [f64; 5] = [100.0, 200.0, 400.0, 1000.0, 1500.0];

fn get_standard_metres(sport: Sport) -> &'static [f64] {
    match sport {
        Sport::Run => &RUN_METRES,
        Sport::Ride => &RIDE_METRES,
        Sport::Swim => &SWIM_METRES,
        _ => &[],
    }
}

/// Returns `None` if `seconds` beats the world record.
fn build_effort(sport: Sport, metres: f64, seconds: f64) -> Option<BestEffort> {
    let distance = Distance::from_metres(metres);
    let duration = Elapsed::from_seconds(seconds);
    if duration < get_world_record(sport, distance)? {
        return None;
    }
    Some(BestEffort {
        distance,
        duration,
        is_scaled: false,
        net_descent: None,
    })
}

/// Returns the effort of a whole activity, if `metres` is close to a standard distance.
pub fn scale_whole_effort(sport: Sport, metres: f64, seconds: f64) -> Option<BestEffort> {
    for &standard_metres in get_standard_metres(sport) {
        if is_within(metres, standard_metres, WHOLE_ACTIVITY_TOLERANCE) {
            let effort = build_effort(sport, standard_metres, seconds * standard_metres / metres)?;
            return Some(BestEffort {
                is_scaled: true,
                ..effort
            });
        }
    }
    None
}

pub fn find_track_efforts(track: &Track, sport: Sport) -> Vec<BestEffort> {
    let curve = build_plausible_curve(&track.points, sport);
    let end = curve.get_end();
    let mut efforts = Vec::new();
    for &metres in get_standard_metres(sport) {
        let Some(window) = find_fastest_window(&curve, metres) else {
            // A race often measures slightly short.
            if is_within(end.x, metres, WHOLE_ACTIVITY_TOLERANCE) {
                efforts.extend(scale_whole_effort(sport, end.x, end.y));
            }
            break;
        };
        match build_effort(sport, metres, window.get_rise()) {
            Some(mut effort) => {
                effort.net_descent = find_net_descent(&track.points, window, metres);
                efforts.push(effort);
            }
            // The longer efforts of the run would contain the impossible one.
            None if sport == Sport::Run => return Vec::new(),
            None => {}
        }
    }
    efforts
}

fn find_fastest_window(curve: &Curve, metres: f64) -> Option<Window> {
    curve.find_best_window(metres, |window| -window.get_rise())
}

/// A rest ends an effort.
pub fn find_pool_efforts(lengths: &[PoolLength]) -> Vec<BestEffort> {
    let mut curves = Vec::new();
    for swim in lengths.split(|length| length.metres == 0.0) {
        let mut curve = Curve::default();
        curve.push(0.0, 0.0);
        for length in swim {
            let end = curve.get_end();
            curve.push(end.x + length.metres, end.y + length.seconds);
        }
        curves.push(curve);
    }
    let mut efforts = Vec::new();
    for metres in SWIM_METRES {
        let mut best_seconds = f64::INFINITY;
        for curve in &curves {
            if let Some(window) = find_fastest_window(curve, metres) {
                best_seconds = best_seconds.min(window.get_rise());
            }
        }
        if best_seconds.is_finite() {
            efforts.extend(build_effort(Sport::Swim, metres, best_seconds));
        }
    }
    efforts
}

/// `window` holds elapsed times.
fn find_net_descent(points: &[TrackPoint], window: Window, metres: f64) -> Option<Distance> {
    let start_altitude = find_altitude(points, window.start_y)?;
    let descent = f64::from(start_altitude - find_altitude(points, window.end_y)?);
    if descent < MIN_DESCENT_METRES.max(MIN_DESCENT_GRADE * metres) {
        return None;
    }
    Some(Distance::from_metres(descent))
}

fn find_altitude(points: &[TrackPoint], elapsed: f64) -> Option<f32> {
    points
        .get(points.partition_point(|point| point.elapsed < elapsed))?
        .altitude
}
