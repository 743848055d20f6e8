//! Tells data rows from the comments, rules and repeated headers among them.

use std::collections::HashSet;

use super::cell::split_figure;
use super::line::Line;
use crate::diagnostic::Diagnostic;

/// True for "# checked in May", but not for "#1 Bike Shop" or a column headed "#".
pub fn has_comment_prefix(line: &Line) -> bool {
    let first_cell = line.get_cell(0);
    (first_cell.starts_with("# ") && line.count_filled_cells() <= 2) || first_cell.starts_with("//")
}

/// Removes comments, rules and repeats of the header.
pub fn remove_decoration(
    file: &str,
    header: &Line,
    rows: &mut Vec<Line>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    rows.retain(|row| {
        if has_comment_prefix(row) {
            return classify_commented_row(file, header, row, diagnostics);
        }
        !is_rule(row) && !row.get_filled_cells().eq(header.get_filled_cells())
    });
}

/// Returns true if the row is data. It warns unless the row can only be a comment.
fn classify_commented_row(
    file: &str,
    header: &Line,
    row: &Line,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let heading_count = header.count_filled_cells();
    if row.count_filled_cells() == 1 && heading_count > 1 {
        return false;
    }
    let (_, figure, _) = split_figure(row.get_cell(1));
    let is_data = row.get_cell(0).starts_with('#') && heading_count == 2 && !figure.is_empty();
    let warning = if is_data {
        let problem = "this row starts like a comment, but is complete, so it is read as data";
        Diagnostic::warning(file, problem, "delete the row, or the # at its start")
    } else {
        let problem = "this row starts like a comment, so it is not used";
        Diagnostic::warning(file, problem, "delete the row, or the # or // at its start")
    };
    diagnostics.push(warning.with_line(row.number));
    is_data
}

/// True for a line like "-----" or a Markdown code fence.
fn is_rule(line: &Line) -> bool {
    let is_punctuation = |cell: &str| cell.trim_matches(['-', '=', '_', ':', '+', ' ']).is_empty();
    line.get_filled_cells().all(is_punctuation) || line.get_cell(0).starts_with("```")
}

/// Removes and reports rows that are longer than the header: a stray separator has shifted their cells.
pub fn remove_overlong_rows(
    file: &str,
    header: &Line,
    rows: &mut Vec<Line>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let heading_count = header.cells.len();
    for row in rows.extract_if(.., |row| row.get_width() > heading_count) {
        let problem = format!(
            "the row has {} cells, and the header {heading_count}",
            row.cells.len()
        );
        let hint = r#"put quotes around a cell that contains the separator, as in "Madison, WI""#;
        diagnostics.push(Diagnostic::error(file, problem, hint).with_line(row.number));
    }
}

/// Warns once for each column that has cells but no heading.
pub fn report_unnamed_columns(
    file: &str,
    header: &Line,
    rows: &[Line],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut reported_indexes = HashSet::new();
    for row in rows {
        for (index, cell) in row.cells.iter().enumerate() {
            if !cell.is_empty()
                && header.get_cell(index).is_empty()
                && reported_indexes.insert(index)
            {
                let problem = format!("column {} has no name, so it is not used", index + 1);
                diagnostics.push(
                    Diagnostic::warning(file, problem, "name it in the header")
                        .with_line(row.number),
                );
            }
        }
    }
}
