//! Removes from a track the distance that the athlete cannot have covered: position jumps, and
//! travel by vehicle.

use dropbag_values::sport::Sport;

use super::curve::Curve;
use crate::activities::recordings::track::TrackPoint;
use crate::activities::statistics::find_median;

// The greatest speeds, in m/s, that are held for `WINDOW_SECONDS`.
const MAX_RUN_SPEED: f64 = 9.0;
const MAX_RIDE_SPEED: f64 = 30.0;
const WINDOW_SECONDS: f64 = 10.0;
/// One step may exceed the greatest speed by this distance, since devices update it unevenly.
const STEP_SLACK_METRES: f64 = 15.0;
/// Running above this speed, in m/s, takes at least `MIN_SPRINT_CADENCE` strides per minute.
const SPRINT_SPEED: f64 = 5.5;
const MIN_SPRINT_CADENCE: u8 = 60;
/// A step above this multiple of the median speed belongs to a vehicle's stretch that it adjoins.
const VEHICLE_SPEED_RATIO: f64 = 1.3;

/// The movement that ends at one point.
#[derive(Clone, Copy, Default)]
struct Step {
    metres: f64,
    /// Since the distance last changed, because some devices sample more often than they update it.
    seconds: f64,
    /// The mean over the last `WINDOW_SECONDS`.
    sustained_speed: f64,
}

impl Step {
    fn get_speed(self) -> f64 {
        self.metres / self.seconds.max(1.0)
    }

    fn is_jump(self, max_speed: f64) -> bool {
        self.metres > max_speed * self.seconds + STEP_SLACK_METRES
    }
}

/// Returns elapsed time by distance. An implausible step keeps its time and loses its distance.
pub fn build_plausible_curve(points: &[TrackPoint], sport: Sport) -> Curve {
    let steps = measure_steps(points);
    let (max_speed, is_by_vehicle) = match sport {
        Sport::Run => (MAX_RUN_SPEED, find_vehicle_steps(points, &steps)),
        _ => (
            MAX_RIDE_SPEED,
            steps
                .iter()
                .map(|step| step.sustained_speed > MAX_RIDE_SPEED)
                .collect(),
        ),
    };
    let mut curve = Curve::with_capacity(points.len());
    let mut rejected_metres = 0.0;
    for (index, point) in points.iter().enumerate() {
        if is_by_vehicle[index] || steps[index].is_jump(max_speed) {
            rejected_metres += steps[index].metres;
        }
        curve.push(
            (point.distance - rejected_metres).max(curve.get_end().x),
            point.elapsed,
        );
    }
    curve
}

/// Returns one step for each point. The first is empty.
fn measure_steps(points: &[TrackPoint]) -> Vec<Step> {
    let mut steps = Vec::with_capacity(points.len());
    steps.push(Step::default());
    let mut window_index = 0;
    let mut change_time: f64 = 0.0;
    for [previous, point] in points.array_windows() {
        while points[window_index + 1].elapsed <= point.elapsed - WINDOW_SECONDS {
            window_index += 1;
        }
        let window_start = &points[window_index];
        let window_seconds = (point.elapsed - window_start.elapsed).max(WINDOW_SECONDS);
        steps.push(Step {
            metres: point.distance - previous.distance,
            seconds: point.elapsed - change_time.max(previous.elapsed - WINDOW_SECONDS),
            sustained_speed: (point.distance - window_start.distance) / window_seconds,
        });
        if point.distance > previous.distance {
            change_time = point.elapsed;
        }
    }
    steps
}

/// Returns, for each step of a run, whether it was by vehicle.
fn find_vehicle_steps(points: &[TrackPoint], steps: &[Step]) -> Vec<bool> {
    let has_cadence = points.iter().any(|point| point.cadence > Some(0));
    let mut is_by_vehicle = Vec::with_capacity(steps.len());
    for (point, step) in points.iter().zip(steps) {
        let is_seated = has_cadence && point.cadence.unwrap_or(u8::MAX) < MIN_SPRINT_CADENCE;
        let max_speed = if is_seated {
            SPRINT_SPEED
        } else {
            MAX_RUN_SPEED
        };
        is_by_vehicle.push(step.sustained_speed > max_speed && step.get_speed() > max_speed);
    }
    if !is_by_vehicle.contains(&true) {
        return is_by_vehicle;
    }

    // A vehicle accelerates and brakes through running speeds.
    let mut speeds: Vec<f64> = steps.iter().map(|step| step.get_speed()).collect();
    let median_speed = find_median(&mut speeds).unwrap_or_default();
    let min_speed = (VEHICLE_SPEED_RATIO * median_speed).clamp(SPRINT_SPEED, MAX_RUN_SPEED);
    for index in 1..steps.len() {
        is_by_vehicle[index] |= is_by_vehicle[index - 1] && steps[index].get_speed() > min_speed;
    }
    for index in (1..steps.len()).rev() {
        is_by_vehicle[index - 1] |=
            is_by_vehicle[index] && steps[index - 1].get_speed() > min_speed;
    }
    is_by_vehicle
}
