//! A table's column of dates, which HRV4Training may write as year-day-month.

use std::borrow::Cow;

use chrono::NaiveDate;
use dropbag_values::ParseError;
use itertools::Itertools;

use crate::exports::column::Column;
use crate::sheet::Line;

/// Fewer dates like 2027-25-06 may be typing errors.
const MIN_YEAR_DAY_MONTH_COUNT: usize = 3;

pub struct DateColumn<'a> {
    pub column: Column<'a>,
    is_year_day_month: bool,
}

impl<'a> DateColumn<'a> {
    /// `cells` are all those of `column`. Returns `None` if they are not dates.
    pub fn new(column: Column<'a>, cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let is_year_day_month = has_year_day_month_order(cells);
        if !is_year_day_month && !column.has_dates() {
            return None;
        }
        Some(Self {
            column,
            is_year_day_month,
        })
    }

    pub fn read_day(&self, line: &Line) -> Result<NaiveDate, ParseError> {
        let mut cell = Cow::from(line.get_cell(self.column.index));
        if self.is_year_day_month
            && let Some(day) = parse_prefix(&cell, "%Y-%d-%m")
        {
            cell = day.to_string().into();
        }
        Ok(self.column.parse_timestamp(&cell)?.date)
    }

    pub fn explain(&self) -> String {
        if self.is_year_day_month {
            return format!(
                "{}, year-day-month, as a day over 12 shows",
                self.column.format_heading()
            );
        }
        self.column.explain_dates()
    }
}

/// Returns true if several dates are valid only as year-day-month, and none only as year-month-day.
fn has_year_day_month_order<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut evidence_count = 0;
    for cell in cells.dedup() {
        match (
            parse_prefix(cell, "%Y-%d-%m"),
            parse_prefix(cell, "%Y-%m-%d"),
        ) {
            (Some(_), None) => evidence_count += 1,
            (None, Some(_)) => return false,
            _ => {}
        }
    }
    evidence_count >= MIN_YEAR_DAY_MONTH_COUNT
}

fn parse_prefix(cell: &str, format: &str) -> Option<NaiveDate> {
    let (year, _) = cell.split_once('-')?;
    if year.len() != 4 {
        return None;
    }
    let (date, _) = NaiveDate::parse_and_remainder(cell, format).ok()?;
    Some(date)
}
