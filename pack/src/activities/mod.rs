//! The records of activities. No record here can hold a position.

mod activity;
mod analysis;
mod coverage;
mod elevation;
mod metrics;

pub use self::activity::{Activity, RaceSource, Start, Venue, build_search_text};
pub use self::analysis::{
    ActivityDetails, AnalysisSummary, BestEffort, BestPower, DeviceSettings, HeartRateHistogram,
    Repeat, RepeatSet, RepeatSource, Split,
};
pub use self::coverage::{Coverage, DeclaredCoverage, MissingDataReason};
pub use self::elevation::{ElevationProfile, get_grade_factor};
pub use self::metrics::ActivityMetrics;
use crate::container::{List, Record};

/// Ordered by local date, then by instant.
pub const ACTIVITIES: List<Activity> = List::named("activities");
/// The details of the activity with the same index.
pub const DETAILS: List<ActivityDetails> = List::named("activities.details");
pub const COVERAGE: Record<Coverage> = Record::named("activities.coverage");
/// The log's highest heart rate that is not a sensor's spike.
pub const OBSERVED_MAX_HR: Record<u8> = Record::named("activities.max_hr");
