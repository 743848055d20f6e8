//! The manifest's athlete, `predict_race` and `get_training_paces`.

use serde_json::{Value, json};

use crate::client::{Client, collect_field};
use crate::seed::Seed;

pub const HALF_IN_1_45: &str =
    "[[athlete.results]]\ndistance = \"half\"\ntime = \"1:45\"\ndate = 2026-10-18";
const LOG_HEADER: &str = "Activity Type,Date,Title,Distance,Time\n";

fn predict_distance(client: &mut Client, distance: &str) -> Value {
    client.call_tool("predict_race", json!({"distance": distance}))
}

/// An easy 10 km on every other day from 1 February to 16 April 2027.
fn create_easy_run_log() -> String {
    let days = "2027-02-01"
        .parse::<chrono::NaiveDate>()
        .unwrap()
        .iter_days()
        .step_by(2)
        .take(38);
    days.fold(LOG_HEADER.to_owned(), |log, day| {
        log + &format!("Running,{day} 06:00:00,Easy,10.00,01:00:00\n")
    })
}

#[test]
fn marathon_prediction_uses_weekly_distance() {
    let arguments = json!({"distance": "marathon", "recent_distance": "half", "recent_time": "1:40", "weekly_distance": "40 mi"});
    insta::assert_json_snapshot!(
        Seed::new()
            .with_imperial_units()
            .serve()
            .call_tool("predict_race", arguments)
    );
}

#[test]
fn prediction_without_history_uses_typical_field() {
    let response = predict_distance(&mut Seed::new().serve(), "marathon");
    assert_eq!(
        [
            &response["fastest"],
            &response["time"],
            &response["slowest"]
        ],
        ["3:23:00", "4:18:00", "5:23:00"]
    );
    assert_eq!(response["source"], "typical_field");
}

#[test]
fn prediction_ignores_stale_and_future_results() {
    let results = r#"[athlete]
results = [
  { distance = "5K", time = "22:00", date = 2027-03-01 },
  { distance = "5K", time = "18:00", date = 2019-03-01 },
  { distance = "5K", time = "19:00", date = 2027-06-01 },
  { distance = "half", time = "1:50:00", date = 2027-02-01 },
]"#;
    let mut client = Seed::new().with_settings(results).serve();
    assert_eq!(predict_distance(&mut client, "5 km")["time"], "0:22:00");
    assert_eq!(
        predict_distance(&mut client, "marathon")["basis"],
        "your half marathon in 1:50:00 on 2027-02-01"
    );
}

#[test]
fn weekly_distance_comes_from_log() {
    let mut client = Seed::new()
        .with_settings(HALF_IN_1_45)
        .with_file("activities/log.csv", create_easy_run_log())
        .serve();
    let basis = "your half marathon in 1:45:00 on 2026-10-18 and 35 km of running a week";
    assert_eq!(predict_distance(&mut client, "marathon")["basis"], basis);
}

#[test]
fn easy_runs_give_wide_range_and_no_paces() {
    let mut client = Seed::new()
        .with_file("activities/log.csv", create_easy_run_log())
        .serve();
    let response = predict_distance(&mut client, "10K");
    assert_eq!(
        [&response["source"], &response["fastest"]],
        ["training", "0:49:14"]
    );
    assert!(
        client
            .call_expecting_error("get_training_paces", json!({}))
            .contains("easy runs do not show")
    );
}

#[test]
fn flagged_race_is_named_as_evidence() {
    let race = json!([{
        "activityType": {"typeKey": "running"}, "eventType": {"typeKey": "race"}, "activityName": "Mill 5K",
        "startTimeLocal": "2027-04-03 09:00:00", "distance": 5000, "duration": 1200,
    }]);
    let response = predict_distance(
        &mut Seed::new()
            .with_file("activities/list.json", race.to_string())
            .serve(),
        "10K",
    );
    assert_eq!(
        [&response["source"], &response["time"]],
        ["logged_race", "0:41:42"]
    );
    let evidence = &response["evidence"][0];
    assert_eq!(
        [&evidence["name"], &evidence["date"]],
        ["Mill 5K", "2027-04-03"]
    );
}

#[test]
fn time_determines_sport_of_supplied_half() {
    let mut client = Seed::new().serve();
    for (time, basis) in [
        ("5:30", "the supplied 70.3 triathlon"),
        ("1:45", "the supplied half marathon"),
    ] {
        let arguments = json!({"distance": "70.3", "recent_distance": "half", "recent_time": time});
        assert!(
            client.call_tool("predict_race", arguments)["basis"]
                .as_str()
                .unwrap()
                .starts_with(basis),
            "{time}"
        );
    }
}

#[test]
fn supplied_result_excludes_sample_data() {
    let arguments =
        json!({"distance": "marathon", "recent_distance": "10K", "recent_time": "45:00"});
    let response = Client::start_sample().call_tool("predict_race", arguments);
    assert_eq!(response["basis"], "the supplied 10 km run in 0:45:00");
    assert!(response.get("sample").is_none());
}

#[test]
fn triathlon_prediction_has_legs_and_cutoffs() {
    let arguments = json!({"distance": "140.6", "recent_distance": "70.3", "recent_time": "7:10"});
    insta::assert_json_snapshot!(Seed::new().serve().call_tool("predict_race", arguments));
}

#[test]
fn race_prediction_uses_climb_and_cutoff() {
    let races = "name,sport,date,distances,climb,cutoff,source_url\n\
                 Ridge Ultra,trail,2027-06-05,50 km,2000 m,7:00:00,https://example.org\n";
    let mut client = Seed::new()
        .with_settings(HALF_IN_1_45)
        .with_file("races/races.csv", races)
        .serve();
    let (ridge, road) = (
        client.call_tool("predict_race", json!({"race": "ridge"})),
        predict_distance(&mut client, "50 km"),
    );
    assert!(ridge["fastest"].as_str() > road["time"].as_str());
    assert_eq!(
        collect_field(&ridge["cut_offs"], "limit"),
        json!(["7:00:00"])
    );
    assert!(
        ridge["cut_offs"][0]["margin_at_slowest"]
            .as_str()
            .unwrap()
            .starts_with('-')
    );
}

#[test]
fn predict_race_error_includes_hint() {
    let mut client = Seed::new().serve();
    for (arguments, expected) in [
        (json!({}), "Give a race, or a distance"),
        (
            json!({"distance": "10K", "recent_time": "20:00"}),
            "Give both",
        ),
        (
            json!({"distance": "10K", "recent_distance": "marathon", "recent_time": "1:30:00"}),
            "not a possible time",
        ),
        (
            json!({"distance": "10K", "recent_distance": "70.3", "recent_time": "5:30"}),
            "same sport",
        ),
        (
            json!({"distance": "marathon", "recent_distance": "400 m", "recent_time": "70 s"}),
            "1500 m or more",
        ),
        (
            json!({"distance": "50 km", "sport": "ski"}),
            "give recent_distance and recent_time",
        ),
    ] {
        let message = client.call_expecting_error("predict_race", arguments);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn paces_include_heat_adjustment() {
    let mut client = Seed::new()
        .with_imperial_units()
        .with_settings(HALF_IN_1_45)
        .serve();
    insta::assert_json_snapshot!(client.call_tool(
        "get_training_paces",
        json!({"temperature": "80", "dew_point": "65"})
    ));
    assert!(
        client
            .call_expecting_error("get_training_paces", json!({"temperature": "80"}))
            .contains("both")
    );
}

#[test]
fn invalid_athlete_settings_are_reported_by_line() {
    let settings = "[athlete]\nresting_hr = 188\nmax_hr = 52\nweight = \"7 kg\"\nsex = \"?\"\ngoal = []\n\n\
                 [[athlete.results]]\ndistance = \"marathon\"\ntime = \"1:10:00\"";
    let (is_valid, report) = Seed::new().with_settings(settings).check();
    assert!(!is_valid);
    insta::assert_snapshot!(report);
}

#[test]
fn distance_filter_includes_race_measured_slightly_short() {
    let log = format!(
        "{LOG_HEADER}Running,2027-04-10 09:00:00,Short,4.97,00:25:00\nRunning,2027-04-12 09:00:00,Shorter,4.80,00:25:00\n"
    );
    let mut client = Seed::new().with_file("activities/log.csv", log).serve();
    let response = client.call_tool(
        "get_activities",
        json!({"min_distance": "5K", "start_date": "2027"}),
    );
    assert_eq!(
        collect_field(&response["activities"], "title"),
        json!(["Short"])
    );
}
