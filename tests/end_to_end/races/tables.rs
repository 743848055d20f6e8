use insta::assert_snapshot;
use serde_json::json;

use super::get_race;
use crate::seed::Seed;

const TOML: &str = r#"
[[race]]
name = "Quarry Ultra"
aliases = ["The Pit"]
sport = "trail run"
date = 2027-06-05
start_time = "6:00"
timezone = "America/Denver"
distances = ["50 mi", "50 km"]
climb = ["2400 m", "1500 m"]
cutoff = ["14:30", "9 h"]
latitude = 39.7
longitude = -105.2
registration_opens = 2027-01-01
registration_closes = 2027-05-31
source_url = "https://example.org/quarry"
"#;

#[test]
fn toml_and_csv_give_equal_races() {
    let csv = "My races\r\n\r\nRace;Alias;Sport;Date;Start;Zone;Distance;Climb (m);Time limit;Lat;Lon;\
               Registration opens;Registration closes;URL\r\n\
               Quarry Ultra;The Pit;Trail Run;5 June 2027;6 am;america/denver;50 mi, 50 km;2400|1500;14:30|9:00;39,7;-105,2;\
               2027-01-01;2027-05-31;https://example.org/quarry\r\n";
    let [toml, csv] = [("races/a.toml", TOML), ("races/a.csv", csv)].map(|(name, text)| {
        get_race(
            &mut Seed::new().with_file(name, text).serve(),
            "the pit 50k",
        )["race"]
            .take()
    });
    assert_eq!(toml, csv);
    let values = ["start", "terrain", "climb", "cutoff", "registration"].map(|key| &toml[key]);
    assert_eq!(
        values,
        [
            "2027-06-05T06:00:00-06:00",
            "trail",
            "1500 m",
            "9:00:00",
            "open until 2027-05-31"
        ]
    );
}

#[test]
fn registration_state_depends_on_current_time() {
    let seed = Seed::new().with_file("races/a.toml", TOML);
    for (now, state) in [
        ("2026-12-31T12:00:00Z", json!("opens on 2027-01-01")),
        ("2027-05-31T23:00:00-06:00", json!("open until 2027-05-31")),
        ("2027-06-01T00:00:00-06:00", json!("closed on 2027-05-31")),
        ("2027-07-01T00:00:00Z", json!(null)),
    ] {
        assert_eq!(
            get_race(&mut seed.serve_at(now), "quarry")["race"]["registration"],
            state,
            "{now}"
        );
    }
}

#[test]
fn race_is_located_by_town() {
    let races = "name,sport,town,source_url\nFjord Run,run,Oslo,https://example.org\nFen Run,run,Nowhere,https://example.org\n";
    let places = "name,latitude,longitude,timezone\nOslo,59.91,10.75,Europe/Oslo\n";
    let mut client = Seed::new()
        .with_file("races/a.csv", races)
        .with_file("places/towns.csv", places)
        .serve();
    let fjord = get_race(&mut client, "fjord")["race"].take();
    assert_eq!(
        [&fjord["coordinates"], &fjord["timezone"]],
        ["59.9100, 10.7500", "Europe/Oslo"]
    );
    assert!(
        get_race(&mut client, "fen")["race"]["place_note"]
            .as_str()
            .is_some_and(|note| note.contains("no known place"))
    );
}

#[test]
fn check_reports_every_invalid_cell() {
    let races = "\
name,sport,date,distances,cutoff,latitude,longitude,id,source_url
A,run,a Saturday in June,,,,,,https://example.org
B,run,06/07/2027,,,,,,https://example.org
C,triathalon,Saturday before March 32,swim + 11 mi bike,,,,,https://example.org
D,run,,5 km|10 km|20 km,1 h|2 h,43,,,https://example.org
E,run,,,,,,same,https://example.org
F,run,,,,,,same,https://example.org
G,run,,far,,,,,
";
    let (is_valid, report) = Seed::new().with_file("races/a.csv", races).check();
    assert!(!is_valid);
    assert_snapshot!(report);
}

#[test]
fn coordinates_give_zone_or_warning() {
    let races = "name,sport,latitude,longitude,timezone\n\
                 Fjord Run,run,59.9,10.7,\n\
                 Bay Run,run,59.9,10.7,America/Denver\n\
                 Lake Run,run,43.1,89.4,\n";
    let seed = Seed::new().with_file("races/a.csv", races);
    let (_, report) = seed.check();
    assert!(
        report.contains("its coordinates are in Europe/Oslo"),
        "{report}"
    );
    assert!(
        report.contains("near home if a sign is changed"),
        "{report}"
    );
    assert_eq!(
        get_race(&mut seed.serve(), "fjord")["race"]["timezone"],
        "Europe/Oslo"
    );
}
