//! Splits CSV and similar formats into cells.

use std::borrow::Cow;

use csv::{ByteRecord, Reader, ReaderBuilder, StringRecord};
use regex::Regex;

use crate::diagnostic::Diagnostic;
use crate::sheet::column_format::Syntax;
use crate::sheet::grid::Grid;
use crate::sheet::limits::TableSize;
use crate::sheet::line::Line;

/// In a tie the earlier wins, as it is less likely to occur inside a cell. `|` is last because it
/// also separates the items of a list.
const SEPARATORS: [u8; 4] = *b"\t;,|";
const MAX_SAMPLED_LINES: usize = 200;

/// Returns every line that has a filled cell, whichever separator `text` uses.
pub fn parse_delimited(file: &str, text: &str) -> Result<Grid, Diagnostic> {
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let declared_separator = find_declared_separator(&text);
    let separator = declared_separator.unwrap_or_else(|| detect_separator(&text));
    let text = remove_spaces_before_quotes(&text, separator);
    check_size(file, &text, separator)?;

    let mut lines = split_lines(file, &text, separator)?;
    if declared_separator.is_some() {
        lines.retain(|line| line.number > 1);
    }
    let syntax = if separator == b';' {
        Syntax::Semicolons
    } else {
        Syntax::Delimited
    };
    Ok(Grid::new(file, None, lines, syntax))
}

/// Reading from memory with rows of any length cannot fail.
fn create_reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

/// Checks the limits before any cell is allocated.
fn check_size(file: &str, text: &str, separator: u8) -> Result<(), Diagnostic> {
    let mut reader = create_reader(text, separator);
    let mut record = ByteRecord::new();
    let mut size = TableSize::default();
    while let Ok(true) = reader.read_byte_record(&mut record) {
        size.add_row(record.len());
        size.check_limits(file)?;
    }
    Ok(())
}

fn split_lines(file: &str, text: &str, separator: u8) -> Result<Vec<Line>, Diagnostic> {
    let mut reader = create_reader(text, separator);
    let mut record = StringRecord::new();
    let mut lines = Vec::new();
    while let Ok(true) = reader.read_record(&mut record) {
        let start = record.position().unwrap_or(reader.position());
        let end = reader.position().byte() as usize;
        let source = text.get(start.byte() as usize..end).unwrap_or_default();
        // A record's position is before the blank lines that the reader skipped.
        let blank_line_count = source.len() - source.trim_start_matches('\n').len();
        let number = start.line() as usize + blank_line_count;

        if has_unclosed_quote(&record, source, separator, end == text.len()) {
            let hint = r#"close it at the end of the cell; a quote inside a cell is written twice, as in "5"" tall""#;
            return Err(
                Diagnostic::error(file, "a quote is opened and never closed", hint)
                    .with_line(number),
            );
        }
        let cells = record.iter().map(str::trim).map(str::to_owned);
        let line = Line::new(number, cells.collect());
        if line.count_filled_cells() > 0 {
            lines.push(line);
        }
    }
    Ok(lines)
}

/// The csv crate accepts an unclosed quote, and reads on to the next quote or the end of the file.
fn has_unclosed_quote(record: &StringRecord, source: &str, separator: u8, is_last: bool) -> bool {
    for cell in record {
        let may_have_run_on =
            cell.contains('\n') || (is_last && cell.contains(char::from(separator)));
        if may_have_run_on && !source.contains(&format!("\"{}\"", cell.replace('"', "\"\""))) {
            return true;
        }
    }
    false
}

/// Finds Excel's `sep=;` on the first line.
fn find_declared_separator(text: &str) -> Option<u8> {
    let first_line = text.lines().next()?.trim_matches('"');
    let (prefix, rest) = first_line.split_at_checked("sep=".len())?;
    let separator = rest.bytes().next()?;
    let is_valid = separator.is_ascii_punctuation() || separator == b'\t';
    (prefix.eq_ignore_ascii_case("sep=") && is_valid).then_some(separator)
}

/// Returns the separator that occurs on the most lines.
fn detect_separator(text: &str) -> u8 {
    let mut line_counts = [0; SEPARATORS.len()];
    let mut is_quoted = false;
    let lines = text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with("# "));
    for line in lines.take(MAX_SAMPLED_LINES) {
        let occurrences = find_separators(line.as_bytes(), &mut is_quoted);
        for (line_count, occurs) in line_counts.iter_mut().zip(occurrences) {
            *line_count += usize::from(occurs);
        }
    }
    let mut best_separator = b',';
    let mut best_line_count = 0;
    for (separator, line_count) in SEPARATORS.into_iter().zip(line_counts) {
        if line_count > best_line_count {
            best_separator = separator;
            best_line_count = line_count;
        }
    }
    best_separator
}

/// Returns which of [`SEPARATORS`] occur in `line`, outside quotes and numbers.
fn find_separators(line: &[u8], is_quoted: &mut bool) -> [bool; SEPARATORS.len()] {
    let mut occurrences = [false; SEPARATORS.len()];
    let mut previous = b' ';
    for (index, &byte) in line.iter().enumerate() {
        // An inch mark inside a cell opens no quote.
        if byte == b'"' && (*is_quoted || !previous.is_ascii_alphanumeric()) {
            *is_quoted = !*is_quoted;
        }
        let is_decimal_comma = byte == b','
            && previous.is_ascii_digit()
            && line.get(index + 1).is_some_and(u8::is_ascii_digit);
        if !*is_quoted
            && !is_decimal_comma
            && let Some(separator_index) = memchr::memchr(byte, &SEPARATORS)
        {
            occurrences[separator_index] = true;
        }
        previous = byte;
    }
    occurrences
}

/// People type `a, "b, c"`, but CSV recognises a quote only at the very start of a cell.
fn remove_spaces_before_quotes(text: &str, separator: u8) -> Cow<'_, str> {
    if !text.contains(" \"") {
        return text.into();
    }
    let pattern = format!(r#"(?m)(^|\x{separator:02x}) *("(?:[^"]|"")*")"#);
    let quoted_cell = Regex::new(&pattern).expect("the pattern is valid for any ASCII separator");
    quoted_cell.replace_all(text, "$1$2")
}
