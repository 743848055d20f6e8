//! Garmin's activity list, activity details and account export, which name the same fields in three ways.

use dropbag_values::ParseError;
use serde_json::Value;

use super::items::{self, Document, format_id, get_first, get_number, get_text};
use crate::activities::activity_type::ActivityType;
use crate::activities::entry::{Entry, RawMetrics, SourceFormat, validate_duration};
use crate::activities::parsed::{GearUse, ParsedActivities};

const RACE_EVENT_TYPE_ID: i64 = 1;

pub fn is_activity(item: &Value) -> bool {
    let has_any = |keys: &[&str]| keys.iter().any(|key| item.get(key).is_some());
    has_any(&["activityType", "activityTypeDTO"])
        && has_any(&[
            "activityId",
            "startTimeLocal",
            "startTimeGMT",
            "startTimeGmt",
        ])
        && has_any(&["duration", "distance", "summaryDTO"])
}

pub fn parse_activity(item: &Value) -> Result<Entry, ParseError> {
    let summary = item.get("summaryDTO").unwrap_or(item);
    let utc = get_first(summary, &["startTimeGMT", "startTimeGmt", "beginTimestamp"]);
    let start = items::parse_start(utc, &summary["startTimeLocal"])?;
    let type_value = get_first(item, &["activityType", "activityTypeDTO"]);
    let type_name = type_value
        .get("typeKey")
        .unwrap_or(type_value)
        .as_str()
        .unwrap_or_default();

    // The account export has a plain type and numeric times, and counts in centimetres and milliseconds.
    let has_numeric_times =
        get_first(item, &["startTimeGmt", "startTimeLocal", "beginTimestamp"]).is_number();
    let is_export = type_value.is_string() && has_numeric_times;
    let (per_metre, per_second) = if is_export {
        (100.0, 1000.0)
    } else {
        (1.0, 1.0)
    };
    let get_metres = |key| Some(get_number(summary, &[key])? / per_metre);
    let get_seconds = |key| Some(get_number(summary, &[key])? / per_second);
    let metrics = RawMetrics {
        metres: get_metres("distance"),
        seconds: get_seconds("duration"),
        average_hr: get_number(summary, &["averageHR", "avgHr"]),
        max_hr: get_number(summary, &["maxHR", "maxHr"]),
        ascent: get_metres("elevationGain"),
        watts: get_number(summary, &["avgPower", "averagePower"]),
    };
    let mut elapsed_seconds = get_seconds("elapsedDuration");
    // Until 2021 the list gave this one field in milliseconds.
    if let (Some(elapsed), Some(timer)) = (elapsed_seconds, metrics.seconds)
        && elapsed > timer * 500.0
    {
        elapsed_seconds = Some(elapsed / 1000.0);
    }

    let mut entry = Entry::new(
        SourceFormat::GarminJson,
        start,
        ActivityType::parse(type_name),
        metrics,
    );
    entry.title = get_text(item, &["activityName", "name"]);
    entry.description = get_text(item, &["description"]);
    entry.is_race = get_first(item, &["eventType", "eventTypeDTO"])["typeKey"] == "race"
        || item["eventTypeId"] == RACE_EVENT_TYPE_ID;
    entry.elapsed = validate_duration(elapsed_seconds);
    entry.moving = validate_duration(get_seconds("movingDuration"));
    entry.provenance.external_id = get_external_id(item);
    Ok(entry)
}

fn get_external_id(item: &Value) -> Option<String> {
    Some(format!("garmin:{}", format_id(&item["activityId"])?))
}

pub fn is_gear_list(text: &str) -> bool {
    text.contains("\"gearDTOS\"")
}

/// Reads `*_gear.json`, which lists the activities of each shoe or bike by their ids.
pub fn read_gear_list(text: &str) -> serde_json::Result<ParsedActivities> {
    let mut parsed = ParsedActivities::default();
    for raw_item in Document::parse(text)?.items {
        let item = items::parse_item(raw_item)?;
        for gear in item["gearDTOS"].as_array().into_iter().flatten() {
            let Some(key) = format_id(&gear["gearPk"]) else {
                continue;
            };
            let name = get_text(gear, &["displayName", "customMakeModel", "gearTypeName"]);
            for link in item["gearActivityDTOs"][&key]
                .as_array()
                .into_iter()
                .flatten()
            {
                if let Some(external_id) = get_external_id(link) {
                    parsed.gear_uses.push(GearUse {
                        external_id,
                        gear: name.clone(),
                    });
                }
            }
        }
    }
    Ok(parsed)
}
