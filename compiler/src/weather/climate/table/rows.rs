//! Reads a table that has a row for each month, or each day, of each station.

use std::collections::BTreeMap;
use std::path::Path;

use chrono::NaiveDate;
use dropbag_pack::places::Site;
use dropbag_pack::weather::{
    Credit, DAYS_IN_YEAR, LEAP_YEAR, NormalDay, Station, StationKind, get_day_index,
    parse_wind_speed,
};
use dropbag_values::ParseError;
use dropbag_values::dates::parse_international_month;
use dropbag_values::geo::Coordinates;
use dropbag_values::text::{clean_line, normalize_key};
use dropbag_values::units::{Height, Temperature, parse_number};

use super::headings::normalize_table;
use super::layout::LAYOUT;
use super::preamble::{Preamble, parse_preamble};
use super::units::TableUnits;
use crate::diagnostic::Diagnostic;
use crate::seed::redact_email_addresses;
use crate::sheet::{FileSettings, Row, Sheet};
use crate::weather::climate::metadata::{find_period, parse_degrees};
use crate::weather::climate::monthly::{MonthlyMeans, build_monthly_normals};
use crate::weather::climate::normals::{
    Resolution, SourceLine, StationNormals, check_station_count,
};

struct TableReader<'a> {
    /// The file's name, as it may be packed.
    public_name: String,
    settings: &'a FileSettings,
    units: TableUnits,
    preamble: Preamble,
    stations: BTreeMap<String, StationRows>,
    /// A row with no station belongs to the station above it.
    current_name: Option<String>,
}

struct StationRows {
    /// `None` if the station's first row is invalid.
    station: Option<Station>,
    line_number: usize,
    means: BTreeMap<RowDate, MonthlyMeans>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RowDate {
    month_index: usize,
    /// The index in the year, in a daily table.
    day_index: Option<usize>,
}

pub fn read_table(
    mut sheet: Sheet,
    settings: &FileSettings,
    mut units: TableUnits,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<StationNormals>, Diagnostic> {
    let heading_period = normalize_table(&mut sheet, settings, diagnostics);
    units.correct_temperature_scale(&sheet, settings, diagnostics);
    let mut preamble = parse_preamble(&sheet.preamble, units.elevation);
    preamble.period = heading_period
        .or(preamble.period)
        .or(find_period(&sheet.file));
    let mut reader = TableReader {
        public_name: clean_line(&redact_email_addresses(&sheet.file)),
        settings,
        units,
        preamble,
        stations: BTreeMap::new(),
        current_name: None,
    };
    sheet.parse_rows(&LAYOUT, settings, diagnostics, |row| reader.add_row(row));
    check_station_count(&sheet.file, reader.stations.len())?;
    // An invalid row would be reported again as a missing month.
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(Vec::new());
    }
    let mut stations = Vec::new();
    for rows in reader.stations.into_values() {
        let Some(station) = rows.station else {
            continue;
        };
        let line = SourceLine {
            file: &sheet.file,
            number: rows.line_number,
        };
        match build_normals(station, rows.means, line, diagnostics) {
            Ok(normals) => stations.push(normals),
            Err(error) => diagnostics.push(error),
        }
    }
    Ok(stations)
}

impl TableReader<'_> {
    fn add_row(&mut self, row: &mut Row) -> Option<()> {
        let name = row
            .get_text("station")
            .or(self.current_name.take())
            .unwrap_or_else(|| self.get_default_name());
        self.current_name = Some(name.clone());
        if !self.stations.contains_key(&name) {
            let station = self.parse_station(&name, row);
            self.stations.insert(
                name.clone(),
                StationRows {
                    station,
                    line_number: row.get_line_number(),
                    means: BTreeMap::new(),
                },
            );
        }
        let date = parse_row_date(row);
        let means = parse_means(row, self.units);
        let date = date?;
        let period = if date.day_index.is_some() {
            "day"
        } else {
            "month"
        };
        if self
            .stations
            .get_mut(&name)?
            .means
            .insert(date, means)
            .is_some()
        {
            row.report_error(
                period,
                ParseError::new(format!("{name} has this {period} twice"), "delete one"),
            );
        }
        Some(())
    }

    fn get_default_name(&self) -> String {
        match &self.preamble.name {
            Some(name) => name.clone(),
            None => Path::new(&self.public_name)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
        }
    }

    fn parse_station(&self, name: &str, row: &mut Row) -> Option<Station> {
        let latitude = parse_coordinate(row, "latitude").or(self.preamble.latitude);
        let longitude = parse_coordinate(row, "longitude").or(self.preamble.longitude);
        let elevation = row.parse_cell("elevation", |text| {
            Height::parse(text, self.units.elevation)
        });
        let kind = row.parse_cell("kind", parse_kind);
        let coordinates = match (latitude, longitude) {
            (Some(latitude), Some(longitude)) => Coordinates::new(latitude, longitude),
            _ => Err(ParseError::new(
                format!("{name} has no position"),
                format!(
                    "add the columns, or set defaults = {{ latitude = 51.48, longitude = -0.45 }} under [{}] in dropbag.toml",
                    self.settings.get_section()
                ),
            )),
        };
        let coordinates = coordinates
            .map_err(|error| row.report_error("latitude", error))
            .ok()?;
        Some(Station {
            name: name.to_owned(),
            site: Site {
                coordinates,
                elevation: elevation.or(self.preamble.elevation),
            },
            years: row.get_text("years").or(self.preamble.period.clone()),
            kind: kind.unwrap_or(StationKind::StationNormals),
            credit: Credit::new(row.get_text("source").unwrap_or(self.public_name.clone())),
        })
    }
}

fn build_normals(
    station: Station,
    means: BTreeMap<RowDate, MonthlyMeans>,
    line: SourceLine,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<StationNormals, Diagnostic> {
    // A table with one row per month is monthly, even if it gives each row a day.
    if means.len() <= 12 {
        let mut months = [MonthlyMeans::default(); 12];
        for (date, month) in means {
            months[date.month_index] = month;
        }
        return build_monthly_normals(station, months, line, diagnostics);
    }
    let mut days = vec![None; DAYS_IN_YEAR];
    for (
        date,
        MonthlyMeans {
            high,
            low,
            dew_point,
            wind,
            ..
        },
    ) in means
    {
        if let (Some(index), Some(high), Some(low)) = (date.day_index, high, low)
            && low <= high
        {
            days[index] = Some(NormalDay {
                dew_point,
                wind,
                ..NormalDay::from_extremes(high, low)
            });
        }
    }
    let mut normals = StationNormals {
        station,
        resolution: Resolution::Daily,
        days,
    };
    normals.complete_year(line, diagnostics);
    Ok(normals)
}

fn parse_row_date(row: &mut Row) -> Option<RowDate> {
    let month = row.parse_cell("month", parse_month)?;
    let day_index = row.parse_cell("day", |text| {
        match NaiveDate::from_ymd_opt(LEAP_YEAR, month, text.parse().unwrap_or(0)) {
            Some(date) => Ok(get_day_index(date)),
            None => Err(ParseError::invalid_value(
                text,
                "a day of that month",
                "write 1 to 31",
            )),
        }
    });
    Some(RowDate {
        month_index: month as usize - 1,
        day_index,
    })
}

fn parse_means(row: &mut Row, units: TableUnits) -> MonthlyMeans {
    let parse_temperature = |text: &str| Temperature::parse(text, units.temperature);
    MonthlyMeans {
        high: row.parse_cell("high", parse_temperature),
        low: row.parse_cell("low", parse_temperature),
        dew_point: row.parse_cell("dew_point", parse_temperature),
        wind: row.parse_cell("wind", |text| parse_wind_speed(text, units.wind)),
        wet_days: row.parse_cell("wet_days", parse_wet_days),
    }
}

/// Ignores the unit of a heading like "Latitude (°)". A comma is always a decimal mark, as degrees have no thousands.
fn parse_coordinate(row: &mut Row, key: &str) -> Option<f64> {
    parse_degrees(&row.get_text(key)?)
        .map_err(|error| row.report_invalid_cell(key, error))
        .ok()
}

fn parse_month(text: &str) -> Result<u32, ParseError> {
    if let Some(month) = parse_international_month(text) {
        return Ok(month);
    }
    match parse_number(text) {
        Some(number @ 1.0..=12.0) if number.fract() == 0.0 => Ok(number as u32),
        _ => Err(ParseError::invalid_value(
            text,
            "a month",
            "write 1 to 12, or January to December",
        )),
    }
}

fn parse_wet_days(text: &str) -> Result<f64, ParseError> {
    // Météo-France writes zero as a full stop.
    if text == "." {
        return Ok(0.0);
    }
    match parse_number(text.trim_end_matches("days").trim_end()) {
        Some(days @ 0.0..=31.0) => Ok(days),
        _ => Err(ParseError::invalid_value(
            text,
            "a number of days in a month",
            "write 0 to 31",
        )),
    }
}

fn parse_kind(text: &str) -> Result<StationKind, ParseError> {
    match normalize_key(text).as_str() {
        "station" | "normals" | "station_normals" => Ok(StationKind::StationNormals),
        "reanalysis" => Ok(StationKind::Reanalysis),
        _ => Err(ParseError::invalid_value(
            text,
            "a kind of climate",
            "write station or reanalysis",
        )),
    }
}
