//! An activity as one file records it.

use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::units::{Distance, Elapsed};
use serde::{Deserialize, Serialize};

use super::activity_type::ActivityType;
use super::analysis::Analysis;
use super::start_time::StartTime;

/// Where two entries disagree on a metric, the earlier variant takes precedence: Garmin's JSON holds the athlete's
/// corrections, and a GPX file holds only positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SourceFormat {
    GarminJson,
    Fit,
    GarminCsv,
    AppleHealth,
    Polar,
    Tcx,
    Intervals,
    Strava,
    /// Any other table.
    Table,
    Gpx,
}

impl SourceFormat {
    /// Returns true for a list, in which the athlete can edit an activity's title and sport.
    pub fn is_list(self) -> bool {
        !matches!(self, Self::Fit | Self::Tcx | Self::Gpx)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The local start as the number YYYYMMDDhhmmss, raised where that is taken. It is assigned after merging.
    pub id: u64,
    /// After merging, the format that took precedence for `metrics`.
    pub format: SourceFormat,
    pub start: StartTime,
    pub activity_type: ActivityType,
    /// This and the four strings after it are empty if absent.
    pub title: String,
    pub description: String,
    pub private_note: String,
    pub gear: String,
    pub device: String,
    /// The source flags it as a race.
    pub is_race: bool,
    pub metrics: ActivityMetrics,
    pub elapsed: Option<Elapsed>,
    pub moving: Option<Elapsed>,
    pub laps: Vec<ActivityMetrics>,
    /// On a leg, the start of its multisport activity.
    pub multisport_start: Option<StartTime>,
    pub analysis: Option<Analysis>,
    pub provenance: Provenance,
}

/// What identifies an entry among the entries of other files. None of it is packed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The file's path in the seed, through any archives.
    pub file: String,
    /// The app that wrote the entry, in a file that collects the entries of several.
    pub app: String,
    /// The id that a service gave it, with the service's name: "garmin:1001".
    pub external_id: Option<String>,
    /// The recording that a list's row names, or the consecutive parts of it.
    pub recording_paths: Vec<String>,
    /// A hash of a table row's cells, which tells the way out from the way back on one day.
    pub row_hash: u64,
    /// If the file's unit system was assumed, the metrics in the other system.
    pub metrics_in_other_units: Option<ActivityMetrics>,
}

impl Entry {
    pub fn new(
        format: SourceFormat,
        start: StartTime,
        activity_type: ActivityType,
        metrics: impl Into<ActivityMetrics>,
    ) -> Self {
        Self {
            id: 0,
            format,
            start,
            activity_type,
            title: String::new(),
            description: String::new(),
            private_note: String::new(),
            gear: String::new(),
            device: String::new(),
            is_race: false,
            metrics: metrics.into(),
            elapsed: None,
            moving: None,
            laps: Vec::new(),
            multisport_start: None,
            analysis: None,
            provenance: Provenance::default(),
        }
    }
}

/// Unvalidated metrics in SI units.
#[derive(Debug, Clone, Copy, Default)]
pub struct RawMetrics {
    pub metres: Option<f64>,
    pub seconds: Option<f64>,
    pub average_hr: Option<f64>,
    pub max_hr: Option<f64>,
    pub ascent: Option<f64>,
    pub watts: Option<f64>,
}

impl From<RawMetrics> for ActivityMetrics {
    /// Drops values out of range: devices write zero, or a huge number, for what they did not measure.
    fn from(raw: RawMetrics) -> Self {
        Self {
            distance: check_range(raw.metres, 0.5, 1e7).map(Distance::from_metres),
            duration: validate_duration(raw.seconds),
            average_hr: validate_heart_rate(raw.average_hr),
            max_hr: validate_heart_rate(raw.max_hr),
            ascent: check_range(raw.ascent, 0.5, 1e5).map(Distance::from_metres),
            average_watts: check_range(raw.watts, 1.0, 3000.0).map(|watts| watts.round() as u16),
        }
    }
}

pub fn validate_duration(seconds: Option<f64>) -> Option<Elapsed> {
    check_range(seconds, 0.5, 4e6).map(Elapsed::from_seconds)
}

fn validate_heart_rate(bpm: Option<f64>) -> Option<u8> {
    Some(check_range(bpm, 20.0, 254.0)?.round() as u8)
}

fn check_range(value: Option<f64>, min: f64, max: f64) -> Option<f64> {
    value.filter(|value| (min..=max).contains(value))
}

/// Returns each metric of `metrics`, or else of `fallback`.
pub fn fill_missing_metrics(
    metrics: ActivityMetrics,
    fallback: ActivityMetrics,
) -> ActivityMetrics {
    ActivityMetrics {
        distance: metrics.distance.or(fallback.distance),
        duration: metrics.duration.or(fallback.duration),
        average_hr: metrics.average_hr.or(fallback.average_hr),
        max_hr: metrics.max_hr.or(fallback.max_hr),
        ascent: metrics.ascent.or(fallback.ascent),
        average_watts: metrics.average_watts.or(fallback.average_watts),
    }
}
