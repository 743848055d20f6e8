//! Reads `climate/`, and writes its records. Each file's format is detected from its content.

use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::places::Site;
use dropbag_pack::weather::{NORMAL_DAYS, STATIONS};
use dropbag_values::ParseError;
use dropbag_values::text::format_count;
use itertools::Itertools;

use super::merge::{FileNormals, merge_by_station};
use super::normals::{StationNormals, build_not_normals_error};
use super::table::{self, TableUnits};
use super::{archive, ncei, wmo};
use crate::build::Build;
use crate::diagnostic::Diagnostic;
use crate::seed::decode_text;
use crate::sheet::{self, FileSettings, Grid, Sheet, normalize_heading};

const MAX_NAMED_STATIONS: usize = 3;
/// The number of lines in which a format's marker is searched for.
const DETECTION_LINE_COUNT: usize = 60;
/// Météo-France's sheets have this extension.
const DATA_EXTENSION: &str = "data";

/// Returns the stations' sites, sorted by latitude.
pub fn compile(build: &mut Build) -> Vec<Site> {
    let stations = merge_by_station(read_climate_directory(build), &mut build.diagnostics);
    if !stations.is_empty() {
        let mut description = format_count(stations.len(), "station");
        if stations.len() <= MAX_NAMED_STATIONS {
            description += &format!(
                ": {}",
                stations
                    .iter()
                    .map(|normals| &normals.station.name)
                    .format("; ")
            );
        }
        build.add_summary(DirectorySummary::new(SeedDirectory::Climate, description));
    }
    build
        .pack
        .put_list(STATIONS, stations.iter().map(|normals| &normals.station));
    build.pack.put_list(
        NORMAL_DAYS,
        stations.iter().flat_map(|normals| &normals.days),
    );
    stations
        .iter()
        .map(|normals| normals.station.site)
        .collect()
}

pub fn list_station_sites(build: &mut Build) -> Vec<Site> {
    read_climate_directory(build)
        .iter()
        .map(|entry| entry.normals.station.site)
        .collect()
}

/// Fails unless `text` is a response of Open-Meteo's archive from which normals can be computed.
pub fn check_climate(text: &str) -> Result<(), ParseError> {
    archive::parse_archive(text)?;
    Ok(())
}

pub fn read_normals(
    file: &str,
    bytes: &[u8],
    settings: &FileSettings,
    units: TableUnits,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<StationNormals>, Diagnostic> {
    if !sheet::is_workbook(file) {
        let text = decode_text(bytes);
        if archive::is_archive_reply(&text) {
            let normals = archive::parse_archive(&text)
                .map_err(|error| Diagnostic::from_parse_error(file, error))?;
            return Ok(vec![normals]);
        }
    }
    for grid in sheet::read_grids(file, bytes)? {
        if has_marker(&grid, "parametercode") {
            return Ok(vec![wmo::read_wmo_sheet(file, grid.lines, diagnostics)?]);
        }
        if has_marker(&grid, "drybulb") {
            return Err(build_not_normals_error(file, "the hours of single years"));
        }
        if let Some(sheet) = table::transpose_month_columns(file, grid, settings, diagnostics)? {
            return table::read_table(sheet, settings, units, diagnostics);
        }
    }
    let sheet = Sheet::from_bytes(
        file,
        bytes,
        &settings.list_headings(&table::LAYOUT),
        diagnostics,
    )?;
    if ncei::is_ncei(&sheet) {
        return ncei::read_ncei(&sheet, diagnostics);
    }
    table::read_table(sheet, settings, units, diagnostics)
}

fn read_climate_directory(build: &mut Build) -> Vec<FileNormals> {
    let units = TableUnits::from_profile(&build.profile);
    let settings = build.take_sheet_settings(SeedDirectory::Climate, &table::LAYOUT);
    let extensions = [sheet::EXTENSIONS, &[DATA_EXTENSION]].concat();
    let files = build.read_directory(SeedDirectory::Climate, &extensions, |file, diagnostics| {
        read_normals(
            &file.name,
            &file.read_bytes()?,
            &settings.for_file(file),
            units,
            diagnostics,
        )
    });
    let mut entries = Vec::new();
    for (file, stations) in files {
        for normals in stations {
            entries.push(FileNormals {
                file: file.clone(),
                normals,
            });
        }
    }
    entries
}

/// Returns true if a cell near the top starts with the normalized heading `marker`.
fn has_marker(grid: &Grid, marker: &str) -> bool {
    let mut cells = grid
        .lines
        .iter()
        .take(DETECTION_LINE_COUNT)
        .flat_map(|line| line.get_filled_cells());
    cells.any(|cell| normalize_heading(cell).starts_with(marker))
}
