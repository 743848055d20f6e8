//! Weeks of training, day by day.

use chrono::Days;
use dropbag_values::dates::DateRange;
use maud::{Markup, html};

use super::days::{Detail, render_days};
use crate::context::Context;
use crate::error::ToolError;
use crate::report::components::{render_card, render_figure, render_figure_line};
use crate::report::format::format_date_range;
use crate::report::measure::{Measure, format_sport};
use crate::report::period::TrainingPeriod;
use crate::report::week_status::StatusCounts;
use crate::tools::analysis::compare_plan_to_actual::SportTotal;

const PAST_WEEK_COUNT: usize = 11;
/// Activities in earlier weeks have no splits, which keeps the page small.
const DETAILED_WEEK_COUNT: usize = 4;
/// A longer range is shown by its totals.
const MAX_LISTED_DAYS: i64 = 31;

/// Returns `None` if neither the plan nor the log has anything in the week.
pub fn render_this_week(
    context: &Context,
    week: &TrainingPeriod,
) -> Result<Option<Markup>, ToolError> {
    if week.totals.is_empty()
        && context
            .store
            .open_plan()?
            .list_events(week.range)?
            .is_empty()
    {
        return Ok(None);
    }
    let days = render_days(context, week, Detail::WithSplits)?;
    Ok(Some(render_card(
        "week",
        "Day by day",
        format_date_range(week.range),
        days,
    )))
}

/// Lists the log's latest weeks before this one. The first is expanded if this week has no activity.
pub fn render_past_weeks(
    context: &Context,
    this_week: &TrainingPeriod,
) -> Result<Option<Markup>, ToolError> {
    let Some(log_range) = context.store.open_log()?.get_date_range(context.today) else {
        return Ok(None);
    };
    let mut range =
        DateRange::from_week_of(log_range.end.min(this_week.range.start - Days::new(1)));
    let mut weeks = Vec::new();
    while weeks.len() < PAST_WEEK_COUNT && range.end >= log_range.start {
        let week = TrainingPeriod::new(context, range)?;
        let detail = if weeks.len() < DETAILED_WEEK_COUNT {
            Detail::WithSplits
        } else {
            Detail::Summary
        };
        let is_expanded = weeks.is_empty() && this_week.iter_activities().next().is_none();
        weeks.push(html! {
            details.week open[is_expanded] {
                summary { (render_week_summary(&week)) }
                (render_days(context, &week, detail)?)
            }
        });
        range = DateRange::from_week_of(range.start - Days::new(1));
    }
    if weeks.is_empty() {
        return Ok(None);
    }
    let body = html! { div { @for week in weeks { (week) } } };
    Ok(Some(render_card(
        "past-weeks",
        "Past weeks",
        "Open a week for its days",
        body,
    )))
}

fn render_week_summary(week: &TrainingPeriod) -> Markup {
    let status = StatusCounts::new(week).get_week_status();
    let mut amounts = Vec::new();
    for total in &week.totals {
        if let Some(actual) = total.actual
            && actual.count > 0
        {
            amounts.push(format!(
                "{} {}",
                format_sport(total.sport),
                choose_measure(total).format_total(actual)
            ));
        }
    }
    html! {
        b { (format_date_range(week.range)) } " "
        span class={ "badge " (status.level) } { (status.headline) }
        (render_figure_line(&amounts))
    }
}

/// Renders any range, for the MCP App.
pub fn render_period(
    context: &Context,
    period: &TrainingPeriod,
    notes: Markup,
) -> Result<Markup, ToolError> {
    let counts = StatusCounts::new(period);
    let day_count = period.range.day_count();
    let detail = if day_count <= 7 {
        Detail::WithSplits
    } else {
        Detail::Summary
    };
    let body = html! {
        (render_totals(period))
        @if day_count <= MAX_LISTED_DAYS { (render_days(context, period, detail)?) }
        (notes)
    };
    let subtitle = format!(
        "{}. {}",
        format_date_range(period.range),
        counts.format_progress()
    );
    Ok(render_card(
        "week",
        counts.get_week_status().headline,
        subtitle,
        body,
    ))
}

pub fn render_totals(period: &TrainingPeriod) -> Markup {
    html! { dl.figures { @for total in &period.totals { (render_sport_total(total)) } } }
}

/// Compares what was done with what is due so far, not with the whole range.
fn render_sport_total(total: &SportTotal) -> Markup {
    let measure = choose_measure(total);
    let sport = format_sport(total.sport);
    let Some(actual) = total.actual else {
        return html! {
            @if let Some(planned) = total.planned {
                (render_figure(sport, measure.format_amount(planned), format!("{} planned", measure.format_omitted(planned))))
            }
        };
    };
    let comparison = match (total.due, total.planned) {
        (Some(due), Some(planned)) => {
            format!(
                "of {} due; {} in all",
                measure.format_total(due),
                measure.format_total(planned)
            )
        }
        (_, Some(planned)) => format!("of {} planned", measure.format_total(planned)),
        (_, None) => "done".to_owned(),
    };
    render_figure(
        sport,
        measure.format_amount(actual),
        format!("{} {comparison}", measure.format_omitted(actual)),
    )
}

/// The plan's measure has priority, so that both sides are comparable.
fn choose_measure(total: &SportTotal) -> Measure {
    Measure::from_volumes(total.planned.or(total.actual).as_slice())
}
