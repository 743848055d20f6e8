//! The container: named sections behind a table, verified block by block as they are first read.
//!
//! ```text
//! header | table | a checksum per block | body
//! ```
//!
//! Opening reads only the header and the table, so its cost does not depend on the pack's size.

mod decoded;
mod error;
mod layout;
mod reader;
mod records;
mod region;
mod section;
#[cfg(test)]
mod tests;
mod writer;

pub use decoded::Decoded;
pub use error::PackError;
pub use layout::{MAGIC, SCHEMA_TAG, get_pack_length};
pub use reader::Pack;
pub use records::Records;
pub use region::Region;
pub use section::{Blob, List, Record};
pub use writer::PackWriter;
