//! Finds a table's header among the titles and notes at the top of a file.

use std::cmp::Reverse;
use std::collections::HashSet;

use dropbag_values::units::parse_number;
use itertools::Itertools;

use super::cell::is_blank;
use super::data_rows::has_comment_prefix;
use super::heading::{is_bare_unit, normalize_heading, split_unit};
use super::line::Line;

/// How many filled lines are searched for the header.
const MAX_SEARCHED_LINES: usize = 50;

/// A line that could be the header. Fields compare lexicographically, and the greatest is chosen.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct HeaderCandidate {
    pub expected_heading_count: usize,
    /// It has words, and is as wide as most lines.
    is_plausible: bool,
    pub index: Reverse<usize>,
}

/// Returns `None` if there are no lines.
pub fn find_header(lines: &[Line], expected_headings: &[&str]) -> Option<HeaderCandidate> {
    let lines = &lines[..lines.len().min(MAX_SEARCHED_LINES)];
    let expected: HashSet<_> = expected_headings
        .iter()
        .copied()
        .map(normalize_heading)
        .collect();
    let median_width = lines
        .iter()
        .map(Line::get_width)
        .sorted()
        .nth(lines.len() / 2)?;
    let candidates = lines
        .iter()
        .enumerate()
        .map(|(index, line)| HeaderCandidate {
            expected_heading_count: count_expected_headings(line, &expected),
            is_plausible: is_plausible_header(line, median_width),
            index: Reverse(index),
        });
    candidates.max()
}

fn count_expected_headings(line: &Line, expected: &HashSet<String>) -> usize {
    let is_expected = |heading: &str| expected.contains(&normalize_heading(heading));
    let cells = line.get_filled_cells().unique();
    cells
        .filter(|cell| is_expected(cell) || is_expected(split_unit(cell).0))
        .count()
}

fn is_plausible_header(line: &Line, median_width: usize) -> bool {
    let is_wide =
        line.get_width() >= median_width && line.count_filled_cells() >= median_width.min(2);
    let has_words = line
        .get_filled_cells()
        .any(|cell| parse_number(cell).is_none());
    is_wide && has_words && !has_comment_prefix(line)
}

/// If the first row holds nothing but units, removes it and appends them to the headings.
pub fn merge_unit_row(header: &mut Line, rows: &mut Vec<Line>) {
    if !rows.first().is_some_and(is_unit_row) {
        return;
    }
    for (heading, unit) in header.cells.iter_mut().zip(rows.remove(0).cells) {
        if !is_blank(&unit) && split_unit(heading).1.is_none() {
            *heading += &format!(" ({})", unit.trim_matches(['(', ')', '[', ']']));
        }
    }
}

fn is_unit_row(line: &Line) -> bool {
    is_blank(line.get_cell(0)) && line.get_filled_cells().all(is_unit_cell)
}

fn is_unit_cell(cell: &str) -> bool {
    let is_bracketed = cell.starts_with(['(', '[']) && cell.ends_with([')', ']']);
    is_blank(cell) || is_bare_unit(cell) || is_bracketed
}
