use dropbag_pack::plan::Entry;
use dropbag_values::units::{Distance, Units};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn parse_text(title: &str, description: &str) -> ParsedWorkout {
    parse_workout(WorkoutText {
        title,
        description,
        ..WorkoutText::default()
    })
}

fn format_workout(workout: ParsedWorkout) -> String {
    let mut parts = vec![workout.kind.to_string()];
    parts.extend(workout.sport.map(|sport| sport.to_string()));
    if let Some(range) = workout.distance {
        let bounds = [range.min].into_iter().chain(range.get_upper_bound());
        parts.push(
            bounds
                .map(|bound| Units::Metric.format_quantity(bound))
                .join(" to "),
        );
    }
    if let Some(range) = workout.duration {
        parts.push(
            [range.min]
                .into_iter()
                .chain(range.get_upper_bound())
                .join(" to "),
        );
    }
    parts.extend(workout.week.map(|week| format!("week {week}")));
    parts.join(", ")
}

/// Each line is a title, then `//` and a description if it has one, then `=>` and the result.
#[track_caller]
fn assert_workouts(cases: &str) {
    let mut failures = Vec::new();
    for case in cases.trim().lines() {
        let (text, expected) = case.trim().split_once(" => ").unwrap();
        let text = text.replace(r"\n", "\n");
        let (title, description) = text.split_once(" // ").unwrap_or((&text, ""));
        let actual = format_workout(parse_text(title, description));
        if actual != expected {
            failures.push(format!("{text:?}: {actual}, expected {expected}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn total_is_found_in_any_position() {
    assert_workouts(
        r"Threshold 12 km with 5 km at LT pace => workout, 12 km
        Long run 20 km, last 5 km at marathon pace => workout, run, 20 km
        Intervals 10 km: 2 km warm-up, 5 × 1 km, 2 km cool-down => workout, 10 km
        2 km warm up, 8 x 400m @ 5k-10k pace w. 200m jog, 2 km cool down, (9 km) => workout, 9 km
        2 km WU + 5 km tempo + 1,5 km CD => workout, 8.5 km
        Easy 8 km + 6x100m strides => workout, run, 8 km
        Run 8 km + core 20 min => workout, run, 8 km
        Easy run 8 km (45 min) => workout, run, 8 km, 0:45:00
        Run 10 km (6.2 mi) => workout, run, 10 km
        5K-10K tune-up race (total 12-16 km) => race, 12 km to 16 km
        🏃 400m Repeats • 7km => workout, run, 7 km
        Week 3 Day 2 - 5 km run => workout, run, 5 km, week 3
        Long run 90-120 min => workout, run, 1:30:00 to 2:00:00
        Recovery 8 km a.m., 5 km p.m. => workout, 13 km
        Steady 15 km w 8 km @ 15K race pace => workout, 15 km
        10K goal race, 15 km => race, 15 km
        9.5 km pace => workout, 9.5 km
        🏃 1km Repeats • 9km • 55m - 1h10m => workout, run, 9 km, 0:55:00 to 1:10:00
        🏃 Easy • 4km // Easy run • 4km • 20m - 25m\n4km, slowly => workout, run, 4 km, 0:20:00 to 0:25:00
        Run 6k-8k => workout, run, 6 km to 8 km
        Ride Z2 1h30 => workout, ride, 1:30:00
        Long ride 2:30 => workout, ride, 2:30:00
        Swim 2,000 yd => workout, swim, 1.83 km
        3½ mile run => workout, run, 5.63 km
        Run 5 km or bike 40 min => workout, run, 5 km
        Brick: bike 60 min + run 15 min => workout, triathlon, 1:15:00",
    );
}

#[test]
fn description_fills_what_title_lacks() {
    assert_workouts(
        r"Run: Foundation // Planned Time: 1:20\nActual Time: 0:58\nActual Distance: 9 km => workout, run, 1:20:00
        Swim: Drills // Distance Planned: 2400 m\n4 x 50 m kick => workout, swim, 2.4 km
        Tempo run // 7.0km @ tempo pace (4:40/km - 4:55/km) => workout, run, 7 km
        Tempo // 2 km warm-up\n4 km tempo\n1 km cool-down => workout, 7 km
        Hills // Duration: 50:00 => workout, 0:50:00
        Long run // Take a gel every 30 min. => workout, run
        Long run // Keep it slow. The race is 42 km. => workout, run
        Easy run // 📊 Summary:\nDistance: 5.02km\nAvg Pace: 5:50 /km => workout, run",
    );
}

#[test]
fn part_is_not_reported_as_total() {
    assert_workouts(
        r"Interval workout // 6x800m (400m) @ 4:00/km => workout
        Track: 5 x 1 km (2 min) => workout
        Long run with 5 km at marathon pace => workout, run
        2 km warm up + 6 x 800 m + 2 km cool down => workout
        10 min warm up, 5 km tempo, 10 min cool down => workout
        Bike intervals // 10 min warm up\n4x\n5 min hard\n2 min easy => workout, ride
        Run 8 km, 20 min at tempo => workout, run, 8 km
        5 x hill => workout
        Run at 10k pace => workout, run
        Run at 6:30 am => workout, run
        Tempo 4:30 => workout
        Hike, 800 m elevation => workout, walk
        Long run 12 => workout, run",
    );
}

#[test]
fn m_is_metres_minutes_or_miles() {
    assert_workouts(
        "Swim 1500m => workout, swim, 1.5 km
        Swim 45m => workout, swim, 0:45:00
        Run 45m => workout, run, 0:45:00
        Run 1h 15m => workout, run, 1:15:00
        Bike 90m => workout, ride, 1:30:00
        Run 5M => workout, run, 8.05 km
        Long run 20m => workout, run, 32.19 km
        Easy run 20m => workout, run",
    );
}

#[test]
fn title_decides_the_kind() {
    assert_workouts(
        "OFF => rest
        Rest or cross-train => rest
        😴 Rest day => rest
        Off-road ride 40 km => workout, ride, 40 km
        Day 5: Rest => rest
        Easy 5 km (rest day tomorrow) => workout, 5 km
        Easy run + massage => workout, run
        Cross Train => workout, other
        💪 Strength: legs => workout, strength
        Race: Lakeside Half Marathon => race, run, 21.1 km
        Lakeside Marathon => race, run, 42.2 km
        IRONMAN 70.3 Lakeside => race, triathlon
        Marathon-pace run 18 km => workout, run, 18 km
        Race pace 8 km => workout, 8 km
        Pre-race shakeout 3 km => workout, run, 3 km
        Week 4 => note, week 4
        Training Week 2 Distance: 48 km => note, week 2
        Week 5: 52 km => note, week 5
        Recovery week => note
        Register for the marathon => note
        Bike fit => note
        Lunch with Sam, 45 min => note
        Long weekend => note",
    );
}

#[test]
fn figures_are_parsed_whole() {
    assert_workouts(
        "Walk 3/4 mile => workout, walk, 1.21 km
        Run 2 1/4 km => workout, run, 2.25 km
        Ride 2 1/2 hrs => workout, ride, 2:30:00
        Swim 1.800 m => workout, swim, 1.8 km
        Swim 3 200 m => workout, swim, 3.2 km
        Run 21,097 km => workout, run, 21.1 km
        Ride 3h 15 => workout, ride, 3:15:00
        Run 2 hours, 10 minutes => workout, run, 2:10:00
        Ride 2 hours, 20 min tempo => workout, ride, 2:00:00
        Run 5 or 6 km => workout, run, 5 km to 6 km
        Run 5 km / 3.1 mi => workout, run, 5 km",
    );
}

#[test]
fn steps_are_summed_with_their_recoveries() {
    assert_workouts(
        r"Run 4 km easy, 2 km tempo, 1 km easy => workout, run, 7 km
        3 km warm up\n4x2km @ 10k pace w. 500m jog\n1 km cool down => workout, 14 km
        1M jog, then 4 x 1M fast with 1M jog recoveries, then 1M jog => workout, run, 16.09 km
        Bike 10 min WU + 3 x (8 min hard, 2 min easy) + 10 min CD => workout, ride, 0:50:00
        Swim 400m warm-up, 8 x 100 with 20s rest, 200m cool-down => workout, swim, 1.4 km
        Run 4 km, walk 1 km => workout, run, 5 km
        Gym + 7 km easy run => workout, run, 7 km
        Easy // 6km easy at 6:00/km + 5 x 15-second strides with 45s walk. => workout, 6 km
        Track // 2km\n3x4x200 (200m jog)\n1km => workout, 7.8 km
        Track // 4km\n6 x 1 min\n2km => workout
        Tempo // 4 km tempo. Add a 2 km warm-up and 1 km cool-down. => workout, 7 km
        Run // Warm up for 10 min. Then run by feel. => workout, run
        Warm-up + 6 km tempo + cool-down => workout",
    );
}

#[test]
fn leading_total_contains_its_details() {
    assert_workouts(
        "9 km - warm up, then 4 km brisk => workout, 9 km
        12 km as 6 x 1 km => workout, 12 km
        Threshold 9 km\\nThreshold 9 km\\n20 min tempo run => workout, run, 9 km
        16k, 3 x 2k @ HMP => workout, 16 km
        10 km fartlek, inc bursts of 300 m => workout, run, 10 km
        Tune-up race (total 8 mi/13 km) => race, 12.87 km",
    );
}

#[test]
fn length_of_one_repeat_is_not_a_total() {
    assert_workouts(
        "Track 600s => workout
        Intervals 1200m (1:10:00 @ 4:30 /rep) => workout, 1:10:00
        Easy run (20:00 @ 5:30/km) => workout, run, 0:20:00
        Run 60+ min => workout, run, 1:00:00
        Long run (90 min → 2:00) => workout, run, 1:30:00 to 2:00:00",
    );
}

#[test]
fn other_languages_name_sports_and_units() {
    assert_workouts(
        "Schwimmen 1,5 km => workout, swim, 1.5 km
        Lockerer Dauerlauf 50 Minuten => workout, run, 0:50:00
        Vélo 2 heures => workout, ride, 2:00:00
        Course - facile - 30 min => workout, run, 0:30:00
        Simning 40 min => workout, swim, 0:40:00
        Ruhetag => rest",
    );
}

#[test]
fn mention_of_a_race_is_not_a_race() {
    assert_workouts(
        "Marathon Taper Begins => note
        Train to Lakeside Marathon => note
        Race number collection => note
        Ironman training starts => note
        Marathon de Lakeside => race, run, 42.2 km
        Half marathon - sub 2 with 1 km WU and CD => race, run, 21.1 km
        RACE DAY (10 km) => race, 10 km
        Long run - race simulation 16 km => workout, run, 16 km",
    );
}

#[test]
fn week_prefix_does_not_make_a_session_a_banner() {
    assert_workouts(
        "Wk3 Thu · Hill session => workout, week 3
        W4D2 Run 20 min => workout, run, 0:20:00, week 4
        Week 2 - Tempo => workout
        W9 Tue · Recovery week // 5 h total => note, week 9
        Week 4: Recovery => note, week 4
        Easy 5 km (cutback week) => workout, 5 km",
    );
}

#[test]
fn vendor_feeds_are_understood() {
    assert_workouts(
        r"1:15 - Birch +2 // TSS 70, IF 0.75, kJ(Cal) 700. Three 12-minute blocks. => workout, ride, 1:15:00
        Run: Running // Workout type: Run\nActual Time: 0:31\nActual Distance: 5 km => note
        Run: Hills // Workout type: Run\nSix strong climbs\nActual Time: 0:31 => workout, run",
    );
}

#[test]
fn event_of_several_days_is_a_note() {
    let text = WorkoutText {
        title: "Run camp 80 km",
        spans_several_days: true,
        ..WorkoutText::default()
    };
    assert_eq!(parse_workout(text).kind, Kind::Note);
}

#[test]
fn implied_unit_applies_to_bare_numbers() {
    let implied_unit = Some(Unit::Distance(Distance::from_kilometres(1.0)));
    let cases = [
        ("8", "workout, 8 km"),
        ("Tempo 6", "workout, 6 km"),
        ("3E + 4T + 1E", "workout, 8 km"),
        ("5 + 4 strides", "workout, run, 5 km"),
    ];
    for (title, expected) in cases {
        let workout = parse_workout(WorkoutText {
            title,
            implied_unit,
            ..WorkoutText::default()
        });
        assert_eq!(format_workout(workout), expected, "{title}");
    }
}

#[test]
fn effort_is_that_of_the_hardest_part() {
    let cases = [
        (
            "Recovery + speed 6 km with 6 x 100 m strides",
            Some(Effort::Easy),
        ),
        ("Easy 6 km + 4 strides at 5k pace", Some(Effort::Easy)),
        ("Long run 24 km", Some(Effort::Moderate)),
        ("Easy 5 km then tempo", Some(Effort::Hard)),
        (
            "2 km easy + 6 x 400 m with 200 m recovery",
            Some(Effort::Hard),
        ),
        ("Run 5 km", None),
        ("Strength 3 x 8", None),
    ];
    for (title, expected) in cases {
        assert_eq!(parse_text(title, "").effort, expected, "{title}");
    }
}

#[test]
fn missing_sport_is_the_main_sport_of_the_file() {
    let cases: [(&[&str], _); 5] = [
        (
            &["Easy 8 km", "Tempo 10 km", "Bike 45 min"],
            Some(Sport::Run),
        ),
        (
            &["Recovery 25 km", "Ride 80 km", "Ride 60 km"],
            Some(Sport::Ride),
        ),
        (
            &[
                "Recovery 25 km",
                "Ride 80 km",
                "Ride 60 km",
                "Ride 40 km",
                "Run 9 km",
            ],
            None,
        ),
        (&["Club practice", "Run 9 km"], None),
        (
            &["Tempo 1 h at 210 W", "Endurance 2 h at 160-180 W"],
            Some(Sport::Ride),
        ),
    ];
    for (titles, expected) in cases {
        let create_entry = |title: &&str| Entry {
            summary: title.to_string().into(),
            workout: parse_text(title, ""),
            ..Entry::default()
        };
        let mut entries = titles.iter().map(create_entry).collect_vec();
        infer_missing_sports(&mut entries, false);
        assert_eq!(entries[0].workout.sport, expected, "{titles:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_valid_ranges(
        text in r"([0-9]{1,5}|[ ,.:()x+•×½/\n-]| |km|m|h|min|week|run|with|total|warm up|\PC){0,24}"
    ) {
        for workout in [parse_text(&text, ""), parse_text("Run", &text)] {
            prop_assert!(workout.distance.is_none_or(|range| 0.0 < range.min.metres() && range.min <= range.max));
            prop_assert!(workout.duration.is_none_or(|range| 0.0 < range.min.seconds() && range.min <= range.max));
        }
    }
}
