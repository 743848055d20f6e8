//! Corrects the levels of headings from their numbers. docling gives them all one level, and marker's are erratic.

use regex::regex;

use super::headings::parse_section_number;
use crate::books::line::{Line, LineKind};
use crate::books::listing::is_listing_heading;

struct NumberedHeading {
    line_index: usize,
    level: u8,
    /// `[4, 1]` for "4.1 Taper".
    number: Vec<u8>,
}

pub fn nest_numbered_headings(lines: &mut [Line]) {
    let numbered = list_numbered_headings(lines);
    if !numbered
        .array_windows()
        .any(|[first, second]| has_contradicting_level(first, second))
    {
        return;
    }
    let top_level = numbered
        .iter()
        .map(|heading| heading.level)
        .min()
        .unwrap_or(1);
    // Front matter contains no chapter.
    set_unnumbered_levels(&mut lines[..numbered[0].line_index], top_level, top_level);
    for (index, heading) in numbered.iter().enumerate() {
        let level = top_level + heading.number.len() as u8 - 1;
        lines[heading.line_index].kind = LineKind::Heading(level);
        if let Some(next) = numbered.get(index + 1) {
            set_unnumbered_levels(
                &mut lines[heading.line_index + 1..next.line_index],
                top_level,
                level + 1,
            );
        }
    }
}

/// Omits an undotted number that is out of sequence, such as that of a step in a list.
fn list_numbered_headings(lines: &[Line]) -> Vec<NumberedHeading> {
    let mut headings = Vec::new();
    for (line_index, line) in lines.iter().enumerate() {
        if let LineKind::Heading(level) = line.kind
            && let Some(number) = parse_number(&line.text)
        {
            headings.push(NumberedHeading {
                line_index,
                level,
                number,
            });
        }
    }
    let mut in_sequence = Vec::new();
    let mut chapter = 0;
    let mut remaining = headings.into_iter().peekable();
    while let Some(heading) = remaining.next() {
        let has_child = remaining
            .peek()
            .is_some_and(|next| next.number == [heading.number[0], 1]);
        if heading.number.len() > 1 || heading.number[0] == chapter + 1 || has_child {
            chapter = heading.number[0];
            in_sequence.push(heading);
        }
    }
    in_sequence
}

/// Each component is below 100.
fn parse_number(text: &str) -> Option<Vec<u8>> {
    let number = match regex!(r"^(?i:chapter) ([0-9]{1,2})($|[.:]? )").captures(text) {
        Some(captures) => captures.get(1)?.as_str(),
        None => parse_section_number(text)?,
    };
    number
        .split('.')
        .map(|component| component.parse().ok())
        .collect()
}

/// Returns true if `second` is the first subsection of `first` but not below it, or its next sibling at another level.
fn has_contradicting_level(first: &NumberedHeading, second: &NumberedHeading) -> bool {
    let Some((&last, parent)) = second.number.split_last() else {
        return false;
    };
    if first.number == parent {
        return second.level <= first.level;
    }
    let is_sibling = first
        .number
        .split_last()
        .is_some_and(|(&previous, prefix)| prefix == parent && previous + 1 == last);
    is_sibling && !parent.is_empty() && second.level != first.level
}

/// A heading above `top_level`, such as a title or a part, keeps its level.
fn set_unnumbered_levels(lines: &mut [Line], top_level: u8, new_level: u8) {
    for line in lines {
        if let LineKind::Heading(level) = &mut line.kind
            && *level >= top_level
        {
            *level = if is_listing_heading(&line.text) {
                top_level
            } else {
                new_level
            };
        }
    }
}
