//! The part of the plan that one file holds, whatever its format.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use dropbag_pack::plan::{Entry, Series, Timing};
use dropbag_values::text::{clean_line, clean_text};

use super::redaction::redact_secrets;
use super::workout::{WorkoutText, parse_workout};

#[derive(Default)]
pub struct FilePlan {
    /// An occurrence or series whose entry is absent does not take place.
    pub entries: BTreeMap<usize, Entry<'static>>,
    pub occurrences: Vec<FileOccurrence>,
    /// Each `entry_index` is a key of `entries`.
    pub series: Vec<Series>,
    pub versions: Vec<EventVersion>,
    /// How many items could not be read.
    pub skipped_count: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileOccurrence {
    pub timing: Timing,
    pub entry_key: usize,
}

/// A calendar's event with its edits, as one file has it.
#[derive(Debug, Clone)]
pub struct EventVersion {
    pub uid: String,
    pub revision: Revision,
    /// DTSTAMP, which most programs set to the time of the export.
    pub exported_at: String,
    pub start: NaiveDate,
    pub entry_keys: Vec<usize>,
}

/// Later revisions are greater.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision {
    pub sequence: i64,
    pub last_modified: String,
}

impl FilePlan {
    /// Returns the listed occurrences that take place.
    pub fn iter_events(&self) -> impl Iterator<Item = (Timing, &Entry<'static>)> {
        self.occurrences.iter().filter_map(|occurrence| {
            Some((occurrence.timing, self.entries.get(&occurrence.entry_key)?))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.iter_events().next().is_none()
            && self
                .series
                .iter()
                .all(|series| !self.entries.contains_key(&series.entry_index))
    }
}

/// Parses an event's text, and prepares it for the pack.
pub fn build_entry(text: WorkoutText, location: &str) -> Entry<'static> {
    let title = redact_secrets(&clean_text(text.title));
    let description = redact_secrets(clean_text(text.description).trim());
    Entry {
        workout: parse_workout(WorkoutText {
            title: &title,
            description: &description,
            ..text
        }),
        summary: clean_line(&title).into(),
        description: description.into(),
        location: redact_secrets(&clean_line(location)).into(),
    }
}
