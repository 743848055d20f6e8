//! Looks up the terms of a name index by word, prefix, substring or typo.

use std::ops::Range;

use dropbag_pack::PackError;
use dropbag_pack::name_index::{NameIndex, Term};
use fst::{IntoStreamer, Streamer};

use super::typo::{TypoCandidate, find_typo_candidates};

/// A substring of more words than this identifies none of them.
const MAX_SUBSTRING_MATCH_COUNT: usize = 200;

/// Alternative terms, any one of which is a match.
#[derive(Default, Clone)]
pub struct TermSet(pub Vec<Range<Term>>);

impl TermSet {
    pub fn insert(&mut self, term: Term) {
        self.0.push(term..term + 1);
    }

    pub fn union_with(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn contains(&self, term: Term) -> bool {
        self.0.iter().any(|range| range.contains(&term))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Copy)]
pub struct Vocabulary<'a>(pub &'a NameIndex);

impl Vocabulary<'_> {
    pub fn get_term(self, word: &str) -> Option<Term> {
        Some(self.0.get_vocabulary()?.get(word)? as Term)
    }

    pub fn find_word(self, word: &str) -> TermSet {
        let mut terms = TermSet::default();
        if let Some(term) = self.get_term(word) {
            terms.insert(term);
        }
        terms
    }

    pub fn find_by_prefix(self, prefix: &str) -> TermSet {
        self.find_from(prefix, prefix)
    }

    /// Returns the words that continue `number` with a letter: "10k" for "10", and not "100".
    pub fn find_number_with_suffix(self, number: &str) -> TermSet {
        self.find_from(&format!("{number}a"), number)
    }

    /// Returns the words from `lower_bound` to the last one that starts with `prefix`.
    fn find_from(self, lower_bound: &str, prefix: &str) -> TermSet {
        // In ASCII, '{' follows 'z'.
        let upper_bound = format!("{prefix}{{");
        let range = self.count_words_before(lower_bound)..self.count_words_before(&upper_bound);
        if range.is_empty() {
            return TermSet::default();
        }
        TermSet(vec![range])
    }

    fn count_words_before(self, bound: &str) -> Term {
        let Some(words) = self.0.get_vocabulary() else {
            return 0;
        };
        match words.range().ge(bound).into_stream().next() {
            Some((_, term)) => term as Term,
            None => words.len() as Term,
        }
    }

    pub fn find_by_substring(self, substring: &str) -> Result<TermSet, PackError> {
        let mut terms = TermSet::default();
        for offset in memchr::memmem::find_iter(self.0.read_word_lines()?, substring) {
            if terms.0.len() == MAX_SUBSTRING_MATCH_COUNT {
                return Ok(TermSet::default());
            }
            terms.insert(self.0.find_term_at(offset)?);
        }
        Ok(terms)
    }

    pub fn find_by_typo(self, typed: &str, edit_count: usize) -> Vec<TypoCandidate> {
        match self.0.get_vocabulary() {
            Some(words) => find_typo_candidates(words.as_fst(), typed, edit_count),
            None => Vec::new(),
        }
    }
}
