//! What `fetch` may send, print and overwrite.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::calendar_responses::create_calendar;
use super::mock::{API_KEY, FEED_PATH, Mock, Response, TOKEN};
use super::scenario::{
    ALL_SOURCES, STALE_STATUS, create_fetch_command, create_seed, read_seed_files,
    run_expecting_status, run_fetch, start_services,
};
use crate::seed::Seed;

const ACTIVITIES_PATH: &str = "/api/v1/athlete/0/activities";

#[track_caller]
fn assert_no_secret(text: &str) {
    assert!(!text.contains(TOKEN), "{text}");
    assert!(!text.contains(API_KEY), "{text}");
}

#[test]
fn fetch_without_settings_sends_no_request() {
    let mock = start_services();
    let output = run_fetch(&mock, &Seed::new(), 0);
    assert!(output.contains("nothing to fetch"), "{output}");
    assert!(mock.take_requests("/").is_empty());
}

#[test]
fn build_without_fetch_flag_sends_no_request() {
    let mock = start_services();
    let seed = create_seed(ALL_SOURCES);
    let mut command = mock.create_command(&seed);
    run_expecting_status(command.args(["build", "seed", "-o", "sealed"]), 0);
    assert!(mock.take_requests("/").is_empty());
}

#[test]
fn requests_have_only_their_own_secret_and_rounded_coordinates() {
    let mock = start_services();
    let seed = create_seed(&format!("{ALL_SOURCES}\ncontact = \"me@example.org\""));
    run_fetch(&mock, &seed, 0);
    let credentials = BASE64_STANDARD.encode(format!("API_KEY:{API_KEY}"));
    let authorization = format!("Basic {credentials}");

    let requests = mock.take_requests("/");
    let paths: Vec<_> = requests.iter().map(|request| request.url.path()).collect();
    assert!(paths.contains(&"/points/43.07,-89.38"), "{paths:?}");
    for request in &requests {
        let path = request.url.path();
        let expected_authorization = (path == ACTIVITIES_PATH).then_some(authorization.as_str());
        assert_eq!(request.get_header("authorization"), expected_authorization);

        let request_text = format!("{} {:?}", request.url, request.headers);
        assert_eq!(request_text.contains(TOKEN), path == FEED_PATH);
        assert!(!request_text.contains("43.074"), "{request_text}");
        assert!(!request_text.contains("89.384"), "{request_text}");

        let user_agent = request.get_header("user-agent").unwrap();
        assert!(user_agent.starts_with("dropbag/"), "{user_agent}");
        assert!(user_agent.ends_with("(me@example.org)"), "{user_agent}");
    }
}

#[test]
fn redirect_omits_authorization_header() {
    let mock = Mock::start();
    let redirect_target = start_services();
    let location = format!("Location: {}{ACTIVITIES_PATH}", redirect_target.address);
    mock.set_response(ACTIVITIES_PATH, Response::with_header(302, &location));

    run_fetch(&mock, &create_seed("intervals_icu = true"), 0);
    let requests = redirect_target.take_requests(ACTIVITIES_PATH);
    assert_eq!(requests[0].get_header("authorization"), None);
}

#[test]
fn feed_url_is_redacted_from_files() {
    let mock = start_services();
    let seed = create_seed("calendar = true\nintervals_icu = true");
    let feed_url = format!("{}{FEED_PATH}", mock.address);
    let feed = create_calendar(&format!("Easy 8 km\r\nDESCRIPTION:{feed_url}"));
    mock.set_response(FEED_PATH, Response::from_body(feed));

    run_fetch(&mock, &seed, 0);
    for text in read_seed_files(&seed).values() {
        assert_no_secret(text);
    }
    let sealed_bytes = fs::read(seed.seal()).unwrap();
    for secret in [TOKEN, API_KEY] {
        assert_eq!(memchr::memmem::find(&sealed_bytes, secret.as_bytes()), None);
    }
}

#[test]
fn secrets_in_response_are_not_printed() {
    let mock = Mock::start();
    let seed = create_seed("calendar = true\nintervals_icu = true");
    let body = format!(r#"{{"reason": "{TOKEN} {API_KEY}"}}"#);
    let responses = [
        Response::Complete(401, String::new(), body.clone()),
        Response::from_body(&body),
        Response::with_header(302, &format!("Location: nowhere://{TOKEN} {API_KEY}")),
    ];
    for response in responses {
        mock.set_response("/", response);
        assert_no_secret(&run_fetch(&mock, &seed, STALE_STATUS));
    }
}

#[test]
fn invalid_feed_url_is_not_printed() {
    let mock = Mock::start();
    let seed = create_seed("calendar = true");
    let mut command = create_fetch_command(&mock, &seed);
    command.env("DROPBAG_CALENDAR_URL", TOKEN);

    let output = run_expecting_status(&mut command, STALE_STATUS);
    assert!(
        output.contains("is not an https or webcal address"),
        "{output}"
    );
    assert_no_secret(&output);
}

#[test]
fn secret_in_manifest_is_rejected_without_echo() {
    let mock = Mock::start();
    let seed = create_seed(&format!("calendar = \"{FEED_PATH}\"\nkey = \"{API_KEY}\""));
    let (_, check_output) = seed.check();
    let fetch_output = run_fetch(&mock, &seed, 1);
    for output in [check_output, fetch_output] {
        assert!(output.contains("dropbag.toml:10"), "{output}");
        assert!(output.contains("DROPBAG_CALENDAR_URL"), "{output}");
        assert_no_secret(&output);
    }
}

#[test]
fn missing_key_error_names_variable() {
    let mock = start_services();
    let seed = create_seed("intervals_icu = true");
    let mut command = create_fetch_command(&mock, &seed);
    command.env_remove("DROPBAG_INTERVALS_KEY");

    let output = run_expecting_status(&mut command, STALE_STATUS);
    assert!(
        output.contains("DROPBAG_INTERVALS_KEY is not set"),
        "{output}"
    );
}

#[test]
fn user_edited_file_is_not_replaced() {
    const FILE_NAME: &str = "plan/fetched/calendar.ics";
    let mock = start_services();
    let seed = create_seed("calendar = true");
    run_fetch(&mock, &seed, 0);
    let edited_feed = read_seed_files(&seed)[FILE_NAME].replace("8 km", "6 km");

    for user_text in [edited_feed, create_calendar("My own")] {
        fs::write(seed.path().join(FILE_NAME), &user_text).unwrap();
        let output = run_fetch(&mock, &seed, STALE_STATUS);
        assert!(output.contains("is not replaced"), "{output}");
        assert_eq!(read_seed_files(&seed)[FILE_NAME], user_text);
    }
}

#[test]
#[cfg(unix)]
fn fetched_file_has_mode_0600() {
    use std::os::unix::fs::MetadataExt;

    let mock = start_services();
    let seed = create_seed("intervals_icu = true");
    run_fetch(&mock, &seed, 0);
    let path = seed.path().join("activities/fetched/intervals-icu.json");
    assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);
}
