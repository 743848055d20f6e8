//! Finds the day of each row from its week and its weekday, day number or order.

use super::row::{PositionedRow, RowPositions, list_weekdays};
use crate::plan::spreadsheet::columns::Columns;
use crate::plan::spreadsheet::reader::{Position, Reader, count_week_step, parse_label_number};
use crate::plan::spreadsheet::roles::Role;
use crate::sheet::Line;
use chrono::Weekday;
use dropbag_values::ParseError;
use dropbag_values::dates::Weekdays;
use itertools::Itertools;

/// If a week's days are numbered from 1 up to this at most, they only count its workouts.
const MAX_SESSION_NUMBER: u16 = 5;

/// Returns true if each week has days 1, 2 and 3, say, which need not be consecutive.
pub fn has_session_numbers(lines: &[&Line], columns: &Columns) -> bool {
    let numbers = lines
        .iter()
        .filter_map(|line| parse_label_number(columns.get_cell(line, Role::DayNumber)));
    let numbers = numbers.collect_vec();
    let is_counting = numbers
        .array_windows()
        .all(|&[number, next]| next == 1 || (number..=number.saturating_add(1)).contains(&next));
    let is_in_range = numbers
        .iter()
        .all(|number| (1..=MAX_SESSION_NUMBER).contains(number));
    columns.has_any(&[Role::Week]) && is_counting && is_in_range
}

/// Reads rows with a weekday or a day number. A new week starts where the week's cell changes, or
/// the day goes back.
pub fn read_named_days<'a>(
    lines: &[&'a Line],
    columns: &Columns,
    reader: &mut Reader,
) -> RowPositions<'a> {
    let role = if columns.find(Role::Weekday).is_some() {
        Role::Weekday
    } else {
        Role::DayNumber
    };
    let first_weekday = find_first_weekday(lines, columns);
    // 0 is Monday in some programs. In others it is Sunday, and then ends the first week.
    let has_zero = lines.iter().any(|line| columns.get_cell(line, role) == "0");
    let first_week = group_by_week(lines, columns)
        .into_iter()
        .next()
        .unwrap_or_default();
    let is_zero_last = first_week.len() > 1
        && first_week
            .last()
            .is_some_and(|line| columns.get_cell(line, role) == "0");
    let first_number = u16::from(!has_zero || is_zero_last);
    let countdown_start = find_countdown_start(lines, columns);
    let parse_day = |cell: &str, weekday: Option<Weekday>| match (first_weekday, countdown_start) {
        (Some(first_weekday), _) => Some(i64::from(weekday?.days_since(first_weekday))),
        (None, Some(start)) => Some(i64::from(start - parse_label_number(cell)?)),
        (None, None) if is_zero_last && cell == "0" => Some(6),
        (None, None) => Some(i64::from(
            parse_label_number(cell)?.checked_sub(first_number)?,
        )),
    };
    // Day numbers that run on past 7 count from the start of the plan.
    let has_running_days = lines
        .iter()
        .any(|line| parse_day(columns.get_cell(line, role), None) > Some(6));

    let mut rows = Vec::new();
    let mut week_index = 0;
    let mut previous_week = "";
    let mut previous_day = None;
    for (&line, weekday) in lines.iter().zip(list_weekdays(lines, columns)) {
        let cell = columns.get_cell(line, role);
        let Some(day) = (if cell.is_empty() {
            previous_day
        } else {
            parse_day(cell, weekday)
        }) else {
            reader.report_skipped_row(
                line,
                ParseError::invalid_value(cell, "a day", "write a weekday, or a number from 1"),
            );
            continue;
        };
        let week = columns.get_cell(line, Role::Week);
        let has_new_label = !week.is_empty() && !previous_week.is_empty() && week != previous_week;
        if has_new_label {
            week_index +=
                count_week_step(parse_label_number(previous_week), parse_label_number(week));
        } else if previous_day > Some(day) && (week.is_empty() || previous_week.is_empty()) {
            week_index += 1;
        }
        if !week.is_empty() {
            previous_week = week;
        }
        previous_day = Some(day);
        let offset = if has_running_days {
            day
        } else {
            week_index * 7 + day
        };
        rows.push(PositionedRow {
            line,
            position: Position::Offset(offset),
            time: None,
            week_number: None,
        });
    }
    RowPositions {
        rows,
        first_weekday,
        is_weekly: false,
    }
}

/// Returns the first day number, if the numbers count down to a race.
fn find_countdown_start(lines: &[&Line], columns: &Columns) -> Option<u16> {
    let cells = lines
        .iter()
        .map(|line| columns.get_cell(line, Role::DayNumber));
    let numbers = cells.filter_map(parse_label_number).dedup().collect_vec();
    let is_countdown = numbers.len() > 2 && numbers.iter().rev().is_sorted();
    is_countdown.then(|| numbers[0])
}

/// Weeks start on Monday, unless their rows are in order only from Sunday or from Saturday.
fn find_first_weekday(lines: &[&Line], columns: &Columns) -> Option<Weekday> {
    columns.find(Role::Weekday)?;
    let mut week = "";
    let mut days = Vec::new();
    for (line, weekday) in lines.iter().zip(list_weekdays(lines, columns)) {
        let cell = columns.get_cell(line, Role::Week);
        week = if cell.is_empty() { week } else { cell };
        days.extend(weekday.map(|weekday| (week, weekday)));
    }
    let is_in_order = |&first: &Weekday| {
        days.is_sorted_by(|(week, weekday), (next_week, next_weekday)| {
            week != next_week || weekday.days_since(first) <= next_weekday.days_since(first)
        })
    };
    let candidates = [Weekday::Mon, Weekday::Sun, Weekday::Sat];
    Some(
        candidates
            .into_iter()
            .find(is_in_order)
            .unwrap_or(Weekday::Mon),
    )
}

fn group_by_week<'a>(lines: &[&'a Line], columns: &Columns) -> Vec<Vec<&'a Line>> {
    let mut weeks: Vec<Vec<&Line>> = Vec::new();
    let mut previous_label = "";
    for &line in lines {
        let label = columns.get_cell(line, Role::Week);
        match weeks.last_mut() {
            Some(week) if label.is_empty() || label == previous_label => week.push(line),
            _ => {
                weeks.push(vec![line]);
                previous_label = label;
            }
        }
    }
    weeks
}

/// Gives the rows of each week the offsets in `day_offsets`, in order.
fn position_weeks<'a>(weeks: &[Vec<&'a Line>], day_offsets: &[i64]) -> Vec<PositionedRow<'a>> {
    let mut rows = Vec::new();
    for (week, week_offset) in weeks.iter().zip((0..).step_by(7)) {
        for (&line, day_offset) in week.iter().zip(day_offsets) {
            rows.push(PositionedRow {
                line,
                position: Position::Offset(week_offset + day_offset),
                time: None,
                week_number: None,
            });
        }
    }
    rows
}

/// Assigns each week's rows to the weekdays of `defaults.days`.
pub fn read_declared_days<'a>(
    lines: &[&'a Line],
    columns: &Columns,
    weekdays: Weekdays,
) -> Result<RowPositions<'a>, ParseError> {
    let day_offsets = weekdays
        .iter()
        .map(|weekday| i64::from(weekday.num_days_from_monday()))
        .collect_vec();
    let day_count = day_offsets.len().max(1);
    let weeks = if columns.has_any(&[Role::Week]) {
        group_by_week(lines, columns)
    } else {
        lines.chunks(day_count).map(<[_]>::to_vec).collect()
    };
    if let Some(week) = weeks.iter().find(|week| week.len() > day_count) {
        let problem = format!(
            "the week at line {} has {} rows, but `defaults.days` names {day_count}",
            week[0].number,
            week.len()
        );
        return Err(ParseError::new(problem, "add a column of weekdays"));
    }
    Ok(RowPositions {
        rows: position_weeks(&weeks, &day_offsets),
        first_weekday: Some(Weekday::Mon),
        is_weekly: false,
    })
}

/// Reads rows that have only a week: one row for each, or seven.
pub fn read_implied_days<'a>(
    lines: &[&'a Line],
    columns: &Columns,
    reader: &Reader,
) -> Result<RowPositions<'a>, ParseError> {
    let weeks = group_by_week(lines, columns);
    let is_weekly = weeks.iter().all(|week| week.len() == 1);
    let is_daily = weeks.split_last().is_some_and(|(last, earlier)| {
        let is_whole = earlier.iter().all(|week| week.len() == 7);
        is_whole && (last.len() == 7 || (last.len() < 7 && !earlier.is_empty()))
    });
    if !columns.has_any(&[Role::Week]) || !(is_weekly || is_daily) {
        let setting = reader.format_default_key(r#"days = "Tue, Thu, Sun""#);
        return Err(ParseError::new(
            "the rows do not say on which days they are",
            format!("add a column of dates or weekdays, or set {setting}"),
        ));
    }
    Ok(RowPositions {
        rows: position_weeks(&weeks, &[0, 1, 2, 3, 4, 5, 6]),
        first_weekday: is_weekly.then_some(Weekday::Mon),
        is_weekly,
    })
}
