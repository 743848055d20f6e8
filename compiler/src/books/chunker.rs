//! Groups a book's lines into paragraphs and tables, and feeds their sentences and rows to an outline.

use std::ops::RangeInclusive;

use dropbag_pack::books::records::Separator;
use dropbag_values::text::{clean_line, truncate_text};
use itertools::Itertools;
use regex::regex;

use super::line::{Line, LineKind};
use super::outline::{Outline, OutlineBuilder, TextUnit};
use super::sentences::{MAX_SENTENCE_BYTES, MAX_SENTENCE_WORDS, split_sentences};

const MAX_HEADINGS_BEFORE_TITLE: usize = 2;
const MAX_TITLE_LEVEL: u8 = 2;
/// A wider header would crowd out the rows that it is repeated above.
const MAX_HEADER_WORDS: usize = 60;
const MAX_PAGE_LABEL_CHARS: usize = 20;
/// A line shorter than this share of the typical length was ended on purpose.
const FULL_LINE_SHARE: f32 = 0.7;
const PRINTED_LINE_BYTES: RangeInclusive<usize> = 50..=130;

/// What separates a line from the previous line with text.
#[derive(Clone, Copy, PartialEq)]
enum LineGap {
    Adjacent,
    Blank,
}

pub fn build_outline(lines: &[Line]) -> Outline {
    let title_index = find_title(lines);
    let mut chunker = Chunker {
        typical_line_bytes: measure_typical_line(lines),
        ..Chunker::default()
    };
    let mut previous = &Line::BLANK;
    let mut gap = LineGap::Adjacent;
    let mut is_new_page = false;
    for (index, line) in lines.iter().enumerate() {
        match line.kind {
            LineKind::Blank => gap = LineGap::Blank,
            LineKind::PageBreak => {
                chunker.add_page_break(&line.text);
                is_new_page = true;
            }
            _ if line.text.trim().is_empty() => continue,
            LineKind::Heading(level) => {
                chunker.end_paragraph();
                if Some(index) == title_index {
                    chunker.builder.open_title(&line.text);
                } else {
                    chunker.builder.open_section(level, &line.text);
                }
            }
            LineKind::Row => {
                chunker.add_row(line, continues_table(previous, line, gap, is_new_page))
            }
            _ => chunker.add_prose(
                line,
                choose_separator(previous, line, gap, chunker.typical_line_bytes),
            ),
        }
        if line.has_text() {
            previous = line;
            gap = LineGap::Adjacent;
            is_new_page = false;
        }
    }
    chunker.end_paragraph();
    chunker.builder.finish()
}

fn measure_typical_line(lines: &[Line]) -> usize {
    let mut lengths = Vec::new();
    for line in lines {
        if line.kind == LineKind::Plain {
            lengths.push(line.text.len());
        }
    }
    lengths.sort_unstable();
    let upper_quartile = lengths.get(lengths.len() * 3 / 4).copied().unwrap_or(0);
    upper_quartile.clamp(*PRINTED_LINE_BYTES.start(), *PRINTED_LINE_BYTES.end())
}

/// Returns the index of an early heading that is above all the others. It would lengthen every citation for nothing.
fn find_title(lines: &[Line]) -> Option<usize> {
    let mut headings = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if let LineKind::Heading(level) = line.kind {
            headings.push((level, index));
        }
    }
    let &(title_level, title_index) = headings.iter().min()?;
    let is_unique = headings
        .iter()
        .filter(|(level, _)| *level == title_level)
        .count()
        == 1;
    let is_early = headings
        .iter()
        .take(MAX_HEADINGS_BEFORE_TITLE + 1)
        .contains(&(title_level, title_index));
    (is_unique && is_early && title_level <= MAX_TITLE_LEVEL).then_some(title_index)
}

/// Decides whether `line` continues `previous`, starts a line, or starts a paragraph.
fn choose_separator(
    previous: &Line,
    line: &Line,
    gap: LineGap,
    typical_line_bytes: usize,
) -> Separator {
    if !previous.is_prose() {
        return Separator::Paragraph;
    }
    if line.kind == LineKind::Item {
        let is_same_list = previous.kind == LineKind::Item || gap == LineGap::Adjacent;
        return if is_same_list {
            Separator::Line
        } else {
            Separator::Paragraph
        };
    }
    let is_full = previous.text.len() as f32 > typical_line_bytes as f32 * FULL_LINE_SHARE;
    let is_unwrapped = previous.text.len() > 4 * typical_line_bytes;
    let starts_mid_sentence =
        line.starts_in_lower_case() || (is_full && line.text.starts_with(['[', '(', '“']));
    if previous.starts_with_day_label() && line.starts_with_day_label() {
        Separator::Line
    } else if starts_mid_sentence && !previous.ends_sentence() {
        Separator::Space
    } else if gap == LineGap::Blank || (previous.ends_sentence() && (is_unwrapped || !is_full)) {
        Separator::Paragraph
    } else if is_full && !previous.text.contains("....") {
        Separator::Space
    } else {
        Separator::Line
    }
}

/// A page break splits a table, and a converter may leave only a blank line there, with a data row as the next header.
fn continues_table(previous: &Line, row: &Line, gap: LineGap, is_new_page: bool) -> bool {
    if previous.kind != LineKind::Row {
        return false;
    }
    if gap == LineGap::Adjacent {
        return true;
    }
    let [previous_digits, row_digits] = [previous, row].map(find_cells_with_digits);
    if previous_digits.len() != row_digits.len() {
        return false;
    }
    if !row_digits.contains(&true) {
        return is_new_page && !previous_digits.contains(&true);
    }
    let agreeing_count = previous_digits
        .iter()
        .zip(&row_digits)
        .filter(|(above, below)| above == below)
        .count();
    is_new_page
        || (previous_digits[0] == row_digits[0] && 3 * agreeing_count >= 2 * row_digits.len())
}

fn find_cells_with_digits(row: &Line) -> Vec<bool> {
    row.split_cells()
        .map(|cell| cell.contains(char::is_numeric))
        .collect()
}

struct PageBreak {
    /// In the pending paragraph.
    offset: usize,
    label: Option<String>,
}

struct TableHeader {
    row: Line,
    text: String,
}

#[derive(Default)]
struct Chunker {
    builder: OutlineBuilder,
    typical_line_bytes: usize,
    paragraph: String,
    paragraph_separator: Separator,
    page_breaks: Vec<PageBreak>,
    table_header: Option<TableHeader>,
}

impl Chunker {
    fn add_page_break(&mut self, label: &str) {
        let label = (!label.is_empty()).then_some(truncate_text(label, MAX_PAGE_LABEL_CHARS));
        self.page_breaks.push(PageBreak {
            offset: self.paragraph.len(),
            label,
        });
    }

    fn add_prose(&mut self, line: &Line, separator: Separator) {
        let splits_range = self.paragraph.ends_with('–') && !self.paragraph.ends_with(" –");
        if separator != Separator::Space {
            self.end_paragraph();
            self.paragraph_separator = separator;
        } else if !splits_range {
            self.paragraph.push(' ');
        }
        let dot_leader = regex!(r" ?(\. ?){5,}");
        self.paragraph
            .push_str(&dot_leader.replace_all(&line.text, " … "));
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        let mut separator = std::mem::take(&mut self.paragraph_separator);
        let mut page_breaks = self.page_breaks.drain(..).peekable();
        for sentence in split_sentences(&paragraph) {
            while let Some(page_break) =
                page_breaks.next_if(|page_break| page_break.offset <= sentence.bytes.start)
            {
                self.builder.page = page_break.label;
            }
            let text = &paragraph[sentence.bytes.clone()];
            self.builder.add_unit(&TextUnit {
                text,
                word_count: sentence.word_count,
                separator,
                table_header: None,
            });
            let is_spaced = paragraph[sentence.bytes.end..].starts_with(' ');
            separator = if is_spaced {
                Separator::Space
            } else {
                Separator::Empty
            };
        }
        if let Some(page_break) = page_breaks.last() {
            self.builder.page = page_break.label;
        }
    }

    fn add_row(&mut self, row: &Line, continues_table: bool) {
        self.end_paragraph();
        let text = clean_line(&row.split_cells().join(" | "));
        if continues_table && !self.repeats_header(row) {
            self.add_row_text(row, &text, Separator::Line);
            return;
        }
        self.table_header = None;
        self.add_row_text(row, &text, Separator::Paragraph);
        if text.split(' ').count() <= MAX_HEADER_WORDS && text.len() <= MAX_SENTENCE_BYTES {
            self.table_header = Some(TableHeader {
                row: row.clone(),
                text,
            });
        }
    }

    /// One table may hold several, each under a header with the same first cell.
    fn repeats_header(&self, row: &Line) -> bool {
        let Some(header) = &self.table_header else {
            return false;
        };
        let first_cell = row.split_cells().next();
        let is_label =
            first_cell.is_some_and(|cell| !cell.is_empty() && !cell.contains(char::is_numeric));
        is_label
            && row.has_numeric_cell() == header.row.has_numeric_cell()
            && first_cell == header.row.split_cells().next()
    }

    fn add_row_text(&mut self, row: &Line, text: &str, mut separator: Separator) {
        let table_header = self
            .table_header
            .as_ref()
            .map(|header| header.text.as_str());
        let mut labeled_numbers = match &self.table_header {
            Some(header) => label_numbers(&header.row, row),
            None => Vec::new(),
        };
        let word_count = text.split(' ').count();
        if word_count <= 2 * MAX_SENTENCE_WORDS && text.len() <= 2 * MAX_SENTENCE_BYTES {
            let chunk = self.builder.add_unit(&TextUnit {
                text,
                word_count,
                separator,
                table_header,
            });
            chunk.labeled_numbers.append(&mut labeled_numbers);
            return;
        }
        for sentence in split_sentences(text) {
            let unit = TextUnit {
                text: &text[sentence.bytes],
                word_count: sentence.word_count,
                separator,
                table_header,
            };
            self.builder
                .add_unit(&unit)
                .labeled_numbers
                .append(&mut labeled_numbers);
            separator = Separator::Space;
        }
    }
}

fn label_numbers(header: &Line, row: &Line) -> Vec<String> {
    let mut labeled_numbers = Vec::new();
    for (heading, cell) in header.split_cells().zip(row.split_cells()) {
        if let Some(number) = cell.split(' ').next()
            && number.parse::<f32>().is_ok()
        {
            labeled_numbers.push(format!("{heading} {number}"));
        }
    }
    labeled_numbers
}
