//! A list of days, each with its planned workouts, notes and activities.

use chrono::{Datelike, NaiveDate};
use dropbag_pack::activities::Activity;
use dropbag_values::dates::DateRange;
use itertools::Itertools;
use maud::{Markup, html};

use super::activity::{render_activity, render_activity_with_splits};
use crate::context::Context;
use crate::domain::analysis::comparison::{Outcome, Status};
use crate::error::ToolError;
use crate::report::components::render_user_text;
use crate::report::format::{capitalize_word, format_hours_minutes, format_short_date};
use crate::report::measure::format_sport;
use crate::report::period::TrainingPeriod;
use crate::store::plan::Event;
use crate::tools::plan::volume::Size;

/// How much is shown of each activity.
#[derive(Clone, Copy)]
pub enum Detail {
    Summary,
    WithSplits,
}

pub fn render_days(
    context: &Context,
    period: &TrainingPeriod,
    detail: Detail,
) -> Result<Markup, ToolError> {
    let has_log = context
        .store
        .open_log()?
        .get_date_range(context.today)
        .is_some();
    let renderer = DayRenderer {
        context,
        period,
        detail,
        has_log,
    };
    Ok(html! { ol.days { @for date in period.range.iter_days() { (renderer.render_day(date)?) } } })
}

struct DayRenderer<'a> {
    context: &'a Context<'a>,
    period: &'a TrainingPeriod<'a>,
    detail: Detail,
    /// Without a log every status is unknown, so none is shown.
    has_log: bool,
}

impl DayRenderer<'_> {
    fn render_day(&self, date: NaiveDate) -> Result<Markup, ToolError> {
        let context = self.context;
        let day = DateRange::from_day(date);
        let mut entries = Vec::new();
        let mut activities = context
            .store
            .open_log()?
            .list_activities(day, context.now)?;
        for outcome in &self.period.comparison.outcomes {
            if outcome.event.get_date() == date {
                entries.push(self.render_outcome(outcome)?);
                activities.retain(|activity| !contains_activity(&outcome.activities, activity));
            }
        }
        for activity in activities {
            entries.push(self.render_unplanned_activity(activity)?);
        }
        for event in context.store.open_plan()?.list_events(day)? {
            // A note that spans several days is shown on the first of them.
            let first_listed_date = event.get_date().max(self.period.range.start);
            if !event.entry.workout.kind.is_training() && date == first_listed_date {
                entries.push(render_note(&event, date));
            }
        }
        if entries.is_empty() {
            entries.push(self.render_empty_day(date)?);
        }
        Ok(html! {
            li.day aria-current=[(date == context.today).then_some("date")] {
                time datetime=(date) {
                    b { @if date == context.today { "Today" } @else { (date.weekday()) } }
                    " " small { (format_short_date(date)) }
                }
                div.entries { @for entry in entries { (entry) } }
            }
        })
    }

    fn render_outcome(&self, outcome: &Outcome) -> Result<Markup, ToolError> {
        Ok(html! {
            div.entry {
                b { (render_event_title(&outcome.event)) }
                @if self.has_log { (render_status(outcome.status)) }
                small { (self.format_planned_size(&outcome.event)) }
                @if self.has_log && let Some(reason) = outcome.unknown_reason {
                    small { (capitalize_word(&reason.to_string())) }
                }
                @for &activity in &outcome.activities {
                    @if outcome.status == Status::Moved {
                        small { "Done on " (activity.get_date().format("%A %-d %b")) }
                    } @else {
                        (self.render_activity(activity)?)
                    }
                }
            }
        })
    }

    fn render_unplanned_activity(&self, activity: &Activity) -> Result<Markup, ToolError> {
        let is_extra = contains_activity(&self.period.comparison.extras, activity);
        let is_within_plan = self
            .context
            .store
            .open_plan()?
            .contains_day(activity.get_date());
        Ok(html! {
            div.entry {
                b { (format_sport(Some(activity.sport))) }
                @if !is_extra {
                    span.badge.moved { "→ From another day" }
                } @else if is_within_plan {
                    span.badge.extra { "+ Extra" }
                }
                (self.render_activity(activity)?)
            }
        })
    }

    fn render_activity(&self, activity: &Activity) -> Result<Markup, ToolError> {
        match self.detail {
            Detail::Summary => Ok(render_activity(self.context, activity)),
            Detail::WithSplits => render_activity_with_splits(self.context, activity),
        }
    }

    /// A day that the log does not cover is unknown, never rest.
    fn render_empty_day(&self, date: NaiveDate) -> Result<Markup, ToolError> {
        let today = self.context.today;
        let is_logged_past = self.has_log && date < today;
        if is_logged_past
            && let Some(reason) = self
                .context
                .store
                .open_log()?
                .get_missing_data_reason(None, date, today)
        {
            return Ok(html! { p.muted { "Unknown: " (reason) } });
        }
        let is_rest = is_logged_past || self.context.store.open_plan()?.contains_day(date);
        Ok(html! { p.muted { @if is_rest { "Rest" } @else { "Nothing planned" } } })
    }

    /// Returns the planned distance and duration, apart from one that the title states.
    fn format_planned_size(&self, event: &Event) -> String {
        let size = Size::from_workout(self.context, &event.entry.workout);
        let distance = size
            .distance
            .iter()
            .chain(&size.distance_up_to)
            .join(" to ");
        let durations = size.duration.iter().chain(&size.duration_up_to);
        let duration = durations
            .map(|duration| format_hours_minutes(duration.value))
            .join(" to ");
        let title = format!(" {}", event.get_summary().unwrap_or_default());
        let mut amounts = vec![distance, duration];
        amounts.retain(|amount| !amount.is_empty() && !title.contains(&format!(" {amount}")));
        if amounts.is_empty() {
            return String::new();
        }
        format!("Planned: {}", amounts.join(", "))
    }
}

fn render_note(event: &Event, date: NaiveDate) -> Markup {
    let last_date = event.timing.get_days().end;
    html! {
        p {
            (render_event_title(event))
            @if last_date > date { " " small { "Until " (format_short_date(last_date)) } }
        }
    }
}

pub fn render_event_title(event: &Event) -> Markup {
    let workout = &event.entry.workout;
    match event.get_summary() {
        Some(title) => render_user_text(title),
        None if workout.sport.is_some() => html! { (format_sport(workout.sport)) },
        None => html! { (workout.kind) },
    }
}

fn contains_activity(activities: &[&Activity], activity: &Activity) -> bool {
    activities.iter().any(|other| other.id == activity.id)
}

/// Each status has a sign and a word, so that colour is never the only cue.
fn render_status(status: Status) -> Markup {
    let label = match status {
        Status::Done => "✓ Done",
        Status::Short => "↓ Short",
        Status::Long => "↑ Long",
        Status::Easier => "↓ Easier",
        Status::Moved => "→ Moved",
        Status::Missed => "✕ Missed",
        Status::Upcoming => "○ To come",
        Status::Unknown => "? Unknown",
    };
    html! { span class={ "badge " (status) } { (label) } }
}
