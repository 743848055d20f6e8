//! `get_wellness`.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::wellness::{HrvMethod, Metric, Series};
use dropbag_values::dates::DateRange;
use dropbag_values::text::{format_count, join_limited, quote_text};
use dropbag_values::units::{Elapsed, Formatted, Mass};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::context::Context;
use crate::domain::wellness::selection::rank_series;
use crate::domain::wellness::summary::{self, BASELINE_DAYS, BandPosition, Summary, WEEK_DAYS};
use crate::error::ToolError;
use crate::tool::pagination::{Page, Pagination};
use crate::tools::date_arguments::parse_past_bounds;

const DEFAULT_DAY_LIMIT: usize = 31;
const MAX_LISTED_SOURCES: usize = 5;
const METHOD: &str = "Recorded values. `week` is the mean of the 7 days to the range's end, and `baseline` the mean \
                      ± 0.5 SD of 60 days; for HRV, of logarithms. A position outside the band is no diagnosis.";

#[derive(Default, Deserialize, JsonSchema)]
pub struct GetWellnessRequest {
    pub start_date: Option<String>,
    /// The last day of `week`. Default: today
    pub end_date: Option<String>,
    /// One device or file. Default: for each metric, the one that covers the week best
    pub source: Option<String>,
    #[serde(flatten)]
    pub pagination: Pagination,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct GetWellnessResponse {
    pub range: DateRange,
    pub sleep: Option<MetricSummary<Formatted<Elapsed>>>,
    /// In ms.
    pub hrv: Option<MetricSummary<f64>>,
    /// In beats per minute.
    pub resting_hr: Option<MetricSummary<f64>>,
    pub weight: Option<MetricSummary<Formatted<Mass>>>,
    /// The days with a reading, the latest first.
    pub days: Vec<WellnessDay>,
    #[serde(flatten)]
    pub page: Page,
    pub method: &'static str,
    pub note: Option<String>,
    pub skipped: Option<String>,
    pub sample: Option<&'static str>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct MetricSummary<T> {
    pub source: String,
    /// Of a plain number.
    pub unit: Option<&'static str>,
    pub week: Option<T>,
    pub week_readings: usize,
    pub baseline: Option<BaselineBand<T>>,
    /// `week` minus the baseline's mean.
    pub change: Option<T>,
    /// below, within or above the baseline's band.
    pub position: Option<&'static str>,
    pub note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct BaselineBand<T> {
    pub mean: T,
    pub low: T,
    pub high: T,
    pub readings: usize,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct WellnessDay {
    pub date: NaiveDate,
    pub sleep: Option<Formatted<Elapsed>>,
    pub hrv: Option<f64>,
    pub resting_hr: Option<f64>,
    pub weight: Option<Formatted<Mass>>,
}

pub fn get_wellness(
    context: &Context,
    request: GetWellnessRequest,
) -> Result<GetWellnessResponse, ToolError> {
    let bounds = parse_past_bounds(context, &request.start_date, &request.end_date)?;
    let end = bounds.end.unwrap_or(context.today);
    let mut range = DateRange::new(
        bounds
            .start
            .unwrap_or(summary::get_window(end, WEEK_DAYS).start),
        end,
    )?;
    if range.start > context.today {
        return Err(ToolError::new(format!(
            "{} is after today; give a range that starts by {}.",
            range.start, context.today
        )));
    }
    range.end = range.end.min(context.today);
    build_response(
        context,
        range,
        request.source.as_deref(),
        request.pagination,
    )
}

/// Returns the response for the week that ends with `range`, or `None` if the pack has no wellness data.
pub fn summarize_week(
    context: &Context,
    mut range: DateRange,
) -> Result<Option<GetWellnessResponse>, ToolError> {
    if context.store.open_wellness()?.series.is_empty() || range.start > context.today {
        return Ok(None);
    }
    range.end = range.end.min(context.today);
    build_response(context, range, None, Pagination::ALL).map(Some)
}

fn build_response(
    context: &Context,
    range: DateRange,
    source: Option<&str>,
    pagination: Pagination,
) -> Result<GetWellnessResponse, ToolError> {
    let candidates = filter_by_source(&context.store.open_wellness()?.series, source)?;
    let rank = |name| {
        rank_series(
            candidates
                .iter()
                .copied()
                .filter(|series| series.metric.get_name() == name),
            range.end,
        )
    };
    let [sleep, hrv, resting_hr, weight] = ["sleep", "hrv", "resting_hr", "weight"].map(rank);
    let selected = [&sleep, &hrv, &resting_hr, &weight]
        .into_iter()
        .filter_map(|ranked| ranked.first().copied())
        .collect_vec();
    let (days, page) =
        pagination.paginate(list_days(context, &selected, range), DEFAULT_DAY_LIMIT, Ok)?;
    let mut note = None;
    if selected.is_empty() {
        note = Some(format!("There is no reading up to {}.", range.end));
    }
    Ok(GetWellnessResponse {
        range,
        sleep: summarize_metric(&sleep, range.end, |seconds| format_sleep(context, seconds)),
        hrv: summarize_metric(&hrv, range.end, round_to_tenth),
        resting_hr: summarize_metric(&resting_hr, range.end, round_to_tenth),
        weight: summarize_metric(&weight, range.end, |kilograms| {
            format_weight(context, kilograms)
        }),
        days,
        page,
        method: METHOD,
        note,
        skipped: context.get_skipped_note(SeedDirectory::Wellness)?,
        sample: context.get_sample_note(),
    })
}

/// A whole name takes precedence over part of a longer one.
fn filter_by_source<'a>(
    all_series: &'a [Series],
    source: Option<&str>,
) -> Result<Vec<&'a Series>, ToolError> {
    let Some(source) = source else {
        return Ok(all_series.iter().collect());
    };
    let requested = source.trim().to_lowercase();
    let mut matches = all_series
        .iter()
        .filter(|series| series.source.to_lowercase() == requested)
        .collect_vec();
    if matches.is_empty() {
        matches.extend(
            all_series
                .iter()
                .filter(|series| series.source.to_lowercase().contains(&requested)),
        );
    }
    if matches.is_empty() {
        let known = join_limited(
            all_series.iter().map(|series| &series.source).unique(),
            MAX_LISTED_SOURCES,
        );
        return Err(ToolError::new(format!(
            "No source is named {}; use one of: {known}.",
            quote_text(source)
        )));
    }
    Ok(matches)
}

/// Summarizes the first of `ranked`, and names the others.
fn summarize_metric<T>(
    ranked: &[&Series],
    end_date: NaiveDate,
    format: impl Fn(f64) -> T,
) -> Option<MetricSummary<T>> {
    let (series, others) = ranked.split_first()?;
    let summary = summary::summarize_series(series, end_date);
    let mut baseline = None;
    let mut change = None;
    if let Some(band) = summary.baseline {
        baseline = Some(BaselineBand {
            mean: format(band.mean),
            low: format(band.low),
            high: format(band.high),
            readings: summary.baseline_count,
        });
        change = summary
            .week_mean
            .map(|week_mean| format(week_mean - band.mean));
    }
    Some(MetricSummary {
        source: series.source.clone(),
        unit: get_unit(series.metric),
        week: summary.week_mean.map(&format),
        week_readings: summary.week_count,
        baseline,
        change,
        position: summary.get_band_position().map(get_position_name),
        note: format_note(series.metric, &summary, others),
    })
}

fn format_note(metric: Metric, summary: &Summary, other_series: &[&Series]) -> Option<String> {
    let min_counts = summary::get_min_reading_counts(metric);
    let mut sentences = Vec::new();
    if summary.week_mean.is_none()
        && let Some(latest) = summary.latest
    {
        let count = format_count(min_counts.week, "reading");
        sentences.push(format!(
            "A week needs {count}; the last is of {}.",
            latest.get_day()
        ));
    }
    if summary.baseline.is_none() {
        let (expected, actual) = (min_counts.baseline, summary.baseline_count);
        sentences.push(format!(
            "A baseline needs {expected} readings in {BASELINE_DAYS} days, and has {actual}."
        ));
    }
    if !other_series.is_empty() {
        let names = join_limited(
            other_series.iter().map(|series| format_series_name(series)),
            MAX_LISTED_SOURCES,
        );
        sentences.push(format!("Not mixed in: {names}."));
    }
    if sentences.is_empty() {
        None
    } else {
        Some(sentences.join(" "))
    }
}

fn format_series_name(series: &Series) -> String {
    match series.metric {
        Metric::Hrv(HrvMethod::Rmssd) => format!("{} (rMSSD)", series.source),
        Metric::Hrv(HrvMethod::Sdnn) => format!("{} (SDNN)", series.source),
        _ => series.source.clone(),
    }
}

fn get_unit(metric: Metric) -> Option<&'static str> {
    match metric {
        Metric::Hrv(HrvMethod::Rmssd) => Some("ms (rMSSD)"),
        Metric::Hrv(HrvMethod::Sdnn) => Some("ms (SDNN)"),
        Metric::Hrv(HrvMethod::Unspecified) => Some("ms"),
        Metric::RestingHr => Some("bpm"),
        Metric::Sleep | Metric::Weight => None,
    }
}

fn get_position_name(position: BandPosition) -> &'static str {
    match position {
        BandPosition::Below => "below",
        BandPosition::Within => "within",
        BandPosition::Above => "above",
    }
}

fn list_days(context: &Context, selected: &[&Series], range: DateRange) -> Vec<WellnessDay> {
    let mut days = BTreeMap::new();
    for series in selected {
        for reading in summary::get_readings(series, range) {
            let (date, value) = (reading.get_day(), reading.get_value());
            let day = days.entry(date).or_insert(WellnessDay {
                date,
                ..WellnessDay::default()
            });
            match series.metric {
                Metric::Sleep => day.sleep = Some(format_sleep(context, value)),
                Metric::Hrv(_) => day.hrv = Some(round_to_tenth(value)),
                Metric::RestingHr => day.resting_hr = Some(round_to_tenth(value)),
                Metric::Weight => day.weight = Some(format_weight(context, value)),
            }
        }
    }
    days.into_values().rev().collect()
}

fn format_sleep(context: &Context, seconds: f64) -> Formatted<Elapsed> {
    context.format_quantity(Elapsed::from_minutes((seconds / 60.0).round()))
}

fn format_weight(context: &Context, kilograms: f64) -> Formatted<Mass> {
    context.format_quantity(Mass::from_kilograms(kilograms))
}

fn round_to_tenth(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 10.0).round() / 10.0 + 0.0
}
