//! A forecast appears only for its own place, hours and age.

use chrono::{DateTime, TimeDelta};
use serde_json::{Value, json};

use super::{create_constant_station, create_seed_with_races};
use crate::seed::{NOW, Seed};

/// Issued at noon on 18 April 2027, for a cell at home.
fn create_nws_forecast(periods: Vec<Value>) -> String {
    let corners = json!([[
        [-89.39, 43.06],
        [-89.37, 43.06],
        [-89.37, 43.08],
        [-89.39, 43.08],
        [-89.39, 43.06]
    ]]);
    let properties = json!({"updateTime": "2027-04-18T17:00:00+00:00", "periods": periods});
    json!({"geometry": {"type": "Polygon", "coordinates": corners}, "properties": properties})
        .to_string()
}

/// Hours are counted from the midnight that starts 19 April.
fn create_period(hour: i64, length: i64, degrees: i64, sky: &str) -> Value {
    let time = |hour| {
        DateTime::parse_from_rfc3339("2027-04-19T00:00:00-05:00").unwrap() + TimeDelta::hours(hour)
    };
    json!({
        "startTime": time(hour), "endTime": time(hour + length), "isDaytime": (6..18).contains(&(hour % 24)),
        "temperature": degrees, "temperatureUnit": "F", "dewpoint": {"unitCode": "wmoUnit:degC", "value": 5},
        "probabilityOfPrecipitation": {"value": null}, "windSpeed": "5 to 10 mph", "shortForecast": sky,
    })
}

/// Each hour is 50 °F plus its number in the day, and 15:00 brings thunder.
fn create_hourly_forecast(days: i64) -> String {
    let sky = |hour| {
        if hour == 15 {
            "Chance Showers And Thunderstorms"
        } else {
            "Sunny"
        }
    };
    create_nws_forecast(
        (0..24 * days)
            .map(|hour| create_period(hour, 1, 50 + hour % 24, sky(hour % 24)))
            .collect(),
    )
}

fn create_open_meteo_forecast(part: &str, columns: Value) -> Value {
    let units = json!({"temperature_2m": "°C", "temperature_2m_max": "°C", "temperature_2m_min": "°C", "wind_speed_10m": "mp/h"});
    json!({
        "latitude": 43.1, "longitude": -89.4, "utc_offset_seconds": -21600, "fetched_at": "2027-04-18T12:00:00-05:00",
        part: columns, format!("{part}_units"): units,
    })
}

fn get_home_weather(forecast: impl ToString, time: &str, hours: u32) -> Value {
    let seed = Seed::new().with_file("forecasts/a.json", forecast.to_string());
    seed.serve().call_tool(
        "get_weather",
        json!({"date": "tomorrow", "time": time, "hours": hours}),
    )
}

#[test]
fn forecast_requires_site_hour_horizon_and_freshness() {
    let races = [
        "Alder,run,2027-04-21,07:30,10 km,43.07,-89.38,",
        "Birch,run,2027-04-25,07:00,10 km,43.07,-89.38,",
        "Cedar,run,2027-04-26,07:00,10 km,43.07,-89.38,",
        "Elm,run,2027-04-21,07:00,10 km,43.5,-89.38,",
        "Fir,run,2027-04-18,22:00,10 km,43.07,-89.38,",
    ];
    let seed = create_seed_with_races(&races)
        .with_imperial_units()
        .with_file(
            "climate/a.csv",
            create_constant_station("Valley", "43.2,-89.4,250", 20),
        )
        .with_file("forecasts/home.json", create_hourly_forecast(9));
    for (now, race, expected) in [
        (NOW, "alder", Ok("57 °F")),
        (NOW, "birch", Ok("57 °F")),
        (
            NOW,
            "cedar",
            Err("8 days out, and forecasts reach 7 days. From 2027-04-19"),
        ),
        (NOW, "elm", Err("no saved forecast is for this place")),
        (NOW, "fir", Err("does not cover that hour")),
        ("2027-04-20T12:00:00-05:00", "alder", Ok("57 °F")),
        ("2027-04-20T13:00:00-05:00", "alder", Err("49 hours old")),
        ("2027-04-22T08:00:00-05:00", "alder", Err("was 1 day ago")),
    ] {
        let response = seed
            .serve_at(now)
            .call_tool("race_weather", json!({"race": race}));
        assert_eq!(response["climate_normal"]["high"], "68 °F");
        match expected {
            Ok(start) => {
                assert_eq!(
                    [
                        &response["primary_signal"],
                        &response["forecast"]["temperature"]
                    ],
                    ["forecast", start]
                )
            }
            Err(reason) => {
                assert_eq!(
                    (&response["primary_signal"], response.get("forecast")),
                    (&json!("climate_normal"), None)
                );
                assert!(
                    response["advisory"].as_str().unwrap().contains(reason),
                    "{response}"
                );
            }
        }
    }
}

#[test]
fn thunder_in_window_is_unsuitable() {
    insta::assert_json_snapshot!(get_home_weather(create_hourly_forecast(2), "14:00", 2));
    assert_eq!(
        get_home_weather(create_hourly_forecast(2), "07:00", 2)["outdoor_suitable"],
        true
    );
}

#[test]
fn partial_forecast_omits_outdoor_suitable() {
    let response = get_home_weather(create_hourly_forecast(1), "22:00", 4);
    assert_eq!(
        response["forecast"]["covers_until"],
        "2027-04-20T00:00:00-05:00"
    );
    assert_eq!(response.get("outdoor_suitable"), None);
}

#[test]
fn normal_omits_outdoor_suitable() {
    let seed = Seed::new().with_file(
        "climate/a.csv",
        create_constant_station("Valley", "43.2,-89.4,250", 20),
    );
    assert_eq!(
        seed.serve()
            .call_tool("get_weather", json!({}))
            .get("outdoor_suitable"),
        None
    );
}

#[test]
fn half_day_forecast_is_interpolated() {
    let half_days = create_nws_forecast(vec![
        create_period(-6, 12, 41, "Clear"),
        create_period(6, 12, 77, "Sunny"),
        create_period(18, 12, 41, "Clear"),
    ]);
    let forecast = get_home_weather(half_days, "06:00", 9)["forecast"].take();
    assert_eq!(
        [&forecast["temperature"], &forecast["warmest"]],
        ["5 °C", "25 °C"]
    );
    assert!(forecast["estimated"].is_string());
    let days =
        json!({"time": ["2027-04-19"], "temperature_2m_min": [5], "temperature_2m_max": [25]});
    let forecast =
        get_home_weather(create_open_meteo_forecast("daily", days), "07:00", 0)["forecast"].take();
    assert!(
        forecast["temperature"] == "5 °C" && forecast["estimated"].is_string(),
        "{forecast}"
    );
}

#[test]
fn open_meteo_uses_fixed_offset_and_preceding_hour_chance() {
    let hours = json!({
        "time": ["2027-04-19T06:00", "2027-04-19T07:00", "2027-04-19T08:00"], "temperature_2m": [11, 12, null],
        "precipitation_probability": [0, 80, 0], "wind_speed_10m": [10, 10, 10], "weather_code": [61, 3, 3],
    });
    let response = get_home_weather(
        create_open_meteo_forecast("hourly", hours.clone()),
        "07:00",
        0,
    );
    assert_eq!(
        response["description"],
        "Forecast: light rain; cool, 11 °C; wind 16.1 km/h; 80% chance of rain or snow."
    );
    assert_eq!(response["outdoor_suitable"], false);
    assert_eq!(
        get_home_weather(create_open_meteo_forecast("hourly", hours), "09:00", 0).get("forecast"),
        None
    );
}

#[test]
fn invalid_forecast_is_reported_as_skipped() {
    let mut undated = create_open_meteo_forecast(
        "hourly",
        json!({"time": ["2027-04-19T06:00"], "temperature_2m": [11]}),
    );
    undated["fetched_at"].take();
    let seed = Seed::new()
        .with_file(
            "climate/a.csv",
            create_constant_station("Valley", "43.2,-89.4,250", 20),
        )
        .with_file("forecasts/undated.json", undated.to_string())
        .with_file(
            "forecasts/failed.json",
            r#"{"status": 500, "detail": "Unexpected problem"}"#,
        )
        .with_file(
            "forecasts/empty.json",
            create_nws_forecast(vec![json!({"startTime": null, "temperature": null})]),
        );
    let (is_valid, report) = seed.check();
    let reasons = [
        "does not say how old it is",
        "an error from the service",
        "forecasts no temperature",
    ];
    assert!(
        is_valid && reasons.iter().all(|reason| report.contains(reason)),
        "{report}"
    );
    let response = seed.serve().call_tool("get_weather", json!({}));
    assert!(
        response["advisory"]
            .as_str()
            .unwrap()
            .contains("3 items in forecasts/ could not be read")
    );
}

#[test]
fn source_key_replaces_credit() {
    let mut forecast = create_open_meteo_forecast(
        "hourly",
        json!({"time": ["2027-04-19T06:00"], "temperature_2m": [11]}),
    );
    assert_eq!(
        get_home_weather(&forecast, "07:00", 0)["forecast"]["source"],
        "Open-Meteo.com (CC BY 4.0)"
    );
    forecast["source"] = json!("Made-up sample data");
    assert_eq!(
        get_home_weather(&forecast, "07:00", 0)["forecast"]["source"],
        "Made-up sample data"
    );
}

#[test]
fn race_prep_links_to_open_meteo() {
    let forecast = create_open_meteo_forecast(
        "hourly",
        json!({"time": ["2027-04-19T06:00"], "temperature_2m": [11]}),
    );
    let seed = create_seed_with_races(&["Alder,run,2027-04-19,07:00,5 km,43.07,-89.38,"])
        .with_file("forecasts/a.json", forecast.to_string());
    let response = seed
        .serve()
        .call_tool("race_prep", json!({"race": "alder"}));
    let expected = "Weather data: Open-Meteo.com (CC BY 4.0) (https://open-meteo.com/).";
    assert!(
        response["conditions"].as_str().unwrap().contains(expected),
        "{response}"
    );
}
