//! Converts a table with a column per month into one with a row per month.

use std::collections::BTreeMap;

use dropbag_values::dates::parse_international_month;
use dropbag_values::text::quote_text;
use itertools::Itertools;

use super::layout::LAYOUT;
use super::vocabulary::names_measure;
use crate::diagnostic::Diagnostic;
use crate::sheet::{FileSettings, Grid, Line, Sheet};
use crate::weather::climate::metadata::find_period;

const MAX_PREAMBLE_LINES: usize = 50;

/// The line that names the months.
struct MonthHeader {
    line_index: usize,
    /// The column of each month, January first.
    month_columns: [usize; 12],
}

/// The title lines that apply to the rows below them.
#[derive(Default)]
struct Section {
    title: String,
    period: Option<String>,
}

/// Returns `None` if no line near the top of `grid` names the twelve months.
pub fn transpose_month_columns(
    file: &str,
    mut grid: Grid,
    settings: &FileSettings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Sheet>, Diagnostic> {
    let Some(header) = find_month_header(&grid.lines) else {
        return Ok(None);
    };
    let body = grid.lines.split_off(header.line_index);
    let month_cells = ["month".to_owned()]
        .into_iter()
        .chain((1..=12).map(|month| month.to_string()));
    let label_count = header.month_columns.into_iter().min().unwrap_or_default();
    let mut lines = vec![Line::new(body[0].number, month_cells.collect())];
    let mut section = Section::default();
    for line in &body[1..] {
        let values = header
            .month_columns
            .iter()
            .map(|&index| line.get_cell(index));
        if values.clone().filter(|value| !value.is_empty()).count() <= 1 {
            section.update(line);
            continue;
        }
        let heading = section.get_heading(line, label_count);
        if names_measure(&heading) && lines.iter().any(|other| other.get_cell(0) == heading) {
            let problem = format!("the table has {} twice", quote_text(&heading));
            return Err(Diagnostic::error(
                file,
                problem,
                "keep one station and one period in each file",
            )
            .with_line(line.number));
        }
        let cells = [heading]
            .into_iter()
            .chain(values.map(remove_second_figure));
        lines.push(Line::new(line.number, cells.collect()));
    }
    let preamble = std::mem::replace(&mut grid.lines, lines);
    let mut sheet = Sheet::from_grid(
        file,
        grid.transpose(),
        &settings.list_headings(&LAYOUT),
        diagnostics,
    )?;
    sheet.preamble = preamble;
    Ok(Some(sheet))
}

fn find_month_header(lines: &[Line]) -> Option<MonthHeader> {
    for (line_index, line) in lines.iter().enumerate().take(MAX_PREAMBLE_LINES) {
        let mut columns_by_month = BTreeMap::new();
        for (column, cell) in line.cells.iter().enumerate() {
            if let Some(month) = parse_international_month(cell) {
                columns_by_month.entry(month).or_insert(column);
            }
        }
        if let Some(month_columns) = columns_by_month.into_values().collect_array() {
            return Some(MonthHeader {
                line_index,
                month_columns,
            });
        }
    }
    None
}

impl Section {
    fn update(&mut self, title_line: &Line) {
        let text = title_line.get_filled_cells().next().unwrap_or_default();
        if text.starts_with('(') {
            return;
        }
        match find_period(text) {
            Some(period) => self.period = Some(period),
            None => {
                *self = Self {
                    title: text.to_owned(),
                    period: None,
                }
            }
        }
    }

    /// Returns the label of `line`. If that names no measure, it is qualified by the previous label column or the title.
    fn get_heading(&self, line: &Line, label_count: usize) -> String {
        let mut labels = line
            .cells
            .iter()
            .take(label_count)
            .filter(|cell| !cell.is_empty())
            .rev();
        let mut heading = labels.next().cloned().unwrap_or_default();
        if !names_measure(&heading) {
            let qualified = format!("{} {heading}", labels.next().unwrap_or(&self.title));
            if heading.is_empty() || names_measure(&qualified) {
                heading = qualified.trim().to_owned();
            }
        }
        match &self.period {
            Some(period) => format!("{heading} {period}"),
            None if heading.is_empty() => format!("line {}", line.number),
            None => heading,
        }
    }
}

/// Returns "9.0" for "9.0 (48.2)", which gives one value in two units.
fn remove_second_figure(cell: &str) -> String {
    cell.split('(').next().unwrap_or_default().trim().to_owned()
}
