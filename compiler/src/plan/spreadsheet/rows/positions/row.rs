//! Rows with their days.

use chrono::{NaiveTime, Weekday};

use crate::plan::spreadsheet::columns::Columns;
use crate::plan::spreadsheet::dates::parse_weekday_cell;
use crate::plan::spreadsheet::reader::{Item, Position};
use crate::plan::spreadsheet::roles::Role;
use crate::sheet::Line;

pub struct PositionedRow<'a> {
    pub line: &'a Line,
    pub position: Position,
    /// From the date's cell.
    pub time: Option<NaiveTime>,
    pub week_number: Option<u16>,
}

pub struct RowItem<'a> {
    pub item: Item,
    pub line: &'a Line,
}

pub struct RowPositions<'a> {
    pub rows: Vec<PositionedRow<'a>>,
    pub first_weekday: Option<Weekday>,
    /// Each row sums up a week, and does not say on which days to train.
    pub is_weekly: bool,
}

pub fn list_weekdays(lines: &[&Line], columns: &Columns) -> Vec<Option<Weekday>> {
    let mut weekdays = Vec::new();
    let mut previous = None;
    for line in lines {
        let weekday = parse_weekday_cell(columns.get_cell(line, Role::Weekday), previous);
        previous = weekday.or(previous);
        weekdays.push(weekday);
    }
    weekdays
}
