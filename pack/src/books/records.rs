//! The pack's sections for books, and their records.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::stemmer::Language;
use crate::container::{Blob, List, Record};

/// Sorted by name.
pub const BOOKS: List<Book<'static>> = List::named("books");
pub const SECTIONS: List<Section<'static>> = List::named("books.sections");
pub const CHUNKS: List<Chunk<'static>> = List::named("books.chunks");
/// An encoded [`ChunkStats`] for each chunk.
pub const CHUNK_STATS: Blob = Blob("books.chunk_stats");
/// An `fst::Map` from each word, unstemmed, to its number of occurrences.
pub const VOCABULARY: Blob = Blob("books.vocabulary");
/// An `fst::Map` from an expression's English stems, joined by spaces, to an encoded [`ThesaurusEntry`].
pub const THESAURUS: Blob = Blob("books.thesaurus");
/// An `fst::Set` of the stems of common English words, which are never taken for typos.
pub const COMMON_WORDS: Blob = Blob("books.common_words");
pub const LANGUAGES: Record<Vec<Language>> = Record::named("books.languages");

/// The target length of a chunk of prose.
pub const CHUNK_WORDS: usize = 50;
/// Shorter text is a fragment, which a search does not return by itself.
pub const MIN_PASSAGE_WORDS: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct ThesaurusEntry {
    pub concept_id: u64,
    /// False if the expression is one of the concept's book terms.
    pub is_everyday: bool,
}

impl ThesaurusEntry {
    pub fn encode(self) -> u64 {
        self.concept_id << 1 | u64::from(self.is_everyday)
    }

    pub fn decode(value: u64) -> Self {
        Self {
            concept_id: value >> 1,
            is_everyday: value & 1 == 1,
        }
    }
}

/// The index term of every chunk that has an expression of this thesaurus concept.
pub fn format_concept_term(concept_id: u64) -> String {
    format!("~{concept_id}")
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Book<'a> {
    pub name: &'a str,
    pub title: Option<&'a str>,
    pub section_ids: Range<u32>,
    pub chunk_ids: Range<u32>,
    pub word_count: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Section<'a> {
    pub book_id: u32,
    /// Its ancestors' headings and its own, joined by [`Section::PATH_SEPARATOR`]. `None` before the first heading.
    #[serde(borrow)]
    pub path: Option<Cow<'a, str>>,
    /// Includes the chunks of its subsections.
    pub chunk_ids: Range<u32>,
    pub word_count: u32,
}

impl Section<'_> {
    pub const PATH_SEPARATOR: &'static str = " > ";
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Chunk<'a> {
    /// The innermost section.
    pub section_id: u32,
    /// The page on which it starts: "12", or "1-8" in a book that numbers pages by chapter.
    pub page: Option<&'a str>,
    pub separator: Separator,
    /// The header of the table whose rows it continues.
    pub table_header: Option<&'a str>,
    pub word_count: u8,
    pub text: &'a str,
}

/// The whitespace between a chunk and the previous one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Separator {
    Empty,
    Space,
    Line,
    #[default]
    Paragraph,
}

impl Separator {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Empty => "",
            Self::Space => " ",
            Self::Line => "\n",
            Self::Paragraph => "\n\n",
        }
    }
}

/// What ranking needs of a chunk. It is stored apart from the text, so that scoring a chunk reads four bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ChunkStats {
    pub word_count: u8,
    pub starts_section: bool,
    /// Part of a table of contents, an index or a reference list.
    pub is_listing: bool,
    /// The mean words per chunk in its narrow and its wide window.
    pub window_words: [u8; 2],
}

pub type EncodedChunkStats = [u8; 4];

impl ChunkStats {
    const STARTS_SECTION: u8 = 1;
    const IS_LISTING: u8 = 2;

    pub fn encode(self) -> EncodedChunkStats {
        let mut flags = 0;
        if self.starts_section {
            flags |= Self::STARTS_SECTION;
        }
        if self.is_listing {
            flags |= Self::IS_LISTING;
        }
        let [narrow_words, wide_words] = self.window_words;
        [self.word_count, flags, narrow_words, wide_words]
    }

    #[inline]
    pub fn decode([word_count, flags, window_words @ ..]: EncodedChunkStats) -> Self {
        Self {
            word_count,
            starts_section: flags & Self::STARTS_SECTION != 0,
            is_listing: flags & Self::IS_LISTING != 0,
            window_words,
        }
    }
}
