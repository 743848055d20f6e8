//! Phrases that a query may use for the words of a name.

use std::sync::LazyLock;

use dropbag_pack::races::parse_named_distance;
use dropbag_values::units::Distance;

/// Any phrase of a row may be typed for any other.
const EQUIVALENT_PHRASES: &[&[&str]] = &[
    &["triathlon", "tri"],
    &["duathlon", "du"],
    &["ironman", "im"],
    &["70.3", "half ironman", "half iron", "half im", "him"],
    &["olympic", "oly"],
    &["cyclocross", "cx"],
    &["criterium", "crit"],
    &["time trial", "tt"],
    &["mountain bike", "mtb"],
    &["cross country", "xc"],
    &["open water", "ow"],
    &["mountain", "mtn", "mt"],
    &["mount", "mt"],
    &["saint", "st"],
    &["street", "st"],
    &["fort", "ft"],
    &["county", "co"],
    &["international", "intl"],
    &["mile", "miles", "miler", "mi"],
    &["k", "km"],
];

pub struct Synonym {
    pub query_token_count: usize,
    pub name_tokens: Vec<&'static str>,
}

struct PhraseRow {
    phrase_tokens: Vec<&'static str>,
    equivalents: &'static [&'static str],
}

/// Sorted by first token.
static PHRASE_ROWS: LazyLock<Vec<PhraseRow>> = LazyLock::new(build_phrase_rows);

fn build_phrase_rows() -> Vec<PhraseRow> {
    let mut rows = Vec::new();
    for &equivalents in EQUIVALENT_PHRASES {
        for phrase in equivalents {
            let phrase_tokens = phrase.split(' ').collect();
            rows.push(PhraseRow {
                phrase_tokens,
                equivalents,
            });
        }
    }
    rows.sort_by_key(|row| row.phrase_tokens[0]);
    rows
}

/// Returns the synonyms of each phrase that `tokens` starts with.
pub fn find_synonyms(tokens: &[&str]) -> Vec<Synonym> {
    let Some(&first_token) = tokens.first() else {
        return Vec::new();
    };
    let mut synonyms = Vec::new();
    let start = PHRASE_ROWS.partition_point(|row| row.phrase_tokens[0] < first_token);
    let end = PHRASE_ROWS.partition_point(|row| row.phrase_tokens[0] <= first_token);
    for row in &PHRASE_ROWS[start..end] {
        if tokens.starts_with(&row.phrase_tokens) {
            append_synonyms(&mut synonyms, &row.phrase_tokens, row.equivalents);
        }
    }
    if let Some(named) = parse_named_distance(tokens) {
        let equivalents: &[&str] = if named.distance == Distance::MARATHON {
            &["marathon", "26.2"]
        } else {
            &["half marathon", "half", "13.1"]
        };
        append_synonyms(&mut synonyms, &tokens[..named.token_count], equivalents);
    }
    synonyms
}

fn append_synonyms(
    synonyms: &mut Vec<Synonym>,
    query_tokens: &[&str],
    equivalents: &[&'static str],
) {
    for phrase in equivalents {
        let name_tokens: Vec<&str> = phrase.split(' ').collect();
        if name_tokens != query_tokens {
            synonyms.push(Synonym {
                query_token_count: query_tokens.len(),
                name_tokens,
            });
        }
    }
}
