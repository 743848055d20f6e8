//! Reads the wellness files of Garmin's and Polar's account exports, and the list of intervals.icu.

use chrono::{NaiveDate, NaiveDateTime};
use dropbag_pack::wellness::{HrvMethod, Metric};
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Elapsed;
use serde_json::Value;

use super::sample::Sample;
use crate::diagnostic::Diagnostic;

/// An account export holds hundreds of other JSON files, which are not parsed unless they contain one of these.
const KEYS: [&str; 12] = [
    "\"deepSleepSeconds\"",
    "\"currentDayRestingHeartRate\"",
    "\"lastNightAvg\"",
    "\"HRV\"",
    "\"weight\"",
    "\"asleepDuration\"",
    "\"meanNightlyRecoveryRri\"",
    "\"meanNightlyRecoveryRmssd\"",
    "\"restingHR\"",
    "\"sleepSecs\"",
    "\"hrv\"",
    "\"hrvSDNN\"",
];
/// Ten years of daily records take about 15 MB.
const MAX_JSON_BYTES: usize = 64 << 20;
const RMSSD: Metric = Metric::Hrv(HrvMethod::Rmssd);

/// Collects the samples of one source on one day.
struct DayCollector<'a> {
    samples: &'a mut Vec<Sample>,
    source: &'static str,
    day: Option<NaiveDate>,
}

impl DayCollector<'_> {
    fn add(&mut self, metric: Metric, value: Option<f64>) {
        if let (Some(day), Some(value)) = (self.day, value) {
            self.samples
                .extend(Sample::new(metric, self.source, day, value));
        }
    }
}

/// Returns no samples if `text` is some other JSON.
pub fn read_export(name: &str, text: &str, zone: Tz) -> Result<Vec<Sample>, Diagnostic> {
    if !KEYS.iter().any(|key| text.contains(key)) {
        return Ok(Vec::new());
    }
    if text.len() > MAX_JSON_BYTES {
        let problem = format!(
            "skipped: wellness JSON is limited to {} MB",
            MAX_JSON_BYTES >> 20
        );
        return Err(Diagnostic::error(name, problem, "split the file"));
    }
    let document: Value = match serde_json::from_str(text) {
        Ok(document) => document,
        Err(error) => {
            return Err(Diagnostic::error(
                name,
                format!("skipped: the JSON is invalid: {error}"),
                "export it again",
            ));
        }
    };
    let mut samples = Vec::new();
    for record in list_items(document.get("wellness").unwrap_or(&document)) {
        add_garmin_day(&mut samples, record);
        add_garmin_weight(&mut samples, record, zone);
        add_polar_night(&mut samples, record);
        add_intervals_day(&mut samples, record);
    }
    for record in list_items(&document["weights"]) {
        add_polar_weight(&mut samples, record);
    }
    Ok(samples)
}

fn add_garmin_day(samples: &mut Vec<Sample>, record: &Value) {
    let mut collector = DayCollector {
        samples,
        source: "Garmin",
        day: parse_day(&record["calendarDate"]),
    };
    // An unconfirmed or off-wrist night has a sleep window but no measured sleep.
    let confirmation = &record["sleepWindowConfirmationType"];
    if confirmation != "UNCONFIRMED" && confirmation != "OFF_WRIST" {
        collector.add(Metric::Sleep, sum_garmin_sleep_stages(record));
    }
    // `restingHeartRate` is an average over several days.
    collector.add(
        Metric::RestingHr,
        record["currentDayRestingHeartRate"].as_f64(),
    );
    collector.add(RMSSD, record["lastNightAvg"].as_f64());
    for metric in list_items(&record["metrics"]) {
        if metric["type"] == "HRV" {
            collector.add(RMSSD, metric["value"].as_f64());
        }
    }
}

/// Returns `None` if deep or light sleep is missing. Older devices do not measure REM sleep.
fn sum_garmin_sleep_stages(record: &Value) -> Option<f64> {
    let deep_seconds = record["deepSleepSeconds"].as_f64()?;
    let light_seconds = record["lightSleepSeconds"].as_f64()?;
    let rem_seconds = record["remSleepSeconds"].as_f64().unwrap_or(0.0);
    Some(deep_seconds + light_seconds + rem_seconds)
}

fn add_garmin_weight(samples: &mut Vec<Sample>, record: &Value, zone: Tz) {
    let weighing = &record["weight"];
    if let Some(time) = weighing["timestampGMT"].as_str()
        && let Ok(time) = time.parse::<NaiveDateTime>()
        && let Some(grams) = weighing["weight"].as_f64()
    {
        // A weight that is entered for a day has its local midnight as its time, wherever the athlete then lived.
        let local_day = parse_day(&record["metaData"]["calendarDate"]);
        let day = local_day.unwrap_or(time.and_utc().with_timezone(&zone).date_naive());
        samples.extend(Sample::new(Metric::Weight, "Garmin", day, grams / 1000.0));
    }
}

fn add_polar_night(samples: &mut Vec<Sample>, record: &Value) {
    let mut collector = DayCollector {
        samples,
        source: "Polar",
        day: parse_day(&record["night"]),
    };
    if let Some(duration) = record["evaluation"]["asleepDuration"].as_str() {
        collector.add(
            Metric::Sleep,
            Elapsed::parse(duration).ok().map(Elapsed::seconds),
        );
    }
    collector.add(RMSSD, record["meanNightlyRecoveryRmssd"].as_f64());
    if let Some(interval_milliseconds) = record["meanNightlyRecoveryRri"].as_f64() {
        collector.add(Metric::RestingHr, Some(60_000.0 / interval_milliseconds));
    }
}

fn add_polar_weight(samples: &mut Vec<Sample>, record: &Value) {
    let day = ["date", "datetime", "dateTime"]
        .iter()
        .find_map(|key| parse_day(&record[key]));
    DayCollector {
        samples,
        source: "Polar",
        day,
    }
    .add(Metric::Weight, record["weight"].as_f64());
}

fn add_intervals_day(samples: &mut Vec<Sample>, record: &Value) {
    let mut collector = DayCollector {
        samples,
        source: "intervals.icu",
        day: parse_day(&record["id"]),
    };
    collector.add(Metric::Sleep, record["sleepSecs"].as_f64());
    collector.add(RMSSD, record["hrv"].as_f64());
    collector.add(Metric::Hrv(HrvMethod::Sdnn), record["hrvSDNN"].as_f64());
    // A temporary value was not measured on that day.
    if record["tempRestingHR"] != true {
        collector.add(Metric::RestingHr, record["restingHR"].as_f64());
    }
    if record["tempWeight"] != true {
        collector.add(Metric::Weight, record["weight"].as_f64());
    }
}

/// Returns the elements of an array, or any other value as the only item.
fn list_items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        item => std::slice::from_ref(item),
    }
}

/// Parses the ISO date at the start of a string.
fn parse_day(value: &Value) -> Option<NaiveDate> {
    value.as_str()?.get(..10)?.parse().ok()
}

/// Returns true for the file that `fetch` writes, which may hold no readings.
pub fn is_fetched_file(text: &str) -> bool {
    text.contains("\"fetched_at\"") && text.contains("\"wellness\"")
}
