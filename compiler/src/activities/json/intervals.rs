//! The activity list of intervals.icu, and that of Strava's API, whose field names it shares.

use dropbag_values::ParseError;
use serde_json::Value;

use super::items::{self, format_id, get_number, get_text};
use crate::activities::activity_type::{ActivityType, is_strava_race_type};
use crate::activities::entry::{Entry, RawMetrics, SourceFormat, validate_duration};
use crate::activities::start_time::StartTime;

pub fn is_activity(item: &Value) -> bool {
    item.get("start_date_local").is_some()
}

/// intervals.icu may not pass on what it received from Strava, and gives only the start.
pub fn is_withheld(item: &Value) -> bool {
    is_activity(item)
        && item["type"].is_null()
        && (item["source"] == "STRAVA" || item["_note"].is_string())
}

pub fn parse_start(item: &Value) -> Result<StartTime, ParseError> {
    items::parse_start(&item["start_date"], &item["start_date_local"])
}

pub fn parse_activity(item: &Value) -> Result<Entry, ParseError> {
    let mut metrics = RawMetrics {
        // The service says to use `icu_distance`, which has the athlete's corrections.
        metres: get_number(item, &["icu_distance", "distance"]),
        seconds: get_number(item, &["icu_recording_time", "moving_time", "elapsed_time"]),
        ascent: get_number(item, &["total_elevation_gain"]),
        ..RawMetrics::default()
    };
    if item["icu_ignore_hr"] != true {
        metrics.average_hr = get_number(item, &["average_heartrate"]);
        metrics.max_hr = get_number(item, &["max_heartrate"]);
    }
    if item["icu_ignore_power"] != true && item["device_watts"] != false {
        metrics.watts = get_number(item, &["icu_average_watts", "average_watts"]);
    }
    let mut activity_type = ActivityType::parse(&get_text(item, &["sport_type", "type"]));
    if item["trainer"] == true {
        activity_type.mark_indoor();
    }

    let mut entry = Entry::new(
        SourceFormat::Intervals,
        parse_start(item)?,
        activity_type,
        metrics,
    );
    entry.title = get_text(item, &["name"]);
    entry.description = get_text(item, &["description"]);
    entry.gear = get_text(&item["gear"], &["name"]);
    entry.device = get_device_name(item);
    entry.is_race = item["race"] == true
        || item["sub_type"] == "RACE"
        || item["workout_type"]
            .as_f64()
            .is_some_and(is_strava_race_type);
    entry.elapsed = validate_duration(get_number(item, &["elapsed_time"]));
    entry.moving = validate_duration(get_number(item, &["moving_time"]));
    entry.provenance.external_id = format_id(&item["id"]).map(|id| format!("intervals:{id}"));
    Ok(entry)
}

/// The service's terms require that data from Garmin credits Garmin.
fn get_device_name(item: &Value) -> String {
    let name = get_text(item, &["device_name"]);
    if item["source"] == "GARMIN_CONNECT" && !name.to_lowercase().contains("garmin") {
        return format!("Garmin {name}").trim_end().to_owned();
    }
    name
}
