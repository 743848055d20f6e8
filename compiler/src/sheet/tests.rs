//! Each input is a file as someone might save it.

use dropbag_values::units::{Distance, Units};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::limits::{MAX_COLUMNS, MAX_ROWS};
use super::*;
use crate::diagnostic::Diagnostic;

const LAYOUT: Layout = Layout {
    required: &["name"],
    optional: &["date", "distances", "start_time"],
    aliases: &[("title", "name")],
};
const EXPECTED_ROWS: [&str; 2] = [
    "Lake, North 2027-06-07 [42195.0, 5500.0]",
    "Hill 2027-06-25 [10000.0]",
];

fn format_row(row: &mut Row) -> Option<String> {
    let date = row
        .parse_date("date")
        .map_or("-".to_owned(), |date| date.to_string());
    let distances = row.parse_list("distances", |text| {
        Distance::parse(text, Units::Metric).map(Distance::metres)
    });
    Some(format!("{} {date} {distances:?}", row.get_text("name")?))
}

/// Returns each row as text, then each diagnostic.
fn read_with_settings(file: &str, text: &str, settings: &FileSettings) -> Vec<String> {
    let mut diagnostics = Vec::new();
    let mut output = Vec::new();
    match Sheet::from_text(
        file,
        text,
        &settings.list_headings(&LAYOUT),
        &mut diagnostics,
    ) {
        Ok(sheet) => output = sheet.parse_rows(&LAYOUT, settings, &mut diagnostics, format_row),
        Err(error) => diagnostics.push(error),
    }
    for Diagnostic {
        severity,
        line,
        problem,
        hint,
        ..
    } in diagnostics
    {
        output.push(format!(
            "{severity} {}: {problem}; {hint}",
            line.unwrap_or(0)
        ));
    }
    output
}

fn read_text(file: &str, text: &str) -> Vec<String> {
    read_with_settings(
        file,
        text,
        &FileSettings::from_section("races.a".to_owned()),
    )
}

fn open_csv(text: &str) -> Sheet {
    Sheet::from_text("a.csv", text, &[], &mut Vec::new()).unwrap()
}

#[test]
fn csv_dialects_give_the_same_rows() {
    for text in [
        "name,date,distances\n\"Lake, North\",2027-06-07,42.195 km|5.5 km\nHill,2027-06-25,10 km",
        "Name;Date;Distances\r\nLake, North;07.06.2027;42,195 km|5,5 km\r\n;;\r\nHill;25.06.2027;10 km\r\n",
        "sep=;\nTITLE ;date;Distances (km);\nLake, North;6/7/27;42,195|5,5;\nHill;6/25/27;10;\n",
        "My races, 2027\t\t\n\nname\t\tdate\tdistances\rLake, North\t\t7 June 2027\t42195 m | 5500 m\rHill\t\t46563\t10K",
        "# typed by hand\nname, date, distances, StartTime\n \"Lake, North\", 2027-06-07T00:00, marathon|5.5\n---\nHill, 2027/6/25, 10",
        "Exported,today\nname,date,distances\n\"Lake,\nNorth\",07/06/2027,\"42,195 m|5.5\"\nname,date,distances\nHill,25/06/2027,10|n/a",
        "```csv\nname,date,distances\n,,m\n\"Lake, North\",46545.5,42195|5500\nHill,20270625,10000\n```",
        "name,date,distances（km）\n,,km\n\"Lake, North\",2027-06-07,42.195|5.5\nHill,2027-06-25,10",
        "Season 2027\nname;date;distances\nLake, North;Mon 7 Jun;marathon|5,5\nHill;Fri 25 Jun;10 km / 6.2 mi",
    ] {
        assert_eq!(read_text("a.csv", text), EXPECTED_ROWS, "{text}");
    }
}

#[test]
fn json_structures_give_the_same_rows() {
    let lake = r#"{"Name": "Lake, North", "date": "2027-06-07", "distances": [42.195, "5,5 km"]}"#;
    let hill = r#"{"distances": 10, "date": "25 June 2027", "name": "Hill", "start_time": null}"#;
    for json in [
        format!("[{lake},{hill}]"),
        format!("{lake}\n{hill}\n"),
        format!(r#"{{"races": [{lake},{hill}]}}"#),
    ] {
        assert_eq!(read_text("a.JSON", &json), EXPECTED_ROWS, "{json}");
    }
}

#[test]
fn toml_structures_give_the_same_rows() {
    let lake = "name = 'Lake, North'\ndate = 2027-06-07\ndistances = [42.195, 5.5]";
    let hill = "name = 'Hill'\ndate = '2027-06-25'\ndistances = 10";
    for toml in [
        format!("[[race]]\n{lake}\n[[race]]\n{hill}"),
        format!("[lake]\n{lake}\n[hill]\n{hill}"),
    ] {
        assert_eq!(read_text("a.toml", &toml), EXPECTED_ROWS, "{toml}");
    }
    assert_eq!(read_text("a.toml", hill), EXPECTED_ROWS[1..]);
}

#[test]
fn diagnostics_name_their_lines() {
    let files = [
        (
            "a.csv",
            "name,date,distanse,notes\n\n,soon,,\r\nHill,06/07/2027\nLake, North,2027-01-01,5,x\nFine",
        ),
        (
            "a.toml",
            "year = 1\n[[race]]\nname = 'A'\ndate = 'soon'\n\n[[race]]\nnmae = 'B'",
        ),
        ("a.json", "[\n{\"name\": \"A\",\n \"date\": 3}\n]"),
        ("a.csv", "date\n2027-01-01"),
        ("a.csv", "name,date\n,2027-01-01"),
    ];
    let reports = files.map(|(file, text)| format!("{file}\n{}", read_text(file, text).join("\n")));
    insta::assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn settings_map_columns_and_supply_defaults() {
    let settings = r#"
        columns.name = "Event"
        columns.distances = { from = "Length", unit = "mi" }
        columns.date = { order = "month-first" }
        defaults = { distances = [5, 10] }"#;
    let text = "Club list\nEvent,Date,Length\nHill,06/07/2027,10\nDale,06/08/2027,";
    let rows = read_with_settings("a.csv", text, &toml::from_str(settings).unwrap());
    assert_eq!(
        rows,
        [
            "Hill 2027-06-07 [16093.44]",
            "Dale 2027-06-08 [5000.0, 10000.0]"
        ]
    );
}

#[test]
fn missing_declared_heading_is_an_error() {
    let output = read_with_settings(
        "a.csv",
        "Event\nHill",
        &toml::from_str("columns.name = 'Evnt'").unwrap(),
    );
    assert!(
        output[0].starts_with(r#"error 1: no column is headed "Evnt""#),
        "{output:?}"
    );
    assert!(output[0].ends_with("did you mean `Event`?"), "{output:?}");
}

#[test]
fn weekdays_select_the_year_across_new_year() {
    let text =
        "name,date\nA,Sat 5 Nov\nB,Sun 11 Dec\nC,Sun 8 Jan\nD,Sun 4 Dec\nTypo,Wed 7 Jun\nE,9 Jul";
    insta::assert_snapshot!(read_text("a.csv", text).join("\n"));
}

#[test]
fn declared_year_applies_to_dates_without_a_weekday() {
    let rows = read_with_settings(
        "a.csv",
        "name,date\nA,9 Jul\nB,25/12",
        &toml::from_str("year = 2026").unwrap(),
    );
    assert_eq!(rows, ["A 2026-07-09 []", "B 2026-12-25 []"]);
}

#[test]
fn unclosed_quote_is_reported_on_its_line() {
    for rest in [
        "\"Hill,2027-06-25\nDale,\n",
        "\"Hill,2027-06-25\n\"Dale, East\",\n",
        "\"Hill,2027-06-25",
    ] {
        let output = read_text("a.csv", &format!("name,date\n\n{rest}"));
        assert!(
            output[0].starts_with("error 3: a quote is opened"),
            "{output:?}"
        );
    }
}

#[test]
fn quotes_inside_a_cell_are_kept() {
    let rows = read_text("a.csv", "name;date\nThe 5\" Run;\n\"Say \"\"hi\"\"\";");
    assert_eq!(rows, ["The 5\" Run - []", "Say \"hi\" - []"]);
}

#[test]
fn ambiguous_figure_follows_its_column_then_its_file() {
    for text in [
        "name,distances\nA,\"1,500 m\"",
        "name,distances\nA,\"1,500\"\nB,\"3,4\"",
        "name;distances;start_time\nA;1.500 m;7,5",
        "name;distances\nA;1.500\nB;3.4",
    ] {
        assert_eq!(read_text("a.csv", text)[0], "A - [1500.0]", "{text}");
    }
}

#[test]
fn number_stored_as_a_number_has_one_meaning() {
    let json = r#"[{"name": "A", "distances": [1.125, "1.500 m"], "start_time": "7,5"}]"#;
    assert!(read_text("a.json", json)[0].starts_with("A - [1125.0, "));
}

#[test]
fn figure_without_evidence_is_ambiguous() {
    let output = read_text("a.csv", "name;distances\nA;1.500");
    assert!(
        output[1].contains(r#""comma" under [races.a.columns.distances]"#),
        "{output:?}"
    );
    let format = open_csv("item,cost\nWheels,€2.400\nTape,€15").infer_format(1);
    assert!(format.normalize_number("€2.400").unwrap_err().is_ambiguous);
    assert_eq!(format.normalize_number("$3.459").unwrap(), "$3.459");
}

#[test]
fn bare_time_is_ambiguous_only_among_pm_times() {
    let twelve_hour = open_csv("start\n5:45\n6 pm").infer_format(0);
    assert!(twelve_hour.parse_time("5:45").unwrap_err().is_ambiguous);
    assert_eq!(
        twelve_hour.parse_time("05:45").unwrap().to_string(),
        "05:45:00"
    );
    let mixed = open_csv("start\n5:45\n6 pm\n19:00").infer_format(0);
    assert_eq!(mixed.parse_time("5:45").unwrap().to_string(), "05:45:00");
}

#[test]
fn two_part_duration_follows_the_unit_then_the_column() {
    let parse = |column: &str, unit| {
        open_csv(column)
            .infer_format(0)
            .parse_duration("2:15", unit)
    };
    assert_eq!(parse("time\n2:15", Some("h:mm")).unwrap().minutes(), 135.0);
    assert_eq!(parse("time\n2:15", Some("min")).unwrap().seconds(), 135.0);
    assert_eq!(parse("time\n2:15\n1:02:03", None).unwrap().seconds(), 135.0);
    assert_eq!(parse("time\n2:15\n47:30", None).unwrap().seconds(), 135.0);
    assert!(parse("time\n2:15\n0:50", None).unwrap_err().is_ambiguous);
}

#[test]
fn totals_and_their_footnotes_are_removed() {
    for (text, expected_names) in [
        ("A,5\nB,7\nSubtotal,12\nC,1\nTotal,13", "A B C"),
        (
            "A,5\nB,7\nWeek 1 total,12\nC,1\nD,2\nWeek 2 total,3",
            "A B C D",
        ),
        ("A,£5\nB,£7\nTotal:,£99\nExcludes postage", "A B"),
        ("Shell,40\nTotal,55\nEsso,31", "Shell Total Esso"),
        ("Goggles,25\nTotal Immersion,25", "Goggles Total Immersion"),
    ] {
        let sheet = open_csv(&format!("name,cost\n{text}"));
        assert_eq!(sheet.get_column(0).join(" "), expected_names, "{text}");
    }
}

#[test]
fn row_that_starts_like_a_comment_is_never_dropped_silently() {
    let mut diagnostics = Vec::new();
    let text = "name,cost\n# a note\n# 3 bottle cages,21\n# checked in May, by me\nPump,30";
    let sheet = Sheet::from_text("a.csv", text, &[], &mut diagnostics).unwrap();
    assert_eq!(sheet.get_column(1).join(" "), "21 30");
    assert_eq!(
        diagnostics
            .iter()
            .flat_map(|warning| warning.line)
            .collect_vec(),
        [3, 4]
    );
}

#[test]
fn header_is_found_without_expected_headings() {
    for text in [
        "Shoes\nSaved,today\n\nshoe,km,worn\nA,1,yes\nB,2\nC,3,no",
        ",km,worn\n0,1,yes\n1,2,no\n2,2,no",
    ] {
        let sheet = open_csv(text);
        assert_eq!(
            (sheet.header.get_cell(2), sheet.rows.len()),
            ("worn", 3),
            "{text}"
        );
    }
}

#[test]
fn grid_keeps_column_indexes_and_line_numbers() {
    let grid = parse_delimited("a.csv", "Station\r\n,,\r\n\r\n72641,43|08|26|N, 264\r\n").unwrap();
    assert_eq!(
        grid.lines.iter().map(|line| line.number).collect_vec(),
        [1, 4]
    );
    assert_eq!(grid.lines[1].cells, ["72641", "43|08|26|N", "264"]);
    let transposed = grid.transpose();
    assert_eq!(transposed.lines[2].cells, ["", "264"]);
    assert_eq!(transposed.lines[2].get_line_number(1), 4);
}

#[test]
fn tables_over_the_limits_are_rejected() {
    let sparse_json = (0..=MAX_COLUMNS)
        .map(|key| format!("{{\"k{key}\": 1}}"))
        .join("\n");
    for (file, text, limit) in [
        ("a.csv", ",".repeat(MAX_COLUMNS), "over 2000 columns"),
        ("a.csv", "a\n".repeat(MAX_ROWS + 1), "over 2 million rows"),
        (
            "a.csv",
            format!("name{}\n{}", ",".repeat(1000), "a\n".repeat(20_000)),
            "20 million cells",
        ),
        (
            "a.json",
            "[".repeat(99) + &"]".repeat(99),
            "nested over 16 deep",
        ),
        ("a.json", sparse_json, "over 2000 columns"),
    ] {
        assert!(read_text(file, &text)[0].contains(limit), "{limit}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn arbitrary_text_causes_no_panic(
        text in r#"(name|date|distances|sep=|Total|Sun|Feb|[,;|\t\n\r"\[\]{}=:#. /+T-]|[0-9]{1,4}|é|£){0,60}"#
    ) {
        for file in ["a.csv", "a.json", "a.toml"] {
            read_text(file, &text);
            read_text(file, &format!("name,date,distances\n{text}"));
        }
    }

    #[test]
    fn written_csv_is_read_back(rows in prop::collection::vec(["[a-z][a-z,;\"\n |]{0,8}[a-z]"; 3], 1..6)) {
        let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
        for row in &rows {
            writer.write_record(row).unwrap();
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let lines = parse_delimited("a.csv", &text).unwrap().lines;
        prop_assert_eq!(lines.into_iter().map(|line| line.cells).collect_vec(), rows);
    }
}
