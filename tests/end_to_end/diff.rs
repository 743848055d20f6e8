//! `dropbag diff` and `dropbag inspect FILE`.

use std::fs;

use serde_json::Value;

use crate::seed::{DROPBAG, Seed};

struct DiffOutput {
    exit_code: i32,
    text: String,
}

fn run_diff(seed: &Seed, arguments: &[&str]) -> DiffOutput {
    let output = seed
        .create_command(DROPBAG)
        .arg("diff")
        .args(arguments)
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    DiffOutput {
        exit_code: output.status.code().unwrap(),
        text,
    }
}

fn replace_in_file(seed: &Seed, name: &str, old: &str, new: &str) {
    let path = seed.path().join(name);
    let content = fs::read_to_string(&path).unwrap();
    assert!(content.contains(old), "{name} does not contain {old}");
    fs::write(path, content.replacen(old, new, 1)).unwrap();
}

#[test]
fn sealed_file_equals_its_seed_until_a_race_moves() {
    let seed = Seed::from_project("examples/oslo");
    seed.seal();
    assert_eq!(run_diff(&seed, &["sealed", "seed"]).exit_code, 0);

    replace_in_file(&seed, "races/races.csv", "14.08.2027", "21.08.2027");
    let DiffOutput { exit_code, text } = run_diff(&seed, &["sealed", "seed"]);
    assert_eq!(exit_code, 1);
    assert!(
        text.starts_with("races: 1 change\n  ~ Sample Skogsløp\n"),
        "{text}"
    );
    assert!(text.contains(r#""2027-08-14" -> "2027-08-21""#), "{text}");
}

#[test]
fn each_edit_is_one_change_in_its_subject() {
    let activities =
        "Date,Sport,Distance (km),Time\n2027-04-12,Run,8,0:45:00\n2027-04-14,Run,10,0:55:00\n";
    let event = "BEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:20270420\nSUMMARY:Long run\nEND:VEVENT";
    let seed = Seed::from_project("examples/venues")
        .with_file(
            "books/notes.md",
            "# Notes\n\n## Taper\n\nCut the volume.\n\n## Hills\n\nKeep the stride short.\n",
        )
        .with_file(
            "plan/plan.ics",
            format!("BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n"),
        )
        .with_file("activities/log.csv", activities)
        .with_file(
            "wellness/hrv.csv",
            "Date,HRV (ms)\n2027-04-12,61\n2027-04-13,64\n",
        );
    seed.seal();
    replace_in_file(
        &seed,
        "books/notes.md",
        "the volume",
        "the volume by a third",
    );
    replace_in_file(&seed, "plan/plan.ics", "20270420", "20270421");
    replace_in_file(&seed, "activities/log.csv", "Run,8,", "Run,9,");
    replace_in_file(&seed, "wellness/hrv.csv", "61", "58");
    replace_in_file(&seed, "tables/venues.csv", "32.50", "34.00");

    let report: Value =
        serde_json::from_str(&run_diff(&seed, &["sealed", "seed", "--json"]).text).unwrap();
    let mut subjects = Vec::new();
    for subject in report["subjects"].as_array().unwrap() {
        let changes = subject["changes"].as_array().unwrap();
        assert!(
            changes.iter().all(|change| change["change"] == "changed"),
            "{subject}"
        );
        // A table's row is listed for each tool that returns it.
        assert!(
            changes.len() == 1 || subject["subject"] == "tables",
            "{subject}"
        );
        subjects.push(subject["subject"].as_str().unwrap());
    }
    assert_eq!(
        subjects,
        ["books", "plan", "activities", "wellness", "tables"]
    );
}

#[test]
fn other_schema_or_other_file_is_an_error() {
    let seed = Seed::new();
    let mut bytes = fs::read(seed.seal()).unwrap();
    let tag_offset = memchr::memmem::rfind(&bytes, b"dropbag-schema-").unwrap();
    bytes[tag_offset + 15] = b'x';
    fs::write(seed.home().join("other"), bytes).unwrap();

    for (path, expected) in [
        ("other", "another version of dropbag"),
        ("seed/dropbag.toml", "is not a sealed file"),
    ] {
        let DiffOutput { exit_code, text } = run_diff(&seed, &[path, "seed"]);
        assert!(exit_code == 2 && text.contains(expected), "{text}");
        assert!(seed.run(&["inspect", path]).1.contains(expected));
    }
}
