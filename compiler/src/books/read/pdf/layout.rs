//! Puts a page in reading order. A gutter that runs down several lines separates either columns or table cells.

use super::extents::ColumnExtents;
use super::table::{MAX_LEADING_LINES, MIN_PROSE_WORDS, find_table};
use super::text_line::{Span, TextLine, join_spans, measure_median_size};

/// On each side of a gutter.
const MIN_COLUMN_LINES: usize = 3;
/// How often a column may split again.
const MAX_DEPTH: u8 = 4;
/// No page of text has more lines. One that does is read straight across.
const MAX_PAGE_LINES: usize = 500;
/// In font sizes. A wider column is prose even if few of its lines start in lower case.
const MAX_CELL_WIDTH: f32 = 20.0;
/// In font sizes, between a slide's text and its diagram.
const MIN_PANEL_GUTTER: f32 = 4.0;
/// Relative to the median font size.
const MIN_TITLE_SCALE: f32 = 2.0;

pub enum Block {
    Line(Span),
    Table(Vec<Vec<String>>),
    Rotated(String),
}

pub fn arrange_page(lines: &[TextLine]) -> Vec<Block> {
    let has_header = matches!(lines, [outer, inner, next, ..] if is_in_margin(outer, inner, next));
    let has_footer = matches!(lines, [.., next, inner, outer] if is_in_margin(outer, inner, next));
    let body = usize::from(has_header)..lines.len() - usize::from(has_footer);
    let depth = if lines.len() > MAX_PAGE_LINES {
        0
    } else {
        MAX_DEPTH
    };
    let mut blocks = Vec::new();
    push_lines(&lines[..body.start], &mut blocks);
    arrange_lines(&lines[body.clone()], depth, &mut blocks);
    push_lines(&lines[body.end..], &mut blocks);
    blocks
}

/// Returns true if `outer` is a header or a footer, which belongs to no column, rather than a table row.
fn is_in_margin(outer: &TextLine, inner: &TextLine, next: &TextLine) -> bool {
    let outer_gap = (outer[0].y - inner[0].y).abs();
    let inner_gap = (inner[0].y - next[0].y).abs();
    let is_distant =
        outer_gap > 2.2 * outer[0].size.min(inner[0].size) && outer_gap > 1.1 * inner_gap;
    let is_aligned = outer
        .iter()
        .all(|span| inner.iter().any(|cell| (cell.left - span.left).abs() < 1.0));
    // No header has as many parts as a plan has columns.
    let is_row = (outer.len() > 1 && is_aligned) || outer.len() > 4;
    let is_panel_title = outer.len() > 1 && outer[0].size >= MIN_TITLE_SCALE * inner[0].size;
    is_distant && !is_row && !is_panel_title
}

fn push_lines(lines: &[TextLine], blocks: &mut Vec<Block>) {
    for line in lines {
        blocks.push(Block::Line(join_spans(line)));
    }
}

fn arrange_lines(mut lines: &[TextLine], depth: u8, blocks: &mut Vec<Block>) {
    if depth == 0 {
        return push_lines(lines, blocks);
    }
    if let Some(panels) = find_panels(lines) {
        arrange_lines(&panels.left, depth - 1, blocks);
        return arrange_lines(&panels.right, depth - 1, blocks);
    }
    while !lines.is_empty() {
        let line_count = match (find_columns(lines), find_table(lines)) {
            (columns, Some(table))
                if table.has_prose_cells
                    || (columns.is_none() && table.line_indices.start == 0) =>
            {
                push_lines(&lines[..table.line_indices.start], blocks);
                blocks.push(Block::Table(table.rows));
                table.line_indices.end
            }
            (Some(columns), _) => {
                arrange_lines(&columns.left, depth - 1, blocks);
                arrange_lines(&columns.right, depth - 1, blocks);
                columns.line_count
            }
            (None, _) => {
                push_lines(&lines[..1], blocks);
                1
            }
        };
        lines = &lines[line_count..];
    }
}

struct Columns {
    line_count: usize,
    left: Vec<TextLine>,
    right: Vec<TextLine>,
}

/// Finds two columns at the start of `lines`. Prose beside a table or a figure counts as a column.
fn find_columns(lines: &[TextLine]) -> Option<Columns> {
    let mut extents = ColumnExtents::default();
    let mut line_count = 0;
    for line in lines {
        let extended = extents.with_line(line);
        // Columns may start at different heights.
        let is_leading = extents.count_columns() < 2 && line_count < MAX_LEADING_LINES;
        if extended.count_columns() < 2 && !is_leading {
            break;
        }
        extents = extended;
        line_count += 1;
    }
    for column in extents.0.iter().skip(1) {
        let columns = split_lines(&lines[..line_count], column.start);
        let are_columns = match (is_prose(&columns.left), is_prose(&columns.right)) {
            (true, true) => true,
            (true, false) => !shares_baselines(&columns.right, &columns.left),
            (false, true) => !shares_baselines(&columns.left, &columns.right),
            (false, false) => false,
        };
        if are_columns {
            return Some(columns);
        }
    }
    None
}

/// Finds a wide gutter down all of `lines` that has a title on its left and other text beside that title, as a slide has.
fn find_panels(lines: &[TextLine]) -> Option<Columns> {
    let font_size = measure_median_size(lines.iter().flatten());
    let title = lines
        .iter()
        .flatten()
        .find(|span| span.size >= MIN_TITLE_SCALE * font_size && !span.is_numeric())?;
    for [column, next] in ColumnExtents::from_lines(lines).0.array_windows() {
        if next.start < title.right || next.start - column.end < MIN_PANEL_GUTTER * font_size {
            continue;
        }
        let panels = split_lines(lines, next.start);
        let is_beside_title = panels
            .right
            .first()
            .is_some_and(|line| line[0].y > title.y - 2.0 * title.size);
        let is_table = shares_baselines(&panels.right, &panels.left);
        return (is_beside_title
            && !is_table
            && panels.left.iter().any(|line| is_sentence(&line[0])))
        .then_some(panels);
    }
    None
}

fn is_sentence(span: &Span) -> bool {
    span.text.split(' ').count() >= MIN_PROSE_WORDS
}

fn split_lines(lines: &[TextLine], x: f32) -> Columns {
    let mut columns = Columns {
        line_count: lines.len(),
        left: Vec::new(),
        right: Vec::new(),
    };
    for line in lines {
        let (left, right) = line.split_at(line.partition_point(|span| span.left < x));
        if !left.is_empty() {
            columns.left.push(left.to_vec());
        }
        if !right.is_empty() {
            columns.right.push(right.to_vec());
        }
    }
    columns
}

/// Returns true if most of `lines` are several words that fill the width.
pub fn is_prose(lines: &[TextLine]) -> bool {
    let mut left = f32::MAX;
    let mut right = f32::MIN;
    for span in lines.iter().flatten() {
        left = left.min(span.left);
        right = right.max(span.right);
    }
    let mut full_count = 0;
    let mut lower_case_count = 0;
    for line in lines {
        let span = &line[0];
        if span.right - span.left > 0.75 * (right - left) && span.text.split(' ').count() >= 3 {
            full_count += 1;
            lower_case_count += usize::from(span.text.starts_with(char::is_lowercase));
        }
    }
    if full_count < MIN_COLUMN_LINES || 2 * full_count < lines.len() {
        return false;
    }
    // A table's column may fill its width too, but each of its cells starts a sentence.
    right - left > MAX_CELL_WIDTH * lines[0][0].size || 3 * lower_case_count >= full_count
}

/// Returns true if `labels` are on the baselines of `prose` and in its size, as the other cells of its rows would be.
fn shares_baselines(labels: &[TextLine], prose: &[TextLine]) -> bool {
    let mut level_count = 0;
    for label in labels {
        let Span { y, size, .. } = label[0];
        let is_level = prose
            .iter()
            .any(|line| (y - line[0].y).abs() < 0.5 && (size - line[0].size).abs() < 0.3);
        level_count += usize::from(is_level);
    }
    3 * level_count >= 2 * labels.len()
}
