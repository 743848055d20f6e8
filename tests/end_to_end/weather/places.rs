//! Finding a place, and the hours meant there.

use serde_json::json;

use super::create_constant_station;
use crate::seed::Seed;

fn format_geonames_line(
    name: &str,
    position: &str,
    country: &str,
    region: &str,
    zone: &str,
) -> String {
    let position = position.replace(' ', "\t");
    format!(
        "1\t{name}\t{name}\t\"quote\t{position}\tP\tPPL\t{country}\t\t{region}\t\t\t\t900\t\t250\t{zone}\t2020-01-01\n"
    )
}

fn create_seed() -> Seed {
    let towns = [
        format_geonames_line("Madison", "43.07 -89.40", "US", "WI", "America/Chicago"),
        format_geonames_line("Madison", "41.28 -72.60", "US", "CT", "America/New_York"),
        format_geonames_line("Springfield", "39.80 -89.64", "US", "IL", "America/Chicago"),
        format_geonames_line(
            "Springfield",
            "42.10 -72.59",
            "US",
            "MA",
            "America/New_York",
        ),
        format_geonames_line("Saint Andrews", "56.34 -2.80", "GB", "SCT", "Europe/London"),
        format_geonames_line("Tromsø", "69.65 18.96", "NO", "54", "Europe/Oslo"),
        format_geonames_line("Munich", "48.14 11.58", "DE", "02", "Europe/Berlin")
            .replace("\"quote", "MUC,München")
            .replace("900", "1260391"),
        format_geonames_line("Bolton", "53.58 -2.43", "GB", "ENG", "Europe/London"),
    ];
    Seed::new()
        .with_file("places/towns.txt", towns.concat())
        .with_file(
            "climate/a.csv",
            create_constant_station("Valley", "43,-89,250", 20),
        )
}

#[test]
fn place_resolves_in_common_spellings() {
    let mut client = create_seed()
        .with_file("places/own.csv", "name,lat,lon,zone\nThe Cabin,45.9,-89.7,america/chicago\n")
        .with_file("races/a.csv", "name,sport,town,latitude,longitude,source_url\nBay Run,run,\"Egg Harbor, WI\",45,-87.3,https://example.org\n")
        .serve();
    for (query, place) in [
        ("madison", "Madison, WI, US"),
        ("Madison, Connecticut", "Madison, CT, US"),
        ("Springfield MA 01101 USA", "Springfield, MA, US"),
        ("St. Andrews, UK", "Saint Andrews, Scotland, GB"),
        ("tromso norway", "Tromsø, NO"),
        ("Sprngfield, IL", "Springfield, IL, US"),
        ("Munchen, Germany", "München, DE"),
        ("the cabin", "The Cabin"),
        ("Egg Harbor, Wisconsin", "Egg Harbor, WI"),
        ("Bay Run", "Bay Run"),
        ("home", "home"),
    ] {
        assert_eq!(
            client.call_tool("get_weather", json!({"place": query}))["place"],
            place
        );
    }
}

#[test]
fn ambiguous_or_unknown_place_is_an_error() {
    let mut client = create_seed().serve();
    for (query, reason) in [
        (
            "Springfield",
            "Springfield, IL, US (39.8000, -89.6400); Springfield, MA, US",
        ),
        ("Madison, Ohio", "No place \"Madison, Ohio\""),
        ("Boston", "Nearest names: Bolton, England, GB"),
        ("143, 12", "not a place on Earth"),
    ] {
        let message = client.call_expecting_error("get_weather", json!({"place": query}));
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn race_is_located_only_by_unique_town() {
    let hit = json!({"name": "Verona", "latitude": 45.4, "longitude": 11.0, "country_code": "IT", "timezone": "Europe/Rome"});
    let races = [
        "Alder,Springfield",
        "Birch,Springfield IL",
        "Cedar,Verona",
        "Elm,Verona Italy",
    ];
    let races = races
        .map(|race| format!("{race},run,2027-06-01,https://example.org\n"))
        .concat();
    let mut client = create_seed()
        .with_file(
            "places/verona.json",
            json!({"query": "Verona, Italy", "results": [hit]}).to_string(),
        )
        .with_file(
            "races/a.csv",
            format!("name,town,sport,date,source_url\n{races}"),
        )
        .serve();
    let is_placed = |race| {
        client
            .call_tool("race_weather", json!({"race": race}))
            .get("sunrise")
            .is_some()
    };
    assert_eq!(
        ["alder", "birch", "cedar", "elm"].map(is_placed),
        [false, true, false, true]
    );
}

#[test]
fn times_are_local_to_place() {
    let mut client = create_seed().serve();
    for (arguments, start, end) in [
        (
            json!({}),
            "2027-04-18T19:30:00-05:00",
            "2027-04-18T20:30:00-05:00",
        ),
        (
            json!({"date": "tonight"}),
            "2027-04-18T19:30:00-05:00",
            "2027-04-18T21:00:00-05:00",
        ),
        (
            json!({"date": "saturday 7am", "hours": 2.5}),
            "2027-04-24T07:00:00-05:00",
            "2027-04-24T09:30:00-05:00",
        ),
        (
            json!({"place": "Tromsø", "date": "today"}),
            "2027-04-19T08:00:00+02:00",
            "2027-04-19T18:00:00+02:00",
        ),
        (
            json!({"place": "69.6, 19", "time": "2027-05-01T12:00:00Z"}),
            "2027-05-01T14:00:00+02:00",
            "2027-05-01T15:00:00+02:00",
        ),
        (
            json!({"place": "-23.7, 133.9", "time": "noon"}),
            "2027-04-19T12:00:00+09:00",
            "2027-04-19T13:00:00+09:00",
        ),
    ] {
        let response = client.call_tool("get_weather", arguments);
        assert_eq!([&response["start"], &response["end"]], [start, end]);
    }
    assert!(
        client
            .call_expecting_error("get_weather", json!({"time": "25:00"}))
            .contains("not a time of day")
    );
}

#[test]
fn geonames_file_saved_as_csv_is_read() {
    let line = format_geonames_line("Bergen", "60,39 5,32", "NO", "46", "Europe/Oslo")
        .replace("\"quote", "")
        .replace('\t', ";");
    let mut client = create_seed().with_file("places/norway.csv", line).serve();
    assert_eq!(
        client.call_tool("get_weather", json!({"place": "Bergen"}))["place"],
        "Bergen, NO"
    );
}
