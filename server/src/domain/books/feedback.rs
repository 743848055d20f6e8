//! Pseudo-relevance feedback: extends a long query with the terms that its best chunks share.
//!
//! A long query describes a topic, and gains from this. A short one asks for one sentence, and loses.

use dropbag_pack::PackError;
use dropbag_pack::books::index::rank::Hit;
use dropbag_pack::books::index::reader::WeightedTerm;
use dropbag_pack::books::records::CHUNK_WORDS;
use dropbag_pack::books::stop_words::is_minor_word;
use dropbag_pack::books::words::for_each_word;
use rustc_hash::FxHashMap;

use super::query::{Query, add_weighted_term};
use super::term_lookup::TermLookup;
use crate::store::books::Library;

const MAX_CHUNKS: usize = 20;
const MAX_TERMS: usize = 15;
/// A chunk's vote is its share of the best score, to this power.
const VOTE_EXPONENT: i32 = 4;
/// The total weight of the added terms, relative to that of the query's words.
const WEIGHT_FACTOR: f32 = 0.4;

/// The chunks that have one word.
struct WordVotes {
    first_rank: usize,
    last_rank: usize,
    sum: f32,
}

/// `hits` are best first.
pub fn select_feedback_terms(
    library: &Library,
    lookup: &mut TermLookup,
    query: &Query,
    hits: &[Hit],
) -> Result<Vec<WeightedTerm>, PackError> {
    let mut terms = Vec::new();
    for (word, votes) in count_votes(library, lookup, hits)? {
        // Most words are in one chunk only, and are never stemmed.
        if votes.first_rank == votes.last_rank {
            continue;
        }
        for term in lookup.find_terms(&word)? {
            let weight = votes.sum * lookup.compute_idf(term.get_chunk_count());
            add_weighted_term(&mut terms, term, weight);
        }
    }
    terms.retain(|weighted| weighted.weight > 0.0);
    terms.sort_by(|first, second| second.weight.total_cmp(&first.weight));
    terms.truncate(MAX_TERMS);
    let total_weight: f32 = terms.iter().map(|weighted| weighted.weight).sum();
    for weighted in &mut terms {
        weighted.weight *= WEIGHT_FACTOR * query.total_word_weight / total_weight;
    }
    Ok(terms)
}

/// The map's hasher has no random state, so the same query always gives the same order.
fn count_votes(
    library: &Library,
    lookup: &mut TermLookup,
    hits: &[Hit],
) -> Result<FxHashMap<String, WordVotes>, PackError> {
    let mut words = FxHashMap::<String, WordVotes>::default();
    words.reserve(MAX_CHUNKS * CHUNK_WORDS / 2);
    for (rank, hit) in hits.iter().take(MAX_CHUNKS).enumerate() {
        let vote = (hit.score / hits[0].score).powi(VOTE_EXPONENT);
        for_each_word(library.get_chunk(hit.chunk_id)?.text, |word, _| {
            if lookup.stop_words.contains(word) || is_minor_word(word) {
                return;
            }
            match words.get_mut(word) {
                Some(votes) if votes.last_rank == rank => {}
                Some(votes) => {
                    votes.last_rank = rank;
                    votes.sum += vote;
                }
                None => {
                    let votes = WordVotes {
                        first_rank: rank,
                        last_rank: rank,
                        sum: vote,
                    };
                    words.insert(word.to_owned(), votes);
                }
            }
        });
    }
    Ok(words)
}
