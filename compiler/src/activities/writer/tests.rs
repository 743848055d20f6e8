use chrono::{DateTime, TimeDelta};
use dropbag_pack::activities::{Activity, BestEffort};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::outliers::remove_outlying_efforts;
use super::race_detection::mark_races;

const MAX_HR: Option<u8> = Some(190);

fn build_run(
    day: u64,
    title: &'static str,
    kilometres: f64,
    pace_minutes: f64,
    average_hr: u8,
) -> Activity<'static> {
    let start = DateTime::UNIX_EPOCH + TimeDelta::days(20_000 + day as i64);
    let mut run = Activity {
        id: day,
        title: title.into(),
        ..Activity::new(start.into(), Sport::Run)
    };
    run.metrics.distance = Some(Distance::from_kilometres(kilometres));
    run.metrics.duration = Some(Elapsed::from_minutes(kilometres * pace_minutes));
    run.metrics.average_hr = Some(average_hr);
    run
}

fn build_easy_runs() -> Vec<Activity<'static>> {
    (0..12)
        .map(|day| build_run(day, "Morning Run", 8.0, 5.5, 140))
        .collect()
}

/// The athlete usually runs at 5.5 minutes per kilometre, and 140 bpm.
fn is_race(title: &'static str, kilometres: f64, pace_minutes: f64, average_hr: u8) -> bool {
    let mut activities = build_easy_runs();
    activities.push(build_run(12, title, kilometres, pace_minutes, average_hr));
    mark_races(&mut activities, MAX_HR);
    activities[12].is_race()
}

#[test]
fn named_distance_is_race_only_at_that_distance_and_hard() {
    assert!(is_race("Quarry10K", 10.04, 4.6, 165));
    assert!(is_race("Orchard 10 Miler", 16.2, 4.8, 160));
    assert!(!is_race("Quarry10K", 10.04, 5.5, 141));
    assert!(!is_race("Quarry10K", 7.0, 4.6, 165));
}

#[test]
fn named_marathon_is_race_at_any_pace() {
    assert!(is_race("Lakeland Marathon", 42.6, 6.2, 142));
    assert!(!is_race("Lakeland Marathon", 15.0, 5.4, 142));
}

#[test]
fn training_word_rules_out_race() {
    for title in [
        "10K tempo",
        "Quarry10K race week",
        "10x1k",
        "10k at race pace",
    ] {
        assert!(!is_race(title, 10.0, 4.4, 172), "{title}");
    }
}

#[test]
fn untitled_run_is_race_only_if_maximal_over_standard_distance() {
    assert!(is_race("", 5.03, 4.3, 178));
    assert!(!is_race("", 5.03, 4.8, 160));
    assert!(!is_race("", 7.0, 4.3, 178));
}

#[test]
fn swim_ride_and_run_recorded_together_are_race_and_brick_is_not() {
    let count_race_legs = |sports: &[Sport]| {
        let first = build_run(0, "", 5.0, 5.0, 150);
        let build_leg = |&sport| Activity {
            sport,
            multisport_start: Some(first.start),
            ..first.clone()
        };
        let mut legs: Vec<_> = sports.iter().map(build_leg).collect();
        mark_races(&mut legs, MAX_HR);
        legs.iter().filter(|leg| leg.is_race()).count()
    };
    assert_eq!(
        count_race_legs(&[Sport::Swim, Sport::Transition, Sport::Ride, Sport::Run]),
        4
    );
    assert_eq!(count_race_legs(&[Sport::Ride, Sport::Run]), 0);
}

#[test]
fn short_effort_far_above_athletes_curve_is_removed() {
    let build_effort = |metres, seconds| BestEffort {
        distance: Distance::from_metres(metres),
        duration: Elapsed::from_seconds(seconds),
        is_scaled: false,
        net_descent: None,
    };
    let mut activities = build_easy_runs();
    for activity in &mut activities {
        activity.analysis.best_efforts =
            vec![build_effort(400.0, 110.0), build_effort(5000.0, 1500.0)];
    }
    activities[0].analysis.best_efforts[0] = build_effort(400.0, 60.0);
    activities[1].analysis.best_efforts[0] = build_effort(400.0, 92.0);
    remove_outlying_efforts(&mut activities);
    assert_eq!(
        activities[0].analysis.best_efforts,
        [build_effort(5000.0, 1500.0)]
    );
    assert_eq!(activities[1].analysis.best_efforts.len(), 2);
}
