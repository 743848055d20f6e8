//! Race lists as clubs keep them, and files that disagree.

use serde_json::json;

use super::get_race;
use crate::client::collect_field;
use crate::seed::Seed;

#[test]
fn club_table_is_read_without_edits() {
    let table = "\
Fixtures 2027

When,Event,Where,Distance,Ascent,Category,Website
Sat 8 May,Gorse Fell Race,Gorsedale,9 km / 5.6 miles,400 m / 1312 ft,Championship,
15-16 May 2027,Tarn Ultra (SOLD OUT),Tarnside,\"50M, 24 hours\",,,https://example.org/tarn
Sun 23 May,Mill 10K - cancelled,Millbrook,10K road race,steep,,
every Saturday,Meadow Run,Millbrook,5K,,,
";
    let seed = Seed::new().with_file("races/fixtures.csv", table);
    let (is_valid, report) = seed.check();
    assert!(
        is_valid && report.contains("\"steep\" is not a height"),
        "{report}"
    );

    let mut client = seed.serve();
    let races = client.call_tool("find_races", json!({ "sport": "run" }))["races"].take();
    assert_eq!(
        collect_field(&races, "date"),
        json!(["2027-04-24", "2027-05-08", "2027-05-15", "2027-05-23"])
    );
    assert_eq!(
        collect_field(&races, "status"),
        json!([null, null, "sold_out", "cancelled"])
    );
    assert_eq!(races[2]["end_date"], "2027-05-16");
    assert_eq!(races[2]["distances"], json!(["80.47 km", "24 hours"]));
    assert_eq!(get_race(&mut client, "gorse")["race"]["climb"], "400 m");
    assert_eq!(
        get_race(&mut client, "mill 10k")["match_note"],
        "Mill 10K is listed as cancelled."
    );
    let tagged_races =
        client.call_tool("find_races", json!({ "query": "championship" }))["races"].take();
    assert_eq!(
        collect_field(&tagged_races, "name"),
        json!(["Gorse Fell Race"])
    );
}

#[test]
fn race_with_no_sport_takes_the_usual_sport_of_its_file() {
    let table = "name,distance\nMoor Sprint Triathlon,\nTarn Triathlon,\nGorse Classic,half\n";
    let seed = Seed::new().with_file("races/club.csv", table);
    let (_, report) = seed.check();
    assert!(
        report.contains("no sport is given for 1 race, so triathlon is assumed"),
        "{report}"
    );
    let course = get_race(&mut seed.serve(), "gorse")["race"]["course"].take();
    assert!(course.as_str().unwrap().starts_with("70.3"), "{course}");
}

#[test]
fn calendar_events_are_races() {
    let calendar = "\
BEGIN:VCALENDAR
BEGIN:VEVENT
UID:1
DTSTART:20270605T090000Z
SUMMARY:Gorse Round
STATUS:CANCELLED
GEO:59.91;10.75
DESCRIPTION:Distance: 9 km / 5.6 miles\\nClimb: 400 m\\nMore info: https://example.org/gorse
END:VEVENT
BEGIN:VEVENT
UID:2
DTSTART;VALUE=DATE:20270520
SUMMARY:Entries close: Gorse Round
END:VEVENT
END:VCALENDAR
";
    let seed = Seed::new()
        .with_settings("[races.league]\ndefaults.sport = 'fell'")
        .with_file("races/league.ics", calendar);
    let race = get_race(&mut seed.serve(), "gorse")["race"].take();
    assert_eq!(
        [
            "start",
            "status",
            "terrain",
            "course",
            "climb",
            "source_url"
        ]
        .map(|key| &race[key]),
        [
            "2027-06-05T11:00:00+02:00",
            "cancelled",
            "trail",
            "9 km",
            "400 m",
            "https://example.org/gorse"
        ]
    );
}

#[test]
fn course_file_goes_to_the_distance_of_its_length() {
    let mut points = String::new();
    for index in 0..=100 {
        let latitude = 43.0 + f64::from(index) * 0.00045;
        points += &format!(r#"<trkpt lat="{latitude}" lon="-89"><ele>{index}</ele></trkpt>"#);
    }
    let track = format!("<gpx><trk><trkseg>{points}</trkseg></trk></gpx>");
    let table =
        "name,sport,distances,course\nGorse Climb,run,10 km|5 km,up.gpx\nTarn Half,run,,up.gpx\n";
    let seed = Seed::new()
        .with_file("races/mine.csv", table)
        .with_file("races/up.gpx", track);
    let (_, report) = seed.check();
    assert!(
        report.contains("races/mine.csv:3") && report.contains("unlike any"),
        "{report}"
    );

    let mut client = seed.serve();
    assert_eq!(
        get_race(&mut client, "gorse 10k")["race"]["climb"],
        json!(null)
    );
    let climb = get_race(&mut client, "gorse 5k")["race"]["climb"].take();
    let metres: f64 = climb
        .as_str()
        .unwrap()
        .trim_end_matches(" m")
        .parse()
        .unwrap();
    assert!((95.0..=100.0).contains(&metres), "{climb}");
}

fn format_table(date: &str) -> String {
    format!("name,sport,date,distances\nGorse Dash,run,{date},5 km\n")
}

#[test]
fn stale_copy_does_not_override_its_original() {
    let seed = Seed::new()
        .with_file("races/list.csv", format_table("2027-07-10"))
        .with_file("races/list copy.csv", format_table("2027-06-05"));
    let (_, report) = seed.check();
    assert!(
        report.contains("differs from its entry in races/list.csv"),
        "{report}"
    );
    let races = seed.serve().call_tool("find_races", json!({}))["races"].take();
    assert_eq!(collect_field(&races, "date"), json!(["2027-07-10"]));
}

#[test]
fn files_that_disagree_are_reported_by_check_and_by_tools() {
    let seed = Seed::new()
        .with_file("races/club.csv", format_table("2027-06-05"))
        .with_file("races/mine.csv", format_table("2027-06-12"));
    let (_, report) = seed.check();
    assert!(
        report.contains("but races/club.csv has \"2027-06-05, 5 km\""),
        "{report}"
    );
    let note = get_race(&mut seed.serve(), "gorse dash")["match_note"].take();
    assert!(note.as_str().unwrap().contains("2027-06-12"), "{note}");
}

#[test]
fn twins_in_neighbouring_towns_are_not_merged() {
    let table = "name,sport,date,town,latitude,longitude\n\
                 Gorse Dash,run,2027-06-05,Ashford,43.0,-89.0\n\
                 Gorse Dash,run,2027-06-05,Millbrook,43.0,-89.1\n";
    let mut client = Seed::new().with_file("races/mine.csv", table).serve();
    assert_eq!(get_race(&mut client, "gorse dash")["match"], "ambiguous");
    assert_eq!(
        get_race(&mut client, "gorse dash millbrook")["race"]["town"],
        "Millbrook"
    );
}
