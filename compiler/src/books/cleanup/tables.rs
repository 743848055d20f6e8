//! Repairs converters' tables: removes their placeholders, and turns prose that was split into cells back into prose.

use itertools::Itertools;
use regex::regex;

use super::hyphens::ends_in_broken_word;
use super::running_lines::is_plan_entry;
use crate::books::line::{Line, LineKind, find_text_lines};

/// In a table with at least this many columns, a first row with one filled cell is a title.
const MIN_TITLED_COLUMNS: usize = 3;
const MAX_HEADER_ROWS: usize = 3;
const MIN_SCATTERED_ROWS: usize = 3;
/// In lines.
const MAX_FRAGMENT_DISTANCE: usize = 4;

/// markitdown writes a plan's wrapped rows as fragments of tables and plain lines, whose cells cannot be reassigned.
pub fn has_scattered_plan_rows(lines: &[Line]) -> bool {
    let week_label = regex!(r"^(?i:week ?)?[0-9]{1,2} ");
    let mut scattered_count = 0;
    for (index, line) in lines.iter().enumerate() {
        if line.is_prose() && week_label.is_match(&line.text) && is_plan_entry(&line.text) {
            let mut following = lines[index + 1..].iter().take(MAX_FRAGMENT_DISTANCE);
            scattered_count += usize::from(following.any(is_row_fragment));
        }
    }
    scattered_count >= MIN_SCATTERED_ROWS
}

fn is_row_fragment(line: &Line) -> bool {
    line.kind == LineKind::Row && line.split_cells().next() == Some("")
}

pub fn repair_tables(lines: Vec<Line>) -> Vec<Line> {
    let mut repaired = Vec::with_capacity(lines.len());
    let mut follows_false_table = false;
    for group in lines.chunk_by(|line, next| line.kind == next.kind) {
        let kind = group[0].kind;
        if kind != LineKind::Row {
            // The blank line after a false table would split its sentence.
            if kind != LineKind::Blank || !follows_false_table {
                repaired.extend_from_slice(group);
            }
            follows_false_table = false;
            continue;
        }
        let rows = remove_placeholders(group);
        follows_false_table = is_false_table(&rows);
        let prose_count = if follows_false_table {
            rows.len()
        } else {
            count_title_rows(&rows)
        };
        for row in &rows[..prose_count] {
            repaired.push(Line::new(LineKind::Plain, &row.text));
        }
        repaired.append(&mut merge_header_rows(&rows[prose_count..]));
    }
    repaired
}

/// Joins the parts of a row that a page break divides. The second has no label, and continues a cell in lower case.
pub fn join_divided_rows(lines: &mut [Line]) {
    for &[index, next_index] in find_text_lines(lines).array_windows() {
        let (row, next) = (&lines[index], &lines[next_index]);
        let are_rows = row.kind == LineKind::Row && next.kind == LineKind::Row;
        if !are_rows || is_row_fragment(row) || !is_row_fragment(next) {
            continue;
        }
        let is_divided = lines[index..next_index].iter().any(Line::is_page_break)
            && row.split_cells().count() == next.split_cells().count()
            && next
                .split_cells()
                .any(|cell| cell.starts_with(char::is_lowercase));
        // Rows under a shared label have none of their own either.
        let has_shared_labels = lines.get(next_index + 1).is_some_and(is_row_fragment);
        if is_divided && !has_shared_labels {
            let cells = row.split_cells().zip(next.split_cells());
            lines[index] = Line::from_cells(cells.map(|(start, end)| format!("{start} {end}")));
            lines[next_index] = Line::BLANK;
        }
    }
}

/// markitdown and pymupdf4llm fill empty cells. Rows that have nothing else are dropped.
fn remove_placeholders(rows: &[Line]) -> Vec<Line> {
    let placeholder = regex!(r"^(Unnamed: [0-9]+|Col[0-9]+|NaN|NaT)$");
    let mut cleaned = Vec::new();
    for row in rows {
        let cells = row
            .split_cells()
            .map(|cell| if placeholder.is_match(cell) { "" } else { cell });
        let row = Line::from_cells(cells);
        if row.count_filled_cells() > 0 {
            cleaned.push(row);
        }
    }
    cleaned
}

/// Merges the rows of a header whose first cell spans them, so that every column has its whole label.
fn merge_header_rows(rows: &[Line]) -> Vec<Line> {
    let Some(first) = rows.first() else {
        return Vec::new();
    };
    let is_header_row = |row: &&Line| {
        row.split_cells().next() == first.split_cells().next()
            && row.split_cells().count() == first.split_cells().count()
            && !row.has_numeric_cell()
    };
    let count = rows
        .iter()
        .take(MAX_HEADER_ROWS)
        .take_while(is_header_row)
        .count();
    let has_label = !is_row_fragment(first) && !is_plan_entry(&first.text);
    if count < 2 || !has_label || !rows.get(count).is_some_and(Line::has_numeric_cell) {
        return rows.to_vec();
    }
    let mut columns = vec![Vec::new(); first.split_cells().count()];
    for row in &rows[..count] {
        for (labels, cell) in columns.iter_mut().zip(row.split_cells()) {
            labels.push(cell);
        }
    }
    let header = Line::from_cells(columns.iter().map(|labels| labels.iter().dedup().join(" ")));
    [&[header], &rows[count..]].concat()
}

fn count_title_rows(rows: &[Line]) -> usize {
    let mut count = 0;
    for row in rows {
        if row.count_filled_cells() > 1 || row.split_cells().count() < MIN_TITLED_COLUMNS {
            break;
        }
        count += 1;
    }
    count
}

fn is_false_table(rows: &[Line]) -> bool {
    let mut cell_count = 0;
    let mut filled_count = 0;
    let mut broken_count = 0;
    let mut lower_case_count = 0;
    for row in rows {
        cell_count += row.split_cells().count();
        filled_count += row.count_filled_cells();
        broken_count += usize::from(row.split_cells().any(ends_in_broken_word));
        lower_case_count += usize::from(row.text.trim_start().starts_with(char::is_lowercase));
    }
    // A last row that a page break cut off starts with its number, and has every cell.
    if let [row] = rows {
        return filled_count < cell_count || !regex!(r"^([A-Za-z]+ )?[0-9]+\t").is_match(&row.text);
    }
    let is_sparse = 3 * filled_count <= 2 * cell_count;
    filled_count == rows.len()
        || 8 * broken_count >= rows.len()
        || (is_sparse && 2 * lower_case_count >= rows.len())
}
