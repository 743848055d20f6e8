//! One row of cells.

/// A row with at least one filled cell. Cells are trimmed, and keep their column indexes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Line {
    /// Counted from 1, as an editor or a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<String>,
    /// Each cell's line number, if the row spans several lines as in TOML; otherwise empty.
    cell_line_numbers: Vec<usize>,
}

impl Line {
    pub fn new(number: usize, cells: Vec<String>) -> Self {
        Self {
            number,
            cells,
            cell_line_numbers: Vec::new(),
        }
    }

    /// Returns "" past the end of a short row.
    pub fn get_cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    pub fn get_line_number(&self, index: usize) -> usize {
        self.cell_line_numbers
            .get(index)
            .copied()
            .unwrap_or(self.number)
    }

    pub fn get_filled_cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells
            .iter()
            .map(String::as_str)
            .filter(|cell| !cell.is_empty())
    }

    pub fn count_filled_cells(&self) -> usize {
        self.get_filled_cells().count()
    }

    /// Returns the count of columns up to the last filled one.
    pub(super) fn get_width(&self) -> usize {
        match self.cells.iter().rposition(|cell| !cell.is_empty()) {
            Some(last_index) => last_index + 1,
            None => 0,
        }
    }

    /// Fills the cell at `index`, or appends a list item if it is filled already.
    pub(super) fn append_to_cell(&mut self, index: usize, text: &str, line_number: usize) {
        let length = self.cells.len().max(index + 1);
        self.cells.resize(length, String::new());
        self.cell_line_numbers.resize(length, self.number);
        if self.cells[index].is_empty() {
            self.cell_line_numbers[index] = line_number;
        } else {
            self.cells[index].push('|');
        }
        self.cells[index].push_str(text);
    }
}
