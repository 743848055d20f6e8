//! Limits on the size of a table.

use crate::diagnostic::Diagnostic;

/// About twice what Excel holds.
pub const MAX_ROWS: usize = 2_000_000;
pub const MAX_COLUMNS: usize = 2_000;
/// Rows times columns. Sparse formats could otherwise describe a vast table in a few bytes.
pub const MAX_CELLS: usize = 20_000_000;

/// The size of the part of a table that has been seen so far.
#[derive(Default, Clone, Copy)]
pub struct TableSize {
    pub row_count: usize,
    pub column_count: usize,
    pub cell_count: usize,
}

impl TableSize {
    pub fn from_dimensions(row_count: usize, column_count: usize) -> Self {
        Self {
            row_count,
            column_count,
            cell_count: row_count.saturating_mul(column_count),
        }
    }

    pub fn add_row(&mut self, cell_count: usize) {
        self.row_count += 1;
        self.column_count = self.column_count.max(cell_count);
        self.cell_count += cell_count;
    }

    pub fn check_limits(self, file: &str) -> Result<(), Diagnostic> {
        let limit = if self.column_count > MAX_COLUMNS {
            format!("{MAX_COLUMNS} columns")
        } else if self.row_count > MAX_ROWS {
            format!("{} million rows", MAX_ROWS / 1_000_000)
        } else if self.cell_count > MAX_CELLS {
            format!("{} million cells", MAX_CELLS / 1_000_000)
        } else {
            return Ok(());
        };
        let hint = "split it, or delete the rows and columns that are not needed";
        Err(Diagnostic::error(
            file,
            format!("the table has over {limit}"),
            hint,
        ))
    }
}
