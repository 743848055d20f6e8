//! Predictions and paces from whole histories.

use chrono::{Days, NaiveDate, NaiveTime};
use dropbag_pack::activities::{Activity, BestEffort, RaceSource, Venue};
use dropbag_pack::athlete::{AthleteProfile, Finish, RaceResult, Route};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::evidence::EvidenceSource;
use super::history::History;
use super::paces::estimate_fitness;
use super::prediction::{Prediction, predict_finish};

const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 4, 18).unwrap();

#[derive(Default)]
struct Fixture {
    athlete: AthleteProfile,
    activities: Vec<Activity<'static>>,
}

impl Fixture {
    fn add_result(&mut self, days_ago: u64, kilometres: f64, minutes: f64) {
        let finish = Finish {
            route: create_run(kilometres),
            time: Elapsed::from_minutes(minutes),
        };
        self.athlete.results.push(RaceResult {
            name: None,
            date: Some(TODAY - Days::new(days_ago)),
            finish,
        });
    }

    fn add_run(&mut self, days_ago: u64, kilometres: f64, minutes: f64) -> &mut Activity<'static> {
        let start = (TODAY - Days::new(days_ago))
            .and_time(NaiveTime::MIN)
            .and_utc();
        let mut activity = Activity::new(start.into(), Sport::Run);
        activity.metrics.distance = Some(Distance::from_kilometres(kilometres));
        activity.metrics.duration = Some(Elapsed::from_minutes(minutes));
        self.activities.push_mut(activity)
    }

    /// Adds 10 km in an hour on each of the last ten days.
    fn add_easy_runs(&mut self) {
        for days_ago in 0..10 {
            self.add_run(days_ago, 10.0, 60.0);
        }
    }

    fn get_history(&self) -> History<'_> {
        History::from_activities(&self.athlete, &Vec::from_iter(&self.activities), TODAY)
    }

    fn predict_run(&self, kilometres: f64) -> Prediction<'_> {
        predict_finish(&self.get_history(), create_run(kilometres)).unwrap()
    }
}

fn create_run(kilometres: f64) -> Route {
    Route::new(Sport::Run, Distance::from_kilometres(kilometres))
}

/// Asserts that 1% more distance adds at most 3% to each time, from `min_kilometres` to 250 km.
fn assert_continuous(history: &History, sport: Sport, min_kilometres: f64) {
    let get_times = |kilometres| {
        let prediction = predict_finish(
            history,
            Route::new(sport, Distance::from_kilometres(kilometres)),
        )
        .unwrap();
        [
            prediction.get_fastest(),
            prediction.get_time(),
            prediction.get_slowest(),
        ]
    };
    let mut kilometres = min_kilometres;
    while kilometres < 250.0 {
        for (shorter, longer) in get_times(kilometres)
            .into_iter()
            .zip(get_times(kilometres * 1.01))
        {
            assert!(
                (0.995..1.03).contains(&(longer / shorter)),
                "{shorter} to {longer} at {kilometres} km"
            );
        }
        kilometres *= 1.01;
    }
}

#[test]
fn prediction_is_continuous_between_conflicting_results() {
    let mut fixture = Fixture::default();
    fixture.add_result(5, 0.8, 2.1);
    fixture.add_result(30, 5.0, 18.5);
    fixture.add_result(10, 42.195, 230.0);
    fixture.add_easy_runs();
    fixture.add_run(15, 16.0, 66.0);
    fixture.add_run(20, 16.0, 67.0);
    assert_continuous(&fixture.get_history(), Sport::Run, 0.4);
}

#[test]
fn typical_field_is_continuous() {
    assert_continuous(&History::new(TODAY), Sport::Run, 0.4);
    assert_continuous(&History::new(TODAY), Sport::Triathlon, 11.0);
}

#[test]
fn nearest_result_is_reproduced_at_its_distance() {
    let mut fixture = Fixture::default();
    fixture.add_result(30, 5.0, 20.0);
    fixture.add_result(10, 42.195, 230.0);
    assert_eq!(fixture.predict_run(5.0).get_time().to_string(), "0:20:00");
    assert_eq!(
        fixture.predict_run(42.195).get_time().to_string(),
        "3:50:00"
    );
}

#[test]
fn range_stops_at_world_record() {
    let mut fixture = Fixture::default();
    fixture.add_result(30, 5.0, 12.9);
    assert_eq!(
        fixture.predict_run(10.0).get_fastest().to_string(),
        "0:26:11"
    );
}

#[test]
fn stale_result_yields_to_training() {
    let mut fixture = Fixture::default();
    fixture.add_result(1000, 10.0, 40.0);
    assert_eq!(
        fixture.predict_run(10.0).get_slowest().to_string(),
        "0:50:00"
    );
    fixture.add_easy_runs();
    assert_eq!(
        fixture.predict_run(10.0).basis.get_source(),
        EvidenceSource::Training
    );
}

#[test]
fn faster_training_improves_on_result() {
    let mut fixture = Fixture::default();
    fixture.add_result(200, 10.0, 64.0);
    fixture.add_easy_runs();
    let prediction = fixture.predict_run(10.0);
    assert_eq!(prediction.get_time().minutes().round(), 62.0);
    assert_eq!(prediction.basis.evidence.len(), 3);
}

#[test]
fn assisted_virtual_and_indoor_activities_are_not_evidence() {
    let mut fixture = Fixture::default();
    fixture.add_easy_runs();
    fixture.add_run(1, 10.0, 35.0).is_assisted = true;
    fixture.add_run(2, 10.0, 35.0).venue = Some(Venue::Indoor);
    let virtual_race = fixture.add_run(3, 10.0, 35.0);
    virtual_race.is_virtual = true;
    virtual_race.race = Some(RaceSource::Flagged);
    assert_eq!(fixture.predict_run(10.0).get_time().minutes().round(), 60.0);
}

#[test]
fn single_outlier_has_bounded_effect() {
    let mut fixture = Fixture::default();
    fixture.add_easy_runs();
    fixture.add_run(1, 10.0, 30.0);
    assert_eq!(fixture.predict_run(10.0).get_time().minutes().round(), 57.0);
}

#[test]
fn logged_race_is_rounded_to_standard_distance() {
    let mut fixture = Fixture::default();
    fixture.add_run(7, 42.8, 210.0).race = Some(RaceSource::Inferred);
    let prediction = fixture.predict_run(42.195);
    assert_eq!(prediction.get_time().to_string(), "3:30:00");
    assert_eq!(prediction.basis.get_source(), EvidenceSource::LoggedRace);
}

#[test]
fn manifest_result_replaces_activity_on_same_date() {
    let mut fixture = Fixture::default();
    fixture.add_result(7, 10.0, 45.0);
    fixture.add_run(7, 10.0, 44.0).race = Some(RaceSource::Flagged);
    assert_eq!(fixture.predict_run(10.0).get_time().to_string(), "0:45:00");
}

#[test]
fn best_efforts_within_workouts_give_paces_but_easy_runs_do_not() {
    let mut fixture = Fixture::default();
    fixture.add_easy_runs();
    assert!(estimate_fitness(&fixture.get_history()).is_none());

    for workout in &mut fixture.activities[..2] {
        workout.analysis.best_efforts.push(BestEffort {
            distance: Distance::from_kilometres(5.0),
            duration: Elapsed::parse("0:24:08").unwrap(),
            is_scaled: false,
            net_descent: None,
        });
    }
    assert_eq!(
        estimate_fitness(&fixture.get_history())
            .unwrap()
            .vdot
            .round(),
        40.0
    );
    assert_eq!(fixture.predict_run(5.0).get_time().to_string(), "0:24:08");
}
