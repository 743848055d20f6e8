//! Builds a library of one book for unit tests.

use std::collections::BTreeMap;

use dropbag_pack::books::index::windows::encode_chunk_stats;
use dropbag_pack::books::index::writer::write_index;
use dropbag_pack::books::records::{
    BOOKS, Book, CHUNK_STATS, CHUNKS, COMMON_WORDS, Chunk, ChunkStats, LANGUAGES, SECTIONS,
    Section, Separator, THESAURUS, VOCABULARY,
};
use dropbag_pack::books::stemmer::{Language, Stemmer};
use dropbag_pack::books::words::for_each_word;
use dropbag_pack::{Pack, PackWriter};
use fst::raw::Fst;

use crate::store::books::Library;
use crate::store::view::Open;

/// Each of `outline` is a heading and the texts of its chunks. The book is "guide", and "sleep" is a common word.
pub fn build_library(outline: &[(&'static str, &[&'static str])]) -> Library {
    let mut sections = Vec::new();
    let mut chunks = Vec::new();
    let mut stats = Vec::new();
    for (&(heading, texts), section_id) in outline.iter().zip(0..) {
        let chunk_ids = chunks.len() as u32..(chunks.len() + texts.len()) as u32;
        sections.push(Section {
            book_id: 0,
            path: Some(heading.into()),
            chunk_ids,
            word_count: 0,
        });
        for (index, text) in texts.iter().enumerate() {
            let word_count = text.split(' ').count() as u8;
            stats.push(ChunkStats {
                word_count,
                starts_section: index == 0,
                ..ChunkStats::default()
            });
            let separator = Separator::Space;
            chunks.push(Chunk {
                section_id,
                page: None,
                separator,
                table_header: None,
                word_count,
                text,
            });
        }
    }
    let book = Book {
        name: "guide",
        title: Some("The Lakeside Guide"),
        section_ids: 0..sections.len() as u32,
        chunk_ids: 0..chunks.len() as u32,
        word_count: 0,
    };

    let mut pack = PackWriter::default();
    pack.put_list(BOOKS, &[book]);
    pack.put_list(SECTIONS, &sections);
    pack.put_list(CHUNKS, &chunks);
    pack.put_blob(CHUNK_STATS, encode_chunk_stats(&stats));
    write_search_index(&mut pack, &chunks);
    Library::open(&Pack::open(pack.finish().leak()).unwrap()).unwrap()
}

fn write_search_index(pack: &mut PackWriter, chunks: &[Chunk]) {
    let mut stemmer = Stemmer::new(Language::English);
    let mut vocabulary = BTreeMap::new();
    let mut documents = vec![String::new(); chunks.len()];
    for (chunk, terms) in chunks.iter().zip(&mut documents) {
        for_each_word(chunk.text, |word, _| {
            terms.extend([stemmer.stem_word(word), " "]);
            vocabulary.insert(word.to_owned(), 1);
        });
    }
    write_index(pack, documents.iter().map(String::as_str)).unwrap();
    pack.put_record(LANGUAGES, &vec![Language::English]);
    pack.put_blob(
        VOCABULARY,
        Fst::from_iter_map(vocabulary).unwrap().into_inner(),
    );
    pack.put_blob(
        THESAURUS,
        Fst::from_iter_map([("carb", 0)]).unwrap().into_inner(),
    );
    pack.put_blob(
        COMMON_WORDS,
        Fst::from_iter_set(["sleep"]).unwrap().into_inner(),
    );
}
