//! Reads a table with a date and any of sleep, HRV, resting heart rate and weight. Other columns are not read.

use dropbag_pack::wellness::Metric;
use dropbag_values::text::format_count;
use dropbag_values::units::Units;

use super::columns::ColumnFinder;
use super::date_column::DateColumn;
use super::metric_column::MetricColumn;
use super::sample::Sample;
use crate::diagnostic::Diagnostic;
use crate::exports::column::{self, Column};
use crate::seed::redact_email_addresses;
use crate::sheet::{FileSettings, Sheet};

/// The keys of columns in the manifest.
pub const COLUMN_KEYS: [&str; 6] = ["date", "source", "sleep", "hrv", "resting_hr", "weight"];
pub const EXPECTED_HEADINGS: [&str; 5] = ["Date", "HRV", "Sleep", "Weight", "Resting HR"];

/// Returns `None` if `sheet` has no date or no metric.
pub fn read_sheet(
    sheet: &Sheet,
    settings: &FileSettings,
    units: Units,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Sample>> {
    let file_source = get_source_name(&sheet.file);
    let mut finder = ColumnFinder {
        sheet,
        settings,
        file_title: &file_source,
        diagnostics: Vec::new(),
    };
    let metric_columns = finder.find_metrics(units);
    let has_sleep = metric_columns
        .iter()
        .any(|column| column.metric == Metric::Sleep);
    let dates = finder.find_dates(has_sleep);
    let sources = finder.find_sources();
    diagnostics.append(&mut finder.diagnostics);
    let dates = dates?;
    if metric_columns.is_empty() {
        return None;
    }

    let mut samples = Vec::new();
    for line in &sheet.rows {
        if !metric_columns.iter().any(|column| column.has_value(line)) {
            continue;
        }
        let day = match dates.read_day(line) {
            Ok(day) => day,
            Err(error) => {
                let problem = format!("skipped: {}", error.problem);
                diagnostics.push(
                    Diagnostic::warning(&sheet.file, problem, error.hint).with_line(line.number),
                );
                continue;
            }
        };
        let source = sources
            .as_ref()
            .and_then(|column| column.get_text(line))
            .unwrap_or(&file_source);
        for metric_column in &metric_columns {
            match metric_column.read_sample(line, source, day) {
                Ok(sample) => samples.extend(sample),
                Err(error) => diagnostics.push(
                    metric_column
                        .columns
                        .primary
                        .report_invalid_cell(line, error),
                ),
            }
        }
    }
    diagnostics.extend(dates.column.report_assumed_year());
    diagnostics.push(explain_table(
        sheet,
        &dates,
        sources.as_ref(),
        &metric_columns,
        samples.len(),
    ));
    Some(samples)
}

/// Returns the file's stem without its date, so that "ring-2026.csv" and "ring-2027.csv" are one source.
fn get_source_name(file: &str) -> String {
    let name = redact_email_addresses(file.rsplit('/').next().unwrap_or(file));
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    let mut words = Vec::new();
    let mut is_in_date = false;
    for word in stem.split(['-', '_', ' ']).filter(|word| !word.is_empty()) {
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        is_in_date = is_number && (is_in_date || word.len() >= 4);
        // "(1)" marks a second download.
        if !is_in_date && !word.starts_with('(') {
            words.push(word);
        }
    }
    if words.is_empty() {
        "table".to_owned()
    } else {
        words.join(" ")
    }
}

fn explain_table(
    sheet: &Sheet,
    dates: &DateColumn,
    sources: Option<&Column>,
    metric_columns: &[MetricColumn],
    sample_count: usize,
) -> Diagnostic {
    let mut lines = vec![
        format_count(sample_count, "reading"),
        format!("date: {}", dates.explain()),
    ];
    let mut used_indexes = vec![dates.column.index];
    if let Some(column) = sources {
        lines.push(format!("source: {}", column.format_heading()));
        used_indexes.push(column.index);
    }
    for metric_column in metric_columns {
        lines.push(metric_column.explain());
        used_indexes.extend(metric_column.columns.list_indexes());
    }
    column::build_table_note(sheet, lines, &used_indexes)
}
