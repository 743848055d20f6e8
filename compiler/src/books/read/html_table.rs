//! Lays out the cells of an HTML table, so that each stays in its column after a `rowspan` or `colspan`.

use crate::books::line::Line;

/// Spans apply to this many columns, which bounds how much a small input can expand.
const MAX_SPANNED_COLUMNS: usize = 32;
/// A longer cell is not repeated in the positions that it spans.
pub const MAX_REPEATED_BYTES: usize = 40;

#[derive(Clone, Copy)]
pub struct CellSpan {
    pub rows: usize,
    pub columns: usize,
}

/// A cell that continues into later rows.
#[derive(Clone, Default)]
struct SpanningCell {
    text: String,
    remaining_rows: usize,
}

#[derive(Default)]
pub struct TableBuilder {
    cells: Vec<String>,
    /// The number of cells that the current row has in the source.
    source_cell_count: usize,
    /// By column.
    spanning_cells: [SpanningCell; MAX_SPANNED_COLUMNS],
}

impl TableBuilder {
    pub fn add_cell(&mut self, text: &str, span: CellSpan) {
        self.fill_spanned_cells();
        let text = text.trim();
        let repeated = if text.len() <= MAX_REPEATED_BYTES {
            text
        } else {
            ""
        };
        let first_column = self.cells.len();
        self.cells.push(text.to_owned());
        for column in
            first_column..MAX_SPANNED_COLUMNS.min(first_column.saturating_add(span.columns))
        {
            if column > first_column {
                self.cells.push(repeated.to_owned());
            }
            self.spanning_cells[column] = SpanningCell {
                text: repeated.to_owned(),
                remaining_rows: span.rows,
            };
        }
        self.source_cell_count += 1;
    }

    /// Returns `None` if the row has no cell of its own.
    pub fn finish_row(&mut self) -> Option<Line> {
        if self.source_cell_count == 0 {
            return None;
        }
        self.fill_spanned_cells();
        for cell in &mut self.spanning_cells {
            cell.remaining_rows = cell.remaining_rows.saturating_sub(1);
        }
        let mut cells = std::mem::take(&mut self.cells);
        // One cell across a whole row is a title.
        if self.source_cell_count == 1 && cells.iter().all(|cell| *cell == cells[0]) {
            cells[1..].fill(String::new());
        }
        self.source_cell_count = 0;
        Some(Line::from_cells(cells))
    }

    fn fill_spanned_cells(&mut self) {
        while let Some(cell) = self.spanning_cells.get(self.cells.len())
            && cell.remaining_rows > 0
        {
            self.cells.push(cell.text.clone());
        }
    }
}
