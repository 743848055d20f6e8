//! Opens a pack, and finds its sections.

use std::sync::Arc;

use serde::Deserialize;

use super::error::PackError;
use super::layout::{
    BLOCK_BYTES, HEADER_BYTES, Header, SectionEntry, Table, WORD_BYTES, compute_checksum,
};
use super::records::Records;
use super::region::{Body, Region};
use super::section::{Blob, List, Record};
use crate::codec;

/// An open pack. Clones share it.
#[derive(Clone)]
pub struct Pack {
    bytes: &'static [u8],
    fingerprint: u64,
    sections: Arc<[SectionEntry<'static>]>,
    body: Arc<Body>,
}

impl Pack {
    pub fn open(bytes: &'static [u8]) -> Result<Self, PackError> {
        let header = Header::parse(bytes)?;
        if header.pack_length != bytes.len() {
            return Err(PackError::Damaged { part: "length" });
        }
        let Some((table, remainder)) = parse_table(&header, &bytes[HEADER_BYTES..]) else {
            return Err(PackError::Damaged {
                part: "table of sections",
            });
        };
        let checksums_length = table.body_length.div_ceil(BLOCK_BYTES) * WORD_BYTES;
        if remainder.len().checked_sub(checksums_length) != Some(table.body_length) {
            return Err(PackError::Damaged { part: "length" });
        }
        let (checksums, body) = remainder.split_at(checksums_length);
        Ok(Self {
            bytes,
            fingerprint: header.table_checksum,
            sections: table.sections.into(),
            body: Arc::new(Body::new(body, checksums)),
        })
    }

    /// The whole pack, unverified.
    pub fn as_bytes(&self) -> &'static [u8] {
        self.bytes
    }

    /// Distinguishes packs without reading them. It is not a cryptographic hash.
    pub fn get_fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn list_sections(&self) -> impl Iterator<Item = &'static str> {
        self.sections.iter().map(|entry| entry.name)
    }

    pub fn has_section(&self, name: &str) -> bool {
        self.find_section(name).is_some()
    }

    /// Returns `None` if the pack does not have `section`.
    pub fn read_record<T: Deserialize<'static>>(
        &self,
        section: Record<T>,
    ) -> Result<Option<T>, PackError> {
        if !self.has_section(section.0) {
            return Ok(None);
        }
        let region = self.open_region(section.0);
        match codec::decode(region.read_all()?) {
            Some(record) => Ok(Some(record)),
            None => Err(region.build_damage_error()),
        }
    }

    /// The list is empty if the pack does not have `section`.
    pub fn open_list<T: Deserialize<'static>>(
        &self,
        section: List<T>,
    ) -> Result<Records<T>, PackError> {
        Records::open(self.open_region(section.0))
    }

    /// The region is empty if the pack does not have `section`.
    pub fn open_blob(&self, section: Blob) -> Region {
        self.open_region(section.0)
    }

    /// Verifies every block now, rather than on first use.
    pub fn verify(&self) -> Result<(), PackError> {
        for name in self.list_sections() {
            self.open_region(name).read_all()?;
        }
        Ok(())
    }

    fn find_section(&self, name: &str) -> Option<&SectionEntry<'static>> {
        self.sections.iter().find(|entry| entry.name == name)
    }

    fn open_region(&self, section_name: &'static str) -> Region {
        let mut region = Region {
            body: Arc::clone(&self.body),
            section_name,
            start: 0,
            length: 0,
        };
        if let Some(entry) = self.find_section(section_name) {
            region.start = entry.start;
            region.length = entry.length;
        }
        region
    }
}

/// Returns the table at the start of `bytes`, and the bytes after it.
fn parse_table(header: &Header, bytes: &'static [u8]) -> Option<(Table<'static>, &'static [u8])> {
    let (table, remainder) = bytes.split_at_checked(header.table_length)?;
    if compute_checksum(table, 0) != header.table_checksum {
        return None;
    }
    Some((codec::decode(table)?, remainder))
}
