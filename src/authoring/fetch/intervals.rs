//! Activities and wellness from intervals.icu.
//!
//! The service cannot be asked which activities have changed. So a short index of the whole history is compared with
//! the stored file, and activities are fetched from the first day that differs, or for the last few weeks if none does.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, Days, NaiveDate};
use dropbag_compiler::fetched::{self, INTERVALS_VARIABLE};
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::text::format_count;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::environment::read_secret;
use super::fetched_file::FetchedFile;
use super::http::{Secret, Service};
use super::session::FetchSession;

const FILE_NAME: &str = "intervals-icu.json";
/// These show that an activity is new, deleted, moved or analysed again.
const INDEX_FIELDS: &[&str] = &["id", "start_date_local", "icu_sync_date", "analyzed"];
/// The other fields that the compiler reads. No other field is requested or stored.
const DETAIL_FIELDS: &[&str] = &[
    "start_date",
    "type",
    "sub_type",
    "name",
    "description",
    "gear",
    "distance",
    "icu_distance",
    "moving_time",
    "elapsed_time",
    "icu_recording_time",
    "average_heartrate",
    "max_heartrate",
    "icu_ignore_hr",
    "total_elevation_gain",
    "icu_average_watts",
    "icu_ignore_power",
    "device_name",
    "trainer",
    "race",
    "source",
    "_note",
];
/// No other health field is requested or stored.
const WELLNESS_FIELDS: &[&str] = &[
    "id",
    "sleepSecs",
    "hrv",
    "hrvSDNN",
    "restingHR",
    "tempRestingHR",
    "weight",
    "tempWeight",
];
/// These days are always fetched again, since an edit such as a new title need not show in the index.
const RECENT_DAYS: Days = Days::new(30);
const FIRST_DAY: NaiveDate = DateTime::UNIX_EPOCH.naive_utc().date();

type ActivitiesById = BTreeMap<String, Activity>;

#[derive(Clone, PartialEq)]
struct Activity {
    day: NaiveDate,
    fields: Map<String, Value>,
}

/// What an earlier fetch stored.
#[derive(Default)]
struct History {
    activities: ActivitiesById,
    /// False if it is empty, or was fetched with other fields.
    is_reusable: bool,
}

pub fn refresh_activities(session: &FetchSession) {
    session.refresh_file(
        "intervals.icu",
        SeedDirectory::Activities,
        FILE_NAME,
        |file| update_activities(session, file),
    );
}

pub fn refresh_wellness(session: &FetchSession) {
    session.refresh_file(
        "intervals.icu wellness",
        SeedDirectory::Wellness,
        FILE_NAME,
        |file| update_wellness(session, file),
    );
}

fn create_service<'a>(session: &'a FetchSession) -> Result<Service<'a>> {
    let credentials =
        BASE64_STANDARD.encode(format!("API_KEY:{}", read_secret(INTERVALS_VARIABLE)?));
    let service = session.client.create_service(
        "intervals.icu",
        "DROPBAG_INTERVALS_URL",
        "https://intervals.icu",
    )?;
    service.with_secret(Secret::Header {
        name: "Authorization",
        value: format!("Basic {credentials}"),
    })
}

/// Requests `fields` of the records of `resource` from `oldest` on.
fn request_list(
    service: &Service,
    resource: &str,
    oldest: NaiveDate,
    today: NaiveDate,
    fields: &[&str],
) -> Result<Value> {
    // Two days ahead, for an athlete who is in a zone ahead of the seed's.
    let newest = (today + Days::new(2)).to_string();
    let (oldest, fields) = (oldest.to_string(), fields.join(","));
    let query = [
        ("oldest", oldest.as_str()),
        ("newest", &newest),
        ("fields", &fields),
    ];
    // Athlete 0 is the key's owner.
    service.get_json(&format!("api/v1/athlete/0/{resource}"), &query)
}

fn update_activities(session: &FetchSession, file: &FetchedFile) -> Result<String> {
    let service = create_service(session)?;
    let today = session.get_today();
    let all_fields = [INDEX_FIELDS, DETAIL_FIELDS].concat();
    let history = match &file.previous {
        Some(previous) => parse_history(&previous.text, &all_fields)?,
        None => History::default(),
    };
    let stored = history.activities;
    let activities = if history.is_reusable {
        fetch_changes(&service, &stored, today, &all_fields)?
    } else {
        fetch_activities(&service, FIRST_DAY, today, &all_fields)?
    };

    let sorted = activities
        .values()
        .sorted_by_key(|activity| activity.day)
        .collect_vec();
    let content = json!({
        "complete_from": sorted.first().map(|activity| activity.day),
        "complete_to": today.pred_opt(),
        "fields": all_fields,
        "activities": sorted.iter().map(|activity| &activity.fields).collect_vec(),
    });
    let count_items = |text: &str| Ok(fetched::count_fetched_activities(text)?);
    let count = file.write_json(content, |text| {
        file.validate_item_count(text, "activity", count_items)
    })?;
    Ok(format!(
        "{count}: {}",
        describe_changes(&stored, &activities)
    ))
}

fn parse_history(text: &str, fields: &[&str]) -> Result<History> {
    let document: Value = serde_json::from_str(text)?;
    let activities = parse_activities(&document["activities"], fields)?;
    let is_reusable = !activities.is_empty() && document["fields"] == json!(fields);
    Ok(History {
        activities,
        is_reusable,
    })
}

fn fetch_activities(
    service: &Service,
    oldest: NaiveDate,
    today: NaiveDate,
    fields: &[&str],
) -> Result<ActivitiesById> {
    parse_activities(
        &request_list(service, "activities", oldest, today, fields)?,
        fields,
    )
}

/// Returns `stored`, with everything from the first changed day on replaced.
fn fetch_changes(
    service: &Service,
    stored: &ActivitiesById,
    today: NaiveDate,
    fields: &[&str],
) -> Result<ActivitiesById> {
    let index = fetch_activities(service, FIRST_DAY, today, INDEX_FIELDS)?;
    let oldest = find_first_changed_day(stored, &index)
        .unwrap_or(today)
        .min(today - RECENT_DAYS);
    let mut activities = stored.clone();
    activities.retain(|_, activity| activity.day < oldest);
    activities.extend(fetch_activities(service, oldest, today, fields)?);
    let is_complete = index.keys().all(|id| activities.contains_key(id));
    ensure!(
        is_complete,
        "intervals.icu left out activities that it lists"
    );
    Ok(activities)
}

/// Returns the first day with an activity that one side lacks, or whose index fields differ.
fn find_first_changed_day(stored: &ActivitiesById, index: &ActivitiesById) -> Option<NaiveDate> {
    let mut changed_days = Vec::new();
    for (id, activity) in stored.iter().chain(index) {
        let is_unchanged = match (stored.get(id), index.get(id)) {
            (Some(old), Some(new)) => INDEX_FIELDS
                .iter()
                .all(|&key| old.fields.get(key) == new.fields.get(key)),
            _ => false,
        };
        if !is_unchanged {
            changed_days.push(activity.day);
        }
    }
    changed_days.into_iter().min()
}

fn describe_changes(stored: &ActivitiesById, activities: &ActivitiesById) -> String {
    let changed_count = activities
        .iter()
        .filter(|(id, activity)| stored.get(*id) != Some(activity))
        .count();
    let deleted_count = stored
        .keys()
        .filter(|id| !activities.contains_key(*id))
        .count();
    let mut description = format!("{changed_count} new or changed, {deleted_count} deleted");
    let withheld_count = activities
        .values()
        .filter(|activity| !activity.fields.contains_key("type"))
        .count();
    if withheld_count > 0 {
        description += &format!(
            "; it withholds {} that came from Strava: add Strava's export, or connect your watch directly",
            format_count(withheld_count, "activity")
        );
    }
    description
}

fn parse_activities(list: &Value, keys: &[&str]) -> Result<ActivitiesById> {
    const ERROR: &str = "the response is not a list of activities, each with its id and date";
    let mut activities = ActivitiesById::new();
    for item in list.as_array().context(ERROR)? {
        ensure!(!item["id"].is_null(), ERROR);
        let day = parse_day(&item["start_date_local"]).context(ERROR)?;
        activities.insert(
            item["id"].to_string(),
            Activity {
                day,
                fields: select_fields(item, keys),
            },
        );
    }
    Ok(activities)
}

/// Ten years of wellness are one small response, so all of it is fetched each time.
fn update_wellness(session: &FetchSession, file: &FetchedFile) -> Result<String> {
    const ERROR: &str = "the response is not a list of days, each with its date";
    let list = request_list(
        &create_service(session)?,
        "wellness",
        FIRST_DAY,
        session.get_today(),
        WELLNESS_FIELDS,
    )?;
    let mut days = Vec::new();
    for item in list.as_array().context(ERROR)? {
        parse_day(&item["id"]).context(ERROR)?;
        let fields = select_fields(item, WELLNESS_FIELDS);
        if fields.values().any(Value::is_number) {
            days.push(fields);
        }
    }
    let count_items = |text: &str| Ok(fetched::count_fetched_readings(text, session.profile.zone)?);
    file.write_json(json!({ "wellness": days }), |text| {
        file.validate_item_count(text, "reading", count_items)
    })
}

fn select_fields(item: &Value, keys: &[&str]) -> Map<String, Value> {
    let mut fields = Map::new();
    for &key in keys {
        if !item[key].is_null() {
            fields.insert(key.to_owned(), item[key].clone());
        }
    }
    fields
}

/// Parses the ISO date at the start of a string.
fn parse_day(value: &Value) -> Option<NaiveDate> {
    value.as_str()?.get(..10)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn history_is_reusable_only_with_current_fields() {
        let is_reusable = |stored_fields: Value| {
            let activity = json!({"id": "i1", "start_date_local": "2025-05-01T07:00:00"});
            let text = json!({"fields": stored_fields, "activities": [activity]}).to_string();
            parse_history(&text, &["id", "icu_distance"])
                .unwrap()
                .is_reusable
        };
        assert!(is_reusable(json!(["id", "icu_distance"])));
        assert!(!is_reusable(json!(["id"])));
        assert!(!is_reusable(Value::Null));
    }
}
