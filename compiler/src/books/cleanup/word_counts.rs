//! A book's own spelling, which decides how its broken words are rejoined.

use std::collections::HashMap;

use crate::books::line::Line;

pub const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{2011}'];

/// How often each word occurs unbroken, in lower case.
pub struct WordCounts(HashMap<String, u32>);

impl WordCounts {
    pub fn new(lines: &[Line]) -> Self {
        let mut counts = HashMap::new();
        let mut follows_break = false;
        for line in lines {
            for word in line.text.to_lowercase().split_ascii_whitespace() {
                let is_broken = word.ends_with(HYPHENS);
                if !is_broken && !follows_break {
                    let word = word.trim_matches(is_not_letter);
                    *counts.entry(word.to_owned()).or_insert(0) += 1;
                }
                follows_break = is_broken;
            }
        }
        Self(counts)
    }

    /// Returns the count of the word that `parts` spell together.
    pub fn get_count(&self, parts: &[&str]) -> u32 {
        self.0
            .get(&parts.concat().to_lowercase())
            .copied()
            .unwrap_or(0)
    }
}

pub fn is_not_letter(character: char) -> bool {
    !character.is_alphabetic()
}

pub fn get_leading_letters(text: &str) -> &str {
    text.split(is_not_letter).next().unwrap_or_default()
}

pub fn get_trailing_letters(text: &str) -> &str {
    text.rsplit(is_not_letter).next().unwrap_or_default()
}
