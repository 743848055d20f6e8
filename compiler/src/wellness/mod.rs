//! Compiles sleep, heart rate variability, resting heart rate and weight, from `wellness/` and from account exports.

pub mod apple_health;
mod columns;
mod date_column;
pub mod json;
mod metric_column;
mod reader;
pub mod sample;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::BTreeMap;

use chrono::NaiveDate;
use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::wellness::{Metric, Reading, Series, WELLNESS};
use dropbag_values::time_zone::Tz;
use dropbag_values::{ParseError, text};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use self::reader::WellnessReader;
use self::sample::Sample;
use crate::build::Build;
use crate::exports::directory;
use crate::seed::{SeedFile, redact_email_addresses};
use crate::sheet::SheetSettings;

const METRIC_NAMES: [&str; 4] = ["sleep", "hrv", "resting_hr", "weight"];
const MAX_SOURCE_CHARACTERS: usize = 60;
const FORMATS_HINT: &str = "wellness/ takes tables with a date and any of sleep, HRV, resting HR and weight, and the \
                            exports of Garmin, Apple Health, Polar and intervals.icu";

/// The manifest's `[wellness]` section.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    /// The metrics to pack. The default is all.
    #[schemars(with = "Option<serde_json::Value>")]
    metrics: Option<Vec<Spanned<String>>>,
    /// Settings for single tables.
    files: SheetSettings,
}

/// `samples` are those of the account exports in `activities/`.
pub fn compile(build: &mut Build, mut samples: Vec<Sample>) {
    let section: Section = build.take_settings("wellness").unwrap_or_default();
    let settings = build.check_sheet_settings(
        section.files,
        "wellness.files",
        SeedDirectory::Wellness,
        &table::COLUMN_KEYS,
    );
    let (zone, units) = (build.profile.zone, build.profile.units);
    let create_reader = |file: &SeedFile| WellnessReader {
        zone,
        units,
        file_settings: settings.for_file(file),
    };
    let parsed =
        directory::read_directory(build, SeedDirectory::Wellness, create_reader, FORMATS_HINT);
    build.diagnostics.extend(parsed.diagnostics);
    samples.extend(parsed.samples);
    if let Some(names) = section.metrics {
        validate_metric_names(build, &names);
        samples.retain(|sample| {
            names
                .iter()
                .any(|name| name.get_ref() == sample.metric.get_name())
        });
    }
    if samples.is_empty() {
        return;
    }
    build.add_summary(build_summary(&samples, parsed.skipped_count));
    build.pack.put_record(WELLNESS, &build_series(samples));
}

/// Returns how many readings a fetched list holds, if it can be read.
pub fn count_fetched_readings(text: &str, zone: Tz) -> Result<usize, ParseError> {
    match json::read_export("", text, zone) {
        Ok(samples) => Ok(samples.len()),
        Err(error) => Err(ParseError::new(error.problem, error.hint)),
    }
}

fn validate_metric_names(build: &mut Build, names: &[Spanned<String>]) {
    for name in names {
        if !METRIC_NAMES.contains(&name.get_ref().as_str()) {
            let hint = text::suggest_name(name.get_ref(), METRIC_NAMES);
            let error = ParseError::invalid_value(name.get_ref(), "a wellness metric", hint);
            build
                .diagnostics
                .push(build.manifest.build_error(name.span(), error));
        }
    }
}

fn build_summary(samples: &[Sample], skipped_count: usize) -> DirectorySummary {
    let days = samples
        .iter()
        .map(|sample| sample.day)
        .sorted()
        .dedup()
        .collect_vec();
    let metrics = samples
        .iter()
        .map(|sample| sample.metric)
        .sorted()
        .map(Metric::get_name)
        .dedup()
        .join(", ");
    let text = format!("{} with {metrics}", text::format_count(days.len(), "day"));
    let mut summary = DirectorySummary::new(SeedDirectory::Wellness, text);
    summary.skipped = skipped_count;
    summary.first_day = days.first().copied();
    summary.last_day = days.last().copied();
    summary
}

/// Groups `samples` by metric and source, with one reading a day.
fn build_series(samples: Vec<Sample>) -> Vec<Series> {
    let mut groups: BTreeMap<(Metric, String), BTreeMap<NaiveDate, Vec<f64>>> = BTreeMap::new();
    for sample in samples {
        let values_by_day = groups.entry((sample.metric, sample.source)).or_default();
        values_by_day
            .entry(sample.day)
            .or_default()
            .push(sample.value);
    }
    let mut all_series = Vec::new();
    for ((metric, source), values_by_day) in groups {
        let readings = values_by_day
            .iter()
            .map(|(&day, values)| Reading::new(day, combine_values(metric, values)));
        let source = text::truncate_text(
            &text::clean_line(&redact_email_addresses(&source)),
            MAX_SOURCE_CHARACTERS,
        );
        all_series.push(Series {
            metric,
            source,
            readings: readings.collect(),
        });
    }
    all_series
}

/// Of several sleeps on one day, the longest is the night's. Other values are averaged.
fn combine_values(metric: Metric, values: &[f64]) -> f64 {
    if metric == Metric::Sleep {
        return values.iter().copied().fold(0.0, f64::max);
    }
    values.iter().sum::<f64>() / values.len() as f64
}
