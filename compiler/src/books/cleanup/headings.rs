//! Restores the headings that a converter left unmarked, flattened or split.

use regex::regex;

use crate::books::line::{Line, LineKind, find_text_lines};
use crate::books::listing::is_listing_heading;

const MAX_HEADING_WORDS: usize = 14;
const MAX_HEADING_BYTES: usize = 110;
const MAX_SHORT_HEADING_WORDS: usize = 7;
/// From a caption to its table, including blank lines.
const MAX_CAPTION_LINES: usize = 10;
/// A line with fewer words is no evidence of prose.
const MIN_PROSE_WORDS: usize = 6;
/// Detected headings nest below the six levels of markup.
const TOP_DETECTED_LEVEL: u8 = 7;
const UPPER_CASE_LEVEL: u8 = TOP_DETECTED_LEVEL + 4;
const WEEK_LEVEL: u8 = u8::MAX;

/// Returns the "4.1" of "4.1 Taper" or "4.1. Taper".
pub fn parse_section_number(text: &str) -> Option<&str> {
    let captures = regex!(r"^([0-9]{1,2}(\.[0-9]{1,2}){0,3})\.? \p{Lu}").captures(text)?;
    Some(captures.get(1)?.as_str())
}

fn get_depth(section_number: &str) -> u8 {
    section_number.matches('.').count() as u8
}

/// Returns 0 for "Chapter 3" and the like, and 1 for "Section 3".
fn parse_division_depth(text: &str) -> Option<u8> {
    let pattern =
        regex!(r"^(?i:chapter|part|appendix|(section)) ([0-9]+|[IVX]+|[A-Z])($|[.:]? [^a-z])");
    Some(pattern.captures(text)?.get(1).is_some().into())
}

/// Joins a numbered title that wraps onto a short second line, with space around the two.
pub fn unwrap_numbered_titles(lines: &mut [Line]) {
    for index in 0..lines.len() {
        if let [before, first, second, after, ..] = &mut lines[index..]
            && !before.has_text()
            && !after.has_text()
            && first.kind == LineKind::Plain
            && second.kind == LineKind::Plain
            && second.count_words() < MIN_PROSE_WORDS
            && !second.text.contains(char::is_numeric)
            && !second.ends_sentence()
            && parse_section_number(&first.text).is_some()
        {
            first.text.extend([" ", &second.text]);
            *second = Line::BLANK;
        }
    }
}

/// In a plan that is a list, "Week 3" above its first day heads that week.
pub fn detect_week_headings(lines: &mut [Line]) {
    let week_label = regex!(r"^(?i:week) [0-9]{1,2}:?$|^(?i:week) [0-9]{1,2}(:| [-–—(]).{1,40}$");
    for &[index, next_index] in find_text_lines(lines).array_windows() {
        let text = lines[index].text.trim_start_matches("- ");
        if lines[index].is_prose()
            && lines[next_index].starts_with_day_label()
            && week_label.is_match(text)
        {
            lines[index] = Line::new(LineKind::Heading(WEEK_LEVEL), text.trim_end_matches(':'));
        }
    }
}

/// A line and its neighbors with text.
struct Candidate<'a> {
    line: &'a Line,
    previous: Option<&'a Line>,
    next: &'a Line,
    has_space_above: bool,
    has_space_below: bool,
}

pub fn detect_unmarked_headings(lines: &mut [Line]) {
    let has_marked_headings = lines.iter().any(Line::is_heading);
    let text_indices = find_text_lines(lines);
    // From the end, so that a heading directly above another is detected too.
    for (position, &[index, next_index]) in text_indices.array_windows().enumerate().rev() {
        if lines[index].is_heading() && is_paragraph(&lines[index], position == 0) {
            lines[index].kind = LineKind::Plain;
            continue;
        }
        let candidate = Candidate {
            line: &lines[index],
            previous: text_indices[..position]
                .last()
                .map(|&previous_index| &lines[previous_index]),
            next: &lines[next_index],
            has_space_above: position == 0 || !lines[index - 1].has_text(),
            has_space_below: index + 1 < next_index,
        };
        if let Some(level) = candidate.detect_level(has_marked_headings) {
            lines[index].kind = LineKind::Heading(level);
        }
    }
}

impl Candidate<'_> {
    /// In a book that marks its headings, an unmarked one must be bold or numbered.
    fn detect_level(&self, has_marked_headings: bool) -> Option<u8> {
        let line = self.line;
        if !matches!(
            line.kind,
            LineKind::Plain | LineKind::Bold | LineKind::Small
        ) || !is_title_text(line)
        {
            return None;
        }
        if is_listing_heading(&line.text) && (!has_marked_headings || line.kind != LineKind::Plain)
        {
            return Some(TOP_DETECTED_LEVEL);
        }
        if line.kind == LineKind::Small || !self.introduces_text() {
            return None;
        }
        let is_bold = line.kind == LineKind::Bold;
        if let Some(number) = parse_section_number(&line.text) {
            let depth = get_depth(number);
            let is_heading = is_bold || self.is_numbered_heading(depth, has_marked_headings);
            return is_heading.then_some(TOP_DETECTED_LEVEL + depth);
        }
        if (has_marked_headings && !is_bold)
            || !(self.has_space_above || self.follows_end_of_text())
        {
            return None;
        }
        if let Some(depth) = parse_division_depth(&line.text) {
            return Some(TOP_DETECTED_LEVEL + depth);
        }
        if !line.text.contains(char::is_lowercase) {
            return Some(UPPER_CASE_LEVEL);
        }
        (is_bold || self.is_short_title()).then_some(UPPER_CASE_LEVEL + 1)
    }

    fn introduces_text(&self) -> bool {
        let next = self.next;
        if next.starts_in_lower_case() {
            return false;
        }
        let introduces_table =
            self.line.kind == LineKind::Bold && self.has_space_below && next.kind == LineKind::Row;
        introduces_table
            || next.is_heading()
            || (next.is_prose() && next.count_words() >= MIN_PROSE_WORDS)
    }

    fn follows_end_of_text(&self) -> bool {
        let Some(previous) = self.previous else {
            return true;
        };
        previous.ends_sentence()
            || previous.count_words() < MIN_PROSE_WORDS
            || !previous.is_prose()
            || previous.is_caption()
    }

    fn is_isolated(&self) -> bool {
        self.has_space_above && self.has_space_below
    }

    fn is_numbered_heading(&self, depth: u8, has_marked_headings: bool) -> bool {
        if has_marked_headings && !self.is_isolated() {
            return false;
        }
        // A table's rows may be numbered too.
        let is_among_rows = self.next.is_prose() && self.next.text.starts_with(char::is_numeric);
        (depth > 0 || self.follows_end_of_text()) && !is_among_rows
    }

    fn is_short_title(&self) -> bool {
        let text = &self.line.text;
        let is_title_case = text
            .split(' ')
            .all(|word| word.len() < 4 || !word.starts_with(char::is_lowercase));
        let is_short = self.line.count_words() <= MAX_SHORT_HEADING_WORDS
            && text.len() + 10 < self.next.text.len();
        is_short && (self.is_isolated() || is_title_case)
    }
}

/// Markdown makes a heading of a paragraph that has a rule of dashes under it, and a PDF's callouts have large type.
/// A paper's title may be a whole sentence.
fn is_paragraph(line: &Line, is_first_line: bool) -> bool {
    let word_count = line.count_words();
    let is_sentence = word_count > MAX_HEADING_WORDS && line.text.ends_with('.');
    word_count > 4 * MAX_HEADING_WORDS || (is_sentence && !is_first_line)
}

fn is_title_text(line: &Line) -> bool {
    let text = &line.text;
    if text.len() > MAX_HEADING_BYTES || line.count_words() > MAX_HEADING_WORDS || line.is_caption()
    {
        return false;
    }
    let title = &text[parse_section_number(text).unwrap_or_default().len()..];
    let is_mostly_letters =
        5 * title.matches(char::is_alphabetic).count() >= 3 * title.chars().count().max(4);
    let has_sentence_punctuation = regex!(r"[.,;:\-–]$|[=|•]|\.\.\.|[a-z]\. |://").is_match(text);
    (text.starts_with(char::is_uppercase) || text.starts_with(char::is_numeric))
        && is_mostly_letters
        && !has_sentence_punctuation
}

/// A manuscript's tables may follow its references. Each gets a heading, so that it is not taken for one of them.
pub fn add_headings_to_trailing_tables(lines: Vec<Line>) -> Vec<Line> {
    let mut headed = Vec::with_capacity(lines.len());
    let mut listing_kind = None;
    let mut last_label = "";
    for (index, line) in lines.iter().enumerate() {
        if line.is_heading() {
            listing_kind = is_listing_heading(&line.text).then_some(line.kind);
        } else if let Some(kind) = listing_kind
            && let Some(label) = regex!(r"^(?i:table) [0-9]+").find(&line.text)
            && label.as_str() != last_label
            && lines[index..]
                .iter()
                .take(MAX_CAPTION_LINES)
                .any(|later| later.kind == LineKind::Row)
        {
            last_label = label.as_str();
            headed.push(Line::new(kind, last_label));
        }
        headed.push(line.clone());
    }
    headed
}

/// Joins "Chapter 1" to the title under it, and the two lines of a detected heading.
pub fn join_split_headings(lines: Vec<Line>) -> Vec<Line> {
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    let mut last_text_index = 0;
    for line in lines {
        let is_adjacent = last_text_index + 1 == joined.len();
        if let LineKind::Heading(level) = line.kind
            && let Some(first) = joined.get_mut(last_text_index)
            && let LineKind::Heading(first_level) = first.kind
            && parse_section_number(&line.text).is_none()
            && parse_division_depth(&line.text).is_none()
        {
            let is_bare_division =
                first.count_words() == 2 && parse_division_depth(&first.text).is_some();
            let is_wrapped = is_adjacent && level >= TOP_DETECTED_LEVEL && level == first_level;
            if is_bare_division || is_wrapped {
                first.kind = LineKind::Heading(level.min(first_level));
                first.text.extend([" ", &line.text]);
                continue;
            }
        }
        if line.has_text() {
            last_text_index = joined.len();
        }
        joined.push(line);
    }
    joined
}
