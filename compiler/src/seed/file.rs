//! One file of a seed.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::file_names::{redact_account_name, redact_email_addresses};
use crate::diagnostic::Diagnostic;

pub const MANIFEST_FILE_NAME: &str = "dropbag.toml";
/// Applies to a file that is read whole. Archives are streamed, and have their own limits.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone)]
pub struct SeedFile {
    /// Relative to the seed directory, with forward slashes on every system.
    pub name: String,
    pub path: PathBuf,
    pub size: u64,
    /// For a name like "x (1).csv" or "x copy.csv", the `name` of "x.csv" if that exists.
    pub original_name: Option<String>,
}

impl SeedFile {
    pub fn from_path(root: &Path, path: PathBuf) -> Self {
        let relative_path = path.strip_prefix(root).unwrap_or(&path);
        let name = relative_path
            .iter()
            .map(|part| part.to_string_lossy())
            .join("/");
        Self {
            // macOS stores accented letters in file names decomposed; other systems do not.
            name: name.nfc().collect(),
            size: path.metadata().map_or(0, |metadata| metadata.len()),
            path,
            original_name: None,
        }
    }

    /// The file name without its directories and its last extension.
    pub fn stem(&self) -> &str {
        let stem = Path::new(&self.name).file_stem().unwrap_or_default();
        stem.to_str().unwrap_or_default()
    }

    /// The last extension, in lower case.
    pub fn extension(&self) -> String {
        let extension = Path::new(&self.name).extension().unwrap_or_default();
        extension.to_string_lossy().to_lowercase()
    }

    /// The form of `name` that may be packed. Vendors put the account's e-mail address in file names.
    pub fn get_public_name(&self) -> String {
        dropbag_values::text::clean_line(&redact_email_addresses(&redact_account_name(&self.name)))
    }

    pub fn is_copy(&self) -> bool {
        self.original_name.is_some()
    }

    pub fn open(&self) -> Result<File, Diagnostic> {
        File::open(&self.path).map_err(|error| self.build_io_diagnostic(&error))
    }

    pub fn read_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        if self.size > MAX_FILE_BYTES {
            let problem = format!(
                "the file has {} MB; the limit is {} MB",
                self.size >> 20,
                MAX_FILE_BYTES >> 20
            );
            return Err(self.build_error(problem, "split it, or remove it from the seed"));
        }
        let mut bytes = Vec::with_capacity(self.size as usize);
        match self.open()?.take(MAX_FILE_BYTES).read_to_end(&mut bytes) {
            Ok(_) => Ok(bytes),
            Err(error) => Err(self.build_io_diagnostic(&error)),
        }
    }

    pub fn read_text(&self) -> Result<String, Diagnostic> {
        Ok(decode_text(&self.read_bytes()?))
    }

    pub fn build_error(&self, problem: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
        Diagnostic::error(&self.name, problem, hint)
    }

    pub fn build_warning(&self, problem: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(&self.name, problem, hint)
    }

    pub fn build_io_diagnostic(&self, error: &io::Error) -> Diagnostic {
        self.build_error(
            format!("cannot be read: {error}"),
            "check that it exists and that you may read it",
        )
    }
}

/// Decodes text in any encoding. CRLF becomes LF, so that a Windows checkout gives the same pack.
pub fn decode_text(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, ..) = detector
        .guess(select_domain_hint(bytes), Utf8Detection::Allow)
        .decode(bytes);
    text.replace("\r\n", "\n")
}

/// Returns a top-level domain that favours Windows-1252, if `bytes` are too little evidence: "£5" is "Ł5" in Polish.
fn select_domain_hint(bytes: &[u8]) -> Option<&'static [u8]> {
    const MIN_DISTINCT_BYTE_COUNT: usize = 3;
    let distinct_bytes = bytes.iter().filter(|byte| !byte.is_ascii()).unique();
    let has_evidence =
        distinct_bytes.take(MIN_DISTINCT_BYTE_COUNT).count() == MIN_DISTINCT_BYTE_COUNT;
    if has_evidence { None } else { Some(b"uk") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unicode_and_windows_1252_are_decoded() {
        let utf16: Vec<u8> = "\u{feff}Tromsø café"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [
            "Tromsø café".as_bytes(),
            "\u{feff}Tromsø café".as_bytes(),
            b"Troms\xf8 caf\xe9",
            &utf16,
        ] {
            assert_eq!(decode_text(bytes), "Tromsø café");
        }
    }

    #[test]
    fn windows_1252_with_few_non_ascii_characters_is_decoded() {
        for cell in ["£5", "é", "½ ", "°C", "Tromsø", "Liège", "µg", "£5 or €6"] {
            for text in [cell.to_owned(), format!("name,notes\nHill Race,{cell}\n")] {
                let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(&text);
                assert_eq!(decode_text(&bytes), text);
            }
        }
    }

    #[test]
    fn windows_1250_is_decoded() {
        let bytes = b"Bieg Niepodleg\xb3o\x9cci, Bia\xb3ystok\r\nDziesi\xb9tka, Wroc\xb3aw";
        assert_eq!(
            decode_text(bytes),
            "Bieg Niepodległości, Białystok\nDziesiątka, Wrocław"
        );
    }
}
