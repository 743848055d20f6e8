//! Books, from their files to responses.

mod pdf;
mod pdf_tables;
mod search;
