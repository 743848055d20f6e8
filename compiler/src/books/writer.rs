//! Writes the books to the pack, with section and chunk ids that count through the whole library.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;

use dropbag_pack::PackWriter;
use dropbag_pack::books::index::windows::encode_chunk_stats;
use dropbag_pack::books::index::writer::write_index;
use dropbag_pack::books::records::{
    BOOKS, Book, CHUNK_STATS, CHUNKS, COMMON_WORDS, Chunk, ChunkStats, LANGUAGES, SECTIONS,
    Section, THESAURUS, VOCABULARY,
};
use dropbag_values::text::truncate_text;
use fst::raw::Fst;

use super::draft::Draft;
use super::listing::{is_listing, is_listing_heading};
use super::outline::Outline;
use super::thesaurus::{list_common_stems, list_query_expressions};

/// The outer headings of a longer path are left out.
const MAX_PATH_CHARS: usize = 150;

pub struct NamedBook {
    pub name: String,
    pub draft: Draft,
}

#[derive(Default)]
struct LibraryRecords<'a> {
    books: Vec<Book<'a>>,
    sections: Vec<Section<'a>>,
    chunks: Vec<Chunk<'a>>,
    chunk_stats: Vec<ChunkStats>,
}

/// `books` are sorted by name.
pub fn write_books(pack: &mut PackWriter, books: &[NamedBook]) -> Result<(), Box<dyn Error>> {
    let mut records = LibraryRecords::default();
    let mut vocabulary: BTreeMap<&str, u64> = BTreeMap::new();
    let mut languages = Vec::new();
    let mut documents = Vec::new();
    for NamedBook { name, draft } in books {
        records.add_book(name, &draft.outline)?;
        for (word, count) in &draft.terms.vocabulary {
            *vocabulary.entry(word).or_default() += count;
        }
        if !languages.contains(&draft.language) {
            languages.push(draft.language);
        }
        documents.extend(draft.terms.documents.iter().map(String::as_str));
    }
    pack.put_list(BOOKS, &records.books);
    pack.put_list(SECTIONS, &records.sections);
    pack.put_list(CHUNKS, &records.chunks);
    pack.put_blob(CHUNK_STATS, encode_chunk_stats(&records.chunk_stats));
    pack.put_record(LANGUAGES, &languages);
    pack.put_blob(VOCABULARY, Fst::from_iter_map(vocabulary)?.into_inner());
    pack.put_blob(
        THESAURUS,
        Fst::from_iter_map(list_query_expressions())?.into_inner(),
    );
    pack.put_blob(
        COMMON_WORDS,
        Fst::from_iter_set(list_common_stems())?.into_inner(),
    );
    Ok(write_index(pack, documents)?)
}

impl<'a> LibraryRecords<'a> {
    fn add_book(&mut self, name: &'a str, outline: &'a Outline) -> Result<(), Box<dyn Error>> {
        let first_section_id = self.sections.len();
        let first_chunk_id = self.chunks.len();
        for section in &outline.sections {
            self.sections.push(Section {
                book_id: self.books.len() as u32,
                path: format_path(&section.headings).map(Into::into),
                chunk_ids: offset_range(first_chunk_id, section.chunk_indices.clone()),
                word_count: outline.count_words(section.chunk_indices.clone()) as u32,
            });
        }
        for (index, chunk) in outline.chunks.iter().enumerate() {
            let section = &outline.sections[chunk.section_index];
            let is_under_listing_heading = section
                .headings
                .iter()
                .map(String::as_str)
                .any(is_listing_heading);
            let stats = ChunkStats {
                word_count: chunk.word_count.try_into()?,
                starts_section: index == section.chunk_indices.start,
                is_listing: is_listing(&chunk.text, is_under_listing_heading),
                ..ChunkStats::default()
            };
            self.chunk_stats.push(stats);
            self.chunks.push(Chunk {
                section_id: (first_section_id + chunk.section_index) as u32,
                page: chunk.page.as_deref(),
                separator: chunk.separator,
                table_header: chunk.table_header.as_deref(),
                word_count: stats.word_count,
                text: &chunk.text,
            });
        }
        self.books.push(Book {
            name,
            title: outline.title.as_deref(),
            section_ids: offset_range(first_section_id, 0..outline.sections.len()),
            chunk_ids: offset_range(first_chunk_id, 0..outline.chunks.len()),
            word_count: outline.count_all_words() as u32,
        });
        Ok(())
    }
}

fn offset_range(offset: usize, range: Range<usize>) -> Range<u32> {
    (offset + range.start) as u32..(offset + range.end) as u32
}

fn format_path(headings: &[String]) -> Option<String> {
    for start in 0..headings.len() {
        let path = headings[start..].join(Section::PATH_SEPARATOR);
        if path.chars().count() <= MAX_PATH_CHARS {
            return Some(path);
        }
    }
    Some(truncate_text(headings.last()?, MAX_PATH_CHARS))
}
