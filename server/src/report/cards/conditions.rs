//! The weather during a race. A normal is never drawn in the style of a forecast.

use dropbag_values::units::{Dimension, Units};
use itertools::Itertools;
use maud::{Markup, html};

use crate::context::Context;
use crate::domain::weather::conditions::{Conditions, WeatherSource};
use crate::domain::weather::daylight::Daylight;
use crate::domain::weather::summary::WeatherSummary;
use crate::report::chart::{Label, Legend, Plot, Point, Swatch};
use crate::report::components::render_figure;

/// As many times of day as fit across a phone.
const MAX_LABEL_COUNT: usize = 5;
/// The margin before the start and after the finish, as a fraction of the race.
const MARGIN_FRACTION: f64 = 0.05;
/// The least distance between two labels, as a fraction of the race.
const MIN_LABEL_GAP_FRACTION: f64 = 0.2;

pub fn render_conditions(context: &Context, conditions: &Conditions) -> Markup {
    let (label, class) = match conditions.get_primary_source() {
        WeatherSource::Supplied(_) => ("As supplied", "forecast"),
        WeatherSource::Forecast(_) => ("Forecast", "forecast"),
        WeatherSource::Normal(_) => ("Climate normal, not a forecast", "normal"),
        WeatherSource::None => return Markup::default(),
    };
    let summary = conditions.get_summary();
    html! {
        p { span class={ "badge " (class) } { (label) } }
        dl.figures.minor {
            @if let Some(summary) = summary {
                (render_summary_figures(context, summary))
            } @else if let Some(normal) = &conditions.normal {
                (render_figure("Usual low", context.format_quantity(normal.low), ""))
                (render_figure("Usual high", context.format_quantity(normal.high), ""))
            }
            @if let Some(Daylight::Between { sunrise, sunset }) = conditions.daylight {
                (render_figure("Daylight", format!("{}–{}", sunrise.format("%H:%M"), sunset.format("%H:%M")), ""))
            }
        }
        @if let Some(summary) = summary && summary.hourly.len() > 1 { (render_temperatures(context, conditions, summary)) }
        (render_credit(conditions))
    }
}

fn render_summary_figures(context: &Context, summary: &WeatherSummary) -> Markup {
    html! {
        (render_figure("At the start", context.format_quantity(summary.start_temperature), ""))
        @if let Some(dew_point) = context.format_optional(summary.max_dew_point) { (render_figure("Dew point", dew_point, "")) }
        @if let Some(wind) = context.format_optional(summary.max_wind) { (render_figure("Wind", wind, "")) }
        @if let Some(chance) = context.format_optional(summary.rain_chance) { (render_figure("Rain or snow", chance, "")) }
    }
}

/// Links to the first source whose licence requires a link. Only Open-Meteo's does.
fn render_credit(conditions: &Conditions) -> Markup {
    let forecast_credit = conditions.forecast.iter().map(|forecast| &forecast.credit);
    let normal_credit = conditions
        .normal
        .iter()
        .map(|normal| &normal.station.credit);
    let Some(credit) = forecast_credit
        .chain(normal_credit)
        .find(|credit| credit.url.is_some())
    else {
        return Markup::default();
    };
    html! { p.notes { "Weather data: " a href=[&credit.url] target="_blank" rel="noreferrer" { (credit.source) } } }
}

/// `primary` is the forecast's or the normal's summary.
fn render_temperatures(
    context: &Context,
    conditions: &Conditions,
    primary: &WeatherSummary,
) -> Markup {
    let units = context.profile.get_units(Dimension::Temperature);
    let forecast_points = list_points(
        conditions
            .forecast
            .as_ref()
            .map(|forecast| &forecast.summary),
        units,
    );
    let normal_points = list_points(
        conditions
            .normal
            .as_ref()
            .and_then(|normal| normal.summary.as_ref()),
        units,
    );
    let all_points = [forecast_points.as_slice(), &normal_points].concat();

    let (start, end) = all_points
        .iter()
        .map(|point| point.x)
        .minmax()
        .into_option()
        .unwrap_or_default();
    let margin = (end - start) * MARGIN_FRACTION;
    let labels = list_labels(primary, (end - start) * MIN_LABEL_GAP_FRACTION);
    let y_values = all_points
        .iter()
        .flat_map(|point| [point.y - 1.0, point.y + 1.0]);
    let plot = Plot::new(start - margin..end + margin, labels).with_y_axis(y_values, 3);

    let mut legend = Legend::default();
    let mut lines = Vec::new();
    for (class, meaning, points) in [
        (
            "temperature estimated",
            "Normal for the date",
            &normal_points,
        ),
        ("temperature", "Forecast", &forecast_points),
    ] {
        if !points.is_empty() {
            legend.add(Swatch::Line(class), meaning);
            lines.push(plot.render_line(class, points));
        }
    }
    let description = format!(
        "Temperature between {} and {}",
        context.format_quantity(primary.min_temperature),
        context.format_quantity(primary.max_temperature)
    );
    html! {
        figure {
            figcaption { b { "Temperature" } @if units == Units::Metric { " °C" } @else { " °F" } ", through the race" }
            (plot.render_chart("low", &description, html! { @for line in &lines { (line) } }))
        }
        @if lines.len() > 1 { (legend) }
    }
}

/// A label within `min_gap_seconds` of the previous one replaces it: the finish may follow a whole
/// hour closely.
fn list_labels(summary: &WeatherSummary, min_gap_seconds: f64) -> Vec<Label> {
    let mut labels: Vec<Label> = Vec::new();
    for timed in summary
        .hourly
        .iter()
        .step_by(summary.hourly.len().div_ceil(MAX_LABEL_COUNT))
    {
        let position = timed.time.timestamp() as f64;
        labels.pop_if(|previous| position - previous.position < min_gap_seconds);
        labels.push(Label {
            position,
            text: timed.time.format("%H:%M").to_string(),
        });
    }
    labels
}

fn list_points(summary: Option<&WeatherSummary>, units: Units) -> Vec<Point> {
    let mut points = Vec::new();
    for timed in summary.iter().flat_map(|summary| &summary.hourly) {
        let degrees = match units {
            Units::Metric => timed.reading.temperature.celsius(),
            Units::Imperial => timed.reading.temperature.fahrenheit(),
        };
        points.push(Point {
            x: timed.time.timestamp() as f64,
            y: degrees,
        });
    }
    points
}
