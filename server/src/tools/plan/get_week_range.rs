//! `get_week_range`: ISO, plan and broadcast weeks.

use chrono::NaiveDate;
use dropbag_values::dates::DateRange;
use dropbag_values::relative_dates::{Direction, parse_date_phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::coverage::format_outside_plan_note;
use crate::context::Context;
use crate::domain::plan::weeks::{Week, find_broadcast_week, find_iso_week, find_plan_week};
use crate::error::ToolError;
use crate::store::plan::Plan;

#[derive(Deserialize, JsonSchema)]
pub struct GetWeekRangeRequest {
    /// Default: today
    date: Option<String>,
    /// Default: iso
    calendar: Option<Calendar>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Calendar {
    Iso,
    Plan,
    Broadcast,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GetWeekRangeResponse {
    date: NaiveDate,
    calendar: Calendar,
    start: NaiveDate,
    end: NaiveDate,
    week: i64,
    /// The year whose weeks are counted.
    year: Option<i32>,
    month: String,
    month_start: NaiveDate,
    month_end: NaiveDate,
    sample: Option<&'static str>,
}

pub fn get_week_range(
    context: &Context,
    request: GetWeekRangeRequest,
) -> Result<GetWeekRangeResponse, ToolError> {
    let date = match &request.date {
        Some(phrase) => parse_date_phrase(phrase, context.today, Direction::Future)?.start,
        None => context.today,
    };
    let calendar = request.calendar.unwrap_or(Calendar::Iso);
    let week = match calendar {
        Calendar::Iso => find_iso_week(date),
        Calendar::Broadcast => find_broadcast_week(date),
        Calendar::Plan => require_plan_week(context.store.open_plan()?, date)?,
    };
    Ok(GetWeekRangeResponse {
        date,
        calendar,
        start: week.days.start,
        end: week.days.end,
        week: week.number,
        year: week.year,
        month: week.month_day.format("%Y-%m").to_string(),
        month_start: week.month_days.start,
        month_end: week.month_days.end,
        sample: if calendar == Calendar::Plan {
            context.get_sample_note()
        } else {
            None
        },
    })
}

fn require_plan_week(plan: &Plan, date: NaiveDate) -> Result<Week, ToolError> {
    if let Some(week) = find_plan_week(plan, date)? {
        return Ok(week);
    }
    let reason =
        format_outside_plan_note(plan.outline, DateRange::from_day(date)).unwrap_or_default();
    let message = format!("{date} is in no week of the plan; use the iso calendar. {reason}");
    Err(ToolError::new(message.trim()))
}
