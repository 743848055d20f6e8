//! The plan's events, weeks, and today's date.

use serde_json::json;

use crate::client::{Client, collect_field};
use crate::seed::Seed;

const EVENTS: &str = "get_training_program_events";

/// A calendar of events, with `|` between each one's lines.
pub fn calendar(events: &[&str]) -> String {
    let events: String = events
        .iter()
        .map(|event| format!("BEGIN:VEVENT|{event}|END:VEVENT|"))
        .collect();
    format!("BEGIN:VCALENDAR|VERSION:2.0|{events}END:VCALENDAR|").replace('|', "\r\n")
}

/// Two weeks that run from Sunday to Saturday.
fn create_two_week_plan() -> String {
    calendar(&[
        "DTSTART:20270411|DTEND:20270418|SUMMARY:Week 7: 30 km",
        "DTSTART:20270418|DTEND:20270425|SUMMARY:Week 8: 32 km",
        "DTSTART:20270411|RRULE:FREQ=WEEKLY;COUNT=2|SUMMARY:Long run 14-16 km",
        "DTSTART:20270419|SUMMARY:Rest",
        "DTSTART:20270421T003000Z|DURATION:PT1H|SUMMARY:Track\\, as the coach says|LOCATION:East High",
        "DTSTART:20270422T060000|SUMMARY:Swim: drills|DESCRIPTION:Distance Planned: 2000 m",
        "DTSTART:20270424|SUMMARY:Race: Lakeside 10K",
    ])
}

#[test]
fn week_totals_exclude_the_banner() {
    let mut client = Seed::new()
        .with_file("plan/plan.ics", create_two_week_plan())
        .serve();
    insta::assert_json_snapshot!(client.call_tool(EVENTS, json!({})));
}

#[test]
fn day_outside_the_plan_is_not_a_rest_day() {
    let mut client = Seed::new()
        .with_file("plan/plan.ics", create_two_week_plan())
        .serve();
    let [inside, outside] = ["2027-04-23", "2027-04-26"]
        .map(|day| client.call_tool(EVENTS, json!({"start_date": day})));
    assert_eq!(
        (&inside["nothing_planned_on"], inside.get("outside_plan")),
        (&json!(["2027-04-23"]), None)
    );
    assert!(
        outside["outside_plan"]
            .as_str()
            .unwrap()
            .starts_with("The plan ends on 2027-04-24.")
    );
    assert_eq!(outside.get("nothing_planned_on"), None);
}

#[test]
fn week_range_supports_three_calendars() {
    let mut client = Seed::new()
        .with_file("plan/plan.ics", create_two_week_plan())
        .serve();
    let mut get_week = |date, calendar| {
        let week = client.call_tool(
            "get_week_range",
            json!({"date": date, "calendar": calendar}),
        );
        json!(
            ["week", "start", "end", "month", "month_start", "month_end"].map(|field| &week[field])
        )
    };
    assert_eq!(
        get_week("2027-01-01", "iso"),
        json!([
            53,
            "2026-12-28",
            "2027-01-03",
            "2027-01",
            "2027-01-01",
            "2027-01-31"
        ])
    );
    assert_eq!(
        get_week("2026-12-29", "broadcast"),
        json!([
            1,
            "2026-12-28",
            "2027-01-03",
            "2027-01",
            "2026-12-28",
            "2027-01-31"
        ])
    );
    assert_eq!(
        get_week("2025-05-27", "broadcast"),
        json!([
            22,
            "2025-05-26",
            "2025-06-01",
            "2025-06",
            "2025-05-26",
            "2025-06-29"
        ])
    );
    assert_eq!(
        get_week("today", "plan"),
        json!([
            8,
            "2027-04-18",
            "2027-04-24",
            "2027-04",
            "2027-04-01",
            "2027-04-30"
        ])
    );
    let error = client.call_expecting_error(
        "get_week_range",
        json!({"date": "2027-06-01", "calendar": "plan"}),
    );
    assert!(error.contains("ends on 2027-04-24"), "{error}");
}

#[test]
fn current_date_is_local_and_has_the_plan_week() {
    let mut client = Seed::new()
        .with_file("plan/plan.ics", create_two_week_plan())
        .serve();
    insta::assert_json_snapshot!(client.call_tool("get_current_date", json!({})));
}

#[test]
fn endless_series_is_expanded_in_any_year() {
    let response = Client::start_sample().call_tool(
        EVENTS,
        json!({"start_date": "2090-07-03", "end_date": "2090-07-04"}),
    );
    assert_eq!(
        collect_field(&response["events"], "start"),
        json!(["2090-07-03", "2090-07-04T06:15:00-05:00"])
    );
    let error = Client::start_sample()
        .call_expecting_error(EVENTS, json!({"start_date": "2027", "end_date": "2999"}));
    assert!(error.contains("ask for a shorter one"), "{error}");
}

#[test]
fn event_in_two_files_counts_once() {
    let mut client = Seed::new()
        .with_file("plan/a.ics", create_two_week_plan())
        .with_file("plan/copy of a.ICS", create_two_week_plan())
        .serve();
    assert_eq!(
        client.call_tool(EVENTS, json!({"start_date": "April"}))["total"],
        8
    );
}

#[test]
fn invalid_event_is_reported_as_skipped() {
    let seed = Seed::new().with_file(
        "plan/plan.ics",
        calendar(&["DTSTART;TZID=Mars/Olympus:20270419T060000|SUMMARY:Run"]),
    );
    let (is_valid, report) = seed.check();
    assert!(
        is_valid && report.contains("plan/plan.ics:4") && report.contains("Mars/Olympus"),
        "{report}"
    );
    assert!(
        seed.serve().call_tool(EVENTS, json!({}))["skipped"]
            .as_str()
            .unwrap()
            .starts_with("1 item")
    );
}

#[test]
fn truncated_calendar_fails_the_build() {
    let (is_valid, report) = Seed::new()
        .with_file("plan/plan.ics", &create_two_week_plan()[..300])
        .check();
    assert!(!is_valid && report.contains("truncated"), "{report}");
}

#[test]
fn later_version_replaces_event_of_older_export() {
    let create_export = |day, modified| {
        let create_event = |uid, summary| {
            format!(
                "BEGIN:VEVENT\nUID:{uid}\nLAST-MODIFIED:{modified}\nDTSTART:{day}\nSUMMARY:{summary}\nEND:VEVENT\n"
            )
        };
        let events = create_event("4f1c9a7e2b6d@calendar.invalid", "Long run 20 km")
            + &create_event("1", "Swim 1 km");
        format!("BEGIN:VCALENDAR\n{events}END:VCALENDAR\n")
    };
    let seed = Seed::new().with_file("plan/plan.ics", create_export(20270424, "20270401T100000Z"));
    let seed = seed.with_file(
        "plan/latest.ics",
        create_export(20270425, "20270417T100000Z"),
    );
    assert!(seed.check().1.contains("plan/plan.ics: 1 event left out"));
    let week = seed.serve().call_tool(
        "get_training_program_events",
        json!({"start_date": "next week"}),
    );
    assert_eq!(
        collect_field(&week["events"], "summary"),
        json!(["Swim 1 km", "Long run 20 km", "Swim 1 km"])
    );
}

#[test]
fn edited_file_replaces_its_backup_copy() {
    let create_plan = |long_run_day| {
        calendar(&[
            "DTSTART:20270420|SUMMARY:Easy run 6 km",
            &format!("DTSTART:{long_run_day}|SUMMARY:Long run 18 km"),
        ])
    };
    let seed = Seed::new()
        .with_file("plan/spring.ics", create_plan(20270424))
        .with_file("plan/spring copy.ics", create_plan(20270425));
    assert!(
        seed.check()
            .1
            .contains("plan/spring copy.ics: 1 event left out")
    );
    let week = seed
        .serve()
        .call_tool(EVENTS, json!({"start_date": "next week"}));
    assert_eq!(
        collect_field(&week["events"], "start"),
        json!(["2027-04-20", "2027-04-24"])
    );
}

#[test]
fn search_covers_the_whole_plan() {
    let mut client = Seed::new()
        .with_file("plan/plan.ics", create_two_week_plan())
        .serve();
    let longest = client.call_tool(
        EVENTS,
        json!({"sport": "running", "sort": "longest", "limit": 1}),
    );
    assert_eq!(
        collect_field(&longest["events"], "start"),
        json!(["2027-04-11"])
    );
    assert_eq!(longest["total"], 4);
    let matches = client.call_tool(EVENTS, json!({"query": "east HIGH"}));
    assert_eq!(
        collect_field(&matches["events"], "weekday"),
        json!(["Tuesday"])
    );
    assert!(
        client
            .call_expecting_error(EVENTS, json!({"query": "?"}))
            .contains("`query` is \"?\"")
    );
}

#[test]
fn totals_by_week_replace_the_list() {
    let mut client = Seed::new()
        .with_file("plan/plan.ics", create_two_week_plan())
        .serve();
    let response = client.call_tool(
        EVENTS,
        json!({"totals_by": "week", "sport": "swim", "start_date": "2027-04-12"}),
    );
    let swims = json!([{"sport": "swim", "count": 1, "distance": "2000 m"}]);
    let expected = json!([
        {"start": "2027-04-12", "end": "2027-04-18", "totals": []},
        {"start": "2027-04-19", "end": "2027-04-24", "totals": swims},
    ]);
    assert_eq!(
        (&response["periods"], response.get("events")),
        (&expected, None)
    );
}

#[test]
fn undated_spreadsheet_is_anchored_by_the_manifest() {
    let table = "Week,Day,Length\n1,Tue,20\n1,Sat,40\n2,Sat,60\n";
    let unanchored = Seed::new().with_file("plan/base.csv", table.replace("Length", "Miles"));
    let (is_valid, report) = unanchored.check();
    assert!(
        is_valid && report.contains("under [plan] in dropbag.toml"),
        "{report}"
    );

    let manifest = r#"
        name = "coach"
        timezone = "America/Chicago"
        units = "imperial"
        [plan]
        race = 2027-05-01
        [plan.files.base]
        columns.distance = { from = "Length", unit = "mi" }
        defaults.sport = "ride"
    "#;
    let seed = Seed::new()
        .with_file("dropbag.toml", manifest)
        .with_file("plan/base.csv", table);
    assert!(
        seed.check()
            .1
            .contains("`race` puts its first week at 2027-04-19")
    );
    let response = seed
        .serve()
        .call_tool(EVENTS, json!({"start_date": "next week"}));
    assert_eq!(
        response["totals"],
        json!([{"sport": "ride", "count": 2, "distance": "60 mi"}])
    );
}

#[test]
fn undated_plan_is_anchored_by_the_name_of_a_race() {
    let races = "name,date,distance
Lakeside Half,2027-05-02,half marathon
Lakeside Half,2028-04-30,half marathon
Harbour Ten,2027-06-06,10 km";
    let check_anchor = |race: &str| {
        let manifest = format!(
            "name = \"coach\"\ntimezone = \"UTC\"\nunits = \"metric\"\n[plan]\nrace = \"{race}\""
        );
        Seed::new()
            .with_file("dropbag.toml", manifest)
            .with_file("races/mine.csv", races)
            .with_file("plan/base.csv", "Week,Tue,Sun\n1,5,12\n2,4,Race")
            .check()
    };
    let cases = [
        ("harbour", true, "first week at 2027-05-24"),
        ("Lakeside Half 2027", true, "first week at 2027-04-19"),
        ("Lakeside Half", false, "matches several races"),
        ("Harbor Ten", false, "did you mean \"Harbour Ten\""),
    ];
    for (race, expected_validity, expected) in cases {
        let (is_valid, report) = check_anchor(race);
        assert_eq!(is_valid, expected_validity, "{report}");
        assert!(report.contains(expected), "{report}");
    }
}
