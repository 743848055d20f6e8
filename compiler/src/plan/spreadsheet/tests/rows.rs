use super::*;

#[test]
fn size_columns_override_the_details() {
    let text = "My spring plan
        Date,Sport,Session,Distance (km),Minutes,Details,Actual km
        2027-03-02,run,Intervals,9,,6 x 800 m,11
        ,swim,Drills,1500,40,,
        2027-03-03,,Rest,0,0,,
        Total,,,10.5,40,,";
    assert_events(
        text,
        None,
        &[
            "2027-03-02 run 9 km",
            "2027-03-02 swim 1.5 km 0:40:00",
            "2027-03-03 rest",
        ],
    );
    assert_message(
        text,
        None,
        r#""Session" as workout, "Distance (km)" as distance"#,
    );
}

#[test]
fn each_sport_column_is_a_workout() {
    let text = "Date;Swim (m);Bike;Run km;Run time
        13.03.2027;2000;1:30;7,5;45
        14.03.2027;;Easy 2 h;;";
    let expected = [
        "2027-03-13 swim 2 km",
        "2027-03-13 ride 1:30:00",
        "2027-03-13 run 7.5 km 0:45:00",
        "2027-03-14 ride 2:00:00",
    ];
    assert_events(text, None, &expected);
}

#[test]
fn rows_of_one_gym_session_are_one_workout() {
    let text = format!(
        "Date,Session,Minutes\n{}",
        "2027-03-02,Strength A,2\n".repeat(4)
    );
    assert_events(&text, None, &["2027-03-02 strength"]);
}

#[test]
fn row_of_units_completes_the_header() {
    assert_events(
        "Date,Workout,Distance\n,,(mi)\n2027-03-02,Run,1E+01",
        None,
        &["2027-03-02 run 16.09 km"],
    );
}

#[test]
fn rows_without_dates_use_weekdays_or_day_numbers() {
    let expected = [
        "2027-03-02 run 5 km",
        "2027-03-06 run 9 km",
        "2027-03-09 run 6 km",
    ];
    for text in [
        "Week,Day,Workout\n1,Tue,5 km\n,Sat,9 km\n2,Tue,6 km",
        "Day,Workout\n2,5 km\n6,9 km\n9,6 km",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn row_per_week_is_a_note() {
    let text = "Week,Long run (km),Weekly km\n1,14,40\n2,16,44";
    assert_events(
        text,
        create_start("2027-03-01"),
        &["2027-03-01 note", "2027-03-08 note"],
    );
}

#[test]
fn row_per_week_columns_take_weekdays_from_the_manifest() {
    let text = "Week,Begins,Quality,Long run (km)\n1,2027-04-05,Tempo 9 km,14\n2,2027-04-12,,16";
    assert_message(text, None, "[plan.files.spring.columns.sunday]");
    let expected = [
        "2027-04-05 note",
        "2027-04-12 note",
        "2027-04-06 run 9 km",
        "2027-04-11 run 14 km",
        "2027-04-18 run 16 km",
    ];
    let settings = "columns = { tuesday = 'Quality', sunday = 'Long run (km)' }";
    assert_events_with_settings(text, settings, &expected);
}

#[test]
fn numbered_sessions_take_weekdays_from_the_manifest() {
    let text = "Week,Day,Workout\n1,1,4 km\n1,2,5 km\n2,1,6 km";
    assert_message(text, create_start("2027-03-01"), "set defaults.days");
    let expected = [
        "2027-03-02 run 4 km",
        "2027-03-06 run 5 km",
        "2027-03-09 run 6 km",
    ];
    assert_events_with_settings(text, "defaults.days = 'Tue, Sat'", &expected);
}

#[test]
fn exercises_merge_into_their_session() {
    let with_sessions = "Date,Session,Exercise,Reps,Seconds,km
        2027-03-02,Strength - warm-up,Lunge,8,,
        2027-03-02,Strength - main,Squat,5,,
        2027-03-03,Easy run,Running,,2400,7
        2027-03-03,Easy run,Strides,,20,";
    let expected = ["2027-03-02 strength", "2027-03-03 run 7 km 0:40:00"];
    assert_events(with_sessions, None, &expected);
    let without_sessions = "Date,Activity,Reps
        2027-03-02,Lunge,8
        2027-03-02,Squat,5
        2027-03-03,Run 400 m,6";
    assert_events(
        without_sessions,
        None,
        &["2027-03-02 strength", "2027-03-03 run"],
    );
}

#[test]
fn legend_explains_a_column_of_codes() {
    let text = "B,easy bike\nX,day off\nDate,WT,Minutes\n2027-03-02,B,50\n2027-03-03,X,";
    assert_events(text, None, &["2027-03-02 ride 0:50:00", "2027-03-03 rest"]);
}

#[test]
fn cells_give_roles_to_unknown_headings() {
    let rows = "2027-03-02,Run 5 km\n2027-03-03,Rest\n2027-03-04,Swim 30 min";
    let expected = [
        "2027-03-02 run 5 km",
        "2027-03-03 rest",
        "2027-03-04 swim 0:30:00",
    ];
    assert_events(rows, None, &expected);
    assert_events(&format!("Kiedy,Co\n{rows}"), None, &expected);
}

#[test]
fn column_of_units_completes_the_sizes() {
    let text = "Date,Sport,Amount,Unit\n2027-03-02,Run,5,mi\n2027-03-03,Bike,45,min";
    assert_events(
        text,
        None,
        &["2027-03-02 run 8.05 km", "2027-03-03 ride 0:45:00"],
    );
}

#[test]
fn weeks_can_be_in_day_cells_or_section_rows() {
    let expected = ["2027-03-02 run 4 km", "2027-03-13 run 6 km"];
    for text in [
        "Date,Workout\nWeek 1 Tuesday,4 km\nWeek 2 Saturday,6 km",
        "Day,Workout\nWeek 1,\nTue,4 km\nWeek 2,\nSat,6 km",
        "'Week','Tue','Sat'\n'1','4',''\n'2','','6'",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn manifest_selects_one_athlete() {
    let text = "Athlete,Date,Workout\nA,2027-03-02,5 km\nB,2027-03-02,7 km";
    assert_events_with_settings(text, "defaults.athlete = 'B'", &["2027-03-02 run 7 km"]);
}

#[test]
fn size_columns_belong_to_the_workout_before_them() {
    let rows = "Date,AM,AM km,PM,PM km\n2027-03-01,Easy,about 8,Recovery,5";
    assert_events(rows, None, &["2027-03-01 run 8 km", "2027-03-01 run 5 km"]);
    let grid = "Week,Mon,km,Wed,km\n1,Easy,8,Tempo 20 min,9";
    let expected = ["2027-03-01 run 8 km", "2027-03-03 run 9 km"];
    assert_events(grid, create_start("2027-03-01"), &expected);
}

#[test]
fn cancelled_rows_and_missing_values_are_left_out() {
    let text = "Date,Workout,Status\n2027-03-01,5 km,Cancelled\n2027-03-02,6 km,\n2027-03-03,NaN,";
    assert_events(text, None, &["2027-03-02 run 6 km"]);
}

#[test]
fn other_columns_of_numbers_are_not_sizes() {
    let text = "Week dates,Date,End time,Session,Description,Notes,km,Plan km so far,Target type
        Mar 1–7,2027-03-02,19:00,1,Easy,Flat,8,8,hr
        Mar 1–7,2027-03-04,19:00,2,Easy,Flat,5,13,hr";
    assert_events(text, None, &["2027-03-02 run 8 km", "2027-03-04 run 5 km"]);
    let text = "Date,Session,Description,Steps\n2027-03-02,1,Easy ride,40 min";
    assert_events(text, None, &["2027-03-02 ride 0:40:00"]);
}

#[test]
fn row_of_bare_units_completes_the_header() {
    let text = "Date,Workout,Distance,Time\n,,mi,min\n2027-03-02,Run,5,45";
    assert_events(text, None, &["2027-03-02 run 8.05 km 0:45:00"]);
}

#[test]
fn title_may_repeat_the_date_and_time() {
    let text = "Subject,Start Date,Start Time\n2027-03-02 07:00 Yoga flow,2027-03-02,07:00";
    assert_events(text, None, &["2027-03-02 yoga"]);
}

#[test]
fn numbered_row_without_a_date_is_skipped() {
    let text = "Date,Session,Workout\n2027-03-02,1,5 km\n,2,8 km";
    assert_events(text, None, &["2027-03-02 run 5 km"]);
    assert_message(text, None, "row skipped");
}

#[test]
fn supplementary_column_does_not_replace_the_run() {
    let text = "Date,Type,km,Strength,Cross-training
        2027-03-01,Easy,6,No,
        2027-03-02,Rest,0,Yes,Bike 45 min";
    let expected = [
        "2027-03-01 run 6 km",
        "2027-03-02 strength",
        "2027-03-02 ride 0:45:00",
    ];
    assert_events(text, None, &expected);
}

#[test]
fn sport_columns_measure_the_rows_workout() {
    let text = "Date,Workout,Bike (km),Run (km)\n2027-03-01,Easy,,8\n2027-03-02,Brick,40,5";
    let expected = [
        "2027-03-01 run 8 km",
        "2027-03-02 ride 40 km",
        "2027-03-02 run 5 km",
    ];
    assert_events(text, None, &expected);
}

#[test]
fn each_sport_column_can_have_its_notes() {
    let text = "Date,Run,Run zone,Run notes,Swim,Swim notes
        2027-03-01,Intervals,4,9 km total,,30 min easy\n2027-03-02,,,,1500 m,";
    let expected = [
        "2027-03-01 run 9 km",
        "2027-03-01 swim 0:30:00",
        "2027-03-02 swim 1.5 km",
    ];
    assert_events(text, None, &expected);
}

#[test]
fn tables_side_by_side_are_stacked() {
    let text = "Date,Workout,,Date,Workout\n2027-03-01,5 km,,2027-04-01,7 km";
    let expected = ["2027-03-01 run 5 km", "2027-04-01 run 7 km"];
    assert_events(text, None, &expected);
}

#[test]
fn rows_of_steps_are_summed() {
    let text = "Date,Workout,Step,Minutes
        2027-03-01,Tempo run,Warm-up,10
        2027-03-01,Tempo run,Main,20
        2027-03-01,Tempo run,Cool-down,5";
    let expected = ["2027-03-01 run 0:35:00"];
    assert_events(text, None, &expected);
}

#[test]
fn weekly_totals_are_not_workouts() {
    let expected = ["2027-03-01 run 8 km"];
    for text in [
        "Date,Workout,km\n2027-03-01,Easy,8\n,Week 1 total,8\n,Weekly volume,8",
        "Date,Workout,Total km
        2027-03-01,Easy 8 km,40
        2027-03-02,,
        2027-03-02,,
        2027-03-02,,
        2027-03-02,,",
    ] {
        assert_events(text, None, &expected);
    }
}

#[test]
fn distance_is_chosen_among_related_columns() {
    let expected = ["2027-03-01 run 8 km"];
    for text in [
        "Date,Workout,km_min,km_max\n2027-03-01,Easy,8,10",
        "Date,Workout,Ritmo (min/km),Distancia\n2027-03-01,Easy,5,8",
        "Date,Type,Warm-up km,Cool-down km,Total km\n2027-03-01,Tempo,2,2,8",
    ] {
        assert_events(text, None, &expected);
    }
}

#[test]
fn sizes_with_units_need_no_known_heading() {
    let text = "Date,Workout,Target\n2027-03-01,Run,8 km\n2027-03-02,Bike,60 min";
    let expected = ["2027-03-01 run 8 km", "2027-03-02 ride 1:00:00"];
    assert_events(text, None, &expected);
}

#[test]
fn small_durations_are_hours() {
    let text = "Date,Sport,Duration\n2027-03-01,Run,0.75\n2027-03-02,Bike,2";
    let expected = ["2027-03-01 run 0:45:00", "2027-03-02 ride 2:00:00"];
    assert_events(text, None, &expected);
}

#[test]
fn table_without_headings_is_read_by_its_cells() {
    let expected = [
        "2027-03-01 run 8 km",
        "2027-03-06 run 14 km",
        "2027-03-08 run 6 km",
        "2027-03-09 run 5 km",
    ];
    for text in [
        "Week 1\n0,8 km\n5,14 km\nWeek 2\n7,6 km\n8,5 km\nWeek 3",
        "1,Mon,8 km\n1,Sat,14 km\n2,Mon,6 km\n2,Tue,5 km",
        "2027-03-01,run,8\n2027-03-06,run,14\n2027-03-08,run,6\n2027-03-09,run,5",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn headings_and_weekdays_can_be_in_other_languages() {
    let expected = ["2027-03-02 run 8 km"];
    for text in [
        "Semana,Dia,Treino,Distância\n1,Terça-feira,Rodagem,8",
        "Неделя,День,Тренировка,Дистанция\n1,Вт,Кросс,8",
        "週,曜日,メニュー,距離\n1,火,ジョグ,8",
    ] {
        assert_events(text, create_start("2027-03-01"), &expected);
    }
}

#[test]
fn numbered_columns_take_weekdays_from_the_manifest() {
    let text = "Week,Day 1,Day 2\n1,5 km,9 km\n2,6 km,";
    assert_message(text, create_start("2027-03-01"), "name 2 weekdays");
    let expected = [
        "2027-03-01 note",
        "2027-03-08 note",
        "2027-03-02 run 5 km",
        "2027-03-06 run 9 km",
        "2027-03-09 run 6 km",
    ];
    assert_events_with_settings(text, "defaults.days = 'Tue, Sat'", &expected);
}
