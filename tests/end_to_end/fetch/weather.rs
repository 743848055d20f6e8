//! Forecasts, normals and towns.

use std::fs;

use serde_json::json;

use super::mock::Response;
use super::scenario::{
    STALE_STATUS, capture_output, create_race_table, create_seed, read_seed_files, run_fetch,
    start_services,
};
use super::weather_responses::{create_archive, create_nws_forecast};
use crate::seed::Seed;

#[test]
fn forecasts_cover_home_and_races_within_horizon() {
    let rows = [
        "Next Door 5K,run,2027-04-20,43.08,-89.39,",
        "Fjord Ten,run,2027-04-24,59.9139,10.7522,",
        "Seventh Day Mile,run,2027-04-25,55.95,-3.19,",
        "Eighth Day Mile,run,2027-04-26,48.85,2.35,",
        "Yesterday Mile,run,2027-04-17,52.52,13.40,",
    ];
    let mock = start_services();
    let seed = create_seed("forecasts = true").with_file("races/own.csv", create_race_table(&rows));
    run_fetch(&mock, &seed, 0);
    assert_eq!(mock.take_requests("/points").len(), 1);
    let latitudes = mock
        .take_requests("/v1/forecast")
        .into_iter()
        .map(|request| request.get_query_value("latitude").unwrap());
    assert_eq!(latitudes.collect::<Vec<_>>(), ["43.07", "59.91", "55.95"]);
    let mut client = seed.serve();
    for (race, temperature) in [("Next Door 5K", "10 °C"), ("Fjord Ten", "7 °C")] {
        assert_eq!(
            client.call_tool("race_weather", json!({"race": race}))["forecast"]["temperature"],
            temperature
        );
    }
}

#[test]
fn open_meteo_replaces_unusable_nws_forecast() {
    let seed = create_seed("forecasts = true");
    let mut empty = create_nws_forecast("2027-04-18T21:00:00+00:00");
    empty["properties"]["periods"] = json!([{"startTime": null, "temperature": null}]);
    let old = create_nws_forecast("2027-04-16T21:00:00+00:00");
    let failures = [
        ("/points", Response::from_status(404), "NWS returned 404"),
        (
            "/points",
            json!({"properties": {"gridId": null}}).into(),
            "NWS has no forecast",
        ),
        (
            "/gridpoints",
            Response::from_status(500),
            "NWS returned 500",
        ),
        ("/gridpoints", empty.into(), "NWS sent no usable forecast"),
        ("/gridpoints", old.into(), "NWS sent an old forecast"),
    ];
    for (route, response, reason) in failures {
        let text = run_fetch(start_services().set_response(route, response), &seed, 0);
        assert!(
            text.contains(&format!("384 hours from Open-Meteo, as {reason}")),
            "{text}"
        );
    }
}

#[test]
fn expired_forecast_is_removed_but_user_copy_is_kept() {
    const EXPIRED_FILE: &str = "forecasts/fetched/59.91N-10.75E.json";
    let table = create_race_table(&["Fjord Ten,run,2027-04-24,59.91,10.75,"]);
    let mock = start_services();
    let seed = create_seed("forecasts = true").with_file("races/own.csv", table);
    run_fetch(&mock, &seed, 0);
    fs::copy(
        seed.path().join(EXPIRED_FILE),
        seed.path().join("forecasts/fetched/keep.json"),
    )
    .unwrap();
    let mut expected = read_seed_files(&seed);
    expected.remove(EXPIRED_FILE);
    expected.retain(|name, _| !name.ends_with("_fallback.json"));
    capture_output(mock.create_command(&seed).args([
        "fetch",
        "seed",
        "--now",
        "2027-05-10T06:00:00Z",
    ]));
    assert!(read_seed_files(&seed).keys().eq(expected.keys()));
}

#[test]
fn nearby_sites_share_one_archive_request() {
    let table = create_race_table(&["Autumn Half,run,2027-10-03,43.2,-89.5,"]);
    let mock = start_services();
    let seed = create_seed("normals = true").with_file("races/own.csv", table);
    run_fetch(&mock, &seed, 0);
    run_fetch(&mock, &seed, 0);
    assert_eq!(mock.take_requests("/").len(), 1);
    let normal = &seed
        .serve()
        .call_tool("race_weather", json!({"race": "Autumn Half"}))["climate_normal"];
    assert_eq!(
        (&normal["high"], &normal["low"]),
        (&json!("15 °C"), &json!("5 °C"))
    );
    assert!(normal.to_string().contains("reanalysis"), "{normal}");
}

#[test]
fn partial_archive_is_rejected() {
    let mock = start_services();
    let seed = create_seed("normals = true");
    mock.set_handler("/v1/archive", |request| {
        create_archive(request, 2005).into()
    });
    assert!(run_fetch(&mock, &seed, STALE_STATUS).contains("did not send the whole of 1991-2020"));
}

#[test]
fn only_unambiguous_town_is_stored() {
    let rows = [
        "Arena Run,run,2027-04-22,,,Verona Italy",
        "Some Run,run,2027-04-22,,,Atlantis",
    ];
    let settings = "towns = true\nforecasts = true\nplaces = [\"Verona\"]";
    let mock = start_services();
    let seed = create_seed(settings).with_file("races/own.csv", create_race_table(&rows));
    insta::assert_snapshot!(run_fetch(&mock, &seed, STALE_STATUS));
    assert_eq!(
        seed.serve()
            .call_tool("race_weather", json!({"race": "Arena Run"}))["primary_signal"],
        "forecast"
    );
    assert!(!run_fetch(&mock, &seed, STALE_STATUS).contains("Verona Italy"));
}

#[test]
fn unresolved_place_is_reported() {
    let text = run_fetch(
        &start_services(),
        &create_seed("forecasts = true\nplaces = [\"Verona, WI\"]"),
        STALE_STATUS,
    );
    assert!(
        text.contains("weather for Verona, WI: its coordinates are unknown; set `towns = true`"),
        "{text}"
    );
}

#[test]
fn open_meteo_covers_hours_after_nws_ends() {
    let seed = create_seed("forecasts = true");
    run_fetch(&start_services(), &seed, 0);
    let mut client = seed.serve();
    for (date, expected) in [
        ("2027-04-24", "US National Weather Service"),
        ("2027-04-25", "Open-Meteo.com (CC BY 4.0)"),
    ] {
        let response = client.call_tool("get_weather", json!({"date": date, "time": "17:00"}));
        assert_eq!(response["forecast"]["source"], expected);
    }
}

#[test]
fn open_meteo_replaces_nws_cell_at_other_elevation() {
    let races = "name,sport,date,latitude,longitude,elevation\nPeak Run,run,2027-04-20,43.16,-89.38,900 m\n";
    let seed = Seed::new()
        .with_settings("[fetch]\nforecasts = true")
        .with_file("races/own.csv", races);
    let output = run_fetch(&start_services(), &seed, 0);
    assert!(
        output.contains("from Open-Meteo, as the NWS grid cell is too far"),
        "{output}"
    );
}

#[test]
fn geocoder_result_matches_by_country_name_or_as_only_result() {
    let create_result = |name, code, country, latitude| json!({"name": name, "country_code": code, "country": country, "latitude": latitude, "longitude": 0, "timezone": "UTC"});
    let mock = start_services();
    mock.set_handler("/v1/search", move |request| {
        let results = match request.get_query_value("name").as_deref() {
            Some("Wien, Austria") => vec![create_result("Vienna", "AT", "Austria", 48)],
            Some("Sucre") => vec![
                create_result("Sucre", "CO", "Colombia", 9),
                create_result("Sucre", "BO", "Bolivia", -19),
            ],
            _ => Vec::new(),
        };
        json!({"results": results}).into()
    });
    let seed = create_seed("towns = true\nplaces = [\"Wien, Austria\", \"Sucre, Bolivia\"]");
    let output = run_fetch(&mock, &seed, 0);
    assert!(
        output.contains("Vienna, AT at 48") && output.contains("Sucre, BO at -19"),
        "{output}"
    );
    run_fetch(&mock, &seed, 0);
    assert_eq!(mock.take_requests("/v1/search").len(), 3);
}
