//! Finds the index's terms for words, expressions and typos.

use std::cmp::Reverse;
use std::ops::Range;

use dropbag_pack::PackError;
use dropbag_pack::books::index::reader::IndexedTerm;
use dropbag_pack::books::records::{ThesaurusEntry, format_concept_term};
use dropbag_pack::books::stemmer::{Language, Stemmer};
use dropbag_pack::books::stop_words::StopWords;
use fst::raw::Output;

use super::words::{QueryWord, Stems};
use crate::domain::name_search::typo::find_typo_candidates;
use crate::store::books::SearchIndex;

/// Above BM25's 1, because more of a question than of a list of keywords is filler.
const IDF_EXPONENT: f32 = 1.2;
/// In bytes.
const MIN_COMPOUND_PART_LENGTH: usize = 2;

/// An expression of a query that is in the thesaurus, and whose concept a book has.
pub struct ConceptMatch {
    pub word_indices: Range<usize>,
    pub is_everyday: bool,
    pub term: IndexedTerm,
}

/// A query's stems, in each language of the index.
pub struct QueryStems {
    languages: Vec<Stems>,
}

pub struct TermLookup<'a> {
    pub index: &'a SearchIndex,
    pub stop_words: StopWords,
    /// A query does not state its language, so its words are stemmed in each language that the books have.
    stemmers: Vec<Stemmer>,
}

impl<'a> TermLookup<'a> {
    pub fn new(index: &'a SearchIndex) -> Self {
        let stemmers = index.languages.iter().copied().map(Stemmer::new).collect();
        Self {
            index,
            stop_words: index.stop_words.clone(),
            stemmers,
        }
    }

    /// Returns the inverse document frequency of a term that `chunk_count` chunks have.
    pub fn compute_idf(&self, chunk_count: u32) -> f32 {
        let ratio = (self.index.chunk_count as f32 + 1.0) / (chunk_count as f32 + 0.5);
        ratio.ln().max(0.0).powf(IDF_EXPONENT)
    }

    /// Returns the distinct terms of `word`: at most one for each language.
    pub fn find_terms(&mut self, word: &str) -> Result<Vec<IndexedTerm>, PackError> {
        let stems = self
            .stemmers
            .iter_mut()
            .map(|stemmer| stemmer.stem_word(word));
        find_distinct_terms(self.index, stems)
    }

    pub fn stem_query(&mut self, words: &[QueryWord]) -> QueryStems {
        let mut languages = Vec::with_capacity(self.stemmers.len());
        for stemmer in &mut self.stemmers {
            languages.push(Stems::new(stemmer, words));
        }
        QueryStems { languages }
    }

    /// As [`Self::find_terms`], for a word of a query.
    pub fn find_word_terms(
        &self,
        stems: &QueryStems,
        word_index: usize,
    ) -> Result<Vec<IndexedTerm>, PackError> {
        let stems = stems
            .languages
            .iter()
            .map(|stems| stems.get_stem(word_index));
        find_distinct_terms(self.index, stems)
    }

    /// Returns the ids of the chunks that have `words` in sequence, in ascending order.
    pub fn find_phrase(&mut self, words: &[&str]) -> Result<Vec<u32>, PackError> {
        let mut chunk_ids = Vec::new();
        for stemmer in &mut self.stemmers {
            let mut terms = Vec::new();
            for word in words {
                terms.extend(self.index.terms.find_term(stemmer.stem_word(word))?);
            }
            if terms.len() == words.len() {
                chunk_ids.extend(self.index.terms.find_phrase(&terms)?);
            }
        }
        chunk_ids.sort_unstable();
        chunk_ids.dedup();
        Ok(chunk_ids)
    }

    /// Matches a query against the thesaurus from left to right, longest expression first.
    pub fn find_concepts(&self, stems: &QueryStems) -> Result<Vec<ConceptMatch>, PackError> {
        let mut concepts = Vec::new();
        let Some(english_index) = self.find_english_index() else {
            return Ok(concepts);
        };
        let stems = &stems.languages[english_index];
        let mut start = 0;
        while start < stems.count_words() {
            match self.find_longest_concept(stems, start)? {
                Some(concept) => {
                    start = concept.word_indices.end;
                    concepts.push(concept);
                }
                None => start += 1,
            }
        }
        Ok(concepts)
    }

    /// Follows the words from `start` through the thesaurus, which most words leave within a few bytes.
    fn find_longest_concept(
        &self,
        stems: &Stems,
        start: usize,
    ) -> Result<Option<ConceptMatch>, PackError> {
        let thesaurus = &self.index.thesaurus;
        let mut longest = None;
        let mut node = thesaurus.root();
        let mut output = Output::zero();
        let mut end = start;
        for byte in stems.get_text_from(start).bytes() {
            if byte == b' ' {
                end += 1;
            }
            if byte == b' ' && node.is_final() {
                let entry = ThesaurusEntry::decode(output.cat(node.final_output()).value());
                if let Some(term) = self
                    .index
                    .terms
                    .find_term(&format_concept_term(entry.concept_id))?
                {
                    longest = Some(ConceptMatch {
                        word_indices: start..end,
                        is_everyday: entry.is_everyday,
                        term,
                    });
                }
            }
            let Some(transition_index) = node.find_input(byte) else {
                break;
            };
            let transition = node.transition(transition_index);
            output = output.cat(transition.out);
            node = thesaurus.node(transition.addr);
        }
        Ok(longest)
    }

    /// Splits a closed compound into two words that a book has in sequence: "cooldown" into "cool" and "down".
    pub fn split_compound<'w>(&mut self, word: &'w str) -> Result<Option<[&'w str; 2]>, PackError> {
        let vocabulary = self.index.open_vocabulary()?;
        for (index, _) in word.char_indices() {
            let (first, second) = word.split_at(index);
            if first.len().min(second.len()) >= MIN_COMPOUND_PART_LENGTH
                && vocabulary.contains_key(first)
                && vocabulary.contains_key(second)
                && !self.stop_words.contains(first)
                && !self.stop_words.contains(second)
                && !self.find_phrase(&[first, second])?.is_empty()
            {
                return Ok(Some([first, second]));
            }
        }
        Ok(None)
    }

    /// Returns the books' most frequent word among those fewest edits from `word`, unless `word` is common English.
    pub fn correct_spelling(&mut self, word: &str) -> Result<Option<String>, PackError> {
        let common_words = self.index.open_common_words()?;
        if let Some(english_index) = self.find_english_index()
            && common_words.contains_key(self.stemmers[english_index].stem_word(word))
        {
            return Ok(None);
        }
        let vocabulary = self.index.open_vocabulary()?;
        for edit_count in [1, 2] {
            let candidates = find_typo_candidates(&vocabulary, word, edit_count);
            if let Some(best) = candidates
                .into_iter()
                .min_by_key(|candidate| Reverse(candidate.value))
            {
                return Ok(Some(best.word));
            }
        }
        Ok(None)
    }

    fn find_english_index(&self) -> Option<usize> {
        let mut languages = self.index.languages.iter();
        languages.position(|&language| language == Language::English)
    }
}

fn find_distinct_terms<'a>(
    index: &SearchIndex,
    stems: impl Iterator<Item = &'a str>,
) -> Result<Vec<IndexedTerm>, PackError> {
    let mut terms = Vec::new();
    for stem in stems {
        if let Some(term) = index.terms.find_term(stem)?
            && !terms.contains(&term)
        {
            terms.push(term);
        }
    }
    Ok(terms)
}
