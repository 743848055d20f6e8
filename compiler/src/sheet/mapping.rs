//! Maps a sheet's headings to the keys of a layout.

use dropbag_values::text::{find_nearest_name, quote_text, suggest_name};

use super::column_format::ColumnFormat;
use super::heading::split_unit;
use super::layout::Layout;
use super::line::Line;
use super::settings::FileSettings;
use super::table::Sheet;
use crate::diagnostic::Diagnostic;

/// A column of the sheet that supplies a key.
pub struct MappedColumn<'a> {
    pub key: &'static str,
    pub heading: &'a str,
    pub index: usize,
    /// From the manifest, or from a heading like "Distance (km)".
    pub unit: Option<&'a str>,
    pub format: ColumnFormat,
}

/// Returns the columns in order of priority, or `None` if a required or declared one is missing.
pub fn map_columns<'a>(
    sheet: &'a Sheet,
    layout: &'a Layout,
    settings: &'a FileSettings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<MappedColumn<'a>>> {
    let mut mapper = Mapper {
        sheet,
        layout,
        settings,
        columns: Vec::new(),
        diagnostics: Vec::new(),
    };
    mapper.map_declared_columns();
    let unknown_indexes = mapper.map_known_headings();
    mapper.report_unknown_columns(&unknown_indexes);
    mapper.report_missing_columns(&unknown_indexes);
    // JSON often has several fields for one key, such as a website and a social media link.
    if !sheet.is_from_records() {
        mapper.report_conflicting_columns();
    }
    let is_complete = !mapper.diagnostics.iter().any(Diagnostic::is_error);
    diagnostics.extend(mapper.diagnostics);
    is_complete.then_some(mapper.columns)
}

struct Mapper<'a> {
    sheet: &'a Sheet,
    layout: &'a Layout,
    settings: &'a FileSettings,
    columns: Vec<MappedColumn<'a>>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Mapper<'a> {
    fn get_declared_heading(&self, key: &str) -> Option<&'a str> {
        self.settings.get_column(key)?.from.as_deref()
    }

    fn map_declared_columns(&mut self) {
        for key in self.layout.list_keys() {
            let Some(heading) = self.get_declared_heading(key) else {
                continue;
            };
            if let Some(index) = self.sheet.find_column(heading) {
                self.add_column(key, index);
                continue;
            }
            let problem = format!(
                "no column is headed {}, which `columns.{key}` names in dropbag.toml",
                quote_text(heading)
            );
            let hint = suggest_name(heading, self.sheet.header.get_filled_cells());
            self.report_header_error(problem, hint);
        }
    }

    /// Returns the indexes of the headings that stand for no key.
    fn map_known_headings(&mut self) -> Vec<usize> {
        let mut matches = Vec::new();
        let mut unknown_indexes = Vec::new();
        for (index, heading) in self.sheet.header.cells.iter().enumerate() {
            if heading.is_empty() || self.columns.iter().any(|column| column.index == index) {
                continue;
            }
            match self.layout.match_heading(heading) {
                Some(found) if self.get_declared_heading(found.key).is_none() => {
                    matches.push((found, index))
                }
                _ => unknown_indexes.push(index),
            }
        }
        matches.sort_by_key(|(found, _)| found.rank);
        for (found, index) in matches {
            self.add_column(found.key, index);
        }
        unknown_indexes
    }

    fn add_column(&mut self, key: &'static str, index: usize) {
        let heading = self.sheet.header.get_cell(index);
        let declared_unit = self
            .settings
            .get_column(key)
            .and_then(|column| column.unit.as_deref());
        let unit = declared_unit.or(split_unit(heading).1);
        let format = self
            .sheet
            .infer_format(index)
            .with_overrides(self.settings.get_overrides(key));
        self.columns.push(MappedColumn {
            key,
            heading,
            index,
            unit,
            format,
        });
    }

    /// A probable typo gets a warning of its own. All other unknown headings share one.
    fn report_unknown_columns(&mut self, indexes: &[usize]) {
        let Sheet { file, header, .. } = self.sheet;
        let mut other_headings = Vec::new();
        for &index in indexes {
            let heading = quote_text(header.get_cell(index));
            let Some(key) = self.find_misspelled_key(index) else {
                other_headings.push(heading);
                continue;
            };
            let problem = format!("the column {heading} is not used");
            let warning = Diagnostic::warning(file, problem, format!("did you mean `{key}`?"));
            self.diagnostics
                .push(warning.with_line(header.get_line_number(index)));
        }
        if other_headings.is_empty() {
            return;
        }
        let problem = format!("these columns are not used: {}", other_headings.join(", "));
        let hint = format!(
            "to use one, set columns.KEY = \"its heading\" under [{}] in dropbag.toml; the keys are: {}",
            self.settings.get_section(),
            self.layout.list_keys().join(", ")
        );
        self.diagnostics
            .push(Diagnostic::warning(file, problem, hint).with_line(header.number));
    }

    /// A row that fills both columns shows that there is no typo. The mere presence of the key does
    /// not, since in TOML and JSON one row can misspell what the others spell correctly.
    fn find_misspelled_key(&self, index: usize) -> Option<&'static str> {
        let key = find_nearest_name(self.sheet.header.get_cell(index), self.layout.list_keys())?;
        for column in &self.columns {
            if column.key == key
                && self
                    .iter_rows_with_both(index, column.index)
                    .next()
                    .is_some()
            {
                return None;
            }
        }
        Some(key)
    }

    fn report_missing_columns(&mut self, unknown_indexes: &[usize]) {
        for &key in self.layout.required {
            let is_mapped = self.columns.iter().any(|column| column.key == key);
            let is_declared = self.get_declared_heading(key).is_some()
                || self.settings.get_default(key).is_some();
            if is_mapped || is_declared {
                continue;
            }
            let mut setting = format!("defaults.{key} = \"a value for every row\"");
            if !unknown_indexes.is_empty() {
                setting = format!("columns.{key} = \"its heading\" or {setting}");
            }
            let hint = format!(
                "add the column, or set {setting} under [{}] in dropbag.toml",
                self.settings.get_section()
            );
            self.report_header_error(format!("the column `{key}` is missing"), hint);
        }
    }

    /// Warns if two columns for one key differ in any row.
    fn report_conflicting_columns(&mut self) {
        let mut warnings = Vec::new();
        for (position, other) in self.columns.iter().enumerate() {
            let Some(used) = self.columns[..position]
                .iter()
                .find(|used| used.key == other.key)
            else {
                continue;
            };
            let mut rows = self.iter_rows_with_both(used.index, other.index);
            let Some(row) = rows.find(|row| row.get_cell(used.index) != row.get_cell(other.index))
            else {
                continue;
            };
            let problem = format!(
                "{} and {} both give `{}`, so the second is not used",
                quote_text(used.heading),
                quote_text(other.heading),
                used.key
            );
            let hint = format!(
                "to choose, set columns.{} = \"its heading\" under [{}] in dropbag.toml",
                used.key,
                self.settings.get_section()
            );
            warnings.push(
                Diagnostic::warning(&self.sheet.file, problem, hint)
                    .with_line(row.get_line_number(other.index)),
            );
        }
        self.diagnostics.extend(warnings);
    }

    fn iter_rows_with_both(&self, first: usize, second: usize) -> impl Iterator<Item = &Line> {
        self.sheet
            .rows
            .iter()
            .filter(move |row| !row.get_cell(first).is_empty() && !row.get_cell(second).is_empty())
    }

    fn report_header_error(&mut self, problem: String, hint: String) {
        let error = Diagnostic::error(&self.sheet.file, problem, hint);
        self.diagnostics
            .push(error.with_line(self.sheet.header.number));
    }
}
