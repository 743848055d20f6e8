//! `find_group_rides` and the `group_ride_tonight` prompt.

use serde_json::{Value, json};

use crate::client::{Client, collect_field};
use crate::seed::Seed;

const TUESDAY_AFTERNOON: &str = "2027-04-20T15:00:00-05:00";
const RIDES: &str = "\
name,sport,weekday,start_time,effort,season,distance,no_drop,last_checked,source_url
Hammer,ride,Tue/Thu,18:00,hard,Apr-Oct,55-65 km,no,2024-03-01,https://example.org/hammer
Cruise,ride,Tuesday,17:30,easy,,20 km,yes,2027-04-01,https://example.org/cruise
Dawn run,run,Tuesday,05:30,easy,all year,,,2025,https://example.org/dawn
Moon ride,ride,first Tuesday of the month,21:00,easy,,,,,https://example.org/moon
Lake swim,swim,Tuesday,evening,,June to August,,,,https://example.org/lake
Shop ride,ride,Tuesday,18:15,,,,,,https://example.org/shop
";

fn create_seed() -> Seed {
    Seed::new().with_file("rides/rides.csv", RIDES)
}

fn serve_with_plan(summary: &str) -> Client {
    let event =
        format!("BEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:20270420\nSUMMARY:{summary}\nEND:VEVENT");
    let calendar = format!("BEGIN:VCALENDAR\nVERSION:2.0\n{event}\nEND:VCALENDAR\n");
    create_seed()
        .with_file("plan/plan.ics", calendar)
        .serve_at(TUESDAY_AFTERNOON)
}

fn list_names(client: &mut Client, arguments: Value) -> Value {
    collect_field(
        &client.call_tool("find_group_rides", arguments)["rides"],
        "name",
    )
}

#[test]
fn weekday_returns_dated_outings_and_exclusions() {
    insta::assert_json_snapshot!(
        create_seed()
            .serve()
            .call_tool("find_group_rides", json!({"weekday": "tue"}))
    );
}

#[test]
fn monthly_rule_and_season_select_list_dates() {
    let mut client = create_seed().serve();
    let mut list_dates = |arguments| {
        collect_field(
            &client.call_tool("find_group_rides", arguments)["rides"],
            "date",
        )
    };
    assert_eq!(
        list_dates(json!({"date": "2027-05-04", "sport": "cycling", "effort": "easy"})),
        json!(["2027-05-04", "2027-05-04"])
    );
    assert_eq!(
        list_dates(json!({"date": "May", "sport": "swim"})),
        json!([])
    );
    assert_eq!(
        list_dates(json!({"date": "2027-08-31", "sport": "swim"})),
        json!(["2027-08-31"])
    );
}

#[test]
fn empty_result_has_advisory() {
    let response = create_seed()
        .serve()
        .call_tool("find_group_rides", json!({"weekday": "Friday"}));
    assert_eq!(response["total"], 0);
    assert!(
        response["advisory"]
            .as_str()
            .unwrap()
            .contains("confirm with the organiser")
    );
}

#[test]
fn planned_effort_filters_outings() {
    let tonight = json!({"date": "tonight", "effort": "plan"});
    assert_eq!(
        list_names(
            &mut serve_with_plan("Bike intervals 5 x 4 min"),
            tonight.clone()
        ),
        json!(["Hammer"])
    );
    assert_eq!(
        list_names(&mut serve_with_plan("Rest"), tonight.clone()),
        json!(["Cruise"])
    );
    assert_eq!(
        list_names(&mut create_seed().serve_at(TUESDAY_AFTERNOON), tonight),
        json!(["Cruise", "Hammer", "Shop ride"])
    );
}

#[test]
fn prompt_defaults_to_planned_effort() {
    let mut client = serve_with_plan("Easy ride 30 km");
    insta::assert_snapshot!(client.get_prompt("group_ride_tonight", json!({})));
    assert!(
        client
            .get_prompt("group_ride_tonight", json!({"effort": "fast"}))
            .contains(r#""name":"Hammer""#)
    );
    assert_eq!(
        client.complete_argument("group_ride_tonight", "effort", "h"),
        json!(["hard"])
    );
}

#[test]
fn toml_and_spreadsheet_csv_give_equal_responses() {
    let toml = "[[ride]]\nname = \"Hammer\"\nsport = \"ride\"\nweekday = [\"Tuesday\", \"Thursday\"]\n\
                start_time = 18:00:00\ndistance = \"55.5 km\"\nno_drop = false\nsource_url = \"https://example.org\"";
    let csv = "Club rides\r\n\r\nName;Sport;Days;Time;Distance (km);No-drop;URL\r\n\
               Hammer;Cycling;Tuesdays & Thursdays;6:00 PM;55,5;N;https://example.org\r\n";
    let [toml_response, csv_response] =
        [("rides/a.toml", toml), ("rides/a.csv", csv)].map(|(name, text)| {
            Seed::new()
                .with_file(name, text)
                .serve()
                .call_tool("find_group_rides", json!({}))
        });
    assert_eq!(toml_response["total"], 2);
    assert_eq!(toml_response, csv_response);
}

#[test]
fn invalid_cells_are_warnings_with_line_numbers() {
    let rides = "name,sport,weekday,effort,season,source_url\n\
                 A,ride,every other Tuesday,hrad,,https://example.org\nB,ride,Monday,,summer,\n";
    let (is_valid, report) = Seed::new().with_file("rides/rides.csv", rides).check();
    assert!(is_valid);
    insta::assert_snapshot!(report);
}

#[test]
fn invalid_effort_argument_is_rejected() {
    let mut client = create_seed().serve();
    let mut get_error = |arguments| client.call_expecting_error("find_group_rides", arguments);
    assert!(
        get_error(json!({"date": "tomorrow", "weekday": "Friday"})).contains("contains no Friday")
    );
    assert!(get_error(json!({"date": "next week", "effort": "plan"})).contains("single day"));
    assert!(get_error(json!({"effort": "brutal"})).contains("easy, moderate, hard or plan"));
}

#[test]
fn club_list_needs_no_manifest_settings() {
    let list = "Club,When,Where,Pace,Lat,Lng\n\
                Lakeside Striders,\"Tue 6:15 pm, Sun 8 am\",Boathouse,\"all paces, no-drop\",43.12,-89.38\n\
                Valley Joggers,Every Tuesday at 7pm,Town hall,6:00/km,43.5,-89.38\n";
    let mut client = Seed::new()
        .with_file("rides/running clubs.csv", list)
        .serve();
    let response = client.call_tool("find_group_rides", json!({"radius": "10 km"}));
    assert_eq!(
        collect_field(&response["rides"], "start"),
        json!(["2027-04-18T08:00:00-05:00", "2027-04-20T18:15:00-05:00"])
    );
    assert_eq!(response["rides"][0]["sport"], "run");
    assert_eq!(response["rides"][0]["distance_from_home"], "5.05 km");
    assert_eq!(
        list_names(&mut client, json!({"near": "43.5,-89.4"})),
        json!(["Valley Joggers"])
    );
    assert_eq!(
        list_names(&mut client, json!({"query": "town hall"})),
        json!(["Valley Joggers"])
    );
    let no_drop_arguments = json!({"date": "tuesday evening", "no_drop": true});
    assert_eq!(
        list_names(&mut client, no_drop_arguments),
        json!(["Lakeside Striders"])
    );
}

#[test]
fn manifest_maps_columns_and_sets_defaults() {
    let seed = Seed::new()
        .with_settings("[rides.verein]\ncolumns = { name = \"Gruppe\", weekday = \"Termin\" }\ndefaults.sport = \"gravel\"")
        .with_file("rides/verein.csv", "Gruppe;Termin\nFeierabend;Mittwoch 18:00\n");
    let mut client = seed.serve();
    assert_eq!(
        list_names(&mut client, json!({"sport": "gravel"})),
        json!(["Feierabend"])
    );
    assert_eq!(
        list_names(&mut client, json!({"sport": "road ride"})),
        json!([])
    );
}

#[test]
fn row_with_unclear_sport_or_frequency_is_skipped() {
    let list = "name,day,frequency\nHill Run,Monday,weekly\nBike Shop Run,Monday,\nMoon Ride,Monday,fortnightly\n";
    let (is_valid, output) = Seed::new().with_file("rides/rides.csv", list).check();
    assert!(is_valid && output.contains("1 group outing"), "{output}");
    assert!(
        output.contains("defaults.sport") && output.contains("\"fortnightly\" is not weekly"),
        "{output}"
    );
}

#[test]
fn stale_copy_is_reported_and_does_not_add_outings() {
    let seed = create_seed().with_file("rides/rides (1).csv", RIDES.replace("17:30", "17:00"));
    let (_, output) = seed.check();
    assert!(
        output.contains("this copy differs from rides/rides.csv in \"Cruise\""),
        "{output}"
    );
    let response = seed
        .serve()
        .call_tool("find_group_rides", json!({"query": "cruise"}));
    assert_eq!(
        collect_field(&response["rides"], "start"),
        json!(["2027-04-20T17:30:00-05:00"])
    );
}

#[test]
fn disagreement_between_unrelated_files_is_reported() {
    let seed = create_seed().with_file(
        "rides/shop.csv",
        "name,sport,day,time\nCruise,ride,Tue,17:00\n",
    );
    let (_, output) = seed.check();
    assert!(
        output.contains("rides/rides.csv has other details for \"Cruise\""),
        "{output}"
    );
}
