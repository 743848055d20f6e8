//! Splits a paragraph into sentences.

use std::ops::Range;

use super::line::CLOSING_MARKS;

/// A longer sentence is split, so that every chunk fits a small budget.
pub const MAX_SENTENCE_WORDS: usize = 80;
/// The same limit, for scripts without spaces.
pub const MAX_SENTENCE_BYTES: usize = 800;
const ABBREVIATIONS: [&str; 16] = [
    "al", "approx", "ca", "cf", "Dr", "Fig", "fig", "Jr", "Mr", "Mrs", "Ms", "No", "pp", "Sect",
    "St", "vs",
];

pub struct Sentence {
    pub bytes: Range<usize>,
    pub word_count: usize,
}

/// The words of `text` must be separated by single spaces.
pub fn split_sentences(text: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut end = 0;
    let mut word_count = 0;
    while end < text.len() {
        let word = take_word(&text[end..]);
        end += word.len();
        word_count += 1;
        let is_long = word_count == MAX_SENTENCE_WORDS
            || end - start >= MAX_SENTENCE_BYTES
            || (word_count > MAX_SENTENCE_WORDS * 2 / 3 && word.ends_with("; "));
        // A full stop after the first word numbers an item or a paragraph.
        let is_complete = word_count > 1 && ends_sentence(word.trim_end());
        if end < text.len() && !is_long && !is_complete {
            continue;
        }
        let sentence = text[start..end].trim_start();
        if !sentence.is_empty() {
            let offset = end - sentence.len();
            sentences.push(Sentence {
                bytes: offset..offset + sentence.trim_end().len(),
                word_count,
            });
        }
        start = end;
        word_count = 0;
    }
    sentences
}

/// Returns the first word with its terminator, or its first `MAX_SENTENCE_BYTES`.
fn take_word(text: &str) -> &str {
    let prefix = &text[..text.floor_char_boundary(MAX_SENTENCE_BYTES)];
    prefix.split_inclusive([' ', '。']).next().unwrap_or(prefix)
}

fn ends_sentence(word: &str) -> bool {
    let word = word.trim_end_matches(CLOSING_MARKS);
    let Some(word) = word.strip_suffix('.') else {
        return word.ends_with(['?', '!', '。']);
    };
    let word = word.trim_start_matches('(');
    let last_part = word.rsplit('.').next().unwrap_or_default();
    let is_unit = word == "m" || word == "s";
    let is_initial = last_part.len() == 1 && last_part.starts_with(char::is_alphabetic) && !is_unit;
    !is_initial && !ABBREVIATIONS.contains(&word)
}
