//! Distinguishes places whose names differ only by a prefix, as York and New York do.

use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::races::Race;
use dropbag_values::typo::count_typo_edits;

use super::query::{RaceQuery, is_category_word};

/// Words that make the next word the name of another place.
const PLACE_PREFIXES: [&str; 5] = ["new", "north", "south", "east", "west"];

/// Returns true if `query` has a word that `race` has only after a prefix which `query` lacks.
pub fn omits_place_prefix(query: &RaceQuery, race: &Race) -> bool {
    let hints = race.list_search_hints();
    let mut prefixed_tokens = Vec::new();
    let mut plain_tokens = Vec::new();
    for text in race.iter_names().chain(&hints) {
        let mut follows_omitted_prefix = false;
        for token in tokenize_name(text) {
            let is_omitted_prefix =
                PLACE_PREFIXES.contains(&token.as_str()) && !mentions_prefix(query, &token);
            if follows_omitted_prefix && !is_category_word(&token) {
                prefixed_tokens.push(token);
            } else {
                plain_tokens.push(token);
            }
            follows_omitted_prefix = is_omitted_prefix;
        }
    }
    prefixed_tokens
        .iter()
        .any(|token| query.has_token(token) && !plain_tokens.contains(token))
}

/// Returns true if `query` has `prefix` whole, abbreviated or misspelled.
fn mentions_prefix(query: &RaceQuery, prefix: &str) -> bool {
    query.tokens.iter().any(|token| {
        prefix.starts_with(token.as_str()) || count_typo_edits(token, prefix).is_some()
    })
}
