//! Reads a name index in place.

use std::ops::Range;

use super::layout::{OPTIONAL_FLAG, PART_COUNT, Term};
use crate::container::{PackError, Region};

/// The part of an entry that contains a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Name,
    Hint,
}

/// An open index. Only its vocabulary is read whole.
pub struct NameIndex {
    vocabulary: Option<fst::Map<&'static [u8]>>,
    word_lines: Region,
    line_offsets: Region,
    name_postings: IntegerRows,
    hint_postings: IntegerRows,
    names: IntegerRows,
}

/// One name or alias. Names are sorted by their number of required tokens.
pub struct IndexedName {
    pub entry_index: usize,
    pub tokens: Vec<NameToken>,
}

#[derive(Debug, Clone, Copy)]
pub struct NameToken {
    pub term: Term,
    /// True for a stop word or an ordinal.
    pub is_optional: bool,
}

impl NameIndex {
    /// Opens the output of [`build_name_index`](super::build_name_index). An empty region has no names.
    pub fn open(region: &Region) -> Result<Self, PackError> {
        let mut vocabulary = None;
        if !region.is_empty() {
            let bytes = open_part(region, 0)?.read_all()?;
            vocabulary = Some(fst::Map::new(bytes).map_err(|_| region.build_damage_error())?);
        }
        Ok(Self {
            vocabulary,
            word_lines: open_part(region, 1)?,
            line_offsets: open_part(region, 2)?,
            name_postings: IntegerRows::open(region, 3)?,
            hint_postings: IntegerRows::open(region, 5)?,
            names: IntegerRows::open(region, 7)?,
        })
    }

    /// Returns the map from each word to its [`Term`], or `None` if the region was empty.
    pub fn get_vocabulary(&self) -> Option<&fst::Map<&'static [u8]>> {
        self.vocabulary.as_ref()
    }

    /// Returns every word, one on each line, for substring search.
    pub fn read_word_lines(&self) -> Result<&'static [u8], PackError> {
        self.word_lines.read_all()
    }

    /// Returns the term of the word that contains byte `offset` of [`Self::read_word_lines`].
    pub fn find_term_at(&self, offset: usize) -> Result<Term, PackError> {
        let line_offsets = self.line_offsets.read_all()?.as_chunks().0;
        let line_count = line_offsets.partition_point(|start| decode_integer(start) <= offset);
        Ok(line_count.saturating_sub(1) as Term)
    }

    pub fn get_name_count(&self) -> usize {
        (self.names.offsets.len() / 4).saturating_sub(1)
    }

    /// Yields the index of each name that has one of `terms` in `field`. An index may repeat.
    pub fn iter_names_with(
        &self,
        terms: Range<Term>,
        field: Field,
    ) -> Result<impl Iterator<Item = usize>, PackError> {
        let postings = match field {
            Field::Name => &self.name_postings,
            Field::Hint => &self.hint_postings,
        };
        let values = postings.read_rows(terms.start as usize..terms.end as usize)?;
        Ok(values.iter().map(decode_integer))
    }

    pub fn read_name(&self, name_index: usize) -> Result<IndexedName, PackError> {
        let [entry_index, terms @ ..] = self.names.read_rows(name_index..name_index + 1)? else {
            return Err(self.names.values.build_damage_error());
        };
        Ok(IndexedName {
            entry_index: decode_integer(entry_index),
            tokens: terms.iter().map(decode_token).collect(),
        })
    }
}

/// Lists of integers, stored end to end.
struct IntegerRows {
    offsets: Region,
    values: Region,
}

impl IntegerRows {
    fn open(region: &Region, first_part_index: usize) -> Result<Self, PackError> {
        Ok(Self {
            offsets: open_part(region, first_part_index)?,
            values: open_part(region, first_part_index + 1)?,
        })
    }

    fn read_rows(&self, rows: Range<usize>) -> Result<&'static [[u8; 4]], PackError> {
        let start = read_integer(&self.offsets, rows.start)?;
        let end = read_integer(&self.offsets, rows.end)?;
        read_integers(&self.values, start..end)
    }
}

fn open_part(region: &Region, part_index: usize) -> Result<Region, PackError> {
    if region.is_empty() {
        return Ok(region.clone());
    }
    let header_length = (PART_COUNT + 1) * 4;
    let start = read_integer(region, part_index)?;
    let end = read_integer(region, part_index + 1)?;
    region.slice(header_length + start..header_length + end)
}

fn read_integers(region: &Region, range: Range<usize>) -> Result<&'static [[u8; 4]], PackError> {
    Ok(region.read(range.start * 4..range.end * 4)?.as_chunks().0)
}

fn read_integer(region: &Region, index: usize) -> Result<usize, PackError> {
    Ok(decode_integer(&read_integers(region, index..index + 1)?[0]))
}

fn decode_integer(bytes: &[u8; 4]) -> usize {
    u32::from_le_bytes(*bytes) as usize
}

fn decode_token(bytes: &[u8; 4]) -> NameToken {
    let value = u32::from_le_bytes(*bytes);
    NameToken {
        term: value & !OPTIONAL_FLAG,
        is_optional: value & OPTIONAL_FLAG != 0,
    }
}
