//! `get_activities` and `get_best_efforts`. Today is Sunday 18 April 2027.

use serde_json::{Value, json};

use crate::client::{Client, collect_field};
use crate::seed::Seed;

/// The last row is after the fixed time of these tests.
const LOG: &str = r#"Activity Type,Date,Favorite,Title,Distance,Calories,Time,Avg HR,Max HR
Running,2027-03-29 07:00:00,false,Easy,10.00,0,01:00:00,140,150
Running,2027-04-05 07:00:00,false,Tempo,8.00,0,00:36:00,165,175
Pool Swim,2027-04-06 07:00:00,false,Swim,"1,500",0,00:30:00,--,--
Cycling,2027-04-10 09:00:00,false,Ride,60.00,0,02:00:00,130,160
Running,2027-04-11 08:00:00,false,Long,16.00,0,01:36:00,145,155
Treadmill Running,2027-04-13 07:00:00,false,No footpod,--,0,00:30:00,--,--
Running,2027-04-18 08:00:00,false,Today,12.00,0,01:06:00,150,160
Running,2027-04-18 21:00:00,false,Later,5.00,0,00:30:00,--,--
"#;

const LOG_WITH_NOTES: &str = "\
Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,Elapsed Time,Distance,Activity Private Note,Activity Gear
1,\"May 3, 2026, 1:00:00 PM\",Loop,Run,Hip felt stiff,3000,9.00,,Glide 3
2,\"Jun 7, 2026, 1:00:00 PM\",Loop,Run,,3000,9.00,see physio about hip,Glide 3
3,\"Apr 16, 2027, 1:00:00 PM\",Loop,Run,Windy,2400,7.00,,Glide 4
";

fn create_seed() -> Seed {
    Seed::new().with_file("activities/Activities.csv", LOG)
}

/// Builds a run on 17 April with a 100 m lap, and a sample, for each of `lap_seconds`.
fn build_tcx(lap_seconds: &[u32]) -> String {
    let format_point = |seconds: u32, metres: usize| {
        let time = format!(
            "2027-04-17T{:02}:{:02}:{:02}Z",
            12 + seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        );
        let altitude = 200 + metres / 100 % 7;
        format!(
            "<Trackpoint><Time>{time}</Time><DistanceMeters>{metres}</DistanceMeters>\
             <AltitudeMeters>{altitude}</AltitudeMeters><HeartRateBpm><Value>150</Value></HeartRateBpm></Trackpoint>"
        )
    };
    let mut laps = String::new();
    let mut elapsed_seconds = 0;
    for (index, seconds) in lap_seconds.iter().enumerate() {
        let start = format_point(elapsed_seconds, 100 * index);
        elapsed_seconds += seconds;
        let end = format_point(elapsed_seconds, 100 * (index + 1));
        laps += &format!(
            "<Lap><TotalTimeSeconds>{seconds}</TotalTimeSeconds><DistanceMeters>100</DistanceMeters>\
             <Track>{start}{end}</Track></Lap>"
        );
    }
    format!(
        r#"<TrainingCenterDatabase><Activity Sport="Running">{laps}</Activity></TrainingCenterDatabase>"#
    )
}

fn list_titles(client: &mut Client, arguments: Value) -> Value {
    collect_field(
        &client.call_tool("get_activities", arguments)["activities"],
        "title",
    )
}

#[test]
fn activities_are_filtered_and_sorted() {
    let mut client = create_seed().serve();
    let cases = [
        (
            json!({}),
            json!(["Today", "No footpod", "Long", "Ride", "Swim", "Tempo"]),
        ),
        (
            json!({"lookback_days": 6, "sort": "oldest"}),
            json!(["No footpod", "Today"]),
        ),
        (
            json!({"start_date": "last week", "sport": "bike"}),
            json!(["Ride"]),
        ),
        (
            json!({"min_distance": "10k", "max_distance": "10 mi"}),
            json!(["Today", "Long"]),
        ),
        (
            json!({"sport": "run", "sort": "fastest", "limit": 2}),
            json!(["Tempo", "Today"]),
        ),
        (
            json!({"sport": "run", "sort": "longest"}),
            json!(["Long", "Today", "Easy", "Tempo", "No footpod"]),
        ),
        (json!({"id": "latest", "sport": "swim"}), json!(["Swim"])),
    ];
    for (arguments, expected) in cases {
        assert_eq!(
            list_titles(&mut client, arguments.clone()),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn totals_cover_all_pages_in_units_of_each_sport() {
    let seed = create_seed()
        .with_imperial_units()
        .with_settings("[activities]\ncsv_units = 'metric'");
    let response = seed
        .serve()
        .call_tool("get_activities", json!({"limit": 1}));
    let expected = json!([
        {"sport": "run", "count": 4, "distance": "22.37 mi", "duration": "3:48:00", "pace": "8:51/mi",
         "longest": "9.94 mi", "without_distance": 1},
        {"sport": "ride", "count": 1, "distance": "37.28 mi", "duration": "2:00:00", "speed": "18.6 mph"},
        {"sport": "swim", "count": 1, "distance": "1640 yd", "duration": "0:30:00", "pace": "1:50/100 yd"},
    ]);
    assert_eq!(response["totals"], expected);
    assert_eq!([&response["total"], &response["next_offset"]], [6, 1]);
}

#[test]
fn week_is_compared_only_with_whole_previous_week() {
    let response = create_seed().serve().call_tool(
        "get_activities",
        json!({"totals_by": "week", "sport": "run"}),
    );
    assert_eq!(
        collect_field(&response["periods"], "start"),
        json!(["2027-04-12", "2027-04-05", "2027-03-29"])
    );
    let changes = [0, 1, 2].map(|index| &response["periods"][index]["totals"][0]["change"]);
    assert_eq!(
        json!(changes),
        json!(["-0:36:00 (-27%)", "+14 km (+140%)", null])
    );
}

#[test]
fn days_after_log_are_unknown_unless_declared_complete() {
    let get_last_week = |seed: Seed| {
        seed.serve_at("2027-04-28T12:00:00-05:00")
            .call_tool("get_activities", json!({"start_date": "last week"}))
    };
    let response = get_last_week(create_seed());
    assert_eq!(
        response["unknown"],
        json!([{"start": "2027-04-19", "end": "2027-04-25", "reason": "the log ends earlier"}])
    );
    assert_eq!(
        response["note"],
        "The log runs from 2027-03-29 to 2027-04-18 (10 days ago)."
    );

    let fetched =
        r#"{"complete_from": "2027-01-01", "complete_to": "2027-04-27", "activities": []}"#;
    for seed in [
        create_seed().with_settings("[activities]\ncomplete_to = 2027-04-25"),
        create_seed().with_file("activities/a.json", fetched),
    ] {
        assert_eq!(get_last_week(seed).get("unknown"), None);
    }
}

#[test]
fn id_gives_analysis_of_one_activity() {
    let seed = create_seed().with_file(
        "activities/a.tcx",
        build_tcx(&[[30; 10], [27; 10]].concat()),
    );
    let mut client = seed.serve();
    let response = client.call_tool("get_activities", json!({"id": 20270417070000_u64}));
    assert_eq!(
        collect_field(&response["splits"], "duration"),
        json!(["0:05:00", "0:04:30"])
    );
    assert_eq!(response["halves"]["difference"], "-0:00:30 (-10%)");
    assert_eq!(response["best_efforts"][1]["duration"], "0:04:30");
    assert_eq!(
        response["hr_zones"][3],
        json!({"zone": 4, "duration": "0:09:30", "percent": 100})
    );
    assert_eq!(response["laps"][19]["pace"], "4:30/km");

    let response = client.call_tool(
        "get_activities",
        json!({"id": 20270417070000_u64, "split_unit": "mile"}),
    );
    assert_eq!(
        collect_field(&response["splits"], "to"),
        json!(["1 mi", "1.24 mi"])
    );
}

#[test]
fn long_activity_with_many_repeats_stays_under_10_kb() {
    let seed = Seed::new().with_file("activities/a.tcx", build_tcx(&[20, 30].repeat(220)));
    let response = seed
        .serve()
        .call_tool("get_activities", json!({"id": "latest"}));
    assert_eq!(response["splits"].as_array().unwrap().len(), 44);
    assert_eq!(response["activities"][0]["repeat_count"], 220);
    assert!(response.to_string().len() < 10_000, "{response}");
}

#[test]
fn best_efforts_come_from_recordings_and_whole_activities() {
    let mut client = create_seed()
        .with_file("activities/a.tcx", build_tcx(&[25; 12]))
        .serve();
    let efforts = client.call_tool("get_best_efforts", json!({"sport": "run"}))["efforts"].take();
    assert_eq!(
        collect_field(&efforts, "duration"),
        json!(["0:01:40", "0:04:10", "1:00:00"])
    );
    assert_eq!(
        collect_field(&efforts, "date"),
        json!(["2027-04-17", "2027-04-17", "2027-03-29"])
    );

    let response = client.call_tool(
        "get_best_efforts",
        json!({"sport": "run", "end_date": "2027-04-01"}),
    );
    assert_eq!(
        collect_field(&response["efforts"], "distance"),
        json!(["10 km"])
    );
    let message = client.call_expecting_error(
        "get_best_efforts",
        json!({"sport": "run", "distance": "3 km"}),
    );
    assert!(message.contains("400 m, 1 km, 10 km"), "{message}");
}

#[test]
fn notes_are_shown_only_for_search_or_id() {
    let mut client = Seed::new()
        .with_file("activities/activities.csv", LOG_WITH_NOTES)
        .serve();
    let matches = client.call_tool("get_activities", json!({"text": "HIP"}))["activities"].take();
    assert_eq!(matches[0]["private_note"], "see physio about hip");
    assert_eq!(matches[1]["description"], "Hip felt stiff");
    assert_eq!(
        client.call_tool("get_activities", json!({}))["activities"][0].get("description"),
        None
    );
    assert_eq!(
        client.call_tool("get_activities", json!({"id": "latest"}))["activities"][0]["description"],
        "Windy"
    );
}

#[test]
fn gear_is_totalled_over_whole_log() {
    let mut client = Seed::new()
        .with_file("activities/activities.csv", LOG_WITH_NOTES)
        .serve();
    let response = client.call_tool("get_activities", json!({"totals_by": "gear"}));
    assert_eq!(
        collect_field(&response["gear"], "distance"),
        json!(["7 km", "18 km"])
    );
    assert_eq!(
        client.call_tool("get_activities", json!({"gear": "glide 3"}))["total"],
        2
    );
}

#[test]
fn garmin_data_from_intervals_is_credited() {
    let list = json!([{
        "id": "i1", "type": "Run", "start_date_local": "2027-04-16T07:00:00", "distance": 5000,
        "moving_time": 1500, "device_name": "Garmin Forerunner 55", "race": true,
    }]);
    let mut client = Seed::new()
        .with_file("activities/intervals.json", list.to_string())
        .serve();
    for tool in ["get_activities", "get_best_efforts", "get_training_load"] {
        let expected = "Includes data from Garmin Forerunner 55, through intervals.icu.";
        assert_eq!(
            client.call_tool(tool, json!({}))["attribution"],
            expected,
            "{tool}"
        );
    }
    let prediction = client.call_tool("predict_race", json!({"distance": "10K"}));
    assert!(
        prediction["basis"]
            .as_str()
            .unwrap()
            .contains("data from Garmin Forerunner 55"),
        "{prediction}"
    );
}

#[test]
fn response_reports_skipped_files() {
    let seed = create_seed().with_file("activities/broken.fit", "not FIT");
    let response = seed.serve().call_tool("get_activities", json!({}));
    assert!(
        response["skipped"]
            .as_str()
            .unwrap()
            .starts_with("1 item in activities/")
    );
}

#[test]
fn invalid_arguments_are_explained() {
    let mut client = create_seed().serve();
    let cases = [
        (
            json!({"start_date": "today", "lookback_days": 3}),
            "not both",
        ),
        (json!({"min_distance": "9", "max_distance": "5"}), "swap"),
        (json!({"id": 9}), "No activity has the id \"9\""),
        (
            json!({"gear": "glide"}),
            "No activity in the log names its gear",
        ),
    ];
    for (arguments, expected) in cases {
        let message = client.call_expecting_error("get_activities", arguments);
        assert!(message.contains(expected), "{message}");
    }
}
