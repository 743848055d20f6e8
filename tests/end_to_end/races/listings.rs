use serde_json::{Value, json};

use super::get_race;
use crate::client::collect_field;
use crate::seed::Seed;

/// Eastern midnight on 1 May 2027, and whole days after.
fn format_day_of_may(day: i64) -> String {
    format!(
        "/Date({}-0400)/",
        (1_809_144_000 + (day - 1) * 86_400) * 1000
    )
}

fn create_bikereg_event(name: &str, kind: &str, days: &[i64]) -> Value {
    let category = |distance, start| json!({ "Distance": distance, "StartTime": start, "CategoryDates": days.iter().map(|&day| format_day_of_may(day)).collect::<Value>() });
    json!({
        "EventName": name, "EventTypes": [kind], "EventDate": format_day_of_may(days[0]), "EventEndDate": format_day_of_may(days[days.len() - 1]),
        "EventCity": "Sand Hill ", "EventState": "CO", "Latitude": 39.7, "Longitude": -105.2,
        "EventUrl": "https://example.org/listed", "RegOpenDate": format_day_of_may(-60), "RegCloseDate": format_day_of_may(1),
        "Categories": [category("45 minutes", "08:00:00"), category("100 miles", "23:59:00"), category("100 miles", "09:30:00")],
    })
}

fn create_bikereg_response(events: impl IntoIterator<Item = Value>) -> String {
    json!({ "MatchingEvents": events.into_iter().collect::<Value>(), "fetched_at": "2027-04-17T12:00:00Z" }).to_string()
}

#[test]
fn bikereg_dates_are_eastern_and_non_races_are_excluded() {
    let seed = Seed::new().with_file(
        "races/bikereg.json",
        create_bikereg_response([
            create_bikereg_event("Dust &amp; Grit", "Gravel Grinder", &[8, 9]),
            create_bikereg_event("Dust &amp; Grit", "Gravel Grinder", &[8, 9]),
            create_bikereg_event("Tuesday Crits", "Criterium", &[4, 11]),
            create_bikereg_event("Wheelers 2027", "Club Membership", &[1]),
            create_bikereg_event("Grit Volunteer Signup", "Recreational", &[8]),
            json!({ "EventName": "Broken", "EventDate": 7 }),
        ]),
    );
    let (is_valid, report) = seed.check();
    assert!(
        is_valid
            && report.contains("event 6 is skipped")
            && report.contains("2 other listings left out"),
        "{report}"
    );
    let mut client = seed.serve();
    let response = client.call_tool("find_races", json!({}));
    assert_eq!(
        collect_field(&response["races"], "date"),
        json!(["2027-05-04", "2027-05-08", "2027-05-11"])
    );
    assert!(response["skipped"].is_string());
    let race = get_race(&mut client, "dust and grit")["race"].take();
    let values = ["name", "start", "terrain", "town", "last_checked"].map(|key| &race[key]);
    assert_eq!(
        values,
        [
            "Dust & Grit",
            "2027-05-08T09:30:00-06:00",
            "gravel",
            "Sand Hill, CO",
            "2027-04-17"
        ]
    );
    assert_eq!(race["distances"], json!(["160.93 km"]));
}

#[test]
fn own_entry_takes_precedence_over_listing() {
    let own = "name,sport,date,start_time,distances,source_url\n\
               Dust and Grit,ride,2027-05-08,07:00,50 km,https://example.org/mine\n\
               Hill Climb,ride,first Saturday of May,,8 km,https://example.org/mine\n";
    let listed = [
        create_bikereg_event("5th Annual Dust & Grit 2027", "Gravel Grinder", &[8]),
        create_bikereg_event("Hill Climb", "Road Race", &[15]),
    ];
    let mut client = Seed::new()
        .with_file("races/mine.csv", own)
        .with_file("races/listed.json", create_bikereg_response(listed))
        .serve();
    let races = client.call_tool("find_races", json!({ "end_date": "2028-12-31" }))["races"].take();
    assert_eq!(
        collect_field(&races, "date"),
        json!(["2027-05-08", "2027-05-15", "2028-05-06"])
    );
    assert_eq!(
        collect_field(&races, "distances"),
        json!([["50 km"], ["8 km"], ["8 km"]])
    );
    assert_eq!(
        [&races[0]["source_url"], &races[0]["town"]],
        ["https://example.org/mine", "Sand Hill, CO"]
    );
}

#[test]
fn runsignup_list_and_single_race_are_read() {
    let race = |name, events: Value| {
        json!({ "race": {
            "race_id": 1, "name": name, "next_date": "06/05/2027", "is_registration_open": "T", "events": events,
            "url": "https://example.org/listed", "timezone": "America/New_York", "address": { "city": "Fen", "state": "VA" },
        } })
    };
    let event = |distance, start| json!({ "event_type": "trail_race", "distance": distance, "start_time": start });
    let events = json!([
        event("5K", "6/5/2027 09:00"),
        event("13.1 Miles", "6/5/2027 07:30"),
        event("50K", "6/6/2026 06:00")
    ]);
    let list = json!({ "races": [race(" Tri-County 10K  ", json!(null)), race("Four Race Gift Pack", json!(null))] });
    let seed = Seed::new()
        .with_file("races/list.json", list.to_string())
        .with_file("races/one.json", race("Fen Trails", events).to_string());
    let mut client = seed.serve();
    let races = client.call_tool("find_races", json!({ "sport": "run" }))["races"].take();
    assert_eq!(
        collect_field(&races, "name"),
        json!(["Tri-County 10K", "Fen Trails"])
    );
    assert_eq!(
        collect_field(&races, "distances"),
        json!([["10 km"], ["half marathon (21.08 km)", "5 km"]])
    );
    assert_eq!(races[0]["registration"], "open when the listing was saved");
    assert_eq!(
        get_race(&mut client, "fen trails")["race"]["start"],
        "2027-06-05T07:30:00-04:00"
    );
}

#[test]
fn runsignup_registration_times_are_eastern() {
    let event = json!({ "registration_periods": [{ "registration_closes": "5/29/2027 02:59" }] });
    let race = json!({
        "race_id": 1, "name": "Fen 10K", "next_date": "06/05/2027", "timezone": "America/Los_Angeles", "events": [event],
    });
    let seed = Seed::new().with_file("races/one.json", json!({ "race": race }).to_string());
    assert_eq!(
        get_race(&mut seed.serve(), "fen")["race"]["registration"],
        "open until 2027-05-28"
    );
}
