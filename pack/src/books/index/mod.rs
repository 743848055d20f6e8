//! A one-segment tantivy index, stored as one section of the pack for each of its files, and the loops that score its
//! postings. Those are here because this crate is always optimised for speed.

mod directory;
pub mod rank;
pub mod reader;
pub mod shortlist;
pub mod windows;
pub mod writer;
