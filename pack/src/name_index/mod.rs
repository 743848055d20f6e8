//! An index of names: races, places or a table's rows. This module stores it; the server searches it.

mod entry;
mod layout;
mod numbers;
mod reader;
mod tokenizer;
mod writer;

pub use entry::NameEntry;
pub use layout::Term;
pub use numbers::{NumberPhrase, parse_number_phrase, replace_number_words};
pub use reader::{Field, IndexedName, NameIndex, NameToken};
pub use tokenizer::{is_ordinal, is_stop_word, parse_year, spell_with_digraphs, tokenize_name};
pub use writer::build_name_index;
