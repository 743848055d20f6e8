//! A seed's own tables, and the examples that are made of them.

mod declarations;
mod examples;
mod tools;

use crate::seed::Seed;

/// Whether the sealed executable holds this text anywhere.
fn is_packed(seed: &Seed, text: &str) -> bool {
    memchr::memmem::find(&std::fs::read(seed.seal()).unwrap(), text.as_bytes()).is_some()
}
