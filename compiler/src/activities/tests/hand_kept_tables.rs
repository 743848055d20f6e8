//! Logs that athletes keep themselves.

use dropbag_pack::activities::{COVERAGE, MissingDataReason};

use super::scenario::{compile_files, open_pack, read_file, read_files_with};

#[track_caller]
fn assert_layouts(layouts: &[&str], expected: &[&str]) {
    for csv in layouts {
        assert_eq!(read_file("running.csv", csv), expected, "{csv}");
    }
}

#[test]
fn one_run_is_read_alike_in_many_layouts() {
    let layouts = [
        "Date,Distance (km),Time\n2027-04-15,12,1:05:00",
        "minutes,km,day\n65,12,15/4/2027",
        "My year\n\nDatum;Strecke;Dauer\n15.04.2027;12,0;1:05",
        "date,distance,duration\n4/15/27,12000,3900",
        "date,distance,duration\nApril 15 2027,12 km,1h 5m",
        "date,distance_km,time\n2027-04-15 00:00:00,12,65:00:00",
        "date,distance,unit,time_mmss\n2027-04-15,12000,m,65:00",
        "day,month,year,distance_km,hours,minutes,seconds\n15,4,2027,12,1,5,0",
        "date,km,time\n2027-04-15,1.2E1,65",
        "logged,km,pace\n2027-04-15,12,5:25",
        "Date,Type,Distance (km),Time\n2027-04-14,Rest,0,\n2027-04-15,Long,12,65\n2027-04-16,,,",
    ];
    assert_layouts(&layouts, &["2027-04-15 run 12000m 1:05:00"]);
}

#[test]
fn time_beside_duration_is_time_of_day() {
    let csv = "Date,Time,Sport,Miles,Duration\n2027-04-15,6:30 pm,bike,20,1:15:00";
    assert_eq!(
        read_file("log.csv", csv),
        ["2027-04-15 18:30-05 ride 32187m 1:15:00"]
    );
}

#[test]
fn each_sport_column_gives_its_own_activity() {
    let csv =
        "Date,Run (km),Weekly,Bike time,Swim (m)\n2027-04-15,8,8,,1500\n2027-04-16,rest,8,1:30,";
    let expected = [
        "2027-04-15 run 8000m",
        "2027-04-15 swim 1500m",
        "2027-04-16 ride 1:30:00",
    ];
    assert_eq!(read_file("log.csv", csv), expected);
}

#[test]
fn ambiguous_date_order_names_order_setting() {
    let files: [(&str, &[u8]); 1] = [("runs.csv", b"date,km\n3/4/2027,5")];
    let compiled = compile_files("", &files);
    let warning = compiled
        .diagnostics
        .iter()
        .find(|diagnostic| diagnostic.is_warning())
        .unwrap();
    assert!(
        warning.hint.contains("order = ")
            && warning
                .hint
                .contains("[activities.files.runs.columns.date]"),
        "{warning}"
    );
    let settings = "[activities.files.runs]\ncolumns.date = { order = 'day-first' }";
    assert_eq!(read_files_with(settings, &files), ["2027-04-03 run 5000m"]);
}

#[test]
fn manifest_names_columns_units_and_sport() {
    let files: [(&str, &[u8]); 1] = [("diary.csv", b"date,far,minutes\n2027-04-15,10,45")];
    let log = read_files_with("", &files);
    assert!(log[0].contains("this file is not used"), "{log:?}");
    let settings = "[activities.files.diary]\ncolumns.distance = { from = 'far', unit = 'mi' }\ndefaults.sport = 'ride'";
    assert_eq!(
        read_files_with(settings, &files),
        ["2027-04-15 ride 16093m 0:45:00"]
    );
}

#[test]
fn unknown_sport_is_other_with_warning() {
    let warning =
        "warning activities/log.csv: no sport is known for 1 activity, so it is listed as `other`";
    assert_eq!(
        read_file("log.csv", "date,km\n2027-04-15,5"),
        ["2027-04-15 other 5000m", warning]
    );
}

#[test]
fn impossible_speeds_leave_durations_out() {
    let log = read_file("runs.csv", "date,km,time\n2027-04-15,10,07:00");
    assert_eq!(log[0], "2027-04-15 run 10000m");
    assert!(log[1].contains("impossible speeds"), "{log:?}");
}

#[test]
fn tables_of_steps_sleep_and_samples_are_not_activities() {
    let samples: String = (10..30)
        .map(|second| format!("2027-04-15 07:00:{second},{second},140\n"))
        .collect();
    let tables = [
        "Date,Steps,Distance\n2027-04-15,9000,6.4".to_owned(),
        "Date,Duration,Sleep score\n2027-04-15,7:30,80".to_owned(),
        format!("timestamp,distance,heart_rate\n{samples}"),
    ];
    for csv in tables {
        let warning = "warning activities/run.csv: this file is not used, as it holds no activity";
        assert_eq!(read_file("run.csv", csv), [warning]);
    }
}

#[test]
fn skipped_row_makes_days_between_its_neighbours_unknown() {
    let csv = b"date,km\n2027-04-01,5\n2027-04-05,5\n2027-04-x7,5\n2027-04-09,5\n2027-04-20,5";
    let coverage = open_pack(&compile_files("", &[("runs.csv", csv)]))
        .read_record(COVERAGE)
        .unwrap()
        .unwrap();
    let reasons = ["2027-04-03", "2027-04-07"]
        .map(|day| coverage.get_missing_data_reason(None, day.parse().unwrap()));
    assert_eq!(reasons, [None, Some(MissingDataReason::Withheld)]);
}

#[test]
fn note_explains_columns_units_and_date_order() {
    let compiled = compile_files(
        "",
        &[("runs.csv", b"Day,Miles,Time,Mood\n4/15/27,6,52,good")],
    );
    let expected = [
        "1 activity, read as a log",
        r#"date: "Day", month-first, as a day over 12 shows"#,
        "sport: run, from the file's name",
        r#"distance: "Miles", in miles, as stated"#,
        r#"duration: "Time", in minutes, as the rest of each row shows"#,
        r#"not used: "Mood""#,
    ];
    assert_eq!(
        compiled.diagnostics[0]
            .problem
            .lines()
            .map(str::trim)
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn qualified_column_does_not_replace_plain_one() {
    let csv = "date,Distance (km),Distance (unpaved),Ascent,Ascent of longest hill,Time\n2027-04-15,12,4500,,30,60\n2027-04-16,5,900,60,20,30";
    assert_eq!(
        read_file("runs.csv", csv),
        [
            "2027-04-15 run 12000m 1:00:00",
            "2027-04-16 run 5000m 0:30:00 +60m"
        ]
    );
}

#[test]
fn weekly_totals_are_not_read_as_activities() {
    let log = read_file(
        "log.csv",
        "Week of,Running Miles\n2027-04-05,31\n2027-04-12,35",
    );
    let expected = r#"warning activities/log.csv: skipped: its dates are under "Week of", so its rows are weekly totals"#;
    assert_eq!(log, [expected]);
}

#[test]
fn workout_start_is_used_and_one_impossible_speed_keeps_durations() {
    let mut csv =
        "Cycle start time,Workout start time,Duration (min),Sport,Distance (meters)\n".to_owned();
    for (day, metres) in [(11, ""), (12, ""), (13, ""), (14, ""), (15, "9")] {
        csv += &format!(
            "2027-04-{} 23:00:00,2027-04-{day} 07:00:00,45,Running,{metres}\n",
            day - 1
        );
    }
    assert_eq!(
        read_file("workouts.csv", csv)[0],
        "2027-04-11 07:00-05 run 0:45:00"
    );
}

#[test]
fn chinese_headings_give_fields_and_units() {
    let csv = "运动类型,运动时长（秒）,开始时间,运动里程，米\n跑步,1800,2027-04-05 07:00:00,5200";
    assert_eq!(
        read_file("log.csv", csv),
        ["2027-04-05 07:00-05 run 5200m 0:30:00"]
    );
}

#[test]
fn only_what_was_done_is_read() {
    let layouts = [
        "Date,km,Time,Completed\n2027-04-14,8,45:00,No\n2027-04-15,12,65',Yes",
        "Date,km,Time,Status\n2027-04-15,~12,1h05'00,done\n2027-04-16,8,45:00,planned",
        ",Planned,,Actual,\nDate,Distance (km),Time,Distance (km),Time\n2027-04-15,10,55:00,12,1:05:00",
    ];
    assert_layouts(&layouts, &["2027-04-15 run 12000m 1:05:00"]);
}

#[test]
fn one_row_can_hold_several_days() {
    let layouts = [
        "Date,km,,Date,km\n2027-04-13,5,,2027-04-18,14",
        "Sun,Tue,Wed,Mon,Fri,Week of,Total (km)\n14,5,,,,2027-04-12,19",
        "Week of,Mon,Tue,Wed,Thu,Fri,Sat,Sun,Total (km)\n2027-04-12,,5,0,-,,,14,19",
    ];
    assert_layouts(&layouts, &["2027-04-13 run 5000m", "2027-04-18 run 14000m"]);
}

#[test]
fn group_headings_or_paces_name_the_sport() {
    let csv = ",Run,,Bike,\nDate,km,Time,km,Time\n2027-04-15,8,45:00,30,1:10:00";
    let expected = [
        "2027-04-15 run 8000m 0:45:00",
        "2027-04-15 ride 30000m 1:10:00",
    ];
    assert_eq!(read_file("log.csv", csv), expected);
    let csv = "Date,km,Pace\n2027-04-15,10,5:00";
    assert_eq!(read_file("log.csv", csv), ["2027-04-15 run 10000m 0:50:00"]);
}

#[test]
fn numbered_miles_are_not_distances() {
    let csv = "Date,Mile,Time\n2027-04-14,1,8:00\n2027-04-14,2,8:00\n2027-04-14,3,8:00\n2027-04-15,1,9:00";
    let expected = ["2027-04-14 run 0:24:00", "2027-04-15 run 0:09:00"];
    assert_eq!(read_file("running.csv", csv), expected);
}

#[test]
fn rows_a_week_apart_get_a_warning() {
    let csv = "Date,km\n2027-03-01,50\n2027-03-08,55\n2027-03-15,60\n2027-03-22,45\n2027-03-29,65";
    let compiled = compile_files("", &[("runs.csv", csv.as_bytes())]);
    let mut problems = compiled
        .diagnostics
        .iter()
        .map(|diagnostic| &diagnostic.problem);
    assert!(problems.any(|problem| problem.contains("a week apart")));
}
