//! A declared table. Only the columns that its tools use are parsed.

use std::collections::{BTreeMap, HashMap};

use dropbag_pack::profile::Profile;
use dropbag_values::ParseError;
use dropbag_values::text::{format_count, quote_text, suggest_name};
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use super::column::{MAX_CELL_CHARS, ParsedColumn};
use super::column_names::ColumnNames;
use super::column_uses::{ColumnUse, list_column_uses};
use super::inference::RawColumn;
use super::settings::{ColumnSettings, ManifestErrors, Name, TableSettings, TypeName};
use crate::diagnostic::Diagnostic;
use crate::sheet::{FileSettings, Sheet, is_blank};

pub struct Table<'a> {
    pub sheet: &'a Sheet,
    /// The seed's zone.
    pub zone: Tz,
    names: ColumnNames<'a>,
    /// By index in the sheet.
    columns: BTreeMap<usize, ParsedColumn>,
}

impl<'a> Table<'a> {
    /// Returns `None`, with a diagnostic, if the sheet is empty.
    pub fn parse(
        name: &Name,
        sheet: &'a Sheet,
        settings: &TableSettings,
        profile: &Profile,
        errors: &mut ManifestErrors,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        if sheet.header.cells.is_empty() {
            diagnostics.push(Diagnostic::error(
                &sheet.file,
                "the table is empty",
                "give it a header and some rows",
            ));
            return None;
        }
        let parser = TableParser {
            sheet,
            settings,
            profile,
            hint_settings: FileSettings::from_section(format!("tables.{}", name.get_ref())),
            names: ColumnNames::new(&sheet.header),
            errors,
            diagnostics,
        };
        Some(parser.parse_table())
    }

    /// Returns a column that a tool uses. If there is none, that has been reported.
    pub fn get_column(&self, name: &str) -> Option<&ParsedColumn> {
        self.columns.get(&self.names.find_index(name)?)
    }

    /// "9 rows of name (text), capacity (number)".
    pub fn format_summary(&self) -> String {
        let mut parts = self.columns.values().map(describe_column).collect_vec();
        let unused_count = self.names.iter().count() - self.columns.len();
        if unused_count > 0 {
            parts.push(format!("{} left out", format_count(unused_count, "column")));
        }
        format!(
            "{} of {}",
            format_count(self.sheet.rows.len(), "row"),
            parts.join(", ")
        )
    }
}

fn describe_column(column: &ParsedColumn) -> String {
    match column.parser.type_name {
        TypeName::Choice => format!(
            "{} ({})",
            column.name,
            format_count(column.texts.len(), "choice")
        ),
        _ => format!("{} ({})", column.name, column.parser.get_column_type()),
    }
}

struct TableParser<'a, 'b> {
    sheet: &'a Sheet,
    settings: &'b TableSettings,
    profile: &'b Profile,
    /// Names the table's section of the manifest in hints.
    hint_settings: FileSettings,
    names: ColumnNames<'a>,
    errors: &'b mut ManifestErrors,
    diagnostics: &'b mut Vec<Diagnostic>,
}

impl<'a, 'b> TableParser<'a, 'b> {
    fn parse_table(mut self) -> Table<'a> {
        let declared_settings = self.declare_columns();
        let all_uses = list_column_uses(self.settings);
        let mut uses_by_index: BTreeMap<usize, Vec<&ColumnUse>> = BTreeMap::new();
        for column_use in &all_uses {
            if let Some(index) = self.require_column(column_use.column, column_use.source) {
                uses_by_index.entry(index).or_default().push(column_use);
            }
        }
        let default_settings = ColumnSettings::default();
        let mut columns = BTreeMap::new();
        for (index, uses) in uses_by_index {
            let settings = declared_settings
                .get(&index)
                .copied()
                .unwrap_or(&default_settings);
            columns.insert(index, self.parse_column(index, settings, &uses));
        }
        Table {
            sheet: self.sheet,
            zone: self.profile.zone,
            names: self.names,
            columns,
        }
    }

    /// Renames the declared columns, and returns their settings by index.
    fn declare_columns(&mut self) -> HashMap<usize, &'b ColumnSettings> {
        // All headings are found before any is renamed, so that two columns can swap names.
        let mut declarations = Vec::new();
        for (name, settings) in &self.settings.columns {
            let heading = settings.from.as_ref().unwrap_or(name);
            if let Some(index) = self.require_column(heading.get_ref(), heading) {
                declarations.push((index, name, settings));
            }
        }
        let mut settings_by_index = HashMap::new();
        for (index, name, settings) in declarations {
            if settings_by_index.insert(index, settings).is_some() {
                self.errors
                    .add(name, "this column is declared twice", "keep one of the two");
            } else if settings.from.is_some() {
                self.names.rename_column(index, name.get_ref());
            }
        }
        settings_by_index
    }

    fn require_column(&mut self, name: &str, source: &Name) -> Option<usize> {
        let index = self.names.find_index(name);
        if index.is_none() {
            let problem = format!("{} has no column {}", self.sheet.file, quote_text(name));
            self.errors.add(
                source,
                problem,
                suggest_name(name, self.names.iter().map(|(_, name)| name)),
            );
        }
        index
    }

    fn parse_column(
        &mut self,
        index: usize,
        settings: &ColumnSettings,
        uses: &[&ColumnUse],
    ) -> ParsedColumn {
        let zones = self.list_row_zones(settings.timezone.as_ref());
        let name = self.names.get_name(index);
        let get_units = |dimension| self.profile.get_units(dimension);
        let raw_column = RawColumn::new(
            name,
            self.sheet,
            index,
            settings,
            self.settings.year,
            &get_units,
        );
        let column = raw_column.infer_and_parse(uses, &zones);
        for column_use in uses {
            self.check_type(column_use, &column);
        }
        self.report_cell_errors(index, &column);
        self.report_assumed_year(&column);
        self.report_long_text(index);
        column
    }

    /// Returns each row's zone: the declared one, the one in the declared column, or the seed's.
    fn list_row_zones(&mut self, declared: Option<&Name>) -> Vec<Tz> {
        let mut zone = self.profile.zone;
        if let Some(name) = declared {
            if let Some(index) = self.names.find_index(name.get_ref()) {
                return self.parse_zone_column(index);
            }
            match Tz::parse(name.get_ref()) {
                Ok(declared_zone) => zone = declared_zone,
                Err(error) => self.errors.add_error(name, error),
            }
        }
        vec![zone; self.sheet.rows.len()]
    }

    /// Stops at the first invalid zone, since its suggestion is slow to compute.
    fn parse_zone_column(&mut self, index: usize) -> Vec<Tz> {
        let mut zones = vec![self.profile.zone; self.sheet.rows.len()];
        for (row_index, text) in self.sheet.get_column(index).enumerate() {
            if is_blank(text) {
                continue;
            }
            match Tz::parse(text) {
                Ok(zone) => zones[row_index] = zone,
                Err(error) => {
                    self.diagnostics
                        .push(self.build_cell_error(row_index, index, error));
                    break;
                }
            }
        }
        zones
    }

    fn check_type(&mut self, column_use: &ColumnUse, column: &ParsedColumn) {
        let (name, type_name) = (&column.name, column.parser.type_name);
        if column_use.accepts_type(type_name) {
            return;
        }
        let accepted_types = column_use.accepted_types;
        let problem = format!(
            "`{name}` is a {type_name} column, and this takes: {}",
            accepted_types.iter().join(", ")
        );
        let declaration = format!("`columns.{name} = {{ type = \"{}\" }}`", accepted_types[0]);
        let hint =
            format!("name another column, or declare {declaration} to see which cells do not fit");
        self.errors.add(column_use.source, problem, hint);
    }

    /// An invalid cell fails the build. An ambiguous one is left out.
    fn report_cell_errors(&mut self, index: usize, column: &ParsedColumn) {
        for cell in &column.errors {
            let error = self
                .hint_settings
                .locate_hint(&column.name, cell.error.clone());
            let mut diagnostic = self.build_cell_error(cell.row_index, index, error);
            if cell.error.is_ambiguous {
                diagnostic.problem += ", so it is left out";
                diagnostic = diagnostic.into_warning();
            }
            self.diagnostics.push(diagnostic);
        }
    }

    fn report_assumed_year(&mut self, column: &ParsedColumn) {
        if matches!(column.parser.type_name, TypeName::Date | TypeName::DateTime)
            && let Some(year) = column.parser.format.get_assumed_year()
        {
            self.diagnostics.push(
                self.hint_settings
                    .build_year_warning(&self.sheet.file, year),
            );
        }
    }

    fn report_long_text(&mut self, index: usize) {
        let mut cells = self.sheet.get_column(index);
        if let Some(row_index) = cells.position(|text| text.chars().count() > MAX_CELL_CHARS) {
            let problem = format!("text past {MAX_CELL_CHARS} characters is cut off");
            let error = ParseError::new(problem, "put long text in books/");
            self.diagnostics.push(
                self.build_cell_error(row_index, index, error)
                    .into_warning(),
            );
        }
    }

    fn build_cell_error(
        &self,
        row_index: usize,
        column_index: usize,
        error: ParseError,
    ) -> Diagnostic {
        let problem = format!("`{}`: {}", self.names.get_name(column_index), error.problem);
        let line_number = self.sheet.rows[row_index].get_line_number(column_index);
        Diagnostic::error(&self.sheet.file, problem, error.hint).with_line(line_number)
    }
}
