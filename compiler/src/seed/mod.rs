//! Finds and reads a seed's files.

mod discovery;
mod file;
mod file_names;

pub use discovery::{DirectoryFile, find_files, fingerprint_seed};
pub use file::{MANIFEST_FILE_NAME, MAX_FILE_BYTES, SeedFile, decode_text};
pub use file_names::{is_ignored_file, redact_email_addresses};
