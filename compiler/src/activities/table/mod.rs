//! The one reader for activity tables: services' exports, saved API lists and logs kept by hand.
//!
//! `vocabulary`, `columns`, `refinement` and `fallback` map headings to fields. `start`, `sport`, `distance`, `duration` and `unit_system`
//! each infer what the headings leave open. `rows` builds the entries, and `explanation` reports the inferences.

mod columns;
mod distance;
mod duration;
mod duration_scale;
mod explanation;
mod fallback;
mod laps;
mod placeholder_dates;
mod refinement;
mod rejection;
mod rows;
pub mod settings;
mod sport;
mod start;
mod unit_system;
mod vendor;
mod vocabulary;
mod week_grid;
mod withings;

use std::collections::{BTreeMap, HashSet};

use chrono::NaiveDate;
use dropbag_values::dates::DateRange;
use dropbag_values::text::quote_text;
use dropbag_values::units::parse_number;
use strum::IntoEnumIterator;

use self::columns::Table;
use self::laps::Row;
use self::rejection::Rejection;
use self::rows::RowReader;
use self::settings::TableSettings;
use self::vendor::Vendor;
use self::vocabulary::Field;
use super::entry::Entry;
use super::parsed::ParsedActivities;
use crate::diagnostic::Diagnostic;
use crate::exports::archive::{FileContents, get_extension};
use crate::sheet::{self, Grid, Sheet};

/// Ten activities a day for fifty years.
const MAX_ROW_COUNT: usize = 200_000;
/// Headings that tell the header from the titles above it.
const EXPECTED_HEADINGS: [&str; 10] = [
    "Date",
    "Activity Date",
    "Activity Type",
    "Sport",
    "Type",
    "Distance",
    "Duration",
    "Miles",
    "Datum",
    "Fecha",
];
/// A skipped row between two rows that are further apart could be on any day.
const MAX_INCOMPLETE_DAYS: i64 = 21;

/// The activities of a text file or of one worksheet.
#[derive(Default)]
struct Log {
    parsed: ParsedActivities,
    /// Its rows are laps.
    has_laps: bool,
}

/// Returns the keys of columns in the manifest.
pub fn list_column_keys() -> Vec<&'static str> {
    Field::iter().map(Field::get_key).collect()
}

/// Reads delimited text, or each worksheet of a workbook.
pub fn read_table(name: &str, bytes: &[u8], settings: &TableSettings) -> ParsedActivities {
    let grids = match sheet::read_grids(name, bytes) {
        Ok(grids) => grids,
        // Most text files are not tables.
        Err(_) if get_extension(name) == "txt" => return ParsedActivities::from_unused_file(name),
        Err(error) => return ParsedActivities::from_error(error),
    };
    let has_several_worksheets = grids.len() > 1;
    let mut logs = Vec::new();
    let mut unused = ParsedActivities::from_unused_file(name);
    let mut warnings = Vec::new();
    for grid in grids {
        let worksheet = grid.worksheet.clone().filter(|_| has_several_worksheets);
        match read_grid(name, grid, worksheet.as_deref(), settings) {
            Ok(log) => logs.push(log),
            Err(Rejection::Invalid(error)) => logs.push(Log {
                parsed: ParsedActivities::from_error(error),
                has_laps: false,
            }),
            Err(rejection) => {
                warnings
                    .extend(worksheet.map(|worksheet| report_unused_worksheet(name, &worksheet)));
                if let Rejection::Unrecognised(warning) = rejection {
                    unused.unused_file_warnings.push(warning);
                }
            }
        }
    }
    if logs.is_empty() {
        return unused;
    }
    let mut parsed = combine_logs(name, logs);
    parsed.diagnostics.extend(warnings);
    parsed
}

/// A worksheet of laps details the activities of the others, so it counts only on days that they lack.
fn combine_logs(name: &str, mut logs: Vec<Log>) -> ParsedActivities {
    let get_day = |entry: &Entry| entry.start.get_instant().date_naive();
    logs.sort_by_key(|log| log.has_laps);
    let mut parsed = ParsedActivities::default();
    for mut log in logs {
        if log.has_laps {
            let days: HashSet<_> = parsed.entries.iter().map(get_day).collect();
            log.parsed
                .entries
                .retain(|entry| !days.contains(&get_day(entry)));
            if log.parsed.entries.is_empty() {
                let note = "a sheet of laps is not used, as another sheet lists their activities";
                parsed.diagnostics.push(Diagnostic::note(name, note));
                continue;
            }
        }
        parsed.append(log.parsed);
    }
    parsed
}

fn report_unused_worksheet(name: &str, worksheet: &str) -> Diagnostic {
    let problem = format!(
        "the sheet {} is not used, as it holds no activity",
        quote_text(worksheet)
    );
    Diagnostic::warning(
        name,
        problem,
        "give it columns for the date and the distance or duration, or hide it",
    )
}

fn read_grid(
    name: &str,
    grid: Grid,
    worksheet: Option<&str>,
    settings: &TableSettings,
) -> Result<Log, Rejection> {
    let mut sheet_diagnostics = Vec::new();
    let mut sheet = Sheet::from_grid(name, grid, &EXPECTED_HEADINGS, &mut sheet_diagnostics)
        .map_err(Rejection::Invalid)?;
    // Unnamed columns, such as a data frame's index, are not used anyway.
    sheet_diagnostics.retain(|diagnostic| !diagnostic.problem.contains("has no name"));
    sheet_diagnostics.extend(vendor::restore_missing_header(&mut sheet));
    sheet::resolve_repeated_headings(
        sheet.preamble.last(),
        &mut sheet.header,
        &mut sheet.rows,
        vocabulary::is_date_heading,
    );
    week_grid::unpivot_weeks(&mut sheet);
    withings::expand_data_column(&mut sheet);
    placeholder_dates::remove_placeholder_dates(&mut sheet);
    let mut headings = vendor::translate_headings(&sheet);
    let vendor = vendor::identify_vendor(&headings);
    if vendor == Vendor::PolarSession {
        vendor::isolate_polar_summary(&mut sheet, &mut headings);
        sheet_diagnostics.clear();
    }
    let whole_table = Table::new(
        &sheet,
        &headings,
        vendor,
        &settings.file,
        &mut sheet_diagnostics,
    );
    rejection::check_columns(&whole_table)?;
    if sheet.rows.len() > MAX_ROW_COUNT {
        let problem = format!("the table has over {MAX_ROW_COUNT} rows");
        return Err(Rejection::Invalid(Diagnostic::error(
            name, problem, "split it",
        )));
    }

    let mut parsed = ParsedActivities::default();
    let mut has_laps = false;
    let mut day_by_line = BTreeMap::new();
    for table in whole_table.split_by_sport() {
        let Some(reader) = RowReader::new(&table, worksheet, settings) else {
            return Err(Rejection::from_missing_date(&table));
        };
        rejection::check_rows(&reader)?;
        let rows = read_rows(&reader, &mut parsed, &mut day_by_line);
        has_laps |= laps::has_laps(&rows);
        let mut entries = laps::join_laps(rows);
        if rejection::is_sample_series(&entries) {
            return Err(Rejection::OtherTable);
        }
        for entry in &mut entries {
            worksheet
                .unwrap_or_default()
                .clone_into(&mut entry.provenance.app);
        }
        parsed.diagnostics.push(explanation::explain_table(
            &reader,
            worksheet,
            entries.len(),
        ));
        parsed
            .diagnostics
            .extend(explanation::remove_impossible_durations(
                &reader,
                &mut entries,
            ));
        parsed
            .diagnostics
            .extend(explanation::report_table_warnings(&reader, &entries));
        parsed
            .unit_assumptions
            .extend(explanation::describe_unit_assumption(&reader));
        parsed.entries.append(&mut entries);
    }
    for diagnostic in sheet_diagnostics {
        if diagnostic.is_error() {
            day_by_line.extend(diagnostic.line.map(|line| (line, None)));
            parsed.add_skipped(diagnostic);
        } else {
            parsed.diagnostics.push(diagnostic);
        }
    }
    parsed.incomplete_days = list_incomplete_days(&day_by_line);
    Ok(Log { parsed, has_laps })
}

/// Records in `day_by_line` the day of each row that is read, and `None` for each that is skipped.
fn read_rows(
    reader: &RowReader,
    parsed: &mut ParsedActivities,
    day_by_line: &mut BTreeMap<usize, Option<NaiveDate>>,
) -> Vec<Row> {
    let sheet = reader.table.sheet;
    let mut rows = Vec::new();
    for (index, line) in sheet.rows.iter().enumerate() {
        match reader.read_row(index, &mut parsed.diagnostics) {
            Ok(Some(entry)) => {
                day_by_line.insert(line.number, Some(entry.start.get_instant().date_naive()));
                let lap_cell = reader.table.get_text(Field::Lap, line);
                let lap_number = lap_cell.and_then(parse_number);
                rows.push(Row { entry, lap_number });
            }
            Ok(None) => {}
            Err(error) => {
                day_by_line.insert(line.number, None);
                parsed.add_skipped(
                    Diagnostic::from_parse_error(&sheet.file, error).with_line(line.number),
                );
            }
        }
    }
    rows
}

/// Returns the days between the neighbours of each skipped row, since a log is ordered by date.
fn list_incomplete_days(day_by_line: &BTreeMap<usize, Option<NaiveDate>>) -> Vec<NaiveDate> {
    let mut days = Vec::new();
    let mut previous_day: Option<NaiveDate> = None;
    let mut follows_skipped_row = false;
    for &day in day_by_line.values() {
        let Some(day) = day else {
            follows_skipped_row = true;
            continue;
        };
        if follows_skipped_row && let Some(previous_day) = previous_day {
            let range = DateRange {
                start: previous_day.min(day),
                end: previous_day.max(day),
            };
            if range.day_count() <= MAX_INCOMPLETE_DAYS + 2 {
                days.extend(range.iter_days());
            }
        }
        previous_day = Some(day);
        follows_skipped_row = false;
    }
    days
}
