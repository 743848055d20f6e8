//! Resolves a query's words to weighted terms of the index.

use std::ops::RangeInclusive;

use dropbag_pack::PackError;
use dropbag_pack::books::index::reader::{IndexedTerm, WeightedTerm};
use dropbag_pack::books::number_terms::{format_number_term, is_number};
use dropbag_pack::books::stop_words::is_minor_word;
use dropbag_pack::books::words::Gap;

use super::term_lookup::{QueryStems, TermLookup};
use super::words::{QueryWord, is_contraction};

// Factors on a term's IDF. A literal word has 1.
const MINOR_WORD_FACTOR: f32 = 0.3;
const COMPOUND_FACTOR: f32 = 0.35;
/// For the concept of an everyday expression, which a book is unlikely to use.
const EVERYDAY_FACTOR: f32 = 0.8;
/// For the concept of a book term.
const SYNONYM_FACTOR: f32 = 0.5;
/// A long query has words enough of its own, so this also applies to its concepts.
const LONG_QUERY_FACTOR: f32 = 0.25;

const MIN_LONG_QUERY_KEYWORDS: usize = 9;

#[derive(Default)]
pub struct Query {
    /// Rarest first.
    pub terms: Vec<WeightedTerm>,
    pub phrases: Vec<Phrase>,
    pub has_unquoted_words: bool,
    /// Whether it describes a topic, rather than asks for one fact.
    pub is_long: bool,
    /// The sum of the words' weights, including those that no book has.
    pub total_word_weight: f32,
    pub corrections: Vec<Correction>,
    /// Words that no book has in any form.
    pub unknown_words: Vec<String>,
}

/// A term that is added again counts each time, which is what ranks a long query well.
pub fn add_weighted_term(terms: &mut Vec<WeightedTerm>, term: IndexedTerm, weight: f32) {
    match terms.iter_mut().find(|other| other.term == term) {
        Some(other) => other.weight += weight,
        None => terms.push(WeightedTerm { term, weight }),
    }
}

pub struct Phrase {
    pub text: String,
    /// In ascending order.
    pub chunk_ids: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Correction {
    pub typed: String,
    pub searched: String,
}

/// What is known of a word while its query is resolved.
struct WordState {
    /// Zero for a stop word.
    factor: f32,
    terms: Vec<IndexedTerm>,
    /// Whether a compound, a number term or a concept stands for the word, so that it need not be in a book itself.
    is_covered: bool,
}

pub(super) fn resolve_query(
    lookup: &mut TermLookup,
    mut words: Vec<QueryWord>,
) -> Result<Query, PackError> {
    let stems = lookup.stem_query(&words);
    let states = look_up_words(lookup, &words, &stems)?;
    let keyword_count = states
        .iter()
        .filter(|state| state.factor > MINOR_WORD_FACTOR)
        .count();
    let query = Query {
        terms: Vec::with_capacity(words.len()),
        is_long: keyword_count >= MIN_LONG_QUERY_KEYWORDS,
        ..Query::default()
    };
    let mut resolver = Resolver {
        lookup,
        states,
        query,
    };
    for index in 1..words.len() {
        resolver.add_word_pair(&words, index)?;
    }
    resolver.add_concepts(&words, &stems)?;
    for (index, word) in words.iter_mut().enumerate() {
        resolver.add_word(word, index)?;
    }
    resolver.add_phrases(&words)?;
    let mut query = resolver.query;
    query
        .terms
        .sort_by_key(|weighted| weighted.term.get_chunk_count());
    Ok(query)
}

fn look_up_words(
    lookup: &mut TermLookup,
    words: &[QueryWord],
    stems: &QueryStems,
) -> Result<Vec<WordState>, PackError> {
    let keeps_stop_words = words
        .iter()
        .all(|word| word.phrase_id.is_some() && lookup.stop_words.contains(&word.text));
    let mut states = Vec::with_capacity(words.len());
    for (index, word) in words.iter().enumerate() {
        let is_stop_word = lookup.stop_words.contains(&word.text) || is_contraction(words, index);
        if is_stop_word && !keeps_stop_words {
            states.push(WordState {
                factor: 0.0,
                terms: Vec::new(),
                is_covered: false,
            });
            continue;
        }
        // "How long" asks for a duration, not for a long run.
        let follows_how = index > 0 && words[index - 1].text == "how";
        let factor = if follows_how || is_minor_word(&word.text) {
            MINOR_WORD_FACTOR
        } else {
            1.0
        };
        states.push(WordState {
            factor,
            terms: lookup.find_word_terms(stems, index)?,
            is_covered: false,
        });
    }
    Ok(states)
}

struct Resolver<'a, 'index> {
    lookup: &'a mut TermLookup<'index>,
    /// One for each word.
    states: Vec<WordState>,
    query: Query,
}

impl Resolver<'_, '_> {
    /// Returns the weight added.
    fn add_term(&mut self, term: IndexedTerm, factor: f32) -> f32 {
        let weight = factor * self.lookup.compute_idf(term.get_chunk_count());
        add_weighted_term(&mut self.query.terms, term, weight);
        weight
    }

    /// Adds the number term or the closed compound that `words[index]` forms with the previous word.
    fn add_word_pair(&mut self, words: &[QueryWord], index: usize) -> Result<(), PackError> {
        let (first, second) = (&words[index - 1].text, &words[index].text);
        let pair = index - 1..=index;
        if words[index].gap == Gap::Punctuation
            || self.states[pair.clone()]
                .iter()
                .any(|state| state.factor == 0.0)
        {
            return Ok(());
        }
        if is_number(first) || is_number(second) {
            if let Some(text) = format_number_term(first, second)
                && let Some(term) = self.lookup.index.terms.find_term(&text)?
            {
                self.add_term(term, 1.0);
                self.replace_words(pair);
            }
            return Ok(());
        }
        let has_unknown_part = self.states[pair.clone()]
            .iter()
            .any(|state| state.terms.is_empty());
        for term in self.lookup.find_terms(&[first.as_str(), second].concat())? {
            if has_unknown_part {
                self.add_term(term, 1.0);
                self.replace_words(pair.clone());
            } else {
                self.add_term(term, COMPOUND_FACTOR);
            }
        }
        Ok(())
    }

    /// Lowers the weight of words for which one term has been added.
    fn replace_words(&mut self, indices: RangeInclusive<usize>) {
        for state in &mut self.states[indices] {
            state.factor = MINOR_WORD_FACTOR;
            state.is_covered = true;
        }
    }

    fn add_concepts(&mut self, words: &[QueryWord], stems: &QueryStems) -> Result<(), PackError> {
        for concept in self.lookup.find_concepts(stems)? {
            if words[concept.word_indices.start].phrase_id.is_some() {
                continue;
            }
            let mut factor = if concept.is_everyday {
                EVERYDAY_FACTOR
            } else {
                SYNONYM_FACTOR
            };
            if self.query.is_long {
                factor *= LONG_QUERY_FACTOR;
            }
            self.add_term(concept.term, factor);
            for state in &mut self.states[concept.word_indices] {
                state.is_covered = true;
            }
        }
        Ok(())
    }

    fn add_word(&mut self, word: &mut QueryWord, index: usize) -> Result<(), PackError> {
        let state = &mut self.states[index];
        let factor = state.factor;
        if factor == 0.0 {
            return Ok(());
        }
        self.query.has_unquoted_words |= word.phrase_id.is_none();

        let mut terms = std::mem::take(&mut state.terms);
        if terms.is_empty() && !state.is_covered {
            terms = self.resolve_unknown_word(word)?;
        }
        if terms.is_empty() {
            self.query.total_word_weight += factor * self.lookup.compute_idf(1);
        }
        for term in terms {
            self.query.total_word_weight += self.add_term(term, factor);
        }
        Ok(())
    }

    /// Reads `word` as a compound that the books write apart, or else as a typo, which is corrected in place.
    fn resolve_unknown_word(
        &mut self,
        word: &mut QueryWord,
    ) -> Result<Vec<IndexedTerm>, PackError> {
        if is_minor_word(&word.text) {
            return Ok(Vec::new());
        }
        if let Some([first, second]) = self.lookup.split_compound(&word.text)? {
            return Ok([
                self.lookup.find_terms(first)?,
                self.lookup.find_terms(second)?,
            ]
            .concat());
        }
        let Some(searched) = self.lookup.correct_spelling(&word.text)? else {
            self.query.unknown_words.push(word.text.clone());
            return Ok(Vec::new());
        };
        let typed = std::mem::replace(&mut word.text, searched.clone());
        self.query.corrections.push(Correction { typed, searched });
        if self.lookup.stop_words.contains(&word.text) {
            return Ok(Vec::new());
        }
        self.lookup.find_terms(&word.text)
    }

    fn add_phrases(&mut self, words: &[QueryWord]) -> Result<(), PackError> {
        for group in words.chunk_by(|word, next| word.phrase_id == next.phrase_id) {
            if group[0].phrase_id.is_some() {
                let texts: Vec<&str> = group.iter().map(|word| word.text.as_str()).collect();
                let chunk_ids = self.lookup.find_phrase(&texts)?;
                self.query.phrases.push(Phrase {
                    text: texts.join(" "),
                    chunk_ids,
                });
            }
        }
        Ok(())
    }
}
