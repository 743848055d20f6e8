use super::*;

#[test]
fn unknown_sport_is_not_a_run() {
    let text = "Date,Sport,Type,Minutes\n2027-03-02,squash,easy,60\n2027-03-03,run,easy,30";
    assert_events(
        text,
        None,
        &["2027-03-02 other 1:00:00", "2027-03-03 run 0:30:00"],
    );
}

#[test]
fn duration_of_a_part_is_not_the_rows() {
    let text = "Date,Workout,km\n2027-03-01,Fartlek 50 min,8\n2027-03-02,25 min tempo,7\n2027-03-03,Easy 45 min,8";
    assert_events(
        text,
        None,
        &[
            "2027-03-01 run 8 km 0:50:00",
            "2027-03-02 run 7 km",
            "2027-03-03 run 8 km 0:45:00",
        ],
    );
}

#[test]
fn optional_addition_is_not_the_size() {
    let text = "Date,Workout,Notes\n2027-03-02,Gym,Legs - optionally add 20 min";
    assert_events(text, None, &["2027-03-02 strength"]);
}

#[test]
fn repeated_cell_text_counts_once() {
    let text = "Date,Workout\n2027-03-02,Easy + speed 6 km Easy + speed 6 km";
    assert_events(text, None, &["2027-03-02 run 6 km"]);
}

#[test]
fn compound_words_and_time_fields_are_understood() {
    let text = "Date,Workout,Notes\n2027-03-02,Zwemtraining,Tijd: 50 minuten";
    assert_events(text, None, &["2027-03-02 swim 0:50:00"]);
}

#[test]
fn only_whole_sizes_are_read_from_text() {
    let cases = [
        ("Run 40 min z2-3,", "run 0:40:00"),
        ("Run 9 x 1' r1'30,", "run"),
        ("\"Easy run, not a 5 km test\",", "run"),
        (
            "Run,\"warmup: 10 min\nrepeat 5:\n4 min hard\ncooldown: 5 min\"",
            "run",
        ),
        ("Aerobic base,\"Easy ride, flat\"", "ride"),
        ("12 km +300m,", "run 12 km"),
        ("Run,Ziel: 3:00", "run"),
        ("Run,Base 1 | Goal: 3:00", "run"),
        ("\"Run 12 km, slow and steady\",", "run 12 km"),
        (
            "Run 20 min,\"10 min warm-up, 20 min tempo, 5 min cool-down\"",
            "run 0:35:00",
        ),
    ];
    for (cells, expected) in cases {
        let text = format!("Date,Workout,Notes\n2027-03-02,{cells}");
        assert_events(&text, None, &[&format!("2027-03-02 {expected}")]);
    }
}

#[test]
fn cell_names_its_sports_and_sizes() {
    let cases = [
        ("Upper body", "strength"),
        ("Football 6 km", "other 6 km"),
        ("30 min cross", "other 0:30:00"),
        ("Travel / rest", "rest"),
        ("Easy + core", "workout"),
        ("Bike 60", "ride"),
        ("Race week: easy 5 km", "run 5 km"),
        ("50/50 sharpener 2 km", "run 2 km"),
        ("Easy 5 km + 6 x 100 m", "run 5 km"),
        ("Tempo 5 km (8 total)", "run 8 km"),
        ("Run: bursts of 400 m", "run"),
        (
            "Run 60 s and walk 90 s for a total of 20 min",
            "run 0:20:00",
        ),
        (
            "Run. Warm up 10 min. Option 1: 20 min. Option 2: 25 min",
            "run",
        ),
        (
            "Strength (45 min) + easy 3 km",
            "strength 0:45:00; run 3 km",
        ),
        ("Brick: 40 km bike + 5 km run", "ride 40 km; run 5 km"),
        ("Swim 800 m / run 3 km", "swim 800 m; run 3 km"),
    ];
    for (cell, expected) in cases {
        let events = read_table(&format!("Date,Workout\n2027-03-02,{cell}"), None).events;
        assert_eq!(
            events.join("; ").replace("2027-03-02 ", ""),
            expected,
            "{cell}"
        );
    }
}

#[test]
fn size_in_a_column_makes_a_workout() {
    let text = "Date,Workout,km
        2027-03-01,Strength,10
        2027-03-02,Recovery day,3
        2027-03-03,Taper week,2+4+2
        2027-03-04,Recovery,0";
    let expected = [
        "2027-03-01 run 10 km",
        "2027-03-02 run 3 km",
        "2027-03-03 run 8 km",
        "2027-03-04 rest",
    ];
    assert_events(text, None, &expected);
}

#[test]
fn long_distances_are_rides() {
    let text =
        "Date,Type,km\n2027-03-01,Endurance,60\n2027-03-02,Intervals,35\n2027-03-03,Long,110";
    let expected = [
        "2027-03-01 ride 60 km",
        "2027-03-02 ride 35 km",
        "2027-03-03 ride 110 km",
    ];
    assert_events(text, None, &expected);
}

#[test]
fn first_item_of_a_list_is_not_the_whole() {
    let text = "Date,Workout,Notes\n2027-03-01,Swim,\"- Easy 300 m\n- Kick 50 m\"";
    let expected = ["2027-03-01 swim"];
    assert_events(text, None, &expected);
}
