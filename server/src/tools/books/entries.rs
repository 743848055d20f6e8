//! Passages and sections, as both tools' responses give them.

use std::borrow::Cow;

use dropbag_pack::PackError;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::domain::books::names::{format_passage_id, format_section_id};
use crate::domain::books::passage::Passage;
use crate::json::SerializedJson;
use crate::store::books::Library;

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum PageLabel {
    Number(u32),
    Printed(&'static str),
}

impl From<&'static str> for PageLabel {
    fn from(label: &'static str) -> Self {
        label.parse().map_or(Self::Printed(label), Self::Number)
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct PassageEntry {
    id: String,
    book: &'static str,
    section: Option<Cow<'static, str>>,
    page: Option<PageLabel>,
    last_page: Option<PageLabel>,
    #[schemars(with = "String")]
    text: SerializedJson<'static>,
}

impl From<Passage> for PassageEntry {
    fn from(passage: Passage) -> Self {
        let first_page = passage.chunks[0].page;
        let mut last_page = passage.chunks[passage.chunks.len() - 1].page;
        if last_page == first_page {
            last_page = None;
        }
        Self {
            id: format_passage_id(&passage.book, &passage.chunk_ids),
            book: passage.book.name,
            page: first_page.map(PageLabel::from),
            last_page: last_page.map(PageLabel::from),
            text: SerializedJson::quote_text(&passage.join_text()),
            section: passage.section.path,
        }
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct SectionEntry {
    id: String,
    section: Option<Cow<'static, str>>,
    page: Option<PageLabel>,
    words: u32,
}

pub fn build_section_entry(library: &Library, section_id: u32) -> Result<SectionEntry, PackError> {
    let section = library.get_section(section_id)?;
    let first_chunk = library.get_chunk(section.chunk_ids.start)?;
    Ok(SectionEntry {
        id: format_section_id(&library.get_book(section.book_id)?, section_id),
        section: section.path,
        page: first_chunk.page.map(PageLabel::from),
        words: section.word_count,
    })
}
