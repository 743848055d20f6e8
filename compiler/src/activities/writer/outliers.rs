//! Removes short running efforts that are humanly possible, but not for this athlete.

use dropbag_pack::activities::{Activity, BestEffort};
use dropbag_values::sport::Sport;

use crate::activities::statistics::find_percentile;

/// Efforts are compared with the athlete's best speed over this distance.
const REFERENCE_METRES: f64 = 5000.0;
/// With fewer efforts at the reference distance, the log does not show the athlete's limits.
const MIN_REFERENCE_COUNT: usize = 10;
/// An effort is an outlier only if its speed is this multiple of the speed at `PERCENTILE` of the
/// efforts at its distance.
const MIN_OUTLIER_RATIO: f64 = 1.12;
const PERCENTILE: f64 = 0.98;

/// The greatest plausible multiple of the reference speed, up to a distance.
struct SpeedLimit {
    metres: f64,
    max_ratio: f64,
}

const SPEED_LIMITS: [SpeedLimit; 3] = [
    SpeedLimit {
        metres: 400.0,
        max_ratio: 1.35,
    },
    SpeedLimit {
        metres: 1000.0,
        max_ratio: 1.25,
    },
    SpeedLimit {
        metres: 1609.344,
        max_ratio: 1.2,
    },
];

/// An outlier is too fast for the athlete's best 5 km, and far faster than their other efforts at
/// its distance. Position errors make such efforts. A race's are kept.
pub fn remove_outlying_efforts(activities: &mut [Activity]) {
    let reference_speeds = list_run_speeds(activities, REFERENCE_METRES);
    if reference_speeds.len() < MIN_REFERENCE_COUNT {
        return;
    }
    let reference_speed = reference_speeds.into_iter().fold(0.0, f64::max);
    for limit in SPEED_LIMITS {
        let mut speeds = list_run_speeds(activities, limit.metres);
        // In a short log, the percentile would be the outlier itself.
        let fraction = PERCENTILE.min(1.0 - 2.0 / speeds.len().max(2) as f64);
        let typical_best_speed = find_percentile(&mut speeds, fraction).unwrap_or_default();
        let max_speed =
            (limit.max_ratio * reference_speed).max(MIN_OUTLIER_RATIO * typical_best_speed);
        for activity in activities.iter_mut() {
            if !activity.is_race() && find_run_speed(activity, limit.metres) > Some(max_speed) {
                activity
                    .analysis
                    .best_efforts
                    .retain(|effort| effort.distance.metres() > limit.metres);
            }
        }
    }
}

fn list_run_speeds(activities: &[Activity], metres: f64) -> Vec<f64> {
    activities
        .iter()
        .filter_map(|activity| find_run_speed(activity, metres))
        .collect()
}

/// Returns the speed, in m/s, of a run's best effort over `metres`.
fn find_run_speed(activity: &Activity, metres: f64) -> Option<f64> {
    if activity.sport != Sport::Run {
        return None;
    }
    let is_match = |effort: &&BestEffort| (effort.distance.metres() - metres).abs() < 1.0;
    let effort = activity.analysis.best_efforts.iter().find(is_match)?;
    Some(metres / effort.duration.seconds())
}
