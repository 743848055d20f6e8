//! What dropbag's compiler writes and its server reads: the container, the records in it, and their units.
//!
//! This crate does no IO and has no clock.

pub mod codec;
pub mod container;
pub mod contents;
pub mod profile;

pub mod activities;
pub mod athlete;
pub mod books;
pub mod name_index;
pub mod places;
pub mod plan;
pub mod races;
pub mod rides;
pub mod tables;
pub mod triathlon;
pub mod weather;
pub mod wellness;

pub use container::{Blob, Decoded, List, Pack, PackError, PackWriter, Record, Records, Region};
