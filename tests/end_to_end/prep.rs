//! `race_prep`, as a tool and a prompt, and `race_pacing`.

use serde_json::{Value, json};

use crate::athlete::HALF_IN_1_45;
use crate::client::{Client, collect_field};
use crate::seed::Seed;

const RACES: &str = "\
name,sport,date,start_time,distances,climb,cutoff,latitude,longitude,source_url
Park 5K,run,2027-05-08,09:00,5 km,,,43.07,-89.38,https://example.org
Isthmus Triathlon,triathlon,2027-07-18,07:00,70.3,,,43.07,-89.38,https://example.org
Frost Marathon,run,2027-11-14,07:00,marathon|10 km,,,43.07,-89.38,https://example.org
Coulee Ride,ride,2027-06-19,06:45,200 km,3200 m,14:00:00,43.07,-89.38,https://example.org
Bay Swim,swim,2027-08-14,08:00,1900 m,,,43.07,-89.38,https://example.org
Moraine Hundred,trail,2027-06-12,06:00,100 mi,2500 m,30:00:00,43.07,-89.38,https://example.org
Dusk Dash,run,2027-08-07,,10 km,,,43.07,-89.38,https://example.org
Harvest Half,run,October,,half marathon,,,43.07,-89.38,https://example.org
Mystery Run,run,,,,,,,,https://example.org
Park 10K,run,2027-05-09,09:00,10 km,,,43.07,-89.38,https://example.org
";

const NORMALS: &str = "\
station,month,high,low,dew_point,wet_days,latitude,longitude
Lakeside,Jan,-3,-11,-11,9,43.1,-89.4
,Feb,0,-9,-9,9,,
,Mar,6,-4,-4,9,,
,Apr,14,2,2,9,,
,May,21,8,8,9,,
,Jun,26,14,14,9,,
,Jul,28,17,17,9,,
,Aug,27,16,16,9,,
,Sep,23,11,11,9,,
,Oct,15,4,4,9,,
,Nov,7,-2,-2,9,,
,Dec,0,-8,-8,9,,
";

fn create_seed() -> Seed {
    let athlete = format!("[athlete]\nweight = \"60 kg\"\n{HALF_IN_1_45}");
    Seed::new()
        .with_settings(&athlete)
        .with_file("races/races.csv", RACES)
        .with_file("climate/normals.csv", NORMALS)
}

fn join_paragraphs(response: &Value) -> String {
    ["duration", "conditions", "fueling"]
        .map(|paragraph| response[paragraph].as_str().unwrap())
        .join("\n\n")
}

#[test]
fn advice_depends_on_race() {
    let mut client = create_seed().serve();
    for (name, arguments) in [
        ("5k", json!({"race": "park 5k"})),
        (
            "hot_70_3",
            json!({"race": "isthmus", "temperature": "31 C", "dew_point": "21 C"}),
        ),
        ("november_marathon", json!({"race": "frost"})),
        ("hilly_ride", json!({"race": "coulee"})),
        ("swim", json!({"race": "bay swim"})),
        ("hundred_miles", json!({"race": "moraine"})),
        ("no_start_time", json!({"race": "dusk dash"})),
        ("month_only", json!({"race": "harvest"})),
        ("nothing_known", json!({"race": "mystery run"})),
    ] {
        insta::assert_snapshot!(
            name,
            join_paragraphs(&client.call_tool("race_prep", arguments))
        );
    }
}

#[test]
fn sample_race_prep_matches_snapshot() {
    insta::assert_json_snapshot!(
        Client::start_sample().call_tool("race_prep", json!({"race": "madtown half"}))
    );
}

#[test]
fn race_prep_times_equal_prediction() {
    let mut client = create_seed().serve();
    for race in ["frost", "isthmus", "coulee"] {
        let [prep, prediction] =
            ["race_prep", "predict_race"].map(|tool| client.call_tool(tool, json!({"race": race})));
        for figure in ["fastest", "time", "slowest"] {
            assert_eq!(
                prep["figures"][figure].as_str().unwrap(),
                prediction[figure],
                "{race}"
            );
        }
    }
}

#[test]
fn fluid_amounts_have_maximum_in_seed_units() {
    let mut client = create_seed().with_imperial_units().serve();
    for race in [
        "park 5k",
        "isthmus",
        "frost",
        "coulee",
        "moraine",
        "mystery run",
    ] {
        let fueling = client.call_tool("race_prep", json!({"race": race}))["fueling"]
            .as_str()
            .unwrap()
            .to_owned();
        let maximum_count = fueling.matches(" fl oz (at most ").count();
        assert!(
            maximum_count > 0 && fueling.matches("fl oz").count() == 2 * maximum_count,
            "{fueling}"
        );
        assert!(fueling.contains("Drink to thirst"), "{fueling}");
    }
}

#[test]
fn distance_argument_selects_or_supplies_course() {
    let mut client = create_seed().serve();
    let times = ["frost", "mystery run"]
        .map(|race| client.call_tool("race_prep", json!({"race": race, "distance": "10K"}))["figures"]["time"].take());
    assert_eq!(times, ["0:47:35"; 2]);
}

#[test]
fn ambiguous_race_gives_candidates_and_no_advice() {
    let mut client = create_seed().serve();
    let response = client.call_tool("race_prep", json!({"race": "park"}));
    assert_eq!(
        (
            &response["match"],
            response["candidates"].as_array().unwrap().len()
        ),
        (&json!("ambiguous"), 2)
    );
    assert!(response.get("duration").is_none());
    assert!(
        client
            .get_prompt("race_prep", json!({"race": "park"}))
            .contains("Ask me which race I mean")
    );
}

#[test]
fn prompt_contains_paragraphs_and_completes_names() {
    let mut client = create_seed().serve();
    let paragraphs = join_paragraphs(&client.call_tool("race_prep", json!({"race": "park 5k"})));
    assert!(
        client
            .get_prompt("race_prep", json!({"race": "park", "word2": "5k"}))
            .contains(&paragraphs)
    );
    assert_eq!(
        client.complete_argument("race_prep", "race", "isth"),
        json!(["Isthmus Triathlon"])
    );
}

#[test]
fn supplied_result_sets_time_and_fuel() {
    let arguments = json!({"race": "park 10k", "recent_distance": "10K", "recent_time": "1:20:00"});
    let figures = create_seed().serve().call_tool("race_prep", arguments)["figures"].take();
    assert_eq!(
        [&figures["time"], &figures["carbohydrate"]],
        ["1:20:00", "40-80 g"]
    );
}

#[test]
fn unlisted_distance_names_listed_ones() {
    let response = create_seed()
        .serve()
        .call_tool("race_prep", json!({"race": "park 5k", "distance": "half"}));
    let duration = response["duration"].as_str().unwrap();
    assert!(
        duration.ends_with("The race does not list this distance. It lists: 5 km."),
        "{duration}"
    );
}

#[test]
fn cancelled_race_is_reported_by_every_tool() {
    let races = "name,sport,date,distances,status\nFlood Run,run,2027-05-08,5 km,cancelled\n";
    let mut client = Seed::new().with_file("races/races.csv", races).serve();
    for tool in ["race_prep", "race_weather", "race_pacing", "predict_race"] {
        let response = client.call_tool(tool, json!({"race": "flood run"}));
        assert_eq!(
            response["match_note"], "Flood Run is listed as cancelled.",
            "{tool}"
        );
    }
    let response = client.call_tool("race_prep", json!({"race": "flood run"}));
    let expected = "Flood Run is listed as cancelled. It was listed for Saturday 8 May 2027.";
    assert!(
        response["duration"].as_str().unwrap().starts_with(expected),
        "{response}"
    );
}

#[test]
fn pacing_has_splits_heat_and_fuel_stops() {
    let arguments = json!({
        "race": "harvest", "goal_time": "1:50", "split_length": "5 km", "temperature": "24 C", "dew_point": "16 C",
    });
    insta::assert_json_snapshot!(create_seed().serve().call_tool("race_pacing", arguments));
}

#[test]
fn pacing_defaults_to_prediction_and_stays_under_10_kb() {
    let mut client = create_seed().serve();
    for race in ["frost", "isthmus", "coulee", "moraine", "bay swim"] {
        let arguments = json!({"race": race, "temperature": "24 C", "dew_point": "16 C"});
        let pacing = client.call_tool("race_pacing", arguments.clone());
        let figures = client.call_tool("race_prep", arguments)["figures"].take();
        assert_eq!(
            pacing["splits"].as_array().unwrap().last().unwrap()["elapsed"],
            figures["time"],
            "{race}"
        );
        assert_eq!(
            pacing["heat_adds_up_to"], figures["heat_adds_up_to"],
            "{race}"
        );
        assert!(pacing.to_string().len() < 10_000, "{race}");
    }
}

#[test]
fn pacing_follows_course_profile() {
    // 1 km flat, and then 1 km at 4%, with a point every 100 m.
    let mut points = String::new();
    for index in 0..=20 {
        let latitude = 50.0 + f64::from(index) * 0.000_899_3;
        let altitude = 4 * (index - 10).max(0);
        points += &format!(r#"<trkpt lat="{latitude}" lon="8"><ele>{altitude}</ele></trkpt>"#);
    }
    let mut client = Seed::new()
        .with_file(
            "races/races.csv",
            "name,sport,date,distances,course\nRamp Run,run,2027-05-08,2 km,ramp.gpx\n",
        )
        .with_file(
            "races/ramp.gpx",
            format!("<gpx><trk><trkseg>{points}</trkseg></trk></gpx>"),
        )
        .serve();
    let arguments = json!({"race": "ramp", "goal_time": "10:40", "split_length": "1 km"});
    let response = client.call_tool("race_pacing", arguments);
    assert_eq!(
        collect_field(&response["splits"], "duration"),
        json!(["0:05:00", "0:05:40"])
    );
    assert_eq!(response["flat_pace"], "5:00/km");
}

#[test]
fn race_pacing_error_includes_hint() {
    let mut client = Seed::new().serve();
    for (arguments, expected) in [
        (
            json!({"distance": "marathon", "goal_time": "1:00:00"}),
            "not a possible time",
        ),
        (
            json!({"distance": "marathon", "split_length": "400 m"}),
            "give more than 959 m",
        ),
        (
            json!({"distance": "50 km", "sport": "ski"}),
            "Give goal_time",
        ),
    ] {
        let message = client.call_expecting_error("race_pacing", arguments);
        assert!(message.contains(expected), "{message}");
    }
}
