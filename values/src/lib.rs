//! Parses and formats values as people write them. A cell, a manifest key and a tool's argument all use these parsers.
//!
//! This crate does no IO and has no clock.

pub mod dates;
mod error;
pub mod flag;
pub mod geo;
pub mod relative_dates;
pub mod sport;
pub mod text;
pub mod time_zone;
pub mod typo;
pub mod units;

pub use error::ParseError;
