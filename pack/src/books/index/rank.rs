//! The second pass of a search: scores each chunk in and beside the shortlisted clusters.
//!
//! A score sums BM25 for the chunk alone, and for a narrow and a wide window of its section around it. The sentence
//! that answers a question often has few of its words, while the sentences around it have the rest.

use std::ops::Range;

use super::reader::{InvertedIndex, Posting, WeightedTerm};
use super::shortlist::{CLUSTER_CHUNKS, LISTING_FACTOR};
use super::windows::{MAX_RADIUS, WINDOW_COUNT, WINDOWS};
use crate::books::records::{CHUNK_WORDS, ChunkStats, EncodedChunkStats};
use crate::container::PackError;

const BM25_K1: f32 = 1.6;
/// A long query describes a topic, so a term that a passage repeats is better evidence.
const LONG_QUERY_BM25_K1: f32 = 2.5;

/// The number of chunks on each side of a cluster that are scored with it.
const MARGIN: usize = 2;
/// A region has a lane for each chunk that it scores, and a slot for each chunk that its windows cover.
const LANE_COUNT: usize = CLUSTER_CHUNKS as usize + 2 * MARGIN;
const SLOT_COUNT: usize = LANE_COUNT + 2 * MAX_RADIUS;

/// Loops over this type compile to vector instructions.
type Lanes = [f32; LANE_COUNT];
type WindowSums = [Lanes; WINDOW_COUNT];

/// Each slot's share in each window of each lane.
static SLOT_SHARES: [WindowSums; SLOT_COUNT] = {
    let mut shares = [[[0.0; LANE_COUNT]; WINDOW_COUNT]; SLOT_COUNT];
    let mut index = 0;
    while index < SLOT_COUNT * WINDOW_COUNT * LANE_COUNT {
        let slot = index / LANE_COUNT / WINDOW_COUNT;
        let window = index / LANE_COUNT % WINDOW_COUNT;
        let lane = index % LANE_COUNT;
        shares[slot][window][lane] =
            WINDOWS[window].compute_share(slot.abs_diff(lane + MAX_RADIUS));
        index += 1;
    }
    shares
};

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub chunk_id: u32,
    pub score: f32,
    pub word_count: u8,
    /// False if the chunk scores only through its neighbors.
    pub is_match: bool,
}

/// Sorts by descending score. Equal scores keep their order.
pub fn sort_hits(hits: &[Hit]) -> Vec<Hit> {
    // Integers sort twice as fast as structs do, and positive floats have the order of their bits.
    let mut keys = Vec::with_capacity(hits.len());
    for (index, hit) in hits.iter().enumerate() {
        keys.push(u64::from(!hit.score.to_bits()) << 32 | index as u64);
    }
    keys.sort_unstable();
    keys.iter().map(|&key| hits[key as u32 as usize]).collect()
}

pub struct Ranker {
    /// In reading order.
    regions: Vec<ScoringRegion>,
    bm25_k1: f32,
}

impl Ranker {
    /// `cluster_ids` are in ascending order.
    pub fn new(cluster_ids: &[u32], stats: &[EncodedChunkStats], is_long_query: bool) -> Self {
        let bm25_k1 = if is_long_query {
            LONG_QUERY_BM25_K1
        } else {
            BM25_K1
        };
        let regions = cluster_ids
            .iter()
            .map(|&cluster_id| ScoringRegion::new(cluster_id, stats, bm25_k1));
        Self {
            regions: regions.collect(),
            bm25_k1,
        }
    }

    /// Reads only the postings that the regions cover.
    pub fn read_and_add_terms(
        &mut self,
        index: &InvertedIndex,
        terms: &[WeightedTerm],
    ) -> Result<(), PackError> {
        for weighted in terms {
            let ranges = self.regions.iter().map(|region| region.chunk_ids.clone());
            let postings = index.read_postings(&weighted.term, ranges)?;
            self.add_term(weighted.weight, &postings);
        }
        Ok(())
    }

    pub fn add_term(&mut self, weight: f32, mut postings: &[Posting]) {
        for region in &mut self.regions {
            let Range { start, end } = region.chunk_ids;
            postings = &postings[postings.partition_point(|posting| posting.chunk_id < start)..];
            if postings
                .first()
                .is_some_and(|posting| posting.chunk_id < end)
            {
                region.add_term(weight * (self.bm25_k1 + 1.0), postings);
            }
        }
    }

    /// Returns the chunks among `chunk_ids` that have a score, best first.
    pub fn collect_hits(&self, chunk_ids: &Range<u32>) -> Vec<Hit> {
        let mut hits = Vec::with_capacity(self.regions.len() * LANE_COUNT);
        let mut remaining_ids = chunk_ids.clone();
        for region in &self.regions {
            for lane in 0..LANE_COUNT {
                if let Some(hit) = region.get_hit(lane)
                    && remaining_ids.contains(&hit.chunk_id)
                {
                    remaining_ids.start = hit.chunk_id + 1;
                    hits.push(hit);
                }
            }
        }
        sort_hits(&hits)
    }
}

/// A cluster, its margins, and the chunks that their windows cover.
#[derive(Default)]
struct ScoringRegion {
    chunk_ids: Range<u32>,
    /// The slot of the first of `chunk_ids`. It is above zero only at the start of the library.
    first_slot: usize,
    stats: [ChunkStats; SLOT_COUNT],
    /// Equal for the slots of one section, and zero outside the library.
    section_numbers: [u32; SLOT_COUNT],
    /// BM25's `k1 * (1 - b + b * length / average_length)`.
    length_norms: WindowSums,
    scores: Lanes,
    is_match: [bool; SLOT_COUNT],
}

impl ScoringRegion {
    fn new(cluster_id: u32, stats: &[EncodedChunkStats], bm25_k1: f32) -> Self {
        let cluster_start = (cluster_id * CLUSTER_CHUNKS) as usize;
        let first_slot = (MARGIN + MAX_RADIUS).saturating_sub(cluster_start);
        let start = cluster_start.saturating_sub(MARGIN + MAX_RADIUS);
        let end = stats.len().min(start + SLOT_COUNT - first_slot);
        let mut region = Self {
            chunk_ids: start as u32..end as u32,
            first_slot,
            ..Self::default()
        };

        let mut section_number = 1;
        for (&encoded, slot) in stats[start..end].iter().zip(first_slot..SLOT_COUNT) {
            region.stats[slot] = ChunkStats::decode(encoded);
            section_number += u32::from(region.stats[slot].starts_section);
            region.section_numbers[slot] = section_number;
        }
        for (lane, stats) in region.stats[MAX_RADIUS..][..LANE_COUNT].iter().enumerate() {
            let [narrow_words, wide_words] = stats.window_words;
            for (index, word_count) in [stats.word_count, narrow_words, wide_words]
                .into_iter()
                .enumerate()
            {
                let bm25_b = WINDOWS[index].bm25_b;
                let relative_length = f32::from(word_count) * (1.0 / CHUNK_WORDS as f32);
                region.length_norms[index][lane] =
                    bm25_k1 * (1.0 - bm25_b + bm25_b * relative_length);
            }
        }
        region
    }

    /// Adds a slot's `amount` to each window that covers it. No window extends outside its section.
    #[inline]
    fn add_to_windows(&self, sums: &mut WindowSums, slot: usize, amount: f32) {
        let mut amounts = Lanes::default();
        for (lane, lane_amount) in amounts.iter_mut().enumerate() {
            let is_same_section =
                self.section_numbers[lane + MAX_RADIUS] == self.section_numbers[slot];
            *lane_amount = if is_same_section { amount } else { 0.0 };
        }
        for (window_sums, shares) in sums.iter_mut().zip(&SLOT_SHARES[slot]) {
            for lane in 0..LANE_COUNT {
                window_sums[lane] += amounts[lane] * shares[lane];
            }
        }
    }

    /// `postings` start within the region.
    fn add_term(&mut self, weight: f32, postings: &[Posting]) {
        let mut frequencies = WindowSums::default();
        for posting in postings {
            if posting.chunk_id >= self.chunk_ids.end {
                break;
            }
            let slot = (posting.chunk_id - self.chunk_ids.start) as usize + self.first_slot;
            self.is_match[slot] = true;
            self.add_to_windows(&mut frequencies, slot, posting.frequency as f32);
        }
        for ((window, frequencies), norms) in
            WINDOWS.iter().zip(&frequencies).zip(&self.length_norms)
        {
            for lane in 0..LANE_COUNT {
                self.scores[lane] +=
                    weight * window.weight * frequencies[lane] / (frequencies[lane] + norms[lane]);
            }
        }
    }

    fn get_hit(&self, lane: usize) -> Option<Hit> {
        let slot = lane + MAX_RADIUS;
        if self.scores[lane] == 0.0 || self.section_numbers[slot] == 0 {
            return None;
        }
        let stats = self.stats[slot];
        let factor = if stats.is_listing {
            LISTING_FACTOR
        } else {
            1.0
        };
        Some(Hit {
            chunk_id: self.chunk_ids.start + (slot - self.first_slot) as u32,
            score: self.scores[lane] * factor,
            word_count: stats.word_count,
            is_match: self.is_match[slot],
        })
    }
}
