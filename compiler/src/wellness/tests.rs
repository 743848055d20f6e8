//! Each test compiles one file, and compares the series that it gives.

use std::fs;

use dropbag_pack::Pack;
use dropbag_pack::wellness::{Series, WELLNESS};
use itertools::Itertools;
use tempfile::TempDir;

use crate::build::Options;
use crate::pipeline;

const MANIFEST: &str = "name = \"test\"\ntimezone = \"America/Chicago\"\nunits = \"metric\"\n";

/// Returns a line for each series, then one for each warning and error.
fn read_files(settings: &str, files: &[(&str, &str)]) -> Vec<String> {
    let root = TempDir::new().unwrap();
    fs::write(
        root.path().join("dropbag.toml"),
        format!("{MANIFEST}{settings}"),
    )
    .unwrap();
    for (name, content) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let compiled = pipeline::compile(root.path(), &Options::default());
    let mut lines = Vec::new();
    if let Some(bytes) = compiled.pack {
        let all_series = Pack::open(bytes.leak())
            .unwrap()
            .read_record(WELLNESS)
            .unwrap()
            .unwrap_or_default();
        lines.extend(all_series.iter().map(format_series));
    }
    for diagnostic in compiled.diagnostics {
        if diagnostic.is_error() || diagnostic.is_warning() {
            lines.push(format!("{}: {}", diagnostic.severity, diagnostic.problem));
        }
    }
    lines
}

fn format_series(series: &Series) -> String {
    let mut readings = series.readings.iter().map(|reading| {
        format!(
            "{}={:.1}",
            reading.get_day().format("%m-%d"),
            reading.get_value()
        )
    });
    format!(
        "{:?} {}: {}",
        series.metric,
        series.source,
        readings.join(" ")
    )
}

#[test]
fn table_gives_four_metrics_and_ignores_other_columns() {
    let csv = "Date,Sleep,rMSSD,Resting HR,Weight (lb),Glucose\n4/14/2027,7:30,61ms,48,154,5.1\n4/15/2027,6h 45m,--,0,,5.2";
    let expected = [
        "Sleep ring: 04-14=27000.0 04-15=24300.0",
        "Hrv(Rmssd) ring: 04-14=61.0",
        "RestingHr ring: 04-14=48.0",
        "Weight ring: 04-14=69.9",
    ];
    assert_eq!(read_files("", &[("wellness/ring.csv", csv)]), expected);
}

#[test]
fn bare_sleep_numbers_take_unit_from_their_size() {
    for number in ["7.5", "450", "27000"] {
        let csv = format!("date,sleep\n2027-04-14,{number}");
        assert_eq!(
            read_files("", &[("wellness/a.csv", &csv)]),
            ["Sleep a: 04-14=27000.0"]
        );
    }
}

#[test]
fn weight_in_ambiguous_unit_is_left_out_until_manifest_names_unit() {
    let files = [("wellness/scale.csv", "date,weight,hrv\n2027-04-14,154,50")];
    let warning = "warning: \"weight\" may be in kilograms or pounds, so it is not used";
    assert_eq!(
        read_files("", &files),
        ["Hrv(Unspecified) scale: 04-14=50.0", warning]
    );
    let settings = "[wellness]\nmetrics = ['weight']\nfiles.scale.columns.weight = { unit = 'lb' }";
    assert_eq!(read_files(settings, &files), ["Weight scale: 04-14=69.9"]);
}

#[test]
fn files_of_one_device_are_one_series_and_devices_are_separate() {
    let files = [
        ("wellness/ring-2026.csv", "date,hrv\n2026-12-31,50"),
        ("wellness/ring-2027-01.csv", "date,hrv\n2027-01-01,52"),
        (
            "wellness/mixed.csv",
            "date,hrv,device\n2027-01-01,70,strap\n2027-01-02,30,watch",
        ),
    ];
    let expected = [
        "Hrv(Unspecified) ring: 12-31=50.0 01-01=52.0",
        "Hrv(Unspecified) strap: 01-01=70.0",
        "Hrv(Unspecified) watch: 01-02=30.0",
    ];
    assert_eq!(read_files("", &files), expected);
}

#[test]
fn garmin_export_gives_only_measured_values() {
    let files = [
        (
            "activities/a_sleepData.json",
            r#"[{"calendarDate": "2027-04-14", "deepSleepSeconds": 3600, "lightSleepSeconds": 18000, "awakeSleepSeconds": 900},
                {"calendarDate": "2027-04-16", "deepSleepSeconds": null, "lightSleepSeconds": 18000},
                {"calendarDate": "2027-04-15", "deepSleepSeconds": 3600, "lightSleepSeconds": 900, "sleepWindowConfirmationType": "OFF_WRIST"}]"#,
        ),
        (
            "activities/UDSFile.json",
            r#"[{"calendarDate": "2027-04-14", "restingHeartRate": 55, "currentDayRestingHeartRate": 51}]"#,
        ),
        (
            "activities/status.json",
            r#"[{"calendarDate": "2027-04-14", "metrics": [{"type": "HR", "value": 57}, {"type": "HRV", "value": 44}]}]"#,
        ),
        (
            "activities/bio.json",
            r#"[{"height": 180}, {"weight": {"weight": 70500.0, "timestampGMT": "2027-04-15T02:00:00.0"}}]"#,
        ),
    ];
    let expected = [
        "Sleep Garmin: 04-14=21600.0",
        "Hrv(Rmssd) Garmin: 04-14=44.0",
        "RestingHr Garmin: 04-14=51.0",
        "Weight Garmin: 04-14=70.5",
    ];
    assert_eq!(read_files("", &files), expected);
}

#[test]
fn polar_export_gives_nightly_values() {
    let files = [
        (
            "wellness/sleep_result.json",
            r#"[{"night": "2027-04-14", "evaluation": {"asleepDuration": "PT7H10M"}}]"#,
        ),
        (
            "wellness/nightly_recovery.json",
            r#"[{"night": "2027-04-14", "meanNightlyRecoveryRri": 1200, "meanNightlyRecoveryRmssd": 66}]"#,
        ),
    ];
    let expected = [
        "Sleep Polar: 04-14=25800.0",
        "Hrv(Rmssd) Polar: 04-14=66.0",
        "RestingHr Polar: 04-14=50.0",
    ];
    assert_eq!(read_files("", &files), expected);
}

#[test]
fn apple_export_counts_overlapping_sleep_once_and_hides_source_names() {
    let build_record = |identifier, source, start, end, rest| {
        format!(
            r#"<Record type="{identifier}" sourceName="{source}" startDate="2027-04-{start}:00 -0500" endDate="2027-04-{end}:00 -0500" {rest}/>"#
        )
    };
    let sleep = "HKCategoryTypeIdentifierSleepAnalysis";
    let sdnn = "HKQuantityTypeIdentifierHeartRateVariabilitySDNN";
    let records = [
        build_record(
            sleep,
            "Kim's Watch",
            "13 22:00",
            "14 07:00",
            r#"value="HKCategoryValueSleepAnalysisInBed""#,
        ),
        build_record(
            sleep,
            "Kim's Watch",
            "13 22:30",
            "13 23:30",
            r#"value="HKCategoryValueSleepAnalysisAsleepCore""#,
        ),
        build_record(
            sleep,
            "Kim's Watch",
            "13 23:00",
            "14 05:30",
            r#"value="HKCategoryValueSleepAnalysisAsleepDeep""#,
        ),
        build_record(
            sdnn,
            "Kim's Watch",
            "14 03:00",
            "14 03:01",
            r#"unit="ms" value="40""#,
        ),
        build_record(
            sdnn,
            "Kim's Watch",
            "14 15:00",
            "14 15:01",
            r#"unit="ms" value="30""#,
        ),
        build_record(
            "HKQuantityTypeIdentifierBodyMass",
            "Kim's scale",
            "14 07:00",
            "14 07:00",
            r#"unit="lb" value="154""#,
        ),
        build_record(
            "HKQuantityTypeIdentifierBloodGlucose",
            "Meter",
            "14 07:00",
            "14 07:00",
            r#"unit="mg/dL" value="90""#,
        ),
    ];
    let xml = format!(
        r#"<HealthData locale="en_US">{}</HealthData>"#,
        records.concat()
    );
    let expected = [
        "Sleep Apple Watch: 04-14=25200.0",
        "Hrv(Sdnn) Apple Watch: 04-14=35.0",
        "Weight Apple Health: 04-14=69.9",
    ];
    for name in ["activities/export.xml", "wellness/export.xml"] {
        assert_eq!(read_files("", &[(name, &xml)]), expected);
    }
}

#[test]
fn unknown_metric_in_manifest_is_an_error() {
    assert_eq!(
        read_files("[wellness]\nmetrics = ['steps']", &[]),
        ["error: \"steps\" is not a wellness metric"]
    );
}

#[test]
fn garmin_weight_keeps_its_local_day() {
    let json = r#"[{"metaData": {"calendarDate": "2027-04-15T00:00:00.0"},
        "weight": {"weight": 70500.0, "timestampGMT": "2027-04-14T22:00:00.0"}}]"#;
    assert_eq!(
        read_files("", &[("activities/bio.json", json)]),
        ["Weight Garmin: 04-15=70.5"]
    );
}

#[test]
fn qualified_headings_name_their_metric() {
    let csv =
        "date,Deep Sleep Dur,Total Sleep Dur,Avg RHR,Sleep Score\n2027-04-14,4000,27000,47.5,80";
    let expected = ["Sleep a: 04-14=27000.0", "RestingHr a: 04-14=47.5"];
    assert_eq!(read_files("", &[("wellness/a.csv", csv)]), expected);
}

#[test]
fn sleep_stages_are_summed_on_day_of_waking() {
    let csv = "from,to,light (s),deep (s),rem (s),awake (s)\n\
        2027-04-13T22:30:00-05:00,2027-04-14T06:30:00-05:00,15000,8000,4000,1800";
    assert_eq!(
        read_files("", &[("wellness/mat.csv", csv)]),
        ["Sleep mat: 04-14=27000.0"]
    );
}

#[test]
fn night_with_a_missing_stage_has_no_reading() {
    let csv = "date,light (s),deep (s),rem (s)\n2027-04-14,19000,8000,\n2027-04-15,,8000,";
    assert_eq!(
        read_files("", &[("wellness/mat.csv", csv)]),
        ["Sleep mat: 04-14=27000.0"]
    );
}

#[test]
fn file_name_gives_metric_of_generic_column() {
    let files = [
        (
            "wellness/sleep.csv",
            "Start,End,Duration\n2027-04-13 11:00 PM,2027-04-14 6:30 AM,450",
        ),
        ("wellness/sdnn.csv", "date,value\n2027-04-14,31"),
        ("wellness/steps.csv", "date,value\n2027-04-14,70"),
    ];
    let expected = [
        "Sleep sleep: 04-14=27000.0",
        "Hrv(Sdnn) sdnn: 04-14=31.0",
        "warning: this file is not used, as it holds no wellness data",
    ];
    assert_eq!(read_files("", &files), expected);
}

#[test]
fn unit_column_gives_unit_of_each_weight() {
    let csv = "date,weight,unit\n2027-04-14,154,lb\n2027-04-15,70.2,kg\n2027-04-16,70.4,kg";
    assert_eq!(
        read_files("", &[("wellness/a.csv", csv)]),
        ["Weight a: 04-14=69.9 04-15=70.2 04-16=70.4"]
    );
}

#[test]
fn year_day_month_order_applies_to_whole_column() {
    let csv = "date,rMSSD\n2027-12-04,50\n2027-13-04,51\n2027-14-04,52\n2027-15-04,53";
    let expected = ["Hrv(Rmssd) a: 04-12=50.0 04-13=51.0 04-14=52.0 04-15=53.0"];
    assert_eq!(read_files("", &[("wellness/a.csv", csv)]), expected);
}

#[test]
fn one_invalid_month_does_not_change_date_order() {
    let csv = "date,rMSSD\n2027-04-01,50\n2027-04-02,51\n2027-14-03,52";
    let expected = [
        "Hrv(Rmssd) a: 04-01=50.0 04-02=51.0",
        "warning: skipped: \"2027-14-03\" is not a date",
    ];
    assert_eq!(read_files("", &[("wellness/a.csv", csv)]), expected);
}
