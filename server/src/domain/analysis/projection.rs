//! Extends the load series along the plan.

use chrono::{Days, NaiveDate};
use dropbag_values::dates::DateRange;
use dropbag_values::units::Elapsed;

use super::load_model::TypicalTraining;
use super::series::{Basis, FITNESS_DAYS, LoadHistory, count_basis};
use crate::store::plan::{Event, Plan, PlanError};

const MAX_PROJECTION_DAYS: Days = Days::new(2 * 365);
/// Of the last `FITNESS_DAYS` days, which make most of a day's fitness, at most this many may be
/// unknown.
const MAX_UNKNOWN_DAY_COUNT: usize = 14;

/// An estimate for the morning of a date.
#[derive(Debug, Clone, Copy)]
pub struct Projection {
    pub fitness: f64,
    pub fatigue: f64,
    pub last_recorded_date: NaiveDate,
    pub unknown_day_count: usize,
    /// Workouts in sports that the log lacks. They would raise fitness for that reason alone.
    pub omitted_workout_count: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum NoProjection {
    #[strum(to_string = "it is over two years after the log's end")]
    TooFar,
    #[strum(to_string = "the plan does not say how much training leads up to it")]
    Unplanned,
}

/// Adds the planned days before `date` to the series of `history`.
pub fn project_load(
    history: &mut LoadHistory,
    plan: &Plan,
    date: NaiveDate,
) -> Result<Result<Projection, NoProjection>, PlanError> {
    let eve = date - Days::new(1);
    let Some(last_date) = history.series.get_last_day().map(|day| day.date) else {
        return Ok(Err(NoProjection::Unplanned));
    };
    if date > last_date + MAX_PROJECTION_DAYS {
        return Ok(Err(NoProjection::TooFar));
    }
    let mut omitted_workout_count = 0;
    if last_date < eve {
        let range = DateRange {
            start: last_date + Days::new(1),
            end: eve,
        };
        omitted_workout_count = push_planned_days(history, plan, range)?;
    }

    let series = &history.series;
    let (Some(last_recorded), Some(eve_day)) =
        (series.find_last_recorded_day(eve), series.get_day(eve))
    else {
        return Ok(Err(NoProjection::Unplanned));
    };
    let days = series.get_days(DateRange {
        start: last_recorded.date,
        end: eve,
    });
    let last_days = &days[days.len().saturating_sub(FITNESS_DAYS.into())..];
    if count_basis(last_days, Basis::Unknown)
        > MAX_UNKNOWN_DAY_COUNT.min(count_basis(days, Basis::Projected))
    {
        return Ok(Err(NoProjection::Unplanned));
    }
    Ok(Ok(Projection {
        fitness: eve_day.fitness,
        fatigue: eve_day.fatigue,
        last_recorded_date: last_recorded.date,
        unknown_day_count: count_basis(days, Basis::Unknown),
        omitted_workout_count,
    }))
}

/// Returns the number of workouts that are left out.
fn push_planned_days(
    history: &mut LoadHistory,
    plan: &Plan,
    range: DateRange,
) -> Result<usize, PlanError> {
    let typical_training = &history.recent_training;
    let mut events = plan.list_workouts(range)?;
    let planned_count = events.len();
    events.retain(|event| typical_training.has_sport(event.entry.workout.sport));

    let mut remaining = events.as_slice();
    for date in range.iter_days() {
        let day_count = remaining.partition_point(|event| event.get_date() <= date);
        let (day_events, later_events) = remaining.split_at(day_count);
        remaining = later_events;
        let mut load = None;
        if plan.contains_day(date) {
            load = day_events
                .iter()
                .map(|event| estimate_workout_load(typical_training, event))
                .sum();
        }
        history.series.push_day(date, Basis::Projected, load);
    }
    Ok(planned_count - events.len())
}

/// A workout of no stated size is taken to fill its slot in the calendar.
fn estimate_workout_load(typical_training: &TypicalTraining, event: &Event) -> Option<f64> {
    let workout = event.entry.workout;
    let duration = workout.duration.map(|range| (range.min + range.max) * 0.5);
    let distance = workout.distance.map(|range| (range.min + range.max) * 0.5);
    if let Some(load) = typical_training.estimate_load(workout.sport, duration, distance) {
        return Some(load);
    }
    let times = event.timing.times?;
    if times.end <= times.start {
        return None;
    }
    let slot = Elapsed::from_seconds((times.end - times.start) as f64);
    typical_training.estimate_load(workout.sport, Some(slot), None)
}
