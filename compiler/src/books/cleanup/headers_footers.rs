//! Removes running headers, footers and page numbers.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use super::running_lines::{
    MIN_REPEATS, can_be_running_line, compute_signature, parse_numbers, starts_with_counter,
};
use crate::books::line::{Line, LineKind, find_text_lines};

/// The most running lines at the top or the bottom of a page.
const MAX_EDGE_LINES: usize = 3;
/// A line that has more words than this fills its width.
const MAX_SHORT_LINE_WORDS: usize = 7;
const MAX_RULED_HEADER_WORDS: usize = 5;
const PAGE_WIDE_RULE: &str = "______________________________";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EdgeLine {
    page_index: usize,
    line_index: usize,
}

pub fn remove_headers_and_footers(lines: Vec<Line>) -> Vec<Line> {
    let mut running_indices = find_at_page_edges(&lines);
    running_indices.extend(find_inside_sentences(&lines));
    running_indices.extend(lines.iter().positions(is_ruled_header));

    // Text that runs over many pages is removed also where a page break was missed.
    let mut running_texts = running_indices
        .iter()
        .map(|&index| trim_rule(&lines[index]).to_owned())
        .counts();
    running_texts.retain(|text, count| *count >= MIN_REPEATS && text.contains(' '));

    let mut kept = Vec::with_capacity(lines.len());
    let mut seen_titles = HashSet::new();
    for (index, line) in lines.into_iter().enumerate() {
        let is_running =
            running_indices.contains(&index) || running_texts.contains_key(trim_rule(&line));
        // A chapter's title runs over its pages, and its first occurrence may be the real one.
        if !is_running || (can_be_title(&line) && seen_titles.insert(compute_signature(&line.text)))
        {
            kept.push(line);
        }
    }
    kept
}

fn trim_rule(line: &Line) -> &str {
    line.text.trim_matches(['_', ' '])
}

fn can_be_title(line: &Line) -> bool {
    line.kind != LineKind::Small
        && line.text.contains(char::is_alphabetic)
        && !line.text.contains("__")
        && (line.is_heading() || !line.text.contains(char::is_numeric))
}

/// A title at the end of a rule that spans the page. A form's blank follows its label instead.
fn is_ruled_header(line: &Line) -> bool {
    line.text.starts_with(PAGE_WIDE_RULE)
        && line.count_words() <= MAX_RULED_HEADER_WORDS
        && can_be_running_line(line)
}

/// Finds lines that recur at the edges of pages, and mostly there.
fn find_at_page_edges(lines: &[Line]) -> HashSet<usize> {
    let edges = list_page_edges(lines);
    let mut groups: HashMap<String, BTreeSet<EdgeLine>> = HashMap::new();
    for &edge_line in edges.iter().flatten() {
        let line = &lines[edge_line.line_index];
        if can_be_running_line(line) {
            groups
                .entry(compute_signature(&line.text))
                .or_default()
                .insert(edge_line);
        }
    }
    groups.retain(|_, group| group.len() >= MIN_REPEATS);
    if groups.is_empty() {
        return HashSet::new();
    }

    let total_counts = lines
        .iter()
        .filter(|line| line.has_text())
        .counts_by(|line| compute_signature(&line.text));
    let mut candidates = HashSet::new();
    for (signature, group) in &groups {
        if signature == "#" || 2 * group.len() >= total_counts[signature] {
            candidates.extend(select_running_lines(lines, group));
        }
    }
    // A line counts only if every line between it and the edge does.
    let mut indices = HashSet::new();
    for edge in edges {
        for EdgeLine { line_index, .. } in edge {
            if !candidates.contains(&line_index) {
                break;
            }
            indices.insert(line_index);
        }
    }
    indices
}

/// Returns the top and the bottom of each page, outermost line first.
fn list_page_edges(lines: &[Line]) -> Vec<Vec<EdgeLine>> {
    let mut pages = vec![Vec::new()];
    for (line_index, line) in lines.iter().enumerate() {
        let page_index = pages.len() - 1;
        if line.is_page_break() {
            pages.push(Vec::new());
        } else if line.has_text() {
            pages[page_index].push(EdgeLine {
                page_index,
                line_index,
            });
        }
    }
    let mut edges = Vec::new();
    if pages.len() > MIN_REPEATS {
        for page in pages {
            edges.push(page.iter().copied().take(MAX_EDGE_LINES).collect());
            edges.push(page.iter().copied().rev().take(MAX_EDGE_LINES).collect());
        }
    }
    edges
}

/// Of lines with one signature, selects those that repeat exactly, or exactly but for a number that follows the pages.
fn select_running_lines(lines: &[Line], group: &BTreeSet<EdgeLine>) -> Vec<usize> {
    let mut indices_by_numbers: HashMap<(Vec<i64>, Option<usize>), Vec<usize>> = HashMap::new();
    for edge_line in group {
        let text = &lines[edge_line.line_index].text;
        let numbers: Vec<i64> = parse_numbers(text).into_iter().map(i64::from).collect();
        let page_number_positions = if starts_with_counter(text) {
            0..0
        } else {
            0..numbers.len()
        };
        for position in page_number_positions {
            let mut offsets = numbers.clone();
            offsets[position] -= edge_line.page_index as i64;
            indices_by_numbers
                .entry((offsets, Some(position)))
                .or_default()
                .push(edge_line.line_index);
        }
        indices_by_numbers
            .entry((numbers, None))
            .or_default()
            .push(edge_line.line_index);
    }
    let mut selected = Vec::new();
    for indices in indices_by_numbers.into_values() {
        let is_ruled = indices.len() > 1 && lines[indices[0]].text.contains("__");
        if indices.len() >= MIN_REPEATS || is_ruled {
            selected.extend(indices);
        }
    }
    selected
}

/// Finds lines that recur exactly, and often in the middle of a sentence. This needs no page breaks.
fn find_inside_sentences(lines: &[Line]) -> Vec<usize> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for &[before, index, after] in find_text_lines(lines).array_windows() {
        if interrupts_sentence(&lines[before], &lines[index], &lines[after]) {
            *counts.entry(&lines[index].text).or_default() += 1;
        }
    }
    counts.retain(|_, count| *count >= MIN_REPEATS);
    lines
        .iter()
        .positions(|line| counts.contains_key(line.text.as_str()))
        .collect()
}

fn interrupts_sentence(before: &Line, line: &Line, after: &Line) -> bool {
    let is_open = after.starts_in_lower_case() && !before.ends_sentence();
    let is_title = line.text.starts_with(char::is_uppercase)
        && line.count_words() > 1
        && !line.ends_sentence();
    is_open && is_title && is_full_line(before) && is_full_line(after) && can_be_running_line(line)
}

fn is_full_line(line: &Line) -> bool {
    line.kind == LineKind::Plain && line.count_words() > MAX_SHORT_LINE_WORDS
}
