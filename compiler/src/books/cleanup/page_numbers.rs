//! Finds the pages of a book that has no page breaks, from the page numbers among its lines.
//!
//! Any line may start or end with a number. Page numbers count up, about a page apart, on lines that are otherwise
//! empty or identical.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use regex::regex;

use super::running_lines::{
    MIN_REPEATS, can_be_running_line, compute_signature, is_plan_entry, starts_with_counter,
};
use crate::books::line::{Line, LineKind};

const PAGE_WORDS: RangeInclusive<usize> = 25..=1500;
/// Page numbers may skip pages of figures.
const MAX_STEP: u32 = 3;
const MIN_PAGES: usize = 4;
const MIN_CHAPTER_PAGES: usize = 2;
/// Bounds the work where one number occurs very often.
const MAX_PREDECESSORS: usize = 20;
/// A line with more words is a running header, rather than "Page 3 of 9".
const MAX_BARE_NUMBER_WORDS: usize = 3;

#[derive(Clone)]
struct PageNumber {
    line_index: usize,
    /// The number of words before it in the book.
    word_offset: usize,
    /// The "3-" of "3-14".
    prefix: String,
    number: u32,
    /// The rest of its line.
    header: String,
}

/// Replaces each line that holds a page number with a page break.
pub fn mark_pages(lines: &mut Vec<Line>) {
    if lines.iter().any(Line::is_page_break) {
        return;
    }
    let sequence = find_sequence(lines);
    let Some(first) = sequence.first() else {
        return;
    };
    let is_at_top = are_numbers_at_top(lines, &sequence);

    // A running header that is out of sequence, after pages of figures, still starts a page.
    let mut headers = HashSet::new();
    for page_number in &sequence {
        if lines[page_number.line_index].count_words() > MAX_BARE_NUMBER_WORDS {
            headers.insert(page_number.header.as_str());
        }
    }
    for line in lines.iter_mut() {
        if let Some(page_number) = parse_page_number(line)
            && headers.contains(page_number.header.as_str())
        {
            *line = Line::new(LineKind::PageBreak, "");
        }
    }
    for (index, page_number) in sequence.iter().enumerate() {
        let label = format_next_page(page_number, sequence.get(index + 1), is_at_top);
        lines[page_number.line_index] = Line::new(LineKind::PageBreak, &label);
    }
    let opening_number = first.number.saturating_sub(is_at_top.into());
    if opening_number > 0 && first.word_offset <= PAGE_WORDS.end() / 2 {
        lines.insert(
            0,
            Line::new(
                LineKind::PageBreak,
                &format!("{}{opening_number}", first.prefix),
            ),
        );
    }
}

/// Returns the label of the text after `current`. Where a number is missing, that text could be on either page.
fn format_next_page(current: &PageNumber, next: Option<&PageNumber>, is_at_top: bool) -> String {
    let page = match next {
        Some(next) if next.prefix == current.prefix && next.number != current.number + 1 => {
            return String::new();
        }
        _ if is_at_top => current,
        Some(next) if next.number == 1 || next.prefix == current.prefix => next,
        _ => return String::new(),
    };
    format!("{}{}", page.prefix, page.number)
}

/// Returns the page numbers in order, if they cover at least half of the book.
fn find_sequence(lines: &[Line]) -> Vec<PageNumber> {
    let mut candidates = Vec::new();
    let mut word_count = 0;
    for (line_index, line) in lines.iter().enumerate() {
        if let Some(page_number) = parse_page_number(line) {
            candidates.push(PageNumber {
                line_index,
                word_offset: word_count,
                ..page_number
            });
        }
        word_count += line.count_words();
    }
    let header_counts = candidates
        .iter()
        .counts_by(|candidate| candidate.header.clone());
    let mut by_prefix: BTreeMap<String, Vec<PageNumber>> = BTreeMap::new();
    for candidate in candidates {
        if candidate.header.is_empty() || header_counts[&candidate.header] >= MIN_REPEATS {
            by_prefix
                .entry(candidate.prefix.clone())
                .or_default()
                .push(candidate);
        }
    }

    let mut chains: Vec<_> = by_prefix
        .values()
        .map(|candidates| find_longest_chain(candidates))
        .collect();
    chains.sort_by_key(|chain| Reverse(chain.len()));
    let mut sequence = Vec::new();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for chain in chains {
        let span = chain[0].word_offset..chain[chain.len() - 1].word_offset;
        let is_chapter = !spans.is_empty() && !chain[0].prefix.is_empty();
        let min_pages = if is_chapter {
            MIN_CHAPTER_PAGES
        } else {
            MIN_PAGES
        };
        let overlaps = spans
            .iter()
            .any(|other| other.start < span.end && span.start < other.end);
        if chain.len() >= min_pages && !overlaps && !numbers_plan_weeks(lines, &chain) {
            spans.push(span);
            sequence.extend(chain);
        }
    }
    if 2 * spans.iter().map(Range::len).sum::<usize>() < word_count {
        return Vec::new();
    }
    sequence.sort_by_key(|page_number| page_number.line_index);
    sequence
}

/// A converter may put a plan's week numbers on lines of their own. Most of them are then followed by workouts.
fn numbers_plan_weeks(lines: &[Line], chain: &[PageNumber]) -> bool {
    let mut week_count = 0;
    for page_number in chain {
        let mut following = lines[page_number.line_index + 1..]
            .iter()
            .filter(|line| line.has_text())
            .take(MIN_REPEATS);
        week_count += usize::from(following.any(|line| is_plan_entry(&line.text)));
    }
    3 * week_count >= 2 * chain.len()
}

/// The result has no position yet.
fn parse_page_number(line: &Line) -> Option<PageNumber> {
    let bare_number = regex!(r"^(?:- )?([A-Z][a-z]*-|[0-9]{1,2}-)?([0-9]{1,4})(?: -)?$");
    let number_in_header =
        regex!(r"[Pp]age ([0-9]{1,4})(?: of [0-9]+)?$|^([0-9]{1,4}) [^a-z]|[^,] ([0-9]{1,4})$");
    let text = line.text.as_str();
    if !line.is_prose() || !text.contains(char::is_numeric) || !can_be_running_line(line) {
        return None;
    }
    let mut page_number = PageNumber {
        line_index: 0,
        word_offset: 0,
        prefix: String::new(),
        number: 0,
        header: String::new(),
    };
    if let Some(captures) = bare_number.captures(text) {
        page_number
            .prefix
            .extend(captures.get(1).map(|prefix| prefix.as_str()));
        page_number.number = captures[2].parse().ok()?;
        return Some(page_number);
    }
    if line.kind == LineKind::Item
        || !text.contains(char::is_alphabetic)
        || starts_with_counter(text)
    {
        return None;
    }
    let number = number_in_header
        .captures(text)?
        .iter()
        .skip(1)
        .flatten()
        .next()?;
    page_number.number = number.as_str().parse().ok()?;
    page_number.header = [&text[..number.start()], &text[number.end()..]].concat();
    page_number.header.retain(char::is_alphanumeric);
    Some(page_number)
}

struct ChainLink {
    /// Of the longest chain that ends at this candidate.
    length: usize,
    previous_index: Option<usize>,
}

fn find_longest_chain(candidates: &[PageNumber]) -> Vec<PageNumber> {
    let mut links: Vec<ChainLink> = Vec::new();
    let mut indices_by_number: HashMap<u32, Vec<usize>> = HashMap::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let mut link = ChainLink {
            length: 1,
            previous_index: None,
        };
        for step in 1..=MAX_STEP.min(candidate.number) {
            let Some(earlier_indices) = indices_by_number.get(&(candidate.number - step)) else {
                continue;
            };
            for &earlier in earlier_indices.iter().rev().take(MAX_PREDECESSORS) {
                let page_words =
                    (candidate.word_offset - candidates[earlier].word_offset) / step as usize;
                if PAGE_WORDS.contains(&page_words) && links[earlier].length + 1 >= link.length {
                    link = ChainLink {
                        length: links[earlier].length + 1,
                        previous_index: Some(earlier),
                    };
                }
            }
        }
        links.push(link);
        indices_by_number
            .entry(candidate.number)
            .or_default()
            .push(index);
    }
    let mut chain = Vec::new();
    let mut next_index = links.iter().position_max_by_key(|link| link.length);
    while let Some(index) = next_index {
        chain.push(candidates[index].clone());
        next_index = links[index].previous_index;
    }
    chain.reverse();
    chain
}

/// The page break is on the side of a number that has the blank line or the other running lines. Without either, a
/// number with a title is a header, and a bare one is a footer.
fn are_numbers_at_top(lines: &[Line], sequence: &[PageNumber]) -> bool {
    let signature_counts = lines.iter().counts_by(|line| compute_signature(&line.text));
    let mut votes = 0;
    for &PageNumber { line_index, .. } in sequence {
        votes += if lines[line_index].count_words() > MAX_BARE_NUMBER_WORDS {
            1
        } else {
            -1
        };
        votes += score_page_break(lines[..line_index].iter().rev(), &signature_counts);
        votes -= score_page_break(lines[line_index + 1..].iter(), &signature_counts);
    }
    votes > 0
}

/// `side` runs away from a page number.
fn score_page_break<'a>(
    side: impl Iterator<Item = &'a Line>,
    signature_counts: &HashMap<String, usize>,
) -> i64 {
    let mut score = 0;
    for line in side {
        if !line.has_text() {
            score = 2;
            continue;
        }
        if can_be_running_line(line)
            && signature_counts[&compute_signature(&line.text)] >= MIN_REPEATS
        {
            score += 2;
        }
        break;
    }
    score
}
