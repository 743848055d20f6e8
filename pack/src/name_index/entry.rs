//! What the index stores for one item.

use itertools::Itertools;

use super::numbers::replace_number_words;
use super::tokenizer::{is_stop_word, spell_with_digraphs, tokenize_name};

const MAX_INITIAL_COUNT: usize = 6;

/// An item to be found. A search returns its index among the entries, and prefers the earlier of two equal matches.
#[derive(Debug, Clone, Default)]
pub struct NameEntry {
    /// Its name and its aliases.
    pub names: Vec<String>,
    /// Text that a query may add to a name, such as a town or a sport. A match in a name outranks it.
    pub hints: Vec<String>,
}

impl NameEntry {
    /// Returns the tokens of each name, and of its spellings with digraphs and with digits.
    pub(super) fn list_spellings(&self) -> Vec<Vec<String>> {
        let mut spellings = Vec::new();
        for tokens in tokenize_with_digraphs(&self.names) {
            let with_digits = replace_number_words(&tokens);
            spellings.extend([tokens, with_digits]);
        }
        spellings.into_iter().unique().collect()
    }

    pub(super) fn list_hint_tokens(&self) -> Vec<String> {
        let mut tokens = tokenize_with_digraphs(&self.hints).concat();
        tokens.sort();
        tokens.dedup();
        tokens
    }

    /// Returns every word under which the index lists this entry.
    pub fn list_indexed_words(&self) -> Vec<String> {
        let mut words = self.list_hint_tokens();
        for spelling in self.list_spellings() {
            words.extend(list_initials(&spelling));
            words.extend(spelling);
        }
        words
    }
}

fn tokenize_with_digraphs(texts: &[String]) -> Vec<Vec<String>> {
    let mut token_lists = Vec::new();
    for text in texts {
        token_lists.push(tokenize_name(text));
        if let Some(spelling) = spell_with_digraphs(text) {
            token_lists.push(tokenize_name(&spelling));
        }
    }
    token_lists
}

/// Returns "NYC" and "NYCM" for the New York City Marathon. Upper case separates them from real words.
pub(super) fn list_initials(tokens: &[String]) -> Vec<String> {
    let significant_tokens = tokens.iter().filter(|token| !is_stop_word(token));
    let mut prefixes = Vec::new();
    for initials in [join_initials(tokens), join_initials(significant_tokens)] {
        let min_length = initials.len().clamp(2, 3);
        for length in min_length..=initials.len() {
            prefixes.push(initials[..length].to_owned());
        }
    }
    prefixes.sort();
    prefixes.dedup();
    prefixes
}

fn join_initials<'a>(tokens: impl IntoIterator<Item = &'a String>) -> String {
    let mut initials = String::new();
    for token in tokens {
        if let Some(initial) = token.chars().next()
            && initial.is_ascii_alphabetic()
            && initials.len() < MAX_INITIAL_COUNT
        {
            initials.push(initial.to_ascii_uppercase());
        }
    }
    initials
}
