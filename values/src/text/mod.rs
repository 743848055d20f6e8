//! Users' text: cleaning it, comparing it, and writing it into messages.

mod clean;
mod format;
mod keys;
mod number_words;

pub use clean::{clean_line, clean_text, has_control_bytes};
pub use format::{format_count, join_limited, quote_text, truncate_text};
pub use keys::{find_nearest_name, fold_to_ascii, normalize_key, suggest_name};
pub use number_words::{parse_number_word, parse_ordinal};
