//! What became of each planned workout in a range.

use chrono::DateTime;
use dropbag_pack::activities::{Activity, MissingDataReason};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;
use schemars::JsonSchema;
use serde::Serialize;

use super::intensity::{Intensity, IntensityScale};
use super::matching::{
    MAX_MOVE, PlannedWorkout, assign_activities, compute_size_ratio, is_planned_size,
};
use crate::store::activities::Log;
use crate::store::plan::{Event, Plan, PlanError};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Done,
    Short,
    Long,
    /// Of the planned size, but a hard workout was done easily.
    Easier,
    Moved,
    Missed,
    Upcoming,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum UnknownReason {
    #[strum(transparent)]
    MissingData(MissingDataReason),
    #[strum(to_string = "the plan names no sport for it")]
    WorkoutWithoutSport,
    #[strum(to_string = "an activity that day names no sport")]
    ActivityWithoutSport,
}

pub struct Outcome<'a> {
    pub event: Event<'a>,
    pub activities: Vec<&'a Activity<'static>>,
    pub size_ratio: Option<f64>,
    pub intensity: Option<Intensity>,
    pub status: Status,
    pub unknown_reason: Option<UnknownReason>,
}

impl Outcome<'_> {
    pub fn is_due(&self) -> bool {
        !matches!(self.status, Status::Upcoming | Status::Unknown)
    }
}

pub struct Comparison<'a> {
    pub outcomes: Vec<Outcome<'a>>,
    /// Activities of the range that were no planned workout.
    pub extras: Vec<&'a Activity<'static>>,
}

pub fn compare_range<'a>(
    plan: &'a Plan,
    log: &'a Log,
    scale: &IntensityScale,
    range: DateRange,
    now: DateTime<Tz>,
) -> Result<Comparison<'a>, PlanError> {
    let today = now.date_naive();
    // A workout can move out of the range, to a date whose own workouts have a claim too.
    let wide_range = DateRange {
        start: range.start - MAX_MOVE * 2,
        end: range.end + MAX_MOVE * 2,
    };
    let events = plan.list_workouts(wide_range)?;
    let get_missing_data_reason = |event: &Event| {
        log.get_missing_data_reason(event.entry.workout.sport, event.get_date(), today)
    };
    let mut workouts = Vec::with_capacity(events.len());
    for event in &events {
        workouts.push(PlannedWorkout {
            workout: event.entry.workout,
            date: event.get_date(),
            start_timestamp: event.timing.get_start_timestamp(),
            is_date_covered: get_missing_data_reason(event).is_none(),
        });
    }
    let assignment = assign_activities(&workouts, &log.list_activities(wide_range, now)?, scale);
    let mut extras = assignment.extras;
    extras.retain(|activity| range.contains(activity.get_date()));

    let mut outcomes = Vec::new();
    for (event, activities) in events.into_iter().zip(assignment.activities_by_workout) {
        if !range.contains(event.get_date()) {
            continue;
        }
        let mut outcome = compare_activities(event, activities, scale);
        if outcome.status == Status::Missed {
            if is_upcoming(&event, now) {
                outcome.status = Status::Upcoming;
            } else if let Some(reason) =
                find_unknown_reason(&event, get_missing_data_reason(&event), &extras)
            {
                outcome.status = Status::Unknown;
                outcome.unknown_reason = Some(reason);
            }
        }
        outcomes.push(outcome);
    }
    Ok(Comparison { outcomes, extras })
}

/// The status is `Missed` if `activities` is empty.
fn compare_activities<'a>(
    event: Event<'a>,
    activities: Vec<&'a Activity<'static>>,
    scale: &IntensityScale,
) -> Outcome<'a> {
    let workout = &event.entry.workout;
    let size_ratio = compute_size_ratio(workout, &activities);
    let intensity = scale.compare_intensity(workout.effort, &activities);
    let status = match (activities.first(), size_ratio) {
        (None, _) => Status::Missed,
        (Some(activity), _) if activity.get_date() != event.get_date() => Status::Moved,
        (_, Some(ratio)) if !is_planned_size(ratio) && ratio < 1.0 => Status::Short,
        (_, Some(ratio)) if !is_planned_size(ratio) => Status::Long,
        _ if intensity == Some(Intensity::Easier) => Status::Easier,
        _ => Status::Done,
    };
    Outcome {
        event,
        activities,
        size_ratio,
        intensity,
        status,
        unknown_reason: None,
    }
}

fn is_upcoming(event: &Event, now: DateTime<Tz>) -> bool {
    match event.timing.times {
        Some(times) => times.end > now.timestamp(),
        None => event.get_date() >= now.date_naive(),
    }
}

/// Returns why a workout with no activity cannot be called missed. `extras` are in order of date.
fn find_unknown_reason(
    event: &Event,
    missing_data_reason: Option<MissingDataReason>,
    extras: &[&Activity],
) -> Option<UnknownReason> {
    if let Some(reason) = missing_data_reason {
        return Some(UnknownReason::MissingData(reason));
    }
    if event.entry.workout.sport.is_none() {
        return Some(UnknownReason::WorkoutWithoutSport);
    }
    let date = event.get_date();
    for extra in &extras[extras.partition_point(|extra| extra.get_date() < date)..] {
        if extra.get_date() > date {
            break;
        }
        if extra.sport == Sport::Other && extra.metrics.distance.is_some() {
            return Some(UnknownReason::ActivityWithoutSport);
        }
    }
    None
}
