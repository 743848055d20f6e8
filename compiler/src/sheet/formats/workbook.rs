//! Reads xlsx, xls and ods workbooks. This is the only module that uses calamine.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{Data, ExcelDateTime, Range, Reader, SheetType, SheetVisible, Sheets, Xlsx};
use chrono::{NaiveTime, SubsecRound};
use dropbag_values::units::Elapsed;
use itertools::Itertools;

use super::delimited::parse_delimited;
use crate::diagnostic::Diagnostic;
use crate::seed::MAX_FILE_BYTES;
use crate::sheet::cell::disambiguate_number;
use crate::sheet::column_format::Syntax;
use crate::sheet::grid::Grid;
use crate::sheet::limits::TableSize;
use crate::sheet::line::Line;

const ZIP_SIGNATURE: &[u8] = b"PK";
/// A format of more zeros than this is no postcode or id.
const MAX_PADDED_DIGITS: usize = 20;
/// With fewer, a column of text such as "Oslo, Norway" would be split.
const MIN_EMBEDDED_CSV_COLUMNS: usize = 3;

/// Returns each visible worksheet that has cells. The format is detected from the content.
pub fn read_worksheets(file: &str, bytes: &[u8]) -> Result<Vec<Grid>, Diagnostic> {
    let mut collector = CellCollector::new(file);
    if bytes.starts_with(ZIP_SIGNATURE) {
        let size = measure_unpacked_size(bytes).map_err(|error| build_read_error(file, error))?;
        collector.check_byte_count(size)?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|error| build_read_error(file, error))?;

    let mut grids = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        if let Sheets::Xlsx(xlsx) = &mut workbook {
            collector.add_xlsx_worksheet(xlsx, &sheet.name)?;
        } else {
            let range = workbook.worksheet_range(&sheet.name);
            collector.add_range(&range.map_err(|error| build_read_error(file, error))?)?;
        }
        let lines = collector.take_lines();
        if !lines.is_empty() {
            let grid = Grid::new(file, Some(sheet.name), lines, Syntax::Workbook);
            grids.push(split_embedded_csv(file, &grid).unwrap_or(grid));
        }
    }
    Ok(grids)
}

/// A spreadsheet that expects another separator opens a CSV file with each whole line in the first column.
fn split_embedded_csv(file: &str, grid: &Grid) -> Option<Grid> {
    let is_one_text_line =
        |line: &Line| line.get_width() == 1 && !line.get_cell(0).contains(['\n', '\r']);
    if grid.lines.len() < 2 || !grid.lines.iter().all(is_one_text_line) {
        return None;
    }
    let text = grid.lines.iter().map(|line| line.get_cell(0)).join("\n");
    let mut split = parse_delimited(file, &text).ok()?;
    let column_count = split
        .lines
        .iter()
        .map(|line| line.cells.len())
        .all_equal_value()
        .ok()?;
    if column_count < MIN_EMBEDDED_CSV_COLUMNS {
        return None;
    }
    for line in &mut split.lines {
        line.number = grid.lines.get(line.number - 1)?.number;
    }
    Some(Grid::new(
        file,
        grid.worksheet.clone(),
        split.lines,
        split.syntax,
    ))
}

fn build_read_error(file: &str, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        file,
        format!("the workbook cannot be read: {error}"),
        "save it again, as .xlsx or as CSV",
    )
}

/// Decompresses and discards, up to the limit, since the sizes that an archive declares may be false.
fn measure_unpacked_size(bytes: &[u8]) -> zip::result::ZipResult<u64> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut size = 0;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?.take(MAX_FILE_BYTES + 1 - size);
        size += io::copy(&mut entry, &mut io::sink())?;
    }
    Ok(size)
}

/// Collects the cells of one worksheet at a time, within the limits for the whole workbook.
struct CellCollector<'a> {
    file: &'a str,
    rows: BTreeMap<usize, Vec<String>>,
    size: TableSize,
    /// A shared string is stored once in the file, and copied into each cell that uses it.
    text_byte_count: u64,
}

impl<'a> CellCollector<'a> {
    fn new(file: &'a str) -> Self {
        Self {
            file,
            rows: BTreeMap::new(),
            size: TableSize::default(),
            text_byte_count: 0,
        }
    }

    /// Streams the cells. A range is dense, so one stray cell far away would fill the memory, and
    /// it has no number formats.
    fn add_xlsx_worksheet(
        &mut self,
        xlsx: &mut Xlsx<Cursor<&[u8]>>,
        name: &str,
    ) -> Result<(), Diagnostic> {
        let file = self.file;
        let to_diagnostic = |error| build_read_error(file, error);
        let mut reader = xlsx.worksheet_cells_reader(name).map_err(to_diagnostic)?;
        while let Some((cell, style_id)) =
            reader.next_cell_with_style_id().map_err(to_diagnostic)?
        {
            let mut number_format = "";
            if let Some(style) = reader.styles().get(style_id)
                && let Some(format) = &style.number_format
            {
                number_format = &format.format_code;
            }
            let (row, column) = cell.get_position();
            let text = format_cell(&cell.get_value().clone().into(), number_format);
            self.add_cell(row as usize, column as usize, text)?;
        }
        Ok(())
    }

    fn add_range(&mut self, range: &Range<Data>) -> Result<(), Diagnostic> {
        let (first_row, first_column) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            self.add_cell(
                first_row as usize + row,
                first_column as usize + column,
                format_cell(value, ""),
            )?;
        }
        Ok(())
    }

    fn add_cell(
        &mut self,
        row_index: usize,
        column_index: usize,
        text: String,
    ) -> Result<(), Diagnostic> {
        if text.is_empty() {
            return Ok(());
        }
        self.text_byte_count += text.len() as u64;
        self.check_byte_count(self.text_byte_count)?;

        let row = self.rows.entry(row_index).or_default();
        let length = row.len().max(column_index + 1);
        self.size.row_count += usize::from(row.is_empty());
        self.size.column_count = length;
        self.size.cell_count += length - row.len();
        self.size.check_limits(self.file)?;
        row.resize(length, String::new());
        row[column_index] = text;
        Ok(())
    }

    fn check_byte_count(&self, byte_count: u64) -> Result<(), Diagnostic> {
        if byte_count <= MAX_FILE_BYTES {
            return Ok(());
        }
        let problem = format!("the workbook unpacks to over {} MB", MAX_FILE_BYTES >> 20);
        Err(Diagnostic::error(
            self.file,
            problem,
            "split it, or delete the sheets that are not needed",
        ))
    }

    fn take_lines(&mut self) -> Vec<Line> {
        let rows = std::mem::take(&mut self.rows);
        rows.into_iter()
            .map(|(index, cells)| Line::new(index + 1, cells))
            .collect()
    }
}

/// Formats a cell as the text that a CSV file would hold.
fn format_cell(value: &Data, number_format: &str) -> String {
    match value {
        Data::Empty => String::new(),
        Data::Int(number) => format_number(*number as f64, number_format),
        Data::Float(number) => format_number(*number, number_format),
        Data::Bool(flag) => flag.to_string(),
        Data::String(text) | Data::DateTimeIso(text) => text.trim().to_owned(),
        Data::DurationIso(text) => match Elapsed::parse(text) {
            Ok(elapsed) => elapsed.to_string(),
            Err(_) => text.clone(),
        },
        Data::DateTime(value) => format_date_time(value).unwrap_or(value.as_f64().to_string()),
        Data::Error(error) => error.to_string(),
    }
}

/// Keeps what a format adds to a number's meaning: a currency, a percent sign, a postcode's zeros.
fn format_number(number: f64, number_format: &str) -> String {
    // "[$€-407]" is a euro sign, and "[$-409]" only a locale.
    let format = number_format
        .split(';')
        .next()
        .unwrap_or_default()
        .replace("[$", "[");
    if let Some(currency) = format.matches(['£', '€', '$', '¥']).next() {
        return format!("{currency}{}", round_as_excel(number));
    }
    if format.ends_with("0%") {
        return format!("{}%", round_as_excel(number * 100.0));
    }
    let is_zero_padded = format.len() <= MAX_PADDED_DIGITS && format.trim_matches('0').is_empty();
    let width = if is_zero_padded && number >= 0.0 {
        format.len()
    } else {
        0
    };
    format!("{:0>width$}", round_as_excel(number))
}

/// Excel shows 15 digits, which hides the error in a sum like 0.1 + 0.2.
fn round_as_excel(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    disambiguate_number(rounded.to_string())
}

fn format_date_time(value: &ExcelDateTime) -> Option<String> {
    let days = value.as_f64();
    if !(0.0..1e6).contains(&days) {
        return None;
    }
    if value.is_duration() || days < 1.0 {
        return Some(Elapsed::from_hours(days * 24.0).to_string());
    }
    let date_time = value.as_datetime()?.round_subsecs(0);
    if date_time.time() == NaiveTime::MIN {
        return Some(date_time.date().to_string());
    }
    Some(date_time.to_string())
}
