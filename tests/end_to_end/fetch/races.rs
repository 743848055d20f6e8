//! Races from listing services and calendar feeds.

use serde_json::{Value, json};

use super::bikereg_responses::create_bikereg_page;
use super::mock::Response;
use super::scenario::{STALE_STATUS, create_seed, read_seed_files, run_fetch, start_services};
use crate::seed::run_command;

#[test]
fn every_page_is_fetched_whether_pages_count_from_zero_or_one() {
    for first_page in [0, 1] {
        let mock = start_services();
        let seed = create_seed("bikereg = \"100 mi\"");
        mock.set_handler("/api/search", move |request| {
            assert_eq!(
                [
                    request.get_query_value("loc").unwrap(),
                    request.get_query_value("distance").unwrap()
                ],
                ["43.07|-89.38", "100"]
            );
            let skipped = request.get_query_value("startpage").map_or(0, |page| {
                100 * (page.parse::<usize>().unwrap() - first_page)
            });
            create_bikereg_page(skipped..230.min(skipped + 100)).into()
        });
        assert!(run_fetch(&mock, &seed, 0).contains("230 races"));
        let found = seed.serve().call_tool("find_races", json!({}));
        assert_eq!(
            (&found["total"], &found["races"][0]["date"]),
            (&json!(230), &json!("2027-06-12"))
        );
    }
}

#[test]
fn incomplete_listing_is_not_written() {
    let mock = start_services();
    let seed = create_seed("bikereg = true");
    mock.set_response("/api/search", create_bikereg_page(0..100));
    assert!(run_fetch(&mock, &seed, STALE_STATUS).contains("repeats a page"));
    mock.set_response("/api/search", Response::from_status(500))
        .queue_responses("/api/search", [create_bikereg_page(0..100).into()]);
    run_fetch(&mock, &seed, STALE_STATUS);
    assert_eq!(read_seed_files(&seed).len(), 1);
}

#[test]
fn race_in_runreg_and_runsignup_is_listed_once() {
    let mock = start_services();
    let mut runreg_page = create_bikereg_page(0..1);
    runreg_page["MatchingEvents"][0]["EventName"] = json!("Sample Ten 2027");
    runreg_page["MatchingEvents"][0]["EventTypes"] = json!(["Road"]);
    runreg_page["MatchingEvents"][0]["EventUrl"] = json!("https://runreg.com.invalid/0");
    mock.set_response("/api/search", runreg_page);
    mock.set_handler("/Rest/races", |request| {
        let page_number: usize = request.get_query_value("page").unwrap().parse().unwrap();
        let names: Vec<String> = match page_number {
            1 => (0..250).map(|number| format!("Sample Dash {number}")).collect(),
            _ => vec!["The Sample Ten".to_owned()],
        };
        let address = json!({ "city": "Verona", "state": "WI" });
        let create_race = |name| json!({ "race": { "name": name, "next_date": "06/12/2027", "address": address } });
        json!({ "races": Value::from_iter(names.iter().map(create_race)) }).into()
    });
    let seed = create_seed("runreg = true\nrunsignup = { zipcode = '53703', radius = '40 mi' }");
    let mut command = mock.create_command(&seed);
    command.env("DROPBAG_RUNSIGNUP_TOKEN", "sample-token");
    command.env("DROPBAG_RUNSIGNUP_SECRET", "sample-secret");
    let (is_success, output) = run_command(command.args(["fetch", "seed"]));
    assert!(is_success && output.contains("251 races"), "{output}");

    let request = &mock.take_requests("/Rest/races")[0];
    let query_values =
        ["zipcode", "radius", "rsu_api_reg"].map(|key| request.get_query_value(key).unwrap());
    assert_eq!(query_values, ["53703", "40", "sample-token"]);
    assert_eq!(
        request.get_header("x-rsu-api-reg-secret"),
        Some("sample-secret")
    );

    let mut client = seed.serve();
    assert_eq!(
        client.call_tool("find_races", json!({ "sport": "run" }))["total"],
        251
    );
    assert_eq!(
        client.call_tool("get_race", json!({ "race": "sample ten" }))["race"]["listed_by"],
        "RunReg"
    );
}

#[test]
fn calendar_feed_is_fetched_as_a_race_list() {
    let mock = start_services();
    let event = "BEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:20270612\nSUMMARY:Sample 10K\nEND:VEVENT";
    mock.set_response(
        "/league.ics",
        Response::from_body(format!("BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")),
    );
    let seed = create_seed(&format!(
        "race_calendars.league = '{}/league.ics'",
        mock.address
    ));
    assert!(run_fetch(&mock, &seed, 0).contains("1 event"));
    let response = seed
        .serve()
        .call_tool("get_race", json!({ "race": "sample 10k" }));
    assert_eq!(response["race"]["date"], "2027-06-12");
}

#[test]
fn race_calendar_name_cannot_be_a_path() {
    let (is_valid, report) =
        create_seed("race_calendars.'../up' = 'https://feed.invalid/a.ics'").check();
    assert!(
        !is_valid && report.contains("\"../up\" is not a valid name"),
        "{report}"
    );
}
