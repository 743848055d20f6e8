//! The entries that are known to record one activity.

use chrono::NaiveDate;
use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;

use crate::activities::entry::{Entry, SourceFormat};
use crate::activities::start_time::{StartTime, round_to_zone_offset};

/// How many clusters are compared with each one. It bounds the work on a file whose rows all start at once.
pub const MAX_CANDIDATE_COUNT: usize = 24;

pub struct Cluster {
    /// Never empty, and sorted by the precedence of their metrics.
    pub entries: Vec<Entry>,
    pub start: StartTime,
    pub day: NaiveDate,
    pub start_timestamp: i64,
    pub end_timestamp: i64,
}

impl Cluster {
    /// `entries` must not be empty.
    pub fn new(mut entries: Vec<Entry>, zone: Tz) -> Self {
        entries.sort_by_key(get_precedence);
        let start = select_start(&entries);
        let resolved = start.resolve(zone);
        let durations = entries
            .iter()
            .flat_map(|entry| [entry.elapsed, entry.metrics.duration])
            .flatten();
        let seconds = durations
            .map(|duration| duration.seconds() as i64)
            .max()
            .unwrap_or(0);
        Self {
            entries,
            start,
            day: resolved.get_date(),
            start_timestamp: resolved.timestamp(),
            end_timestamp: resolved.timestamp() + seconds,
        }
    }

    pub fn merge_cluster(&mut self, other: Self, zone: Tz) {
        let mut entries = std::mem::take(&mut self.entries);
        entries.extend(other.entries);
        *self = Self::new(entries, zone);
    }

    /// Returns the entry whose metrics take precedence.
    pub fn get_primary(&self) -> &Entry {
        &self.entries[0]
    }

    pub fn get_metrics(&self) -> ActivityMetrics {
        self.get_primary().metrics
    }

    /// Returns the entries by the precedence of their labels: lists first, since the athlete edits those.
    pub fn iter_lists_first(&self) -> impl Iterator<Item = &Entry> + Clone {
        let lists = self.entries.iter().filter(|entry| entry.format.is_list());
        lists.chain(self.entries.iter().filter(|entry| !entry.format.is_list()))
    }

    /// Returns the first entry that names a sport, or else the primary one.
    pub fn get_sport_source(&self) -> &Entry {
        let source = self
            .iter_lists_first()
            .find(|entry| entry.activity_type.sport != Sport::Other);
        source.unwrap_or(self.get_primary())
    }

    pub fn get_sport(&self) -> Sport {
        self.get_sport_source().activity_type.sport
    }

    pub fn get_length_seconds(&self) -> i64 {
        self.end_timestamp - self.start_timestamp
    }

    pub fn has_time(&self) -> bool {
        self.start.has_time()
    }

    pub fn has_format(&self, format: SourceFormat) -> bool {
        self.entries.iter().any(|entry| entry.format == format)
    }

    /// Returns true for a triathlon or duathlon that is recorded as one entry.
    pub fn is_whole_multisport(&self) -> bool {
        !self.get_sport().get_legs().is_empty()
    }

    /// Returns true if one file has an entry in both clusters, which shows that they are two activities.
    pub fn shares_file_with(&self, other: &Self) -> bool {
        for ours in self.entries.iter().map(|entry| &entry.provenance) {
            for theirs in other.entries.iter().map(|entry| &entry.provenance) {
                if ours.file == theirs.file && ours.app == theirs.app {
                    return true;
                }
            }
        }
        false
    }
}

/// Within one format, the shorter row is the trimmed one, and the shorter recording is the truncated one.
fn get_precedence(entry: &Entry) -> (SourceFormat, i64) {
    let Some(duration) = entry.metrics.duration else {
        return (entry.format, i64::MAX);
    };
    let seconds = duration.seconds() as i64;
    (
        entry.format,
        if entry.format.is_list() {
            seconds
        } else {
            -seconds
        },
    )
}

/// Returns the most specific start of `entries`.
fn select_start(entries: &[Entry]) -> StartTime {
    let mut instant = None;
    let mut wall_clock = None;
    for entry in entries {
        match entry.start {
            StartTime::Local(_) => return entry.start,
            StartTime::Utc(time) => instant = instant.or(Some(time)),
            StartTime::WallClock(time) => wall_clock = wall_clock.or(Some(time)),
            StartTime::Date(_) => {}
        }
    }
    match (instant, wall_clock) {
        (Some(instant), Some(wall_clock)) => {
            match round_to_zone_offset(wall_clock - instant.naive_utc(), 60) {
                Some(offset) => StartTime::Local(instant.with_timezone(&offset)),
                None => StartTime::Utc(instant),
            }
        }
        (Some(instant), None) => StartTime::Utc(instant),
        (None, Some(wall_clock)) => StartTime::WallClock(wall_clock),
        (None, None) => entries[0].start,
    }
}

/// Returns the relative difference of the two distances, if both are known.
pub fn compare_distances(first: ActivityMetrics, second: ActivityMetrics) -> Option<f64> {
    Some((first.distance? / second.distance? - 1.0).abs())
}

/// Returns the relative difference of the two durations, if both are known.
pub fn compare_durations(first: ActivityMetrics, second: ActivityMetrics) -> Option<f64> {
    Some((first.duration? / second.duration? - 1.0).abs())
}
