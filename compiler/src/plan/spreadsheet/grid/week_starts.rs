//! Finds the first day of each week of a grid.

use chrono::{Datelike, NaiveDate, Weekday};
use dropbag_values::ParseError;

use super::weeks::Week;
use crate::plan::spreadsheet::dates::{DateCell, parse_dates};
use crate::plan::spreadsheet::reader::{Position, Reader, count_week_step};
use crate::sheet::Grid;

/// Returns `None` for a week whose date is invalid. A week with no date follows the one before.
pub fn find_week_starts(
    weeks: &[Week],
    first_weekday: Option<Weekday>,
    template: &Grid,
    reader: &mut Reader,
) -> Vec<Option<Position>> {
    let mut cells = Vec::new();
    for date in weeks.iter().filter_map(|week| week.date) {
        let weekday =
            first_weekday.map(|first| (0..date.offset).fold(first, |weekday, _| weekday.succ()));
        cells.push(DateCell {
            text: date.text,
            weekday,
        });
    }
    let is_dated = !cells.is_empty();
    let mut timestamps = parse_dates(&cells, template, reader).into_iter();

    let mut starts: Vec<Option<Position>> = Vec::new();
    let mut previous_number = None;
    for week in weeks {
        let step_days = 7 * count_week_step(previous_number, week.number);
        previous_number = week.number;
        let start = match (week.date, starts.last()) {
            (Some(date), _) => match timestamps.next() {
                Some(Ok(timestamp)) => {
                    Some(find_week_start(timestamp.date, date.offset, first_weekday))
                }
                Some(Err(error)) => {
                    reader.report_skipped_row(week.first_line, error);
                    None
                }
                None => None,
            },
            (None, Some(Some(previous))) => Some(previous.add_days(step_days)),
            (None, None) if !is_dated => Some(Position::Offset(0)),
            (None, _) => {
                reader.report_skipped_row(
                    week.first_line,
                    ParseError::new("this week has no date", "add its date"),
                );
                None
            }
        };
        starts.push(start);
    }
    starts
}

/// `date` is meant to be `offset` days into its week, but the weekday columns decide.
fn find_week_start(date: NaiveDate, offset: i64, first_weekday: Option<Weekday>) -> Position {
    let days_into_week =
        first_weekday.map_or(offset, |first| date.weekday().days_since(first).into());
    Position::Date(date).add_days(-days_into_week)
}
