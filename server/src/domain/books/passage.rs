//! A run of chunks, and the budget that limits how many a response holds.

use std::ops::Range;

use dropbag_pack::PackError;
use dropbag_pack::books::records::{Book, Chunk, Section};

use crate::store::books::Library;

/// Caps a budget in bytes too, for long words and for scripts without spaces.
const BYTES_PER_WORD: usize = 8;
/// The size of the fields that every passage has, without their values.
const FIELD_BYTES: usize = 70;
const TYPICAL_CITATION_BYTES: usize = 150;

/// Consecutive chunks of one section. There is at least one.
pub struct Passage {
    pub book: Book<'static>,
    pub section: Section<'static>,
    pub chunk_ids: Range<u32>,
    pub chunks: Vec<Chunk<'static>>,
}

impl Passage {
    pub fn new(library: &Library, chunk_id: u32, chunk: Chunk<'static>) -> Result<Self, PackError> {
        let section = library.get_section(chunk.section_id)?;
        let mut chunks = Vec::with_capacity(8);
        chunks.push(chunk);
        Ok(Self {
            book: library.get_book(section.book_id)?,
            section,
            chunk_ids: chunk_id..chunk_id + 1,
            chunks,
        })
    }

    pub fn get_section_id(&self) -> u32 {
        self.chunks[0].section_id
    }

    pub fn count_words(&self) -> usize {
        self.chunks
            .iter()
            .map(|chunk| usize::from(chunk.word_count))
            .sum()
    }

    pub fn is_adjacent(&self, chunk_id: u32) -> bool {
        chunk_id + 1 == self.chunk_ids.start || chunk_id == self.chunk_ids.end
    }

    pub fn can_extend(&self, chunk_id: u32, chunk: &Chunk) -> bool {
        self.is_adjacent(chunk_id) && self.get_section_id() == chunk.section_id
    }

    /// Adds `chunks`, which start at `first_id` and are adjacent to either end.
    pub fn extend(&mut self, first_id: u32, chunks: &[Chunk<'static>]) {
        if first_id < self.chunk_ids.start {
            self.chunks.splice(0..0, chunks.iter().copied());
            self.chunk_ids.start = first_id;
        } else {
            self.chunks.extend_from_slice(chunks);
            self.chunk_ids.end += chunks.len() as u32;
        }
    }

    /// A passage that starts inside a table gets the table's header.
    pub fn join_text(&self) -> String {
        let header = self.chunks[0].table_header.unwrap_or_default();
        let length: usize = self.chunks.iter().map(|chunk| chunk.text.len() + 2).sum();
        let mut text = String::with_capacity(header.len() + length);
        text.push_str(header);
        for chunk in &self.chunks {
            if !text.is_empty() {
                text.push_str(chunk.separator.as_str());
            }
            text.push_str(chunk.text);
        }
        text
    }
}

/// The words and bytes that a response may still hold.
pub struct Budget {
    pub words: usize,
    bytes: usize,
}

impl Budget {
    pub fn new(words: usize, passage_count: usize) -> Self {
        Self {
            words,
            bytes: words * BYTES_PER_WORD + passage_count * TYPICAL_CITATION_BYTES,
        }
    }

    /// Returns false, and reserves nothing, if `chunk` does not fit.
    pub fn try_reserve_chunk(&mut self, chunk: &Chunk, starts_passage: bool) -> bool {
        let mut words = usize::from(chunk.word_count);
        let mut bytes = chunk.text.len();
        if starts_passage && let Some(header) = chunk.table_header {
            words += header.split_whitespace().count();
            bytes += header.len();
        }
        if words > self.words || bytes > self.bytes {
            return false;
        }
        self.words -= words;
        self.bytes -= bytes;
        true
    }

    pub fn reserve_citation(&mut self, passage: &Passage) {
        let path = passage.section.path.as_deref().unwrap_or_default();
        self.bytes = self
            .bytes
            .saturating_sub(FIELD_BYTES + 2 * passage.book.name.len() + path.len());
    }

    pub fn reserve_headings(&mut self, heading_count: usize) {
        self.bytes -= (heading_count * TYPICAL_CITATION_BYTES).min(self.bytes / 8);
    }

    /// Spends the remaining words on the start of a chunk that does not fit, so that a small budget still gets text.
    pub fn truncate_chunk(&mut self, chunk: Chunk<'static>) -> Chunk<'static> {
        let mut spaces = chunk.text.match_indices(char::is_whitespace);
        let end = match spaces.nth(self.words.saturating_sub(1)) {
            Some((index, _)) => index,
            None => chunk.text.len(),
        };
        self.words = 0;
        Chunk {
            text: &chunk.text[..end],
            table_header: None,
            ..chunk
        }
    }
}
