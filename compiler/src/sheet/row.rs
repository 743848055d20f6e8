//! Rows whose cells are read by key. Each accessor reports its error and returns, so one run finds
//! every error.

use std::borrow::Cow;

use chrono::{NaiveDate, NaiveTime};
use dropbag_values::ParseError;
use dropbag_values::dates::Timestamp;
use dropbag_values::text::clean_line;
use dropbag_values::units::parse_number;

use super::cell::{is_blank, is_unknown};
use super::column_format::ColumnFormat;
use super::layout::Layout;
use super::line::Line;
use super::mapping::{MappedColumn, map_columns};
use super::settings::FileSettings;
use super::table::Sheet;
use crate::diagnostic::Diagnostic;
use crate::seed::SeedFile;

/// Opens a file whose columns are known, and parses each row. See [`Sheet::parse_rows`].
pub fn read_file<T>(
    file: &SeedFile,
    layout: &Layout,
    settings: &FileSettings,
    diagnostics: &mut Vec<Diagnostic>,
    parse_row: impl FnMut(&mut Row) -> Option<T>,
) -> Result<Vec<T>, Diagnostic> {
    let sheet = Sheet::open(file, &settings.list_headings(layout), diagnostics)?;
    Ok(sheet.parse_rows(layout, settings, diagnostics, parse_row))
}

impl Sheet {
    /// Parses each row. An invalid optional cell is left out, and a row with an invalid required
    /// cell is skipped, each with a warning. If every row is skipped, the warnings are errors.
    pub fn parse_rows<T>(
        &self,
        layout: &Layout,
        settings: &FileSettings,
        diagnostics: &mut Vec<Diagnostic>,
        mut parse_row: impl FnMut(&mut Row) -> Option<T>,
    ) -> Vec<T> {
        if self.header.cells.is_empty() {
            let hint = format!(
                "start it with a header, such as: {}",
                layout.required.join(",")
            );
            diagnostics.push(Diagnostic::warning(
                &self.file,
                "the file has no rows",
                hint,
            ));
            return Vec::new();
        }
        let Some(columns) = map_columns(self, layout, settings, diagnostics) else {
            return Vec::new();
        };
        let mut log = RowLog::default();
        let mut values = Vec::new();
        for line in &self.rows {
            let mut row = Row {
                file: &self.file,
                layout,
                settings,
                columns: &columns,
                line,
                is_valid: true,
                log: &mut log,
            };
            row.check_required_cells();
            if let Some(value) = parse_row(&mut row)
                && row.is_valid
            {
                values.push(value);
            }
        }
        if let Some(year) = log.assumed_year {
            diagnostics.push(settings.build_year_warning(&self.file, year));
        }
        for mut error in log.skipped_row_errors {
            if !values.is_empty() {
                error.problem += ", so the row is skipped";
                error = error.into_warning();
            }
            diagnostics.push(error);
        }
        diagnostics.extend(log.diagnostics);
        values
    }
}

/// What the rows of one sheet have reported.
#[derive(Default)]
struct RowLog {
    diagnostics: Vec<Diagnostic>,
    skipped_row_errors: Vec<Diagnostic>,
    assumed_year: Option<i32>,
}

/// Accessors return `None` for an empty or invalid cell. Read every cell before applying `?` to any.
pub struct Row<'a> {
    file: &'a str,
    layout: &'a Layout,
    settings: &'a FileSettings,
    columns: &'a [MappedColumn<'a>],
    line: &'a Line,
    is_valid: bool,
    log: &'a mut RowLog,
}

impl<'a> Row<'a> {
    pub fn get_line_number(&self) -> usize {
        self.line.number
    }

    /// Returns the cell as typed, on one clean line, or else the manifest's default.
    pub fn get_text(&self, key: &str) -> Option<String> {
        let Some(column) = self.find_filled_column(key) else {
            return self.settings.get_default(key);
        };
        let text = clean_line(self.line.get_cell(column.index));
        (!text.is_empty()).then_some(text)
    }

    /// Returns the unit that the manifest or the heading gives to bare numbers.
    pub fn get_unit(&self, key: &str) -> Option<&'a str> {
        self.find_filled_column(key)?.unit
    }

    pub fn get_format(&self, key: &str) -> ColumnFormat {
        match self.find_filled_column(key) {
            Some(column) => column.format,
            None => ColumnFormat::STANDALONE,
        }
    }

    /// Parses a cell with any parser. A number reaches it with a decimal point and its column's unit.
    pub fn parse_cell<T>(
        &mut self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, ParseError>,
    ) -> Option<T> {
        let text = self.get_known_text(key)?;
        self.parse_item(key, &text, parse)
    }

    /// Parses each item of "10 km|half marathon", or of a TOML or JSON array.
    pub fn parse_list<T>(
        &mut self,
        key: &str,
        mut parse: impl FnMut(&str) -> Result<T, ParseError>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for item in self
            .get_text(key)
            .unwrap_or_default()
            .split('|')
            .map(str::trim)
        {
            if !is_unknown(item) {
                values.extend(self.parse_item(key, item, &mut parse));
            }
        }
        values
    }

    pub fn parse_number(&mut self, key: &str) -> Option<f64> {
        self.parse_with_format(key, ColumnFormat::parse_number)
    }

    pub fn parse_time(&mut self, key: &str) -> Option<NaiveTime> {
        self.parse_with_format(key, ColumnFormat::parse_time)
    }

    /// Returns the date as written, whatever its time and offset.
    pub fn parse_date(&mut self, key: &str) -> Option<NaiveDate> {
        Some(self.parse_timestamp(key)?.date)
    }

    pub fn parse_timestamp(&mut self, key: &str) -> Option<Timestamp> {
        let timestamp = self.parse_with_format(key, ColumnFormat::parse_timestamp)?;
        if let Some(year) = self.get_format(key).get_assumed_year() {
            self.log.assumed_year = Some(year);
        }
        Some(timestamp)
    }

    /// Reports a cell that cannot be used. If it is required, the row is skipped.
    pub fn report_invalid_cell(&mut self, key: &str, mut error: ParseError) {
        if self.layout.required.contains(&key) {
            self.skip_row(key, error);
        } else {
            error.problem += ", so it is left out";
            self.report_warning(key, error);
        }
    }

    /// Skips the row because of this cell, as if the cell were required.
    pub fn skip_row(&mut self, key: &str, error: ParseError) {
        self.is_valid = false;
        let diagnostic = self.build_diagnostic(key, error);
        self.log.skipped_row_errors.push(diagnostic);
    }

    /// Reports an error that fails the build.
    pub fn report_error(&mut self, key: &str, error: ParseError) {
        self.is_valid = false;
        let diagnostic = self.build_diagnostic(key, error);
        self.log.diagnostics.push(diagnostic);
    }

    pub fn report_warning(&mut self, key: &str, error: ParseError) {
        let diagnostic = self.build_diagnostic(key, error);
        self.log.diagnostics.push(diagnostic.into_warning());
    }

    fn check_required_cells(&mut self) {
        for key in self.layout.required {
            if self.get_text(key).is_none() {
                let hint = format!(
                    "fill it in, or set defaults.{key} under [{}] in dropbag.toml",
                    self.settings.get_section()
                );
                self.report_invalid_cell(key, ParseError::new("the cell is empty", hint));
            }
        }
    }

    fn find_filled_column(&self, key: &str) -> Option<&'a MappedColumn<'a>> {
        self.columns
            .iter()
            .find(|column| column.key == key && !is_blank(self.line.get_cell(column.index)))
    }

    /// "TBD" is empty in an optional cell. In a required one it is left to the parser.
    fn get_known_text(&self, key: &str) -> Option<String> {
        let text = self.get_text(key)?;
        (self.layout.required.contains(&key) || !is_unknown(&text)).then_some(text)
    }

    fn parse_with_format<T>(
        &mut self,
        key: &str,
        parse: fn(ColumnFormat, &str) -> Result<T, ParseError>,
    ) -> Option<T> {
        let result = parse(self.get_format(key), &self.get_known_text(key)?);
        self.report_if_invalid(key, result)
    }

    fn parse_item<T>(
        &mut self,
        key: &str,
        text: &str,
        parse: impl FnOnce(&str) -> Result<T, ParseError>,
    ) -> Option<T> {
        let result = self
            .normalize_quantity(key, text)
            .and_then(|text| parse(&text));
        self.report_if_invalid(key, result)
    }

    fn normalize_quantity<'t>(&self, key: &str, text: &'t str) -> Result<Cow<'t, str>, ParseError> {
        let text = self.get_format(key).normalize_number(text)?;
        match self.get_unit(key) {
            Some(unit) if parse_number(&text).is_some() => Ok(format!("{text} {unit}").into()),
            _ => Ok(text),
        }
    }

    fn report_if_invalid<T>(&mut self, key: &str, result: Result<T, ParseError>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.report_invalid_cell(key, error);
                None
            }
        }
    }

    fn build_diagnostic(&self, key: &str, error: ParseError) -> Diagnostic {
        let line_number = match self.find_filled_column(key) {
            Some(column) => self.line.get_line_number(column.index),
            None => self.line.number,
        };
        let error = self.settings.locate_hint(key, error);
        Diagnostic::error(self.file, format!("`{key}`: {}", error.problem), error.hint)
            .with_line(line_number)
    }
}
