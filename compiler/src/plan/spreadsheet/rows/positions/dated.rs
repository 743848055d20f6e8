//! Finds the day of each row from a column of dates.

use super::row::{PositionedRow, RowPositions, list_weekdays};
use crate::plan::spreadsheet::columns::Columns;
use crate::plan::spreadsheet::dates::{DateCell, parse_dates};
use crate::plan::spreadsheet::headings::is_week_heading;
use crate::plan::spreadsheet::reader::{Position, Reader};
use crate::plan::spreadsheet::roles::Role;
use crate::sheet::{Grid, Line};
use chrono::{Datelike, NaiveTime, Weekday};
use dropbag_values::ParseError;
use dropbag_values::dates::get_weekday_name;
use dropbag_values::sport::NormalizedName;
use dropbag_values::text::quote_text;
use itertools::izip;

/// Fewer rows may be a week apart by chance.
const MIN_WEEK_ROW_COUNT: usize = 4;

pub fn read_dated_positions<'a>(
    header: &Line,
    lines: &[&'a Line],
    columns: &Columns,
    template: &Grid,
    reader: &mut Reader,
) -> RowPositions<'a> {
    let date_heading = columns.get_cell(header, Role::Date);
    let has_week_dates = is_week_heading(date_heading) || repeats_week_dates(lines, columns);
    let rows = read_dated_rows(lines, columns, has_week_dates, template, reader);
    let is_a_week_apart = rows
        .array_windows()
        .all(|[row, next]| row.position.add_days(7) == next.position);
    let has_day = columns.has_any(&[Role::Weekday, Role::DayNumber]);
    RowPositions {
        is_weekly: is_a_week_apart
            && !has_day
            && (has_week_dates || summarises_weeks(header, &rows, columns)),
        rows,
        first_weekday: None,
    }
}

/// `rows` are a week apart, which the days of a weekly long run also are.
fn summarises_weeks(header: &Line, rows: &[PositionedRow], columns: &Columns) -> bool {
    let is_weekly_heading = |heading: &str| {
        NormalizedName::new(heading)
            .contains_stem("_start _begin _inicio_ _debut_ _weekly_ _total_")
    };
    if columns.has_any(&[Role::Week]) && header.get_filled_cells().any(is_weekly_heading) {
        return true;
    }
    let is_monday = |row: &PositionedRow| match row.position {
        Position::Date(date) => date.weekday() == Weekday::Mon,
        Position::Offset(_) => false,
    };
    let has_several_sessions = columns.iter_indices(Role::Session).count() > 1;
    rows.len() >= MIN_WEEK_ROW_COUNT && (rows.iter().all(is_monday) || has_several_sessions)
}

/// Returns true if most rows have the date of the row above, and another weekday.
fn repeats_week_dates(lines: &[&Line], columns: &Columns) -> bool {
    let repeats = lines.array_windows().filter(|[line, next]| {
        let is_same = |role| columns.get_cell(line, role) == columns.get_cell(next, role);
        let is_filled = |role| !columns.get_cell(next, role).is_empty();
        is_filled(Role::Date)
            && is_same(Role::Date)
            && is_filled(Role::Weekday)
            && !is_same(Role::Weekday)
    });
    repeats.count() * 2 > lines.len()
}

/// If `has_week_dates`, a date is that of the week's start.
fn read_dated_rows<'a>(
    lines: &[&'a Line],
    columns: &Columns,
    has_week_dates: bool,
    template: &Grid,
    reader: &mut Reader,
) -> Vec<PositionedRow<'a>> {
    let weekdays = list_weekdays(lines, columns);
    let mut cells = Vec::new();
    for (&line, &weekday) in lines.iter().zip(&weekdays) {
        let weekday = if has_week_dates {
            Some(Weekday::Mon)
        } else {
            weekday
        };
        cells.push(DateCell {
            text: columns.get_cell(line, Role::Date),
            weekday,
        });
    }
    let timestamps = parse_dates(&cells, template, reader);

    let mut rows = Vec::new();
    let mut previous_date = None;
    for (&line, cell, timestamp, weekday) in izip!(lines, &cells, timestamps, weekdays) {
        // A row with no date continues the one above, unless it has its own number.
        let is_numbered = weekday.is_none() && !columns.get_cell(line, Role::Ordinal).is_empty();
        let (date, time) = match (timestamp, previous_date) {
            (Ok(timestamp), _) => {
                let local = timestamp.to_local(&reader.home_zone);
                (
                    local.date,
                    local.time.filter(|&time| time != NaiveTime::MIN),
                )
            }
            (Err(_), Some(date)) if cell.text.is_empty() && !is_numbered => (date, None),
            (Err(error), _) => {
                reader.report_skipped_row(line, error);
                previous_date = None;
                continue;
            }
        };
        previous_date = Some(date);
        let mut position = Position::Date(date);
        match weekday {
            Some(weekday) if has_week_dates || cell.text.is_empty() => {
                position = position.add_days(weekday.days_since(date.weekday()).into());
            }
            Some(weekday) if weekday != date.weekday() => {
                let problem = format!(
                    "{} is not a {}; the date is used",
                    quote_text(cell.text),
                    get_weekday_name(weekday)
                );
                reader.report_warning(
                    line,
                    ParseError::new(problem, "correct the date or the weekday"),
                );
            }
            _ => {}
        }
        rows.push(PositionedRow {
            line,
            position,
            time,
            week_number: None,
        });
    }
    rows
}
