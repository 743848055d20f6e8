//! One activity: a line with its main figures, which can expand to its splits and zones.

use dropbag_pack::activities::{Activity, Split};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Height, Speed, Units};
use maud::{Markup, html};

use super::zones::render_zone_bars;
use crate::context::Context;
use crate::domain::activities::heart_rate::HeartRateProfile;
use crate::error::ToolError;
use crate::report::components::{render_figure_line, render_table, render_user_text};
use crate::report::format::format_stopwatch;
use crate::tools::activities::quantities::{Rate, SportDistance};

/// More than this, as in a long ride, is not read as a table.
const MAX_SPLIT_COUNT: usize = 50;

pub fn render_activity(context: &Context, activity: &Activity) -> Markup {
    html! { p.activity { (render_summary(context, activity)) } }
}

pub fn render_activity_with_splits(
    context: &Context,
    activity: &Activity,
) -> Result<Markup, ToolError> {
    let log = context.store.open_log()?;
    let details = log.read_details(activity)?;
    let splits = match context.units {
        Units::Metric => details.kilometre_splits,
        Units::Imperial => details.mile_splits,
    };
    let has_splits = (2..=MAX_SPLIT_COUNT).contains(&splits.len());
    let zones = HeartRateProfile::new(context.store.open_athlete()?, log.get_observed_max_hr())
        .get_zones(activity);
    if !has_splits && zones.is_none() {
        return Ok(render_activity(context, activity));
    }
    Ok(html! {
        details.activity {
            summary { (render_summary(context, activity)) }
            @if has_splits { (render_splits(context, activity.sport, &splits)) }
            @if let Some(zones) = zones { (render_zone_bars(zones.sum_seconds(activity))) }
        }
    })
}

fn render_summary(context: &Context, activity: &Activity) -> Markup {
    let metrics = activity.metrics;
    let mut figures = Vec::new();
    if let Some(distance) = metrics.distance {
        figures.push(
            context
                .format_quantity(SportDistance(activity.sport, distance))
                .to_string(),
        );
    }
    figures.extend(metrics.duration.map(format_stopwatch));
    figures.extend(format_rate(context, activity.sport, activity.get_speed()));
    figures.extend(metrics.average_hr.map(|bpm| format!("{bpm} bpm")));
    html! {
        @if !activity.title.is_empty() { (render_user_text(&activity.title)) " " }
        (render_figure_line(&figures))
    }
}

fn render_splits(context: &Context, sport: Sport, splits: &[Split]) -> Markup {
    let has_heart_rate = splits.iter().any(|split| split.average_hr.is_some());
    let has_altitude = splits.iter().any(|split| split.altitude_change.is_some());
    let mut headings = vec![
        "To",
        if sport == Sport::Ride {
            "Speed"
        } else {
            "Pace"
        },
    ];
    headings.extend(has_heart_rate.then_some("bpm"));
    headings.extend(has_altitude.then_some("Climb"));

    let mut rows = Vec::new();
    let mut end = Distance::default();
    for split in splits {
        end += split.distance;
        let speed = Speed::from_distance_and_time(split.distance, split.duration);
        rows.push(html! {
            tr {
                th scope="row" { (context.format_quantity(SportDistance(sport, end))) }
                td { (format_rate(context, sport, speed).unwrap_or_default()) }
                @if has_heart_rate { td { @if let Some(bpm) = split.average_hr { (bpm) } } }
                @if has_altitude {
                    td { @if let Some(change) = split.altitude_change { (context.format_quantity(Height(change))) } }
                }
            }
        });
    }
    render_table(&headings, html! { @for row in rows { (row) } })
}

/// Returns a pace or a speed, whichever the sport uses.
pub fn format_rate(context: &Context, sport: Sport, speed: Option<Speed>) -> Option<String> {
    match Rate::new(speed, sport, context.units) {
        Rate {
            pace: Some(pace), ..
        } => Some(pace.to_string()),
        Rate { speed, .. } => Some(speed?.to_string()),
    }
}
