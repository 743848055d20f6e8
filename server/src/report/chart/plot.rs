//! A chart's axes, and the marks on them.

use std::ops::Range;

use chrono::NaiveDate;
use dropbag_values::dates::DateRange;
use dropbag_values::units::Decimal;
use itertools::Itertools;
use maud::{Markup, html};

use super::axis::{Label, choose_date_labels, choose_ticks, get_day_center, get_day_span};

/// If the x labels have more characters than this, a narrow chart hides every other one.
const MAX_NARROW_LABEL_CHARS: usize = 26;
/// A caption this near an edge, in percent, is aligned to that edge.
const EDGE_PERCENT: f64 = 8.0;

#[derive(Debug, Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn from_day(day: NaiveDate, y: f64) -> Self {
        Self {
            x: get_day_center(day),
            y,
        }
    }
}

/// A part of the x axis that shows its figures when it is tapped or has the keyboard focus.
pub struct SelectableSpan {
    pub x_range: Range<f64>,
    pub description: String,
    pub is_selected: bool,
}

pub struct Plot {
    x_range: Range<f64>,
    x_labels: Vec<Label>,
    /// From the bottom to the top. A chart of one dimension has none.
    y_labels: Vec<Label>,
}

impl Plot {
    pub fn new(x_range: Range<f64>, x_labels: Vec<Label>) -> Self {
        Self {
            x_range,
            x_labels,
            y_labels: Vec::new(),
        }
    }

    pub fn from_days(days: DateRange) -> Self {
        Self::new(get_day_span(days), choose_date_labels(days))
    }

    /// Adds a y axis that encloses `values` in about `step_count` steps.
    pub fn with_y_axis(mut self, values: impl IntoIterator<Item = f64>, step_count: u8) -> Self {
        for position in choose_ticks(values.into_iter(), step_count) {
            self.y_labels.push(Label {
                position,
                text: Decimal(position, 2).to_string(),
            });
        }
        self
    }

    /// Renders the axes with `marks` on them. `description` is for screen readers.
    pub fn render_chart(&self, class: &str, description: &str, marks: Markup) -> Markup {
        let char_count: usize = self
            .x_labels
            .iter()
            .map(|label| label.text.chars().count())
            .sum();
        html! {
            svg class={ "plot " (class) } role="img" aria-label=(description) {
                @for label in &self.y_labels {
                    @let y = self.format_y(label.position);
                    line.grid.zero[label.position == 0.0] x1="0" x2="100%" y1=(y) y2=(y) {}
                    text.end x="-8" y=(y) dy="4" { (label.text) }
                }
                @for (index, label) in self.x_labels.iter().enumerate() {
                    @let is_optional = index % 2 == 1 && char_count > MAX_NARROW_LABEL_CHARS;
                    text.optional[is_optional] x=(self.format_x(label.position)) y="100%" dy="17" { (label.text) }
                }
                (marks)
            }
        }
    }

    /// Renders a radio button over each span of the chart before it, so selecting needs no script.
    pub fn render_selectors(&self, group_name: &str, spans: &[SelectableSpan]) -> Markup {
        html! {
            @for span in spans {
                @let start = self.to_x_percent(span.x_range.start);
                @let width = self.to_x_percent(span.x_range.end) - start;
                input type="radio" name=(group_name) aria-label=(span.description) checked[span.is_selected]
                    style={ "--start:" (Decimal(start, 2)) ";--width:" (Decimal(width, 2)) };
                p.readout aria-hidden="true" { (span.description) }
            }
        }
    }

    pub fn render_line(&self, class: &str, points: &[Point]) -> Markup {
        let mut coordinates = points.iter().map(|point| {
            format!(
                "{:.2},{:.1}",
                self.to_x_percent(point.x),
                self.to_y_percent(point.y)
            )
        });
        html! {
            @if !points.is_empty() {
                svg viewBox="0 0 100 100" preserveAspectRatio="none" {
                    polyline class=(class) points=(coordinates.join(" ")) {}
                }
            }
        }
    }

    /// Fills the area between a line and the bottom of the chart.
    pub fn render_area(&self, class: &str, points: &[Point]) -> Markup {
        let (Some(first), Some(last), Some(bottom)) =
            (points.first(), points.last(), self.y_labels.first())
        else {
            return Markup::default();
        };
        let corners = [last.x, first.x].map(|x| Point {
            x,
            y: bottom.position,
        });
        self.render_line(class, &[points, &corners].concat())
    }

    pub fn render_dot(&self, class: &str, point: Point) -> Markup {
        html! { circle class=(class) cx=(self.format_x(point.x)) cy=(self.format_y(point.y)) r="4" {} }
    }

    /// Renders a bar up from zero.
    pub fn render_bar(&self, class: &str, x_range: Range<f64>, value: f64) -> Markup {
        self.render_rectangle(
            class,
            x_range,
            self.to_y_percent(value)..self.to_y_percent(0.0),
        )
    }

    pub fn render_vertical_band(&self, class: &str, x_range: Range<f64>) -> Markup {
        self.render_rectangle(class, x_range, 0.0..100.0)
    }

    pub fn render_horizontal_band(&self, class: &str, y_range: Range<f64>) -> Markup {
        let y_percent = self.to_y_percent(y_range.end)..self.to_y_percent(y_range.start);
        self.render_rectangle(class, self.x_range.clone(), y_percent)
    }

    fn render_rectangle(&self, class: &str, x_range: Range<f64>, y_percent: Range<f64>) -> Markup {
        let width = self.to_x_percent(x_range.end) - self.to_x_percent(x_range.start);
        html! {
            rect class=(class) x=(self.format_x(x_range.start)) width=(format_percent(width))
                y=(format_percent(y_percent.start)) height=(format_percent(y_percent.end - y_percent.start)) {}
        }
    }

    /// Hatches `days`, which are sorted.
    pub fn render_unknown_days(&self, days: &[NaiveDate]) -> Markup {
        html! {
            @for run in days.chunk_by(|day, next| day.succ_opt() == Some(*next)) {
                @let range = DateRange { start: run[0], end: run[run.len() - 1] };
                (self.render_vertical_band("unknown", get_day_span(range)))
            }
        }
    }

    /// Renders a vertical line through `day` with a caption above it, if the chart includes that day.
    pub fn render_day_marker(&self, day: NaiveDate, caption: &str) -> Markup {
        let percent = self.to_x_percent(get_day_center(day));
        let x = format_percent(percent);
        html! {
            @if (0.0..=100.0).contains(&percent) {
                line.marker x1=(x) x2=(x) y1="-3" y2="100%" {}
                text.caption.end[percent > 100.0 - EDGE_PERCENT] x=(x) y="-8" { (caption) }
            }
        }
    }

    pub fn to_x_percent(&self, x: f64) -> f64 {
        to_percent(x, self.x_range.start, self.x_range.end)
    }

    /// Measured from the top, as in SVG.
    fn to_y_percent(&self, y: f64) -> f64 {
        match &self.y_labels[..] {
            [bottom, .., top] => to_percent(y, top.position, bottom.position),
            _ => 50.0,
        }
    }

    fn format_x(&self, x: f64) -> String {
        format_percent(self.to_x_percent(x))
    }

    fn format_y(&self, y: f64) -> String {
        format_percent(self.to_y_percent(y))
    }
}

/// The fill of unknown days, which a document must contain once.
pub fn render_hatch_pattern() -> Markup {
    html! {
        svg.definitions aria-hidden="true" {
            pattern #hatching width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)" {
                rect width="1.5" height="6" {}
            }
        }
    }
}

fn to_percent(value: f64, start: f64, end: f64) -> f64 {
    if start == end {
        return 50.0;
    }
    100.0 * (value - start) / (end - start)
}

fn format_percent(percent: f64) -> String {
    format!("{}%", Decimal(percent, 2))
}
