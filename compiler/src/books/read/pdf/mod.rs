//! Reads a PDF.
//!
//! pdf-inspector gives the text and its positions. Its own markdown interleaves columns and merges table rows, so
//! pages are laid out here.

mod drawings;
mod extents;
mod grid;
mod items;
mod layout;
mod overprint;
mod page;
mod pages;
mod rows;
mod ruled_table;
mod rules;
mod style;
mod table;
mod text_line;

pub use pages::read_pdf;
