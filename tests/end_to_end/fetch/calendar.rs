//! The plan from a calendar feed.

use serde_json::json;

use super::calendar_responses::create_calendar;
use super::mock::{FEED_PATH, Response};
use super::scenario::{create_seed, run_fetch, start_services};
use crate::client::collect_field;

#[test]
fn feed_replaces_the_stored_event() {
    let mock = start_services();
    let seed = create_seed("calendar = true");
    run_fetch(&mock, &seed, 0);
    run_fetch(
        mock.set_response(
            FEED_PATH,
            Response::from_body(format!("\u{feff}{}", create_calendar("Hills 12 km"))),
        ),
        &seed,
        0,
    );
    let day = json!({"start_date": "2027-04-19", "end_date": "2027-04-19"});
    let events = &seed.serve().call_tool("get_training_program_events", day)["events"];
    assert_eq!(collect_field(events, "summary"), json!(["Hills 12 km"]));
}

#[test]
fn event_that_leaves_a_rolling_feed_stays_in_the_plan() {
    let mock = start_services();
    let seed = create_seed("calendar = true");
    let older_feed = create_calendar("Easy 5 km")
        .replace("20270419", "20270401")
        .replace("UID:1", "UID:0");
    run_fetch(
        mock.set_response(FEED_PATH, Response::from_body(older_feed)),
        &seed,
        0,
    );
    run_fetch(
        mock.set_response(
            FEED_PATH,
            Response::from_body(create_calendar("Hills 12 km")),
        ),
        &seed,
        0,
    );
    let response = seed
        .serve()
        .call_tool("get_training_program_events", json!({"start_date": "2027"}));
    assert_eq!(
        collect_field(&response["events"], "summary"),
        json!(["Easy 5 km", "Hills 12 km"])
    );
}
