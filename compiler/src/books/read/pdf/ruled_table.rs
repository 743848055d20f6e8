//! Reads the tables whose rows and columns are both ruled. The others are inferred from spacing.

use std::collections::HashSet;

use itertools::Itertools;

use super::grid::{Border, Grid, find_grids};
use super::overprint::mark_overprinted;
use super::rows::{MAX_CELL_LEADING, append_to_cell};
use super::rules::Bounds;
use super::text_line::{Span, TextLine, group_into_lines, join_spans, measure_median_size};
use crate::books::line::starts_with_weekday;
use crate::books::read::html_table::MAX_REPEATED_BYTES;

// In font sizes.
/// No text fits between rules that are closer.
const RULE_TOLERANCE: f32 = 0.6;
const MAX_CELL_PADDING: f32 = 0.7;
/// Between a grid and a header or row labels that are outside it.
const MAX_HEADER_GAP: f32 = 1.5;
const MAX_LABEL_DISTANCE: f32 = 10.0;
const MAX_HEADER_HEIGHT: f32 = 5.0;
/// Between a rule and the estimated position of the space that it passes through.
const MAX_SPLIT_ERROR: f32 = 1.5;
/// Between spans that belong to different columns.
const MIN_INNER_GUTTER: f32 = 2.0;
const MAX_SPACER_WIDTH: f32 = 2.0;

const MAX_CELLS: usize = 20_000;
/// A chart's grid has less text.
const MIN_FILLED_PERCENT: usize = 15;
/// A cell with as many numbered lines or weekdays labels several rows.
const MIN_SERIES_LINES: usize = 4;
/// A row with as many lines, and most of the grid's, is the body of a table or a page.
const MIN_BODY_LINES: usize = 6;

pub struct RuledTable {
    pub bounds: Bounds,
    pub rows: Vec<Vec<String>>,
    pub overprinted_count: usize,
}

/// A cell's lines.
type Cell = Vec<TextLine>;

/// Removes the tables' text from `spans`. Returns the tables from the top of the page down.
pub fn take_ruled_tables(spans: &mut Vec<Span>, rules: &[Bounds]) -> Vec<RuledTable> {
    let font_size = measure_median_size(spans.iter());
    let mut tables = Vec::new();
    for mut grid in find_grids(rules, RULE_TOLERANCE * font_size) {
        if grid.count_rows() * grid.count_columns() > MAX_CELLS {
            continue;
        }
        include_row_labels(&mut grid, spans, font_size);
        include_header(&mut grid, spans, font_size);
        let bounds = grid.get_bounds();
        let inner_spans = spans.iter().filter(|span| is_inside(span, bounds));
        let mut cells = fill_cells(&grid, inner_spans);
        if !is_table(&cells) {
            continue;
        }
        spans.retain(|span| !is_inside(span, bounds));
        let overprinted_count = cells
            .iter()
            .flatten()
            .flatten()
            .flatten()
            .filter(|span| span.is_overprinted)
            .count();
        merge_row_spans(&grid, &mut cells);
        remove_spacer_columns(&grid, &mut cells, font_size);
        tables.push(RuledTable {
            bounds,
            rows: format_rows(&cells),
            overprinted_count,
        });
    }
    tables.sort_by(|first, second| second.bounds.top.total_cmp(&first.bounds.top));
    tables
}

fn is_inside(span: &Span, bounds: Bounds) -> bool {
    let start = span.right.min(span.left + span.size);
    (bounds.left..bounds.right).contains(&start)
        && (bounds.bottom..bounds.top).contains(&span.get_middle())
}

/// Adds a column if most rows have a short label to the left of the grid.
fn include_row_labels(grid: &mut Grid, spans: &[Span], font_size: f32) {
    let bounds = grid.get_bounds();
    let margin = Bounds {
        left: f32::MIN,
        right: bounds.left,
        ..bounds
    };
    let left = bounds.left - MAX_LABEL_DISTANCE * font_size;
    let labels: Vec<&Span> = spans
        .iter()
        .filter(|span| is_inside(span, margin))
        .collect();
    let labeled_count = labels
        .iter()
        .map(|span| grid.find_row(span.get_middle()))
        .unique()
        .count();
    if 2 * labeled_count > grid.count_rows() && labels.iter().all(|span| span.left > left) {
        grid.column_borders.insert(0, Border::new_undrawn(left));
    }
}

/// Adds a row if most columns have text of their own just above the grid.
fn include_header(grid: &mut Grid, spans: &[Span], font_size: f32) {
    let bounds = grid.get_bounds();
    let margin = Bounds {
        bottom: bounds.top,
        top: bounds.top + MAX_HEADER_HEIGHT * font_size,
        ..bounds
    };
    let above = spans
        .iter()
        .filter(|span| is_inside(span, margin))
        .cloned()
        .collect();
    let mut columns = HashSet::new();
    let mut top = bounds.top;
    for line in group_into_lines(above).iter().rev() {
        let ranges = line.iter().map(|span| find_column_range(grid, span));
        let line_columns: Vec<usize> = ranges
            .filter(|(first, last)| first == last)
            .map(|(first, _)| first)
            .collect();
        // A title starts in the first column.
        if line[0].y - top > MAX_HEADER_GAP * font_size
            || line_columns.iter().all(|&column| column == 0)
        {
            break;
        }
        columns.extend(line_columns);
        top = line[0].y + 0.7 * line[0].size;
    }
    if 2 * columns.len() > grid.count_columns() {
        grid.add_top_row(top);
    }
}

/// Returns the first and the last column that `span` reaches into.
fn find_column_range(grid: &Grid, span: &Span) -> (usize, usize) {
    let inset = f32::min(0.4 * span.size, (span.right - span.left) / 2.0);
    let first = grid.find_column(span.left + inset);
    (first, grid.find_column(span.right - inset).max(first))
}

fn fill_cells<'a>(grid: &Grid, spans: impl Iterator<Item = &'a Span>) -> Vec<Vec<Cell>> {
    let mut spans_by_row = vec![Vec::new(); grid.count_rows()];
    for span in spans {
        spans_by_row[grid.find_row(span.get_middle())].push(span);
    }
    spans_by_row
        .iter()
        .map(|spans| fill_row(grid, spans))
        .collect()
}

fn fill_row(grid: &Grid, spans: &[&Span]) -> Vec<Cell> {
    let mut cells = vec![Vec::new(); grid.count_columns()];
    let mut start_counts = vec![0; grid.count_columns()];
    for span in spans {
        start_counts[find_column_range(grid, span).0] += 1;
    }
    for &span in spans {
        let (mut column, last_column) = find_column_range(grid, span);
        let mut rest = span.clone();
        // Text of adjacent cells arrives as one span if the gap is narrow.
        while column < last_column
            && start_counts[column + 1] == 0
            && let Some(tail) = split_at_border(&mut rest, &grid.column_borders[column + 1])
        {
            cells[column].push(std::mem::replace(&mut rest, tail));
            column += 1;
        }
        if column < last_column && overflows_from_center(grid, &rest, column) {
            column = grid.find_column(rest.left.midpoint(rest.right));
        }
        cells[column].push(rest);
    }
    for cell in &mut cells {
        mark_overprinted(cell);
    }
    cells.into_iter().map(group_into_lines).collect()
}

/// Truncates `span` at the space that `border` passes through, and returns the rest.
fn split_at_border(span: &mut Span, border: &Border) -> Option<Span> {
    if !border.is_drawn_at(span.get_middle()) {
        return None;
    }
    let byte_width = (span.right - span.left) / span.text.len() as f32;
    let measure_error =
        |offset: usize| (span.left + (offset as f32 + 0.5) * byte_width - border.position).abs();
    let spaces = span.text.match_indices(' ').map(|(offset, _)| offset);
    let offset =
        spaces.min_by(|&first, &second| measure_error(first).total_cmp(&measure_error(second)))?;
    if measure_error(offset) > MAX_SPLIT_ERROR * span.size {
        return None;
    }
    let text = span.text.split_off(offset).trim_start().to_owned();
    let tail = Span {
        text,
        left: border.position,
        ..span.clone()
    };
    span.right = border.position;
    Some(tail)
}

/// Returns false if `span`, which starts in `column` and leaves it, is left-aligned or in a merged cell.
fn overflows_from_center(grid: &Grid, span: &Span, column: usize) -> bool {
    let indent = span.left - grid.column_borders[column].position;
    indent > MAX_CELL_PADDING * span.size
        && grid.column_borders[column + 1].is_drawn_at(span.get_middle())
}

/// Returns false for a chart, a frame, and a grid that leaves some rows or columns unruled.
fn is_table(rows: &[Vec<Cell>]) -> bool {
    let filled_counts: Vec<usize> = rows
        .iter()
        .map(|row| row.iter().filter(|cell| !cell.is_empty()).count())
        .collect();
    // The last row of a table may be alone on its page.
    let has_rows = match filled_counts[..] {
        [count] => count > 2,
        _ => filled_counts.iter().filter(|&&count| count > 1).count() > 1,
    };
    let cell_count = rows.iter().flatten().count();
    let is_filled = 100 * filled_counts.iter().sum::<usize>() >= MIN_FILLED_PERCENT * cell_count;
    has_rows && is_filled && !has_unruled_columns(rows) && !has_unruled_rows(rows)
}

fn has_unruled_columns(rows: &[Vec<Cell>]) -> bool {
    let mut divided_count = 0;
    for row in rows {
        let mut gaps = row.iter().flatten().flat_map(|line| line.array_windows());
        divided_count += usize::from(
            gaps.any(|[span, next]| next.left - span.right > MIN_INNER_GUTTER * span.size),
        );
    }
    2 * divided_count > rows.len()
}

fn has_unruled_rows(rows: &[Vec<Cell>]) -> bool {
    let line_counts: Vec<usize> = rows
        .iter()
        .map(|row| row.iter().map(Vec::len).max().unwrap_or(0))
        .collect();
    let total_count: usize = line_counts.iter().sum();
    if line_counts
        .iter()
        .any(|&count| count >= MIN_BODY_LINES && 3 * count > 2 * total_count)
    {
        return true;
    }
    rows.iter().any(|row| {
        is_series(&row[0], |text| text.starts_with(char::is_numeric))
            || row.iter().any(|cell| is_series(cell, starts_with_weekday))
    })
}

fn is_series(cell: &Cell, is_member: impl Fn(&str) -> bool) -> bool {
    cell.len() >= MIN_SERIES_LINES && cell.iter().all(|line| is_member(&line[0].text))
}

/// Gives a cell that spans rows to the first of them or, if it is short, to each.
fn merge_row_spans(grid: &Grid, rows: &mut [Vec<Cell>]) {
    for (column, [left, right]) in grid.column_borders.array_windows().enumerate() {
        let center = left.position.midpoint(right.position);
        let mut start = 0;
        for end in 1..=rows.len() {
            if end == rows.len() || grid.row_borders[end].is_drawn_at(center) {
                merge_cells(&mut rows[start..end], column);
                start = end;
            }
        }
    }
}

fn merge_cells(rows: &mut [Vec<Cell>], column: usize) {
    let merged: Cell = rows.iter().flat_map(|row| row[column].clone()).collect();
    let is_paragraph = merged
        .array_windows()
        .all(|[above, below]| above[0].y - below[0].y < MAX_CELL_LEADING * above[0].size);
    // A column may have no rules although each row has its own text.
    if !is_paragraph || rows.iter().all(|row| !row[column].is_empty()) {
        return;
    }
    let is_repeated = format_cell(&merged).len() <= MAX_REPEATED_BYTES;
    for (index, row) in rows.iter_mut().enumerate() {
        row[column].clear();
        let has_text = row.iter().any(|cell| !cell.is_empty());
        if index == 0 || (is_repeated && has_text) {
            row[column].clone_from(&merged);
        }
    }
}

/// A wide column stays even if it is empty, because it may have text on another page.
fn remove_spacer_columns(grid: &Grid, rows: &mut [Vec<Cell>], font_size: f32) {
    for (column, [left, right]) in grid.column_borders.array_windows().enumerate().rev() {
        let is_narrow = right.position - left.position < MAX_SPACER_WIDTH * font_size;
        if is_narrow && rows.iter().all(|row| row[column].is_empty()) {
            for row in &mut *rows {
                row.remove(column);
            }
        }
    }
}

fn format_rows(rows: &[Vec<Cell>]) -> Vec<Vec<String>> {
    let mut formatted: Vec<Vec<String>> = rows
        .iter()
        .map(|row| row.iter().map(format_cell).collect())
        .collect();
    formatted.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    formatted
}

fn format_cell(cell: &Cell) -> String {
    let mut text = String::new();
    for line in cell {
        append_to_cell(&mut text, &join_spans(line).text);
    }
    text
}
