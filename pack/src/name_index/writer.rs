//! Writes a name index.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::entry::{NameEntry, list_initials};
use super::layout::{OPTIONAL_FLAG, PART_COUNT, Term};
use super::tokenizer::{is_ordinal, is_stop_word};

/// One spelling of one name of an entry.
struct TokenizedName {
    entry_index: u32,
    tokens: Vec<String>,
    hints: Vec<String>,
}

/// Returns the bytes of an index of `entries`, for a [`Blob`](crate::Blob).
pub fn build_name_index(entries: impl IntoIterator<Item = NameEntry>) -> Vec<u8> {
    let mut names = tokenize_entries(entries);
    // The shortest names come first, so a search finds the closest matches first and can stop early.
    names.sort_by_cached_key(count_required_tokens);

    let mut vocabulary = BTreeSet::new();
    for name in &names {
        vocabulary.extend(name.tokens.iter().chain(&name.hints).map(String::as_str));
    }
    let terms: HashMap<&str, Term> = vocabulary.iter().copied().zip(0..).collect();

    let mut name_postings = vec![Vec::new(); vocabulary.len()];
    let mut hint_postings = vec![Vec::new(); vocabulary.len()];
    let mut name_rows = Vec::new();
    for (name_index, name) in (0..).zip(&names) {
        let mut row = vec![name.entry_index];
        for token in &name.tokens {
            let term = terms[token.as_str()];
            name_postings[term as usize].push(name_index);
            let flag = if is_optional(token) { OPTIONAL_FLAG } else { 0 };
            row.push(term | flag);
        }
        for hint in &name.hints {
            hint_postings[terms[hint.as_str()] as usize].push(name_index);
        }
        name_rows.push(row);
    }

    let term_map = fst::Map::from_iter(vocabulary.iter().zip(0..))
        .expect("the words of a BTreeSet are sorted and distinct");
    let mut parts = vec![
        term_map.into_fst().into_inner(),
        vocabulary.iter().join("\n").into_bytes(),
        encode_offsets(vocabulary.iter().map(|word| word.len() + 1)),
    ];
    for rows in [name_postings, hint_postings, name_rows] {
        let row_offsets = encode_offsets(rows.iter().map(Vec::len));
        let values = rows.into_iter().flatten().flat_map(u32::to_le_bytes);
        parts.extend([row_offsets, values.collect()]);
    }
    debug_assert_eq!(parts.len(), PART_COUNT);
    [encode_offsets(parts.iter().map(Vec::len)), parts.concat()].concat()
}

fn tokenize_entries(entries: impl IntoIterator<Item = NameEntry>) -> Vec<TokenizedName> {
    let mut names = Vec::new();
    for (entry_index, entry) in (0..).zip(entries) {
        let hint_tokens = entry.list_hint_tokens();
        for tokens in entry.list_spellings() {
            let mut hints = list_initials(&tokens);
            hints.extend_from_slice(&hint_tokens);
            names.push(TokenizedName {
                entry_index,
                tokens,
                hints,
            });
        }
    }
    names
}

fn is_optional(token: &str) -> bool {
    is_stop_word(token) || is_ordinal(token)
}

fn count_required_tokens(name: &TokenizedName) -> usize {
    name.tokens
        .iter()
        .filter(|token| !is_optional(token))
        .count()
}

/// Encodes the start offset of each item, and the end offset of the last.
fn encode_offsets(lengths: impl Iterator<Item = usize>) -> Vec<u8> {
    let mut offset = 0_u32;
    let mut bytes = offset.to_le_bytes().to_vec();
    for length in lengths {
        offset += length as u32;
        bytes.extend(offset.to_le_bytes());
    }
    bytes
}
