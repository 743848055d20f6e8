//! The exports of Apple Health and Polar Flow.

use super::scenario::{build_zip, compile_files, contains_text, read_file, read_files};

/// Its DTD lacks a `>`, and one attribute is repeated, as iOS 16 writes them.
pub const APPLE_EXPORT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE HealthData [
<!ELEMENT HealthData (Me,(Record|Workout)*)>
<!ATTLIST HealthData locale CDATA #REQUIRED
<!ELEMENT Me EMPTY>
]>
<HealthData locale="en_GB">
 <Me HKCharacteristicTypeIdentifierDateOfBirth="1990-02-03"/>
 <Workout workoutActivityType="HKWorkoutActivityTypeSwimming" duration="20.5" durationUnit="min" totalDistance="1000"
  totalDistanceUnit="yd" sourceName="Sample Person's Watch" startDate="2027-04-04 06:00:00 -0600" endDate="2027-04-04 06:25:00 -0600"/>
 <Workout workoutActivityType="HKWorkoutActivityTypeRunning" duration="40" durationUnit="min"
  sourceName="Sample Person's Watch" startDate="2027-04-05 06:00:00 -0600" endDate="2027-04-05 06:41:00 -0600">
  <MetadataEntry key="HKTimeZone" value="Asia/Tokyo"/>
  <MetadataEntry key="HKElevationAscended" value="5500 cm"/>
  <WorkoutActivity><WorkoutStatistics type="HKQuantityTypeIdentifierDistanceWalkingRunning" sum="1" unit="km"/></WorkoutActivity>
  <WorkoutStatistics type="HKQuantityTypeIdentifierDistanceWalkingRunning" startDate="a" startDate="b" sum="7.5" unit="km"/>
  <WorkoutStatistics type="HKQuantityTypeIdentifierHeartRate" average="151.4" maximum="170" unit="count/min"/>
  <WorkoutRoute><FileReference path="/workout-routes/route_1.gpx"/></WorkoutRoute>
 </Workout>
 <Workout workoutActivityType="HKWorkoutActivityTypeRunning" duration="40" durationUnit="min" totalDistance="7.4"
  totalDistanceUnit="km" sourceName="Another App" startDate="2027-04-05 06:00:20 -0600" endDate="2027-04-05 06:41:00 -0600"/>
</HealthData>"#;

pub const POLAR_SESSION: &str = r#"{"name": "", "startTime": "2027-04-05T07:00:00.000", "stopTime": "2027-04-05T07:32:00.000",
    "timeZoneOffset": 180, "duration": "PT1860.4S", "distance": 6100.0, "physicalInformationSnapshot": {"maximumHeartRate": 199},
    "exercises": [{"startTime": "2027-04-05T07:00:00.000", "timezoneOffset": 180, "duration": "PT1860.4S",
    "distance": 6000.0, "ascent": 20.0, "sport": "TRAIL_RUNNING", "heartRate": {"avg": 144, "max": 160}}]}"#;

#[test]
fn apple_workout_counts_once_with_its_route_and_other_apps() {
    let route = r#"<gpx><trk><name>Route 2027-04-05</name><trkseg>
        <trkpt lat="1.000" lon="2"><time>2027-04-05T12:09:00Z</time></trkpt>
        <trkpt lat="1.001" lon="2"><time>2027-04-05T12:09:40Z</time></trkpt></trkseg></trk></gpx>"#;
    let members = [
        ("health/export.xml", APPLE_EXPORT.as_bytes()),
        ("health/workout-routes/route_1.gpx", route.as_bytes()),
    ];
    let expected = [
        "2027-04-04 07:00-05 swim 914m 0:20:30",
        "2027-04-05 21:00+09 run 7500m 0:40:00 151bpm +55m",
    ];
    assert_eq!(read_files(&members), expected);
    assert_eq!(read_file("export.zip", build_zip(&members)), expected);
}

#[test]
fn apple_profile_is_not_packed() {
    let pack = compile_files("", &[("export.xml", APPLE_EXPORT.as_bytes())])
        .pack
        .unwrap();
    assert!(!contains_text(&pack, "Sample Person") && !contains_text(&pack, "1990"));
}

#[test]
fn truncated_apple_export_keeps_earlier_workouts_with_warning() {
    let log = read_file(
        "export.xml",
        &APPLE_EXPORT[..APPLE_EXPORT
            .find(" <Workout workoutActivityType=\"HKWorkoutActivityTypeRun")
            .unwrap()],
    );
    assert_eq!(log[0], "2027-04-04 07:00-05 swim 914m 0:20:30");
    assert!(log[1].ends_with("as the file is truncated"), "{log:?}");
}

#[test]
fn polar_session_has_local_time_and_corrected_distance() {
    assert_eq!(
        read_file("training-session-1.json", POLAR_SESSION),
        ["2027-04-05 07:00+03 run 6100m 0:31:00 144bpm +20m"]
    );
}

#[test]
fn newer_polar_session_gives_one_leg_for_each_exercise() {
    let json = r#"{"startTime": "2027-04-05T07:00:00", "stopTime": "2027-04-05T08:22:00", "timezoneOffsetMinutes": -300,
        "durationMillis": 4920000, "sport": {"id": "69"}, "exercises": [
        {"startTime": "2027-04-05T07:00:00", "durationMillis": 3600000, "distanceMeters": 30000, "sport": {"id": "38"}},
        {"startTime": "2027-04-05T08:02:00", "durationMillis": 1200000, "distanceMeters": 4000, "sport": {"id": "1"}}]}"#;
    let expected = [
        "2027-04-05 07:00-05 ride 30000m 1:00:00 leg",
        "2027-04-05 08:02-05 run 4000m 0:20:00 leg",
    ];
    assert_eq!(read_file("training-session_1.json", json), expected);
}

#[test]
fn apple_workout_with_a_route_for_each_step_counts_once() {
    let build_route = |minute| {
        format!(
            r#"<gpx><trk><trkseg><trkpt lat="1.000" lon="2"><time>2027-04-05T12:{minute}:00Z</time></trkpt>
            <trkpt lat="1.001" lon="2"><time>2027-04-05T12:{minute}:40Z</time></trkpt></trkseg></trk></gpx>"#
        )
    };
    let second_reference =
        r#"<WorkoutRoute><FileReference path="/workout-routes/route_2.gpx"/></WorkoutRoute>"#;
    let export = APPLE_EXPORT.replace(
        "</WorkoutRoute>",
        &format!("</WorkoutRoute>{second_reference}"),
    );
    let log = read_files(&[
        ("export.xml", export.as_bytes()),
        ("workout-routes/route_1.gpx", build_route(10).as_bytes()),
        ("workout-routes/route_2.gpx", build_route(20).as_bytes()),
    ]);
    assert_eq!(log, read_file("export.xml", APPLE_EXPORT));
}

#[test]
fn unmatched_tags_do_not_hide_apple_workouts() {
    let export = APPLE_EXPORT.replace(" <Me ", "</Record> <Record> <Me ");
    assert_eq!(
        read_file("export.xml", export),
        read_file("export.xml", APPLE_EXPORT)
    );
}

#[test]
fn garmin_user_name_in_file_name_is_not_packed() {
    let json = r#"[{"activityId": 1, "activityType": "running", "startTimeGmt": 1806930000000, "duration": 1800000}]"#;
    let compiled = compile_files(
        "",
        &[("kimsample_0_summarizedActivities.json", json.as_bytes())],
    );
    let pack = compiled.pack.unwrap();
    assert!(contains_text(&pack, "[account]_summarizedActivities.json"));
    assert!(!contains_text(&pack, "kimsample"));
}
