//! A header and the data rows under it.

use std::cmp::Reverse;
use std::sync::OnceLock;

use dropbag_values::text::quote_text;

use super::column_format::{ColumnFormat, Syntax};
use super::data_rows::{remove_decoration, remove_overlong_rows, report_unnamed_columns};
use super::formats::{is_workbook, parse_text, read_grids};
use super::grid::Grid;
use super::header::{find_header, merge_unit_row};
use super::heading::{normalize_heading, split_unit};
use super::limits::TableSize;
use super::line::Line;
use super::totals::remove_totals;
use super::year::find_year;
use crate::diagnostic::Diagnostic;
use crate::seed::{SeedFile, decode_text};

pub struct Sheet {
    pub file: String,
    /// The titles and notes above the header.
    pub preamble: Vec<Line>,
    /// Has no cells if the file is empty.
    pub header: Line,
    pub rows: Vec<Line>,
    syntax: Syntax,
    title_year: Option<i32>,
    /// What the whole file shows, for a column that shows nothing itself.
    file_format: OnceLock<ColumnFormat>,
}

impl Sheet {
    /// Reads a file by its extension. `expected_headings` help to tell the header from titles.
    pub fn open(
        file: &SeedFile,
        expected_headings: &[&str],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        Self::from_bytes(
            &file.name,
            &file.read_bytes()?,
            expected_headings,
            diagnostics,
        )
    }

    /// [`Sheet::open`], for a file in memory.
    pub fn from_bytes(
        file: &str,
        bytes: &[u8],
        expected_headings: &[&str],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        if !is_workbook(file) {
            return Self::from_text(file, &decode_text(bytes), expected_headings, diagnostics);
        }
        let grid = select_worksheet(
            file,
            read_grids(file, bytes)?,
            expected_headings,
            diagnostics,
        );
        Self::from_grid(file, grid, expected_headings, diagnostics)
    }

    /// [`Sheet::open`], for text that is already decoded.
    pub fn from_text(
        file: &str,
        text: &str,
        expected_headings: &[&str],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let grid = parse_text(file, text, diagnostics)?;
        Self::from_grid(file, grid, expected_headings, diagnostics)
    }

    pub fn from_grid(
        file: &str,
        grid: Grid,
        expected_headings: &[&str],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let mut header_index = 0;
        if grid.syntax != Syntax::Records
            && let Some(candidate) = find_header(&grid.lines, expected_headings)
        {
            header_index = candidate.index.0;
        }
        let mut lines = grid.lines.into_iter();
        let preamble: Vec<Line> = lines.by_ref().take(header_index).collect();
        let preamble_year = preamble
            .iter()
            .flat_map(Line::get_filled_cells)
            .find_map(find_year);
        let mut sheet = Self {
            file: file.to_owned(),
            preamble,
            header: lines.next().unwrap_or_default(),
            rows: lines.collect(),
            syntax: grid.syntax,
            title_year: preamble_year.or(grid.title_year),
            file_format: OnceLock::new(),
        };
        TableSize::from_dimensions(sheet.rows.len(), sheet.header.cells.len())
            .check_limits(file)?;
        if !sheet.is_from_records() {
            sheet.retain_data_rows(diagnostics);
        }
        Ok(sheet)
    }

    fn retain_data_rows(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let Self {
            file, header, rows, ..
        } = self;
        remove_decoration(file, header, rows, diagnostics);
        merge_unit_row(header, rows);
        remove_totals(file, rows, diagnostics);
        if self.syntax != Syntax::Workbook {
            remove_overlong_rows(file, header, rows, diagnostics);
        }
        report_unnamed_columns(file, header, rows, diagnostics);
    }

    pub(super) fn is_from_records(&self) -> bool {
        self.syntax == Syntax::Records
    }

    pub fn get_column(&self, index: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.get_cell(index))
    }

    /// Returns the index of the column with this heading, which may omit the column's unit.
    pub fn find_column(&self, heading: &str) -> Option<usize> {
        let headings = &self.header.cells;
        // A heading like "#" has no letter or digit to compare.
        if let Some(index) = headings.iter().position(|actual| actual == heading) {
            return Some(index);
        }
        let expected = normalize_heading(heading);
        let is_match = |actual: &str| !expected.is_empty() && normalize_heading(actual) == expected;
        let whole_match = headings.iter().map(String::as_str).position(is_match);
        whole_match.or(headings
            .iter()
            .position(|actual| is_match(split_unit(actual).0)))
    }

    /// Infers how the column at `index` spells its values.
    pub fn infer_format(&self, index: usize) -> ColumnFormat {
        let file_format = self.file_format.get_or_init(|| {
            ColumnFormat::infer(
                self.rows.iter().flat_map(Line::get_filled_cells),
                self.syntax,
            )
        });
        ColumnFormat::infer(self.get_column(index), self.syntax)
            .with_fallback(*file_format)
            .with_partial_dates(self.get_column(index), self.title_year)
    }
}

/// Selects the worksheet with the most expected headings, or else the most cells, and names the others.
fn select_worksheet(
    file: &str,
    mut grids: Vec<Grid>,
    expected_headings: &[&str],
    diagnostics: &mut Vec<Diagnostic>,
) -> Grid {
    if grids.is_empty() {
        return Grid::new(file, None, Vec::new(), Syntax::Workbook);
    }
    grids.sort_by_cached_key(|grid| {
        let header = find_header(&grid.lines, expected_headings);
        let cell_count: usize = grid.lines.iter().map(Line::count_filled_cells).sum();
        Reverse((
            header.map(|header| header.expected_heading_count),
            cell_count,
        ))
    });
    let selected = grids.remove(0);
    let selected_name = quote_text(selected.worksheet.as_deref().unwrap_or_default());
    for unused in grids {
        let unused_name = quote_text(&unused.worksheet.unwrap_or_default());
        let problem = format!("the sheet {unused_name} is not used, only {selected_name}");
        diagnostics.push(Diagnostic::warning(
            file,
            problem,
            "save it as a file of its own, or hide it",
        ));
    }
    selected
}
