//! Runs a search for one or more phrasings of a question.

use std::borrow::Cow;
use std::ops::Range;

use dropbag_pack::PackError;
use dropbag_pack::books::index::rank::{Hit, Ranker, sort_hits};
use dropbag_pack::books::index::shortlist::{ClusterScores, count_first_pass_terms};
use itertools::Itertools;

use super::feedback::select_feedback_terms;
use super::passage::{Budget, Passage};
use super::query::{Correction, Query, resolve_query};
use super::selection::select_passages;
use super::term_lookup::TermLookup;
use super::words::QueryWord;
use crate::store::books::Library;

/// The shortlist has this many clusters, and one more for each `WORDS_PER_CLUSTER` of the budget.
const MIN_CLUSTERS: usize = 6;
const WORDS_PER_CLUSTER: usize = 80;
/// A match is weak if the best score is below this share of the query's weight. A chunk with each word once gets about 1.
const MIN_STRONG_SHARE: f32 = 0.62;
const MAX_RELATED_SECTIONS: usize = 5;

pub struct SearchOptions {
    /// The part of the library to search.
    pub chunk_ids: Range<u32>,
    pub max_words: usize,
    pub max_passages: usize,
}

#[derive(Default)]
pub struct SearchResult {
    /// Best first.
    pub passages: Vec<Passage>,
    pub corrections: Vec<Correction>,
    /// The quoted phrases and the words that were not found.
    pub missing_terms: Vec<String>,
    /// After a weak match, the best headed sections that no passage is from.
    pub related_section_ids: Vec<u32>,
}

/// The chunks that one phrasing finds, best first.
struct Ranking {
    hits: Vec<Hit>,
    /// The same after feedback, for a long query.
    feedback_hits: Option<Vec<Hit>>,
}

pub fn search_books(
    library: &Library,
    phrasings: Vec<Vec<QueryWord>>,
    options: &SearchOptions,
) -> Result<SearchResult, PackError> {
    let mut lookup = TermLookup::new(library.get_search_index()?);
    let mut result = SearchResult::default();
    let mut rankings = Vec::new();
    let mut is_weak = true;
    for words in phrasings {
        let mut query = resolve_query(&mut lookup, words)?;
        for phrase in &mut query.phrases {
            phrase
                .chunk_ids
                .retain(|chunk_id| options.chunk_ids.contains(chunk_id));
            if phrase.chunk_ids.is_empty() {
                result.missing_terms.push(phrase.text.clone());
            }
        }
        let ranking = rank_chunks(library, &mut lookup, &query, options)?;
        if let Some(best) = ranking.hits.first() {
            is_weak &= best.score < MIN_STRONG_SHARE * query.total_word_weight;
        }
        rankings.push(ranking);
        result.missing_terms.append(&mut query.unknown_words);
        result.corrections.append(&mut query.corrections);
    }

    let hits = fuse_hits(
        rankings
            .iter()
            .map(|ranking| ranking.hits.as_slice())
            .collect(),
    );
    let mut budget = Budget::new(options.max_words, options.max_passages);
    if is_weak {
        budget.reserve_headings(MAX_RELATED_SECTIONS);
    }
    result.passages = select_passages(library, &hits, budget, options.max_passages)?;
    order_by_feedback(&mut result.passages, &rankings);
    if is_weak {
        result.related_section_ids = find_related_sections(library, &hits, &result.passages)?;
    }
    Ok(result)
}

fn rank_chunks(
    library: &Library,
    lookup: &mut TermLookup,
    query: &Query,
    options: &SearchOptions,
) -> Result<Ranking, PackError> {
    let quoted_ids = find_quoted_chunks(query);
    let mut ranker = score_terms(library, query, quoted_ids.as_deref(), options)?;
    let mut hits = ranker.collect_hits(&options.chunk_ids);
    if let Some(quoted_ids) = &quoted_ids {
        for hit in &mut hits {
            hit.is_match = quoted_ids.binary_search(&hit.chunk_id).is_ok();
        }
    }
    let mut feedback_hits = None;
    if query.is_long {
        let terms = select_feedback_terms(library, lookup, query, &hits)?;
        ranker.read_and_add_terms(&lookup.index.terms, &terms)?;
        feedback_hits = Some(ranker.collect_hits(&options.chunk_ids));
    }
    Ok(Ranking {
        hits,
        feedback_hits,
    })
}

/// Runs both passes with the query's own terms.
fn score_terms(
    library: &Library,
    query: &Query,
    quoted_ids: Option<&[u32]>,
    options: &SearchOptions,
) -> Result<Ranker, PackError> {
    let index = &library.get_search_index()?.terms;
    let stats = library.read_chunk_stats()?;
    let searched_share = options.chunk_ids.len() as f32 / stats.len() as f32;
    let rare_count = count_first_pass_terms(&query.terms, searched_share);
    let (rare_terms, frequent_terms) = query.terms.split_at(rare_count);

    let mut scores = ClusterScores::new(&options.chunk_ids);
    let mut rare_postings = Vec::with_capacity(rare_terms.len());
    for weighted in rare_terms {
        let postings = index.read_postings(&weighted.term, [options.chunk_ids.clone()])?;
        scores.add_term(weighted.weight, &postings);
        rare_postings.push(postings);
    }
    if let Some(quoted_ids) = quoted_ids {
        scores.restrict_to(quoted_ids);
    }

    let cluster_count = MIN_CLUSTERS + options.max_words / WORDS_PER_CLUSTER;
    let cluster_ids = scores.select_best(stats, cluster_count);
    let mut ranker = Ranker::new(&cluster_ids, stats, query.is_long);
    for (weighted, postings) in rare_terms.iter().zip(&rare_postings) {
        ranker.add_term(weighted.weight, postings);
    }
    ranker.read_and_add_terms(index, frequent_terms)?;
    Ok(ranker)
}

/// Returns the chunks that have the most of the quoted phrases, or `None` if quotes do not restrict the search.
fn find_quoted_chunks(query: &Query) -> Option<Vec<u32>> {
    let mut best_ids = Vec::new();
    let mut best_count = 0;
    let chunk_ids = query
        .phrases
        .iter()
        .map(|phrase| &phrase.chunk_ids)
        .kmerge();
    for (phrase_count, &chunk_id) in chunk_ids.dedup_with_count() {
        if phrase_count > best_count {
            best_count = phrase_count;
            best_ids.clear();
        }
        if phrase_count == best_count {
            best_ids.push(chunk_id);
        }
    }
    if best_ids.is_empty() && (query.has_unquoted_words || query.phrases.is_empty()) {
        return None;
    }
    Some(best_ids)
}

/// Sums each chunk's scores, relative to the best score of each ranking.
fn fuse_hits(rankings: Vec<&[Hit]>) -> Cow<'_, [Hit]> {
    if let [only_ranking] = *rankings {
        return Cow::Borrowed(only_ranking);
    }
    let mut fused: Vec<Hit> = Vec::new();
    for ranking in rankings {
        for hit in ranking {
            let score = hit.score / ranking[0].score;
            match fused
                .iter_mut()
                .find(|other| other.chunk_id == hit.chunk_id)
            {
                Some(other) => {
                    other.score += score;
                    other.is_match |= hit.is_match;
                }
                None => fused.push(Hit { score, ..*hit }),
            }
        }
    }
    Cow::Owned(sort_hits(&fused))
}

/// Feedback improves the order of passages. If it also selected them, it would displace some literal answers.
fn order_by_feedback(passages: &mut [Passage], rankings: &[Ranking]) {
    if rankings
        .iter()
        .all(|ranking| ranking.feedback_hits.is_none())
    {
        return;
    }
    let mut hit_lists = Vec::new();
    for ranking in rankings {
        hit_lists.push(ranking.feedback_hits.as_deref().unwrap_or(&ranking.hits));
    }
    let hits = fuse_hits(hit_lists);
    passages.sort_by_cached_key(|passage| {
        let rank = hits
            .iter()
            .position(|hit| passage.chunk_ids.contains(&hit.chunk_id));
        rank.unwrap_or(usize::MAX)
    });
}

fn find_related_sections(
    library: &Library,
    hits: &[Hit],
    passages: &[Passage],
) -> Result<Vec<u32>, PackError> {
    let mut seen_ids: Vec<u32> = passages.iter().map(Passage::get_section_id).collect();
    let mut related_ids = Vec::new();
    for hit in hits {
        if related_ids.len() == MAX_RELATED_SECTIONS {
            break;
        }
        let section_id = library.get_chunk(hit.chunk_id)?.section_id;
        if !hit.is_match || seen_ids.contains(&section_id) {
            continue;
        }
        seen_ids.push(section_id);
        if library.get_section(section_id)?.path.is_some() {
            related_ids.push(section_id);
        }
    }
    Ok(related_ids)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::books::fixture::build_library;
    use crate::domain::books::words::split_query;

    const HILLS: &str = "Steep hills build strength in the legs at little cost.";
    const TAPER: &str = "Cut the distance by half during the taper weeks.";
    const FUEL: &str = "Take one gel each half hour, with some water.";

    fn search_sections(library: &Library, phrasings: &[&str], max_words: usize) -> SearchResult {
        let phrasings = phrasings.iter().copied().map(split_query).collect();
        let options = SearchOptions {
            chunk_ids: library.get_chunk_ids(),
            max_words,
            max_passages: 8,
        };
        search_books(library, phrasings, &options).unwrap()
    }

    fn search_guide(phrasings: &[&str], max_words: usize) -> SearchResult {
        let library = build_library(&[("Hills", &[HILLS]), ("Taper", &[TAPER]), ("Fuel", &[FUEL])]);
        search_sections(&library, phrasings, max_words)
    }

    fn list_texts(result: &SearchResult) -> Vec<String> {
        result.passages.iter().map(Passage::join_text).collect()
    }

    #[test]
    fn repeated_query_word_counts_each_time() {
        assert_eq!(
            list_texts(&search_guide(&["taper gel gel"], 100)),
            [FUEL, TAPER]
        );
        assert_eq!(
            list_texts(&search_guide(&["taper gel taper"], 100)),
            [TAPER, FUEL]
        );
    }

    #[test]
    fn long_query_favors_chunks_like_its_best_ones() {
        let library = build_library(&[
            (
                "Best",
                &["Alpha beta gamma delta epsilon zeta eta theta iota cadence."],
            ),
            ("Good", &["Alpha beta gamma delta and a high cadence."]),
            ("Unlike", &["Alpha and also a word about the shoes."]),
            ("Alike", &["Alpha and also a word about the cadence."]),
        ]);
        for (query, expected_ids) in [
            ("alpha", [2, 3]),
            (
                "alpha alpha alpha alpha alpha alpha alpha alpha alpha beta",
                [3, 2],
            ),
        ] {
            let result = search_sections(&library, &[query], 100);
            let mut ids: Vec<u32> = result
                .passages
                .iter()
                .map(Passage::get_section_id)
                .collect();
            ids.retain(|&id| id >= 2);
            assert_eq!(ids, expected_ids, "{query}");
        }
    }

    #[test]
    fn feedback_does_not_displace_a_literal_match() {
        let library = build_library(&[
            ("Best", &["Alpha beta gamma delta epsilon zeta eta theta."]),
            ("Literal", &["Alpha alpha and a word about the shoes."]),
            ("Alike", &["Alpha gamma delta epsilon zeta eta theta iota."]),
        ]);
        let query = "alpha alpha alpha alpha alpha alpha alpha alpha alpha beta";
        let list_section_ids = |max_words| {
            let passages = search_sections(&library, &[query], max_words).passages;
            passages.iter().map(Passage::get_section_id).collect_vec()
        };
        assert_eq!(list_section_ids(100), [0, 2, 1]);
        assert_eq!(list_section_ids(16), [0, 1]);
    }

    #[test]
    fn phrasings_are_fused() {
        assert_eq!(
            list_texts(&search_guide(&["gel", "hills", "water"], 100)),
            [FUEL, HILLS]
        );
    }

    #[test]
    fn typo_is_corrected_and_common_word_is_not() {
        let result = search_guide(&["strenght sleep"], 100);
        assert_eq!(
            result.corrections,
            [Correction {
                typed: "strenght".into(),
                searched: "strength".into()
            }]
        );
        assert_eq!(result.missing_terms, ["sleep"]);
    }

    #[test]
    fn closed_compound_matches_its_parts_in_sequence() {
        assert_eq!(list_texts(&search_guide(&["halfhour"], 100))[0], FUEL);
        assert_eq!(search_guide(&["hourhalf"], 100).missing_terms, ["hourhalf"]);
    }

    #[test]
    fn quoted_phrase_restricts_the_passages() {
        assert_eq!(
            list_texts(&search_guide(&["\"by half\" gel"], 100)),
            [TAPER]
        );
        assert_eq!(
            search_guide(&["\"half by\""], 100).missing_terms,
            ["half by"]
        );
    }

    #[test]
    fn weak_match_suggests_other_sections() {
        assert_eq!(
            search_guide(&["half xylophone quartet"], 10).related_section_ids,
            [2]
        );
        assert!(search_guide(&["half"], 10).related_section_ids.is_empty());
    }

    #[test]
    fn short_chunk_comes_with_its_neighbor_and_a_fragment_is_dropped() {
        let library = build_library(&[("Plan", &["Tempo", TAPER]), ("Chart", &["Tempo axis"])]);
        assert_eq!(
            list_texts(&search_sections(&library, &["tempo"], 100)),
            [format!("Tempo {TAPER}")]
        );
    }
}
