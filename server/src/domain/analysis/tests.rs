use chrono::Days;
use dropbag_pack::activities::{Activity, BestEffort};
use dropbag_pack::athlete::{AthleteProfile, Sex};
use dropbag_pack::plan::{Effort, Kind, ParsedWorkout, QuantityRange};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Speed};

use super::intensity::{Intensity, IntensityScale};
use super::load_model::{LoadModel, LoadSource, TypicalTraining, compute_trimp_per_minute};
use super::matching::{PlannedWorkout, assign_activities};
use super::series::{Basis, LoadSeries};
use crate::domain::activities::fixtures::{build_activity, build_histogram, parse_date};
use crate::domain::activities::heart_rate::HeartRateProfile;

/// Its threshold heart rate is 171.
fn build_athlete() -> AthleteProfile {
    AthleteProfile {
        resting_hr: Some(60),
        max_hr: Some(190),
        ..AthleteProfile::default()
    }
}

fn build_scale() -> IntensityScale {
    IntensityScale {
        heart_rate: HeartRateProfile::new(&build_athlete(), None),
        ftp: Some(250),
    }
}

fn build_run(date: &str, kilometres: f64, average_hr: u8) -> Activity<'static> {
    let mut run = build_activity(date, Sport::Run, kilometres, 60.0);
    run.metrics.average_hr = Some(average_hr);
    run
}

fn build_ride(hours: f64, weighted_watts: u16) -> Activity<'static> {
    let mut ride = build_activity("2027-03-01", Sport::Ride, 0.0, 60.0 * hours);
    ride.analysis.weighted_watts = Some(weighted_watts);
    ride
}

fn plan_run(date: &str, kilometres: f64, effort: Effort) -> PlannedWorkout {
    let workout = ParsedWorkout {
        kind: Kind::Workout,
        sport: Some(Sport::Run),
        distance: Some(QuantityRange::exact(Distance::from_kilometres(kilometres))),
        effort: Some(effort),
        ..ParsedWorkout::default()
    };
    PlannedWorkout {
        workout,
        date: parse_date(date),
        start_timestamp: None,
        is_date_covered: true,
    }
}

/// Returns, for each workout, the dates of its activities joined by spaces.
fn match_dates(workouts: &[PlannedWorkout], activities: &[&Activity<'static>]) -> Vec<String> {
    let mut lines = Vec::new();
    for assigned in assign_activities(workouts, activities, &build_scale()).activities_by_workout {
        let dates: Vec<_> = assigned
            .iter()
            .map(|activity| activity.get_date().to_string())
            .collect();
        lines.push(dates.join(" "));
    }
    lines
}

/// Returns the rounded load of `activity` in a log of it and `others`.
fn measure(
    athlete: &AthleteProfile,
    activity: &Activity,
    others: &[&Activity],
) -> (f64, LoadSource) {
    let activities = [&[activity], others].concat();
    let model = LoadModel::new(athlete, HeartRateProfile::new(athlete, None), &activities);
    let score = model.measure_load(activity).unwrap();
    ((score.load * 10.0).round() / 10.0, score.source)
}

#[test]
fn trimp_matches_published_values() {
    let heart_rate = HeartRateProfile::new(&build_athlete(), None);
    let format_hour = |sex| {
        format!(
            "{:.2}",
            60.0 * compute_trimp_per_minute(150.0, &heart_rate, sex)
        )
    };
    assert_eq!(
        [Sex::Male, Sex::Female].map(format_hour),
        ["100.44", "113.52"]
    );
}

#[test]
fn hour_at_threshold_is_100_from_each_source() {
    let athlete = AthleteProfile {
        ftp: Some(250),
        ..build_athlete()
    };
    assert_eq!(
        measure(&athlete, &build_ride(1.0, 250), &[]),
        (100.0, LoadSource::Power)
    );
    let mut run = build_run("2027-03-01", 14.4, 171);
    assert_eq!(measure(&athlete, &run, &[]), (100.0, LoadSource::HeartRate));
    run.analysis.heart_rates = build_histogram(&[(171, 3600)]);
    assert_eq!(measure(&athlete, &run, &[]), (100.0, LoadSource::HeartRate));
}

#[test]
fn power_load_grows_with_square_of_intensity() {
    let athlete = AthleteProfile {
        ftp: Some(200),
        ..build_athlete()
    };
    assert_eq!(
        measure(&athlete, &build_ride(2.0, 150), &[]),
        (112.5, LoadSource::Power)
    );
}

#[test]
fn impossible_intensity_falls_back_to_heart_rate() {
    let athlete = AthleteProfile {
        ftp: Some(120),
        ..build_athlete()
    };
    let mut ride = build_ride(2.0, 200);
    ride.metrics.average_hr = Some(140);
    assert_eq!(measure(&athlete, &ride, &[]).1, LoadSource::HeartRate);
}

#[test]
fn run_without_heart_rate_is_scored_by_graded_pace() {
    let mut race = build_activity("2027-02-01", Sport::Run, 18.0, 60.0);
    race.analysis.best_efforts.push(BestEffort {
        distance: Distance::from_kilometres(18.0),
        duration: Elapsed::from_hours(1.0),
        is_scaled: false,
        net_descent: None,
    });
    let jog = build_activity("2027-02-02", Sport::Run, 6.0, 60.0);
    let mut run = build_activity("2027-03-01", Sport::Run, 14.0, 60.0);
    run.analysis.graded_speed = Some(Speed::from_metres_per_second(4.5));
    assert_eq!(
        measure(&build_athlete(), &run, &[&race, &jog]),
        (81.0, LoadSource::GradedPace)
    );
}

#[test]
fn load_is_minutes_when_nothing_is_measured() {
    let mut usual = TypicalTraining::default();
    usual.add_activity(&build_activity("2027-03-01", Sport::Run, 10.0, 60.0), None);
    assert_eq!(
        usual.estimate_load(Some(Sport::Run), None, Some(Distance::from_kilometres(5.0))),
        Some(30.0)
    );
    assert_eq!(
        usual.estimate_load(
            Some(Sport::Swim),
            None,
            Some(Distance::from_kilometres(1.0))
        ),
        None
    );
}

/// Each element of `loads` is a number of days and their load.
fn build_series(loads: &[(u32, Option<f64>)]) -> LoadSeries {
    let mut series = LoadSeries::default();
    let mut date = parse_date("2027-01-01");
    for &(day_count, load) in loads {
        for _ in 0..day_count {
            series.push_day(date, Basis::Recorded, load);
            date = date + Days::new(1);
        }
    }
    series
}

fn format_last_day(series: &LoadSeries) -> String {
    let day = series.get_last_day().unwrap();
    format!("{:.2} {:.2}", day.fitness, day.fatigue)
}

#[test]
fn averages_match_golden_cheetah() {
    assert_eq!(
        format_last_day(&build_series(&[(1, Some(100.0))])),
        "2.35 13.31"
    );
    assert_eq!(
        format_last_day(&build_series(&[(42, Some(100.0))])),
        "63.21 99.75"
    );
}

#[test]
fn unknown_days_hold_fitness_for_up_to_a_year() {
    assert_eq!(
        format_last_day(&build_series(&[(42, Some(100.0)), (30, None)])),
        "63.21 99.75"
    );
    let after_years = build_series(&[(42, Some(100.0)), (800, None), (1, Some(100.0))]);
    assert_eq!(format_last_day(&after_years), "2.35 13.31");
}

#[test]
fn intensity_is_reported_only_when_clear() {
    let compare = |effort, average_hr| {
        build_scale().compare_intensity(Some(effort), &[&build_run("2027-03-01", 10.0, average_hr)])
    };
    assert_eq!(compare(Effort::Hard, 125), Some(Intensity::Easier));
    assert_eq!(compare(Effort::Hard, 152), Some(Intensity::AsPlanned));
    assert_eq!(compare(Effort::Easy, 168), Some(Intensity::Harder));
    assert_eq!(compare(Effort::Moderate, 125), None);
    let unmeasured = build_activity("2027-03-01", Sport::Run, 10.0, 60.0);
    assert_eq!(
        build_scale().compare_intensity(Some(Effort::Hard), &[&unmeasured]),
        None
    );
}

#[test]
fn repeats_with_low_average_heart_rate_are_not_easier() {
    let mut run = build_run("2027-03-01", 10.0, 125);
    run.analysis.repeat_count = 10;
    assert_eq!(
        build_scale().compare_intensity(Some(Effort::Hard), &[&run]),
        Some(Intensity::AsPlanned)
    );
}

#[test]
fn ride_intensity_prefers_power() {
    let mut ride = build_ride(1.0, 150);
    ride.metrics.average_hr = Some(170);
    assert_eq!(
        build_scale().compare_intensity(Some(Effort::Hard), &[&ride]),
        Some(Intensity::Easier)
    );
}

#[test]
fn workouts_swapped_by_size_are_both_moved() {
    let workouts = [
        plan_run("2027-03-06", 8.0, Effort::Easy),
        plan_run("2027-03-07", 20.0, Effort::Easy),
    ];
    let runs = [
        build_run("2027-03-06", 20.0, 135),
        build_run("2027-03-07", 8.0, 135),
    ];
    assert_eq!(
        match_dates(&workouts, &runs.each_ref()),
        ["2027-03-07", "2027-03-06"]
    );
}

#[test]
fn workouts_swapped_by_intensity_are_both_moved() {
    let workouts = [
        plan_run("2027-03-02", 10.0, Effort::Hard),
        plan_run("2027-03-03", 10.0, Effort::Easy),
    ];
    let runs = [
        build_run("2027-03-02", 10.0, 125),
        build_run("2027-03-03", 10.0, 168),
    ];
    assert_eq!(
        match_dates(&workouts, &runs.each_ref()),
        ["2027-03-03", "2027-03-02"]
    );
}

#[test]
fn easy_run_on_another_day_is_not_the_hard_workout() {
    let workouts = [plan_run("2027-03-02", 10.0, Effort::Hard)];
    assert_eq!(
        match_dates(&workouts, &[&build_run("2027-03-03", 10.0, 125)]),
        [""]
    );
    assert_eq!(
        match_dates(&workouts, &[&build_run("2027-03-03", 10.0, 160)]),
        ["2027-03-03"]
    );
}

#[test]
fn workout_on_uncovered_date_is_not_moved() {
    let workout = PlannedWorkout {
        is_date_covered: false,
        ..plan_run("2027-03-02", 10.0, Effort::Easy)
    };
    assert_eq!(
        match_dates(&[workout], &[&build_run("2027-03-03", 10.0, 125)]),
        [""]
    );
}
