use insta::assert_json_snapshot;
use serde_json::json;

use super::create_seed;
use crate::client::collect_field;

#[test]
fn left_out_counts_races_with_missing_fields() {
    assert_json_snapshot!(
        create_seed()
            .serve()
            .call_tool("find_races", json!({ "radius": "60 km", "limit": 2 }))
    );
}

#[test]
fn filtered_races_are_sorted_by_date() {
    let (ridge, fox, heron, alder) = (
        "Ridge Scramble",
        "Foxtown Half Marathon",
        "Heron Lake Triathlon",
        "Alder Marathon",
    );
    let mut client = create_seed().serve();
    for (arguments, names) in [
        (
            json!({}),
            json!([ridge, fox, heron, alder, "Turkey Trot", "Turkey Trot"]),
        ),
        (json!({ "sport": "trail" }), json!([ridge])),
        (
            json!({ "sport": "tri", "end_date": "2029-12-31" }),
            json!([heron, heron, heron]),
        ),
        (
            json!({ "start_date": "2026" }),
            json!([heron, alder, "Turkey Trot", "Turkey Trot"]),
        ),
        (
            json!({ "min_distance": "13.1 mi", "max_distance": "13.1 mi" }),
            json!([fox, alder]),
        ),
        (
            json!({ "min_distance": "25 km", "max_distance": "30 km" }),
            json!([]),
        ),
        (
            json!({ "near": "44.5, -88.1", "min_distance": "10" }),
            json!([fox]),
        ),
        (
            json!({ "window": "5 to 8 weeks before my marathon" }),
            json!([fox]),
        ),
    ] {
        assert_eq!(
            collect_field(
                &client.call_tool("find_races", arguments.clone())["races"],
                "name"
            ),
            names,
            "{arguments}"
        );
    }
}

#[test]
fn window_is_relative_to_race_date() {
    let mut client = create_seed().serve();
    for (offset, start, end) in [
        (
            "between five and eight weeks before",
            "2027-08-08",
            "2027-08-29",
        ),
        ("2-3 months after", "2027-12-03", "2028-01-03"),
        ("6 weeks before", "2027-08-19", "2027-08-25"),
        ("within 10 days after", "2027-10-04", "2027-10-13"),
        ("the week before", "2027-09-26", "2027-10-02"),
        ("before", "2027-04-18", "2027-10-02"),
    ] {
        let response = client.call_tool(
            "find_races",
            json!({ "window": format!("{offset} alder marathon") }),
        );
        assert_eq!(
            [&response["start_date"], &response["end_date"]],
            [start, end],
            "{offset}"
        );
    }
}

#[test]
fn invalid_request_error_includes_hint() {
    let mut client = create_seed().serve();
    for (arguments, expected_hint) in [
        (
            json!({ "window": "a week before turkey trot" }),
            "turkey-trot-foxtown",
        ),
        (
            json!({ "window": "a week before lost loppet" }),
            "no known day",
        ),
        (
            json!({ "window": "60000 years after alder marathon" }),
            "write it like",
        ),
        (json!({ "window": "june", "end_date": "july" }), "either"),
        (
            json!({ "min_distance": "marathon", "max_distance": "5k" }),
            "swap",
        ),
    ] {
        let error = client.call_expecting_error("find_races", arguments);
        assert!(error.contains(expected_hint), "{error}");
    }
}

#[test]
fn note_reports_end_of_race_list() {
    let list = "name,sport,date,source_url\nOld Mile,run,2025-06-01,https://example.org";
    let response = crate::seed::Seed::new()
        .with_file("races/old.csv", list)
        .serve()
        .call_tool("find_races", json!({}));
    assert_eq!(
        response["note"],
        "The race list ends on 2025-06-01; later races are not known."
    );
}

#[test]
fn mine_lists_goals_and_results() {
    let settings = "[athlete]\ngoals = ['alder marathon', 'otter ten']\n\
                    results = [{ distance = '10 km', time = '45:00', date = 2027-03-07 }]";
    let mut client = create_seed().with_settings(settings).serve();
    let response = client.call_tool("find_races", json!({ "mine": true }));
    assert_eq!(
        collect_field(&response["races"], "id"),
        json!(["alder-marathon-2027"])
    );
    assert_eq!(
        collect_field(&response["results"], "time"),
        json!(["0:45:00"])
    );
    assert!(
        response["note"].as_str().unwrap().contains("\"otter ten\""),
        "{response}"
    );
    let error = client.call_expecting_error("find_races", json!({ "mine": true, "sport": "run" }));
    assert!(error.contains("leave out `sport`"), "{error}");
}
