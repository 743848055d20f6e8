//! Removes rows of totals, which would otherwise be summed a second time.

use dropbag_values::text::normalize_key;
use dropbag_values::units::parse_number;

use super::cell::{is_blank, split_figure};
use super::line::Line;
use crate::diagnostic::Diagnostic;

const TOTAL_WORDS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "sum",
    "summe",
    "gesamt",
    "zwischensumme",
    "totaal",
    "totale",
    "totalt",
    "summa",
];
const MAX_LABEL_BYTES: usize = 60;
/// Rounded cells need not add up to their rounded total exactly.
const SUM_TOLERANCE: f64 = 0.005;

/// How certainly a row's label marks it as a total.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// "Subtotal" or "Grand total".
    Certain,
    /// "Total", which is also a petrol station.
    Likely,
    /// "Week 3 total", but also "Total Immersion".
    Possible,
}

/// Each column's sum over some rows.
#[derive(Default)]
struct ColumnSums {
    sums: Vec<f64>,
    row_count: usize,
}

impl ColumnSums {
    fn add_row(&mut self, row: &Line) {
        self.row_count += 1;
        self.sums.resize(self.sums.len().max(row.cells.len()), 0.0);
        for (sum, cell) in self.sums.iter_mut().zip(&row.cells) {
            *sum += parse_figure(cell).unwrap_or(0.0);
        }
    }

    /// Returns true if any cell of `row` is its column's sum.
    fn matches_row(&self, row: &Line) -> bool {
        for (&sum, cell) in self.sums.iter().zip(&row.cells) {
            if let Some(figure) = parse_figure(cell)
                && sum != 0.0
                && (figure - sum).abs() <= sum.abs() * SUM_TOLERANCE
            {
                return true;
            }
        }
        false
    }
}

/// Removes totals and subtotals, and the footnotes under a final total, with a warning for each.
pub fn remove_totals(file: &str, rows: &mut Vec<Line>, diagnostics: &mut Vec<Diagnostic>) {
    if !rows.iter().any(|row| classify_label(row).is_some()) {
        return;
    }
    let last_index = rows
        .iter()
        .rposition(|row| !is_footnote(row))
        .unwrap_or(rows.len() - 1);
    let mut all_sums = ColumnSums::default();
    let mut section_sums = ColumnSums::default();
    for (index, row) in std::mem::take(rows).into_iter().enumerate() {
        let follows_total = index > 0 && section_sums.row_count == 0;
        let adds_up = section_sums.matches_row(&row) || all_sums.matches_row(&row);
        let is_total = match classify_label(&row) {
            Some(Label::Certain) => true,
            Some(Label::Likely) => adds_up || index >= last_index,
            Some(Label::Possible) => adds_up && section_sums.row_count != 1,
            None => false,
        };
        let problem = if is_total {
            section_sums = ColumnSums::default();
            "this total or subtotal row is not used"
        } else if follows_total && index > last_index {
            "this note under the totals is not used"
        } else {
            all_sums.add_row(&row);
            section_sums.add_row(&row);
            rows.push(row);
            continue;
        };
        diagnostics.push(
            Diagnostic::warning(file, problem, "delete it to silence this").with_line(row.number),
        );
    }
}

/// A total has a label followed by nothing but figures.
fn classify_label(row: &Line) -> Option<Label> {
    let mut cells = row.get_filled_cells();
    let label = cells.next()?;
    if label.len() > MAX_LABEL_BYTES || !cells.all(is_figure_cell) {
        return None;
    }
    let key = normalize_key(label);
    if matches!(
        key.replace('_', "").as_str(),
        "subtotal" | "subtotals" | "grandtotal"
    ) {
        return Some(Label::Certain);
    }
    if TOTAL_WORDS.contains(&key.as_str()) {
        return Some(Label::Likely);
    }
    key.split('_')
        .any(|word| TOTAL_WORDS.contains(&word))
        .then_some(Label::Possible)
}

/// "#DIV/0!" is what a total of an empty column often shows.
fn is_figure_cell(cell: &str) -> bool {
    is_blank(cell) || cell.starts_with('#') || cell.contains(char::is_numeric)
}

fn is_footnote(row: &Line) -> bool {
    row.count_filled_cells() == 1
}

fn parse_figure(cell: &str) -> Option<f64> {
    let (prefix, figure, _) = split_figure(cell);
    let sign = if prefix.contains(['-', '−']) {
        -1.0
    } else {
        1.0
    };
    Some(sign * parse_number(figure)?)
}
