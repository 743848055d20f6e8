//! Sample responses in the formats of NWS and Open-Meteo.

use chrono::DateTime;
use chrono::NaiveDate;
use chrono::TimeDelta;
use serde_json::Value;
use serde_json::json;

use super::mock::Request;
use crate::seed::NOW;

fn list_forecast_hours(hour_count: i64) -> impl Iterator<Item = DateTime<chrono::FixedOffset>> {
    let first = DateTime::parse_from_rfc3339(NOW).unwrap() - TimeDelta::minutes(30);
    (0..hour_count).map(move |hour| first + TimeDelta::hours(hour))
}

/// 50 °F, in Madison.
pub fn create_nws_forecast(issued: &str) -> Value {
    let create_period = |start: DateTime<_>| {
        json!({
            "startTime": start, "endTime": start + TimeDelta::hours(1), "temperature": 50, "temperatureUnit": "F",
            "probabilityOfPrecipitation": {"unitCode": "wmoUnit:percent", "value": null},
            "dewpoint": {"unitCode": "wmoUnit:degC", "value": 4.5},
            "windSpeed": "5 to 10 mph", "windDirection": "W", "shortForecast": "Sunny",
        })
    };
    let cell_corners = [
        [-89.39, 43.06],
        [-89.39, 43.08],
        [-89.37, 43.08],
        [-89.37, 43.06],
        [-89.39, 43.06],
    ];
    json!({
        "type": "Feature",
        "geometry": {"type": "Polygon", "coordinates": [cell_corners]},
        "properties": {
            "units": "us", "updateTime": issued, "elevation": {"unitCode": "wmoUnit:m", "value": 270},
            "periods": list_forecast_hours(156).map(create_period).collect::<Value>(),
        },
    })
}

/// Open-Meteo's envelope, for the requested site, with one value throughout each series.
fn create_open_meteo_body(
    request: &Request,
    step: &str,
    times: Vec<String>,
    series: &[(&str, &str, i32)],
) -> Value {
    let get_number = |key| {
        request
            .get_query_value(key)
            .map(|value| value.parse::<f64>().unwrap())
    };
    let mut response = json!({
        "latitude": get_number("latitude"), "longitude": get_number("longitude"),
        "elevation": get_number("elevation").unwrap_or(20.0),
        "generationtime_ms": 0.5, "utc_offset_seconds": 0, "timezone": "GMT",
        format!("{step}_units"): {"time": "iso8601"}, step: {"time": times},
    });
    for &(name, unit, value) in series {
        assert!(request.get_query_value(step).unwrap().contains(name));
        response[step][name] = vec![value; times.len()].into();
        response[format!("{step}_units")][name] = unit.into();
    }
    response
}

/// 7 °C.
pub fn create_open_meteo_forecast(request: &Request) -> Value {
    let times = list_forecast_hours(384)
        .map(|hour| hour.to_utc().format("%FT%R").to_string())
        .collect();
    let series = [
        ("temperature_2m", "°C", 7),
        ("wind_speed_10m", "km/h", 12),
        ("weather_code", "wmo code", 3),
    ];
    create_open_meteo_body(request, "hourly", times, &series)
}

/// Highs of 15 °C and lows of 5 °C.
pub fn create_archive(request: &Request, last_year: i32) -> Value {
    let first: NaiveDate = request
        .get_query_value("start_date")
        .unwrap()
        .parse()
        .unwrap();
    let days = first
        .iter_days()
        .take_while(|day| chrono::Datelike::year(day) <= last_year);
    let series = [
        ("temperature_2m_max", "°C", 15),
        ("temperature_2m_min", "°C", 5),
    ];
    create_open_meteo_body(
        request,
        "daily",
        days.map(|day| day.to_string()).collect(),
        &series,
    )
}

pub fn create_geocoder_results(request: &Request) -> Value {
    let create_result = |name, region, (code, country), latitude, longitude, zone| {
        json!({
            "id": 1, "name": name, "latitude": latitude, "longitude": longitude, "elevation": 60.0, "timezone": zone,
            "feature_code": "PPL", "country_code": code, "country": country, "admin1": region,
        })
    };
    let results = [
        create_result(
            "Verona",
            "Veneto",
            ("IT", "Italy"),
            45.43,
            10.99,
            "Europe/Rome",
        ),
        create_result(
            "Verona",
            "Wisconsin",
            ("US", "United States"),
            42.99,
            -89.53,
            "America/Chicago",
        ),
        create_result(
            "Verona Beach",
            "New York",
            ("US", "United States"),
            43.19,
            -75.73,
            "America/New_York",
        ),
    ];
    match request.get_query_value("name").as_deref() {
        Some("Verona") => json!({"results": results, "generationtime_ms": 0.5}),
        _ => json!({"generationtime_ms": 0.5}),
    }
}
