//! The one module that knows how a record becomes bytes.

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};

/// Other crates read the legacy layout too, so bincode can be replaced.
fn get_config() -> impl Config {
    config::legacy().with_limit::<{ 1 << 30 }>()
}

/// Appends a record to `bytes`.
pub fn encode(record: &impl Serialize, bytes: &mut Vec<u8>) {
    // Writing to a Vec fails only for a type that bincode does not support, whatever the input.
    bincode::serde::encode_into_std_write(record, bytes, get_config())
        .expect("records have a fixed shape");
}

/// Reads a record, which may borrow its text from `bytes`.
pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    bincode::serde::borrow_decode_from_slice(bytes, get_config())
        .ok()
        .map(|(record, _)| record)
}
