use chrono::{DateTime, TimeDelta, Utc};
use dropbag_values::units::Distance;

use crate::activities::read_course_profile;
use crate::activities::tests::scenario::{compile_files, read_file};

const METRES_PER_DEGREE: f64 = 111_195.0;
const START: &str = "2027-04-05T12:00:00Z";

/// North at 111 m in 30 s, with a stop of five minutes, and a second track after a pause.
pub const GPX: &str = r#"<?xml version="1.0"?><gpx xmlns:x="x"><metadata><time>2020-01-01T00:00:00Z</time></metadata>
<trk><name>Lake &amp; <![CDATA[<hill>]]></name><type>9</type><trkseg>
<trkpt lat="43.1234" lon="-89.4321"><ele>260</ele><time>2027-04-05T12:00:00Z</time><extensions><x:hr>0</x:hr></extensions></trkpt>
<trkpt lat="43.1244" lon="-89.4321"><ele>261</ele><time>2027-04-05T12:00:30Z</time><extensions><x:hr>140</x:hr></extensions></trkpt>
<trkpt lat="43.1244" lon="-89.4321"><ele>259</ele><time>2027-04-05T12:05:30Z</time></trkpt>
<trkpt lat="0" lon="0"/>
</trkseg></trk><trk><type>9</type><trkseg>
<trkpt lat="43.2000" lon="-89.4321"><ele>260</ele><time>2027-04-05T12:08:00Z</time></trkpt>
<trkpt lat="43.2010" lon="-89.4321"><ele>270</ele><time>2027-04-05T12:08:30Z</time><extensions><x:hr>150</x:hr></extensions></trkpt>
</trkseg></trk></gpx>"#;

#[derive(Clone, Copy)]
struct Point {
    seconds: i64,
    metres_north: f64,
}

/// Returns 2 km in ten minutes, with a point every 6 s.
fn build_steady_points() -> Vec<Point> {
    (0..=100)
        .map(|index| Point {
            seconds: 6 * index,
            metres_north: 20.0 * index as f64,
        })
        .collect()
}

/// `header` holds the track's elements before its points.
fn build_gpx(header: &str, start: &str, points: &[Point]) -> String {
    let start: DateTime<Utc> = start.parse().unwrap();
    let mut document = format!("<gpx><trk>{header}<trkseg>");
    for point in points {
        let latitude = 40.0 + point.metres_north / METRES_PER_DEGREE;
        let time = (start + TimeDelta::seconds(point.seconds)).to_rfc3339();
        document += &format!(r#"<trkpt lat="{latitude}" lon="5"><time>{time}</time></trkpt>"#);
    }
    document + "</trkseg></trk></gpx>"
}

/// Returns the line of a run, without its start and sport.
fn read_run(points: &[Point]) -> String {
    let lines = read_file("a.gpx", build_gpx("<type>running</type>", START, points));
    lines.join("\n").replace("2027-04-05 07:00-05 run ", "")
}

/// Delays and moves every point from the 51st on.
fn shift_second_half(seconds: i64, metres: f64) -> Vec<Point> {
    let mut points = build_steady_points();
    for point in &mut points[51..] {
        point.seconds += seconds;
        point.metres_north += metres;
    }
    points
}

fn assert_unused(document: String) {
    let lines = read_file("a.gpx", document);
    assert!(
        lines.len() == 1 && lines[0].contains("not used"),
        "{lines:?}"
    );
}

#[test]
fn track_is_measured_without_its_pauses() {
    assert_eq!(
        read_file("a.gpx", GPX),
        ["2027-04-05 07:00-05 run 222m 0:01:00 145bpm +10m 'Lake & <hill>'"]
    );
}

#[test]
fn track_hours_later_is_another_activity() {
    assert_eq!(read_file("a.gpx", GPX.replace("T12:08", "T18:08")).len(), 2);
}

#[test]
fn position_spike_adds_no_distance() {
    let mut points = build_steady_points();
    points[40].metres_north += 9000.0;
    assert_eq!(read_run(&points), "2000m 0:10:00");
}

#[test]
fn wrong_first_fix_adds_no_distance() {
    let mut points = build_steady_points();
    points[0].metres_north -= 3000.0;
    assert_eq!(read_run(&points), "1980m 0:10:00");
}

#[test]
fn travel_during_recording_gap_is_not_counted() {
    assert_eq!(read_run(&shift_second_half(900, 10_000.0)), "1980m 0:09:54");
}

#[test]
fn signal_loss_at_usual_speed_is_counted() {
    assert_eq!(read_run(&shift_second_half(120, 400.0)), "2400m 0:12:00");
}

#[test]
fn route_with_placeholder_date_is_unused() {
    assert_unused(build_gpx(
        "",
        "2012-01-01T00:00:00Z",
        &build_steady_points(),
    ));
}

#[test]
fn route_with_constant_speed_between_irregular_points_is_unused() {
    let mut points = build_steady_points();
    points.retain(|point| [0, 6, 24].contains(&(point.seconds % 42)));
    assert_unused(build_gpx("", START, &points));
}

#[test]
fn route_without_times_is_unused() {
    assert_unused(
        r#"<gpx><trk><trkseg><trkpt lat="43" lon="-89"/></trkseg></trk></gpx>"#.to_owned(),
    );
}

#[test]
fn sport_comes_from_metadata_or_title_when_track_has_no_type() {
    let untyped = build_gpx("", START, &build_steady_points());
    let with_metadata = untyped.replace(
        "<trk>",
        "<metadata><extensions><activity>hiking</activity></extensions></metadata><trk>",
    );
    assert_eq!(
        read_file("a.gpx", with_metadata),
        ["2027-04-05 07:00-05 walk 2000m 0:10:00"]
    );
    let with_title = untyped.replace("<trk>", "<trk><name>Morgenlauf</name>");
    assert_eq!(
        read_file("a.gpx", with_title),
        ["2027-04-05 07:00-05 run 2000m 0:10:00 'Morgenlauf'"]
    );
}

#[test]
fn declared_encoding_is_used() {
    let declaration = b"<?xml version='1.0' encoding='ISO-8859-1'?>";
    let document = build_gpx("<name>Caf? run</name>", START, &build_steady_points());
    let body = document
        .bytes()
        .map(|byte| if byte == b'?' { 0xE9 } else { byte });
    let bytes: Vec<u8> = declaration.iter().copied().chain(body).collect();
    assert_eq!(
        read_file("a.gpx", bytes),
        ["2027-04-05 07:00-05 run 2000m 0:10:00 'Café run'"]
    );
}

#[test]
fn pack_does_not_depend_on_position() {
    let compile = |document: &str| {
        compile_files("", &[("a.gpx", document.as_bytes())])
            .pack
            .unwrap()
    };
    assert_eq!(compile(GPX), compile(&GPX.replace("-89.4321", "112.5678")));
}

#[test]
fn invalid_xml_is_skipped_with_its_line() {
    let truncated = GPX.lines().take(3).collect::<Vec<_>>().join("\n");
    assert_eq!(
        read_file("a.gpx", truncated),
        ["warning activities/a.gpx:3: skipped: the file is truncated"]
    );
    assert_eq!(
        read_file("a.gpx", "<a>".repeat(99)),
        ["warning activities/a.gpx:1: skipped: elements nest over 64 deep"]
    );
}

#[test]
fn course_is_read_from_route_points() {
    let document = r#"<gpx><rte><rtept lat="40" lon="5"><ele>100</ele></rtept>
        <rtept lat="40.01" lon="5"><ele>150</ele></rtept></rte></gpx>"#;
    let profile = read_course_profile("a.gpx", document).unwrap();
    assert_eq!(profile.get_distance().metres().round(), 1112.0);
    assert_eq!(
        profile
            .get_ascent(Distance::default(), profile.get_distance())
            .metres()
            .round(),
        50.0
    );
    assert!(
        read_course_profile("a.gpx", "<gpx/>")
            .unwrap_err()
            .problem
            .contains("no track or route")
    );
}
