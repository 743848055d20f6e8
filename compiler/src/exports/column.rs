//! A column of a log's table, with the manifest's settings for it applied.

use std::borrow::Cow;

use dropbag_values::ParseError;
use dropbag_values::dates::{DateOrder, Timestamp};
use dropbag_values::text::{join_limited, quote_text};
use dropbag_values::units::parse_number;

use super::heading::Unit;
use crate::diagnostic::Diagnostic;
use crate::sheet::{self, ColumnFormat, FileSettings, Line, Sheet};

/// How many cells are examined to tell what a column holds.
const SAMPLE_SIZE: usize = 40;

/// The headings, in lower case with no separators, of a column that may hold each row's date.
pub const DATE_HEADINGS: &str = "date day datetime timestamp start starttime startdate startdatetime starttimestamp \
    startedat when dt calendardate datum fecha data dato dia jour tag paiva paivamaara tarih tarikh tanggal дата \
    日付 日期 날짜 ημερομηνία";

#[derive(Clone)]
pub struct Column<'a> {
    sheet: &'a Sheet,
    settings: &'a FileSettings,
    /// Its name in the manifest.
    pub key: &'static str,
    pub index: usize,
    pub unit: Unit,
    pub format: ColumnFormat,
}

impl<'a> Column<'a> {
    /// The manifest's unit replaces `heading_unit`.
    pub fn new(
        sheet: &'a Sheet,
        settings: &'a FileSettings,
        key: &'static str,
        index: usize,
        heading_unit: Unit,
    ) -> Self {
        let mut unit = heading_unit;
        if let Some(column) = settings.get_column(key)
            && let Some(text) = &column.unit
        {
            unit = Unit::parse(text);
        }
        let format = sheet
            .infer_format(index)
            .with_overrides(settings.get_overrides(key));
        Self {
            sheet,
            settings,
            key,
            index,
            unit,
            format,
        }
    }

    /// Returns this column with `year` for its dates that have none.
    pub fn with_year(&self, year: i32) -> Self {
        let overrides = sheet::FormatOverrides {
            year: Some(year),
            ..Default::default()
        };
        Self {
            format: self.format.with_overrides(overrides),
            ..self.clone()
        }
    }

    /// Returns the heading in quotes, or the column's number if it has none.
    pub fn format_heading(&self) -> String {
        match self.sheet.header.get_cell(self.index) {
            "" => format!("column {}", self.index + 1),
            heading => quote_text(heading),
        }
    }

    /// Returns `None` if the cell is empty, or holds a placeholder such as `--:--`.
    pub fn get_text<'l>(&self, line: &'l Line) -> Option<&'l str> {
        get_cell_text(line, self.index)
    }

    /// Returns the first cells that are not empty.
    pub fn list_sample_cells(&self) -> Vec<&'a str> {
        list_sample_cells(self.sheet, self.index)
    }

    /// Returns true if over half of the sampled cells pass `is_match`.
    pub fn is_mostly(&self, is_match: impl Fn(&str) -> bool) -> bool {
        let cells = self.list_sample_cells();
        2 * cells.iter().filter(|cell| is_match(cell)).count() > cells.len()
    }

    /// Returns true if it holds dates, even if their order or year is unknown.
    pub fn has_dates(&self) -> bool {
        let formats = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| {
            let overrides = sheet::FormatOverrides {
                order: Some(order),
                year: Some(2000),
                ..Default::default()
            };
            self.format.with_overrides(overrides)
        });
        self.is_mostly(|cell| {
            self.parse_timestamp(cell).is_ok()
                || formats
                    .iter()
                    .any(|format| format.parse_timestamp(&remove_zone_name(cell)).is_ok())
        })
    }

    pub fn parse_timestamp(&self, cell: &str) -> Result<Timestamp, ParseError> {
        self.format
            .parse_timestamp(&remove_zone_name(cell))
            .map_err(|error| self.settings.locate_hint(self.key, error))
    }

    pub fn parse_number(&self, cell: &str) -> Result<f64, ParseError> {
        self.format
            .parse_number(cell)
            .map_err(|error| self.settings.locate_hint(self.key, error))
    }

    /// Says, for a hint, where `setting` goes in the manifest.
    pub fn format_setting(&self, setting: &str) -> String {
        self.settings.format_column_key(self.key, setting)
    }

    /// Describes a column of dates, with the evidence for their order.
    pub fn explain_dates(&self) -> String {
        let heading = self.format_heading();
        let is_declared = self.settings.get_overrides(self.key).order.is_some();
        match self.format.get_date_order() {
            Some(order) if is_declared => format!("{heading}, {order}, as the manifest says"),
            Some(order) => format!("{heading}, {order}, as a day over 12 shows"),
            None => heading,
        }
    }

    /// Warns if the dates have no year, and only their weekdays suggested one.
    pub fn report_assumed_year(&self) -> Option<Diagnostic> {
        let year = self.format.get_assumed_year()?;
        let problem = format!(
            "the dates have no year, and are taken to be in {year}, which fits their weekdays"
        );
        let hint = format!(
            "set year = {year} under [{}] in dropbag.toml",
            self.settings.get_section()
        );
        Some(Diagnostic::warning(&self.sheet.file, problem, hint))
    }

    /// Warns that the cell of `line` is left out, while the rest of its row is kept.
    pub fn report_invalid_cell(&self, line: &Line, error: ParseError) -> Diagnostic {
        let problem = format!("{}, so this row has no {}", error.problem, self.key);
        Diagnostic::warning(&self.sheet.file, problem, error.hint).with_line(line.number)
    }
}

/// Removes the zone from "12:57 (EST)" or "12:57 CEST". Such names are ambiguous, and the time is the local one anyway.
fn remove_zone_name(cell: &str) -> Cow<'_, str> {
    if !cell.contains(':') {
        return cell.into();
    }
    if let Some((timestamp, name)) = cell
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once(" ("))
    {
        return match name {
            "UTC" => format!("{timestamp} UTC").into(),
            _ => timestamp.into(),
        };
    }
    let is_abbreviation = |name: &str| {
        name != "GMT" && name.ends_with('T') && name.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    match cell.rsplit_once(' ') {
        Some((timestamp, name)) if is_abbreviation(name) => timestamp.into(),
        _ => cell.into(),
    }
}

pub fn get_cell_text(line: &Line, index: usize) -> Option<&str> {
    let cell = line.get_cell(index);
    let is_placeholder = cell.trim_matches(['-', ':', '.', ',', '"']).is_empty()
        || cell == "None"
        || cell.ends_with(":NaN");
    if is_placeholder || sheet::is_unknown(cell) {
        return None;
    }
    Some(cell)
}

pub fn list_sample_cells(sheet: &Sheet, index: usize) -> Vec<&str> {
    sheet
        .rows
        .iter()
        .filter_map(|line| get_cell_text(line, index))
        .take(SAMPLE_SIZE)
        .collect()
}

/// Returns the index of the column that the manifest names for `key`. A heading that is absent is a warning.
pub fn find_declared_column(
    sheet: &Sheet,
    settings: &FileSettings,
    key: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<usize> {
    let heading = settings.get_column(key)?.from.as_ref()?;
    let index = sheet.find_column(heading);
    if index.is_none() {
        let problem = format!("no column is headed {}", quote_text(heading));
        let hint = format!("correct {}", settings.format_column_key(key, "`from`"));
        diagnostics.push(Diagnostic::warning(&sheet.file, problem, hint));
    }
    index
}

/// Returns the first column whose cells are written as dates, for a table whose date heading is unknown.
pub fn find_date_column<'a>(sheet: &'a Sheet, settings: &'a FileSettings) -> Option<Column<'a>> {
    const MAX_SEARCHED_COLUMNS: usize = 16;
    for index in 0..sheet.header.cells.len().min(MAX_SEARCHED_COLUMNS) {
        let column = Column::new(sheet, settings, "date", index, Unit::default());
        // Any number of five digits could be a spreadsheet's count of days.
        if column.is_mostly(|cell| parse_number(cell).is_none()) && column.has_dates() {
            return Some(column);
        }
    }
    None
}

/// Returns the note that `check` shows for a table: `lines`, and then the columns that are not used.
pub fn build_table_note(
    sheet: &Sheet,
    mut lines: Vec<String>,
    used_indexes: &[usize],
) -> Diagnostic {
    const MAX_LISTED_COLUMNS: usize = 6;
    let mut unused_headings = Vec::new();
    for (index, heading) in sheet.header.cells.iter().enumerate() {
        if !heading.is_empty() && !used_indexes.contains(&index) {
            unused_headings.push(quote_text(heading));
        }
    }
    if !unused_headings.is_empty() {
        lines.push(format!(
            "not used: {}",
            join_limited(unused_headings, MAX_LISTED_COLUMNS)
        ));
    }
    Diagnostic::note(&sheet.file, lines.join("\n").replace('\n', "\n    "))
}

/// Returns the middle of `values`, or `None` if there are none.
pub fn compute_median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
