//! The cells of an NCEI file, by exact column name.

use std::collections::HashMap;

use chrono::{Datelike, NaiveDate};
use dropbag_pack::places::Site;
use dropbag_pack::weather::{LEAP_YEAR, get_day_index};
use dropbag_values::dates::{parse_date, parse_month};
use dropbag_values::geo::Coordinates;
use dropbag_values::units::{Distance, parse_number};
use dropbag_values::{ParseError, text};
use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::sheet::{Line, Sheet, is_unknown};

/// Marks a value that is above zero but too small to print.
const TRACE_VALUE: f64 = -7777.0;
/// This and the markers below it, down to -9999, each give a reason for a missing value.
const MAX_MISSING_VALUE: f64 = -4444.0;
const MISSING_ELEVATION: f64 = -999.0;

pub struct Columns<'a> {
    pub file: &'a str,
    header: &'a Line,
    /// By normalized heading: DLY-TMAX-NORMAL is `dly_tmax_normal`.
    indexes: HashMap<String, usize>,
}

struct MonthDay {
    month: u32,
    day: Option<u32>,
}

impl<'a> Columns<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let indexes = sheet
            .header
            .cells
            .iter()
            .map(|heading| text::normalize_key(heading))
            .zip(0..)
            .collect();
        Self {
            file: &sheet.file,
            header: &sheet.header,
            indexes,
        }
    }

    pub fn has_column(&self, column: &str) -> bool {
        self.indexes.contains_key(column)
    }

    pub fn has_any_normal(&self) -> bool {
        self.indexes
            .keys()
            .any(|column| column.ends_with("_normal"))
    }

    /// Returns "" if the file has no such column.
    pub fn get_text<'row>(&self, row: &'row Line, column: &str) -> &'row str {
        match self.indexes.get(column) {
            Some(&index) => row.get_cell(index),
            None => "",
        }
    }

    /// Returns the error for a cell that is not `expected`, or for its missing column.
    pub fn build_error(&self, row: &Line, column: &str, expected: &str) -> Diagnostic {
        let Some(&index) = self.indexes.get(column) else {
            let hint = "download it with the station's location, or add the column";
            return Diagnostic::error(
                self.file,
                format!("`{}` is missing", column.to_uppercase()),
                hint,
            )
            .with_line(self.header.number);
        };
        let error =
            ParseError::invalid_value(row.get_cell(index), expected, "download the file again");
        let problem = format!("`{}`: {}", self.header.get_cell(index), error.problem);
        Diagnostic::error(self.file, problem, error.hint).with_line(row.number)
    }

    pub fn parse_number(&self, row: &Line, column: &str) -> Result<Option<f64>, Diagnostic> {
        let cell = self.get_text(row, column);
        // NCEI does not group thousands, so a comma is a spreadsheet's decimal mark.
        match parse_number(&cell.replace(',', ".")).or(parse_number(cell)) {
            Some(TRACE_VALUE) => Ok(Some(0.0)),
            Some(..=MAX_MISSING_VALUE) => Ok(None),
            Some(number) => Ok(Some(number)),
            None if is_unknown(cell) => Ok(None),
            None => Err(self.build_error(row, column, "a number")),
        }
    }

    pub fn parse_site(&self, row: &Line) -> Result<Site, Diagnostic> {
        let latitude = self.parse_required_number(row, "latitude")?;
        let longitude = self.parse_required_number(row, "longitude")?;
        let coordinates = Coordinates::new(latitude, longitude).map_err(|error| {
            Diagnostic::from_parse_error(self.file, error).with_line(row.number)
        })?;
        let elevation = self
            .parse_number(row, "elevation")?
            .filter(|&metres| metres > MISSING_ELEVATION);
        Ok(Site {
            coordinates,
            elevation: elevation.map(Distance::from_metres),
        })
    }

    /// January is 0.
    pub fn parse_month_index(&self, row: &Line) -> Result<usize, Diagnostic> {
        match self.parse_month_day(row) {
            Some(MonthDay {
                month: month @ 1..=12,
                ..
            }) => Ok(month as usize - 1),
            _ => Err(self.build_error(row, "date", "a month, like 05")),
        }
    }

    pub fn parse_day_index(&self, row: &Line) -> Result<usize, Diagnostic> {
        if let Some(MonthDay {
            month,
            day: Some(day),
        }) = self.parse_month_day(row)
            && let Some(date) = NaiveDate::from_ymd_opt(LEAP_YEAR, month, day)
        {
            return Ok(get_day_index(date));
        }
        Err(self.build_error(row, "date", "a month and day, like 05-30"))
    }

    /// Returns 0 to 24, where 24 is midnight of the next day.
    pub fn parse_hour(&self, row: &Line) -> Result<usize, Diagnostic> {
        let hour_in_date = self
            .get_text(row, "date")
            .split(['T', ' ', ':'])
            .nth(1)
            .unwrap_or_default();
        match self.get_text(row, "hour").parse().or(hour_in_date.parse()) {
            Ok(hour @ 0..=24) => Ok(hour),
            _ => Err(self.build_error(row, "date", "a day and hour, like 05-30T07:00:00")),
        }
    }

    fn parse_required_number(&self, row: &Line, column: &str) -> Result<f64, Diagnostic> {
        self.parse_number(row, column)?
            .ok_or_else(|| self.build_error(row, column, "a number"))
    }

    /// Reads `month` and `day` columns, or else "01", "01-31", "01-31T07:00:00", "2010-01-31" or "31-Jan".
    fn parse_month_day(&self, row: &Line) -> Option<MonthDay> {
        if let Ok(month) = self.get_text(row, "month").parse() {
            return Some(MonthDay {
                month,
                day: self.get_text(row, "day").parse().ok(),
            });
        }
        let date = self.get_text(row, "date").split(['T', ' ']).next()?;
        if let Ok(date) = parse_date(date) {
            return Some(MonthDay {
                month: date.month(),
                day: Some(date.day()),
            });
        }
        let parts_without_year = date
            .split(['-', '/'])
            .filter(|part| part.len() != 4)
            .collect_vec();
        match parts_without_year[..] {
            [month] => Some(MonthDay {
                month: month.parse().ok()?,
                day: None,
            }),
            [day, month] if let Some(month) = parse_month(month) => Some(MonthDay {
                month,
                day: day.parse().ok(),
            }),
            [month, day] => Some(MonthDay {
                month: parse_month(month).or(month.parse().ok())?,
                day: day.parse().ok(),
            }),
            _ => None,
        }
    }
}
