//! Reads api.weather.gov's `/forecast/hourly` and `/forecast` responses.

use chrono::Timelike;
use dropbag_pack::places::Site;
use dropbag_pack::weather::{
    Chance, Credit, ForecastHour, HOUR_SECONDS, Reading, convert_wind_speed, humidity,
};
use dropbag_values::geo::Coordinates;
use dropbag_values::units::{Distance, Speed, Temperature};
use dropbag_values::{ParseError, text};
use itertools::Itertools;
use serde_json::Value;

use super::periods::{HOUR_OF_HIGH, HOUR_OF_LOW, Period, build_hour_series};
use super::saved::{SavedForecast, parse_timestamp};
use crate::weather::temperature::convert_temperature;

const MAX_SKY_LENGTH: usize = 80;
/// A longer period is a day or a night, whose temperature is a high or a low.
const MAX_HOURLY_PERIOD_HOURS: i64 = 3;

pub fn parse_forecast(reply: &Value) -> Result<SavedForecast, ParseError> {
    // GeoJSON has the fields under `properties`, and JSON-LD at the top level.
    let properties = reply.get("properties").unwrap_or(reply);
    let Some(periods) = properties["periods"].as_array() else {
        return Err(build_missing_key_error("periods"));
    };
    let Some(issued) =
        parse_timestamp(&properties["updateTime"]).or(parse_timestamp(&properties["updated"]))
    else {
        return Err(build_missing_key_error("updateTime"));
    };
    Ok(SavedForecast {
        credit: Credit::new("US National Weather Service"),
        site: Site {
            coordinates: parse_centre(&reply["geometry"])?,
            elevation: properties["elevation"]["value"]
                .as_f64()
                .map(Distance::from_metres),
        },
        issued: issued.timestamp(),
        is_fallback: false,
        series: build_hour_series(periods.iter().filter_map(parse_period).collect())?,
    })
}

fn build_missing_key_error(key: &str) -> ParseError {
    ParseError::new(
        format!("this is not a forecast: it has no `{key}`"),
        "save the reply of api.weather.gov's …/forecast/hourly, or of Open-Meteo's forecast for one place",
    )
}

/// Returns the mean of a grid cell's corners.
fn parse_centre(geometry: &Value) -> Result<Coordinates, ParseError> {
    // In GeoJSON of any nesting, and in well-known text, the only numbers are those of the corners.
    let text = geometry.to_string();
    let numbers: Vec<f64> = text
        .split(['[', ']', '(', ')', ',', ' '])
        .filter_map(|word| word.parse().ok())
        .collect();
    let (corners @ [_, ..], []) = numbers.as_chunks::<2>() else {
        return Err(build_missing_key_error("geometry"));
    };
    let (mut latitude_sum, mut longitude_sum) = (0.0, 0.0);
    for [longitude, latitude] in corners {
        latitude_sum += latitude;
        longitude_sum += longitude;
    }
    Coordinates::new(
        latitude_sum / corners.len() as f64,
        longitude_sum / corners.len() as f64,
    )
}

/// Returns `None` for a period with no time or no temperature, whose hours are then not covered.
fn parse_period(period: &Value) -> Option<Period> {
    let start = parse_timestamp(&period["startTime"])?;
    let end = parse_timestamp(&period["endTime"])?;
    let has_name = !period["name"].as_str().unwrap_or_default().is_empty();
    let mut extreme_time = None;
    if has_name || (end - start).num_hours() > MAX_HOURLY_PERIOD_HOURS {
        let (reference, hour) = if period["isDaytime"] == true {
            (start, HOUR_OF_HIGH)
        } else {
            (end, HOUR_OF_LOW)
        };
        extreme_time =
            Some(reference.timestamp() + (hour - i64::from(reference.hour())) * HOUR_SECONDS);
    }
    Some(Period {
        start: start.timestamp(),
        end: end.timestamp(),
        weather: parse_weather(period)?,
        extreme_time,
    })
}

fn parse_weather(period: &Value) -> Option<ForecastHour> {
    let temperature = match period["temperature"].as_f64() {
        Some(degrees) => convert_temperature(degrees, period["temperatureUnit"].as_str()?)?,
        None => parse_measurement(&period["temperature"])?,
    };
    let mut dew_point = parse_measurement(&period["dewpoint"]);
    if let (None, Some(percent)) = (dew_point, period["relativeHumidity"]["value"].as_f64()) {
        dew_point = humidity::get_dew_point(temperature, percent);
    }
    let sky = period["shortForecast"].as_str();
    Some(ForecastHour {
        reading: Reading {
            temperature,
            dew_point,
            wind: parse_wind(&period["windSpeed"]),
        },
        rain_chance: period["probabilityOfPrecipitation"]["value"]
            .as_f64()
            .and_then(Chance::from_percent),
        sky: sky
            .map(|sky| text::clean_line(&text::truncate_text(sky, MAX_SKY_LENGTH)).to_lowercase()),
    })
}

fn parse_measurement(measurement: &Value) -> Option<Temperature> {
    convert_temperature(
        measurement["value"].as_f64()?,
        measurement["unitCode"].as_str()?,
    )
}

/// Returns the upper bound of "5 to 10 mph", or of a measured range.
fn parse_wind(speed: &Value) -> Option<Speed> {
    if let Some(words) = speed.as_str() {
        let (unit, number) = words.split_whitespace().rev().next_tuple()?;
        return convert_wind_speed(number.parse().ok()?, unit);
    }
    let number = speed["maxValue"].as_f64().or(speed["value"].as_f64())?;
    let unit = speed["unitCode"].as_str()?.rsplit(':').next()?;
    convert_wind_speed(number, unit)
}
