//! A record for each occurrence of a plan's event, and for each series that is not expanded.

use anyhow::Result;
use chrono::DateTime;
use dropbag_pack::Pack;
use dropbag_pack::plan::{ENTRIES, LONG_OCCURRENCES, SERIES, SHORT_OCCURRENCES};
use serde_json::json;

use crate::authoring::diff::record::Record;

pub fn list_events(pack: &Pack) -> Result<Vec<Record>> {
    let entries = pack.open_list(ENTRIES)?;
    let mut records = Vec::new();
    for section in [SHORT_OCCURRENCES, LONG_OCCURRENCES] {
        for occurrence in pack.open_list(section)?.iter() {
            let occurrence = occurrence?;
            let entry = entries.get(occurrence.entry_index)?;
            let days = occurrence.timing.get_days();
            let mut value = json!(entry);
            value["days"] = json!(days);
            if let Some(times) = occurrence.timing.times {
                value["start"] = json!(DateTime::from_timestamp_secs(times.start));
                value["end"] = json!(DateTime::from_timestamp_secs(times.end));
            }
            records.push(Record::new(entry.summary, &value)?.with_detail(days.start));
        }
    }
    for mut series in pack.read_record(SERIES)?.unwrap_or_default() {
        let entry = entries.get(std::mem::take(&mut series.entry_index))?;
        let mut value = json!(entry);
        value["series"] = json!(series);
        records.push(Record::new(entry.summary, &value)?.with_detail("series"));
    }
    Ok(records)
}
