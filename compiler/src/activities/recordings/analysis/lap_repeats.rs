//! Finds a session's repeats among the device's laps.

use std::ops::Range;

use dropbag_pack::activities::{ActivityMetrics, Repeat};
use dropbag_values::sport::Sport;

use super::terrain::Terrain;
use crate::activities::recordings::sample::{Lap, LapRole, sum_laps};
use crate::activities::statistics::{find_median, is_within};

/// A shorter lap is a skipped workout step, or a double press of the button.
const MIN_LAP_SECONDS: f64 = 12.0;
const MIN_REPEAT_COUNT: usize = 2;
/// An unlabelled repeat has at least this multiple of the output of the laps on each side.
const MIN_CONTRAST: f64 = 1.2;
/// Unlabelled repeats are within this fraction of their median output.
const OUTPUT_TOLERANCE: f64 = 0.2;
/// If there are only two, their durations are within this fraction of each other.
const PAIR_DURATION_TOLERANCE: f64 = 0.35;

/// Consecutive laps that are one step of a workout, or that the athlete did not separate.
struct Step {
    lap_range: Range<usize>,
    role: LapRole,
    is_in_workout: bool,
    metrics: ActivityMetrics,
    /// Watts for a ride, and graded speed for any other sport.
    output: f64,
}

impl Step {
    fn get_seconds(&self) -> f64 {
        self.metrics.duration.unwrap_or_default().seconds()
    }
}

/// Uses the roles that the device gives its laps, or else the contrast between them.
pub fn find_lap_repeats(laps: &[Lap], terrain: &Terrain, sport: Sport) -> Vec<Repeat> {
    let steps = group_laps(laps, terrain, sport);
    let mut work_steps = select_labelled_steps(&steps);
    if work_steps.len() < MIN_REPEAT_COUNT {
        work_steps = select_contrasting_steps(&steps);
    }
    if work_steps.len() < MIN_REPEAT_COUNT {
        return Vec::new();
    }

    let mut repeats = Vec::new();
    for (index, step) in work_steps.iter().enumerate() {
        let mut recovery = None;
        if let Some(next_step) = work_steps.get(index + 1)
            && step.lap_range.end < next_step.lap_range.start
        {
            recovery = Some(sum_laps(
                &laps[step.lap_range.end..next_step.lap_range.start],
            ));
        }
        repeats.push(Repeat {
            work: step.metrics,
            recovery,
        });
    }
    repeats
}

fn group_laps(laps: &[Lap], terrain: &Terrain, sport: Sport) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut start_index = 0;
    let mut start_metres = 0.0;
    for group in laps.chunk_by(is_same_step) {
        let metrics = sum_laps(group);
        let seconds = metrics.duration.unwrap_or_default().seconds();
        let end_metres = start_metres + metrics.distance.unwrap_or_default().metres();
        let output = match sport {
            Sport::Ride => metrics.average_watts.unwrap_or_default().into(),
            _ => terrain.get_effort_metres(start_metres, end_metres) / seconds,
        };
        // A pool watch marks a rest only by its lack of distance.
        let is_pool_rest = sport == Sport::Swim && metrics.distance.is_none();
        if seconds >= MIN_LAP_SECONDS || is_pool_rest {
            steps.push(Step {
                lap_range: start_index..start_index + group.len(),
                role: if is_pool_rest {
                    LapRole::Recovery
                } else {
                    group[0].role
                },
                is_in_workout: group[0].step_index.is_some(),
                metrics,
                output,
            });
        }
        start_index += group.len();
        start_metres = end_metres;
    }
    steps
}

fn is_same_step(lap: &Lap, next_lap: &Lap) -> bool {
    if lap.role != next_lap.role || lap.step_index != next_lap.step_index {
        return false;
    }
    lap.step_index.is_some() || (lap.is_automatic && next_lap.metrics.distance.is_some())
}

/// Returns the active steps that adjoin a recovery. The lap after a workout's end is not one.
fn select_labelled_steps(steps: &[Step]) -> Vec<&Step> {
    let mut work_steps = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let is_its_recovery = |other: &Step| {
            other.role == LapRole::Recovery && (step.is_in_workout || !other.is_in_workout)
        };
        if step.role == LapRole::Active && iter_neighbours(steps, index).any(is_its_recovery) {
            work_steps.push(step);
        }
    }
    work_steps
}

/// Returns the steps that are much harder than those on each side, and resemble each other.
fn select_contrasting_steps(steps: &[Step]) -> Vec<&Step> {
    let mut work_steps = Vec::new();
    let mut outputs = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let mut neighbours = iter_neighbours(steps, index);
        if step.role == LapRole::Active
            && neighbours.all(|other| step.output > MIN_CONTRAST * other.output)
        {
            work_steps.push(step);
            outputs.push(step.output);
        }
    }
    let median_output = find_median(&mut outputs).unwrap_or_default();
    work_steps.retain(|step| is_within(step.output, median_output, OUTPUT_TOLERANCE));
    // Any two fast laps would pass so far, such as one stride and one tempo.
    if let [first, second] = work_steps[..]
        && !is_within(
            first.get_seconds(),
            second.get_seconds(),
            PAIR_DURATION_TOLERANCE,
        )
    {
        return Vec::new();
    }
    work_steps
}

fn iter_neighbours(steps: &[Step], index: usize) -> impl Iterator<Item = &Step> {
    steps[..index]
        .last()
        .into_iter()
        .chain(steps.get(index + 1))
}
