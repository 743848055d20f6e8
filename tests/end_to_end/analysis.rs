//! The plan against the log, and training load. Today is Sunday 18 April 2027.

use serde_json::{Value, json};

use crate::client::{Client, collect_field};
use crate::plan::calendar;
use crate::seed::Seed;

/// An hour at 150 bpm is a load of 100.
const ATHLETE: &str = "[athlete]\nresting_hr = 60\nlthr = 150\nmax_hr = 190\nsex = \"male\"";

/// `start` is like "04-05 07:00".
fn build_activity(
    start: &str,
    sport: &str,
    kilometres: f64,
    minutes: f64,
    heart_rate: Option<u8>,
) -> Value {
    json!({
        "activityType": {"typeKey": sport},
        "startTimeLocal": format!("2027-{start}:00"),
        "distance": kilometres * 1000.0,
        "duration": minutes * 60.0,
        "averageHR": heart_rate,
    })
}

fn build_run(start: &str, kilometres: f64) -> Value {
    build_activity(start, "running", kilometres, kilometres * 6.0, Some(150))
}

/// Returns a run with a load of 100 on each day from 1 March to 11 April.
fn build_six_weeks() -> Vec<Value> {
    let mut log = Vec::new();
    for (month, day_count) in [(3, 31), (4, 11)] {
        for day in 1..=day_count {
            log.push(build_run(&format!("{month:02}-{day:02} 07:00"), 10.0));
        }
    }
    log
}

/// Each event of `plan` is like "0405 Easy run 8 km".
fn start_server(plan: &[&str], log: &[Value]) -> Client {
    let mut events = Vec::new();
    for event in plan {
        events.push(format!(
            "DTSTART:2027{}",
            event.replacen(' ', "|SUMMARY:", 1)
        ));
    }
    let events: Vec<&str> = events.iter().map(String::as_str).collect();
    Seed::new()
        .with_settings(ATHLETE)
        .with_file("plan/p.ics", calendar(&events))
        .with_file("activities/log.json", json!(log).to_string())
        .serve()
}

fn compare_year(plan: &[&str], log: &[Value]) -> Value {
    start_server(plan, log).call_tool("compare_plan_to_actual", json!({"start_date": "2027"}))
}

fn list_statuses(plan: &[&str], log: &[Value]) -> Value {
    collect_field(&compare_year(plan, log)["workouts"], "status")
}

#[test]
fn comparison_gives_each_workout_a_status() {
    let plan = [
        "0401 Run 10 km",
        "0402 Run 10 km",
        "0403 Run 30 min",
        "0404 Rest",
        "0405 Run 16 km",
        "0409 Run 25 km",
        "0410 Swim 1500 m",
        "0416 Run 8 km",
        "0419 Run 8 km",
    ];
    let log = [
        build_run("04-01 07:00", 10.2),
        build_run("04-02 07:00", 6.0),
        build_run("04-03 07:00", 8.0),
        build_run("04-06 07:00", 16.0),
        build_run("04-14 07:00", 5.0),
    ];
    insta::assert_json_snapshot!(compare_year(&plan, &log));
}

#[test]
fn workout_is_missed_only_where_log_would_show_it() {
    let plan = [
        "0101 Run 9 km",
        "0120 Run 9 km",
        "0305 Run 9 km",
        "0306 Ride 40 km",
        "0310 Run 9 km",
        "0310 Run 4 km",
    ];
    let log = [
        build_run("01-05 07:00", 5.0),
        build_run("03-01 07:00", 5.0),
        build_run("03-10 07:00", 4.0),
    ];
    assert_eq!(
        list_statuses(&plan, &log),
        json!(["unknown", "unknown", "missed", "unknown", "unknown", "done"])
    );
}

#[test]
fn two_runs_on_one_day_are_each_assigned_once() {
    let plan = ["0405 Run 6 km", "0405 Run 14 km", "0406 Run 14 km"];
    let log = [
        build_run("04-05 07:00", 14.0),
        build_run("04-05 18:00", 6.0),
        build_run("04-15 07:00", 5.0),
    ];
    assert_eq!(
        list_statuses(&plan, &log),
        json!(["done", "done", "missed"])
    );
}

#[test]
fn easy_run_does_not_complete_hard_workout() {
    let plan = ["0405 Tempo run 10 km", "0412 Tempo run 10 km"];
    let log = [
        build_activity("04-05 07:00", "running", 10.0, 65.0, Some(115)),
        build_run("04-12 07:00", 10.0),
    ];
    let workouts = compare_year(&plan, &log)["workouts"].take();
    assert_eq!(
        collect_field(&workouts, "status"),
        json!(["easier", "done"])
    );
    assert_eq!(
        collect_field(&workouts, "intensity"),
        json!(["easier", "as planned"])
    );
}

#[test]
fn swap_is_found_when_range_has_only_one_of_its_days() {
    let log = [
        build_run("04-10 07:00", 20.0),
        build_run("04-11 07:00", 7.0),
        build_run("04-15 07:00", 5.0),
    ];
    let mut client = start_server(&["0410 Run 7 km", "0411 Long run 20 km"], &log);
    let response = client.call_tool(
        "compare_plan_to_actual",
        json!({"start_date": "2027-04-11"}),
    );
    assert_eq!(
        collect_field(&response["workouts"], "moved_to"),
        json!(["2027-04-10"])
    );
    assert_eq!(response["extras_total"], 0);
}

#[test]
fn workout_can_span_several_recordings() {
    let plan = [
        "0405 Intervals 10 km",
        "0410 Brick: bike 60 min + run 15 min",
    ];
    let log = [
        build_run("04-05 07:00", 2.0),
        build_run("04-05 07:20", 6.0),
        build_run("04-05 08:05", 2.0),
        build_activity("04-10 07:00", "cycling", 30.0, 60.0, None),
        build_run("04-10 08:05", 2.5),
    ];
    assert_eq!(
        collect_field(&compare_year(&plan, &log)["workouts"], "percent_of_plan"),
        json!([100, 100])
    );
}

#[test]
fn load_follows_formula_and_ends_with_log() {
    let response = start_server(&["0301 Run 10 km"], &build_six_weeks())
        .call_tool("get_training_load", json!({}));
    // 100 × (1 - e^(-42/42)) and 100 × (1 - e^(-42/7)).
    assert_eq!(
        [
            &response["latest"]["fitness"],
            &response["latest"]["fatigue"]
        ],
        [63.2, 99.8]
    );
    insta::assert_json_snapshot!(response);
}

#[test]
fn fitness_does_not_depend_on_range() {
    let mut log = build_six_weeks();
    for day in 1..=3 {
        log.push(json!({
            "activityType": {"typeKey": "running"}, "startTimeLocal": format!("2024-05-0{day} 07:00:00"),
            "duration": 3600, "averageHR": 170, "maxHR": 205,
        }));
    }
    let mut client = Seed::new()
        .with_file("activities/log.json", json!(log).to_string())
        .serve();
    let [short, long] = ["2027-04-01", "2024-01-01"].map(|start| {
        client.call_tool(
            "get_training_load",
            json!({"start_date": start, "end_date": "2027-04-10"}),
        )["latest"]
            .take()
    });
    assert_eq!(short["date"], "2027-04-10");
    assert_eq!(short, long);
}

#[test]
fn gap_in_log_holds_fitness() {
    let mut log = build_six_weeks();
    log.drain(7..41);
    let response = start_server(&[], &log).call_tool("get_training_load", json!({}));
    // As after eight consecutive days.
    assert_eq!(response["latest"]["fitness"], 17.3);
    assert!(
        response["cautions"].to_string().contains("34 unknown days"),
        "{response}"
    );
}

#[test]
fn activity_without_heart_rate_is_estimated() {
    let log = [
        build_run("04-16 07:00", 10.0),
        build_activity("04-17 07:00", "running", 5.0, 30.0, None),
    ];
    let response = start_server(&[], &log).call_tool("get_training_load", json!({}));
    assert_eq!(
        [
            &response["activities"]["scored_percent"],
            &response["activities"]["estimated"]
        ],
        [50, 1]
    );
    assert_eq!(response["weeks"][0]["load"], 150.0);
}

#[test]
fn projection_follows_plan_to_race_morning_and_no_further() {
    let plan = [
        "0412 Run 10 km",
        "0413 Swim 2000 m",
        "0425 Race: Lakeside 10K",
    ];
    let mut client = start_server(&plan, &build_six_weeks());
    let projection = client.call_tool("get_training_load", json!({}))["projection"].take();
    assert_eq!(projection["date"], "2027-04-25");
    // One more run, then twelve days of none: 100 × (1 - e^(-43/42)) × e^(-12/42).
    assert_eq!(projection["fitness"], 48.2);
    assert!(
        projection["assumes"]
            .as_str()
            .unwrap()
            .contains("leaves out 1 workout"),
        "{projection}"
    );

    let response = client.call_tool("get_training_load", json!({"project_to": "2027-08-01"}));
    assert_eq!(response.get("projection"), None);
    assert!(
        response["cautions"].to_string().contains("No projection"),
        "{response}"
    );
}

#[test]
fn blocks_are_aligned_by_weeks_before_each_race() {
    let mut log = build_six_weeks();
    log[21]["activityName"] = json!("Spring 10K");
    log[21]["eventType"] = json!({"typeKey": "race"});
    log[40]["distance"] = json!(17_000);
    let mut client = start_server(&["0419 Race: Lakeside 10K"], &log);
    let arguments = json!({"compare_with": "spring 10k", "block_weeks": 2});
    let blocks = client.call_tool("get_training_load", arguments)["blocks"].take();
    assert_eq!(
        [&blocks["block"]["date"], &blocks["other"]["date"]],
        ["2027-04-19", "2027-03-22"]
    );
    // The log ends before the last week of the block.
    assert_eq!(blocks["weeks"][1].get("block"), None);
    assert_eq!(blocks["totals"]["week_count"], 1);
    assert_eq!(blocks["totals"]["volume_difference"], "+7 km (+10%)");
}

#[test]
fn weekly_review_joins_week_load_and_next_week() {
    let log = [
        build_run("04-13 07:00", 10.0),
        build_run("04-18 07:00", 5.0),
    ];
    let mut client = start_server(
        &["0413 Run 10 km", "0415 Run 20 km", "0420 Tempo run 8 km"],
        &log,
    );
    insta::assert_snapshot!(client.get_prompt("weekly_review", json!({})));
    let prompt = client.get_prompt("weekly_review", json!({"week": "last week"}));
    assert!(prompt.contains("from 2027-04-05 to 2027-04-11"), "{prompt}");
}
