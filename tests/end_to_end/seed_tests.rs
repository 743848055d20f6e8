//! `dropbag test`, and the options for CI.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::seed::{DROPBAG, PROJECT_DIRECTORY, Seed, run_command};

const TEST_HEADER: &str = r#"now = 2027-04-18T19:30:00-05:00

[[test]]
name = "bluff <date>"
tool = "get_race"
arguments = { race = "bluff" }
"#;

fn format_races(date: &str) -> String {
    format!("name,sport,date,source_url\nBluff Trail 12K,run,{date},https://example.org\n")
}

fn create_seed(expectation: &str) -> Seed {
    Seed::new()
        .with_file("races/races.csv", format_races("2027-08-07"))
        .with_file("tests/races.toml", format!("{TEST_HEADER}{expectation}"))
}

fn assert_failure(seed: &Seed, expected_output: &str) {
    let (succeeded, output) = seed.run(&["test", "seed"]);
    assert!(!succeeded && output.contains(expected_output), "{output}");
}

#[test]
fn every_seed_in_the_project_passes_its_tests() {
    let project = Path::new(PROJECT_DIRECTORY);
    let mut directories = vec![project.join("seed")];
    for parent in ["examples", "tests/seeds"] {
        for entry in project.join(parent).read_dir().into_iter().flatten() {
            directories.push(entry.unwrap().path());
        }
    }
    directories.retain(|directory| directory.join("dropbag.toml").exists());
    assert!(directories.len() >= 4);

    let mut failures = String::new();
    for directory in directories {
        let (succeeded, output) = run_command(
            Seed::new()
                .create_command(DROPBAG)
                .arg("test")
                .arg(&directory),
        );
        if !succeeded {
            failures += &format!("{}:\n{output}", directory.display());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn failure_shows_the_file_line_and_difference() {
    let seed = create_seed("expected = { race = { date = 2027-08-14 } }");
    let expected = "FAILED tests/races.toml:3: bluff <date>\n    race.date\n      \
        - expected \"2027-08-14\"\n      + actual   \"2027-08-07\"\n\n0 passed, 1 failed\n";
    assert_eq!(seed.run(&["test", "seed"]), (false, expected.to_owned()));
}

#[test]
fn snapshot_is_required_written_and_compared() {
    let seed = create_seed("");
    assert_failure(&seed, "--update writes the response to");
    assert!(seed.run(&["test", "seed", "--update"]).0);
    assert!(
        seed.path()
            .join("tests/snapshots/races/bluff_date.json")
            .exists()
    );
    assert_eq!(
        seed.run(&["test", "seed"]),
        (true, "1 passed, 0 failed\n".to_owned())
    );
    assert_failure(
        &seed.with_file("races/races.csv", format_races("2027-08-14")),
        "2027-08-14",
    );
}

#[test]
fn unmet_or_invalid_expectation_fails() {
    for (expectation, expected_output) in [
        ("error = 'no such race'", "got a response"),
        ("absent = ['race.date']", "expected nothing"),
        (
            "expect = {}",
            "tests/races.toml:7: invalid test file\n    unknown field `expect`",
        ),
        (
            "[[test]]\nname = 'Bluff date'\ntool = 'get_race'",
            "two tests are named",
        ),
        (
            "expected = {}\n[[test]]\nname = 'b'\ntool = 'get_rac'\nerror = ''",
            "did you mean `get_race`?",
        ),
    ] {
        assert_failure(&create_seed(expectation), expected_output);
    }
    assert_failure(&Seed::new(), "no tests found");
}

#[test]
fn filter_selects_tests_and_junit_escapes_names() {
    let seed = create_seed(
        "error = 'x'\n[[test]]\nname = 'missing argument'\ntool = 'get_race'\nerror = 'required'",
    );
    assert_eq!(
        seed.run(&["test", "seed", "MISSING"]),
        (true, "1 passed, 0 failed\n".to_owned())
    );
    assert!(!seed.run(&["test", "seed", "--junit", "results.xml"]).0);
    let xml = fs::read_to_string(seed.home().join("results.xml")).unwrap();
    assert!(
        xml.contains(r#"<testsuites tests="2" failures="1">"#)
            && xml.contains("bluff &lt;date&gt;"),
        "{xml}"
    );
}

#[test]
fn sealed_file_tests_its_own_pack() {
    let seed = create_seed("expected = { race = { date = '2027-08-07' } }");
    let sealed = seed.seal();
    let seed = seed.with_file("races/races.csv", format_races("2027-08-14"));
    assert!(run_command(seed.create_command(sealed).args(["test", "seed"])).0);
    assert_failure(&seed, "2027-08-14");
}

#[test]
fn misnamed_directory_is_counted_and_can_be_denied() {
    let seed = Seed::new().with_file("race/races.csv", format_races("2027-08-07"));
    let (succeeded, output) = seed.run(&["build", "seed", "-o", "sealed"]);
    assert!(
        succeeded && output.contains("did you mean `races`?") && output.ends_with("1 warning.\n"),
        "{output}"
    );

    let (succeeded, output) = seed.run(&["build", "seed", "-o", "denied", "--deny-warnings"]);
    assert!(
        !succeeded && !seed.home().join("denied").exists(),
        "{output}"
    );

    let output = seed
        .create_command(DROPBAG)
        .args(["check", "seed", "--json", "--deny-warnings"])
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(report["warnings"], 1);
    assert_eq!(report["diagnostics"][0]["file"], "race");
}

#[test]
fn manifest_version_is_shown() {
    let seed = Seed::new().with_file(
        "dropbag.toml",
        "name = 'club'\nversion = '2027.2'\ntimezone = 'UTC'\nunits = 'metric'",
    );
    let sealed = seed.seal();
    assert!(
        run_command(seed.create_command(sealed).arg("--version"))
            .1
            .ends_with("(club 2027.2)\n")
    );
    assert!(
        seed.run(&["inspect", "sealed"])
            .1
            .contains("version: 2027.2")
    );
}
