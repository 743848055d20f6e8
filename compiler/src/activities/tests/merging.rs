//! One activity counts once, and two count twice.

use super::scenario::{
    STRAVA_HEADER, build_garmin_csv, build_strava_csv, build_tcx, compile_files, list_activities,
    read_file, read_files,
};

const RIDE: &str = "Cycling,2027-04-05 07:00:00,false,,30.00,0,01:00:00";

#[test]
fn metrics_come_from_recording_and_labels_and_ascent_from_list() {
    let strava = format!(
        "{STRAVA_HEADER},Elevation Gain\n1,2027-04-05 12:00:02,With the dog,Walk,,600,2,,600,580,1990,9"
    );
    let tcx = build_tcx("Running", "2027-04-05T12:00:00Z", 2004, 600);
    let log = read_files(&[
        ("a.csv", strava.as_bytes()),
        ("b.tcx", &tcx),
        ("c.tcx", &tcx),
    ]);
    assert_eq!(
        log,
        ["2027-04-05 07:00-05 walk 2004m 0:10:00 +9m laps=1 'With the dog'"]
    );
}

#[test]
fn row_and_file_that_it_names_are_one_activity_despite_edited_start() {
    let strava = build_strava_csv(&[
        "1,2027-04-05 15:20:00,Late,Run,,600,2,activities/8.tcx.gz,600,600,2000",
    ]);
    let tcx = build_tcx("Running", "2027-04-05T12:00:00Z", 2000, 600);
    assert_eq!(
        read_files(&[("a.csv", &strava), ("activities/8.tcx", &tcx)]).len(),
        1
    );
}

#[test]
fn rows_with_one_id_in_two_exports_are_one_activity() {
    let old = build_strava_csv(&["55,2027-04-05 12:00:00,,Run,,600,2,,600,600,2000"]);
    let new = build_strava_csv(&["55,2027-04-05 14:10:00,,Run,,600,2,,600,600,2000"]);
    assert_eq!(read_files(&[("new.csv", &new), ("old.csv", &old)]).len(), 1);
}

#[test]
fn wall_clock_row_from_abroad_matches_utc_row_and_gives_offset() {
    let garmin = build_garmin_csv(&["Running,2027-04-05 21:00:00,false,Tokyo,8.00,0,00:45:00"]);
    let strava = build_strava_csv(&["1,2027-04-05 12:00:00,,Run,,3000,8,,3000,2500,8000"]);
    assert_eq!(
        read_files(&[("a.csv", &garmin), ("b.csv", &strava)]),
        ["2027-04-05 21:00+09 run 8000m 0:45:00 'Tokyo'"]
    );
}

#[test]
fn trimmed_activity_in_later_export_replaces_original_with_warning() {
    let trimmed = build_garmin_csv(&["Cycling,2027-04-05 07:00:00,false,,12.00,0,00:25:00"]);
    let log = read_files(&[("a.csv", &build_garmin_csv(&[RIDE])), ("b.csv", &trimmed)]);
    assert_eq!(log[0], "2027-04-05 07:00-05 ride 12000m 0:25:00");
    assert!(
        log[1].contains("the same start but other figures, on 2027-04-05"),
        "{log:?}"
    );
}

#[test]
fn rows_of_one_file_are_distinct_unless_identical() {
    let count_activities = |rows: &[&str]| {
        list_activities(&compile_files("", &[("a.csv", &build_garmin_csv(rows))])).len()
    };
    assert_eq!(
        count_activities(&[
            RIDE,
            "Cycling,2027-04-05 07:00:00,false,Uploaded again,30.00,0,01:00:00"
        ]),
        1
    );
    assert_eq!(
        count_activities(&[RIDE, "Cycling,2027-04-05 07:00:00,false,,27.00,0,00:55:00"]),
        2
    );
    assert_eq!(
        count_activities(&[RIDE, "Yoga,2027-04-05 07:00:00,false,,--,0,01:00:00"]),
        2
    );
    let commutes = [
        "Cycling,2027-04-05,false,Out,9,0,0:25:00",
        "Cycling,2027-04-05,false,Back,9,0,0:25:00",
    ];
    assert_eq!(count_activities(&commutes), 2);
}

#[test]
fn second_device_is_merged_across_files_and_reported_within_one() {
    let second_device = "Cycling,2027-04-05 07:03:10,false,,29.20,0,00:58:00";
    let files = [
        ("a.csv", &build_garmin_csv(&[RIDE])[..]),
        ("b.csv", &build_garmin_csv(&[second_device])),
    ];
    assert_eq!(read_files(&files).len(), 1);
    let log = read_file("a.csv", build_garmin_csv(&[RIDE, second_device]));
    assert!(
        log[2].ends_with("overlap, and both are counted, on 2027-04-05"),
        "{log:?}"
    );
}

#[test]
fn consecutive_activities_in_different_files_stay_distinct() {
    for other in [
        "Cycling,2027-04-05 08:00:20,false,,30.00,0,01:00:00",
        "Cycling,2027-04-05 06:59:30,false,,0.05,0,00:00:12",
    ] {
        assert_eq!(
            read_files(&[
                ("a.csv", &build_garmin_csv(&[RIDE])),
                ("b.csv", &build_garmin_csv(&[other]))
            ])
            .len(),
            2
        );
    }
}

#[test]
fn row_without_time_matches_by_day_sport_and_size() {
    let recorded = build_garmin_csv(&[
        "Running,2027-04-05 07:00:00,false,,5.10,0,00:30:00",
        "Running,2027-04-06 07:00:00,false,,3.00,0,00:18:00",
        "Running,2027-04-06 07:30:00,false,,7.00,0,00:35:00",
    ]);
    let diary = b"date,km,title\n2027-04-05,12,Unrecorded\n2027-04-05,5,Easy\n2027-04-06,10,Total";
    let expected = [
        "2027-04-05 run 12000m 'Unrecorded'",
        "2027-04-05 07:00-05 run 5100m 0:30:00 'Easy'",
        "2027-04-06 07:00-05 run 3000m 0:18:00",
        "2027-04-06 07:30-05 run 7000m 0:35:00",
    ];
    assert_eq!(
        read_files(&[("a.csv", &recorded), ("runs.csv", diary)]),
        expected
    );
}

#[test]
fn multisport_row_is_replaced_by_all_its_legs_but_not_by_one() {
    let whole = "Multisport,2027-04-05 07:00:00,false,Brick,25.75,0,01:20:00";
    let swim = "Open Water Swimming,2027-04-05 07:00:00,false,,750,0,00:15:00";
    let ride = "Cycling,2027-04-05 07:16:00,false,,20.00,0,00:40:00";
    let run = "Running,2027-04-05 07:57:00,false,,5.00,0,00:23:00";
    let legs = read_file("a.csv", build_garmin_csv(&[whole, swim, ride, run]));
    assert!(
        legs.len() == 3 && legs.iter().all(|leg| leg.ends_with("leg 'Brick'")),
        "{legs:?}"
    );
    assert_eq!(
        read_file("a.csv", build_garmin_csv(&[whole, ride])),
        ["2027-04-05 07:00-05 triathlon 25750m 1:20:00 'Brick'"]
    );
}

#[test]
fn leg_that_is_shifted_past_the_end_replaces_aborted_triathlon() {
    let csv = build_garmin_csv(&[
        "Multisport,2027-04-05 07:00:00,false,,1.20,0,00:21:00",
        "Open Water Swimming,2027-04-05 07:06:00,false,,1200,0,00:20:55",
    ]);
    assert_eq!(
        read_file("a.csv", csv),
        ["2027-04-05 07:06-05 swim 1200m 0:20:55 leg"]
    );
}

#[test]
fn ids_follow_local_start_and_are_unique() {
    let csv = b"date,km\n2020-01-02,3\n2027-04-05,5\n2027-04-05,6\n2027-04-06 07:08:09,7";
    let ids: Vec<_> = list_activities(&compile_files("", &[("runs.csv", csv)]))
        .iter()
        .map(|activity| activity.id)
        .collect();
    assert_eq!(
        ids,
        [
            20200102000000,
            20270405000000,
            20270405000001,
            20270406070809
        ]
    );
}

#[test]
fn legs_replace_triathlon_despite_overrunning_second_device() {
    let csv = build_garmin_csv(&[
        "Multisport,2027-04-05 07:00:00,false,,51.0,0,02:30:00,,",
        "Open Water Swimming,2027-04-05 07:00:00,false,,1500,0,00:30:00,,",
        "Cycling,2027-04-05 07:31:00,false,,40.1,0,05:00:00,,",
        "Cycling,2027-04-05 07:32:00,false,,40.0,0,01:05:00,,",
        "Running,2027-04-05 08:40:00,false,,10.0,0,00:50:00,,",
    ]);
    let expected = [
        "2027-04-05 07:00-05 swim 1500m 0:30:00 leg",
        "2027-04-05 07:31-05 ride 40100m 5:00:00",
        "2027-04-05 07:32-05 ride 40000m 1:05:00 leg",
        "2027-04-05 08:40-05 run 10000m 0:50:00 leg",
    ];
    assert_eq!(read_files(&[("Activities.csv", &csv)]), expected);
}
