//! Tables whose headings or rows are not those of a plain log.

use itertools::Itertools;

use super::scenario::{build_zip, compile_files, read_file};

/// Returns the problem and hint of the first warning for `csv`.
fn get_first_warning(name: &str, csv: &str) -> String {
    let compiled = compile_files("", &[(name, csv.as_bytes())]);
    let mut diagnostics = compiled.diagnostics.iter();
    let warning = diagnostics
        .find(|diagnostic| diagnostic.is_warning())
        .unwrap();
    format!("{}; {}", warning.problem, warning.hint)
}

/// Builds a workbook with a worksheet for each of `tables`, whose cells are separated by commas.
fn build_ods(tables: &[&str]) -> Vec<u8> {
    let format_cell = |cell| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>"#
        )
    };
    let mut content = String::from("<office:document-content>");
    for (index, table) in tables.iter().enumerate() {
        content += &format!(r#"<table:table table:name="Sheet{index}">"#);
        for row in table.lines() {
            let cells = row.split(',').map(format_cell).join("");
            content += &format!("<table:table-row>{cells}</table:table-row>");
        }
        content += "</table:table>";
    }
    content += "</office:document-content>";
    build_zip(&[
        (
            "mimetype",
            b"application/vnd.oasis.opendocument.spreadsheet",
        ),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ])
}

#[test]
fn worksheet_of_laps_does_not_count_activities_again() {
    let laps = "date,interval,km,minutes\n2027-04-15,1,1,4\n2027-04-15,2,1,5";
    let runs = "date,km,minutes\n2027-04-15,8,45";
    assert_eq!(
        read_file("runs.ods", build_ods(&[laps, runs])),
        ["2027-04-15 run 8000m 0:45:00"]
    );
}

#[test]
fn uncommon_headings_give_the_same_run() {
    let layouts = [
        "date,km,elapsedSec,movingSec\n2027-04-15,12,4200,3930",
        "Date,km,Time (min),Time (sec)\n2027-04-15,12,65,30",
        "Date,km,Time (sec),Time (min)\n2027-04-15,12,3930,66",
        "Date,GPS distance (km),Watch time,Best lap time\n2027-04-15,12,1:05:30,5:01",
        "Date,Length (km),Length (minutes),HR min\n2027-04-15,12,65.5,71",
        "date,km,min,secs_only\n2027-04-15,12,65,30",
        "date,km,avg_pace_sec\n2027-04-15,12,327.5",
        "year,date,km,time\n2027,4/15,12,1:05:30",
        "year,month,date,km,time\n2027,Apr,15,12,1:05:30",
        "Timestamp,Date,km,time\n2027-04-18 21:00:00,2027-04-15,12,1:05:30",
        "date,type,km,time\n2027-04-15,Run/Walk,12,1:05:30",
        "date,type,km,minutes\n2027-04-14,rest,,20\n2027-04-15,run,12,65.5",
    ];
    for csv in layouts {
        assert_eq!(
            read_file("running.csv", csv),
            ["2027-04-15 run 12000m 1:05:30"],
            "{csv}"
        );
    }
}

#[test]
fn duration_follows_from_start_and_end() {
    let csv = "Date,km,Start time,End time\n2027-04-15,20,07:10,08:00\n2027-04-16,20,23:30,00:25\n2027-04-18,20,12:30,1:10";
    let expected = [
        "2027-04-15 07:10-05 ride 20000m 0:50:00",
        "2027-04-16 23:30-05 ride 20000m 0:55:00",
        "2027-04-18 12:30-05 ride 20000m",
    ];
    let log = read_file("rides.csv", csv);
    assert_eq!(log[..3], expected);
    assert!(log[3].contains("a time after the start"), "{log:?}");
}

#[test]
fn sport_column_is_found_by_its_cells_and_zone_names_are_ignored() {
    let csv = "Class start,Minutes,Type,Genre,km\n2027-04-15 07:00 (EDT),30,Climb,Cycling,14\n\
               2027-04-16 07:00 (-04),10,Post-Run,Stretching,\n2027-04-17 07:00 CEST,20,Core,Strength,";
    let expected = [
        "2027-04-15 07:00-05 ride 14000m 0:30:00",
        "2027-04-16 07:00-05 other 0:10:00",
        "2027-04-17 07:00-05 strength 0:20:00",
    ];
    assert_eq!(read_file("log.csv", csv), expected);
}

#[test]
fn placeholder_date_before_times_is_ignored() {
    let csv = "Date,StartTime,km,Time\n2027-04-15,2027-06-01 05:50:00,12,2027-06-01 01:05:00\n\
               2027-04-16,2027-06-01 18:00:00,6,2027-06-01 00:31:10";
    let expected = [
        "2027-04-15 05:50-05 run 12000m 1:05:00",
        "2027-04-16 18:00-05 run 6000m 0:31:10",
    ];
    assert_eq!(read_file("runs.csv", csv), expected);
}

#[test]
fn numbered_sections_are_one_activity() {
    let csv = "date,section,km,minutes,HR\n2027-04-15,1,2,10,120\n2027-04-15,2.0,6,30,160\n\
               2027-04-15,1,3,18,\n2027-04-16,2,5,25,";
    let expected = [
        "2027-04-15 run 8000m 0:40:00 150bpm",
        "2027-04-15 run 3000m 0:18:00",
        "2027-04-16 run 5000m 0:25:00",
    ];
    assert_eq!(read_file("runs.csv", csv), expected);
}

#[test]
fn rows_of_one_day_and_size_are_distinct_unless_all_cells_agree() {
    let csv =
        ",date,km,origin\n0,2027-04-15,11,home\n1,2027-04-15,11,office\n2,2027-04-15,11,office";
    let expected = [
        "2027-04-15 ride 11000m",
        "2027-04-15 ride 11000m",
        "warning activities/rides.csv: a row of 2027-04-15 repeats another, so it is counted once",
    ];
    assert_eq!(read_file("rides.csv", csv), expected);
}

#[test]
fn local_start_gives_the_time_of_a_dated_row() {
    let csv = "date,km,minutes,start_local\n2027-04-15,5,30,2027-04-15 18:10:00";
    assert_eq!(
        read_file("corridas.csv", csv),
        ["2027-04-15 18:10-05 run 5000m 0:30:00"]
    );
}

#[test]
fn sport_of_most_titles_applies_unless_another_is_named() {
    let mut csv = String::from("date,km,name\n2027-04-10,9,Hills\n");
    for day in 11..30 {
        csv += &format!("2027-04-{day},5,Lunch Run\n");
    }
    assert_eq!(
        read_file("log.csv", &csv)[0],
        "2027-04-10 run 9000m 'Hills'"
    );
    let log = read_file("log.csv", csv + "2027-04-30,30,Evening Ride");
    assert_eq!(log[0], "2027-04-10 other 9000m 'Hills'");
    assert!(
        log[21].contains("no sport is known for 1 activity"),
        "{log:?}"
    );
}

#[test]
fn running_total_is_no_distance() {
    let csv = "date,Total distance,Distance,Minutes\n2027-04-14,8,8,40\n2027-04-15,8,,\n2027-04-16,13,5,25";
    assert_eq!(
        read_file("runs.csv", csv),
        [
            "2027-04-14 run 8000m 0:40:00",
            "2027-04-16 run 5000m 0:25:00"
        ]
    );
}

#[test]
fn calories_show_durations_to_be_exercise() {
    let csv = "Fecha,Hora de salida,Duración,Calorías\n15/04/2027,09:25,80,500";
    assert_eq!(
        read_file("log.csv", csv)[0],
        "2027-04-15 09:25-05 other 1:20:00"
    );
}

#[test]
fn unused_table_names_its_cause_and_setting() {
    let cases = [
        (
            "date,Onward\n2027-04-15,5",
            "a distance or duration",
            r#"from = "Onward""#,
        ),
        ("km,minutes\n5,30", "hold the date", "columns.date"),
        (
            "date,minutes,kcal\n2027-04-15,30,400",
            "names no sport",
            "defaults.sport",
        ),
        (
            "2027-04-15,5,30\n2027-04-16,6,35",
            "has no header",
            "a first line of headings",
        ),
    ];
    for (csv, cause, setting) in cases {
        let warning = get_first_warning("log.csv", csv);
        assert!(
            warning.contains(cause) && warning.contains(setting),
            "{warning}"
        );
    }
}

#[test]
fn withings_figures_are_read_from_json_cells() {
    let csv = r#"from,to,Activity type,Data
2027-04-15T07:00:00-05:00,2027-04-15T07:32:00-05:00,Running,"{""pause_duration"":120,""distance"":4800,""manual_distance"":5000,""hr_average"":150}"
2027-04-15T07:00:00-05:00,2027-04-15T07:32:00-05:00,Multi Sport,{}
2027-04-16T07:00:00-05:00,2027-04-16T07:30:00-05:00,Swimming,"{""pause_duration"":0,""laps"":40,""pool_length"":25,""hr_average"":0}""#;
    let expected = [
        "2027-04-15 07:00-05 run 5000m 0:30:00 150bpm",
        "2027-04-16 07:00-05 swim 1000m 0:30:00",
    ];
    assert_eq!(read_file("activities.csv", csv), expected);
}
