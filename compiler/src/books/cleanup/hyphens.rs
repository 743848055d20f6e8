//! Rejoins words that were broken at the end of a line.

use std::ops::Range;

use regex::{Captures, regex};

use super::word_counts::{HYPHENS, WordCounts, get_leading_letters, get_trailing_letters};
use crate::books::line::{Line, LineKind};

/// A hyphen before one of these is suspended on purpose: "pre- and post-race".
const CONJUNCTIONS: [&str; 16] = [
    "and", "or", "to", "nor", "but", "vs", "versus", "und", "oder", "bis", "og", "och", "eller",
    "en", "et", "ou",
];
/// The most blank lines and page breaks between the halves of a word.
const MAX_GAP_LINES: usize = 8;
const TWO_COLUMN_LINE_BYTES: Range<usize> = 80..160;
/// A half that occurs alone more often than this is a word.
const MAX_FRAGMENT_COUNT: u32 = 3;

pub fn ends_in_broken_word(text: &str) -> bool {
    let mut letters = text.strip_suffix(HYPHENS).unwrap_or_default().chars().rev();
    letters.next().is_some_and(char::is_lowercase)
        && letters.next().is_some_and(char::is_alphabetic)
}

/// Two columns read straight across leave the left one's broken words in the middle of many lines. Nothing marks
/// where the other lines divide, so this cannot be undone.
pub fn has_interleaved_columns(lines: &[Line]) -> bool {
    lines.iter().filter(|line| is_broken_midway(line)).count() > 10 + lines.len() / 100
}

fn is_broken_midway(line: &Line) -> bool {
    let length = line.text.len();
    if line.kind == LineKind::Row || !TWO_COLUMN_LINE_BYTES.contains(&length) {
        return false;
    }
    let middle = length * 2 / 5..length * 3 / 5;
    let mut breaks = line.text.match_indices("- ");
    breaks.any(|(index, _)| middle.contains(&index) && ends_in_broken_word(&line.text[..=index]))
}

pub fn rejoin_broken_words(lines: &mut [Line]) {
    let mut line_breaks = Vec::new();
    for index in 0..lines.len() {
        if let Some(next_index) = find_continuation(lines, index) {
            line_breaks.push((index, next_index));
        }
    }
    if line_breaks.is_empty() && !lines.iter().any(has_inner_hyphen) {
        return;
    }
    let counts = WordCounts::new(lines);
    // From the end, because a narrow column may break one word twice.
    for (index, next_index) in line_breaks.into_iter().rev() {
        let (before, after) = lines.split_at_mut(next_index);
        rejoin_across_lines(&mut before[index], &mut after[0], &counts);
    }
    for line in lines {
        if has_inner_hyphen(line) {
            rejoin_within_line(line, &counts);
        }
    }
}

fn has_inner_hyphen(line: &Line) -> bool {
    line.text.contains("- ")
}

/// Returns the index of the line that may hold the rest of this line's last word.
fn find_continuation(lines: &[Line], index: usize) -> Option<usize> {
    let line = &lines[index];
    let gap = lines[index + 1..]
        .iter()
        .take(MAX_GAP_LINES)
        .position(Line::has_text)?;
    let next = &lines[index + 1 + gap];
    // pymupdf4llm drops the hyphen where it takes the next line for a new paragraph.
    let may_be_broken =
        line.text.ends_with(HYPHENS) || (gap > 0 && line.text.ends_with(char::is_lowercase));
    let is_continued = line.is_prose() && next.is_prose() && next.starts_in_lower_case();
    (may_be_broken && is_continued).then_some(index + 1 + gap)
}

fn rejoin_across_lines(line: &mut Line, next: &mut Line, counts: &WordCounts) {
    let (word, rest) = next.text.split_once(' ').unwrap_or((&next.text, ""));
    let unhyphenated = line.text.trim_end_matches(HYPHENS);
    let head = get_trailing_letters(unhyphenated);
    let tail = get_leading_letters(word);
    let infix = if line.text.ends_with(HYPHENS) {
        choose_infix(head, tail, counts)
    } else {
        has_lost_hyphen(head, tail, counts).then_some("")
    };
    if let Some(infix) = infix {
        line.text = [unhyphenated, infix, word].concat();
        next.text = rest.to_owned();
    }
}

/// Some converters join the lines of a cell or a paragraph themselves, and leave "vary- ing".
fn rejoin_within_line(line: &mut Line, counts: &WordCounts) {
    let broken_word = regex!(r"\p{L}+\p{Ll}([-\u{2010}] \p{Ll}+){1,3}");
    let rejoined = broken_word.replace_all(&line.text, |captures: &Captures| {
        let mut word = String::new();
        for part in captures[0].split(' ') {
            let part = part.trim_end_matches(HYPHENS);
            if !word.is_empty() {
                word.push_str(choose_infix(&word, part, counts).unwrap_or("- "));
            }
            word.push_str(part);
        }
        word
    });
    line.text = rejoined.into_owned();
}

/// Returns what belongs between two halves, or `None` if they stay apart.
fn choose_infix(head: &str, tail: &str, counts: &WordCounts) -> Option<&'static str> {
    let joined_count = counts.get_count(&[head, tail]);
    let hyphenated_count = counts.get_count(&[head, "-", tail]);
    if joined_count > hyphenated_count && !head.is_empty() {
        return Some("");
    }
    if hyphenated_count == 0 && CONJUNCTIONS.contains(&tail) {
        return None;
    }
    let are_words = [head, tail]
        .iter()
        .all(|half| half.len() > 2 && counts.get_count(&[half]) > 0);
    if hyphenated_count > 0 || are_words || !head.ends_with(char::is_lowercase) {
        return Some("-");
    }
    Some("")
}

fn has_lost_hyphen(head: &str, tail: &str, counts: &WordCounts) -> bool {
    let joined_count = counts.get_count(&[head, tail]);
    let half_count = counts.get_count(&[head]).min(counts.get_count(&[tail]));
    joined_count > 0 && half_count <= joined_count.min(MAX_FRAGMENT_COUNT)
}
