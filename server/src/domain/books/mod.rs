//! Searching and reading books.
//!
//! A search resolves its [`words`] to a weighted [`query`], takes a [`shortlist`] of clusters of chunks, [`rank`]s the
//! chunks around them, and spends its word budget on a [`selection`] of the best.

mod feedback;
#[cfg(test)]
mod fixture;
pub mod names;
pub mod passage;
pub mod query;
pub mod read;
pub mod search;
mod selection;
mod term_lookup;
pub mod words;
