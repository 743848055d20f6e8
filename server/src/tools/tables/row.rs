//! Formats cells and rows for a response.

use std::borrow::Cow;

use chrono::Timelike;
use dropbag_pack::PackError;
use dropbag_pack::tables::{Cell, Column, ColumnType};
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Elapsed;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::store::tables::Tables;

/// Marks a row in a schema until [`expand_row_schemas`] puts a tool's columns there.
const ROW_PLACEHOLDER: &str = "a table's row";

/// Serializes as its filled cells, by column name.
pub struct Row<'a> {
    cells: Vec<(&'a str, Value)>,
    empty_columns: Vec<&'a str>,
}

impl<'a> Row<'a> {
    pub fn has_cells(&self) -> bool {
        !self.cells.is_empty()
    }

    /// For the `not_recorded` field.
    pub fn list_empty_columns(&self) -> Option<Vec<&'a str>> {
        (!self.empty_columns.is_empty()).then_some(self.empty_columns.clone())
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.cells.iter().map(|(name, value)| (name, value)))
    }
}

impl JsonSchema for Row<'_> {
    fn schema_name() -> Cow<'static, str> {
        "Row".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object", "$comment": ROW_PLACEHOLDER})
    }
}

/// Gives each row in `schema` these columns.
pub fn expand_row_schemas(schema: &mut Value, columns: &[Column]) {
    if schema["$comment"] == ROW_PLACEHOLDER {
        *schema = build_row_schema(columns);
    } else if let Value::Object(subschemas) = schema {
        for subschema in subschemas.values_mut() {
            expand_row_schemas(subschema, columns);
        }
    }
}

fn build_row_schema(columns: &[Column]) -> Value {
    let mut properties = Map::new();
    for column in columns {
        let json_type = match column.column_type {
            ColumnType::Number { unit: None } => "number",
            ColumnType::Flag => "boolean",
            _ => "string",
        };
        properties.insert(column.name.clone(), json!({"type": json_type}));
    }
    json!({"type": "object", "properties": properties})
}

#[derive(Clone, Copy)]
pub struct CellFormatter<'a> {
    pub tables: &'a Tables,
    pub zone: Tz,
}

impl CellFormatter<'_> {
    pub fn format_row(self, columns: &[Column], row_index: usize) -> Result<Row<'_>, PackError> {
        let mut row = Row {
            cells: Vec::with_capacity(columns.len()),
            empty_columns: Vec::new(),
        };
        for column in columns {
            match self.tables.read_cell(column, row_index)? {
                Some(cell) => row
                    .cells
                    .push((&column.name, self.format_as_json(column, cell)?)),
                None => row.empty_columns.push(&column.name),
            }
        }
        Ok(row)
    }

    pub fn format_as_json(self, column: &Column, cell: Cell) -> Result<Value, PackError> {
        Ok(match column.column_type {
            ColumnType::Number { unit: None } if cell.0.fract() == 0.0 => (cell.0 as i64).into(),
            ColumnType::Number { unit: None } => cell.0.into(),
            ColumnType::Flag => cell.to_flag().into(),
            _ => self.format_as_text(column, cell)?.into(),
        })
    }

    pub fn format_as_text(self, column: &Column, cell: Cell) -> Result<String, PackError> {
        Ok(match &column.column_type {
            ColumnType::Text => self.tables.read_text(cell.to_text_index())?.into_owned(),
            ColumnType::Number { unit: None } => cell.0.to_string(),
            ColumnType::Number { unit: Some(unit) } => format_with_unit(cell.0, unit),
            ColumnType::Duration => Elapsed::from_seconds(cell.0).to_string(),
            ColumnType::Flag => cell.to_flag().to_string(),
            ColumnType::Date => cell.to_date().to_string(),
            ColumnType::Time if cell.to_time().second() == 0 => {
                cell.to_time().format("%H:%M").to_string()
            }
            ColumnType::Time => cell.to_time().to_string(),
            ColumnType::DateTime => cell.to_instant().with_timezone(&self.zone).to_rfc3339(),
            ColumnType::Weekdays => cell.to_weekdays().to_string(),
        })
    }
}

fn format_with_unit(number: f64, unit: &str) -> String {
    let is_currency_symbol = ["£", "€", "$", "¥"].contains(&unit);
    let is_currency_code = unit.len() == 3 && unit.bytes().all(|byte| byte.is_ascii_uppercase());
    let sign = if number < 0.0 { "-" } else { "" };
    let mut digits = number.abs().to_string();
    // 12.5 dollars is 12.50, but a price of 0.125 keeps its last digit.
    let has_one_decimal = digits.chars().nth_back(1) == Some('.');
    if has_one_decimal && (is_currency_symbol || is_currency_code) {
        digits.push('0');
    }
    match unit {
        _ if is_currency_symbol => format!("{sign}{unit}{digits}"),
        "%" => format!("{sign}{digits}%"),
        _ => format!("{sign}{digits} {unit}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn currencies_have_two_decimals_and_symbols_come_first() {
        for (number, unit, expected) in [
            (12.5, "£", "£12.50"),
            (-3.0, "$", "-$3"),
            (0.125, "USD", "0.125 USD"),
            (7.5, "USD", "7.50 USD"),
            (80.0, "%", "80%"),
            (7.5, "kWh", "7.5 kWh"),
        ] {
            assert_eq!(format_with_unit(number, unit), expected);
        }
    }
}
