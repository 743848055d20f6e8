//! A record for each activity, and for each wellness reading.

use anyhow::Result;
use dropbag_pack::Pack;
use dropbag_pack::activities::ACTIVITIES;
use dropbag_pack::wellness::WELLNESS;
use serde_json::json;

use crate::authoring::diff::record::Record;

pub fn list_activities(pack: &Pack) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for activity in pack.open_list(ACTIVITIES)?.iter() {
        let activity = activity?;
        let start = activity.start.to_local_time().format("%Y-%m-%d %H:%M");
        records.push(Record::new(start.to_string(), &activity)?.with_detail(activity.sport));
    }
    Ok(records)
}

pub fn list_wellness_readings(pack: &Pack) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for series in pack.read_record(WELLNESS)?.unwrap_or_default() {
        for reading in series.readings {
            let key = format!("{} {}", reading.get_day(), series.metric.get_name());
            let value = json!({"value": reading.get_value() as f32, "metric": series.metric, "source": series.source});
            records.push(Record::new(key, &value)?);
        }
    }
    Ok(records)
}
