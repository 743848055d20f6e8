//! Query expansion: the terms of the index that each query token may stand for.

use std::ops::Range;

use dropbag_pack::PackError;
use dropbag_pack::name_index::{
    Term, is_ordinal, is_stop_word, parse_number_phrase, spell_with_digraphs, tokenize_name,
};
use dropbag_values::typo::MAX_EDIT_COUNT;

use super::synonyms::find_synonyms;
use super::vocabulary::{TermSet, Vocabulary};

const MAX_JOINED_TOKEN_COUNT: usize = 3;
const MIN_SUBSTRING_LENGTH: usize = 4;
/// For a query of one token. Other tokens would confirm a shorter prefix.
const MIN_LONE_PREFIX_LENGTH: usize = 3;
/// For a query of one token. A substitution in a shorter word often gives another name ("herod", "heron").
const MIN_LONE_SUBSTITUTION_LENGTH: usize = 8;

/// How a query token may differ from the word that it matches. The order is from strict to loose.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchLevel {
    Exact,
    /// Synonyms, number words, joined or split words, and stop words that the name lacks.
    Synonym,
    /// The last token is still being typed, so it is a prefix even if it is one letter or a number.
    Incremental,
    /// The initials of a name, for a token that is not in the vocabulary.
    Initials,
    /// A prefix or initials, for a token that is not in the vocabulary.
    Prefix,
    /// "town" for "Madtown".
    Substring,
    OneEdit,
    TwoEdits,
    /// A prefix that is also a word of other names: "mont" for "Monterrey", "50" for "50K".
    KnownPrefix,
    /// A typo in any token. It gives suggestions, never a match.
    Suggestion,
}

/// One interpretation of consecutive query tokens.
pub struct QueryExpansion {
    pub token_range: Range<usize>,
    /// A name must have a term of each set. It is empty if the tokens are skipped.
    pub required_terms: Vec<TermSet>,
}

pub struct QueryExpander<'a> {
    pub tokens: Vec<String>,
    /// The tokens with "oe" for "ö". It is empty if the query has no such letter.
    digraph_tokens: Vec<String>,
    vocabulary: Vocabulary<'a>,
}

impl<'a> QueryExpander<'a> {
    pub fn new(vocabulary: Vocabulary<'a>, query: &str) -> Self {
        Self {
            tokens: tokenize_name(query),
            digraph_tokens: tokenize_name(&spell_with_digraphs(query).unwrap_or_default()),
            vocabulary,
        }
    }

    /// Returns the expansions that `level` adds, of the tokens from `token_index` on.
    pub fn expand_token(
        &self,
        token_index: usize,
        level: MatchLevel,
    ) -> Result<Vec<QueryExpansion>, PackError> {
        let token = self.tokens[token_index].as_str();
        let is_known = self.vocabulary.get_term(token).is_some();
        let is_last = token_index + 1 == self.tokens.len();
        let terms = match level {
            MatchLevel::Exact => self.vocabulary.find_word(token),
            MatchLevel::Synonym => return Ok(self.list_rewrites(token_index)),
            MatchLevel::Incremental if is_last => self.vocabulary.find_by_prefix(token),
            MatchLevel::Initials if !is_known => self.find_initials(token),
            MatchLevel::Prefix if !is_known => self.find_abbreviated(token),
            MatchLevel::Substring if !is_known => self.find_containing(token)?,
            MatchLevel::OneEdit if !is_known => self.find_corrections(token, 1),
            MatchLevel::TwoEdits if !is_known => self.find_corrections(token, 2),
            MatchLevel::KnownPrefix if is_known => self.find_abbreviated(token),
            MatchLevel::Suggestion => self.find_suggestions(token),
            _ => TermSet::default(),
        };
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        Ok(vec![QueryExpansion {
            token_range: token_index..token_index + 1,
            required_terms: vec![terms],
        }])
    }

    fn find_initials(&self, token: &str) -> TermSet {
        self.vocabulary.find_word(&token.to_ascii_uppercase())
    }

    fn find_abbreviated(&self, token: &str) -> TermSet {
        if token.ends_with(char::is_numeric) {
            return self.vocabulary.find_number_with_suffix(token);
        }
        let is_too_short = self.tokens.len() == 1 && token.len() < MIN_LONE_PREFIX_LENGTH;
        if is_too_short || is_stop_word(token) {
            return TermSet::default();
        }
        let mut terms = self.vocabulary.find_by_prefix(token);
        terms.union_with(self.find_initials(token));
        terms
    }

    fn find_containing(&self, token: &str) -> Result<TermSet, PackError> {
        if token.len() < MIN_SUBSTRING_LENGTH || token.contains(char::is_numeric) {
            return Ok(TermSet::default());
        }
        self.vocabulary.find_by_substring(token)
    }

    fn find_corrections(&self, token: &str, edit_count: usize) -> TermSet {
        let is_unconfirmed = self.tokens.len() == 1 && token.len() < MIN_LONE_SUBSTITUTION_LENGTH;
        let mut terms = TermSet::default();
        for candidate in self.vocabulary.find_by_typo(token, edit_count) {
            if !(is_unconfirmed && is_substitution(token, &candidate.word)) {
                terms.insert(candidate.value as Term);
            }
        }
        terms
    }

    fn find_suggestions(&self, token: &str) -> TermSet {
        let mut terms = TermSet::default();
        for edit_count in 1..=MAX_EDIT_COUNT {
            for candidate in self.vocabulary.find_by_typo(token, edit_count) {
                terms.insert(candidate.value as Term);
            }
        }
        terms
    }

    /// Returns the expansions of [`MatchLevel::Synonym`].
    fn list_rewrites(&self, token_index: usize) -> Vec<QueryExpansion> {
        let mut rewrites = Rewrites {
            vocabulary: self.vocabulary,
            token_index,
            expansions: Vec::new(),
        };
        let tokens = &self.tokens[token_index..];
        rewrites.add_synonyms(tokens);
        rewrites.add_joined_tokens(tokens);
        rewrites.add_split_token(&tokens[0]);
        rewrites.add_number_phrase(tokens);
        if let Some(spelling) = self.digraph_tokens.get(token_index) {
            rewrites.add_words(1, &[spelling]);
        }
        if self.is_skippable(token_index) {
            rewrites.add_term_sets(1, Vec::new());
        }
        rewrites.expansions
    }

    fn is_skippable(&self, token_index: usize) -> bool {
        if self.tokens.iter().all(|token| is_stop_word(token)) {
            return false;
        }
        match &self.tokens[token_index..] {
            [token, ..] if is_stop_word(token) => true,
            [token, next_token, ..] => is_ordinal(token) && next_token == "annual",
            _ => false,
        }
    }
}

/// Collects the rewrites of the tokens from `token_index` on.
struct Rewrites<'a> {
    vocabulary: Vocabulary<'a>,
    token_index: usize,
    expansions: Vec<QueryExpansion>,
}

impl Rewrites<'_> {
    fn add_synonyms(&mut self, tokens: &[String]) {
        let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
        for synonym in find_synonyms(&tokens) {
            self.add_words(synonym.query_token_count, &synonym.name_tokens);
        }
    }

    /// "mad town" for "Madtown".
    fn add_joined_tokens(&mut self, tokens: &[String]) {
        for token_count in 2..=tokens.len().min(MAX_JOINED_TOKEN_COUNT) {
            if is_inside_number(&tokens[token_count - 2], &tokens[token_count - 1]) {
                return;
            }
            self.add_words(token_count, &tokenize_name(&tokens[..token_count].concat()));
        }
    }

    /// "im70.3" for "Ironman 70.3".
    fn add_split_token(&mut self, token: &str) {
        for split_index in 1..token.len() {
            let (head, tail) = token.split_at(split_index);
            if is_inside_number(head, tail) {
                continue;
            }
            let head_terms = self.find_word_or_synonym(head);
            if !head_terms.is_empty() {
                self.add_term_sets(1, vec![head_terms, self.find_word_or_synonym(tail)]);
            }
        }
    }

    /// "seven" for "7", and "ten k" for "10K".
    fn add_number_phrase(&mut self, tokens: &[String]) {
        let Some(phrase) = parse_number_phrase(tokens) else {
            return;
        };
        self.add_words(phrase.token_count, &[&phrase.digits]);
        if let Some(unit) = tokens.get(phrase.token_count)
            && !is_inside_number(&phrase.digits, unit)
        {
            self.add_words(
                phrase.token_count + 1,
                &tokenize_name(&(phrase.digits + unit)),
            );
        }
    }

    fn find_word_or_synonym(&self, word: &str) -> TermSet {
        let mut terms = self.vocabulary.find_word(word);
        for synonym in find_synonyms(&[word]) {
            if let [name_token] = synonym.name_tokens[..] {
                terms.union_with(self.vocabulary.find_word(name_token));
            }
        }
        terms
    }

    fn add_words(&mut self, token_count: usize, words: &[impl AsRef<str>]) {
        let mut required_terms = Vec::new();
        for word in words {
            required_terms.push(self.vocabulary.find_word(word.as_ref()));
        }
        self.add_term_sets(token_count, required_terms);
    }

    fn add_term_sets(&mut self, token_count: usize, required_terms: Vec<TermSet>) {
        if required_terms.iter().any(TermSet::is_empty) {
            return;
        }
        self.expansions.push(QueryExpansion {
            token_range: self.token_index..self.token_index + token_count,
            required_terms,
        });
    }
}

fn is_substitution(typed: &str, word: &str) -> bool {
    let differences = typed
        .bytes()
        .zip(word.bytes())
        .filter(|(left, right)| left != right);
    typed.len() == word.len() && differences.count() == 1
}

/// Returns true if the boundary between `head` and `tail` is inside a number: "1" and "5k" are not "15k".
fn is_inside_number(head: &str, tail: &str) -> bool {
    head.ends_with(is_number_character) && tail.starts_with(is_number_character)
}

fn is_number_character(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}
