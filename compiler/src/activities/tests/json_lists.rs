//! The JSON of Garmin and intervals.icu.

use super::scenario::{build_tcx, compile_files, list_activities, read_file, read_files};
use crate::fetched::count_fetched_activities;

pub const GARMIN_EXPORT: &str = r#"[{"summarizedActivitiesExport": [{"activityId": 1, "name": "Parkrun",
    "activityType": "running", "eventTypeId": 1, "startTimeGmt": 1.8069264E12, "startTimeLocal": 1.80693E12,
    "distance": 500000.0, "duration": 1500000.0, "elevationGain": 4200.0, "avgHr": 171.0}]}]"#;

#[test]
fn garmin_export_is_in_centimetres_and_milliseconds() {
    assert_eq!(
        read_file("a.json", GARMIN_EXPORT),
        ["2027-04-05 13:00+01 run 5000m 0:25:00 171bpm +42m race 'Parkrun'"]
    );
}

#[test]
fn garmin_list_and_details_are_in_metres_and_seconds() {
    let fields = r#""startTimeGMT": "2027-04-05 12:00:00", "startTimeLocal": "2027-04-05T07:00:00.0",
        "distance": "8000.0", "duration": 2400.0, "averageHR": null"#;
    let list = format!(r#"[{{"activityType": {{"typeKey": "road_biking"}}, {fields}}}]"#);
    let details = format!(
        r#"{{"activityId": 1, "activityTypeDTO": {{"typeKey": "cycling"}}, "summaryDTO": {{{fields}}}}}"#
    );
    for json in [list, details] {
        assert_eq!(
            read_file("a.json", json),
            ["2027-04-05 07:00-05 ride 8000m 0:40:00"]
        );
    }
}

#[test]
fn garmin_gear_is_linked_by_activity_id() {
    let gear =
        br#"[{"gearDTOS": [{"gearPk": 5, "displayName": null, "customMakeModel": "Red flats"}],
        "gearActivityDTOs": {"5": [{"gearPk": 5, "activityId": 1}]}}]"#;
    let compiled = compile_files(
        "",
        &[("a.json", GARMIN_EXPORT.as_bytes()), ("gear.json", gear)],
    );
    assert_eq!(list_activities(&compiled)[0].gear, "Red flats");
}

#[test]
fn intervals_corrections_are_applied() {
    let json = br#"[{"id": "i1", "type": "Ride", "start_date_local": "2027-04-04T07:00:00", "moving_time": 3600,
        "distance": 25000, "icu_distance": 30000, "average_heartrate": 210, "icu_ignore_hr": true, "sub_type": "RACE",
        "icu_average_watts": 900, "icu_ignore_power": true, "source": "GARMIN_CONNECT", "device_name": "Edge 540"}]"#;
    assert_eq!(
        read_file("a.json", json),
        ["2027-04-04 07:00-05 ride 30000m 1:00:00 race"]
    );
    let activity = &list_activities(&compile_files("", &[("a.json", json)]))[0];
    assert_eq!(
        (activity.metrics.average_watts, &*activity.credited_device),
        (None, "Garmin Edge 540")
    );
}

#[test]
fn withheld_activity_is_skipped_unless_another_file_holds_it() {
    let json = br#"[{"start_date_local": "2027-04-05T07:00:00", "source": "STRAVA"}]"#;
    assert_eq!(
        read_file("a.json", json),
        ["warning activities: skipped: 1 activity that intervals.icu had from Strava"]
    );
    let log = read_files(&[
        ("a.json", json),
        (
            "b.tcx",
            &build_tcx("Running", "2027-04-05T12:00:30Z", 2000, 600),
        ),
    ]);
    assert_eq!(log, ["2027-04-05 07:00-05 run 2000m 0:10:00 laps=1"]);
}

#[test]
fn fetched_response_must_be_a_list_of_activities() {
    let list = r#"{"activities": [{"type": "Run", "start_date_local": "2027-04-04T07:00:00"}]}"#;
    assert_eq!(count_fetched_activities(list), Ok(1));
    assert_eq!(
        count_fetched_activities("<html>").unwrap_err().problem,
        "it is not a list of activities"
    );
    let error =
        count_fetched_activities(r#"[{"type": "Run", "start_date_local": "soon"}]"#).unwrap_err();
    assert_eq!(
        error.problem,
        "skipped: item 1: an activity has no start time"
    );
}
