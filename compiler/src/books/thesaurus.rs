//! Links athletes' everyday words to books' terms, in English.
//!
//! A chunk that has one of a concept's book terms is indexed under the concept. A query that has any of its
//! expressions searches for the concept too, at a lower weight than the literal words.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use dropbag_pack::books::records::ThesaurusEntry;
use dropbag_pack::books::stemmer::{Language, Stemmer};

use super::expressions::{ExpressionMatcher, stem_expression};

const THESAURUS_TEXT: &str = include_str!("thesaurus.txt");
const COMMON_WORDS_TEXT: &str = include_str!("common_words.txt");

static CONCEPTS: LazyLock<Vec<Concept>> = LazyLock::new(parse_concepts);
static BOOK_TERM_MATCHER: LazyLock<ExpressionMatcher> = LazyLock::new(build_book_term_matcher);

/// Stemmed expressions. A concept's id is its index.
struct Concept {
    book_terms: Vec<String>,
    everyday_terms: Vec<String>,
}

/// Returns a concept id for each book term in `stems`.
pub fn find_concepts(stems: &str) -> impl Iterator<Item = u64> + use<> {
    BOOK_TERM_MATCHER
        .find_groups(stems)
        .into_iter()
        .map(|index| index as u64)
}

/// Returns the encoded entry of each stemmed expression. One that several concepts list belongs to the first.
pub fn list_query_expressions() -> BTreeMap<&'static str, u64> {
    let mut expressions = BTreeMap::new();
    for (concept, concept_id) in CONCEPTS.iter().zip(0..) {
        for (terms, is_everyday) in [
            (&concept.book_terms, false),
            (&concept.everyday_terms, true),
        ] {
            for stems in terms {
                expressions.entry(stems.trim_end()).or_insert(
                    ThesaurusEntry {
                        concept_id,
                        is_everyday,
                    }
                    .encode(),
                );
            }
        }
    }
    expressions
}

/// Returns the stems of the common words and of the thesaurus's words.
pub fn list_common_stems() -> BTreeSet<String> {
    let mut stemmer = Stemmer::new(Language::English);
    let mut stems = BTreeSet::new();
    for line in list_entries(COMMON_WORDS_TEXT).chain(list_entries(THESAURUS_TEXT)) {
        stems.extend(
            stem_expression(&mut stemmer, line)
                .split_whitespace()
                .map(str::to_owned),
        );
    }
    stems
}

fn list_entries(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn parse_concepts() -> Vec<Concept> {
    let mut stemmer = Stemmer::new(Language::English);
    let mut concepts = Vec::new();
    for line in list_entries(THESAURUS_TEXT) {
        let (book_terms, everyday_terms) = line.split_once('|').unwrap_or((line, ""));
        concepts.push(Concept {
            book_terms: stem_list(&mut stemmer, book_terms),
            everyday_terms: stem_list(&mut stemmer, everyday_terms),
        });
    }
    concepts
}

fn stem_list(stemmer: &mut Stemmer, list: &str) -> Vec<String> {
    let mut expressions = Vec::new();
    for text in list.split_terminator(',') {
        let stems = stem_expression(stemmer, text);
        if !stems.is_empty() && !expressions.contains(&stems) {
            expressions.push(stems);
        }
    }
    expressions
}

fn build_book_term_matcher() -> ExpressionMatcher {
    let mut matcher = ExpressionMatcher::default();
    for (index, concept) in CONCEPTS.iter().enumerate() {
        for stems in &concept.book_terms {
            matcher.insert(stems.clone(), index);
        }
    }
    matcher
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stem_english(text: &str) -> String {
        stem_expression(&mut Stemmer::new(Language::English), text)
    }

    #[test]
    fn everyday_term_leads_to_a_book_term_but_is_not_indexed() {
        let entry =
            ThesaurusEntry::decode(list_query_expressions()[stem_english("tummy").trim_end()]);
        assert!(entry.is_everyday);
        assert!(
            find_concepts(&stem_english("Gastrointestinal trouble"))
                .any(|id| id == entry.concept_id)
        );
        assert_eq!(find_concepts(&stem_english("tummy")).count(), 0);
    }

    #[test]
    fn no_everyday_term_is_shadowed_by_another_concept() {
        let expressions = list_query_expressions();
        for (concept, concept_id) in CONCEPTS.iter().zip(0..) {
            for stems in &concept.everyday_terms {
                assert_eq!(
                    ThesaurusEntry::decode(expressions[stems.trim_end()]).concept_id,
                    concept_id,
                    "{stems}"
                );
            }
        }
    }
}
