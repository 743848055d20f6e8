mod cells;
mod dates;
mod grids;
mod rows;
mod workbooks;

use dropbag_values::time_zone::Tz;
use dropbag_values::units::Units;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::reader::Reader;
use super::settings::Anchor;
use super::workbook::read_worksheets;
use crate::diagnostic::Diagnostic;
use crate::sheet::{FileSettings, read_grids};

struct Outcome {
    /// Such as "2027-03-02 run 8 km".
    events: Vec<String>,
    messages: String,
}

fn read_table(text: &str, anchor: Option<Anchor>) -> Outcome {
    let settings = FileSettings::from_section("plan.files.spring".to_owned());
    read_sheets(&[text], anchor, &settings)
}

/// Reads each of `texts` as a worksheet of one file. Its name may precede a "|".
fn read_sheets(texts: &[&str], anchor: Option<Anchor>, settings: &FileSettings) -> Outcome {
    let template = Reader {
        file_name: "spring.csv",
        settings,
        anchor,
        units: Units::Metric,
        home_zone: Tz::UTC,
        default_sport: None,
        mentions_running: false,
        legend: Default::default(),
        explanations: Vec::new(),
        warnings: Vec::new(),
        skipped_count: 0,
    };
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    let mut events = Vec::new();
    let mut grids = Vec::new();
    for text in texts {
        let (name, text) = match text.split_once('|') {
            Some((name, rest)) if texts.len() > 1 => (Some(name), rest),
            _ => (None, *text),
        };
        let text = text.lines().map(str::trim).join("\n");
        for mut grid in read_grids("spring.csv", text.as_bytes()).unwrap_or_default() {
            grid.worksheet = name.map(str::to_owned);
            grids.push(grid);
        }
    }
    match read_worksheets(grids, &template, &mut diagnostics) {
        Err(diagnostic) => diagnostics.push(diagnostic),
        Ok(plan) => {
            for (timing, entry) in plan.iter_events() {
                let workout = entry.workout;
                let mut parts = vec![timing.first_day.to_date().to_string()];
                parts.push(
                    workout
                        .sport
                        .map_or(workout.kind.to_string(), |sport| sport.to_string()),
                );
                parts.extend(
                    workout
                        .distance
                        .map(|range| Units::Metric.format_quantity(range.min).to_string()),
                );
                parts.extend(workout.duration.map(|range| range.min.to_string()));
                events.push(parts.join(" "));
            }
        }
    }
    let messages = diagnostics
        .iter()
        .map(|diagnostic| format!("{}; {}", diagnostic.problem, diagnostic.hint))
        .join("\n");
    Outcome { events, messages }
}

#[track_caller]
fn assert_events(text: &str, anchor: Option<Anchor>, expected: &[&str]) {
    let outcome = read_table(text, anchor);
    assert_eq!(outcome.events, expected, "{}", outcome.messages);
}

#[track_caller]
fn assert_message(text: &str, anchor: Option<Anchor>, expected: &str) {
    let messages = read_table(text, anchor).messages;
    assert!(messages.contains(expected), "{messages}");
}

#[track_caller]
fn assert_events_with_settings(text: &str, settings: &str, expected: &[&str]) {
    let settings = toml::from_str(settings).unwrap();
    let outcome = read_sheets(&[text], create_start("2027-03-01"), &settings);
    assert_eq!(outcome.events, expected, "{}", outcome.messages);
}

fn create_start(date: &str) -> Option<Anchor> {
    Some(Anchor::Start(date.parse().unwrap()))
}

fn create_race(date: &str) -> Option<Anchor> {
    Some(Anchor::Race(date.parse().unwrap()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn any_table_is_read_without_a_panic(
        header in "Week,Mon,Wed,Sat|Date,Day,Run,Time|Week,Day,Workout,km|,M,T,W,T,F,S,S|Month,Day,Run,Strength|Week,Mon,,Sat,,Total|Date,Workout,Date,Workout",
        rows in r"(([0-9]{1,5}|Mon|4 Jan|2999-12-31|Week 2|1:30|\PC|),){0,40}\n.{0,9}",
    ) {
        read_table(&format!("{header}\n{}", rows.replace(",,", "\n")), create_race("2027-05-30"));
    }
}
