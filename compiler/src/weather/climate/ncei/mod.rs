//! Reads NOAA NCEI's daily, monthly and hourly normals, in the layouts of 1981-2010 and of 1991-2020.

mod columns;
mod station;

use std::collections::BTreeMap;

use self::columns::Columns;
use self::station::{StationReader, get_temperature_column};
use super::normals::{Resolution, StationNormals, build_not_normals_error, check_station_count};
use crate::diagnostic::Diagnostic;
use crate::sheet::{Line, Sheet};

/// Returns true for normals, and for observations that could be mistaken for them.
pub fn is_ncei(sheet: &Sheet) -> bool {
    let columns = Columns::new(sheet);
    columns.has_column("station") && columns.has_column("date")
}

pub fn read_ncei(
    sheet: &Sheet,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<StationNormals>, Diagnostic> {
    let columns = Columns::new(sheet);
    let resolution =
        detect_resolution(&columns).map_err(|error| error.with_line(sheet.header.number))?;
    if sheet.rows.is_empty() {
        return Err(Diagnostic::error(
            &sheet.file,
            "the file has no rows",
            "download it again",
        ));
    }
    let mut rows_by_station: BTreeMap<&str, Vec<&Line>> = BTreeMap::new();
    for row in &sheet.rows {
        rows_by_station
            .entry(columns.get_text(row, "station"))
            .or_default()
            .push(row);
    }
    check_station_count(&sheet.file, rows_by_station.len())?;
    let mut stations = Vec::new();
    for rows in rows_by_station.values() {
        let reader = StationReader::new(&columns, rows, resolution, diagnostics);
        stations.extend(reader.read_normals(diagnostics)?);
    }
    Ok(stations)
}

fn detect_resolution(columns: &Columns) -> Result<Resolution, Diagnostic> {
    for resolution in [Resolution::Daily, Resolution::Monthly, Resolution::Hourly] {
        if columns.has_column(get_temperature_column(resolution)) {
            return Ok(resolution);
        }
    }
    if columns.has_any_normal() {
        let hint = "use a station that has TMAX and TMIN";
        return Err(Diagnostic::error(
            columns.file,
            "these normals have no highs and lows",
            hint,
        ));
    }
    Err(build_not_normals_error(columns.file, "observations"))
}
