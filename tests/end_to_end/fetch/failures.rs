//! Retries, and the files that remain after a service fails.

use std::fs;

use serde_json::json;

use super::bikereg_responses::create_bikereg_page;
use super::calendar_responses::create_calendar;
use super::mock::{FEED_PATH, Response};
use super::scenario::{
    ALL_SOURCES, STALE_STATUS, create_fetch_command, create_seed, read_seed_files,
    run_expecting_status, run_fetch, start_services,
};

const ROUTES: [&str; 8] = [
    FEED_PATH,
    "/api/v1/athlete/0/activities",
    "/api/search",
    "/v1/search",
    "/points",
    "/gridpoints",
    "/v1/forecast",
    "/v1/archive",
];
const ONE_HOUR_LATER: &str = "2027-04-18T20:30:00-05:00";

fn create_truncated_response() -> Response {
    Response::Truncated(create_calendar("Long 30 km"))
}

#[test]
fn every_source_retries_after_429_500_and_truncated_body() {
    let mock = start_services();
    // A place outside the United States needs Open-Meteo's forecast.
    let settings = ALL_SOURCES.replace(r#""Verona, WI""#, r#""Verona, WI", "Verona, Italy""#);
    let seed = create_seed(&settings);
    let failures = [
        Response::from_status(429),
        Response::from_status(500),
        create_truncated_response(),
    ];
    for route in ROUTES {
        mock.queue_responses(route, failures.clone());
    }

    let output = run_fetch(&mock, &seed, 0);
    assert!(
        output.contains("forecast for home: 156 hours from NWS"),
        "{output}"
    );
    for route in ROUTES {
        let request_count = mock.take_requests(route).len();
        assert!(request_count > failures.len(), "{route}: {request_count}");
    }
}

#[test]
fn every_source_times_out() {
    let mock = start_services();
    let seed = create_seed(ALL_SOURCES);
    let original_files = read_seed_files(&seed);
    mock.set_response("/", Response::Hang);
    let mut command = create_fetch_command(&mock, &seed);
    command.env("DROPBAG_FETCH_TIMEOUT", "0.05");

    let output = run_expecting_status(&mut command, STALE_STATUS);
    let message = "timed out after 0.05 s (DROPBAG_FETCH_TIMEOUT) (4 attempts)";
    assert_eq!(output.matches(message).count(), 7, "{output}");
    assert_eq!(read_seed_files(&seed), original_files);
}

fn list_invalid_responses() -> Vec<Response> {
    let bodies = [
        "<html><h1>Back soon</h1></html>",
        "",
        "{}",
        "[]",
        "null",
        r#"{"hourly": {"time": ["2027-"#,
    ];
    let mut responses = vec![create_truncated_response()];
    responses.extend(bodies.map(Response::from_body));
    responses.extend([429, 500, 403, 204].map(Response::from_status));
    responses
}

#[test]
fn invalid_response_changes_no_file() {
    let mock = start_services();
    let seed = create_seed(ALL_SOURCES);
    run_fetch(&mock, &seed, 0);
    // Normals and towns are requested only if their files are absent.
    fs::remove_dir_all(seed.path().join("climate")).unwrap();
    fs::remove_dir_all(seed.path().join("places")).unwrap();
    let original_files = read_seed_files(&seed);

    for response in list_invalid_responses() {
        mock.set_response("/", response);
        let mut command = create_fetch_command(&mock, &seed);
        let output = run_expecting_status(command.args(["--now", ONE_HOUR_LATER]), STALE_STATUS);
        assert_eq!(read_seed_files(&seed), original_files, "{output}");
        assert!(output.contains("0 fresh, 6 stale"), "{output}");
        let kept_count = output
            .matches("the copy of 2027-04-18 19:30 is kept")
            .count();
        assert_eq!(kept_count, 4, "{output}");
    }
}

#[test]
fn empty_or_unterminated_response_keeps_previous_file() {
    let mock = start_services();
    let seed = create_seed("calendar = true\nbikereg = true");
    run_fetch(&mock, &seed, 0);
    let original_files = read_seed_files(&seed);
    mock.set_response("/api/search", create_bikereg_page(0..0));
    let empty_feed = "BEGIN:VCALENDAR\r\nEND:VCALENDAR";
    let unterminated_feed = create_calendar("Hills").replace("END:VCALENDAR\r\n", "");

    for feed in [empty_feed, &unterminated_feed] {
        mock.set_response(FEED_PATH, Response::from_body(feed));
        let output = run_fetch(&mock, &seed, STALE_STATUS);
        assert!(
            output.contains("0 fresh, 2 stale: calendar; BikeReg"),
            "{output}"
        );
        assert_eq!(read_seed_files(&seed), original_files);
    }
}

#[test]
fn stale_source_does_not_stop_other_sources_or_build() {
    let mock = start_services();
    let seed = create_seed("calendar = true\nintervals_icu = true");
    mock.set_response(FEED_PATH, Response::from_status(503));

    let mut build = mock.create_command(&seed);
    build.args(["build", "seed", "--fetch", "-o", "sealed"]);
    let output = run_expecting_status(&mut build, STALE_STATUS);
    assert!(output.contains("1 fresh, 1 stale: calendar"), "{output}");

    let mut sealed = seed.create_command(seed.home().join("sealed"));
    let activities = run_expecting_status(sealed.arg("get-activities"), 0);
    assert!(activities.contains("Morning Run"), "{activities}");
}

#[test]
fn client_error_reports_reason_without_retry() {
    let mock = start_services();
    let seed = create_seed("normals = true");
    let body = json!({"error": true, "reason": "Cannot initialize\u{1b} variable"});
    mock.set_response(
        "/v1/archive",
        Response::Complete(400, String::new(), body.to_string()),
    );

    let output = run_fetch(&mock, &seed, STALE_STATUS);
    assert!(
        output.contains(r#"400 Bad Request: "Cannot initialize variable""#),
        "{output}"
    );
    assert_eq!(mock.take_requests("/").len(), 1);
}

#[test]
fn open_meteo_429_is_retried_only_for_the_minutely_limit() {
    for (window, expected_request_count) in [("Minutely", 4), ("Hourly", 1), ("Daily", 1)] {
        let mock = start_services();
        let body =
            json!({"error": true, "reason": format!("{window} API request limit exceeded.")});
        mock.set_response(
            "/v1/archive",
            Response::Complete(429, String::new(), body.to_string()),
        );
        let output = run_fetch(&mock, &create_seed("normals = true"), STALE_STATUS);
        assert!(output.contains(window), "{output}");
        assert_eq!(
            mock.take_requests("/").len(),
            expected_request_count,
            "{window}"
        );
    }
}

#[test]
fn empty_listing_without_previous_file_is_fresh() {
    let mock = start_services();
    let seed = create_seed("bikereg = true");
    mock.set_response("/api/search", create_bikereg_page(0..0));
    for _ in 0..2 {
        assert!(run_fetch(&mock, &seed, 0).contains("0 races"));
    }
    let (is_valid, output) = seed.check();
    assert!(is_valid && output.contains(" 0 warnings"), "{output}");
}

#[test]
fn retry_after_above_limit_disables_service() {
    let mock = start_services();
    let seed = create_seed("towns = true\nplaces = [\"Verona, WI\", \"Verona, Italy\"]");
    mock.set_response(
        "/v1/search",
        Response::with_header(429, "Retry-After: 3600"),
    );
    let output = run_fetch(&mock, &seed, STALE_STATUS);
    assert!(
        output.contains("Retry-After is 3600 s") && output.contains("was skipped"),
        "{output}"
    );
    assert_eq!(mock.take_requests("/").len(), 1);
}

#[test]
fn redirect_loop_is_rejected() {
    let mock = start_services();
    let redirect = Response::with_header(302, &format!("Location: {FEED_PATH}"));
    mock.set_response(FEED_PATH, redirect);

    let output = run_fetch(&mock, &create_seed("calendar = true"), STALE_STATUS);
    assert!(output.contains("too many redirects"), "{output}");
}

#[test]
fn oversized_response_is_rejected() {
    let mock = start_services();
    mock.set_response("/api/search", Response::from_body(" ".repeat(33 << 20)));

    let output = run_fetch(&mock, &create_seed("bikereg = true"), STALE_STATUS);
    assert!(
        output.contains("BikeReg sent a response over the limit of 32 MB"),
        "{output}"
    );
}
