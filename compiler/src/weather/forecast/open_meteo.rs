//! Reads Open-Meteo's hourly and daily forecasts.

use dropbag_pack::weather::{
    Chance, ForecastHour, HOUR_SECONDS, Reading, convert_wind_speed, humidity,
};
use dropbag_values::ParseError;
use serde_json::Value;

use super::periods::{HOUR_OF_HIGH, HOUR_OF_LOW, Period, build_hour_series};
use super::saved::{SavedForecast, parse_timestamp};
use crate::weather::open_meteo::{Columns, create_credit, parse_site};
use crate::weather::temperature::convert_temperature;

const WEATHER_CODE: &[&str] = &["weather_code", "weathercode"];

/// A day is a morning that contains its low, and an afternoon that contains its high.
struct HalfDay {
    temperature_column: &'static str,
    start_hour: i64,
    extreme_hour: i64,
}

const HALF_DAYS: [HalfDay; 2] = [
    HalfDay {
        temperature_column: "temperature_2m_min",
        start_hour: 0,
        extreme_hour: HOUR_OF_LOW,
    },
    HalfDay {
        temperature_column: "temperature_2m_max",
        start_hour: 12,
        extreme_hour: HOUR_OF_HIGH,
    },
];

pub fn parse_forecast(reply: &Value) -> Result<SavedForecast, ParseError> {
    let Some(fetched_at) = parse_timestamp(&reply["fetched_at"]) else {
        let hint = r#"add when it was fetched, like "fetched_at": "2027-05-28T06:00:00-05:00", or use `dropbag fetch`"#;
        return Err(ParseError::new(
            "Open-Meteo's reply does not say how old it is",
            hint,
        ));
    };
    let mut periods = Vec::new();
    let hourly = Columns::new(reply, "hourly");
    if hourly.has_column("temperature_2m") {
        for (row_index, start) in list_row_starts(&hourly)?.into_iter().enumerate() {
            periods.extend(parse_hour(&hourly, row_index, start));
        }
    } else {
        let daily = Columns::new(reply, "daily");
        for (row_index, midnight) in list_row_starts(&daily)?.into_iter().enumerate() {
            for half_day in &HALF_DAYS {
                periods.extend(parse_half_day(&daily, row_index, midnight, half_day));
            }
        }
    }
    Ok(SavedForecast {
        credit: create_credit("Open-Meteo.com (CC BY 4.0)"),
        site: parse_site(reply)?,
        issued: fetched_at.timestamp(),
        is_fallback: reply["fallback"] == true,
        series: build_hour_series(periods)?,
    })
}

/// Returns Unix seconds.
fn list_row_starts(columns: &Columns) -> Result<Vec<i64>, ParseError> {
    let times = columns.parse_times()?.into_iter();
    Ok(times
        .map(|time| (time - columns.utc_offset).and_utc().timestamp())
        .collect())
}

fn parse_hour(columns: &Columns, row_index: usize, start: i64) -> Option<Period> {
    let temperature = columns.get_cell(&["temperature_2m"], row_index, convert_temperature)?;
    let mut dew_point = columns.get_cell(
        &["dew_point_2m", "dewpoint_2m"],
        row_index,
        convert_temperature,
    );
    if dew_point.is_none() {
        let names = ["relative_humidity_2m", "relativehumidity_2m"];
        dew_point = columns.get_cell(&names, row_index, |percent, _| {
            humidity::get_dew_point(temperature, percent)
        });
    }
    let wind = columns.get_cell(
        &["wind_speed_10m", "windspeed_10m"],
        row_index,
        convert_wind_speed,
    );
    let weather = ForecastHour {
        reading: Reading {
            temperature,
            dew_point,
            wind,
        },
        // A row's probability is for the preceding hour.
        rain_chance: columns.get_cell(
            &["precipitation_probability"],
            row_index + 1,
            convert_chance,
        ),
        sky: columns.get_cell(WEATHER_CODE, row_index, describe_weather_code),
    };
    Some(Period {
        start,
        end: start + HOUR_SECONDS,
        weather,
        extreme_time: None,
    })
}

fn parse_half_day(
    columns: &Columns,
    row_index: usize,
    midnight: i64,
    half_day: &HalfDay,
) -> Option<Period> {
    let weather = ForecastHour {
        reading: Reading {
            temperature: columns.get_cell(
                &[half_day.temperature_column],
                row_index,
                convert_temperature,
            )?,
            dew_point: None,
            wind: columns.get_cell(
                &["wind_speed_10m_max", "windspeed_10m_max"],
                row_index,
                convert_wind_speed,
            ),
        },
        rain_chance: columns.get_cell(
            &["precipitation_probability_max"],
            row_index,
            convert_chance,
        ),
        sky: columns.get_cell(WEATHER_CODE, row_index, describe_weather_code),
    };
    let start = midnight + half_day.start_hour * HOUR_SECONDS;
    Some(Period {
        start,
        end: start + 12 * HOUR_SECONDS,
        weather,
        extreme_time: Some(midnight + half_day.extreme_hour * HOUR_SECONDS),
    })
}

fn convert_chance(percent: f64, _unit: &str) -> Option<Chance> {
    Chance::from_percent(percent)
}

/// Describes a WMO weather code.
fn describe_weather_code(code: f64, _unit: &str) -> Option<String> {
    let description = match code as i64 {
        0 => "clear",
        1 => "mostly clear",
        2 => "partly cloudy",
        3 => "overcast",
        45 | 48 => "fog",
        51 | 53 | 55 => "drizzle",
        56 | 57 => "freezing drizzle",
        61 => "light rain",
        63 => "rain",
        65 => "heavy rain",
        66 | 67 => "freezing rain",
        71 | 77 => "light snow",
        73 => "snow",
        75 => "heavy snow",
        80 | 81 => "showers",
        82 => "heavy showers",
        85 => "snow showers",
        86 => "heavy snow showers",
        95 | 98 => "thunderstorms",
        97 => "heavy thunderstorms",
        96 | 99 => "thunderstorms with hail",
        _ => return None,
    };
    Some(description.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_95_to_99_are_thunderstorms() {
        for code in 95..=99 {
            assert!(
                describe_weather_code(code.into(), "")
                    .unwrap()
                    .contains("thunderstorms"),
                "{code}"
            );
        }
    }
}
