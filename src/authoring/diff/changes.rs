//! Pairs the records of two packs, and finds what changed.

use std::collections::{BTreeMap, HashMap, VecDeque};

use serde::Serialize;
use serde_json::Value;

use super::record::Record;
use crate::runtime::json_diff::{Comparison, Difference, find_differences};

#[derive(Debug, Serialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum Change {
    Added {
        record: String,
        new: Value,
    },
    Removed {
        record: String,
        old: Value,
    },
    Changed {
        record: String,
        fields: Vec<Difference>,
    },
}

/// Returns the changes, sorted by key.
pub fn find_changes(
    old_records: &[Record],
    new_records: &[Record],
) -> serde_json::Result<Vec<Change>> {
    let mut groups: BTreeMap<&str, [VecDeque<&Record>; 2]> = BTreeMap::new();
    for record in subtract_records(old_records, new_records) {
        groups.entry(&record.key).or_default()[0].push_back(record);
    }
    for record in subtract_records(new_records, old_records) {
        groups.entry(&record.key).or_default()[1].push_back(record);
    }

    let mut changes = Vec::new();
    for [mut old_group, mut new_group] in groups.into_values() {
        while let Some(change) = describe_change(old_group.pop_front(), new_group.pop_front())? {
            changes.push(change);
        }
    }
    Ok(changes)
}

/// Returns `records` without one equal record for each of `others`.
fn subtract_records<'a>(records: &'a [Record], others: &[Record]) -> Vec<&'a Record> {
    let mut unmatched_counts: HashMap<(&str, &str), usize> = HashMap::new();
    for other in others {
        *unmatched_counts
            .entry((&other.key, &other.json))
            .or_default() += 1;
    }
    let mut remaining = Vec::new();
    for record in records {
        match unmatched_counts.get_mut(&(record.key.as_str(), record.json.as_str())) {
            Some(count) if *count > 0 => *count -= 1,
            _ => remaining.push(record),
        }
    }
    remaining
}

fn describe_change(
    old: Option<&Record>,
    new: Option<&Record>,
) -> serde_json::Result<Option<Change>> {
    let change = match (old, new) {
        (None, None) => return Ok(None),
        (None, Some(new)) => Change::Added {
            record: new.label.clone(),
            new: new.json.parse()?,
        },
        (Some(old), None) => Change::Removed {
            record: old.label.clone(),
            old: old.json.parse()?,
        },
        (Some(old), Some(new)) => {
            let fields =
                find_differences(&old.json.parse()?, &new.json.parse()?, Comparison::Exact);
            Change::Changed {
                record: new.label.clone(),
                fields,
            }
        }
    };
    Ok(Some(change))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn build_records(rounds: &[(&str, u32)]) -> Vec<Record> {
        let mut records = Vec::new();
        for (name, day) in rounds {
            let json = json!({"day": day}).to_string();
            records.push(Record {
                key: (*name).to_owned(),
                label: (*name).to_owned(),
                json,
            });
        }
        records
    }

    #[test]
    fn only_the_edited_round_of_a_series_is_reported() {
        let old = build_records(&[("Series", 1), ("Series", 8), ("Series", 15), ("Dash", 2)]);
        let new = build_records(&[("Series", 8), ("Series", 15), ("Series", 22), ("Relay", 3)]);
        let expected = json!([
            {"change": "removed", "record": "Dash", "old": {"day": 2}},
            {"change": "added", "record": "Relay", "new": {"day": 3}},
            {"change": "changed", "record": "Series", "fields": [{"path": "day", "old": 1, "new": 22}]},
        ]);
        assert_eq!(json!(find_changes(&old, &new).unwrap()), expected);
    }
}
