//! `read_training_book`: the list of books, a book's contents, a section, or the text around a passage.

use std::ops::Range;

use dropbag_pack::contents::SeedDirectory;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::arguments::{DEFAULT_MAX_WORDS, resolve_book, resolve_passage, resolve_section};
use super::entries::{PassageEntry, SectionEntry, build_section_entry};
use crate::context::Context;
use crate::domain::books::read::{find_context_start, read_passages};
use crate::error::ToolError;
use crate::store::books::Library;
use crate::tool::pagination::{Page, Pagination};

const DEFAULT_ENTRY_COUNT: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct ReadTrainingBookRequest {
    book: Option<String>,
    /// An id from the contents, or a heading.
    section: Option<String>,
    /// An id from a search.
    passage: Option<String>,
    #[schemars(range(min = 200, max = 5000))]
    max_words: Option<usize>,
    #[serde(flatten)]
    pagination: Pagination,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ReadTrainingBookResponse {
    books: Option<Vec<BookEntry>>,
    sections: Option<Vec<SectionEntry>>,
    passages: Option<Vec<PassageEntry>>,
    #[serde(flatten)]
    page: Page,
    sample: Option<&'static str>,
    skipped: Option<String>,
}

impl ReadTrainingBookResponse {
    fn new(page: Page) -> Self {
        Self {
            books: None,
            sections: None,
            passages: None,
            page,
            sample: None,
            skipped: None,
        }
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct BookEntry {
    book: &'static str,
    title: Option<&'static str>,
    sections: usize,
    words: u32,
}

pub fn read_training_book(
    context: &Context,
    request: ReadTrainingBookRequest,
) -> Result<ReadTrainingBookResponse, ToolError> {
    let library = context.store.open_library()?;
    let max_words = request.max_words.unwrap_or(DEFAULT_MAX_WORDS);
    let mut pagination = request.pagination;
    let book = match &request.book {
        Some(name) => Some(resolve_book(library, name)?),
        None if library.books.len() == 1 => Some(library.get_book(0)?),
        None => None,
    };

    let mut response = if let Some(passage_id) = &request.passage {
        let location = resolve_passage(library, passage_id)?;
        let book_ids = location.book.chunk_ids;
        let start = find_context_start(library, location.chunk_ids, book_ids.start, max_words)?;
        pagination
            .offset
            .get_or_insert((start - book_ids.start) as usize);
        read_text(library, book_ids, pagination, max_words)?
    } else if let Some(name) = &request.section {
        let section = resolve_section(library, name, book)?;
        read_text(library, section.chunk_ids, pagination, max_words)?
    } else if let Some(book) = book {
        list_sections(library, book.section_ids, pagination)?
    } else {
        list_books(library, pagination)?
    };
    response.sample = context.get_sample_note();
    response.skipped = context.get_skipped_note(SeedDirectory::Books)?;
    Ok(response)
}

fn list_books(
    library: &Library,
    pagination: Pagination,
) -> Result<ReadTrainingBookResponse, ToolError> {
    let (books, page) =
        pagination.paginate(0..library.books.len(), DEFAULT_ENTRY_COUNT, |index| {
            let book = library.books.get(index)?;
            Ok(BookEntry {
                book: book.name,
                title: book.title,
                sections: book.section_ids.len(),
                words: book.word_count,
            })
        })?;
    Ok(ReadTrainingBookResponse {
        books: Some(books),
        ..ReadTrainingBookResponse::new(page)
    })
}

fn list_sections(
    library: &Library,
    section_ids: Range<u32>,
    pagination: Pagination,
) -> Result<ReadTrainingBookResponse, ToolError> {
    let (sections, page) = pagination.paginate(section_ids, DEFAULT_ENTRY_COUNT, |section_id| {
        Ok(build_section_entry(library, section_id)?)
    })?;
    Ok(ReadTrainingBookResponse {
        sections: Some(sections),
        ..ReadTrainingBookResponse::new(page)
    })
}

/// `pagination` counts chunks.
fn read_text(
    library: &Library,
    chunk_ids: Range<u32>,
    pagination: Pagination,
    max_words: usize,
) -> Result<ReadTrainingBookResponse, ToolError> {
    let total = chunk_ids.len();
    let offset = pagination.offset.unwrap_or(0).min(total);
    let count = pagination.limit.unwrap_or(total).min(total - offset);
    let start = chunk_ids.start + offset as u32;
    let passages = read_passages(library, start..start + count as u32, max_words)?;
    let next_offset = match passages.last() {
        Some(last) if last.chunk_ids.end < chunk_ids.end => {
            Some((last.chunk_ids.end - chunk_ids.start) as usize)
        }
        _ => None,
    };
    Ok(ReadTrainingBookResponse {
        passages: Some(passages.into_iter().map(PassageEntry::from).collect()),
        ..ReadTrainingBookResponse::new(Page { total, next_offset })
    })
}
