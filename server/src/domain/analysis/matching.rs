//! Assigns activities to planned workouts. No activity is assigned to two.

use std::ops::Range;

use chrono::{NaiveDate, TimeDelta};
use dropbag_pack::activities::Activity;
use dropbag_pack::plan::{Kind, ParsedWorkout, QuantityRange};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::intensity::{Intensity, IntensityScale};

/// A workout is done as planned within this fraction of its distance or time.
const SIZE_TOLERANCE: f64 = 0.15;
/// Size errors that differ by less than this count as equal, so that the start time decides.
const SIZE_ERROR_BUCKET: f64 = 0.05;
/// How far from its date a workout can have been moved.
pub const MAX_MOVE: TimeDelta = TimeDelta::days(3);
/// Recordings at most this far apart, such as a warm-up and a track session, can be one workout.
const MAX_RECORDING_GAP: TimeDelta = TimeDelta::minutes(45);

#[derive(Debug, Clone, Copy)]
pub struct PlannedWorkout {
    pub workout: ParsedWorkout,
    pub date: NaiveDate,
    /// `None` for an all-day event.
    pub start_timestamp: Option<i64>,
    /// The log would show it on its own date. If not, it is not looked for on other dates.
    pub is_date_covered: bool,
}

impl PlannedWorkout {
    fn can_move(&self) -> bool {
        self.workout.kind != Kind::Race && self.is_date_covered
    }

    fn is_multisport(&self) -> bool {
        self.workout
            .sport
            .is_some_and(|sport| !sport.get_legs().is_empty())
    }
}

pub struct Assignment<'a> {
    /// In the order of the workouts.
    pub activities_by_workout: Vec<Vec<&'a Activity<'static>>>,
    pub extras: Vec<&'a Activity<'static>>,
}

/// The cost of assigning an activity to a workout. Fields compare in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MatchCost {
    day_offset: TimeDelta,
    is_sport_inferred: bool,
    size_error_bucket: u32,
    start_offset_seconds: Option<u64>,
    workout_index: usize,
    activity_index: usize,
}

struct Matcher<'a, 'b> {
    workouts: &'b [PlannedWorkout],
    activities: &'b [&'a Activity<'static>],
    scale: &'b IntensityScale,
    activities_by_workout: Vec<Vec<&'a Activity<'static>>>,
    is_assigned: Vec<bool>,
}

/// `workouts` and `activities` are in order of date.
pub fn assign_activities<'a>(
    workouts: &[PlannedWorkout],
    activities: &[&'a Activity<'static>],
    scale: &IntensityScale,
) -> Assignment<'a> {
    let mut matcher = Matcher {
        workouts,
        activities,
        scale,
        activities_by_workout: vec![Vec::new(); workouts.len()],
        is_assigned: vec![false; activities.len()],
    };
    matcher.assign_cheapest_pairs(TimeDelta::zero());
    matcher.assign_legs();
    matcher.assign_adjacent_recordings();
    matcher.exchange_swapped_workouts();
    matcher.assign_cheapest_pairs(MAX_MOVE);

    let mut extras = Vec::new();
    for (&activity, is_assigned) in activities.iter().zip(matcher.is_assigned) {
        if !is_assigned {
            extras.push(activity);
        }
    }
    Assignment {
        activities_by_workout: matcher.activities_by_workout,
        extras,
    }
}

/// Returns the size of `activities` as a fraction of the plan's: by distance if both have one, or
/// else by time.
pub fn compute_size_ratio(workout: &ParsedWorkout, activities: &[&Activity]) -> Option<f64> {
    if activities.is_empty() {
        return None;
    }
    let distance: Option<Distance> = activities
        .iter()
        .map(|activity| activity.metrics.distance)
        .sum();
    if let (Some(planned), Some(distance)) = (workout.distance, distance) {
        return Some(divide_by_nearest(
            distance.metres(),
            planned.map(Distance::metres),
        ));
    }
    let duration: Option<Elapsed> = activities
        .iter()
        .map(|activity| activity.metrics.duration)
        .sum();
    Some(divide_by_nearest(
        duration?.seconds(),
        workout.duration?.map(Elapsed::seconds),
    ))
}

fn divide_by_nearest(actual: f64, planned: QuantityRange<f64>) -> f64 {
    actual / actual.max(planned.min).min(planned.max)
}

pub fn is_planned_size(size_ratio: f64) -> bool {
    (size_ratio - 1.0).abs() <= SIZE_TOLERANCE + f64::EPSILON
}

impl<'a> Matcher<'a, '_> {
    /// Pairs unassigned workouts and activities that are at most `max_day_offset` apart.
    fn assign_cheapest_pairs(&mut self, max_day_offset: TimeDelta) {
        let mut costs = Vec::new();
        for (workout_index, planned) in self.workouts.iter().enumerate() {
            if planned.is_multisport() || !self.activities_by_workout[workout_index].is_empty() {
                continue;
            }
            for activity_index in self.find_activity_indices(planned.date, max_day_offset) {
                costs.extend(self.compute_cost(workout_index, activity_index));
            }
        }
        costs.sort_unstable();
        for cost in costs {
            if self.activities_by_workout[cost.workout_index].is_empty()
                && !self.is_assigned[cost.activity_index]
            {
                self.assign_activity(cost.workout_index, cost.activity_index);
            }
        }
    }

    /// Returns `None` if the activity cannot be that workout.
    fn compute_cost(&self, workout_index: usize, activity_index: usize) -> Option<MatchCost> {
        let planned = &self.workouts[workout_index];
        let activity = self.activities[activity_index];
        let size_ratio = compute_size_ratio(&planned.workout, &[activity]);
        if self.is_assigned[activity_index]
            || !is_compatible(&planned.workout, activity, size_ratio)
        {
            return None;
        }
        let day_offset = (activity.get_date() - planned.date).abs();
        if !day_offset.is_zero()
            && (!planned.can_move() || self.is_fulfilled(planned, &[activity]) == Some(false))
        {
            return None;
        }
        // A workout with no size takes what those with one leave, unless they fit it badly.
        let size_error = size_ratio.map_or(2.0 * SIZE_TOLERANCE, |ratio| ratio.ln().abs());
        Some(MatchCost {
            day_offset,
            is_sport_inferred: planned.workout.sport != Some(activity.sport),
            size_error_bucket: (size_error / SIZE_ERROR_BUCKET) as u32,
            start_offset_seconds: planned
                .start_timestamp
                .map(|start| start.abs_diff(activity.start.timestamp())),
            workout_index,
            activity_index,
        })
    }

    /// A triathlon or a brick takes each of that day's legs.
    fn assign_legs(&mut self) {
        for (workout_index, planned) in self.workouts.iter().enumerate() {
            if !planned.is_multisport() {
                continue;
            }
            for index in self.find_activity_indices(planned.date, TimeDelta::zero()) {
                if !self.is_assigned[index]
                    && is_compatible(&planned.workout, self.activities[index], None)
                {
                    self.assign_activity(workout_index, index);
                }
            }
        }
    }

    /// A short workout takes the recordings next to its own, while they bring it nearer the plan.
    fn assign_adjacent_recordings(&mut self) {
        for (workout_index, planned) in self.workouts.iter().enumerate() {
            let indices = self.find_activity_indices(planned.date, TimeDelta::zero());
            while let Some(index) = indices
                .clone()
                .find(|&index| self.is_missing_part(workout_index, index))
            {
                self.assign_activity(workout_index, index);
            }
        }
    }

    fn is_missing_part(&self, workout_index: usize, activity_index: usize) -> bool {
        let parts = &self.activities_by_workout[workout_index];
        let candidate = self.activities[activity_index];
        if self.is_assigned[activity_index]
            || !parts.iter().any(|part| are_adjacent(part, candidate))
        {
            return false;
        }
        let workout = &self.workouts[workout_index].workout;
        let extended_parts = [parts.as_slice(), &[candidate]].concat();
        match (
            compute_size_ratio(workout, parts),
            compute_size_ratio(workout, &extended_parts),
        ) {
            (Some(ratio), Some(extended_ratio)) => (extended_ratio - 1.0).abs() < 1.0 - ratio,
            _ => false,
        }
    }

    /// Saturday's short run and Sunday's long run, done the other way round, were both moved.
    fn exchange_swapped_workouts(&mut self) {
        for (first_index, first) in self.workouts.iter().enumerate() {
            for (second_index, second) in self.workouts.iter().enumerate().skip(first_index + 1) {
                if second.date - first.date > MAX_MOVE {
                    break;
                }
                if self.are_swapped(first_index, second_index) {
                    self.activities_by_workout.swap(first_index, second_index);
                }
            }
        }
    }

    fn are_swapped(&self, first_index: usize, second_index: usize) -> bool {
        let first = &self.workouts[first_index];
        let second = &self.workouts[second_index];
        if first.workout.sport != second.workout.sport || !first.can_move() || !second.can_move() {
            return false;
        }
        let first_activities = &self.activities_by_workout[first_index];
        let second_activities = &self.activities_by_workout[second_index];
        self.is_fulfilled(first, first_activities) == Some(false)
            && self.is_fulfilled(second, second_activities) == Some(false)
            && self.is_fulfilled(first, second_activities) == Some(true)
            && self.is_fulfilled(second, first_activities) == Some(true)
    }

    /// Returns whether `activities` have the planned size and intensity, or `None` if the
    /// intensity does not rule it out and there is no size to compare.
    fn is_fulfilled(&self, planned: &PlannedWorkout, activities: &[&Activity]) -> Option<bool> {
        let intensity = self
            .scale
            .compare_intensity(planned.workout.effort, activities);
        if matches!(intensity, Some(Intensity::Easier | Intensity::Harder)) {
            return Some(false);
        }
        compute_size_ratio(&planned.workout, activities).map(is_planned_size)
    }

    fn find_activity_indices(&self, date: NaiveDate, max_day_offset: TimeDelta) -> Range<usize> {
        let first_date = date - max_day_offset;
        let last_date = date + max_day_offset;
        let start = self
            .activities
            .partition_point(|activity| activity.get_date() < first_date);
        start
            ..self
                .activities
                .partition_point(|activity| activity.get_date() <= last_date)
    }

    fn assign_activity(&mut self, workout_index: usize, activity_index: usize) {
        self.activities_by_workout[workout_index].push(self.activities[activity_index]);
        self.is_assigned[activity_index] = true;
    }
}

fn is_compatible(workout: &ParsedWorkout, activity: &Activity, size_ratio: Option<f64>) -> bool {
    match (workout.sport, activity.sport) {
        // Cross-training is anything but running.
        (Some(Sport::Other), actual) => !matches!(actual, Sport::Run | Sport::Walk),
        // An activity that names no sport can match only by its size.
        (_, Sport::Other) => size_ratio.is_some_and(is_planned_size),
        (Some(planned), actual) => planned == actual || planned.get_legs().contains(&actual),
        (None, actual) => Sport::Triathlon.get_legs().contains(&actual),
    }
}

fn are_adjacent(left: &Activity, right: &Activity) -> bool {
    let (first, second) = if left.start <= right.start {
        (left, right)
    } else {
        (right, left)
    };
    let length = first
        .elapsed
        .or(first.metrics.duration)
        .unwrap_or_default()
        .to_delta();
    let gap = second.start.to_local_time() - first.start.to_local_time() - length;
    left.sport == right.sport && gap <= MAX_RECORDING_GAP
}
