//! `race_weather` and `get_weather`, on made-up stations, forecasts and towns.

mod climate;
mod forecasts;
mod places;

use serde_json::json;

use crate::client::Client;
use crate::seed::Seed;

const RACE_HEADER: &str =
    "name,sport,date,start_time,distances,latitude,longitude,elevation,source_url";

/// A seed with a race for each of these rows, which give the columns from `name` to `elevation`.
fn create_seed_with_races(rows: &[&str]) -> Seed {
    let rows: String = rows
        .iter()
        .map(|row| format!("{row},https://example.org\n"))
        .collect();
    Seed::new().with_file("races/races.csv", format!("{RACE_HEADER}\n{rows}"))
}

/// A table for a station whose every day runs from 10 °C to `high`. `site` is latitude, longitude and elevation.
fn create_constant_station(name: &str, site: &str, high: u32) -> String {
    let rows: String = (1..=12)
        .map(|month| format!("{name},{site},{month},{high},10\n"))
        .collect();
    format!("station,latitude,longitude,elevation,month,high (°C),low (°C)\n{rows}")
}

#[test]
fn race_beyond_forecast_horizon_gets_normals() {
    let seed =
        create_seed_with_races(&["Lakeside Half,run,2027-05-30,07:00,half marathon,43.07,-89.38,"])
            .with_file(
                "climate/wisconsin.csv",
                include_str!("../../../seed/climate/wisconsin.csv"),
            );
    insta::assert_json_snapshot!(
        seed.serve()
            .call_tool("race_weather", json!({"race": "lakeside"}))
    );
}

#[test]
fn sample_resolves_town() {
    let response = Client::start_sample().call_tool(
        "get_weather",
        json!({"place": "Mt Horeb", "date": "2027-07-15"}),
    );
    assert_eq!(
        [&response["place"], &response["climate_normal"]["high"]],
        ["Mount Horeb, WI, US", "27.9 °C"]
    );
}

#[test]
fn nearest_station_within_limit_is_used() {
    let seed = create_seed_with_races(&[
        "Shore Run,run,2027-06-01,07:00,10 km,43.0,-89.0,",
        "Ridge Run,run,2027-06-01,07:00,10 km,43.0,-89.0,900 m",
        "Summit Run,run,2027-06-01,07:00,10 km,43.0,-89.0,2000 m",
        "Border Run,run,2027-06-01,07:00,10 km,45.5,-89.0,",
    ])
    .with_file(
        "climate/valley.csv",
        create_constant_station("Valley", "43.1,-89.0,250", 20),
    )
    .with_file(
        "climate/hill.csv",
        create_constant_station("Hill", "44.0,-89.0,800", 15),
    );
    let mut client = seed.serve();
    let [shore, ridge, summit, border] = ["shore", "ridge", "summit", "border"]
        .map(|race| client.call_tool("race_weather", json!({"race": race})));
    assert_eq!(
        [&shore, &ridge].map(|response| &response["climate_normal"]["station"]["name"]),
        ["Valley", "Hill"]
    );
    assert_eq!(shore["climate_normal"]["station"]["distance"], "11.1 km");
    for response in [summit, border] {
        assert_eq!(
            (&response["primary_signal"], response.get("climate_normal")),
            (&json!("none"), None)
        );
        assert!(
            response["advisory"]
                .as_str()
                .unwrap()
                .contains("No climate station is near"),
            "{response}"
        );
    }
    let (is_valid, report) = seed.check();
    assert!(
        is_valid && report.contains(r#"no climate station is near "Summit Run", "Border Run""#),
        "{report}"
    );
}

#[test]
fn get_weather_is_not_listed_without_weather_data() {
    let mut client =
        create_seed_with_races(&["Shore Run,run,2027-06-01,07:00,10 km,43.0,-89.0,"]).serve();
    let tools = client.send_request("tools/list", json!({})).unwrap();
    assert!(
        !tools["tools"]
            .as_array()
            .unwrap()
            .iter()
            .any(|tool| tool["name"] == "get_weather")
    );
    let response = client.call_tool("race_weather", json!({"race": "shore"}));
    assert_eq!(
        [&response["primary_signal"], &response["sunrise"]],
        ["none", "2027-06-01T05:20:00-05:00"]
    );
}

#[test]
fn race_without_date_or_site_gets_partial_weather() {
    let races = [
        "Monthly,run,June,,10 km,43,-89,",
        "Undated,run,,,10 km,43,-89,",
        "Nowhere,run,2027-06-01,,10 km,,,",
    ];
    let mut client = create_seed_with_races(&races)
        .with_file(
            "climate/a.csv",
            create_constant_station("Valley", "43,-89,250", 20),
        )
        .serve();
    let month = client.call_tool("race_weather", json!({"race": "monthly"}));
    assert_eq!(month["climate_normal"]["high"], "20 °C");
    assert_eq!(
        [
            month.get("race_date"),
            month.get("sunrise"),
            month["climate_normal"].get("temperature")
        ],
        [None; 3]
    );
    for (race, reason) in [
        ("undated", "No date is known"),
        ("nowhere", "No place is known"),
    ] {
        let response = client.call_tool("race_weather", json!({"race": race}));
        assert!(
            response["primary_signal"] == "none"
                && response["advisory"].as_str().unwrap().starts_with(reason)
        );
    }
}

#[test]
fn supplied_conditions_are_primary_signal() {
    let mut client = create_seed_with_races(&["Shore Run,run,2027-04-20,07:00,10 km,43,-89,"])
        .with_imperial_units()
        .serve();
    let response = client.call_tool(
        "race_weather",
        json!({"race": "shore", "temperature": "30", "wind": "10"}),
    );
    assert_eq!(
        [
            &response["primary_signal"],
            &response["supplied"]["wind_chill"]
        ],
        ["supplied", "21.2 °F"]
    );
    assert_eq!(response.get("forecast"), None);
    assert!(
        client
            .call_expecting_error("race_weather", json!({"race": "shore", "wind": "10"}))
            .contains("need a temperature")
    );
    let impossible = json!({"race": "shore", "temperature": "10 C", "dew_point": "60 F"});
    assert!(
        client
            .call_expecting_error("race_weather", impossible)
            .contains("cannot be above")
    );
}
