//! Reads `places/`. Each file's format is detected from its content.

use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::places::Place;
use dropbag_values::text::format_count;
use dropbag_values::units::{Dimension, Units};

use super::index::Places;
use super::{geocoder, geonames, table};
use crate::build::Build;
use crate::diagnostic::Diagnostic;
use crate::seed::decode_text;
use crate::sheet::{self, FileSettings, Sheet};

pub fn compile(build: &mut Build) -> Places {
    let elevation_units = build.profile.get_units(Dimension::Elevation);
    let settings = build.take_sheet_settings(SeedDirectory::Places, &table::LAYOUT);
    let files = build.read_directory(
        SeedDirectory::Places,
        sheet::EXTENSIONS,
        |file, diagnostics| {
            read_places(
                &file.name,
                &file.read_bytes()?,
                &settings.for_file(file),
                elevation_units,
                diagnostics,
            )
        },
    );
    let has_files = !files.is_empty();
    let mut places = Places::default();
    for (_, file_places) in files {
        for place in file_places {
            places.add_place(place);
        }
    }
    if has_files {
        let description = format_count(places.count_places(), "place name");
        build.add_summary(DirectorySummary::new(SeedDirectory::Places, description));
    }
    places.add_home(&build.profile);
    places
}

pub fn read_places(
    file: &str,
    bytes: &[u8],
    settings: &FileSettings,
    elevation_units: Units,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Place>, Diagnostic> {
    if !sheet::is_workbook(file) {
        let text = decode_text(bytes);
        if geonames::is_geonames(&text) {
            return geonames::read_geonames(file, &text, diagnostics);
        }
        if geocoder::is_geocoder_reply(&text) {
            return geocoder::read_geocoder_reply(&text)
                .map_err(|error| Diagnostic::from_parse_error(file, error).into_warning());
        }
    }
    let sheet = Sheet::from_bytes(
        file,
        bytes,
        &settings.list_headings(&table::LAYOUT),
        diagnostics,
    )?;
    Ok(
        sheet.parse_rows(&table::LAYOUT, settings, diagnostics, |row| {
            table::parse_place(row, elevation_units)
        }),
    )
}
