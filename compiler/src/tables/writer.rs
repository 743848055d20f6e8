//! Writes columns into the pack's sections. Tools that use the same cells share them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use dropbag_pack::PackWriter;
use dropbag_pack::name_index::{NameEntry, build_name_index};
use dropbag_pack::tables::{
    CELLS, Cell, Column, ColumnType, NAME_INDEXES, SEARCH_KEYS, SearchKeys, TEXTS, build_search_key,
};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_128;

use super::column::ParsedColumn;

#[derive(Default)]
pub struct TableWriter {
    cells: DeduplicatedBlob,
    search_keys: DeduplicatedBlob,
    name_indexes: DeduplicatedBlob,
    texts: Vec<Cow<'static, str>>,
    text_ranges_by_hash: HashMap<u128, Range<usize>>,
}

#[derive(Default)]
struct DeduplicatedBlob {
    bytes: Vec<u8>,
    ranges_by_hash: HashMap<u128, Range<usize>>,
}

impl DeduplicatedBlob {
    /// Appends `bytes` unless they were appended before, and returns their range.
    fn append(&mut self, bytes: &[u8]) -> Range<usize> {
        let start = self.bytes.len();
        let range = self
            .ranges_by_hash
            .entry(xxh3_128(bytes))
            .or_insert(start..start + bytes.len());
        if range.start == start {
            self.bytes.extend(bytes);
        }
        range.clone()
    }
}

impl TableWriter {
    /// Writes these rows of a column. A text that none of them has is not packed.
    pub fn write_column(&mut self, column: &ParsedColumn, row_indexes: &[usize]) -> Column {
        let mut cells = row_indexes
            .iter()
            .map(|&index| column.cells[index])
            .collect_vec();
        let column_type = column.parser.get_column_type();
        if column_type == ColumnType::Text {
            let used_indexes = list_used_text_indexes(column, row_indexes);
            let packed_start = self.write_texts(column, row_indexes).start;
            for cell in cells.iter_mut().flatten() {
                let rank = used_indexes.partition_point(|&index| index < cell.to_text_index());
                *cell = Cell::from_text_index(packed_start + rank);
            }
        }
        self.write_cells(&column.name, column_type, cells)
    }

    pub fn write_cells(
        &mut self,
        name: &str,
        column_type: ColumnType,
        cells: Vec<Option<Cell>>,
    ) -> Column {
        let bytes = cells.into_iter().flat_map(Cell::to_bytes).collect_vec();
        Column {
            name: name.to_owned(),
            column_type,
            cells: self.cells.append(&bytes),
        }
    }

    pub fn write_search_keys(
        &mut self,
        column: &ParsedColumn,
        row_indexes: &[usize],
    ) -> SearchKeys {
        let lines = list_used_texts(column, row_indexes)
            .into_iter()
            .map(build_search_key)
            .join("\n");
        SearchKeys {
            lines: self.search_keys.append(lines.as_bytes()),
            text_indexes: self.write_texts(column, row_indexes),
        }
    }

    pub fn write_name_index(
        &mut self,
        names: &ParsedColumn,
        aliases: Option<&ParsedColumn>,
        row_indexes: &[usize],
    ) -> Range<usize> {
        let mut entries = Vec::new();
        for &index in row_indexes {
            let mut entry_names = Vec::from_iter(names.get_text(index).map(str::to_owned));
            if let Some(aliases) = aliases
                && let Some(list) = aliases.get_text(index)
            {
                entry_names.extend(list.split('|').map(str::to_owned));
            }
            entries.push(NameEntry {
                names: entry_names,
                hints: Vec::new(),
            });
        }
        self.name_indexes.append(&build_name_index(entries))
    }

    /// Writes the texts that these rows have, and returns their indexes in the pack.
    pub fn write_texts(&mut self, column: &ParsedColumn, row_indexes: &[usize]) -> Range<usize> {
        let texts = list_used_texts(column, row_indexes);
        let hash = xxh3_128(texts.join("\n").as_bytes());
        let start = self.texts.len();
        let range = self
            .text_ranges_by_hash
            .entry(hash)
            .or_insert(start..start + texts.len());
        if range.start == start {
            self.texts
                .extend(texts.into_iter().map(str::to_owned).map(Cow::Owned));
        }
        range.clone()
    }

    pub fn finish(self, pack: &mut PackWriter) {
        pack.put_blob(CELLS, self.cells.bytes);
        pack.put_blob(SEARCH_KEYS, self.search_keys.bytes);
        pack.put_blob(NAME_INDEXES, self.name_indexes.bytes);
        pack.put_list(TEXTS, self.texts);
    }
}

/// Returns the sorted indexes into `column.texts` that these rows have.
fn list_used_text_indexes(column: &ParsedColumn, row_indexes: &[usize]) -> Vec<usize> {
    if column.texts.is_empty() {
        return Vec::new();
    }
    let cells = row_indexes.iter().filter_map(|&index| column.cells[index]);
    cells
        .map(Cell::to_text_index)
        .sorted_unstable()
        .dedup()
        .collect()
}

fn list_used_texts<'a>(column: &'a ParsedColumn, row_indexes: &[usize]) -> Vec<&'a str> {
    let indexes = list_used_text_indexes(column, row_indexes);
    indexes
        .into_iter()
        .map(|index| column.texts[index].as_str())
        .collect()
}
