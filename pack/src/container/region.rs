//! Reads ranges of a pack's body, verifying each block on first use.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::error::PackError;
use super::layout::{BLOCK_BYTES, compute_checksum, read_word};

pub(super) struct Body {
    bytes: &'static [u8],
    checksums: &'static [u8],
    /// One bit for each block whose checksum has matched.
    verified_blocks: Box<[AtomicU64]>,
}

impl Body {
    pub fn new(bytes: &'static [u8], checksums: &'static [u8]) -> Self {
        let word_count = bytes.len().div_ceil(BLOCK_BYTES).div_ceil(64);
        let verified_blocks = (0..word_count).map(|_| AtomicU64::new(0)).collect();
        Self {
            bytes,
            checksums,
            verified_blocks,
        }
    }

    /// Returns `None` if `range` is out of bounds or has a damaged block.
    fn read(&self, range: Range<usize>) -> Option<&'static [u8]> {
        let bytes = self.bytes.get(range.clone())?;
        for block_index in range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES) {
            if !self.verify_block(block_index) {
                return None;
            }
        }
        Some(bytes)
    }

    fn verify_block(&self, block_index: usize) -> bool {
        let flags = &self.verified_blocks[block_index / 64];
        let flag = 1 << (block_index % 64);
        if flags.load(Ordering::Relaxed) & flag != 0 {
            return true;
        }
        let block = self
            .bytes
            .chunks(BLOCK_BYTES)
            .nth(block_index)
            .unwrap_or_default();
        if read_word(self.checksums, block_index) != Some(compute_checksum(block, block_index)) {
            return false;
        }
        flags.fetch_or(flag, Ordering::Relaxed);
        true
    }
}

/// An unread part of a pack. Only the bytes that are requested are verified and paged in.
#[derive(Clone)]
pub struct Region {
    pub(super) body: Arc<Body>,
    pub(super) section_name: &'static str,
    pub(super) start: usize,
    pub(super) length: usize,
}

impl Region {
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn read(&self, range: Range<usize>) -> Result<&'static [u8], PackError> {
        self.body
            .read(self.to_body_range(range)?)
            .ok_or(self.build_damage_error())
    }

    pub fn read_all(&self) -> Result<&'static [u8], PackError> {
        self.read(0..self.length)
    }

    pub fn slice(&self, range: Range<usize>) -> Result<Self, PackError> {
        let range = self.to_body_range(range)?;
        Ok(Self {
            start: range.start,
            length: range.len(),
            ..self.clone()
        })
    }

    /// Also the error for bytes that match their checksum, but cannot be decoded.
    pub fn build_damage_error(&self) -> PackError {
        PackError::Damaged {
            part: self.section_name,
        }
    }

    fn to_body_range(&self, range: Range<usize>) -> Result<Range<usize>, PackError> {
        if range.start > range.end || range.end > self.length {
            return Err(self.build_damage_error());
        }
        Ok(self.start.saturating_add(range.start)..self.start.saturating_add(range.end))
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} bytes of {}", self.length, self.section_name)
    }
}
