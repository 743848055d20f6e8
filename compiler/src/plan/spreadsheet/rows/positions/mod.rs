//! Finds the day of each row, in a plan with a row per workout.

mod dated;
mod row;
mod undated;

use dropbag_values::ParseError;
use dropbag_values::dates::Weekdays;

use self::dated::read_dated_positions;
use self::row::RowPositions;
pub use self::row::{PositionedRow, RowItem};
use self::undated::{has_session_numbers, read_declared_days, read_implied_days, read_named_days};
use crate::plan::spreadsheet::columns::{Columns, list_weekday_columns};
use crate::plan::spreadsheet::reader::{Reader, parse_label_number};
use crate::plan::spreadsheet::roles::Role;
use crate::sheet::{Grid, Line};

pub fn find_row_positions<'a>(
    header: &Line,
    lines: &[&'a Line],
    columns: &Columns,
    template: &Grid,
    reader: &mut Reader,
) -> Result<RowPositions<'a>, ParseError> {
    let mut positions = if columns.has_any(&[Role::Date]) {
        read_dated_positions(header, lines, columns, template, reader)
    } else if columns.has_any(&[Role::Weekday]) {
        read_named_days(lines, columns, reader)
    } else if let Some(text) = reader.settings.get_default("days")
        && list_weekday_columns(header, reader.settings).is_empty()
    {
        read_declared_days(lines, columns, Weekdays::parse(&text)?)?
    } else if columns.has_any(&[Role::DayNumber]) && !has_session_numbers(lines, columns) {
        read_named_days(lines, columns, reader)
    } else {
        read_implied_days(lines, columns, reader)?
    };

    let mut week_number = None;
    for row in &mut positions.rows {
        // A week's number is often written on its first row only.
        week_number = parse_label_number(columns.get_cell(row.line, Role::Week)).or(week_number);
        row.week_number = week_number;
    }
    Ok(positions)
}
