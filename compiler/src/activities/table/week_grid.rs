//! Gives each day its own row, in a log that has a row for each week and a column for each weekday.

use chrono::{Datelike, TimeDelta, Weekday};
use dropbag_values::dates::parse_international_weekday;
use itertools::Itertools;

use crate::exports::heading::Heading;
use crate::sheet::{Line, Sheet, find_first_weekday, is_blank};

const MIN_WEEKDAY_COUNT: usize = 5;

/// The cells are distances, unless a heading such as "Total (min)" names a unit of time.
pub fn unpivot_weeks(sheet: &mut Sheet) {
    let headings = sheet.header.cells.iter().enumerate();
    let weekdays = headings
        .filter_map(|(index, heading)| Some((index, parse_international_weekday(heading)?)));
    let weekdays = weekdays.collect_vec();
    if weekdays.len() < MIN_WEEKDAY_COUNT {
        return;
    }
    let first_weekday = find_first_weekday(&weekdays);
    let Some(date_index) = (0..sheet.header.cells.len()).find(|&index| has_dates(sheet, index))
    else {
        return;
    };
    let format = sheet.infer_format(date_index);
    let get_offset = |weekday: Weekday| TimeDelta::days(weekday.days_since(first_weekday).into());
    let mut rows = Vec::new();
    for line in &sheet.rows {
        let date_cell = line.get_cell(date_index);
        let timestamp = format.parse_timestamp(date_cell);
        for &(index, weekday) in &weekdays {
            let size = line.get_cell(index);
            if is_blank(size) {
                continue;
            }
            let date = match &timestamp {
                Ok(week) => {
                    (week.date - get_offset(week.date.weekday()) + get_offset(weekday)).to_string()
                }
                // The reader of rows reports it.
                Err(_) => date_cell.to_owned(),
            };
            rows.push(Line::new(line.number, vec![date, size.to_owned()]));
        }
    }
    sheet.header.cells = vec!["Date".to_owned(), format_size_heading(&sheet.header)];
    sheet.rows = rows;
}

fn has_dates(sheet: &Sheet, index: usize) -> bool {
    let format = sheet.infer_format(index);
    let date_count = sheet
        .get_column(index)
        .flat_map(|cell| format.parse_timestamp(cell))
        .count();
    date_count * 2 > sheet.rows.len()
}

fn format_size_heading(header: &Line) -> String {
    let units = header
        .get_filled_cells()
        .map(|heading| Heading::parse(heading).unit)
        .collect_vec();
    if let Some(unit) = units.iter().find(|unit| unit.get_length().is_some()) {
        return format!("Distance ({})", unit.get_text());
    }
    match units.iter().find(|unit| unit.get_duration().is_some()) {
        Some(_) => "Duration".to_owned(),
        None => "Distance".to_owned(),
    }
}
