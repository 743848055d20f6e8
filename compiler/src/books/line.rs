//! The output of every reader: a book as lines, with no markup left in them.

use dropbag_values::text::clean_line;
use itertools::Itertools;
use regex::regex;

/// The characters that may follow a sentence's full stop.
pub const CLOSING_MARKS: [char; 7] = ['"', '\'', '”', '’', '»', ')', ']'];
/// Only a row contains this.
const CELL_SEPARATOR: &str = "\t";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    Plain,
    /// Entirely in bold, as a heading may be.
    Bold,
    /// In smaller type than the body, as notes and captions are.
    Small,
    /// The first line of a list item, with its bullet or number.
    Item,
    /// Level 1 is the outermost.
    Heading(u8),
    Row,
    Blank,
    /// The text is the new page's label, or empty if that is unknown.
    PageBreak,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub kind: LineKind,
    pub text: String,
}

impl Line {
    pub const BLANK: Self = Self {
        kind: LineKind::Blank,
        text: String::new(),
    };

    pub fn new(kind: LineKind, text: &str) -> Self {
        let text = clean_line(text);
        if text.is_empty() && kind != LineKind::PageBreak {
            return Self::BLANK;
        }
        Self { kind, text }
    }

    pub fn from_cells(cells: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let text = cells
            .into_iter()
            .map(|cell| clean_line(cell.as_ref()))
            .join(CELL_SEPARATOR);
        Self {
            kind: LineKind::Row,
            text,
        }
    }

    pub fn split_cells(&self) -> impl Iterator<Item = &str> {
        self.text.split(CELL_SEPARATOR)
    }

    pub fn count_filled_cells(&self) -> usize {
        self.split_cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn has_numeric_cell(&self) -> bool {
        self.split_cells()
            .any(|cell| cell.starts_with(char::is_numeric))
    }

    pub fn count_words(&self) -> usize {
        self.text.split_ascii_whitespace().count()
    }

    pub fn has_text(&self) -> bool {
        !matches!(self.kind, LineKind::Blank | LineKind::PageBreak)
    }

    pub fn is_prose(&self) -> bool {
        matches!(
            self.kind,
            LineKind::Plain | LineKind::Bold | LineKind::Small | LineKind::Item
        )
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind, LineKind::Heading(_))
    }

    pub fn is_page_break(&self) -> bool {
        self.kind == LineKind::PageBreak
    }

    pub fn is_caption(&self) -> bool {
        self.text.starts_with(['F', 'T'])
            && regex!(r"^(?i:figure|fig\.|table) ?[A-Z]?[0-9.\-]+:? [^a-z]").is_match(&self.text)
    }

    /// Returns true for "Day 3: Rest" and "Tue - Hills".
    pub fn starts_with_day_label(&self) -> bool {
        let text = self.text.trim_start_matches("- ");
        let is_day =
            starts_with_weekday(text) || text.starts_with("Day ") || text.starts_with("DAY ");
        is_day && regex!(r"^[A-Z][A-Za-z]+( [0-9]{1,3})?(:| [-–—] )").is_match(text)
    }

    pub fn starts_in_lower_case(&self) -> bool {
        self.text.starts_with(char::is_lowercase)
    }

    pub fn ends_sentence(&self) -> bool {
        self.text
            .trim_end_matches(CLOSING_MARKS)
            .ends_with(['.', '?', '!', ':', '。'])
    }
}

pub fn starts_with_weekday(text: &str) -> bool {
    regex!(r"^(?i-u:(mon|tues?|wed(nes|s)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b)").is_match(text)
}

/// Returns the indices of the lines that have text.
pub fn find_text_lines(lines: &[Line]) -> Vec<usize> {
    lines.iter().positions(Line::has_text).collect()
}
