//! Finds the lines and the columns of a table.

use std::ops::Range;

use itertools::Itertools;

use super::extents::ColumnExtents;
use super::rows::{MAX_CELL_LEADING, Row, split_rows};
use super::text_line::{TextLine, measure_median_size};

/// A gutter must appear within this many lines.
pub const MAX_LEADING_LINES: usize = 8;
/// Of those that have several cells.
const MIN_TABLE_LINES: usize = 3;
/// In points, and in font sizes. A gap above both ends a table.
const MAX_ROW_GAP_POINTS: f32 = 40.0;
const MAX_ROW_GAP: f32 = 4.0;
/// A line with as many spans, all within the columns, is a row at any distance.
const MIN_DISTANT_ROW_SPANS: usize = 4;
/// Relative to the font size of the table's first column.
const MIN_BOLD_HEADING_SCALE: f32 = 1.5;
const MIN_HEADING_SCALE: f32 = 2.0;
const MAX_LABEL_WORDS: usize = 6;
pub const MIN_PROSE_WORDS: usize = 8;
/// In font sizes.
const MAX_MEAN_MISALIGNMENT: f32 = 0.3;

pub struct Table {
    pub line_indices: Range<usize>,
    pub rows: Vec<Vec<String>>,
    /// Whether its rows are labels beside paragraphs, which would otherwise be read as two columns.
    pub has_prose_cells: bool,
}

/// Finds a table that starts at the first line with several spans, if that is among the leading lines.
pub fn find_table(lines: &[TextLine]) -> Option<Table> {
    let first_index = lines
        .iter()
        .take(MAX_LEADING_LINES)
        .position(|line| line.len() > 1)?;
    let body = take_table_lines(&lines[first_index..]);
    if body.iter().filter(|line| line.len() > 1).count() < MIN_TABLE_LINES {
        return None;
    }
    let columns = find_cell_columns(body);
    let mut start = first_index;
    while start > 0 && is_top_of_cell(&lines[start - 1], &lines[start], &columns) {
        start -= 1;
    }
    let line_indices = start..first_index + body.len();
    let rows = split_rows(&lines[line_indices.clone()], &columns);
    Some(Table {
        line_indices,
        has_prose_cells: has_prose_cells(&rows),
        rows: rows.into_iter().map(|row| row.cells).collect(),
    })
}

fn take_table_lines(lines: &[TextLine]) -> &[TextLine] {
    let mut extents = ColumnExtents::default();
    let mut line_count = 0;
    let mut previous_y = lines[0][0].y;
    let font_size = measure_median_size(lines.iter().take(MAX_LEADING_LINES).map(|line| &line[0]));
    for (index, line) in lines.iter().enumerate() {
        let extended = extents.with_line(line);
        let spans_columns = line.len() == 1 && extended.count_columns() < extents.count_columns();
        let is_distant =
            previous_y - line[0].y > MAX_ROW_GAP_POINTS.max(MAX_ROW_GAP * line[0].size);
        let mut next_lines = lines[index..].iter().take(MIN_TABLE_LINES);
        let is_tall_row = extents.count_columns() >= MIN_DISTANT_ROW_SPANS
            && next_lines.any(|next| fills_columns(next, &extents));
        if extended.count_columns() < 2
            || spans_columns
            || is_heading(line, font_size)
            || (is_distant && !is_tall_row)
        {
            break;
        }
        extents = extended;
        previous_y = line[0].y;
        // A last line under the first column alone is the text that follows the table, unless it ends a label.
        let ends_label = index == line_count && line[0].text.starts_with(char::is_lowercase);
        if line.len() > 1 || extents.find_column(line[0].left) > 0 || ends_label {
            line_count = index + 1;
        }
    }
    &lines[..line_count]
}

fn is_heading(line: &TextLine, table_font_size: f32) -> bool {
    let span = &line[0];
    let min_scale = if span.is_bold {
        MIN_BOLD_HEADING_SCALE
    } else {
        MIN_HEADING_SCALE
    };
    span.size > min_scale * table_font_size
        && !span.is_numeric()
        && line.len() < MIN_DISTANT_ROW_SPANS
}

fn fills_columns(line: &TextLine, columns: &ColumnExtents) -> bool {
    line.len() >= MIN_DISTANT_ROW_SPANS
        && columns.with_line(line).count_columns() == columns.count_columns()
}

/// Text across a gutter hides it. The lines below the header may still show it, or the lines with the most spans.
fn find_cell_columns(lines: &[TextLine]) -> ColumnExtents {
    let mut candidates = vec![ColumnExtents::from_lines(&lines[1..])];
    let fullest_lines = lines.iter().max_set_by_key(|line| line.len());
    // A rare line may have the most spans only because of wide spaces within its cells.
    if lines[0].len() == fullest_lines[0].len() || 4 * fullest_lines.len() >= lines.len() {
        candidates.push(ColumnExtents::from_lines(fullest_lines));
    }
    let mut best = ColumnExtents::from_lines(lines);
    for candidate in candidates {
        if candidate.count_columns() > best.count_columns() {
            best = candidate;
        }
    }
    best
}

/// A vertically centered cell starts above the other cells of its row.
fn is_top_of_cell(line: &TextLine, below: &TextLine, columns: &ColumnExtents) -> bool {
    let span = &line[0];
    let column_index = columns.find_column(span.left);
    let column = &columns.0[column_index];
    let is_inside = span.left > column.start - span.size && span.right < column.end + span.size;
    let is_close = span.y - below[0].y < MAX_CELL_LEADING * span.size;
    let is_same_size = below.iter().any(|cell| (cell.size - span.size).abs() < 0.5);
    (column_index > 0 || below[0].text.starts_with(char::is_lowercase))
        && is_inside
        && is_close
        && is_same_size
}

fn has_prose_cells(rows: &[Row]) -> bool {
    let mut prose_count = 0;
    let mut misalignment = 0.0;
    for row in rows {
        let is_labeled = (1..=MAX_LABEL_WORDS).contains(&row.cells[0].split_whitespace().count());
        let longest = row
            .cells
            .iter()
            .max_by_key(|cell| cell.len())
            .map_or("", String::as_str);
        let is_paragraph = longest.split(' ').count() >= MIN_PROSE_WORDS
            && !longest.starts_with(char::is_lowercase);
        prose_count += usize::from(is_labeled && is_paragraph && row.line_count > 1);
        misalignment += row.misalignment;
    }
    // The first row may be a header.
    prose_count >= 2
        && 3 * prose_count >= 2 * (rows.len() - 1)
        && misalignment < MAX_MEAN_MISALIGNMENT * rows.len() as f32
}
