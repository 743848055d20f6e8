//! The seeds in examples/ answer as their pages say.

use serde_json::json;

use super::is_packed;
use crate::client::collect_field;
use crate::seed::{Seed, run_command};

/// The day before the dinner.
const FRIDAY: &str = "2027-06-11T14:00:00+01:00";

#[test]
fn examples_have_no_warnings() {
    for example in ["venues", "car", "oslo"] {
        let (passed, report) = Seed::from_project(&format!("examples/{example}")).check();
        assert!(passed && !report.contains("warning:"), "{report}");
    }
}

#[test]
fn venue_search_applies_only_and_get_does_not() {
    let mut client = Seed::from_project("examples/venues").serve_at(FRIDAY);
    let found = client.call_tool(
        "search_venues",
        json!({"min_capacity": 50, "requires_vegan": true}),
    );
    assert_eq!(
        collect_field(&found["rows"], "name"),
        json!(["The Example Arms", "The Placeholder Pavilion"])
    );
    assert_eq!(
        [&found["left_out"], &found["sample"]],
        ["1 row with no vegan recorded.", "Made-up sample data."]
    );
    let emptied = "min_capacity = 100 kept none of the 7 rows, whose capacity runs from 24 to 90.";
    assert_eq!(
        client.call_tool("search_venues", json!({"min_capacity": 100}))["emptied_by"],
        emptied
    );
    assert_eq!(
        client.call_tool("get_venue_details", json!({"pub_name": "pretend pipper"}))["row"]["available"],
        false
    );
    assert_eq!(
        client.call_tool("get_venue_details", json!({"pub_name": "sample stag"}))["match"],
        "ambiguous"
    );
}

#[test]
fn booking_window_reports_time_left_then_closes() {
    let seed = Seed::from_project("examples/venues");
    let open = seed
        .serve_at(FRIDAY)
        .call_tool("check_booking_window", json!({}));
    assert_eq!(
        [&open["open"], &open["windows"][0]["time_left"]],
        [&json!(true), &json!("2:30:00")]
    );
    assert_eq!(
        seed.serve_at("2027-06-11T16:30:00+01:00")
            .call_tool("check_booking_window", json!({}))["open"],
        false
    );
}

#[test]
fn outdoor_suitable_needs_a_fresh_forecast() {
    let seed = Seed::from_project("examples/venues");
    let suitable = |now, date| {
        seed.serve_at(now)
            .call_tool("get_weather", json!({"date": date, "time": "evening"}))
    };
    assert_eq!(suitable(FRIDAY, "today")["outdoor_suitable"], false);
    let saturday = suitable(FRIDAY, "saturday");
    assert_eq!(saturday["outdoor_suitable"], true);
    assert_eq!(saturday["forecast"]["source"], "Made-up sample data");
    assert!(
        suitable("2027-06-19T12:00:00+01:00", "today")
            .get("outdoor_suitable")
            .is_none()
    );
}

#[test]
fn table_tool_is_a_subcommand() {
    let seed = Seed::from_project("examples/venues");
    let run = |words: &[&str]| run_command(seed.create_command(seed.seal()).args(words)).1;
    assert!(run(&["get-venue-details", "the", "heron"]).contains("£32.50"));
    assert!(
        run(&[
            "search-venues",
            "--requires-vegan",
            "--area",
            "leith",
            "--json"
        ])
        .contains(r#""total":1"#)
    );
}

#[test]
fn car_example_reports_monthly_sums_and_latest_level() {
    let mut client = Seed::from_project("examples/car").serve();
    let march = client.call_tool("charge_report", json!({"start_date": "last month"}));
    assert_eq!(
        march["sums"],
        json!({"energy": "100.5 kWh", "cost": "13.64 USD", "duration": "13:00:00"})
    );
    assert_eq!(march["rows_not_recorded"], json!({"cost": 1}));
    let battery = client.call_tool("battery_info", json!({}));
    let known =
        json!({"vehicle": "Sample Car", "level": "80%", "range": "240.9 mi", "place": "Home"});
    assert_eq!(
        [&battery["last_known"], &battery["age"]],
        [&known, &json!("46:30:00")]
    );
}

#[test]
fn timezone_column_applies_to_its_row() {
    let battery = Seed::from_project("examples/car")
        .serve_at("2027-04-10T12:00:00-05:00")
        .call_tool("battery_info", json!({}));
    assert_eq!(battery["as_of"], "2027-04-10T10:05:00-05:00");
}

#[test]
fn unused_columns_are_not_packed() {
    let seed = Seed::from_project("examples/car");
    assert_eq!(
        ["Pool car park", "SAMPLEVIN", "43.000001"].map(|text| is_packed(&seed, text)),
        [true, false, false]
    );
}

#[test]
fn oslo_example_has_plan_races_and_climate() {
    let mut client = Seed::from_project("examples/oslo").serve_at("2027-08-01T10:00:00+02:00");
    let week = client.call_tool(
        "get_training_program_events",
        json!({"start_date": "this week"}),
    );
    assert_eq!(
        collect_field(&week["events"], "distance"),
        json!(["8 km", "12 km", "8 km", "25 km"])
    );
    assert_eq!(
        client.call_tool("get_race", json!({"race": "skogslop"}))["race"]["date"],
        "2027-08-14"
    );
    let weather = client.call_tool("race_weather", json!({"race": "fjord marathon"}));
    assert_eq!(
        [&weather["primary_signal"], &weather["start"]],
        ["climate_normal", "2027-09-18T09:30:00+02:00"]
    );
    // A little under September's mean of 16.4 °C, as the month is past its middle.
    assert_eq!(weather["climate_normal"]["high"], "15.8 °C");
    let prep = client.call_tool("race_prep", json!({"race": "fjord marathon"}));
    assert!(
        prep["conditions"].as_str().unwrap().contains("Blindern"),
        "{prep}"
    );
}
