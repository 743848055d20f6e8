//! Reads a wall calendar, whose cells are numbered with the days of a month.

use chrono::Month;
use dropbag_values::dates::parse_international_month;
use itertools::Itertools;

use super::header::GridHeader;
use crate::sheet::{Line, find_year};

/// Fewer consecutive numbers in a row may be distances.
const MIN_SEQUENCE_LENGTH: usize = 6;
const MIN_MONTH_LENGTH: u8 = 28;
const MAX_MONTH_LENGTH: u8 = 31;
const MAX_TITLE_WORDS: usize = 4;

#[derive(Clone, Copy)]
struct CalendarMonth {
    month: Month,
    year: Option<i32>,
}

/// A cell such as "4", or "4" above "Easy 5 km".
struct NumberedCell {
    index: usize,
    day: u8,
    text: String,
}

impl CalendarMonth {
    /// Parses a title such as "March 2027".
    fn parse(title: &str) -> Option<Self> {
        let words = title.split(|character: char| !character.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty()).collect_vec();
        if words.len() > MAX_TITLE_WORDS {
            return None;
        }
        let number = words.into_iter().find_map(parse_international_month)?;
        Some(Self {
            month: Month::try_from(u8::try_from(number).ok()?).ok()?,
            year: find_year(title),
        })
    }

    fn get_next(self) -> Self {
        let year_step = i32::from(self.month == Month::December);
        Self {
            month: self.month.succ(),
            year: self.year.map(|year| year + year_step),
        }
    }

    fn get_previous(self) -> Self {
        let year_step = i32::from(self.month == Month::January);
        Self {
            month: self.month.pred(),
            year: self.year.map(|year| year - year_step),
        }
    }

    fn format_date(self, day: u8) -> String {
        match self.year {
            Some(year) => format!("{day} {} {year}", self.month.name()),
            None => format!("{day} {}", self.month.name()),
        }
    }
}

/// Replaces each day number with its date, or removes it if no title names its month.
pub fn expand_day_numbers(lines: &mut [Line], header: &GridHeader, worksheet: Option<&str>) {
    let is_whole_week =
        |line: &Line| list_numbered_cells(line, header).len() >= MIN_SEQUENCE_LENGTH;
    if !lines.iter().any(is_whole_week) {
        return;
    }
    let mut month = worksheet.and_then(CalendarMonth::parse);
    let mut previous_day = None;
    for line in lines {
        let cells = list_numbered_cells(line, header);
        if let Some(titled_month) = take_month_title(line, header) {
            month = Some(titled_month);
            previous_day = None;
        }
        // A month's first row may begin with the last days of the month before.
        if previous_day.is_none() && cells.iter().skip(1).any(|cell| cell.day == 1) {
            month = month.map(CalendarMonth::get_previous);
        }
        for cell in cells {
            if previous_day > Some(cell.day) {
                month = month.map(CalendarMonth::get_next);
            }
            previous_day = Some(cell.day);
            let date = month.map(|month| month.format_date(cell.day));
            let text = format!("{}\n{}", date.unwrap_or_default(), cell.text);
            line.cells[cell.index] = text.trim().to_owned();
        }
    }
}

/// A month's title is alone in its row, or before the weekdays.
fn take_month_title(line: &mut Line, header: &GridHeader) -> Option<CalendarMonth> {
    let is_alone = line.count_filled_cells() == 1;
    let cell_count = if is_alone {
        line.cells.len()
    } else {
        header.get_first_index()
    };
    for cell in line.cells.iter_mut().take(cell_count) {
        if let Some(month) = CalendarMonth::parse(cell) {
            cell.clear();
            return Some(month);
        }
    }
    None
}

/// Returns nothing unless the filled cells are a week, or the start or the end of a month.
fn list_numbered_cells(line: &Line, header: &GridHeader) -> Vec<NumberedCell> {
    let indices = header.days.iter().map(|day| day.indices.start);
    let cells = indices
        .filter(|&index| !line.get_cell(index).is_empty())
        .map(|index| parse_numbered_cell(line, index));
    let cells = cells.collect::<Option<Vec<_>>>().unwrap_or_default();
    let (Some(first), Some(last)) = (cells.first(), cells.last()) else {
        return cells;
    };
    let is_sequence = cells.array_windows().all(|[cell, next]| {
        next.day == cell.day + 1 || (next.day == 1 && cell.day >= MIN_MONTH_LENGTH)
    });
    let starts_month = first.day == 1
        && header
            .days
            .last()
            .is_some_and(|day| day.indices.start == last.index);
    let ends_month = last.day >= MIN_MONTH_LENGTH && first.index == header.get_first_index();
    if is_sequence && (cells.len() >= MIN_SEQUENCE_LENGTH || starts_month || ends_month) {
        return cells;
    }
    Vec::new()
}

fn parse_numbered_cell(line: &Line, index: usize) -> Option<NumberedCell> {
    let cell = line.get_cell(index);
    let (number, text) = cell.split_once('\n').unwrap_or((cell, ""));
    let day = number.trim().parse().ok()?;
    (1..=MAX_MONTH_LENGTH).contains(&day).then(|| NumberedCell {
        index,
        day,
        text: text.to_owned(),
    })
}
