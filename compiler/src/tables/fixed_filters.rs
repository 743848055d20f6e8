//! A tool's `only` key, which selects its rows at build time.

use dropbag_pack::tables::{Cell, build_search_key};
use dropbag_values::ParseError;
use dropbag_values::text::suggest_name;
use dropbag_values::time_zone::Tz;
use itertools::Itertools;
use toml::Value;

use super::column::ParsedColumn;
use super::settings::{ManifestErrors, ToolSettings, sort_by_position, to_list};
use super::table::Table;
use crate::sheet::format_as_cell;

pub struct RowSelection {
    pub row_indexes: Vec<usize>,
    /// The filters in words, if there are any.
    pub description: Option<String>,
}

pub fn select_rows(
    tool: &ToolSettings,
    table: &Table,
    errors: &mut ManifestErrors,
) -> RowSelection {
    let mut row_indexes = (0..table.sheet.rows.len()).collect_vec();
    let mut clauses = Vec::new();
    for (name, value) in sort_by_position(&tool.only) {
        let Some(column) = table.get_column(name.get_ref()) else {
            continue;
        };
        let mut filter = FixedFilter {
            column,
            zone: table.zone,
            row_indexes: &mut row_indexes,
        };
        let result = match value {
            Value::Table(bounds) => filter.apply_bounds(bounds),
            values => filter.apply_values(to_list(values)),
        };
        match result {
            Ok(clause) => clauses.push(format!("{} is {clause}", column.name)),
            Err(error) => errors.add_error(name, error),
        }
    }
    let description =
        (!clauses.is_empty()).then_some(format!("Rows where {}.", clauses.join(" and ")));
    RowSelection {
        row_indexes,
        description,
    }
}

/// Each `apply_` method removes rows, and returns its condition in words.
struct FixedFilter<'a> {
    column: &'a ParsedColumn,
    zone: Tz,
    row_indexes: &'a mut Vec<usize>,
}

impl FixedFilter<'_> {
    fn apply_bounds(&mut self, bounds: &toml::Table) -> Result<String, ParseError> {
        let mut clauses = Vec::new();
        for (key, value) in bounds {
            let bound = self.parse_value(value)?;
            match key.as_str() {
                "at_least" => self.retain_rows(|cell| cell >= bound),
                "at_most" => self.retain_rows(|cell| cell <= bound),
                _ => {
                    return Err(ParseError::invalid_value(
                        key,
                        "a bound",
                        suggest_name(key, ["at_least", "at_most"]),
                    ));
                }
            }
            let mut clause = format!("{} {}", key.replace('_', " "), format_as_cell(value));
            if let Some(unit) = &self.column.parser.unit
                && !value.is_str()
            {
                clause += &format!(" {unit}");
            }
            clauses.push(clause);
        }
        Ok(clauses.join(" and "))
    }

    fn apply_values(&mut self, values: &[Value]) -> Result<String, ParseError> {
        if self.column.texts.is_empty() {
            let cells: Vec<Cell> = values
                .iter()
                .map(|value| self.parse_value(value))
                .try_collect()?;
            self.retain_rows(|cell| cells.contains(&cell));
        } else {
            let matches = self.match_texts(values);
            self.retain_rows(|cell| matches[cell.to_text_index()]);
        }
        Ok(values.iter().map(format_as_cell).join(" or "))
    }

    /// Returns, for each of the column's texts, whether one of its items is among `values`.
    fn match_texts(&self, values: &[Value]) -> Vec<bool> {
        let value_keys = values
            .iter()
            .map(|value| build_search_key(&format_as_cell(value)))
            .collect_vec();
        let mut matches = Vec::new();
        for text in &self.column.texts {
            let text_key = build_search_key(text);
            matches.push(
                value_keys
                    .iter()
                    .any(|value_key| text_key.contains(value_key)),
            );
        }
        matches
    }

    fn parse_value(&self, value: &Value) -> Result<Cell, ParseError> {
        self.column
            .parser
            .to_manifest_parser()
            .parse_cell(&format_as_cell(value), self.zone)
    }

    fn retain_rows(&mut self, is_match: impl Fn(Cell) -> bool) {
        self.row_indexes
            .retain(|&index| self.column.cells[index].is_some_and(&is_match));
    }
}
