//! The top of the report: this week's status, and what comes next.

use chrono::{Days, NaiveDate};
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::dates::{DateRange, format_day_offset};
use dropbag_values::text::format_count;
use maud::{Markup, html};

use super::days::render_event_title;
use super::races::format_race_date;
use super::weeks::render_totals;
use crate::context::Context;
use crate::domain::analysis::comparison::Status;
use crate::domain::races::edition::Edition;
use crate::error::ToolError;
use crate::report::components::{render_notes, render_user_text};
use crate::report::format::{format_date_range, format_long_date};
use crate::report::period::TrainingPeriod;
use crate::report::week_status::{StatusCounts, StatusLevel, WeekStatus};
use crate::store::plan::Event;

/// How far ahead the next workout is looked for.
const LOOKAHEAD: Days = Days::new(14);

pub fn render_overview(
    context: &Context,
    week: &TrainingPeriod,
    next_race: Option<&Edition>,
) -> Result<Markup, ToolError> {
    let counts = StatusCounts::new(week);
    let log_end = context
        .store
        .open_log()?
        .get_date_range(context.today)
        .map(|range| range.end);
    let status = select_week_status(&counts, week.range, log_end);
    let last_week_counts = find_last_week_counts(context, week, log_end)?;
    let next_workout = find_next_workout(context)?;
    let skipped_events = context.get_skipped_note(SeedDirectory::Plan)?;
    let skipped_activities = context.get_skipped_note(SeedDirectory::Activities)?;
    Ok(html! {
        section.card #overview {
            header {
                p.muted { "This week, " (format_date_range(week.range)) }
                h2 class={ "verdict " (status.level) } { (status.headline) }
                p { (explain_verdict(context, &counts, log_end)) }
            }
            (render_totals(week))
            dl.facts {
                @if let Some(counts) = last_week_counts {
                    dt { "Last week" }
                    dd { b { (counts.get_week_status().headline) } " " small { (counts.format_progress()) } }
                }
                @if let Some(event) = next_workout {
                    dt { "Next workout" }
                    dd { b { (render_event_title(&event)) } " " small { (format_next_day(context, event.get_date())) } }
                }
                @if let Some(edition) = next_race {
                    dt { "Next race" }
                    dd { a href="#race" { (render_user_text(&edition.race.name)) } " " small { (format_race_date(context, edition)) } }
                }
            }
            (render_notes([skipped_events.as_deref(), skipped_activities.as_deref()]))
        }
    })
}

fn select_week_status(
    counts: &StatusCounts,
    week: DateRange,
    log_end: Option<NaiveDate>,
) -> WeekStatus {
    let headline = match log_end {
        None => format!(
            "{} planned",
            format_count(counts.count_planned(), "workout")
        ),
        Some(log_end) if log_end < week.start && counts.count_planned() == 0 => {
            "Not in the log yet".to_owned()
        }
        Some(_) => return counts.get_week_status(),
    };
    WeekStatus {
        headline,
        level: StatusLevel::Neutral,
    }
}

fn explain_verdict(context: &Context, counts: &StatusCounts, log_end: Option<NaiveDate>) -> String {
    let Some(log_end) = log_end else {
        return "There is no activity log, so this is the plan alone.".to_owned();
    };
    let mut explanation = counts.format_progress();
    if (context.today - log_end).num_days() > 1 {
        explanation += &format!(" The log ends on {}.", format_long_date(log_end));
    }
    explanation
}

/// Early in a week, when nothing has been done, the week before is what the athlete asks about.
fn find_last_week_counts(
    context: &Context,
    week: &TrainingPeriod,
    log_end: Option<NaiveDate>,
) -> Result<Option<StatusCounts>, ToolError> {
    let last_week = DateRange::from_week_of(week.range.start - Days::new(1));
    if week.iter_activities().next().is_some() || log_end < Some(last_week.start) {
        return Ok(None);
    }
    Ok(Some(StatusCounts::new(&TrainingPeriod::new(
        context, last_week,
    )?)))
}

fn find_next_workout<'a>(context: &Context<'a>) -> Result<Option<Event<'a>>, ToolError> {
    let period = TrainingPeriod::new(
        context,
        DateRange {
            start: context.today,
            end: context.today + LOOKAHEAD,
        },
    )?;
    let mut outcomes = period.comparison.outcomes.into_iter();
    Ok(outcomes
        .find(|outcome| outcome.status == Status::Upcoming)
        .map(|outcome| outcome.event))
}

fn format_next_day(context: &Context, date: NaiveDate) -> String {
    format!(
        "{}, {}",
        date.format("%A"),
        format_day_offset(date - context.today)
    )
}
