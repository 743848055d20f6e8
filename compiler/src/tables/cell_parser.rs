//! Parses one cell as one type.

use chrono::{NaiveDate, NaiveTime};
use dropbag_pack::tables::{Cell, ColumnType};
use dropbag_values::ParseError;
use dropbag_values::dates::Weekdays;
use dropbag_values::flag::parse_flag;
use dropbag_values::time_zone::Tz;

use super::quantity::{CellQuantity, convert_number};
use super::settings::TypeName;
use crate::sheet::ColumnFormat;

/// A converted number is stored as it is shown, so that a filter agrees with what the caller saw.
const CONVERTED_DECIMALS: i32 = 2;

#[derive(Clone)]
pub struct CellParser {
    pub type_name: TypeName,
    /// The unit of bare numbers in the file.
    pub unit: Option<String>,
    /// The unit that numbers are converted to.
    pub response_unit: Option<String>,
    pub format: ColumnFormat,
}

impl CellParser {
    pub fn get_column_type(&self) -> ColumnType {
        match self.type_name {
            TypeName::Text | TypeName::Choice => ColumnType::Text,
            TypeName::Number => ColumnType::Number {
                unit: self.response_unit.clone(),
            },
            TypeName::Duration => ColumnType::Duration,
            TypeName::Flag => ColumnType::Flag,
            TypeName::Date => ColumnType::Date,
            TypeName::Time => ColumnType::Time,
            TypeName::DateTime => ColumnType::DateTime,
            TypeName::Weekdays => ColumnType::Weekdays,
        }
    }

    /// Returns a parser for values in the manifest, whose numbers follow TOML and not the table.
    pub fn to_manifest_parser(&self) -> Self {
        let mut parser = Self {
            format: ColumnFormat::STANDALONE,
            ..self.clone()
        };
        if self.type_name == TypeName::Duration {
            parser.unit.get_or_insert("mm:ss".to_owned());
        }
        parser
    }

    /// `zone` applies to times without an offset. A text parses as 0: its index is assigned when
    /// its column is sorted.
    pub fn parse_cell(&self, text: &str, zone: Tz) -> Result<Cell, ParseError> {
        Ok(match self.type_name {
            TypeName::Text | TypeName::Choice => Cell(0.0),
            TypeName::Number => self.parse_number(text)?,
            TypeName::Duration => Cell(
                self.format
                    .parse_duration(text, self.unit.as_deref())?
                    .seconds(),
            ),
            TypeName::Flag => parse_flag(text)?.into(),
            TypeName::Date => self.parse_date(text, zone)?.into(),
            TypeName::Time => self.parse_time(text)?.into(),
            TypeName::DateTime => self
                .format
                .parse_timestamp(text)?
                .to_instant(&zone, NaiveTime::MIN)
                .into(),
            TypeName::Weekdays => Weekdays::parse(text)?.into(),
        })
    }

    fn parse_number(&self, text: &str) -> Result<Cell, ParseError> {
        let normalized = self.format.normalize_number(text)?;
        let Some(quantity) = CellQuantity::parse(&normalized) else {
            return Err(ParseError::invalid_value(
                text,
                "a number",
                "write it like 12.5, or leave the cell empty",
            ));
        };
        let Some(number) = self.convert_quantity(quantity) else {
            let expected = match &self.unit {
                Some(unit) => format!("a number of {unit}"),
                None => "a bare number".to_owned(),
            };
            return Err(ParseError::invalid_value(
                text,
                &expected,
                "write the whole column in one unit",
            ));
        };
        if number == quantity.number {
            // Adding 0 turns -0 into 0.
            return Ok(Cell(number + 0.0));
        }
        Ok(Cell::from_rounded(number, CONVERTED_DECIMALS))
    }

    fn convert_quantity(&self, quantity: CellQuantity) -> Option<f64> {
        match quantity.unit.or(self.unit.as_deref()) {
            Some(unit) => convert_number(quantity.number, unit, self.response_unit.as_deref()?),
            None => Some(quantity.number),
        }
    }

    fn parse_date(&self, text: &str, zone: Tz) -> Result<NaiveDate, ParseError> {
        let timestamp = self.format.parse_timestamp(text)?;
        // Programs write a plain date as midnight UTC.
        if timestamp.time == Some(NaiveTime::MIN) {
            return Ok(timestamp.date);
        }
        Ok(timestamp.to_local(&zone).date)
    }

    fn parse_time(&self, text: &str) -> Result<NaiveTime, ParseError> {
        match text.to_lowercase().as_str() {
            "24:00" | "24:00:00" | "midnight" => Ok(NaiveTime::MIN),
            _ => self.format.parse_time(text),
        }
    }
}
