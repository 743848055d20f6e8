//! Tables that services export.

use super::scenario::{
    GARMIN_HEADER, STRAVA_HEADER, build_garmin_csv, build_strava_csv, compile_files,
    list_activities, read_file, read_files_with,
};

pub const GERMAN_GARMIN: &str = "\
Aktivitätstyp,Datum,Favorit,Titel,Distanz,Kalorien,Zeit,Ø Herzfrequenz,Maximale Herzfrequenz,Anstieg gesamt
Radfahren,2027-04-07 09:00:00,false,Pass,\"120,19\",\"1.812\",04:16:05,151,181,\"2.031\"
Schwimmbadschwimmen,2027-04-06 07:00:00,false,Bahnen,\"1.500\",300,\"00:28:51,6\",--,--,--
Laufen auf der Bahn,2027-04-05 18:00:00,false,Bahn,\"5.200\",300,00:25:00,160,170,--
Krafttraining,2027-04-05 07:00:00,false,Kraft,\"0,00\",100,--:--:--,--,--,--
";

/// Builds the first 32 columns of Strava's export, with one row.
pub fn build_translated_strava_csv(date_heading: &str, date: &str, type_name: &str) -> String {
    let mut columns: Vec<_> = (0..32).map(|index| (format!("c{index}"), "")).collect();
    let filled_columns = [
        (0, "c0", "9001"),
        (1, date_heading, date),
        (2, "c2", "Loop"),
        (3, "c3", type_name),
        (5, "c5", "640"),
        (6, "c6", "2,00"),
        (15, "c5", "640.0"),
        (16, "c16", "590.0"),
        (17, "c6", "2003.9"),
        (24, "Distanz (unbefestigt)", "700.5"),
        (31, "c31", "149.6"),
    ];
    for (index, heading, cell) in filled_columns {
        columns[index] = (heading.to_owned(), cell);
    }
    let (headings, cells): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    format!("{}\n\"{}\"\n", headings.join(","), cells.join("\",\""))
}

#[test]
fn translated_garmin_list_is_read() {
    let expected = [
        "2027-04-05 07:00-05 strength 'Kraft'",
        "2027-04-05 18:00-05 run 5200m 0:25:00 160bpm 'Bahn'",
        "2027-04-06 07:00-05 swim 1500m 0:28:52 'Bahnen'",
        "2027-04-07 09:00-05 ride 120190m 4:16:05 151bpm +2031m 'Pass'",
    ];
    assert_eq!(read_file("a.csv", GERMAN_GARMIN), expected);
}

#[test]
fn garmin_list_with_unknown_headings_is_recognised_by_its_cells() {
    let csv = "アクティビティタイプ,ひづけ,お気に入り,タイトル,きょり,カロリー,たいむ,平均心拍数,最大心拍数\n\
               ラン,2027/4/5,FALSE,朝,10,600,0:52:00,160,178";
    assert_eq!(
        read_file("a.csv", csv),
        ["2027-04-05 run 10000m 0:52:00 160bpm '朝'"]
    );
}

#[test]
fn garmin_list_without_header_keeps_its_first_row() {
    let log = read_file(
        "a.csv",
        "Walking,2027-04-06 07:00:00,false,B,3.00,0,00:40:00\nWalking,2027-04-05 07:00:00,true,A,2.00,0,00:25:00",
    );
    assert_eq!(
        log[..2],
        [
            "2027-04-05 07:00-05 walk 2000m 0:25:00 'A'",
            "2027-04-06 07:00-05 walk 3000m 0:40:00 'B'"
        ]
    );
    assert!(log[2].contains("the header is missing"), "{log:?}");
}

#[test]
fn imperial_garmin_list_has_miles_feet_yards_and_track_metres() {
    let csv = format!(
        "{GARMIN_HEADER},Total Ascent\n\
         Running,2027-04-05 07:00:00,false,,5.00,0,00:45:00,--,--,100\n\
         Pool Swim,2027-04-06 07:00:00,false,,\"1,000\",0,00:20:00\n\
         Track Running,2027-04-07 07:00:00,false,,\"5,000\",0,00:25:00"
    );
    let expected = [
        "2027-04-05 07:00-05 run 8047m 0:45:00 +30m",
        "2027-04-06 07:00-05 swim 914m 0:20:00",
        "2027-04-07 07:00-05 run 5000m 0:25:00",
    ];
    assert_eq!(
        read_files_with(
            "[activities]\ncsv_units = 'imperial'",
            &[("a.csv", csv.as_bytes())]
        ),
        expected
    );
}

#[test]
fn stride_and_cadence_show_units() {
    let read = |settings, distance| {
        let row = format!("Running,2027-04-05 07:00,false,,{distance},0,00:50:00,,,170,1.18");
        let csv = format!("{GARMIN_HEADER},Avg Run Cadence,Avg Stride Length\n{row}");
        read_files_with(settings, &[("a.csv", csv.as_bytes())])
    };
    assert_eq!(read("", 10.0), ["2027-04-05 07:00-05 run 10000m 0:50:00"]);
    assert_eq!(read("", 6.21), ["2027-04-05 07:00-05 run 9994m 0:50:00"]);
    let warning = "warning activities/a.csv: the distances are read in miles, as stride length times cadence shows";
    assert_eq!(read("[activities]\ncsv_units = 'metric'", 6.21)[1], warning);
}

#[test]
fn unverified_units_give_warning_that_names_setting() {
    let csv = build_garmin_csv(&["Cycling,2027-04-05 07:00:00,false,,40.00,0,02:10:00"]);
    let compiled = compile_files("", &[("a.csv", &csv)]);
    let warning = compiled
        .diagnostics
        .iter()
        .find(|diagnostic| diagnostic.is_warning())
        .unwrap();
    assert!(
        warning.hint.contains(r#"csv_units = "metric""#),
        "{warning}"
    );
}

#[test]
fn same_activity_in_other_file_shows_units_of_whole_list() {
    let garmin = build_garmin_csv(&[
        "Cycling,2027-04-05 07:00:00,false,,40.00,0,02:10:00",
        "Cycling,2027-04-06 07:00:00,false,,10.00,0,00:35:00",
    ]);
    let strava = build_strava_csv(&["1,2027-04-05 12:00:00,,Ride,,7800,64.37,,7800,7800,64374"]);
    let expected = [
        "2027-04-05 07:00-05 ride 64374m 2:10:00",
        "2027-04-06 07:00-05 ride 16093m 0:35:00",
    ];
    assert_eq!(
        read_files_with("", &[("a.csv", &garmin), ("b.csv", &strava)]),
        expected
    );
}

#[test]
fn two_part_time_is_hours_or_minutes_as_its_row_shows() {
    let csv = format!(
        "{GARMIN_HEADER},Elapsed Time\n\
         Running,2027-04-05 07:00:00,false,,14.00,0,1:15,--,--,01:14:41\n\
         Strength Training,2027-04-06 07:00:00,false,,--,0,0:40,--,--,00:41:10\n\
         Running,2027-04-07 07:00:00,false,,2.00,0,11:20,--,--,00:11:25"
    );
    let expected = [
        "2027-04-05 07:00-05 run 14000m 1:14:41",
        "2027-04-06 07:00-05 strength 0:40:00",
        "2027-04-07 07:00-05 run 2000m 0:11:20",
    ];
    assert_eq!(read_file("a.csv", csv), expected);
}

#[test]
fn invalid_cell_does_not_skip_its_row() {
    let log = read_file(
        "a.csv",
        build_garmin_csv(&["Running,2027-04-05 07:00:00,false,,9.00,0,00:50:00,#REF!,160"]),
    );
    let warning =
        "warning activities/a.csv:2: \"#REF!\" is not a number, so this row has no average_hr";
    assert_eq!(log, ["2027-04-05 07:00-05 run 9000m 0:50:00", warning]);
}

#[test]
fn row_from_unset_clock_is_skipped() {
    let log = read_file(
        "a.csv",
        build_garmin_csv(&["Running,1989-12-30 19:00:10,false,,1.00,0,00:06:00"]),
    );
    let warning = "warning activities/a.csv:2: skipped: the date 1989-12-30 is from a device whose clock was not set";
    assert_eq!(log, [warning]);
}

#[test]
fn pool_pace_gives_time_without_rests() {
    let csv = format!(
        "{GARMIN_HEADER},Avg Pace\nPool Swim,2027-04-05 07:00:00,false,,800,0,00:30:00,--,--,2:00"
    );
    let activities = list_activities(&compile_files("", &[("a.csv", csv.as_bytes())]));
    assert_eq!(activities[0].moving.unwrap().to_string(), "0:16:00");
}

#[test]
fn strava_dates_are_in_utc_in_any_language() {
    let spellings = [
        ("c1", "Apr 5, 2027, 12:00:00\u{202f}PM", "Run"),
        ("Aktivitätsdatum", "05.04.2027, 12:00:00", "Lauf"),
        (
            "Date de l'activité",
            "5 avr. 2027, 12:00:00",
            "Course à pied",
        ),
        ("Data da atividade", "5 de abr. de 2027 12:00:00", "Corrida"),
        ("Дата тренировки", "5 апр. 2027 г., 12:00:00", "Бег"),
        ("活动日期", "2027年4月5日 下午12:00:00", "跑步"),
    ];
    for (heading, date, type_name) in spellings {
        let log = read_file(
            "activities.csv",
            build_translated_strava_csv(heading, date, type_name),
        );
        assert_eq!(
            log,
            ["2027-04-05 07:00-05 run 2004m 0:09:50 150bpm 'Loop'"],
            "{date}"
        );
    }
}

#[test]
fn oldest_strava_layout_is_in_metres_and_utc() {
    let csv = "id,date,name,type,description,elapsed_time,distance,commute,gear,filename\n\
               7,2018-09-12 15:02:23,Home,Ride,,783,3681.0,true,,activities/7.gpx";
    assert_eq!(
        read_file("activities.csv", csv),
        ["2018-09-12 10:02-05 ride 3681m 0:13:03 'Home'"]
    );
}

#[test]
fn strava_list_saved_with_thousands_points_is_read() {
    let csv = format!(
        "{}\n1;2027-04-05 12:00:00;;Run;;4.210;12,50;;4.210;4.020;12.500,4",
        STRAVA_HEADER.replace(',', ";")
    );
    assert_eq!(
        read_file("a.csv", csv),
        ["2027-04-05 07:00-05 run 12500m 1:07:00"]
    );
}

#[test]
fn strava_row_gives_notes_gear_race_flag_and_only_measured_watts() {
    let csv = format!(
        "{STRAVA_HEADER},Activity Private Note,Activity Gear,Gear,Competition,Average Watts,Power Count\n\
         1,2027-04-05 12:00:00,,Ride,Windy,3600,30,,3600,3600,30000,Sore back,Blue bike,77,1.0,210,3600\n\
         2,2027-04-06 12:00:00,,Ride,,3600,30,,3600,3600,30000,,,77,0.0,150,"
    );
    let [race, commute] = &list_activities(&compile_files("", &[("a.csv", csv.as_bytes())]))[..]
    else {
        panic!()
    };
    assert_eq!(
        [&race.description, &race.private_note, &race.gear],
        ["Windy", "Sore back", "Blue bike"]
    );
    assert_eq!(
        (race.is_race(), race.metrics.average_watts),
        (true, Some(210))
    );
    assert_eq!(
        (
            commute.is_race(),
            commute.metrics.average_watts,
            &*commute.gear
        ),
        (false, None, "")
    );
}

#[test]
fn other_services_are_read_by_their_headings() {
    let cases = [
        (
            "Activity Id,Date,Type,Route Name,Distance (mi),Duration,Average Pace,Climb (ft)\n\
             a-1,2027-04-05 07:00:00,Running,,5.00,42:30,8:30,100",
            "2027-04-05 07:00-05 run 8047m 0:42:30 +30m",
        ),
        (
            "Title,WorkoutType,PlannedDuration,WorkoutDay,DistanceInMeters,TimeTotalInHours,HeartRateAverage\n\
             Hills,Bike,2,2027-04-05,45000,1.75,133\nSkipped,Run,1,2027-04-06,,,\nOff,Day Off,,2027-04-07,,,",
            "2027-04-05 ride 45000m 1:45:00 133bpm 'Hills'",
        ),
        (
            "Log ID,Date,Work Time (Formatted),Work Time (Seconds),Rest Time (Seconds),Work Distance,Weight,Type\n\
             5,2027-04-05 07:00:00,24:10.2,1450.2,60,6000,Hwt,RowErg",
            "2027-04-05 07:00-05 row 6000m 0:24:10",
        ),
        (
            ",name,distance,moving_time,type,sport_type,workout_type,start_date,start_date_local\n\
             0,Abroad,7000.0,2100,Run,TrailRun,1.0,2027-04-05T05:00:00Z,2027-04-05T07:00:00Z",
            "2027-04-05 07:00+02 run 7000m 0:35:00 race 'Abroad'",
        ),
        (
            "activityId,startTimeLocal,activityType,distance,duration\n\
             3,2027-04-05 07:00:00,\"{'typeId': 27, 'typeKey': 'lap_swimming'}\",20.0,30.5",
            "2027-04-05 07:00-05 swim 20m 0:00:31",
        ),
        (
            "Name,Sport,Date,Start time,Duration,Total distance (km),Average heart rate (bpm),Running index,HR max\n\
             A Person,RUNNING,05-04-2027,07:00:00,00:31:00,6.2,150,50,195\nSample rate,Time,HR (bpm)\n1,00:00:00,90",
            "2027-04-05 07:00-05 run 6200m 0:31:00 150bpm",
        ),
    ];
    for (csv, expected) in cases {
        assert_eq!(
            read_files_with("", &[("a.csv", csv.as_bytes())]),
            [expected]
        );
    }
}
