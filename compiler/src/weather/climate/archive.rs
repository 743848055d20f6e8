//! Averages years of daily values from Open-Meteo's archive, which is a reanalysis and not a station's record.

use chrono::Datelike;
use dropbag_pack::weather::{Station, StationKind, convert_wind_speed};
use dropbag_values::units::{Speed, Temperature};
use dropbag_values::{ParseError, text};
use itertools::Itertools;

use super::monthly::{MONTH_LENGTHS, MonthlyMeans, interpolate_normals};
use super::normals::StationNormals;
use crate::service_reply::{has_any_key, parse_service_reply};
use crate::weather::open_meteo::{Columns, create_credit, parse_site};
use crate::weather::temperature::convert_temperature;

const MIN_YEARS: usize = 3;
const MIN_DAYS_PER_MONTH: usize = MIN_YEARS * 28;
const MILLIMETRES_PER_INCH: f64 = 25.4;
const SOURCE: &str =
    "Open-Meteo.com's archive (CC BY 4.0), a model and not a station; a wet day has 1 mm or more";

/// Returns true for the archive's data, and for its error report.
pub fn is_archive_reply(text: &str) -> bool {
    has_any_key(text, &["daily", "hourly", "reason"])
}

pub fn parse_archive(text: &str) -> Result<StationNormals, ParseError> {
    let reply = parse_service_reply(text)?;
    let site = parse_site(&reply)?;
    let columns = Columns::new(&reply, "daily");
    let dates = columns.parse_times()?;
    let mut months = [MonthlyMeans::default(); 12];
    for (month_index, means) in months.iter_mut().enumerate() {
        let row_indexes = dates
            .iter()
            .positions(|date| date.month0() as usize == month_index)
            .collect_vec();
        *means = average_month(&columns, &row_indexes, MONTH_LENGTHS[month_index]);
        if means.high.is_none() || means.low.is_none() {
            return Err(ParseError::new(
                format!(
                    "the file holds the weather of {}, not normals",
                    text::format_count(dates.len(), "day")
                ),
                format!(
                    "save temperature_2m_max and temperature_2m_min for at least {MIN_YEARS} whole years, and best 30"
                ),
            ));
        }
    }
    let place_name = reply["name"]
        .as_str()
        .map_or(site.coordinates.to_string(), text::clean_line);
    let year_bounds = dates.iter().map(Datelike::year).minmax().into_option();
    let station = Station {
        name: format!("Reanalysis at {place_name}"),
        site,
        years: year_bounds.map(|(first, last)| format!("{first}-{last}")),
        kind: StationKind::Reanalysis,
        credit: create_credit(SOURCE),
    };
    interpolate_normals(station, months)
}

fn average_month(columns: &Columns, row_indexes: &[usize], month_length: usize) -> MonthlyMeans {
    let average_column = |name, convert: fn(f64, &str) -> Option<f64>| {
        let values = row_indexes
            .iter()
            .filter_map(|&index| columns.get_cell(&[name], index, convert))
            .collect_vec();
        (values.len() >= MIN_DAYS_PER_MONTH)
            .then_some(values.iter().sum::<f64>() / values.len() as f64)
    };
    MonthlyMeans {
        high: average_column("temperature_2m_max", to_celsius).map(Temperature::from_celsius),
        low: average_column("temperature_2m_min", to_celsius).map(Temperature::from_celsius),
        dew_point: average_column("dew_point_2m_mean", to_celsius).map(Temperature::from_celsius),
        wind: average_column("wind_speed_10m_mean", to_metres_per_second)
            .map(Speed::from_metres_per_second),
        wet_days: average_column("precipitation_sum", to_wet_indicator)
            .map(|fraction| fraction * month_length as f64),
    }
}

fn to_celsius(degrees: f64, scale: &str) -> Option<f64> {
    Some(convert_temperature(degrees, scale)?.celsius())
}

fn to_metres_per_second(speed: f64, unit: &str) -> Option<f64> {
    Some(convert_wind_speed(speed, unit)?.metres_per_second())
}

/// Returns 1 for a day with 1 mm or more, and otherwise 0.
fn to_wet_indicator(depth: f64, unit: &str) -> Option<f64> {
    let millimetres = if unit == "inch" {
        depth * MILLIMETRES_PER_INCH
    } else {
        depth
    };
    Some(f64::from(millimetres >= 1.0))
}
