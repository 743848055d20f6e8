//! Writes a pack.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use serde::Serialize;

use super::layout::{
    BLOCK_BYTES, HEADER_BYTES, Header, SectionEntry, Table, WORD_BYTES, compute_checksum,
};
use super::section::{Blob, List, Record};
use crate::codec;

/// Collects sections. They are sorted by name, so the order of writing does not change the bytes.
#[derive(Default)]
pub struct PackWriter {
    sections: BTreeMap<&'static str, Vec<u8>>,
}

impl PackWriter {
    pub fn put_record<T: Serialize>(&mut self, section: Record<T>, record: &T) {
        let mut bytes = Vec::new();
        codec::encode(record, &mut bytes);
        self.put_blob(Blob(section.0), bytes);
    }

    /// Writes no section for an empty list, so `Pack::has_section` tells whether there are any records.
    pub fn put_list<T: Serialize>(
        &mut self,
        section: List<T>,
        records: impl IntoIterator<Item = impl Borrow<T>>,
    ) {
        let mut encoded = Vec::new();
        let mut offsets = vec![0];
        for record in records {
            codec::encode(record.borrow(), &mut encoded);
            offsets.push(encoded.len());
        }
        let record_count = offsets.len() - 1;
        if record_count == 0 {
            return;
        }

        let index_length = (1 + offsets.len()) * WORD_BYTES;
        let mut bytes = Vec::with_capacity(index_length + encoded.len());
        bytes.extend((record_count as u64).to_le_bytes());
        for offset in offsets {
            bytes.extend(((index_length + offset) as u64).to_le_bytes());
        }
        bytes.append(&mut encoded);
        self.put_blob(Blob(section.0), bytes);
    }

    pub fn put_blob(&mut self, section: Blob, bytes: Vec<u8>) {
        let previous = self.sections.insert(section.0, bytes);
        debug_assert!(previous.is_none(), "two sections are named {}", section.0);
    }

    pub fn finish(self) -> Vec<u8> {
        let mut body = Vec::new();
        let mut sections = Vec::new();
        for (name, mut bytes) in self.sections {
            sections.push(SectionEntry {
                name,
                start: body.len(),
                length: bytes.len(),
            });
            body.append(&mut bytes);
        }

        let mut checksums = Vec::new();
        for (block_index, block) in body.chunks(BLOCK_BYTES).enumerate() {
            checksums.extend(compute_checksum(block, block_index).to_le_bytes());
        }
        let table = Table {
            body_length: body.len(),
            body_checksum: compute_checksum(&checksums, 0),
            sections,
        };
        let mut encoded_table = Vec::new();
        codec::encode(&table, &mut encoded_table);

        let header = Header {
            pack_length: HEADER_BYTES + encoded_table.len() + checksums.len() + body.len(),
            table_length: encoded_table.len(),
            table_checksum: compute_checksum(&encoded_table, 0),
        };
        let mut pack = Vec::with_capacity(header.pack_length);
        header.write_to(&mut pack);
        for part in [encoded_table, checksums, body] {
            pack.extend(part);
        }
        pack
    }
}
