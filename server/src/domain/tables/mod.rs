//! Queries over a seed's own tables. Rows are identified by their indexes.

pub mod aggregate;
pub mod filter;
pub mod latest;
pub mod lookup;
pub mod sort;
pub mod window;
