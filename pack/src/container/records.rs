//! Reads a list section: the record count, the offset of each record and of the end, then the records.

use std::marker::PhantomData;

use serde::Deserialize;

use super::error::PackError;
use super::layout::{WORD_BYTES, read_word};
use super::region::Region;
use crate::codec;

pub struct Records<T> {
    region: Region,
    count: usize,
    record_type: PhantomData<fn() -> T>,
}

impl<T: Deserialize<'static>> Records<T> {
    pub(super) fn open(region: Region) -> Result<Self, PackError> {
        let mut count = 0;
        if !region.is_empty() {
            count = read_word(region.read(0..WORD_BYTES)?, 0).unwrap_or(0) as usize;
        }
        if count > region.len() / WORD_BYTES {
            return Err(region.build_damage_error());
        }
        Ok(Self {
            region,
            count,
            record_type: PhantomData,
        })
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Indexes come from the pack itself, so an `index` that is out of bounds is reported as damage.
    pub fn get(&self, index: usize) -> Result<T, PackError> {
        if index >= self.count {
            return Err(self.build_damage_error());
        }
        let offsets = self
            .region
            .read((index + 1) * WORD_BYTES..(index + 3) * WORD_BYTES)?;
        let (Some(start), Some(end)) = (read_word(offsets, 0), read_word(offsets, 1)) else {
            return Err(self.build_damage_error());
        };
        let bytes = self.region.read(start as usize..end as usize)?;
        codec::decode(bytes).ok_or(self.build_damage_error())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Result<T, PackError>> + '_ {
        (0..self.count).map(|index| self.get(index))
    }

    /// Like [`slice::partition_point`]. It decodes only the records that the search visits.
    pub fn partition_point(
        &self,
        mut is_before: impl FnMut(&T) -> bool,
    ) -> Result<usize, PackError> {
        find_partition_point(self.count, |index| Ok(is_before(&self.get(index)?)))
    }

    pub(super) fn build_damage_error(&self) -> PackError {
        self.region.build_damage_error()
    }
}

pub(super) fn find_partition_point(
    count: usize,
    mut is_before: impl FnMut(usize) -> Result<bool, PackError>,
) -> Result<usize, PackError> {
    let mut low = 0;
    let mut high = count;
    while low < high {
        let middle = low.midpoint(high);
        if is_before(middle)? {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Ok(low)
}
