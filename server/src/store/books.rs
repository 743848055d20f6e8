//! The store's view of books.

use std::ops::Range;
use std::sync::OnceLock;

use dropbag_pack::books::index::reader::InvertedIndex;
use dropbag_pack::books::records::{
    BOOKS, Book, CHUNK_STATS, CHUNKS, COMMON_WORDS, Chunk, EncodedChunkStats, LANGUAGES, SECTIONS,
    Section, THESAURUS, VOCABULARY,
};
use dropbag_pack::books::stemmer::Language;
use dropbag_pack::books::stop_words::StopWords;
use dropbag_pack::{Pack, PackError, Records, Region};
use fst::raw::Fst;

use crate::store::view::Open;

pub struct Library {
    pub books: Records<Book<'static>>,
    sections: Records<Section<'static>>,
    chunks: Records<Chunk<'static>>,
    chunk_stats: Region,
    pack: Pack,
    search_index: OnceLock<Result<SearchIndex, PackError>>,
}

impl Open for Library {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(Self {
            books: pack.open_list(BOOKS)?,
            sections: pack.open_list(SECTIONS)?,
            chunks: pack.open_list(CHUNKS)?,
            chunk_stats: pack.open_blob(CHUNK_STATS),
            pack: pack.clone(),
            search_index: OnceLock::new(),
        })
    }
}

impl Library {
    pub fn get_search_index(&self) -> Result<&SearchIndex, PackError> {
        let index = self
            .search_index
            .get_or_init(|| SearchIndex::open(&self.pack));
        index.as_ref().map_err(PackError::clone)
    }

    pub fn get_book(&self, book_id: u32) -> Result<Book<'static>, PackError> {
        self.books.get(book_id as usize)
    }

    pub fn get_section(&self, section_id: u32) -> Result<Section<'static>, PackError> {
        self.sections.get(section_id as usize)
    }

    pub fn get_chunk(&self, chunk_id: u32) -> Result<Chunk<'static>, PackError> {
        self.chunks.get(chunk_id as usize)
    }

    pub fn get_section_ids(&self) -> Range<u32> {
        0..self.sections.len() as u32
    }

    pub fn get_chunk_ids(&self) -> Range<u32> {
        0..self.chunks.len() as u32
    }

    /// Returns a slice indexed by chunk id.
    pub fn read_chunk_stats(&self) -> Result<&'static [EncodedChunkStats], PackError> {
        let (stats, _) = self.chunk_stats.read_all()?.as_chunks();
        if stats.len() != self.chunks.len() {
            return Err(self.chunk_stats.build_damage_error());
        }
        Ok(stats)
    }

    pub fn find_book_by_name(&self, name: &str) -> Result<Option<Book<'static>>, PackError> {
        let index = self.books.partition_point(|book| book.name < name)?;
        if index == self.books.len() {
            return Ok(None);
        }
        let book = self.books.get(index)?;
        Ok((book.name == name).then_some(book))
    }
}

/// What searching needs, and reading does not.
pub struct SearchIndex {
    pub terms: InvertedIndex,
    pub chunk_count: u32,
    pub languages: Vec<Language>,
    pub stop_words: StopWords,
    pub thesaurus: Fst<&'static [u8]>,
    /// This and `common_words` are read only for a word that no book has.
    vocabulary: Region,
    common_words: Region,
}

impl Open for SearchIndex {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        let languages = pack.read_record(LANGUAGES)?.unwrap_or_default();
        Ok(Self {
            terms: InvertedIndex::open(pack)?,
            chunk_count: pack.open_list(CHUNKS)?.len() as u32,
            stop_words: StopWords::new(&languages),
            languages,
            thesaurus: open_fst(&pack.open_blob(THESAURUS))?,
            vocabulary: pack.open_blob(VOCABULARY),
            common_words: pack.open_blob(COMMON_WORDS),
        })
    }
}

impl SearchIndex {
    pub fn open_vocabulary(&self) -> Result<Fst<&'static [u8]>, PackError> {
        open_fst(&self.vocabulary)
    }

    pub fn open_common_words(&self) -> Result<Fst<&'static [u8]>, PackError> {
        open_fst(&self.common_words)
    }
}

fn open_fst(region: &Region) -> Result<Fst<&'static [u8]>, PackError> {
    Fst::new(region.read_all()?).map_err(|_| region.build_damage_error())
}
