//! Numbers weeks in three calendars: ISO, broadcast and the plan's own.

use chrono::{Datelike, Days, NaiveDate, TimeDelta};
use dropbag_pack::plan::Outline;
use dropbag_values::dates::DateRange;

use crate::store::plan::{Event, Plan, PlanError};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Week {
    pub number: i64,
    /// The year whose weeks are counted. `None` in a plan.
    pub year: Option<i32>,
    pub days: DateRange,
    /// A day of the month that the week is counted in.
    pub month_day: NaiveDate,
    pub month_days: DateRange,
}

pub fn find_iso_week(day: NaiveDate) -> Week {
    Week {
        number: day.iso_week().week().into(),
        year: Some(day.iso_week().year()),
        days: DateRange::from_week_of(day),
        month_day: day,
        month_days: DateRange::from_month_of(day),
    }
}

/// A broadcast week belongs to the month and year of its Sunday.
pub fn find_broadcast_week(day: NaiveDate) -> Week {
    let days = DateRange::from_week_of(day);
    let sunday = days.end;
    let month = DateRange::from_month_of(sunday);
    let next_month_start = DateRange::from_week_of(month.end + Days::new(1)).start;
    Week {
        number: (sunday.ordinal0() / 7 + 1).into(),
        year: Some(sunday.year()),
        days,
        month_day: sunday,
        month_days: DateRange {
            start: DateRange::from_week_of(month.start).start,
            end: next_month_start - Days::new(1),
        },
    }
}

/// Returns the week as the plan numbers it, or else as counted from week 1.
pub fn find_plan_week(plan: &Plan, day: NaiveDate) -> Result<Option<Week>, PlanError> {
    let Some(outline) = plan.outline else {
        return Ok(None);
    };
    let counted = count_plan_week(outline, day);
    if let Some(week) = find_numbered_week(&plan.list_events(counted.days)?, counted, day) {
        return Ok(Some(week));
    }
    let is_in_plan = counted.days.iter_days().any(|day| outline.contains(day));
    Ok(is_in_plan.then_some(counted))
}

pub(super) fn count_plan_week(outline: Outline, day: NaiveDate) -> Week {
    let elapsed_weeks = (day - outline.first_week_start).num_days().div_euclid(7);
    let start = outline.first_week_start + TimeDelta::weeks(elapsed_weeks);
    Week {
        number: elapsed_weeks + 1,
        year: None,
        days: DateRange {
            start,
            end: start + Days::new(6),
        },
        ..find_iso_week(day)
    }
}

/// A banner of seven days gives both the number and the days. A shorter event gives the number.
pub(super) fn find_numbered_week(events: &[Event], counted: Week, day: NaiveDate) -> Option<Week> {
    for event in events {
        let Some(number) = event.entry.workout.week else {
            continue;
        };
        let event_days = event.timing.get_days();
        let days = match event_days.day_count() {
            7 => event_days,
            ..7 => counted.days,
            _ => continue,
        };
        if days.contains(day) {
            return Some(Week {
                number: number.into(),
                days,
                ..counted
            });
        }
    }
    None
}
