//! Lists the terms by which each chunk is found.

use std::collections::HashMap;

use dropbag_pack::books::number_terms::{format_number_term, is_number};
use dropbag_pack::books::records::format_concept_term;
use dropbag_pack::books::stemmer::{Language, Stemmer};
use dropbag_pack::books::words::{Gap, for_each_word};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::expressions::{ExpressionMatcher, stem_expression};
use super::outline::Outline;
use super::thesaurus::find_concepts;

/// A chunk is also found by its own heading and its parent's.
const INDEXED_HEADING_COUNT: usize = 2;

#[derive(Serialize, Deserialize)]
pub struct Terms {
    /// For each chunk, lines of terms, each followed by a space. A phrase matches within one line.
    pub documents: Vec<String>,
    /// Each word as the book spells it, and its number of occurrences.
    pub vocabulary: Vec<(String, u64)>,
}

/// Each group of `shorthand` is forms of one expression.
pub fn extract_terms(outline: &Outline, language: Language, shorthand: &[Vec<String>]) -> Terms {
    let mut indexer = Indexer::new(language, shorthand);
    let mut documents = Vec::new();
    for (index, chunk) in outline.chunks.iter().enumerate() {
        let section = &outline.sections[chunk.section_index];
        let mut texts = vec![&chunk.text];
        texts.extend(&chunk.table_header);
        texts.extend(section.headings.iter().rev().take(INDEXED_HEADING_COUNT));
        // A section's first chunk says the most about its subject, so there the heading counts twice.
        if index == section.chunk_indices.start {
            texts.extend(section.headings.last());
        }
        documents.push(indexer.build_document(&texts, &chunk.labeled_numbers));
    }
    let mut vocabulary = Vec::new();
    for (word, entry) in indexer.words {
        if !is_number(&word) {
            vocabulary.push((word, entry.count));
        }
    }
    Terms {
        documents,
        vocabulary,
    }
}

struct WordEntry {
    stem: String,
    count: u64,
}

#[derive(Default)]
struct Document {
    stems: String,
    /// Terms that are part of no phrase.
    extra_terms: Vec<String>,
}

struct Indexer<'a> {
    language: Language,
    stemmer: Stemmer,
    /// Stemming is most of the work of indexing, so each word is stemmed once.
    words: HashMap<String, WordEntry>,
    shorthand: &'a [Vec<String>],
    shorthand_matcher: ExpressionMatcher,
}

impl<'a> Indexer<'a> {
    fn new(language: Language, shorthand: &'a [Vec<String>]) -> Self {
        let mut stemmer = Stemmer::new(language);
        let mut shorthand_matcher = ExpressionMatcher::default();
        for (group_index, forms) in shorthand.iter().enumerate() {
            for form in forms {
                shorthand_matcher.insert(stem_expression(&mut stemmer, form), group_index);
            }
        }
        Self {
            language,
            stemmer,
            words: HashMap::new(),
            shorthand,
            shorthand_matcher,
        }
    }

    fn build_document(&mut self, texts: &[&String], labeled_numbers: &[String]) -> String {
        let mut document = Document::default();
        for text in texts {
            self.add_text(&mut document, text);
        }
        self.add_shorthand_forms(&mut document);
        if self.language == Language::English {
            document
                .extra_terms
                .extend(find_concepts(&document.stems).map(format_concept_term));
        }
        for text in labeled_numbers {
            let mut pair = Document::default();
            self.add_text(&mut pair, text);
            document.extra_terms.append(&mut pair.extra_terms);
        }
        document.stems + &document.extra_terms.join("\n")
    }

    /// Adds a line of stems, the number terms, and the closed form of each hyphenated compound.
    fn add_text(&mut self, document: &mut Document, text: &str) {
        let mut previous = String::new();
        for_each_word(text, |word, gap| {
            document.stems.extend([self.count_word(word), " "]);
            if is_number(&previous) || is_number(word) {
                if gap != Gap::Punctuation {
                    document
                        .extra_terms
                        .extend(format_number_term(&previous, word));
                }
            } else if gap == Gap::Hyphen {
                previous.push_str(word);
                document
                    .extra_terms
                    .push(self.count_word(&previous).to_owned());
            }
            word.clone_into(&mut previous);
        });
        document.stems.push('\n');
    }

    /// A chunk that has one form of an expression is indexed under the others too.
    fn add_shorthand_forms(&mut self, document: &mut Document) {
        for group_index in self
            .shorthand_matcher
            .find_groups(&document.stems)
            .into_iter()
            .unique()
        {
            for form in &self.shorthand[group_index] {
                if !has_expression(&document.stems, &stem_expression(&mut self.stemmer, form)) {
                    self.add_text(document, form);
                }
            }
        }
    }

    /// Returns the word's stem.
    fn count_word(&mut self, word: &str) -> &str {
        match self.words.get_mut(word) {
            Some(entry) => entry.count += 1,
            None => {
                let stem = self.stemmer.stem_word(word).to_owned();
                self.words
                    .insert(word.to_owned(), WordEntry { stem, count: 1 });
            }
        }
        &self.words[word].stem
    }
}

fn has_expression(stems: &str, expression: &str) -> bool {
    let mut matches = stems.match_indices(expression);
    matches.any(|(index, _)| index == 0 || stems[..index].ends_with([' ', '\n']))
}
