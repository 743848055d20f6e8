//! Detects a worksheet whose weeks or days run from left to right.

use itertools::Itertools;

use super::dates::{find_date_text, is_date_cell};
use super::grid::GridHeader;
use super::headings::{is_week_heading, is_week_label};
use crate::sheet::{Grid, Line};

/// A taller worksheet has its days in rows.
const MAX_ROW_COUNT: usize = 50;
/// A row of a grid has up to seven dates.
const MIN_DATE_COLUMN_COUNT: usize = 8;

/// Returns `grid` with its weeks or days in rows.
pub fn orient_grid(grid: Grid) -> Grid {
    if grid.lines.len() > MAX_ROW_COUNT {
        return grid;
    }
    if grid.lines.iter().any(has_date_columns) {
        return grid.transpose();
    }
    if grid.lines.iter().any(has_week_columns) {
        let transposed = grid.transpose();
        if transposed
            .lines
            .iter()
            .any(|line| GridHeader::parse(line).is_some())
        {
            return transposed;
        }
    }
    grid
}

fn has_date_columns(line: &Line) -> bool {
    let dates = line.get_filled_cells().filter(|cell| is_date_cell(cell));
    dates.unique().count() >= MIN_DATE_COLUMN_COUNT
}

/// Returns true for a row like "Week 1, Week 2, Week 3" or "Week, 1, 2, 3".
fn has_week_columns(line: &Line) -> bool {
    let mut cells = line.get_filled_cells();
    if cells.clone().filter(|cell| is_week_label(cell)).count() > 1 {
        return true;
    }
    line.count_filled_cells() > 2
        && cells.next().is_some_and(is_week_heading)
        && cells.all(|cell| cell.parse::<u16>().is_ok() || find_date_text(cell).is_some())
}
