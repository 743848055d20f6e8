//! Splits a table's lines into rows. A cell that wraps takes several lines.
//!
//! Without a ruled grid, dynamic programming finds the split with the lowest cost. The evidence is
//! the spacing, the first column's labels, the letter case, and whether a row's cells share a top, center or bottom.

use itertools::{Itertools, izip};

use super::extents::ColumnExtents;
use super::text_line::TextLine;

/// Between the lines of one cell, in font sizes.
pub const MAX_CELL_LEADING: f32 = 1.9;
const MAX_ROW_LINES: usize = 60;

// Gaps between lines, relative to the table's leading.
const MAX_TIGHT_GAP: f32 = 0.87;
const MIN_WIDE_GAP: f32 = 1.15;

// The costs of starting a row at a line.
const TIGHT_GAP_COST: f32 = 1.5;
const WIDE_GAP_COST: f32 = -2.5;
/// At an ordinary gap, in a table whose rows are separated by wide ones.
const UNPADDED_GAP_COST: f32 = 3.0;
/// If all of the line's cells start in lower case.
const LOWER_CASE_COST: f32 = 1.0;

// The costs of a row's content.
const MISSING_LABEL_COST: f32 = 1.5;
const EXTRA_LABEL_COST: f32 = 0.7;
/// For a second label that is too far from the first to be in its cell.
const DISTANT_LABEL_COST: f32 = 4.0;
/// If every cell of a line starts as the cell's previous line does: with a digit, or with a capital.
const RESTART_COST: f32 = 2.5;
/// For each font size by which its cells are out of line, on average.
const MISALIGNMENT_COST: f32 = 2.0;
/// In font sizes. Bottom alignment is rare, and can mimic top alignment that is one row off.
const BOTTOM_ALIGNMENT_BIAS: f32 = 0.15;

pub struct Row {
    pub cells: Vec<String>,
    pub line_count: usize,
    /// In font sizes.
    pub misalignment: f32,
}

/// A line, with its text divided among the columns.
struct GridLine {
    /// Empty where the line has no text.
    cells: Vec<String>,
    /// Each cell's baseline. They differ slightly where cells are centered.
    baselines: Vec<f32>,
    top: f32,
    bottom: f32,
    size: f32,
    is_bold: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Gap {
    Tight,
    Ordinary,
    Wide,
}

/// The best split of the lines before some index.
#[derive(Clone, Copy)]
struct Split {
    cost: f32,
    last_row_start: usize,
    last_row_misalignment: f32,
}

pub fn split_rows(lines: &[TextLine], columns: &ColumnExtents) -> Vec<Row> {
    let lines: Vec<GridLine> = lines
        .iter()
        .map(|line| divide_line(line, columns))
        .collect();
    let start_costs = compute_start_costs(&lines);
    let mut splits = vec![
        Split {
            cost: f32::INFINITY,
            last_row_start: 0,
            last_row_misalignment: 0.0
        };
        lines.len() + 1
    ];
    splits[0].cost = 0.0;
    for start in 0..lines.len() {
        let mut row = RowShape::new(&lines[start]);
        for (index, line) in lines.iter().enumerate().skip(start).take(MAX_ROW_LINES) {
            row.add_line(line);
            let misalignment = row.measure_misalignment();
            let mut cost = splits[start].cost
                + start_costs[start]
                + row.join_cost
                + MISALIGNMENT_COST * misalignment;
            // A header's first cell may be empty.
            let is_header = start == 0 && row.cells.iter().flatten().count() > 1;
            if row.cells[0].is_none() && !is_header {
                cost += MISSING_LABEL_COST;
            }
            if cost <= splits[index + 1].cost {
                splits[index + 1] = Split {
                    cost,
                    last_row_start: start,
                    last_row_misalignment: misalignment,
                };
            }
        }
    }

    let mut rows = Vec::new();
    let mut end = lines.len();
    while end > 0 {
        let split = splits[end];
        let row_lines = &lines[split.last_row_start..end];
        rows.push(Row {
            cells: join_cells(row_lines),
            line_count: row_lines.len(),
            misalignment: split.last_row_misalignment,
        });
        end = split.last_row_start;
    }
    rows.reverse();
    rows
}

fn divide_line(line: &TextLine, columns: &ColumnExtents) -> GridLine {
    let mut divided = GridLine {
        cells: vec![String::new(); columns.count_columns()],
        baselines: vec![line[0].y; columns.count_columns()],
        top: f32::MIN,
        bottom: f32::MAX,
        size: 0.0,
        is_bold: true,
    };
    for span in line {
        let mut start = 0;
        let mut column = columns.find_column(span.left);
        for gap in &span.gaps {
            append_to_cell(&mut divided.cells[column], &span.text[start..gap.offset]);
            start = gap.offset;
            column = columns.find_column(gap.right);
        }
        append_to_cell(&mut divided.cells[column], &span.text[start..]);
        divided.baselines[column] = span.y;
        divided.top = divided.top.max(span.y);
        divided.bottom = divided.bottom.min(span.y);
        divided.size = divided.size.max(span.size);
        divided.is_bold &= span.is_bold;
    }
    divided
}

fn join_cells(lines: &[GridLine]) -> Vec<String> {
    let mut cells = vec![String::new(); lines[0].cells.len()];
    for line in lines {
        for (cell, text) in cells.iter_mut().zip(&line.cells) {
            append_to_cell(cell, text);
        }
    }
    cells
}

/// "5-" and "K" make "5-K". A hyphen between lower-case letters is left for the cleanup to judge.
pub fn append_to_cell(cell: &mut String, text: &str) {
    let text = text.trim();
    let ends_in_hyphen = cell
        .strip_suffix('-')
        .unwrap_or_default()
        .ends_with(char::is_alphanumeric);
    let continues_word = ends_in_hyphen && !text.starts_with(char::is_lowercase);
    if !cell.is_empty() && !text.is_empty() && !continues_word {
        cell.push(' ');
    }
    cell.push_str(text);
}

/// Returns the cost of starting a row at each line.
fn compute_start_costs(lines: &[GridLine]) -> Vec<f32> {
    let gaps = classify_gaps(lines);
    let wide_count = gaps.iter().filter(|&&gap| gap == Gap::Wide).count();
    let label_count = lines
        .iter()
        .filter(|line| !line.cells[0].is_empty())
        .count();
    let is_padded = wide_count >= 2 && 5 * (wide_count + 1) >= 2 * label_count;
    let mut costs = vec![0.0];
    for (line, gap) in lines[1..].iter().zip(gaps) {
        let gap_cost = match gap {
            Gap::Tight | Gap::Ordinary if is_padded => UNPADDED_GAP_COST,
            Gap::Tight => TIGHT_GAP_COST,
            Gap::Ordinary => 0.0,
            Gap::Wide => WIDE_GAP_COST,
        };
        let filled_count = line.cells.iter().filter(|cell| !cell.is_empty()).count();
        let lower_case_count = line
            .cells
            .iter()
            .filter(|cell| is_continuation(cell))
            .count();
        costs.push(
            gap_cost + LOWER_CASE_COST * lower_case_count as f32 / filled_count.max(1) as f32,
        );
    }
    costs
}

fn classify_gaps(lines: &[GridLine]) -> Vec<Gap> {
    let leading = measure_leading(lines);
    let mut gaps = Vec::new();
    let mut is_in_bold_header = true;
    for [above, below] in lines.array_windows() {
        is_in_bold_header &= above.is_bold;
        gaps.push(
            match (above.bottom - below.top) / above.size.max(below.size) / leading {
                _ if is_in_bold_header && !below.is_bold => Gap::Wide,
                ..MAX_TIGHT_GAP => Gap::Tight,
                MIN_WIDE_GAP.. => Gap::Wide,
                _ => Gap::Ordinary,
            },
        );
    }
    gaps
}

/// Returns the lower quartile of the steps between consecutive lines of one column, in font sizes.
fn measure_leading(lines: &[GridLine]) -> f32 {
    let mut steps = Vec::new();
    for column in 0..lines[0].cells.len() {
        let filled_lines = lines.iter().filter(|line| !line.cells[column].is_empty());
        for (above, below) in filled_lines.tuple_windows() {
            steps.push(
                (above.baselines[column] - below.baselines[column]) / above.size.max(below.size),
            );
        }
    }
    steps.sort_by(f32::total_cmp);
    steps.get(steps.len() / 4).copied().unwrap_or(1.0)
}

fn is_continuation(text: &str) -> bool {
    text.starts_with(char::is_lowercase) || text.starts_with(['(', '[', '/'])
}

#[derive(Clone, Copy)]
struct CellShape<'a> {
    top: f32,
    bottom: f32,
    last_text: &'a str,
}

/// A candidate row, which grows a line at a time.
struct RowShape<'a> {
    cells: Vec<Option<CellShape<'a>>>,
    top: f32,
    bottom: f32,
    size: f32,
    /// The cost of its lines that look like the start of another row.
    join_cost: f32,
}

impl<'a> RowShape<'a> {
    fn new(first: &GridLine) -> Self {
        Self {
            cells: vec![None; first.cells.len()],
            top: first.top,
            bottom: first.bottom,
            size: first.size,
            join_cost: 0.0,
        }
    }

    fn add_line(&mut self, line: &'a GridLine) {
        self.join_cost += self.compute_join_cost(line);
        self.bottom = line.bottom;
        for (cell, text, &bottom) in izip!(&mut self.cells, &line.cells, &line.baselines) {
            if !text.is_empty() {
                let top = cell.map_or(bottom, |shape| shape.top);
                *cell = Some(CellShape {
                    top,
                    bottom,
                    last_text: text,
                });
            }
        }
    }

    fn compute_join_cost(&self, line: &GridLine) -> f32 {
        let mut stacked_count = 0;
        let mut restart_count = 0;
        for (cell, text) in self.cells.iter().zip(&line.cells).skip(1) {
            if let Some(cell) = cell
                && !text.is_empty()
            {
                stacked_count += usize::from(!is_continuation(text));
                restart_count += usize::from(starts_alike(cell.last_text, text));
            }
        }
        let other_count = (self.cells.len() - 1).max(1) as f32;
        let mut cost = 0.0;
        if restart_count >= 2 {
            cost += RESTART_COST * restart_count as f32 / other_count;
        }
        let label = &line.cells[0];
        let Some(first_label) = self.cells[0] else {
            return cost;
        };
        if label.is_empty() {
            return cost;
        }
        if first_label.bottom - line.baselines[0] > MAX_CELL_LEADING * line.size {
            cost += DISTANT_LABEL_COST;
        }
        if !is_continuation(label) || (is_continuation(first_label.last_text) && stacked_count > 0)
        {
            cost += EXTRA_LABEL_COST * (1.0 + 2.0 * stacked_count as f32 / other_count);
        }
        cost
    }

    /// Returns the cells' mean distance from the row's top, center or bottom, whichever is least, in font sizes.
    fn measure_misalignment(&self) -> f32 {
        let (mut from_top, mut from_center, mut from_bottom) = (0.0, 0.0, 0.0);
        let mut total_size = 0.0;
        for cell in self.cells.iter().flatten() {
            let space_above = self.top - cell.top;
            let space_below = cell.bottom - self.bottom;
            from_top += space_above;
            from_center += (space_above - space_below).abs() / 2.0;
            from_bottom += space_below + BOTTOM_ALIGNMENT_BIAS * self.size;
            total_size += self.size;
        }
        f32::min(from_top, from_center).min(from_bottom) / f32::max(total_size, f32::EPSILON)
    }
}

fn starts_alike(first: &str, second: &str) -> bool {
    (first.starts_with(char::is_numeric) && second.starts_with(char::is_numeric))
        || (first.starts_with(char::is_uppercase) && second.starts_with(char::is_uppercase))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::read::pdf::text_line::Span;

    /// Each line is its distance from the top in points, and its cells in 10-point type, separated by `|`.
    #[track_caller]
    fn check_rows(lines: &[(u16, &str)], expected: &[&str]) {
        let mut text_lines = Vec::new();
        let mut columns = ColumnExtents::default();
        for &(top, cells) in lines {
            let mut line = Vec::new();
            for (text, left) in cells.split('|').zip((0_u16..).step_by(100)) {
                let (left, y) = (f32::from(left), -f32::from(top));
                line.push(Span {
                    text: text.to_owned(),
                    left,
                    right: left + 50.0,
                    y,
                    size: 10.0,
                    ..Span::default()
                });
            }
            line.retain(|span| !span.text.is_empty());
            columns = columns.with_line(&line);
            text_lines.push(line);
        }
        let rows: Vec<_> = split_rows(&text_lines, &columns)
            .iter()
            .map(|row| row.cells.join("|"))
            .collect();
        assert_eq!(rows, expected);
    }

    #[test]
    fn evenly_spaced_full_lines_are_rows() {
        let rows = ["zone|pace", "easy|6:10", "steady|5:30"];
        check_rows(&[(0, rows[0]), (12, rows[1]), (24, rows[2])], &rows);
    }

    #[test]
    fn padding_separates_top_aligned_rows() {
        check_rows(
            &[
                (0, "Wk|Tue|Sun"),
                (18, "1|Hills|Long"),
                (30, "|6 km|14 km"),
                (48, "2|Swim|Race"),
                (60, "|2 km|10 km"),
            ],
            &[
                "Wk|Tue|Sun",
                "1|Hills 6 km|Long 14 km",
                "2|Swim 2 km|Race 10 km",
            ],
        );
    }

    #[test]
    fn centered_label_takes_the_lines_around_it_without_padding() {
        check_rows(
            &[
                (0, "|Spin."),
                (12, "1|Chat."),
                (24, "|Coast."),
                (36, "|Sprint."),
                (42, "2|"),
                (48, "|Recover."),
            ],
            &["1|Spin. Chat. Coast.", "2|Sprint. Recover."],
        );
    }

    #[test]
    fn rows_under_a_shared_label_stay_apart() {
        let rows = ["Base|1|30 km", "|2|35 km", "Peak|3|50 km"];
        check_rows(&[(0, rows[0]), (12, rows[1]), (24, rows[2])], &rows);
    }

    #[test]
    fn hyphen_at_the_end_of_a_cell_line_joins_a_capital() {
        check_rows(
            &[(0, "1|Run 5-"), (12, "|K pace"), (24, "2|Rest")],
            &["1|Run 5-K pace", "2|Rest"],
        );
    }
}
