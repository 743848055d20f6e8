//! Merges a second row of headings, such as "Plan, Actual, Plan, Actual", into the weekdays above it.

use itertools::Itertools;

use super::header::{DayColumn, GridHeader};
use crate::plan::spreadsheet::headings::is_ignored_heading;
use crate::plan::spreadsheet::roles::is_known_heading;
use crate::sheet::Line;

/// A row of dates may lie between the two rows of headings.
const MAX_SUBHEADER_DISTANCE: usize = 2;

/// Returns the new header, if there is a second row. That row is removed wherever it recurs.
pub fn merge_subheader(
    lines: &mut Vec<Line>,
    header_index: usize,
    header: &GridHeader,
) -> Option<GridHeader> {
    let mut candidates = lines[header_index + 1..]
        .iter()
        .take(MAX_SUBHEADER_DISTANCE);
    let subheader = candidates.find(|line| is_subheader(line, header))?;
    let mut merged = lines[header_index].clone();
    merged
        .cells
        .resize(merged.cells.len().max(subheader.cells.len()), String::new());
    for (heading, subheading) in merged.cells.iter_mut().zip(&subheader.cells) {
        if heading.is_empty() {
            heading.clone_from(subheading);
        }
    }
    for day in &header.days {
        let weekday = lines[header_index].get_cell(day.indices.start);
        for index in day
            .indices
            .clone()
            .filter(|&index| !subheader.get_cell(index).is_empty())
        {
            merged.cells[index] = format!("{weekday} {}", subheader.get_cell(index));
        }
    }
    let merged_header = GridHeader::parse(&merged)?;
    let header_number = merged.number;
    lines[header_index] = merged;
    lines.retain(|line| line.number <= header_number || !is_subheader(line, header));
    Some(merged_header)
}

fn is_subheader(line: &Line, header: &GridHeader) -> bool {
    let list_cells = |day: &DayColumn| {
        let cells = day.indices.clone().map(|index| line.get_cell(index));
        cells.filter(|cell| !cell.is_empty()).collect_vec()
    };
    let Ok(headings) = header.days.iter().map(list_cells).all_equal_value() else {
        return false;
    };
    let is_heading = |cell: &&str| is_known_heading(cell) || is_ignored_heading(cell);
    headings.len() > 1 && headings.iter().any(is_heading)
}
