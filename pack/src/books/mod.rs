//! Books, split into sections and chunks, with their search index.
//!
//! A chunk is a few whole sentences or table rows. Chunk ids count through the library in reading order, and are the
//! index's document ids. A passage of a response is a run of chunks.

pub mod index;
pub mod number_terms;
pub mod records;
pub mod stemmer;
pub mod stop_words;
pub mod words;
