//! Seeds, mock services and commands for the tests of `fetch`.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::json;

use super::bikereg_responses::create_bikereg_page;
use super::calendar_responses::create_calendar;
use super::intervals_responses::{create_activity, serve_activities};
use super::mock::{FEED_PATH, Mock, Response};
use super::weather_responses::{
    create_archive, create_geocoder_results, create_nws_forecast, create_open_meteo_forecast,
};
use crate::seed::Seed;

pub const STALE_STATUS: i32 = 3;
pub const ALL_SOURCES: &str = "forecasts = true\nnormals = true\ntowns = true\ncalendar = true\nintervals_icu = true\n\
                          bikereg = true\nplaces = [\"Verona, WI\"]";
const RACE_COLUMNS: &str = "name,sport,date,latitude,longitude,town,source_url";

pub fn create_seed(settings: &str) -> Seed {
    Seed::new().with_settings(&format!("[fetch]\n{settings}"))
}

/// Returns the exit status, and standard output followed by standard error.
pub fn capture_output(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

/// Asserts that `command` exits with `expected_status`, and returns its output.
#[track_caller]
pub fn run_expecting_status(command: &mut Command, expected_status: i32) -> String {
    let (status, output) = capture_output(command);
    assert_eq!(status, expected_status, "{output}");
    output
}

pub fn create_fetch_command(mock: &Mock, seed: &Seed) -> Command {
    let mut command = mock.create_command(seed);
    command.args(["fetch", "seed"]);
    command
}

/// Runs `dropbag fetch`, as [`run_expecting_status`] does.
#[track_caller]
pub fn run_fetch(mock: &Mock, seed: &Seed, expected_status: i32) -> String {
    run_expecting_status(&mut create_fetch_command(mock, seed), expected_status)
}

/// Returns the text of every file in the seed, by its relative path.
pub fn read_seed_files(seed: &Seed) -> BTreeMap<String, String> {
    let mut text_by_name = BTreeMap::new();
    for path in seed.list_files() {
        let relative_path = path.strip_prefix(seed.path()).unwrap();
        let name = relative_path.to_string_lossy().replace('\\', "/");
        text_by_name.insert(name, fs::read_to_string(&path).unwrap());
    }
    text_by_name
}

pub fn create_race_table(rows: &[&str]) -> String {
    let mut table = RACE_COLUMNS.to_owned();
    for row in rows {
        table += &format!("\n{row},https://races.invalid/");
    }
    table
}

/// Starts a mock on which every service returns a valid response.
pub fn start_services() -> Mock {
    let mock = Mock::start();
    let point = json!({"properties": {"gridId": "MKX", "gridX": 38, "gridY": 64, "timeZone": "America/Chicago"}});
    mock.set_response("/points", point)
        .set_response(
            "/gridpoints",
            create_nws_forecast("2027-04-18T21:00:00+00:00"),
        )
        .set_handler("/v1/forecast", |request| {
            create_open_meteo_forecast(request).into()
        })
        .set_handler("/v1/archive", |request| {
            create_archive(request, 2020).into()
        })
        .set_handler("/v1/search", |request| {
            create_geocoder_results(request).into()
        })
        .set_response("/api/search", create_bikereg_page(0..2))
        .set_response(FEED_PATH, Response::from_body(create_calendar("Easy 8 km")));
    serve_activities(&mock, vec![create_activity(1, "2027-04-17", 10_000)]);
    mock
}
