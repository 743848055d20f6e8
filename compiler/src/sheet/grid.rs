//! Lines of cells, before any header is identified.

use super::column_format::{ColumnFormat, Syntax};
use super::line::Line;
use super::year::find_year;

/// The cells of a text file or of one worksheet.
#[derive(Debug, Clone)]
pub struct Grid {
    /// The worksheet's name, if the file is a workbook.
    pub worksheet: Option<String>,
    pub lines: Vec<Line>,
    pub(super) syntax: Syntax,
    /// A year in the name of the worksheet or the file.
    pub(super) title_year: Option<i32>,
}

impl Grid {
    pub(super) fn new(
        file: &str,
        worksheet: Option<String>,
        lines: Vec<Line>,
        syntax: Syntax,
    ) -> Self {
        let title_year = worksheet.as_deref().and_then(find_year).or(find_year(file));
        Self {
            worksheet,
            lines,
            syntax,
            title_year,
        }
    }

    /// Infers how the column at `index` spells its values.
    pub fn infer_format(&self, index: usize) -> ColumnFormat {
        let cells = self.lines.iter().map(|line| line.get_cell(index));
        ColumnFormat::infer(cells.clone(), self.syntax).with_partial_dates(cells, self.title_year)
    }

    /// Swaps rows and columns. Each cell keeps its line number.
    pub fn transpose(&self) -> Self {
        let mut columns: Vec<Line> = Vec::new();
        for (row_index, line) in self.lines.iter().enumerate() {
            let column_count = columns.len().max(line.cells.len());
            columns.resize(column_count, Line::new(line.number, Vec::new()));
            for (column, cell) in columns.iter_mut().zip(&line.cells) {
                column.append_to_cell(row_index, cell, line.number);
            }
        }
        columns.retain(|column| column.count_filled_cells() > 0);
        Self {
            worksheet: self.worksheet.clone(),
            lines: columns,
            ..*self
        }
    }
}
