//! Reads a WMO single-station sheet: a header record, and then a block of monthly rows for each parameter.

use dropbag_pack::places::Site;
use dropbag_pack::weather::{Credit, Station, StationKind, convert_wind_speed, humidity};
use dropbag_values::ParseError;
use dropbag_values::geo::Coordinates;
use dropbag_values::text::{clean_line, normalize_key};
use dropbag_values::units::{Distance, Temperature, parse_number};

use super::metadata::{find_period, parse_degrees};
use super::monthly::{MonthlyMeans, build_monthly_normals};
use super::normals::{SourceLine, StationNormals};
use crate::diagnostic::Diagnostic;
use crate::sheet::{Line, is_unknown};
use crate::weather::temperature::convert_temperature;

const CALCULATION_COLUMN: usize = 2;
const JANUARY_COLUMN: usize = 4;
/// Values up to this mark a missing month.
const MISSING_VALUE: f64 = -99.0;
const MIN_ELEVATION_METRES: f64 = -450.0;

/// The WMO's codes.
#[derive(Clone, Copy)]
enum Parameter {
    WetDays = 2,
    High = 3,
    Low = 4,
    VapourPressure = 7,
    Wind = 34,
    DewPoint = 39,
}

pub fn read_wmo_sheet(
    file: &str,
    mut lines: Vec<Line>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<StationNormals, Diagnostic> {
    remove_left_margin(&mut lines);
    let position_line =
        find_position_line(&lines).ok_or_else(|| build_missing_field_error(file, "Latitude"))?;
    let station = parse_station(file, &lines, position_line)?;

    let mut read_values = |parameter| read_parameter(file, &lines, parameter, diagnostics);
    let wet_days = read_values(Parameter::WetDays);
    let highs = read_values(Parameter::High);
    let lows = read_values(Parameter::Low);
    let vapour_pressures = read_values(Parameter::VapourPressure);
    let winds = read_values(Parameter::Wind);
    let dew_points = read_values(Parameter::DewPoint);
    let months = std::array::from_fn(|index| MonthlyMeans {
        high: highs[index].and_then(from_celsius),
        low: lows[index].and_then(from_celsius),
        dew_point: dew_points[index]
            .and_then(from_celsius)
            .or(vapour_pressures[index].and_then(humidity::convert_vapour_pressure)),
        wind: winds[index].and_then(|speed| convert_wind_speed(speed, "m/s")),
        wet_days: wet_days[index].filter(|days| (0.0..=31.0).contains(days)),
    });
    build_monthly_normals(
        station,
        months,
        SourceLine {
            file,
            number: position_line.number,
        },
        diagnostics,
    )
}

fn from_celsius(degrees: f64) -> Option<Temperature> {
    convert_temperature(degrees, "C")
}

/// A spreadsheet may have moved the whole sheet to the right.
fn remove_left_margin(lines: &mut [Line]) {
    let indents = lines
        .iter()
        .filter_map(|line| line.cells.iter().position(|cell| !cell.is_empty()));
    let margin = indents.min().unwrap_or(0);
    for line in lines {
        line.cells.drain(..margin.min(line.cells.len()));
    }
}

fn has_label(line: &Line, column: usize, label: &str) -> bool {
    normalize_key(line.get_cell(column)) == label
}

fn find_position_line(lines: &[Line]) -> Option<&Line> {
    let heading_index = lines
        .iter()
        .position(|line| has_label(line, 1, "latitude"))?;
    lines.get(heading_index + 1)
}

fn build_missing_field_error(file: &str, field: &str) -> Diagnostic {
    Diagnostic::error(
        file,
        format!("the sheet has no {field}"),
        "save the WMO's sheet whole",
    )
}

fn parse_station(file: &str, lines: &[Line], position_line: &Line) -> Result<Station, Diagnostic> {
    let Some(name_index) = lines
        .iter()
        .position(|line| has_label(line, 0, "station_name"))
    else {
        return Err(build_missing_field_error(file, "Station_Name"));
    };
    let site = parse_site(position_line).map_err(|error| {
        Diagnostic::from_parse_error(file, error).with_line(position_line.number)
    })?;
    Ok(Station {
        name: clean_line(&lines[name_index].get_cell(1).replace('_', " ")),
        site,
        years: lines[..name_index]
            .iter()
            .find_map(|title| find_period(&title.cells.join(" "))),
        kind: StationKind::StationNormals,
        credit: Credit::new("WMO climate normals; a wet day has 1 mm or more"),
    })
}

fn parse_site(line: &Line) -> Result<Site, ParseError> {
    let elevation = parse_number(line.get_cell(3)).filter(|&metres| metres > MIN_ELEVATION_METRES);
    Ok(Site {
        coordinates: Coordinates::new(
            parse_degrees(line.get_cell(1))?,
            parse_degrees(line.get_cell(2))?,
        )?,
        elevation: elevation.map(Distance::from_metres),
    })
}

fn read_parameter(
    file: &str,
    lines: &[Line],
    parameter: Parameter,
    diagnostics: &mut Vec<Diagnostic>,
) -> [Option<f64>; 12] {
    let mut values = [None; 12];
    let Some(line) = find_mean_line(lines, parameter) else {
        return values;
    };
    for (month_index, value) in values.iter_mut().enumerate() {
        let cell = line.get_cell(JANUARY_COLUMN + month_index);
        match parse_number(cell) {
            Some(number) if number > MISSING_VALUE => *value = Some(number),
            None if !is_unknown(cell) => {
                let error = ParseError::invalid_value(
                    cell,
                    "a number",
                    "write it like 12.5, or leave it empty",
                );
                diagnostics.push(Diagnostic::from_parse_error(file, error).with_line(line.number));
            }
            _ => {}
        }
    }
    values
}

/// Returns the row of means or counts. The code is read from the top of each block, because rows may omit it.
fn find_mean_line(lines: &[Line], parameter: Parameter) -> Option<&Line> {
    for block in lines
        .split(|line| has_label(line, 0, "parameter_code"))
        .skip(1)
    {
        let Some((code_line, rows)) = block.split_first() else {
            continue;
        };
        if parse_number(code_line.get_cell(0)) != Some(f64::from(parameter as u8)) {
            continue;
        }
        for row in rows {
            if matches!(
                normalize_key(row.get_cell(CALCULATION_COLUMN)).as_str(),
                "mean" | "count" | "sum"
            ) {
                return Some(row);
            }
        }
    }
    None
}
