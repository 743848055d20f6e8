//! A book as sections and chunks, and the builder that keeps the two consistent.

use std::ops::Range;

use dropbag_pack::books::records::{CHUNK_WORDS, MIN_PASSAGE_WORDS, Separator};
use dropbag_values::text::truncate_text;
use serde::{Deserialize, Serialize};

const MAX_HEADING_CHARS: usize = 150;
/// Text without spaces counts as one word for each this many bytes.
const MAX_BYTES_PER_WORD: usize = 12;
/// The level of a section that cannot have subsections: the title's, or that before the first heading.
const LEAF_LEVEL: u8 = u8::MAX;

#[derive(Default, Serialize, Deserialize)]
pub struct Outline {
    pub title: Option<String>,
    pub sections: Vec<OutlineSection>,
    pub chunks: Vec<OutlineChunk>,
}

#[derive(Serialize, Deserialize)]
pub struct OutlineSection {
    /// From the outermost to its own.
    pub headings: Vec<String>,
    /// Includes the chunks of its subsections.
    pub chunk_indices: Range<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct OutlineChunk {
    pub section_index: usize,
    pub page: Option<String>,
    pub separator: Separator,
    pub table_header: Option<String>,
    /// The numeric cells of its rows, each after its column's heading: "Week 7".
    pub labeled_numbers: Vec<String>,
    pub word_count: usize,
    pub text: String,
}

impl Outline {
    pub fn count_words(&self, chunk_indices: Range<usize>) -> usize {
        self.chunks[chunk_indices]
            .iter()
            .map(|chunk| chunk.word_count)
            .sum()
    }

    pub fn count_all_words(&self) -> usize {
        self.count_words(0..self.chunks.len())
    }
}

/// A sentence or a row, which is never split between chunks.
pub struct TextUnit<'a> {
    pub text: &'a str,
    pub word_count: usize,
    pub separator: Separator,
    pub table_header: Option<&'a str>,
}

struct OpenSection {
    level: u8,
    index: usize,
}

#[derive(Default)]
pub struct OutlineBuilder {
    outline: Outline,
    /// Outermost first.
    open_sections: Vec<OpenSection>,
    /// The label of the page that the next unit starts on.
    pub page: Option<String>,
}

impl OutlineBuilder {
    pub fn finish(mut self) -> Outline {
        self.close_sections(0);
        self.outline
    }

    /// The title is no part of later sections' paths.
    pub fn open_title(&mut self, title: &str) {
        self.close_sections(0);
        self.outline.title = Some(title.to_owned());
        self.open_section(LEAF_LEVEL, title);
    }

    pub fn open_section(&mut self, level: u8, heading: &str) {
        self.close_sections(level);
        let mut headings = match self.open_sections.last() {
            Some(parent) => self.outline.sections[parent.index].headings.clone(),
            None => Vec::new(),
        };
        headings.push(truncate_text(heading, MAX_HEADING_CHARS));
        self.push_section(level, headings);
    }

    /// Appends `unit` to the last chunk, or starts a chunk with it. Returns that chunk.
    pub fn add_unit(&mut self, unit: &TextUnit) -> &mut OutlineChunk {
        if self.open_sections.is_empty() {
            self.push_section(LEAF_LEVEL, Vec::new());
        }
        let section_index = self.outline.sections.len() - 1;
        let can_append = match self.outline.chunks.last() {
            Some(last) => {
                last.section_index == section_index
                    && last.page == self.page
                    && has_room(last, unit)
            }
            None => false,
        };
        if !can_append {
            self.outline.chunks.push(OutlineChunk {
                section_index,
                page: self.page.clone(),
                separator: unit.separator,
                table_header: unit.table_header.map(str::to_owned),
                labeled_numbers: Vec::new(),
                word_count: 0,
                text: String::new(),
            });
        }
        let last_index = self.outline.chunks.len() - 1;
        let chunk = &mut self.outline.chunks[last_index];
        if can_append {
            chunk.text.push_str(unit.separator.as_str());
        }
        chunk.text.push_str(unit.text);
        chunk.word_count += unit.word_count;
        chunk
    }

    fn push_section(&mut self, level: u8, headings: Vec<String>) {
        let start = self.outline.chunks.len();
        self.open_sections.push(OpenSection {
            level,
            index: self.outline.sections.len(),
        });
        self.outline.sections.push(OutlineSection {
            headings,
            chunk_indices: start..start,
        });
    }

    /// Closes the open sections at `level` and below.
    fn close_sections(&mut self, level: u8) {
        while let Some(&OpenSection {
            level: open_level,
            index,
        }) = self.open_sections.last()
            && open_level >= level
        {
            let is_empty =
                self.outline.sections[index].chunk_indices.start == self.outline.chunks.len();
            if is_empty && open_level == LEAF_LEVEL && level > 0 {
                // Only the title's section can be empty at this level, and the title is kept anyway.
                self.outline.sections.pop();
            } else {
                if is_empty {
                    self.add_heading_as_text(index);
                }
                self.outline.sections[index].chunk_indices.end = self.outline.chunks.len();
            }
            self.open_sections.pop();
        }
    }

    /// Every section has a chunk, so that it has a page and can be found.
    fn add_heading_as_text(&mut self, section_index: usize) {
        let heading = self.outline.sections[section_index]
            .headings
            .last()
            .cloned()
            .unwrap_or_default();
        let word_count = heading.split(' ').count();
        self.add_unit(&TextUnit {
            text: &heading,
            word_count,
            separator: Separator::Paragraph,
            table_header: None,
        });
    }
}

fn has_room(chunk: &OutlineChunk, unit: &TextUnit) -> bool {
    let size = chunk.word_count.max(chunk.text.len() / MAX_BYTES_PER_WORD);
    // A row's bars and numbers count as words, but say little.
    let target_size = if unit.table_header.is_some() {
        2 * CHUNK_WORDS
    } else {
        CHUNK_WORDS
    };
    if size < MIN_PASSAGE_WORDS {
        return true;
    }
    if unit.separator == Separator::Paragraph && 2 * size >= target_size {
        return false;
    }
    size + unit.word_count / 2 < target_size
}
