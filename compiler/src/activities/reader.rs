//! Selects the reader for each file in `activities/`.

use std::io::BufRead;

use dropbag_values::time_zone::Tz;
use encoding_rs::UTF_8;

use super::entry::SourceFormat;
use super::parsed::ParsedActivities;
use super::table::settings::TableSettings;
use super::{apple_health, json, recordings, table};
use crate::exports::archive::{self, FileReader};
use crate::{sheet, wellness};

#[derive(Debug)]
pub struct ActivityReader {
    pub zone: Tz,
    pub table_settings: TableSettings,
}

impl FileReader for ActivityReader {
    type Contents = ParsedActivities;

    fn accepts_extension(&self, extension: &str) -> bool {
        matches!(
            extension,
            "fit" | "gpx" | "tcx" | "json" | "csv" | "tsv" | "txt"
        ) || sheet::is_workbook(&format!(".{extension}"))
    }

    fn read_bytes(&self, name: &str, bytes: &[u8]) -> ParsedActivities {
        let parsed = match archive::get_extension(name).as_str() {
            "fit" => recordings::read_recording(SourceFormat::Fit, name, bytes),
            "gpx" => recordings::read_recording(SourceFormat::Gpx, name, bytes),
            "tcx" => recordings::read_recording(SourceFormat::Tcx, name, bytes),
            "json" => self.read_json(name, &UTF_8.decode(bytes).0),
            _ => table::read_table(name, bytes, &self.table_settings),
        };
        set_source_file(parsed, name)
    }

    fn read_xml(&self, name: &str, stream: &mut dyn BufRead) -> ParsedActivities {
        set_source_file(apple_health::read_export(name, stream, self.zone), name)
    }
}

impl ActivityReader {
    fn read_json(&self, name: &str, text: &str) -> ParsedActivities {
        let parsed = json::read_json(name, text);
        if parsed.unused_files.is_empty() {
            return parsed;
        }
        match wellness::json::read_export(name, text, self.zone) {
            Ok(samples) if samples.is_empty() => parsed,
            Ok(wellness_samples) => ParsedActivities {
                wellness_samples,
                ..ParsedActivities::default()
            },
            Err(error) => ParsedActivities {
                diagnostics: vec![error.into_warning()],
                ..ParsedActivities::default()
            },
        }
    }
}

fn set_source_file(mut parsed: ParsedActivities, name: &str) -> ParsedActivities {
    for entry in &mut parsed.entries {
        name.clone_into(&mut entry.provenance.file);
    }
    parsed
}
