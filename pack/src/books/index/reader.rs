//! Reads postings from the index in place, with no copy, thread or file.
//!
//! tantivy's searcher and query types are not used, which keeps their code out of the server.

use std::ops::Range;
use std::sync::Arc;

use tantivy::postings::{BlockSegmentPostings, Postings as _, SegmentPostings, TermInfo};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{DocSet, Index, InvertedIndexReader, SegmentReader, TERMINATED};

use super::directory::PackDirectory;
use crate::container::{Pack, PackError};

/// The schema's only field.
const TERMS_FIELD: Field = Field::from_field_id(0);
/// The index is never read from a disk, so any failure in it is damage.
const DAMAGE_ERROR: PackError = PackError::Damaged { part: "book index" };

pub struct InvertedIndex {
    reader: Arc<InvertedIndexReader>,
}

/// A term that the index has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IndexedTerm(TermInfo);

impl IndexedTerm {
    /// Returns the number of chunks that have the term.
    pub fn get_chunk_count(&self) -> u32 {
        self.0.doc_freq
    }
}

pub struct WeightedTerm {
    pub term: IndexedTerm,
    pub weight: f32,
}

/// A term's number of occurrences in one chunk.
#[derive(Debug, Clone, Copy)]
pub struct Posting {
    pub chunk_id: u32,
    pub frequency: u32,
}

impl InvertedIndex {
    pub fn open(pack: &Pack) -> Result<Self, PackError> {
        let index = Index::open(PackDirectory(pack.clone())).or(Err(DAMAGE_ERROR))?;
        let segments = index.searchable_segments().or(Err(DAMAGE_ERROR))?;
        let segment =
            SegmentReader::open(segments.first().ok_or(DAMAGE_ERROR)?).or(Err(DAMAGE_ERROR))?;
        let reader = segment.inverted_index(TERMS_FIELD).or(Err(DAMAGE_ERROR))?;
        Ok(Self { reader })
    }

    pub fn find_term(&self, term: &str) -> Result<Option<IndexedTerm>, PackError> {
        let info = self.reader.terms().get(term).or(Err(DAMAGE_ERROR))?;
        Ok(info.map(IndexedTerm))
    }

    /// Returns the term's postings within `ranges` of chunk ids, which are in ascending order and may overlap.
    pub fn read_postings(
        &self,
        term: &IndexedTerm,
        ranges: impl IntoIterator<Item = Range<u32>>,
    ) -> Result<Vec<Posting>, PackError> {
        let mut result = self
            .reader
            .read_block_postings_from_terminfo(&term.0, IndexRecordOption::WithFreqs);
        // Borrowed, because moving a cursor copies a kilobyte.
        let Ok(blocks) = &mut result else {
            return Err(DAMAGE_ERROR);
        };
        let mut postings = Vec::with_capacity(blocks.block_len());
        let mut previous_end = 0;
        for range in ranges {
            append_postings(
                blocks,
                range.start.max(previous_end)..range.end,
                &mut postings,
            );
            previous_end = range.end;
        }
        Ok(postings)
    }

    /// Returns the ids of the chunks in which `terms` are consecutive, in ascending order.
    pub fn find_phrase(&self, terms: &[IndexedTerm]) -> Result<Vec<u32>, PackError> {
        let mut cursors = Vec::new();
        for term in terms {
            let cursor = self
                .reader
                .read_postings_from_terminfo(&term.0, IndexRecordOption::WithFreqsAndPositions);
            cursors.push(cursor.or(Err(DAMAGE_ERROR))?);
        }
        let mut chunk_ids = Vec::new();
        while let Some(chunk_id) = seek_common_chunk(&mut cursors) {
            if has_consecutive_positions(&mut cursors) {
                chunk_ids.push(chunk_id);
            }
            cursors[0].advance();
        }
        Ok(chunk_ids)
    }
}

/// Advances every cursor to the next chunk that all of them have.
fn seek_common_chunk(cursors: &mut [SegmentPostings]) -> Option<u32> {
    loop {
        let target = cursors.iter().map(DocSet::doc).max()?;
        if target == TERMINATED {
            return None;
        }
        if cursors
            .iter_mut()
            .all(|cursor| cursor.seek(target) == target)
        {
            return Some(target);
        }
    }
}

fn has_consecutive_positions(cursors: &mut [SegmentPostings]) -> bool {
    let mut starts = Vec::new();
    let mut positions = Vec::new();
    cursors[0].positions(&mut starts);
    for (cursor, offset) in cursors[1..].iter_mut().zip(1..) {
        cursor.positions(&mut positions);
        starts.retain(|start| positions.contains(&(start + offset)));
    }
    !starts.is_empty()
}

fn append_postings(
    blocks: &mut BlockSegmentPostings,
    range: Range<u32>,
    postings: &mut Vec<Posting>,
) {
    let mut start = blocks.seek(range.start);
    while start < blocks.block_len() {
        let chunk_ids = &blocks.docs()[start..];
        let count = chunk_ids.partition_point(|&chunk_id| chunk_id < range.end);
        let pairs = chunk_ids[..count].iter().zip(&blocks.freqs()[start..]);
        postings.extend(pairs.map(|(&chunk_id, &frequency)| Posting {
            chunk_id,
            frequency,
        }));
        if count < chunk_ids.len() {
            return;
        }
        blocks.advance();
        start = 0;
    }
}
