//! Best times and power, and how the times have changed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chrono::{Days, Months};
use dropbag_pack::activities::Activity;
use dropbag_values::dates::DateRange;
use itertools::Itertools;
use maud::{Markup, html};

use crate::context::Context;
use crate::domain::activities::records::{
    EffortRecord, find_effort_records, find_power_records, rank_efforts,
};
use crate::report::chart::{Plot, Point, SelectableSpan, get_day_span};
use crate::report::components::{render_card, render_notes, render_table};
use crate::report::format::{
    capitalize_word, format_hours_minutes, format_long_date, format_stopwatch,
};
use crate::report::measure::format_sport;
use crate::tools::activities::efforts::get_distance_name;

const RECENT_DAYS: Days = Days::new(12 * 7);
const CHARTED_MONTHS: Months = Months::new(18);
const MIN_CHARTED_MONTHS: usize = 3;
/// Shorter efforts mostly show the noise of GPS.
const MIN_CHARTED_METRES: f64 = 5000.0;

/// `activities` is the whole log, oldest first. Returns `None` if it has no best effort.
pub fn render_best_efforts(context: &Context, activities: &[&Activity]) -> Option<Markup> {
    let records = find_effort_records(activities);
    let last_date = activities.last()?.get_date();
    let recent_activities = &activities
        [activities.partition_point(|activity| activity.get_date() <= last_date - RECENT_DAYS)..];
    let power_table = render_power_table(activities);
    if records.is_empty() && power_table.is_none() {
        return None;
    }
    let recent_records = find_effort_records(recent_activities);
    let body = html! {
        @for sport_records in records.chunk_by(|first, second| first.activity.sport == second.activity.sport) {
            (render_time_table(sport_records, &recent_records))
        }
        (power_table.unwrap_or_default())
        (render_trend(context, activities, &records).unwrap_or_default())
        (render_notes([Some("These are the fastest parts of any activity, not only races. “Recent” is the log’s last 12 weeks.")]))
    };
    Some(render_card(
        "best-efforts",
        "Best efforts",
        "Over the whole log",
        body,
    ))
}

/// `records` are of one sport.
fn render_time_table(records: &[EffortRecord], recent_records: &[EffortRecord]) -> Markup {
    let sport = records[0].activity.sport;
    let rows = html! {
        @for record in records {
            tr {
                th scope="row" { (capitalize_word(&get_distance_name(record.effort.distance, sport))) }
                td { b { (format_stopwatch(record.effort.duration)) } }
                td {
                    (record.activity.get_date().format("%-d %b %Y"))
                    @if record.effort.net_descent.is_some() { ", downhill" }
                }
                td {
                    @if let Some(recent) = recent_records.iter().find(|recent| is_same_event(recent, record)) {
                        (format_stopwatch(recent.effort.duration))
                    }
                }
            }
        }
    };
    render_table(
        &[&format_sport(Some(sport)), "Best", "Date", "Recent"],
        rows,
    )
}

fn is_same_event(first: &EffortRecord, second: &EffortRecord) -> bool {
    first.activity.sport == second.activity.sport && first.effort.distance == second.effort.distance
}

fn render_power_table(activities: &[&Activity]) -> Option<Markup> {
    let records = find_power_records(activities);
    if records.is_empty() {
        return None;
    }
    let rows = html! {
        @for record in records {
            @let duration = record.power.duration;
            tr {
                th scope="row" {
                    @if duration.minutes() < 1.0 { (duration.seconds()) " s" } @else { (format_hours_minutes(duration)) }
                }
                td { b { (record.power.watts) " W" } }
                td { (record.activity.get_date().format("%-d %b %Y")) }
            }
        }
    };
    Some(render_table(&["Power", "Best", "Date"], rows))
}

/// Charts the event that has a best effort in the most months.
fn render_trend(
    context: &Context,
    activities: &[&Activity],
    records: &[EffortRecord],
) -> Option<Markup> {
    let start = DateRange::from_month_of(activities.last()?.get_date() - CHARTED_MONTHS).start;
    let activities =
        &activities[activities.partition_point(|activity| activity.get_date() < start)..];
    let events = records
        .iter()
        .filter(|record| record.effort.distance.metres() >= MIN_CHARTED_METRES);
    let monthly_bests = events
        .map(|event| list_monthly_bests(activities, event))
        .min_by_key(|bests| Reverse(bests.len()))?;
    if monthly_bests.len() < MIN_CHARTED_MONTHS {
        return None;
    }
    let (first, last) = (monthly_bests.first()?, monthly_bests.last()?);
    let range = DateRange {
        start: get_month(first).start,
        end: get_month(last).end.min(context.today),
    };

    let mut points = Vec::new();
    let mut spans = Vec::new();
    for record in &monthly_bests {
        let date = record.activity.get_date();
        let month = get_month(record);
        points.push(Point::from_day(date, record.effort.duration.minutes()));
        spans.push(SelectableSpan {
            x_range: get_day_span(DateRange {
                end: month.end.min(range.end),
                ..month
            }),
            description: format!(
                "{} on {}",
                format_stopwatch(record.effort.duration),
                format_long_date(date)
            ),
            is_selected: date == last.activity.get_date(),
        });
    }
    let plot = Plot::from_days(range).with_y_axis(points.iter().map(|point| point.y), 4);
    let marks = html! { (plot.render_line("trend", &points)) @for &point in &points { (plot.render_dot("point", point)) } };
    let sport = first.activity.sport;
    let title = format!(
        "{}, {}",
        format_sport(Some(sport)),
        get_distance_name(first.effort.distance, sport)
    );
    Some(html! {
        fieldset {
            legend { b { (title) } " each month’s best, in minutes" }
            div.selectable {
                (plot.render_chart("low", &format!("{title}: each month’s best time"), marks))
                (plot.render_selectors("best-effort", &spans))
            }
        }
    })
}

/// Returns the fastest effort of each month in the sport and distance of `event`, oldest first.
fn list_monthly_bests<'a>(
    activities: &[&'a Activity],
    event: &EffortRecord,
) -> Vec<EffortRecord<'a>> {
    let mut bests = BTreeMap::new();
    for record in rank_efforts(activities, event.effort.distance) {
        if is_same_event(&record, event) {
            bests.entry(get_month(&record).start).or_insert(record);
        }
    }
    bests.into_values().collect_vec()
}

fn get_month(record: &EffortRecord) -> DateRange {
    DateRange::from_month_of(record.activity.get_date())
}
