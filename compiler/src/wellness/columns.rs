//! Finds the columns of a wellness table.

use dropbag_pack::wellness::Metric;
use dropbag_values::units::Units;

use super::date_column::DateColumn;
use super::metric_column::{MetricColumn, ValueColumns};
use super::vocabulary::{
    DEEP_SLEEP_HEADINGS, LIGHT_SLEEP_HEADINGS, METRIC_HEADINGS, REM_SLEEP_HEADINGS,
    SOURCE_HEADINGS, UNIT_HEADINGS, WAKE_DATE_HEADINGS, get_generic_headings, is_metric_heading,
};
use crate::diagnostic::Diagnostic;
use crate::exports::column::{self, Column, DATE_HEADINGS};
use crate::exports::heading::Heading;
use crate::sheet::{FileSettings, Sheet};

pub struct ColumnFinder<'a> {
    pub sheet: &'a Sheet,
    pub settings: &'a FileSettings,
    /// The file's name, without its extension and date.
    pub file_title: &'a str,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> ColumnFinder<'a> {
    pub fn find_metrics(&mut self, units: Units) -> Vec<MetricColumn<'a>> {
        let mut metric_columns = Vec::new();
        let mut used_indexes = Vec::new();
        for (metric, headings) in METRIC_HEADINGS {
            let Some(columns) = self.find_values(metric, headings) else {
                continue;
            };
            if used_indexes.contains(&columns.primary.index) {
                continue;
            }
            used_indexes.push(columns.primary.index);
            match MetricColumn::new(metric, columns, self.sheet, units) {
                Ok(metric_column) => metric_columns.push(metric_column),
                Err(error) => self
                    .diagnostics
                    .push(Diagnostic::from_parse_error(&self.sheet.file, error).into_warning()),
            }
        }
        metric_columns
    }

    pub fn find_dates(&mut self, has_sleep: bool) -> Option<DateColumn<'a>> {
        let candidates = [
            self.find_declared("date"),
            self.find_by_heading("date", WAKE_DATE_HEADINGS)
                .filter(|_| has_sleep),
            self.find_by_heading("date", DATE_HEADINGS),
            column::find_date_column(self.sheet, self.settings),
        ];
        for column in candidates.into_iter().flatten() {
            let cells = self.sheet.get_column(column.index);
            if let Some(dates) = DateColumn::new(column, cells) {
                return Some(dates);
            }
        }
        None
    }

    pub fn find_sources(&mut self) -> Option<Column<'a>> {
        self.find_declared("source")
            .or_else(|| self.find_by_heading("source", SOURCE_HEADINGS))
    }

    fn find_values(&mut self, metric: Metric, headings: &str) -> Option<ValueColumns<'a>> {
        let key = metric.get_name();
        let mut primary = self
            .find_declared(key)
            .or_else(|| self.find_first(key, |text| is_metric_heading(text, headings)));
        if primary.is_none() && is_metric_heading(self.file_title, headings) {
            primary = self.find_by_heading(key, get_generic_headings(metric));
        }
        if primary.is_none() && metric == Metric::Sleep {
            return self.find_sleep_stages();
        }
        let mut columns = ValueColumns::new(primary?);
        if metric == Metric::Weight {
            columns.units = self.find_by_heading(key, UNIT_HEADINGS);
        }
        Some(columns)
    }

    /// Older devices do not measure REM sleep.
    fn find_sleep_stages(&self) -> Option<ValueColumns<'a>> {
        let key = Metric::Sleep.get_name();
        let mut columns = ValueColumns::new(self.find_by_heading(key, LIGHT_SLEEP_HEADINGS)?);
        columns
            .addends
            .push(self.find_by_heading(key, DEEP_SLEEP_HEADINGS)?);
        if let Some(rem) = self.find_by_heading(key, REM_SLEEP_HEADINGS)
            && !rem.list_sample_cells().is_empty()
        {
            columns.addends.push(rem);
        }
        Some(columns)
    }

    /// Returns the column that the manifest names for `key`.
    fn find_declared(&mut self, key: &'static str) -> Option<Column<'a>> {
        let index =
            column::find_declared_column(self.sheet, self.settings, key, &mut self.diagnostics)?;
        Some(self.create_column(key, index))
    }

    fn find_by_heading(&self, key: &'static str, headings: &str) -> Option<Column<'a>> {
        self.find_first(key, |text| Heading::parse(text).is_any(headings))
    }

    fn find_first(&self, key: &'static str, is_match: impl Fn(&str) -> bool) -> Option<Column<'a>> {
        let index = self
            .sheet
            .header
            .cells
            .iter()
            .position(|text| is_match(text))?;
        Some(self.create_column(key, index))
    }

    fn create_column(&self, key: &'static str, index: usize) -> Column<'a> {
        let unit = Heading::parse(self.sheet.header.get_cell(index)).unit;
        Column::new(self.sheet, self.settings, key, index, unit)
    }
}
