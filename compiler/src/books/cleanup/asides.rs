//! Completes a sentence that a footnote, a caption or a table interrupts at the end of a page or a column.

use super::hyphens::ends_in_broken_word;
use crate::books::line::{Line, LineKind};
use crate::books::sentences::split_sentences;

/// A shorter line that ends no sentence is a label or a title.
const MIN_SENTENCE_WORDS: usize = 5;
const MAX_MOVED_LINES: usize = 8;
const MAX_SIDEBAR_LINES: usize = 60;

pub fn move_asides_after_sentences(mut lines: Vec<Line>) -> Vec<Line> {
    let mut reordered = Vec::with_capacity(lines.len());
    for index in 0..lines.len() {
        let line = std::mem::replace(&mut lines[index], Line::BLANK);
        let later = &mut lines[index + 1..];
        let aside_length = if is_unfinished(&line) {
            measure_aside(&line, later)
        } else {
            0
        };
        reordered.push(line);
        let (aside, rest) = later.split_at_mut(aside_length);
        if aside.iter().any(Line::has_text) && rest.first().is_some_and(Line::starts_in_lower_case)
        {
            move_first_sentence(rest, &mut reordered);
        }
    }
    reordered
}

fn is_unfinished(line: &Line) -> bool {
    matches!(line.kind, LineKind::Plain | LineKind::Item)
        && (line.count_words() >= MIN_SENTENCE_WORDS || ends_in_broken_word(&line.text))
        && !line.ends_sentence()
        && !line.is_caption()
}

/// Returns how many of the `later` lines are outside the body text.
fn measure_aside(unfinished: &Line, later: &[Line]) -> usize {
    let length = later.iter().take_while(|line| is_aside(line)).count();
    if !ends_in_broken_word(&unfinished.text)
        || later.get(length).is_some_and(Line::starts_in_lower_case)
    {
        return length;
    }
    // Half a word must continue somewhere, so even a list or a heading is an aside until a paragraph has the rest.
    for (index, [line, next]) in later.array_windows().take(MAX_SIDEBAR_LINES).enumerate() {
        if !line.has_text() && next.kind == LineKind::Plain && next.starts_in_lower_case() {
            return index + 1;
        }
    }
    length
}

fn is_aside(line: &Line) -> bool {
    !line.has_text() || matches!(line.kind, LineKind::Small | LineKind::Row) || line.is_caption()
}

fn move_first_sentence(source: &mut [Line], destination: &mut Vec<Line>) {
    for line in source.iter_mut().take(MAX_MOVED_LINES) {
        if line.kind != LineKind::Plain {
            return;
        }
        let end = split_sentences(&line.text)
            .first()
            .map_or(0, |sentence| sentence.bytes.end);
        let moved = Line::new(LineKind::Plain, &line.text[..end]);
        *line = Line::new(LineKind::Plain, &line.text[end..]);
        let is_complete = moved.ends_sentence() || line.has_text();
        destination.push(moved);
        if is_complete {
            return;
        }
    }
}
