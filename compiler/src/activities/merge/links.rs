//! Merges entries that are identical, share an id, or name each other's file.

use std::collections::hash_map::Entry as MapEntry;
use std::collections::{HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use super::cluster::Cluster;
use crate::activities::entry::Entry;
use crate::activities::start_time::StartTime;
use crate::diagnostic::Diagnostic;

/// An id that recurs further apart was renumbered, as in a file that a script wrote.
const MAX_ID_TIME_DIFFERENCE: TimeDelta = TimeDelta::days(2);

/// The fields that two entries of one file share if they are identical.
#[derive(PartialEq, Eq, Hash)]
struct IdentityKey {
    file: String,
    instant: DateTime<Utc>,
    sport: Sport,
    metres: Option<u64>,
    seconds: Option<u64>,
    /// Empty if the start has a time of day: an activity that is uploaded twice can get two titles.
    text: String,
    /// Likewise zero.
    row_hash: u64,
}

impl IdentityKey {
    fn new(entry: &Entry) -> Self {
        let mut text = String::new();
        let mut row_hash = 0;
        if !entry.start.has_time() {
            text = format!("{}\n{}", entry.title, entry.description);
            row_hash = entry.provenance.row_hash;
        }
        Self {
            file: entry.provenance.file.clone(),
            instant: entry.start.get_instant(),
            sport: entry.activity_type.sport,
            metres: entry
                .metrics
                .distance
                .map(|distance| distance.metres().round() as u64),
            seconds: entry
                .metrics
                .duration
                .map(|duration| duration.seconds().round() as u64),
            text,
            row_hash,
        }
    }
}

/// Warns of a repeat with no time of day, which could be a second activity.
pub fn remove_identical_entries(
    mut entries: Vec<Entry>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let mut keys = HashSet::new();
    entries.retain(|entry| {
        let is_new = keys.insert(IdentityKey::new(entry));
        if !is_new && let StartTime::Date(date) = entry.start {
            let problem = format!("a row of {date} repeats another, so it is counted once");
            let hint = "delete it, or tell the two activities apart by a time or a note";
            diagnostics.push(Diagnostic::warning(&entry.provenance.file, problem, hint));
        }
        is_new
    });
    entries
}

/// Puts entries that are linked explicitly into one cluster, and every other entry into its own.
pub fn cluster_linked_entries(entries: Vec<Entry>, zone: Tz) -> Vec<Cluster> {
    let mut group_indexes = group_by_external_id(&entries);
    let mut partial_indexes = HashSet::new();
    for link in find_recording_links(&entries) {
        group_indexes[link.recording_index] = group_indexes[link.row_index];
        if link.is_partial {
            partial_indexes.insert(link.recording_index);
        }
    }
    let mut groups = vec![Vec::new(); entries.len()];
    for (index, entry) in entries.into_iter().enumerate() {
        // The splits and ascent of one part would be taken for those of the whole activity.
        if !partial_indexes.contains(&index) {
            groups[group_indexes[index]].push(entry);
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
        .into_iter()
        .map(|group| Cluster::new(group, zone))
        .collect()
}

/// Returns, for each entry, the index of the first entry of another file with its id, or else its own index.
fn group_by_external_id(entries: &[Entry]) -> Vec<usize> {
    let mut group_indexes = (0..entries.len()).collect_vec();
    let mut first_index_by_id = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let Some(id) = &entry.provenance.external_id else {
            continue;
        };
        let first_index = match first_index_by_id.entry(id) {
            MapEntry::Occupied(slot) => *slot.get(),
            MapEntry::Vacant(slot) => *slot.insert(index),
        };
        let first = &entries[first_index];
        let time_difference = (first.start.get_instant() - entry.start.get_instant()).abs();
        if first.provenance.file != entry.provenance.file
            && time_difference <= MAX_ID_TIME_DIFFERENCE
        {
            group_indexes[index] = first_index;
        }
    }
    group_indexes
}

/// A recording that a list's row names.
struct RecordingLink {
    recording_index: usize,
    row_index: usize,
    /// The row names other recordings too.
    is_partial: bool,
}

fn find_recording_links(entries: &[Entry]) -> Vec<RecordingLink> {
    let mut recordings_by_name: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        if !entry.format.is_list() {
            recordings_by_name
                .entry(normalize_file_name(&entry.provenance.file))
                .or_default()
                .push(index);
        }
    }
    let mut links = Vec::new();
    for (row_index, row) in entries.iter().enumerate() {
        let paths = &row.provenance.recording_paths;
        let is_partial = !paths.iter().all_equal();
        for path in paths {
            // A name that several files share, or a file with several legs, is left to the comparison of times.
            if let Some(indexes) = recordings_by_name.get(&normalize_file_name(path))
                && (indexes.len() == 1 || is_partial)
            {
                for &recording_index in indexes {
                    links.push(RecordingLink {
                        recording_index,
                        row_index,
                        is_partial,
                    });
                }
            }
        }
    }
    links
}

/// Returns the last component of `path` in lower case, without `.gz`: users unpack and move recordings.
fn normalize_file_name(path: &str) -> String {
    let name = path
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or(path)
        .to_lowercase();
    name.trim_end_matches(".gz").to_owned()
}
