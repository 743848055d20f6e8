//! The first pass of a search: finds the clusters of chunks that have the most of a query's rare terms.

use std::ops::Range;

use super::reader::{Posting, WeightedTerm};
use crate::books::records::{ChunkStats, EncodedChunkStats};

/// About one long paragraph.
pub const CLUSTER_CHUNKS: u32 = 4;
/// The factor on the score of a table of contents, an index or a reference list.
pub const LISTING_FACTOR: f32 = 0.3;

/// Terms are read rarest first until this many postings are spent, which bounds the work in a large library. The
/// remaining terms still count in the second pass.
const MAX_POSTINGS: usize = 30_000;
/// A query with more terms than `MAX_POSTINGS` has room for at this rate gets a larger budget.
const POSTINGS_PER_TERM: usize = 3_000;
const MIN_TERMS: usize = 2;
/// Scores are 16-bit fixed-point numbers, so that many are compared in one instruction.
const SCORE_SCALE: f32 = 16.0;
const SCAN_WIDTH: usize = 16;
/// A cluster that scores this many times less than the best is not worth scoring again.
const MAX_SCORE_RATIO: u16 = 6;

/// The score of each cluster that overlaps a range of chunks.
pub struct ClusterScores {
    first_cluster_id: u32,
    scores: Vec<u16>,
}

/// Returns how many of `terms`, which are rarest first, the first pass reads in `searched_share` of the library.
pub fn count_first_pass_terms(terms: &[WeightedTerm], searched_share: f32) -> usize {
    let max_postings = MAX_POSTINGS.max(POSTINGS_PER_TERM * terms.len());
    let mut posting_count = 0;
    for (term_index, weighted) in terms.iter().enumerate() {
        posting_count += (weighted.term.get_chunk_count() as f32 * searched_share) as usize;
        if term_index >= MIN_TERMS && posting_count > max_postings {
            return term_index;
        }
    }
    terms.len()
}

impl ClusterScores {
    pub fn new(chunk_ids: &Range<u32>) -> Self {
        let first_cluster_id = chunk_ids.start / CLUSTER_CHUNKS;
        let cluster_count = (chunk_ids.end.div_ceil(CLUSTER_CHUNKS) - first_cluster_id) as usize;
        Self {
            first_cluster_id,
            scores: vec![0; cluster_count.next_multiple_of(SCAN_WIDTH)],
        }
    }

    /// `postings` must be in the scored range.
    pub fn add_term(&mut self, weight: f32, postings: &[Posting]) {
        let points = (weight * SCORE_SCALE).ceil() as u16;
        let mut previous_index = usize::MAX;
        for posting in postings {
            let index = (posting.chunk_id / CLUSTER_CHUNKS - self.first_cluster_id) as usize;
            let added = if index == previous_index {
                points / 4
            } else {
                points
            };
            self.scores[index] = self.scores[index].saturating_add(added);
            previous_index = index;
        }
    }

    /// Keeps only the clusters that have one of `chunk_ids`, which must be in the scored range.
    pub fn restrict_to(&mut self, chunk_ids: &[u32]) {
        let mut restricted = vec![0; self.scores.len()];
        for chunk_id in chunk_ids {
            let index = (chunk_id / CLUSTER_CHUNKS - self.first_cluster_id) as usize;
            restricted[index] = self.scores[index].max(1);
        }
        self.scores = restricted;
    }

    /// Returns the ids of the `max_count` best clusters, in ascending order.
    pub fn select_best(&self, stats: &[EncodedChunkStats], max_count: usize) -> Vec<u32> {
        let mut top = TopClusters {
            keys: Vec::with_capacity(2 * max_count + SCAN_WIDTH),
            max_count,
            threshold: self.scores.iter().copied().fold(0, u16::max) / MAX_SCORE_RATIO,
        };
        let (groups, _) = self.scores.as_chunks::<SCAN_WIDTH>();
        for (group, first_id) in groups
            .iter()
            .zip((self.first_cluster_id..).step_by(SCAN_WIDTH))
        {
            if group.iter().copied().fold(0, u16::max) <= top.threshold {
                continue;
            }
            for (&score, cluster_id) in group.iter().zip(first_id..) {
                if score > top.threshold {
                    top.push(cluster_id, discount_listing(score, cluster_id, stats));
                }
            }
            if top.keys.len() >= 2 * max_count {
                top.truncate();
            }
        }
        top.truncate();
        let mut cluster_ids: Vec<u32> = top.keys.iter().map(|&key| key as u32).collect();
        cluster_ids.sort_unstable();
        cluster_ids
    }
}

fn discount_listing(score: u16, cluster_id: u32, stats: &[EncodedChunkStats]) -> u16 {
    for &encoded in stats[(cluster_id * CLUSTER_CHUNKS) as usize..]
        .iter()
        .take(CLUSTER_CHUNKS as usize)
    {
        if !ChunkStats::decode(encoded).is_listing {
            return score;
        }
    }
    (f32::from(score) * LISTING_FACTOR) as u16
}

struct TopClusters {
    /// The complement of a cluster's score, and then its id in 32 bits. Integers are the quickest to partition.
    keys: Vec<u64>,
    max_count: usize,
    /// A cluster with this score or less cannot be among the best.
    threshold: u16,
}

impl TopClusters {
    fn push(&mut self, cluster_id: u32, score: u16) {
        self.keys
            .push(u64::from(!score) << 32 | u64::from(cluster_id));
    }

    fn truncate(&mut self) {
        if self.keys.len() > self.max_count {
            self.keys.select_nth_unstable(self.max_count);
            self.threshold = !(self.keys[self.max_count] >> 32) as u16;
            self.keys.truncate(self.max_count);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select_best(scores: &ClusterScores, is_listing: bool, max_count: usize) -> Vec<u32> {
        let mut stats = vec![ChunkStats::default().encode(); 4 * scores.scores.len()];
        stats[..4].fill(
            ChunkStats {
                is_listing,
                ..ChunkStats::default()
            }
            .encode(),
        );
        scores.select_best(&stats, max_count)
    }

    fn build_scores() -> ClusterScores {
        let mut scores = vec![20; 64];
        (scores[0], scores[20], scores[63]) = (90, 40, 50);
        ClusterScores {
            first_cluster_id: 0,
            scores,
        }
    }

    #[test]
    fn best_clusters_are_returned_in_reading_order() {
        assert_eq!(select_best(&build_scores(), false, 2), [0, 63]);
    }

    #[test]
    fn listing_is_discounted() {
        assert_eq!(select_best(&build_scores(), true, 2), [20, 63]);
    }

    #[test]
    fn restriction_excludes_other_clusters() {
        let mut scores = build_scores();
        scores.restrict_to(&[9, 81]);
        assert_eq!(select_best(&scores, false, 5), [2, 20]);
    }
}
