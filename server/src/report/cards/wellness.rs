//! Sleep, HRV, resting heart rate and weight, against the athlete's own baseline.

use std::fmt::Display;

use dropbag_values::dates::DateRange;
use dropbag_values::units::{Elapsed, Formatted, Mass, Units};
use maud::{Markup, html};

use crate::context::Context;
use crate::domain::wellness::summary::{BASELINE_DAYS, find_latest_reading, get_window};
use crate::error::ToolError;
use crate::report::chart::{Legend, Plot, Point, Swatch};
use crate::report::components::{render_card, render_figure, render_notes, render_user_text};
use crate::report::format::{format_hours_minutes, format_long_date};
use crate::tools::wellness::get_wellness::{
    GetWellnessResponse, MetricSummary, WellnessDay, summarize_week,
};

/// A metric's value, as a response has it.
trait MetricValue: Copy + Display {
    /// Returns its position on a chart's axis.
    fn to_number(self) -> f64;

    fn format_value(self) -> String {
        self.to_string()
    }
}

impl MetricValue for f64 {
    fn to_number(self) -> f64 {
        self
    }
}

impl MetricValue for Formatted<Elapsed> {
    fn to_number(self) -> f64 {
        self.value.hours()
    }

    fn format_value(self) -> String {
        format_hours_minutes(self.value)
    }
}

impl MetricValue for Formatted<Mass> {
    fn to_number(self) -> f64 {
        match self.units {
            Units::Metric => self.value.kilograms(),
            Units::Imperial => self.value.pounds(),
        }
    }
}

/// Ends at the latest reading. Returns `None` if there is none up to today.
pub fn render_wellness(context: &Context) -> Result<Option<Markup>, ToolError> {
    let all_series = context.store.open_wellness()?.series.iter();
    let latest_readings =
        all_series.filter_map(|series| find_latest_reading(series, context.today));
    let Some(end) = latest_readings.map(|reading| reading.get_day()).max() else {
        return Ok(None);
    };
    let Some(response) = summarize_week(context, get_window(end, BASELINE_DAYS))? else {
        return Ok(None);
    };
    let mut legend = Legend::default();
    legend.add(Swatch::Block("baseline"), "Your usual range");
    let body = html! {
        (legend)
        div.multiples {
            (render_metric(&response, "Sleep", response.sleep.as_ref(), |day| day.sleep))
            (render_metric(&response, "HRV", response.hrv.as_ref(), |day| day.hrv))
            (render_metric(&response, "Resting heart rate", response.resting_hr.as_ref(), |day| day.resting_hr))
            (render_metric(&response, "Weight", response.weight.as_ref(), |day| day.weight))
        }
        (render_notes([Some("A week outside your usual range is a fact, not a diagnosis."), response.skipped.as_deref()]))
    };
    let subtitle = format!("Means of the 7 days to {}", format_long_date(end));
    Ok(Some(render_card("wellness", "Wellness", subtitle, body)))
}

fn render_metric<T: MetricValue>(
    response: &GetWellnessResponse,
    name: &str,
    summary: Option<&MetricSummary<T>>,
    get_value: fn(&WellnessDay) -> Option<T>,
) -> Markup {
    let mut points = Vec::new();
    for day in &response.days {
        if let Some(value) = get_value(day) {
            points.push(Point::from_day(day.date, value.to_number()));
        }
    }
    let Some(summary) = summary.filter(|_| !points.is_empty()) else {
        return Markup::default();
    };
    let week = match summary.week {
        Some(value) => format!(
            "{} {}",
            value.format_value(),
            summary.unit.unwrap_or_default()
        ),
        None => "Too few readings".to_owned(),
    };
    let remark = html! {
        @if let (Some(position), Some(band)) = (summary.position, &summary.baseline) {
            (position) " your usual " (band.low.format_value()) " to " (band.high.format_value()) " · "
        }
        (render_user_text(&summary.source))
    };
    html! {
        div {
            dl.figures { (render_figure(name, week, remark)) }
            (render_readings(name, response.range, &points, summary))
        }
    }
}

fn render_readings<T: MetricValue>(
    name: &str,
    range: DateRange,
    points: &[Point],
    summary: &MetricSummary<T>,
) -> Markup {
    let mut values: Vec<f64> = points.iter().map(|point| point.y).collect();
    let band = summary
        .baseline
        .as_ref()
        .map(|band| band.low.to_number()..band.high.to_number());
    if let Some(band) = &band {
        values.extend([band.start, band.end]);
    }
    let plot = Plot::from_days(range).with_y_axis(values, 3);
    let marks = html! {
        @if let Some(band) = band { (plot.render_horizontal_band("baseline", band)) }
        @for &point in points { (plot.render_dot("reading", point)) }
    };
    plot.render_chart("low", &format!("{name} by day"), marks)
}
