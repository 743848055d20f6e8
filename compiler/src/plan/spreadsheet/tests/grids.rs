use super::*;

#[test]
fn grid_week_can_take_several_rows() {
    let text = "Week,Mon,Wed,Sat
        1,2027-03-01,2027-03-03,2027-03-06
        ,Easy,Swim 30 min,Long
        ,6,,14
        Actual,7,1,15";
    assert_events(
        text,
        None,
        &[
            "2027-03-01 run 6 km",
            "2027-03-03 swim 0:30:00",
            "2027-03-06 run 14 km",
        ],
    );
}

#[test]
fn grid_cell_can_start_with_its_date_and_list_its_steps() {
    let text =
        "Week,Mon,Wed,Sat\n1,2027-03-01: 5 km,,\"2027-03-06: Easy 9 km\n- 4 km out\n- 5 km back\"";
    assert_events(text, None, &["2027-03-01 run 5 km", "2027-03-06 run 9 km"]);
}

#[test]
fn range_of_weeks_is_repeated() {
    let expected = [
        "2027-03-01 run 5 km",
        "2027-03-08 run 5 km",
        "2027-03-15 run 7 km",
    ];
    assert_events(
        ",Mon,Wed,Sat\nWeeks 1-2,5,,\nWeek 3,7,,",
        create_start("2027-03-01"),
        &expected,
    );
}

#[test]
fn weekday_columns_can_be_few_or_in_any_order() {
    assert_events(
        "Week of,Wed,Sat\n2027-03-01,5,8",
        None,
        &["2027-03-03 run 5 km", "2027-03-06 run 8 km"],
    );
    assert_events(
        "Week of,Sat,Wed,Mon\n2027-03-01,8,,4",
        None,
        &["2027-03-06 run 8 km", "2027-03-01 run 4 km"],
    );
}

#[test]
fn weeks_can_be_columns() {
    let text = "Day,Week 1,Week 2\nTue,4,5\nThu,,6\nSun,8,";
    let expected = [
        "2027-03-02 run 4 km",
        "2027-03-07 run 8 km",
        "2027-03-09 run 5 km",
        "2027-03-11 run 6 km",
    ];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn marathon_distance_settles_the_unit() {
    let text = "Week,Tue,Sun\n1,5,26.2";
    let expected = ["2027-03-02 run 8.05 km", "2027-03-07 run 42.16 km"];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn grid_rows_can_be_sizes_and_details() {
    let text = "FTP,250
        ,,Mon,Wed,Sat
        Build,Week 1,Rest,Tempo 2 x 10 min,
        ,Duration,,1:10:00,
        ,Watts,,220,
        ,Week 2,,,Endurance 2 h
        ,Duration,,,
        ,Watts,,,170";
    let expected = [
        "2027-03-01 rest",
        "2027-03-03 ride 1:10:00",
        "2027-03-13 ride 2:00:00",
    ];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn grid_rows_and_cells_can_hold_several_sports() {
    let expected = ["2027-03-01 swim 1.5 km", "2027-03-01 ride 0:45:00"];
    for text in [
        "Week,Sport,Mon,Wed\n1,Swim (m),1500,\n,Bike (min),45,",
        "Week,Mon,Wed\n1,Swim 1500 m + bike 45 min,",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn weekday_subheadings_give_sports_and_units() {
    let text = "Week,Mon,Wed,Thu\n,Run,Bike,Circuits\n,(miles),(hours),\n1,5,1.5,1";
    let expected = [
        "2027-03-01 run 8.05 km",
        "2027-03-03 ride 1:30:00",
        "2027-03-04 strength",
    ];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn timetable_is_one_week() {
    let text = "Time,Mon,Wed,Sat\n7:00am,Swim,,Long ride\n8:00am,,,Long ride\n6:00pm,Run,,";
    let expected = ["2027-03-01 swim", "2027-03-01 run", "2027-03-06 ride"];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn full_rows_under_one_label_are_weeks() {
    let text = "Week,Mon,Wed,Sat\n1,4,5,8\n,4,6,9";
    let events = read_table(text, create_start("2027-03-01")).events;
    assert_eq!(events.last().unwrap(), "2027-03-13 run 9 km");
}

#[test]
fn bare_numbers_follow_the_unit_of_other_cells() {
    let expected = [
        "2027-03-01 run 1.61 km",
        "2027-03-03 run 3.22 km",
        "2027-03-06 run 16.09 km",
    ];
    assert_events(
        "Week,Mon,Wed,Sat\n1,1 mi,2 mi,10 LR",
        create_start("2027-03-01"),
        &expected,
    );
}

#[test]
fn day_numbers_of_a_wall_calendar_are_dates() {
    let expected = ["2027-03-30 run 5 km", "2027-04-04 run 8 km"];
    for text in [
        "April 2027\nMon,Tue,Wed,Thu,Fri,Sat,Sun\n29,30,31,1,2,3,4\n,5 km,,,,,8 km",
        "March 2027
        Mon,Tue,Wed,Thu,Fri,Sat,Sun
        22,23,24,25,26,27,28
        29,\"30\n5 km\",31,,,,
        April 2027
        ,,,1,2,3,\"4\n8 km\"",
    ] {
        assert_events(text, None, &expected);
    }
}

#[test]
fn second_row_of_headings_selects_the_planned_columns() {
    let expected = ["2027-03-01 run 5 km", "2027-03-06 run 9 km"];
    for text in [
        ",Mon,,Wed,,Sat,\nWeek,Plan,Actual,Plan,Actual,Plan,Actual\n1,5,6,,7,9,10",
        ",Mon,,Wed,,Sat,\nWeek,km,Type,km,Type,km,Type\n1,5,Easy,,,9,Long",
        "week,mon_type,mon_km,sat_type,sat_km\n1,easy,5,long,9",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn dates_can_be_in_above_or_instead_of_the_header() {
    let expected = ["2027-03-01 run 5 km", "2027-03-02 run 6 km"];
    for text in [
        "Week,Mon 1 Mar 2027,Tue 2 Mar 2027\n1,5,6",
        ",2027-03-01,2027-03-02\nWeek,Mon,Tue\n1,5,6",
        "1.3.2027,2.3.2027,3.3.2027,4.3.2027,5.3.2027,6.3.2027,7.3.2027\n5,6",
    ] {
        assert_events(text, None, &expected);
    }
}

#[test]
fn weeks_and_days_can_be_bare_numbers() {
    let expected = ["2027-03-01 run 5 km", "2027-03-10 run 6 km"];
    for text in [
        "Week,1,2\nMon,5,\nWed,,6\nSat,,",
        "Week,1,2,3,4,5,6,7\n1,5\n2,,,6",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn title_of_a_phase_is_not_a_week() {
    let text = "Week,Mon,Sat\n1,5,\nBuild (weeks 2-3),,\n2,6,";
    let expected = ["2027-03-01 run 5 km", "2027-03-08 run 6 km"];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn names_of_rows_recur_in_any_language() {
    let text = "Week 1,Mon,Wed,Sat
        Pass,Easy run,,
        Tid,45,,
        KM,8,,
        Week 2,Mon,Wed,Sat
        Pass,,,Lugnt
        Tid,,,60
        KM,,,10";
    let expected = [
        "2027-03-01 run 8 km 0:45:00",
        "2027-03-13 run 10 km 1:00:00",
    ];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn round_numbers_too_large_for_runs_are_minutes() {
    let text = "Running plan\nWeek,Tue,Thu,Sun\n1,30,Easy 40,60";
    let expected = [
        "2027-03-02 run 0:30:00",
        "2027-03-04 run 0:40:00",
        "2027-03-07 run 1:00:00",
    ];
    assert_events(text, create_start("2027-03-01"), &expected);
}

#[test]
fn weekly_totals_are_checked() {
    let anchor = create_start("2027-03-01");
    let text = "Week,Tue,Thu,Sun,Total\n1,6 x 400 m,5,10,22";
    assert_message(text, anchor, "line 2 is read as 15.0, not 22");
    let messages = read_table(&text.replace("6 x 400 m", "7"), anchor).messages;
    assert!(!messages.contains("add up"), "{messages}");
}
