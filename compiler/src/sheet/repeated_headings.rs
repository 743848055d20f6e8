//! Resolves a header that repeats its headings: for tables side by side, or under group headings.

use std::collections::HashSet;

use itertools::Itertools;

use super::line::Line;

const MAX_GROUP_WORDS: usize = 2;

/// `line_above` is the last line before `header`. `is_day_heading` selects the column that identifies a row.
pub fn resolve_repeated_headings(
    line_above: Option<&Line>,
    header: &mut Line,
    lines: &mut Vec<Line>,
    is_day_heading: fn(&str) -> bool,
) {
    stack_tables(header, lines, is_day_heading);
    if let Some(groups) = line_above {
        prefix_groups(groups, header);
    }
}

/// Under "Run" and "Bike", the two headings "km" become "Run km" and "Bike km".
fn prefix_groups(groups: &Line, header: &mut Line) {
    let is_group = |cell: &str| {
        !cell.contains(char::is_numeric) && cell.split_whitespace().count() <= MAX_GROUP_WORDS
    };
    if groups.count_filled_cells() < 2 || !groups.get_filled_cells().all(is_group) {
        return;
    }
    let repeated = header
        .get_filled_cells()
        .duplicates()
        .map(str::to_owned)
        .collect::<HashSet<_>>();
    let mut group = "";
    for (index, heading) in header.cells.iter_mut().enumerate() {
        if !groups.get_cell(index).is_empty() {
            group = groups.get_cell(index);
        }
        if !group.is_empty() && repeated.contains(heading) {
            *heading = format!("{group} {heading}");
        }
    }
}

/// Puts the rows of each table under those of the table to its left.
fn stack_tables(header: &mut Line, lines: &mut Vec<Line>, is_day_heading: fn(&str) -> bool) {
    let Some(first_heading) = header.get_filled_cells().next() else {
        return;
    };
    let starts = header
        .cells
        .iter()
        .positions(|cell| cell == first_heading)
        .collect_vec();
    let [first_start, second_start, ..] = starts[..] else {
        return;
    };
    let width = second_start - first_start;
    let copy_table = |line: &Line, start: usize| {
        let cells = (start..start + width).map(|index| line.get_cell(index).to_owned());
        Line::new(line.number, cells.collect())
    };
    let Ok(table_header) = starts
        .iter()
        .map(|&start| copy_table(header, start))
        .all_equal_value()
    else {
        return;
    };
    let mut headings = table_header.cells.iter();
    let Some(offset) = headings.position(|cell| is_day_heading(cell)) else {
        return;
    };
    // A second table of the same days holds what was done.
    let has_same_day =
        |line: &Line| line.get_cell(first_start + offset) == line.get_cell(second_start + offset);
    if lines.first().is_none_or(has_same_day) {
        return;
    }
    let copies = starts.iter().cartesian_product(lines.iter());
    *lines = copies
        .map(|(&start, line)| copy_table(line, start))
        .filter(|line| line.count_filled_cells() > 0)
        .collect();
    *header = table_header;
}
