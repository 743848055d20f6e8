//! The header and the table, which the reader and the writer share.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::error::PackError;

pub const MAGIC: &[u8; 8] = b"DROPBAG\0";
/// Changes with the source code of the records. A pack is always rebuilt from its seed, so there are no migrations.
pub const SCHEMA_TAG: &str = concat!("dropbag-schema-", env!("DROPBAG_SCHEMA_HASH"));
/// One memory page, so verifying a read touches no page that the read would not.
pub const BLOCK_BYTES: usize = 4096;
pub const WORD_BYTES: usize = size_of::<u64>();
/// The magic number, the schema tag, and the three fields of [`Header`].
pub const HEADER_BYTES: usize = MAGIC.len() + SCHEMA_TAG.len() + 3 * WORD_BYTES;

pub struct Header {
    /// Includes the header.
    pub pack_length: usize,
    pub table_length: usize,
    pub table_checksum: u64,
}

impl Header {
    pub fn parse(bytes: &[u8]) -> Result<Self, PackError> {
        let damaged = PackError::Damaged { part: "header" };
        let Some(after_magic) = bytes.strip_prefix(MAGIC) else {
            return Err(damaged);
        };
        let Some(fields) = after_magic.strip_prefix(SCHEMA_TAG.as_bytes()) else {
            return Err(PackError::Incompatible {
                expected: SCHEMA_TAG,
            });
        };
        let ([pack_length, table_length, table_checksum, ..], _) = fields.as_chunks() else {
            return Err(damaged);
        };
        Ok(Self {
            pack_length: u64::from_le_bytes(*pack_length) as usize,
            table_length: u64::from_le_bytes(*table_length) as usize,
            table_checksum: u64::from_le_bytes(*table_checksum),
        })
    }

    pub fn write_to(&self, bytes: &mut Vec<u8>) {
        bytes.extend(MAGIC);
        bytes.extend(SCHEMA_TAG.as_bytes());
        for field in [
            self.pack_length as u64,
            self.table_length as u64,
            self.table_checksum,
        ] {
            bytes.extend(field.to_le_bytes());
        }
    }
}

/// If `bytes` starts with a whole pack of this schema, returns that pack's length.
pub fn get_pack_length(bytes: &[u8]) -> Option<usize> {
    let header = Header::parse(bytes).ok()?;
    let table = bytes
        .get(..header.pack_length)?
        .get(HEADER_BYTES..)?
        .get(..header.table_length)?;
    if compute_checksum(table, 0) != header.table_checksum {
        return None;
    }
    Some(header.pack_length)
}

#[derive(Serialize, Deserialize)]
pub struct Table<'a> {
    pub body_length: usize,
    /// Makes the table's checksum depend on the whole body.
    pub body_checksum: u64,
    #[serde(borrow)]
    pub sections: Vec<SectionEntry<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct SectionEntry<'a> {
    pub name: &'a str,
    pub start: usize,
    pub length: usize,
}

/// The seed is `block_index`, so that two swapped blocks are detected.
pub fn compute_checksum(bytes: &[u8], block_index: usize) -> u64 {
    xxh3_64_with_seed(bytes, block_index as u64)
}

/// Reads the little-endian `u64` at `index` of an array of them.
pub fn read_word(bytes: &[u8], index: usize) -> Option<u64> {
    let (words, _) = bytes.as_chunks();
    Some(u64::from_le_bytes(*words.get(index)?))
}
