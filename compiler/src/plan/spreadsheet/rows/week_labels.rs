//! Moves week labels that have no column of their own into one, before columns get their roles.

use itertools::Itertools;

use crate::plan::spreadsheet::dates::parse_weekday_cell;
use crate::plan::spreadsheet::headings::{is_mostly, is_week_heading, is_week_label};
use crate::sheet::Line;

/// Handles cells such as "Week 2 Monday", and rows that hold only "Week 2".
pub fn add_week_column(header: &mut Line, lines: &mut Vec<Line>) {
    let week_index = header.cells.len();
    if let Some(day_index) = find_combined_column(header, lines) {
        for line in lines.iter_mut() {
            if let Some((week, day)) = split_week_and_day(line.get_cell(day_index)) {
                let (week, day) = (week.to_owned(), day.to_owned());
                line.cells[day_index] = day;
                set_cell(line, week_index, week);
            }
        }
        header.cells[day_index] = "Day".to_owned();
        // An inferred week precedes any column that only mentions weeks.
        for heading in header.cells.iter_mut().filter(|cell| is_week_heading(cell)) {
            heading.clear();
        }
    } else if !header.get_filled_cells().any(is_week_heading) && lines.iter().any(is_section_row) {
        let mut week = String::new();
        for line in lines.iter_mut() {
            if is_section_row(line) {
                week = line.get_filled_cells().collect();
                line.cells.clear();
            } else {
                set_cell(line, week_index, week.clone());
            }
        }
        lines.retain(|line| !line.cells.is_empty());
    } else {
        return;
    }
    header.cells.push("Week".to_owned());
}

fn find_combined_column(header: &Line, lines: &[Line]) -> Option<usize> {
    (0..header.cells.len()).find(|&index| {
        let cells = lines.iter().map(|line| line.get_cell(index));
        let cells = cells.filter(|cell| !cell.is_empty()).collect_vec();
        is_mostly(&cells, |cell| split_week_and_day(cell).is_some())
    })
}

fn split_week_and_day(cell: &str) -> Option<(&str, &str)> {
    let (week, day) = cell.rsplit_once(' ')?;
    let week = week.trim_end_matches([' ', '-', ',', ':']);
    (is_week_label(week) && parse_weekday_cell(day, None).is_some()).then_some((week, day))
}

fn is_section_row(line: &Line) -> bool {
    line.count_filled_cells() == 1 && line.get_filled_cells().all(is_week_label)
}

fn set_cell(line: &mut Line, index: usize, text: String) {
    line.cells.resize(index, String::new());
    line.cells.push(text);
}
