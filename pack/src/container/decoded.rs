//! A list that keeps its decoded records, for requests that read hundreds of them.

use std::sync::OnceLock;

use serde::Deserialize;

use super::error::PackError;
use super::records::{Records, find_partition_point};

/// Records are decoded this many at a time.
const CHUNK_LENGTH: usize = 16;

type Chunk<T> = OnceLock<Result<Vec<T>, PackError>>;

pub struct Decoded<T> {
    records: Records<T>,
    chunks: Box<[Chunk<T>]>,
}

impl<T: Deserialize<'static>> From<Records<T>> for Decoded<T> {
    fn from(records: Records<T>) -> Self {
        let chunk_count = records.len().div_ceil(CHUNK_LENGTH);
        let chunks = (0..chunk_count).map(|_| OnceLock::new()).collect();
        Self { records, chunks }
    }
}

impl<T: Deserialize<'static>> Decoded<T> {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// As [`Records::get`].
    pub fn get(&self, index: usize) -> Result<&T, PackError> {
        if index >= self.len() {
            return Err(self.records.build_damage_error());
        }
        let chunk_index = index / CHUNK_LENGTH;
        match self.chunks[chunk_index].get_or_init(|| self.decode_chunk(chunk_index)) {
            Ok(chunk) => Ok(&chunk[index % CHUNK_LENGTH]),
            Err(error) => Err(error.clone()),
        }
    }

    pub fn partition_point(
        &self,
        mut is_before: impl FnMut(&T) -> bool,
    ) -> Result<usize, PackError> {
        find_partition_point(self.len(), |index| Ok(is_before(self.get(index)?)))
    }

    fn decode_chunk(&self, chunk_index: usize) -> Result<Vec<T>, PackError> {
        let start = chunk_index * CHUNK_LENGTH;
        let end = self.len().min(start + CHUNK_LENGTH);
        (start..end).map(|index| self.records.get(index)).collect()
    }
}
