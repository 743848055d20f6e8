//! Seed folders as each release's users wrote and fetched them. Add to `tests/compatibility`, but never edit what is there.

use serde_json::json;

use crate::seed::Seed;

#[test]
fn version_1_seed_opens_whole() {
    let seed = Seed::from_project("tests/compatibility/v1");
    insta::assert_snapshot!(seed.check().1);

    let mut client = seed.serve();
    for (tool, arguments, field, expected) in [
        (
            "search_training_books",
            json!({"query": "GMP"}),
            "/passages/0/book",
            json!("notes"),
        ),
        (
            "get_training_program_events",
            json!({"start_date": "2031-04-19"}),
            "/events/0/distance",
            json!("20 km"),
        ),
        (
            "get_activities",
            json!({"start_date": "last 7 days"}),
            "/totals/0/distance",
            json!("18.05 km"),
        ),
        (
            "get_race",
            json!({"race": "my next race"}),
            "/race/date",
            json!("2027-05-09"),
        ),
        (
            "get_race",
            json!({"race": "gravel"}),
            "/race/name",
            json!("Sample Gravel"),
        ),
        (
            "race_weather",
            json!({"race": "lake half"}),
            "/primary_signal",
            json!("climate_normal"),
        ),
        (
            "get_weather",
            json!({"place": "Verona", "date": "2027-04-19 03:00"}),
            "/forecast/temperature",
            json!("7 °C"),
        ),
        (
            "predict_race",
            json!({"distance": "10K"}),
            "/time",
            json!("0:48:30"),
        ),
        (
            "find_group_rides",
            json!({"weekday": "Tuesday"}),
            "/rides/0/name",
            json!("Sample Shop Ride"),
        ),
        (
            "search_pools",
            json!({"min_lanes": 7}),
            "/rows/0/name",
            json!("Sample Lido"),
        ),
    ] {
        let answer = client.call_tool(tool, arguments);
        assert_eq!(answer.pointer(field), Some(&expected), "{tool}: {answer}");
    }
}
