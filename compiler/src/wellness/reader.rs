//! Selects the reader for each file in `wellness/`.

use std::io::BufRead;

use dropbag_values::time_zone::Tz;
use dropbag_values::units::Units;
use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

use super::apple_health::RecordCollector;
use super::sample::Sample;
use super::{json, table};
use crate::diagnostic::Diagnostic;
use crate::exports::apple_xml;
use crate::exports::archive::{self, FileContents, FileReader};
use crate::sheet::{self, FileSettings, Sheet};

#[derive(Default, Serialize, Deserialize)]
pub struct ParsedWellness {
    pub samples: Vec<Sample>,
    pub diagnostics: Vec<Diagnostic>,
    pub skipped_count: usize,
    unused_files: Vec<String>,
}

impl FileContents for ParsedWellness {
    fn from_unused_file(name: &str) -> Self {
        Self {
            unused_files: vec![name.to_owned()],
            ..Self::default()
        }
    }

    fn from_error(error: Diagnostic) -> Self {
        Self {
            diagnostics: vec![error.into_warning()],
            skipped_count: 1,
            ..Self::default()
        }
    }

    fn append(&mut self, other: Self) {
        self.samples.extend(other.samples);
        self.diagnostics.extend(other.diagnostics);
        self.skipped_count += other.skipped_count;
        self.unused_files.extend(other.unused_files);
    }

    fn get_unused_files(&self) -> &[String] {
        &self.unused_files
    }

    fn add_skipped_count(&mut self, count: usize) {
        self.skipped_count += count;
    }
}

#[derive(Debug)]
pub struct WellnessReader {
    pub zone: Tz,
    pub units: Units,
    pub file_settings: FileSettings,
}

impl FileReader for WellnessReader {
    type Contents = ParsedWellness;

    fn accepts_extension(&self, extension: &str) -> bool {
        sheet::EXTENSIONS.contains(&extension)
    }

    fn read_bytes(&self, name: &str, bytes: &[u8]) -> ParsedWellness {
        if archive::get_extension(name) != "json" {
            return self
                .read_table(name, bytes)
                .unwrap_or_else(ParsedWellness::from_error);
        }
        let (text, ..) = UTF_8.decode(bytes);
        match json::read_export(name, &text, self.zone) {
            Ok(samples) if samples.is_empty() && !json::is_fetched_file(&text) => {
                // Most other JSON files of an export are no tables.
                self.read_table(name, bytes)
                    .unwrap_or(ParsedWellness::from_unused_file(name))
            }
            Ok(samples) => ParsedWellness {
                samples,
                ..ParsedWellness::default()
            },
            Err(error) => ParsedWellness::from_error(error),
        }
    }

    fn read_xml(&self, name: &str, stream: &mut dyn BufRead) -> ParsedWellness {
        if !apple_xml::skip_prolog(stream) {
            return ParsedWellness::from_unused_file(name);
        }
        let mut records = RecordCollector::new(self.zone);
        let mut parsed =
            match apple_xml::visit_elements(name, stream, |element| records.add_element(element)) {
                Ok(()) => ParsedWellness::default(),
                Err(mut error) => {
                    error.problem.insert_str(0, "skipped: ");
                    ParsedWellness::from_error(error)
                }
            };
        parsed.samples = records.into_samples();
        parsed
    }
}

impl WellnessReader {
    fn read_table(&self, name: &str, bytes: &[u8]) -> Result<ParsedWellness, Diagnostic> {
        let mut parsed = ParsedWellness::default();
        let mut is_used = false;
        for grid in sheet::read_grids(name, bytes)? {
            let mut sheet_diagnostics = Vec::new();
            let sheet = Sheet::from_grid(
                name,
                grid,
                &table::EXPECTED_HEADINGS,
                &mut sheet_diagnostics,
            )?;
            if let Some(samples) = table::read_sheet(
                &sheet,
                &self.file_settings,
                self.units,
                &mut parsed.diagnostics,
            ) {
                is_used = true;
                parsed.samples.extend(samples);
                for diagnostic in sheet_diagnostics {
                    parsed.skipped_count += usize::from(diagnostic.is_error());
                    parsed.diagnostics.push(diagnostic.into_warning());
                }
            }
        }
        if !is_used {
            parsed.unused_files.push(name.to_owned());
        }
        Ok(parsed)
    }
}
