use dropbag_pack::activities::RepeatSource;
use dropbag_values::sport::Sport;

use super::{AnalysisInput, analyse_recording};
use crate::activities::analysis::Analysis;
use crate::activities::entry::RawMetrics;
use crate::activities::recordings::sample::{Lap, LapRole, Pause, PoolLength, Sample};
use crate::activities::recordings::track::Track;

/// A phase of constant readings, sampled every second.
#[derive(Clone, Copy, Default)]
struct Phase {
    seconds: u32,
    speed: f64,
    grade: f64,
    heart_rate: Option<u8>,
    watts: Option<u16>,
    cadence: Option<u8>,
    is_pause: bool,
}

fn create_run(seconds: u32, speed: f64) -> Phase {
    Phase {
        seconds,
        speed,
        ..Phase::default()
    }
}

fn create_ride(seconds: u32, watts: u16) -> Phase {
    Phase {
        seconds,
        watts: Some(watts),
        ..Phase::default()
    }
}

fn create_pause(seconds: u32) -> Phase {
    Phase {
        seconds,
        is_pause: true,
        ..Phase::default()
    }
}

fn build_track(sport: Sport, phases: &[Phase]) -> Track {
    let mut sample = Sample {
        odometer: Some(0.0),
        altitude: Some(100.0),
        ..Sample::default()
    };
    let mut samples = vec![sample];
    let mut pauses = Vec::new();
    for phase in phases {
        if phase.is_pause {
            let start = sample.time;
            sample.time += f64::from(phase.seconds);
            pauses.push(Pause {
                start,
                end: sample.time,
            });
            continue;
        }
        for _ in 0..phase.seconds {
            sample = Sample {
                time: sample.time + 1.0,
                odometer: Some(sample.odometer.unwrap() + phase.speed),
                altitude: Some(sample.altitude.unwrap() + (phase.speed * phase.grade) as f32),
                heart_rate: phase.heart_rate,
                watts: phase.watts,
                cadence: phase.cadence,
                ..sample
            };
            samples.push(sample);
        }
    }
    Track::new(&samples, &pauses, sport)
}

fn analyse_with_laps(sport: Sport, phases: &[Phase], laps: &[Lap]) -> Analysis {
    let track = build_track(sport, phases);
    analyse_recording(&AnalysisInput {
        sport,
        metrics: track.measure_whole_track(),
        track: &track,
        laps,
        pool_lengths: &[],
    })
}

fn analyse(sport: Sport, phases: &[Phase]) -> Analysis {
    analyse_with_laps(sport, phases, &[])
}

fn build_lap(seconds: f64, metres: f64) -> Lap {
    let metrics = RawMetrics {
        seconds: Some(seconds),
        metres: Some(metres),
        ..RawMetrics::default()
    };
    Lap {
        metrics: metrics.into(),
        ..Lap::default()
    }
}

fn list_effort_seconds(analysis: &Analysis) -> Vec<String> {
    let efforts = analysis.summary.best_efforts.iter();
    efforts
        .map(|effort| format!("{:.2}", effort.duration.seconds()))
        .collect()
}

fn list_repeat_seconds(analysis: &Analysis) -> Vec<f64> {
    let repeats = analysis.details.repeats.iter().flat_map(|set| &set.repeats);
    repeats
        .map(|repeat| repeat.work.duration.unwrap().seconds())
        .collect()
}

#[test]
fn best_efforts_are_interpolated() {
    let analysis = analyse(
        Sport::Run,
        &[
            create_run(600, 3.0),
            create_run(250, 4.0),
            create_run(600, 3.0),
        ],
    );
    assert_eq!(
        list_effort_seconds(&analysis),
        ["100.00", "250.00", "453.11"]
    );
}

#[test]
fn best_effort_includes_pauses_and_split_does_not() {
    let analysis = analyse(
        Sport::Run,
        &[
            create_run(100, 5.0),
            create_pause(120),
            create_run(100, 5.0),
        ],
    );
    assert_eq!(list_effort_seconds(&analysis), ["80.00", "320.00"]);
    assert_eq!(
        analysis.details.kilometre_splits[0].duration.seconds(),
        200.0
    );
}

#[test]
fn vehicle_and_its_acceleration_set_no_record() {
    let phases = [
        create_run(400, 2.5),
        create_run(60, 8.0),
        create_run(60, 15.0),
        create_run(60, 8.0),
        create_run(100, 2.5),
    ];
    assert_eq!(
        list_effort_seconds(&analyse(Sport::Run, &phases)),
        ["160.00", "400.00"]
    );
}

#[test]
fn speed_without_cadence_sets_no_record() {
    let phases = [
        Phase {
            cadence: Some(85),
            ..create_run(200, 2.5)
        },
        Phase {
            cadence: Some(0),
            ..create_run(200, 7.0)
        },
    ];
    assert_eq!(
        list_effort_seconds(&analyse(Sport::Run, &phases)),
        ["160.00"]
    );
}

#[test]
fn run_beyond_world_record_sets_no_record() {
    assert_eq!(
        list_effort_seconds(&analyse(Sport::Run, &[create_run(600, 8.5)])),
        [""; 0]
    );
}

#[test]
fn slightly_short_run_is_scaled_to_standard_distance() {
    let effort = *analyse(Sport::Run, &[create_run(1245, 4.0)])
        .summary
        .best_efforts
        .last()
        .unwrap();
    assert_eq!(
        (
            effort.distance.metres(),
            effort.duration.seconds(),
            effort.is_scaled
        ),
        (5000.0, 1250.0, true)
    );
}

#[test]
fn downhill_effort_reports_its_descent() {
    let analysis = analyse(
        Sport::Run,
        &[Phase {
            grade: -0.05,
            ..create_run(250, 4.0)
        }],
    );
    assert_eq!(
        analysis.summary.best_efforts[1]
            .net_descent
            .unwrap()
            .metres()
            .round(),
        50.0
    );
}

#[test]
fn pool_rest_ends_an_effort() {
    let length = |seconds| PoolLength {
        metres: 50.0,
        seconds,
    };
    let rest = PoolLength {
        metres: 0.0,
        seconds: 20.0,
    };
    let pool_lengths = [length(40.0), rest, length(41.0), length(50.0), length(55.0)];
    let analysis = analyse_recording(&AnalysisInput {
        sport: Sport::Swim,
        metrics: RawMetrics::default().into(),
        track: &Track::default(),
        laps: &[],
        pool_lengths: &pool_lengths,
    });
    assert_eq!(list_effort_seconds(&analysis), ["91.00"]);
}

#[test]
fn long_ride_has_splits_of_several_kilometres() {
    let splits = analyse(Sport::Ride, &[create_run(10_200, 10.0)])
        .details
        .kilometre_splits;
    assert_eq!(splits.len(), 21);
    assert_eq!(
        [splits[0].distance.metres(), splits[20].distance.metres()],
        [5000.0, 2000.0]
    );
}

#[test]
fn weighted_power_matches_reference_values() {
    let get_watts = |phases: Vec<Phase>| analyse(Sport::Ride, &phases).summary.weighted_watts;
    assert_eq!(
        get_watts([create_ride(60, 300), create_ride(60, 100)].repeat(30)),
        Some(239)
    );
    assert_eq!(
        get_watts([create_ride(15, 400), create_ride(15, 0)].repeat(120)),
        Some(200)
    );
    assert_eq!(
        get_watts(vec![
            create_ride(600, 200),
            create_pause(600),
            create_ride(600, 200)
        ]),
        Some(200)
    );
}

#[test]
fn best_power_counts_pause_as_zero() {
    let best_power = analyse(
        Sport::Ride,
        &[create_ride(30, 400), create_pause(15), create_ride(30, 400)],
    )
    .summary
    .best_power;
    assert_eq!([best_power[0].watts, best_power[1].watts], [400, 300]);
}

#[test]
fn running_power_sets_no_power_record() {
    let analysis = analyse(
        Sport::Run,
        &[Phase {
            watts: Some(300),
            ..create_run(600, 3.0)
        }],
    );
    assert_eq!(
        (
            analysis.summary.best_power.len(),
            analysis.summary.weighted_watts
        ),
        (0, None)
    );
}

#[test]
fn graded_speed_follows_grade_table() {
    let analysis = analyse(
        Sport::Run,
        &[Phase {
            grade: 0.06,
            ..create_run(1000, 2.0)
        }],
    );
    assert_eq!(
        format!(
            "{:.2}",
            analysis.summary.graded_speed.unwrap().metres_per_second()
        ),
        "2.46"
    );
}

#[test]
fn jagged_or_constant_altitude_gives_no_graded_speed() {
    let jagged = [
        Phase {
            grade: 0.15,
            ..create_run(10, 4.0)
        },
        Phase {
            grade: -0.15,
            ..create_run(10, 4.0)
        },
    ]
    .repeat(50);
    assert_eq!(analyse(Sport::Run, &jagged).summary.graded_speed, None);
    assert_eq!(
        analyse(Sport::Run, &[create_run(1000, 3.0)])
            .summary
            .graded_speed,
        None
    );
}

#[test]
fn drift_needs_long_steady_session() {
    let get_drift = |seconds, second_watts| {
        let first = Phase {
            heart_rate: Some(140),
            ..create_ride(seconds, 200)
        };
        let second = Phase {
            heart_rate: Some(147),
            ..create_ride(seconds, second_watts)
        };
        analyse(Sport::Ride, &[first, second]).summary.drift_percent
    };
    assert_eq!(format!("{:.2}", get_drift(1800, 200).unwrap()), "4.76");
    assert_eq!(get_drift(1200, 200), None);
    assert_eq!(get_drift(1800, 120), None);
}

#[test]
fn manual_laps_give_repeats_without_cool_down_or_skipped_step() {
    let laps = [
        (600.0, 1700.0),
        (90.0, 400.0),
        (60.0, 100.0),
        (88.0, 400.0),
        (60.0, 90.0),
        (2.0, 9.0),
        (500.0, 1300.0),
    ];
    let analysis = analyse_with_laps(
        Sport::Run,
        &[create_run(1400, 3.0)],
        &laps.map(|(seconds, metres)| build_lap(seconds, metres)),
    );
    assert_eq!(list_repeat_seconds(&analysis), [90.0, 88.0]);
    let recovery = analysis.details.repeats.unwrap().repeats[0]
        .recovery
        .unwrap();
    assert_eq!(recovery.duration.unwrap().seconds(), 60.0);
}

#[test]
fn automatic_laps_within_one_workout_step_are_one_repeat() {
    let work = Lap {
        step_index: Some(1),
        is_automatic: true,
        ..build_lap(240.0, 1000.0)
    };
    let rest = Lap {
        step_index: Some(2),
        role: LapRole::Recovery,
        ..build_lap(60.0, 240.0)
    };
    let analysis = analyse_with_laps(
        Sport::Run,
        &[create_run(1020, 4.0)],
        &[work, work, rest, work, work],
    );
    assert_eq!(list_repeat_seconds(&analysis), [480.0, 480.0]);
}

#[test]
fn repeats_are_detected_without_laps() {
    let phases = [
        vec![create_run(600, 2.8)],
        [create_run(90, 4.5), create_run(60, 2.0)].repeat(5),
        vec![create_run(600, 2.8)],
    ]
    .concat();
    let analysis = analyse(Sport::Run, &phases);
    assert_eq!(list_repeat_seconds(&analysis), [90.0; 5]);
    assert_eq!(
        analysis.details.repeats.unwrap().source,
        RepeatSource::Detected
    );
}

#[test]
fn traffic_lights_and_even_effort_on_hills_are_not_repeats() {
    let with_stops = [create_run(180, 3.0), create_run(40, 0.0)].repeat(8);
    assert_eq!(analyse(Sport::Run, &with_stops).details.repeats, None);
    let uphill = Phase {
        grade: 0.08,
        ..create_run(200, 2.25)
    };
    let downhill = Phase {
        grade: -0.08,
        ..create_run(132, 3.4)
    };
    assert_eq!(
        analyse(Sport::Run, &[uphill, downhill].repeat(6))
            .details
            .repeats,
        None
    );
}

#[test]
fn uneven_distance_updates_are_kept_and_jump_is_not() {
    let uneven = [create_run(1, 12.0), create_run(2, 0.0)].repeat(50);
    assert_eq!(
        list_effort_seconds(&analyse(Sport::Run, &uneven)),
        ["99.33"]
    );
    let with_jump = [
        create_run(60, 4.0),
        create_run(1, 60.0),
        create_run(60, 4.0),
    ];
    assert_eq!(
        list_effort_seconds(&analyse(Sport::Run, &with_jump)),
        ["101.00"]
    );
}

#[test]
fn lap_after_end_of_workout_is_not_repeat() {
    let work = Lap {
        step_index: Some(1),
        ..build_lap(60.0, 300.0)
    };
    let rest = Lap {
        step_index: Some(2),
        role: LapRole::Recovery,
        ..build_lap(60.0, 150.0)
    };
    let laps = [work, rest, work, rest, build_lap(400.0, 1100.0)];
    assert_eq!(
        list_repeat_seconds(&analyse_with_laps(
            Sport::Run,
            &[create_run(640, 3.0)],
            &laps
        )),
        [60.0, 60.0]
    );
}
