//! The store's view of a seed's own tables.

use std::borrow::Cow;
use std::ops::Range;

use dropbag_pack::name_index::NameIndex;
use dropbag_pack::tables::{
    CELLS, Cell, Column, GetTool, NAME_INDEXES, SEARCH_KEYS, SearchKeys, TEXTS, build_search_key,
};
use dropbag_pack::{Pack, PackError, Records, Region};
use memchr::memmem::Finder;

use super::view::Open;

const CELL_BYTES: usize = size_of::<Cell>();

pub struct Tables {
    cells: Region,
    search_keys: Region,
    name_indexes: Region,
    texts: Records<Cow<'static, str>>,
}

impl Open for Tables {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(Self {
            cells: pack.open_blob(CELLS),
            search_keys: pack.open_blob(SEARCH_KEYS),
            name_indexes: pack.open_blob(NAME_INDEXES),
            texts: pack.open_list(TEXTS)?,
        })
    }
}

/// A column's cells, read in place.
#[derive(Clone, Copy)]
pub struct Cells(&'static [[u8; CELL_BYTES]]);

impl Cells {
    /// Returns `None` for an empty cell.
    pub fn get(self, row_index: usize) -> Option<Cell> {
        Cell::from_bytes(*self.0.get(row_index)?)
    }

    #[cfg(test)]
    pub fn from_numbers(numbers: &[Option<f64>]) -> Self {
        let bytes: Vec<_> = numbers
            .iter()
            .map(|number| Cell::to_bytes(number.map(Cell)))
            .collect();
        Self(bytes.leak())
    }
}

impl Tables {
    pub fn read_column(&self, column: &Column) -> Result<Cells, PackError> {
        self.read_cells(column.cells.clone())
    }

    /// Reads, and verifies, no more of the column than this cell.
    pub fn read_cell(&self, column: &Column, row_index: usize) -> Result<Option<Cell>, PackError> {
        let start = column.cells.start + row_index * CELL_BYTES;
        Ok(self.read_cells(start..start + CELL_BYTES)?.get(0))
    }

    fn read_cells(&self, byte_range: Range<usize>) -> Result<Cells, PackError> {
        let (cells, _) = self.cells.read(byte_range)?.as_chunks();
        Ok(Cells(cells))
    }

    pub fn read_text(&self, text_index: usize) -> Result<Cow<'static, str>, PackError> {
        self.texts.get(text_index)
    }

    pub fn open_name_index(&self, tool: &GetTool) -> Result<NameIndex, PackError> {
        NameIndex::open(&self.name_indexes.slice(tool.name_index.clone())?)
    }

    /// Returns those of a column's `text_indexes` whose texts equal `text`, ignoring case and accents.
    pub fn find_equal_texts(
        &self,
        text_indexes: Range<usize>,
        text: &str,
    ) -> Result<Range<usize>, PackError> {
        let key = build_search_key(text);
        let Range { mut start, mut end } = text_indexes.clone();
        while start < end {
            let middle = start.midpoint(end);
            if self.read_search_key(middle)? < key {
                start = middle + 1;
            } else {
                end = middle;
            }
        }
        while end < text_indexes.end && self.read_search_key(end)? == key {
            end += 1;
        }
        Ok(start..end)
    }

    fn read_search_key(&self, text_index: usize) -> Result<String, PackError> {
        Ok(build_search_key(&self.read_text(text_index)?))
    }

    /// Returns, for each of a column's texts, whether its search key contains `needle`.
    pub fn match_search_keys(
        &self,
        keys: &SearchKeys,
        needle: &str,
    ) -> Result<Vec<bool>, PackError> {
        let finder = Finder::new(needle);
        let mut matches = vec![false; keys.text_indexes.len()];
        let mut rest = self.search_keys.read(keys.lines.clone())?;
        let mut line_index = 0;
        while let Some(offset) = finder.find(rest) {
            line_index += memchr::memchr_iter(b'\n', &rest[..offset]).count();
            let Some(is_match) = matches.get_mut(line_index) else {
                return Err(self.search_keys.build_damage_error());
            };
            *is_match = true;
            let Some(remaining_length) = memchr::memchr(b'\n', &rest[offset..]) else {
                break;
            };
            rest = &rest[offset + remaining_length + 1..];
            line_index += 1;
        }
        Ok(matches)
    }
}
