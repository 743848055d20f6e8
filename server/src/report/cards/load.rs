//! Fitness, fatigue and form, and where the plan takes them.

use chrono::NaiveDate;
use dropbag_values::dates::DateRange;
use maud::{Markup, html};

use crate::context::Context;
use crate::domain::analysis::series::{Basis, LoadDay, LoadSeries};
use crate::report::chart::{Legend, Plot, Point, Swatch, get_day_center};
use crate::report::components::{render_card, render_figure, render_notes, render_user_text};
use crate::report::format::{format_long_date, format_short_date};
use crate::tools::activities::quantities::round_to_tenth;
use crate::tools::analysis::get_training_load::{
    GetTrainingLoadResponse, LoadSnapshot, ProjectionSummary,
};

/// Beyond this a day is narrower than a line, so weekly means are drawn.
const MAX_DAILY_POINTS: usize = 550;
/// In percent of a chart's width. Two captions nearer than this would overlap on a phone.
const MIN_CAPTION_GAP: f64 = 30.0;

pub fn render_load(context: &Context, response: &GetTrainingLoadResponse) -> Markup {
    let projection = response.projection.as_ref();
    let cautions = response
        .cautions
        .iter()
        .map(|caution| Some(caution.as_str()));
    let other_notes = [
        response.attribution.as_deref(),
        response.skipped.as_deref(),
        response.sample,
    ];
    let body = html! {
        @if let Some(latest) = &response.latest {
            (render_figures(&response.series, latest, projection))
            @if let Some(charts) = LoadCharts::new(context, response, latest.date) { (charts.render_charts()) }
        }
        (render_notes(cautions.chain(other_notes)))
        @if let Some(formula) = &response.formula {
            details.notes {
                summary { "How this is worked out" }
                (render_notes([Some(formula.as_str()), projection.map(|projection| projection.assumes.as_str())]))
            }
        }
    };
    let subtitle = response
        .latest
        .as_ref()
        .map(|latest| format!("As of {}", format_long_date(latest.date)));
    render_card(
        "load",
        "Fitness, fatigue and form",
        subtitle.unwrap_or_default(),
        body,
    )
}

/// A day's form is from before its training, and its fitness and fatigue from after. So each form
/// is shown with the two figures whose difference it is.
fn render_figures(
    series: &LoadSeries,
    latest: &LoadSnapshot,
    projection: Option<&ProjectionSummary>,
) -> Markup {
    let ramp = latest.weekly_ramp.map(|ramp| format!("{ramp:+} in a week"));
    let previous_day = latest.date.pred_opt().and_then(|date| series.get_day(date));
    let next_form = round_to_tenth(latest.fitness - latest.fatigue);
    html! {
        dl.figures {
            (render_figure("Fitness", latest.fitness, ramp.as_deref().unwrap_or("long-term load")))
            (render_figure("Fatigue", latest.fatigue, "recent load"))
            (render_figure("Form after that day", format!("{next_form:+}"), "fitness less fatigue; above zero is fresh"))
            @if let Some(day) = previous_day {
                (render_figure("Form that morning", format!("{:+}", latest.form), format_difference(day.fitness, day.fatigue)))
            }
            @if let Some(projection) = projection {
                @let remark = html! {
                    (format_difference(projection.fitness, projection.fatigue)) ", on " (format_short_date(projection.date))
                    @if let Some(race) = &projection.race { ": " (render_user_text(race)) }
                };
                (render_figure("Projected form", format!("{:+}", projection.form), remark))
            }
        }
    }
}

fn format_difference(fitness: f64, fatigue: f64) -> String {
    format!(
        "fitness {} less fatigue {}",
        round_to_tenth(fitness),
        round_to_tenth(fatigue)
    )
}

struct LoadCharts<'a> {
    range: DateRange,
    days: &'a [LoadDay],
    unknown_days: Vec<NaiveDate>,
    projection: Option<&'a ProjectionSummary>,
    today: NaiveDate,
}

/// Consecutive days of one basis.
struct Segment {
    class: &'static str,
    points: Vec<Point>,
}

impl<'a> LoadCharts<'a> {
    /// Returns `None` if the range has no day to draw.
    fn new(
        context: &Context,
        response: &'a GetTrainingLoadResponse,
        latest_date: NaiveDate,
    ) -> Option<Self> {
        let projection = response.projection.as_ref();
        let end = projection.map_or(latest_date, |projection| projection.date);
        let days = response.series.get_days(DateRange {
            start: response.range.start,
            end,
        });
        let range = DateRange {
            start: days.first()?.date,
            end,
        };
        let unknown_days = days
            .iter()
            .filter(|day| day.basis == Basis::Unknown)
            .map(|day| day.date)
            .collect();
        Some(Self {
            range,
            days,
            unknown_days,
            projection,
            today: context.today,
        })
    }

    fn render_charts(&self) -> Markup {
        let mut legend = Legend::default();
        legend.add(Swatch::Line("fitness"), "Fitness");
        legend.add(Swatch::Line("fatigue"), "Fatigue");
        if self.projection.is_some() {
            legend.add(Swatch::Line("fitness estimated"), "Projected from the plan");
        }
        if !self.unknown_days.is_empty() {
            legend.add(Swatch::Block("unknown"), "Unknown, not rest");
        }
        html! {
            (legend)
            figure {
                figcaption {
                    b { "Fitness and fatigue" } " load a day"
                    @if self.days.len() > MAX_DAILY_POINTS { ", averaged by week" }
                }
                (self.render_fitness_chart())
            }
            figure { figcaption { b { "Form" } " each morning" } (self.render_form_chart()) }
        }
    }

    fn render_fitness_chart(&self) -> Markup {
        let values = self
            .days
            .iter()
            .flat_map(|day| [0.0, day.fitness, day.fatigue]);
        let plot = Plot::from_days(self.range).with_y_axis(values, 6);
        let fitness_segments = self.list_segments(|day| day.fitness);
        let marks = html! {
            (plot.render_unknown_days(&self.unknown_days))
            @for segment in &fitness_segments { (plot.render_area(&format!("area {}", segment.class), &segment.points)) }
            (render_segments(&plot, "fatigue", &self.list_segments(|day| day.fatigue)))
            (render_segments(&plot, "fitness", &fitness_segments))
            (plot.render_day_marker(self.today, if self.is_today_near_target(&plot) { "" } else { "Today" }))
            @if let Some(projection) = self.projection {
                @let caption = if projection.race.is_some() { "Race day".to_owned() } else { format_short_date(projection.date) };
                (plot.render_day_marker(projection.date, &caption))
                (plot.render_dot("point estimated", Point::from_day(projection.date, projection.fitness)))
            }
        };
        plot.render_chart("tall", "Fitness and fatigue by day", marks)
    }

    fn render_form_chart(&self) -> Markup {
        let target = self
            .projection
            .map(|projection| Point::from_day(projection.date, projection.form));
        let values = self
            .days
            .iter()
            .map(|day| day.form)
            .chain(target.map(|point| point.y))
            .chain([0.0]);
        let plot = Plot::from_days(self.range).with_y_axis(values, 4);
        let marks = html! {
            (plot.render_unknown_days(&self.unknown_days))
            (render_segments(&plot, "form", &self.list_segments(|day| day.form)))
            (plot.render_day_marker(self.today, if self.is_today_near_target(&plot) { "Today" } else { "" }))
            @if let (Some(target), Some(last_day)) = (target, self.days.last()) {
                (plot.render_line("form estimated", &[Point::from_day(last_day.date, last_day.form), target]))
                (plot.render_dot("point form estimated", target))
            }
        };
        plot.render_chart("low", "Form by day", marks)
    }

    fn is_today_near_target(&self, plot: &Plot) -> bool {
        let Some(projection) = self.projection else {
            return false;
        };
        plot.to_x_percent(get_day_center(projection.date))
            - plot.to_x_percent(get_day_center(self.today))
            < MIN_CAPTION_GAP
    }

    /// Adjacent segments share a point. Unknown days leave a gap.
    fn list_segments(&self, get_value: fn(&LoadDay) -> f64) -> Vec<Segment> {
        let days_per_point = if self.days.len() > MAX_DAILY_POINTS {
            7
        } else {
            1
        };
        let mut segments = Vec::new();
        let mut previous_point = None;
        for days in self.days.chunk_by(|day, next| day.basis == next.basis) {
            let class = match days[0].basis {
                Basis::Recorded => "recorded",
                Basis::Projected => "estimated",
                Basis::Unknown => {
                    previous_point = None;
                    continue;
                }
            };
            let mut points = Vec::from_iter(previous_point);
            for chunk in days.chunks(days_per_point) {
                let mean = chunk.iter().map(get_value).sum::<f64>() / chunk.len() as f64;
                points.push(Point::from_day(chunk[chunk.len() / 2].date, mean));
            }
            previous_point = points.last().copied();
            segments.push(Segment { class, points });
        }
        segments
    }
}

fn render_segments(plot: &Plot, line_class: &str, segments: &[Segment]) -> Markup {
    html! { @for segment in segments { (plot.render_line(&format!("{line_class} {}", segment.class), &segment.points)) } }
}
