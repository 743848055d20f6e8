//! Planned and completed training as bars, by period and sport.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use dropbag_pack::activities::MissingDataReason;
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use maud::{Markup, html};

use crate::context::Context;
use crate::domain::activities::period::{Period, intersect_ranges};
use crate::error::ToolError;
use crate::report::chart::{Legend, Plot, SelectableSpan, Swatch, get_day_span};
use crate::report::components::render_card;
use crate::report::format::format_date_range;
use crate::report::measure::{ChartUnit, Measure, format_sport};
use crate::report::period::TrainingPeriod;
use crate::tools::plan::volume::Volume;

const Y_STEP_COUNT: u8 = 4;
/// The margin on each side of a bar, as a fraction of its period.
const PLANNED_BAR_MARGIN: f64 = 0.12;
const DONE_BAR_MARGIN: f64 = 0.28;

struct SportChart {
    sport: Option<Sport>,
    bars: Vec<Bar>,
    /// Past days on which the log would not show this sport.
    unknown_days: Vec<NaiveDate>,
}

/// One week, month or year of one sport.
struct Bar {
    days: DateRange,
    planned: Option<Volume>,
    done: Option<Volume>,
}

/// Returns `None` if nothing was planned or done in `requested_range`.
pub fn render_volume(
    context: &Context,
    requested_range: DateRange,
) -> Result<Option<Markup>, ToolError> {
    let Some(range) = clip_to_data(context, requested_range)? else {
        return Ok(None);
    };
    let (period, period_name) = match range.day_count() {
        ..=280 => (Period::Week, "week"),
        281..=1500 => (Period::Month, "month"),
        _ => (Period::Year, "year"),
    };
    let charts = list_charts(context, range, period)?;
    let mut bars = charts.iter().flat_map(|chart| &chart.bars);
    let has_planned = bars.clone().any(|bar| bar.planned.is_some());
    let has_done = bars.any(|bar| bar.done.is_some());
    let title = match (has_planned, has_done) {
        (true, true) => "Planned and done",
        (true, false) => "Training planned",
        (false, true) => "Training done",
        (false, false) => return Ok(None),
    };
    let mut legend = Legend::default();
    if has_planned && has_done {
        legend.add(Swatch::Block("planned"), "Planned");
        legend.add(Swatch::Block("done"), "Done");
    }
    if charts.iter().any(|chart| !chart.unknown_days.is_empty()) {
        legend.add(Swatch::Block("unknown"), "Unknown, not rest");
    }
    let body = html! {
        (legend)
        div.multiples { @for chart in &charts { (render_sport_chart(context, chart, range, period_name)) } }
    };
    let subtitle = format!(
        "{}. Select a bar for its figures.",
        format_date_range(range)
    );
    Ok(Some(render_card("volume", title, subtitle, body)))
}

/// Removes the weeks at each end of `range` that neither the plan nor the log covers.
fn clip_to_data(context: &Context, range: DateRange) -> Result<Option<DateRange>, ToolError> {
    let mut known_days = Vec::new();
    if let Some(outline) = context.store.open_plan()?.outline {
        known_days.extend([outline.first_day, outline.last_day.unwrap_or(range.end)]);
    }
    if let Some(log_range) = context.store.open_log()?.get_date_range(context.today) {
        known_days.extend([log_range.start, log_range.end]);
    }
    let (Some(&first_day), Some(&last_day)) = (known_days.iter().min(), known_days.iter().max())
    else {
        return Ok(None);
    };
    let known_weeks = DateRange {
        start: DateRange::from_week_of(first_day).start,
        end: DateRange::from_week_of(last_day).end,
    };
    Ok(intersect_ranges(range, known_weeks))
}

fn list_charts(
    context: &Context,
    range: DateRange,
    period: Period,
) -> Result<Vec<SportChart>, ToolError> {
    let mut bars_by_sport: BTreeMap<_, Vec<Bar>> = BTreeMap::new();
    for whole_period in period.list_ranges(range).into_iter().rev() {
        let Some(days) = intersect_ranges(whole_period, range) else {
            continue;
        };
        for total in TrainingPeriod::new(context, days)?.totals {
            bars_by_sport.entry(total.sport).or_default().push(Bar {
                days,
                planned: total.planned,
                done: total.actual,
            });
        }
    }
    let mut charts = Vec::new();
    for (sport, bars) in bars_by_sport {
        charts.push(SportChart {
            sport,
            bars,
            unknown_days: list_unknown_days(context, sport, range)?,
        });
    }
    Ok(charts)
}

fn list_unknown_days(
    context: &Context,
    sport: Option<Sport>,
    range: DateRange,
) -> Result<Vec<NaiveDate>, ToolError> {
    let log = context.store.open_log()?;
    let mut days = Vec::new();
    for day in range.iter_days().take_while(|&day| day < context.today) {
        match log.get_missing_data_reason(sport, day, context.today) {
            // With no log at all, the overview says so once.
            None | Some(MissingDataReason::LastDay | MissingDataReason::NoLog) => {}
            Some(_) => days.push(day),
        }
    }
    Ok(days)
}

fn render_sport_chart(
    context: &Context,
    chart: &SportChart,
    range: DateRange,
    period_name: &str,
) -> Markup {
    let volumes: Vec<Volume> = chart
        .bars
        .iter()
        .flat_map(|bar| [bar.planned, bar.done])
        .flatten()
        .collect();
    let unit = ChartUnit::new(Measure::from_volumes(&volumes), chart.sport, context.units);
    let mut values: Vec<f64> = volumes
        .iter()
        .map(|&volume| unit.get_value(volume))
        .collect();
    values.push(0.0);
    if unit.measure == Measure::Sessions {
        // Keeps the axis from being marked in half sessions.
        values.push(Y_STEP_COUNT.into());
    }
    let plot = Plot::from_days(range).with_y_axis(values, Y_STEP_COUNT);
    let marks = html! {
        (plot.render_unknown_days(&chart.unknown_days))
        @for bar in &chart.bars {
            @if let Some(planned) = bar.planned {
                (plot.render_bar("planned", inset_span(bar.days, PLANNED_BAR_MARGIN), unit.get_value(planned)))
            }
            @if let Some(done) = bar.done {
                (plot.render_bar("done", inset_span(bar.days, DONE_BAR_MARGIN), unit.get_value(done)))
            }
        }
        (plot.render_day_marker(context.today, "Today"))
    };
    let sport_name = format_sport(chart.sport);
    let unit_name = format!("{} a {period_name}", unit.name);
    html! {
        fieldset {
            legend { b { (sport_name) } " " (unit_name) }
            div.selectable {
                (plot.render_chart("low", &format!("{sport_name}, in {unit_name}"), marks))
                (plot.render_selectors(&sport_name, &list_spans(context, &chart.bars, unit.measure)))
            }
        }
    }
}

fn inset_span(days: DateRange, margin_fraction: f64) -> std::ops::Range<f64> {
    let span = get_day_span(days);
    let margin = margin_fraction * (span.end - span.start);
    span.start + margin..span.end - margin
}

/// The latest bar that has begun is selected at first.
fn list_spans(context: &Context, bars: &[Bar], measure: Measure) -> Vec<SelectableSpan> {
    let selected_index = bars
        .iter()
        .rposition(|bar| bar.days.start <= context.today)
        .unwrap_or(0);
    let mut spans = Vec::new();
    for (index, bar) in bars.iter().enumerate() {
        let mut amounts = Vec::new();
        for (volume, label) in [(bar.done, "done"), (bar.planned, "planned")] {
            if let Some(volume) = volume {
                amounts.push(format!("{} {label}", measure.format_total(volume)));
            }
        }
        spans.push(SelectableSpan {
            x_range: get_day_span(bar.days),
            description: format!("{}: {}", format_date_range(bar.days), amounts.join(", ")),
            is_selected: index == selected_index,
        });
    }
    spans
}
