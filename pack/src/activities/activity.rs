//! The record of one activity.

use std::borrow::Cow;

use chrono::{DateTime, FixedOffset, NaiveDate, Offset, TimeZone, Utc};
use dropbag_values::sport::Sport;
use dropbag_values::text::normalize_key;
use dropbag_values::units::{Elapsed, Speed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::analysis::AnalysisSummary;
use super::metrics::ActivityMetrics;

/// A text field that the source leaves out is empty.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Activity<'a> {
    /// The local start as the number `YYYYMMDDhhmmss`, raised where that is taken.
    pub id: u64,
    pub start: Start,
    /// False if the source gives only the date.
    pub has_start_time: bool,
    pub sport: Sport,
    pub venue: Option<Venue>,
    /// Assisted by a motor or a lift.
    pub is_assisted: bool,
    /// The distance is simulated.
    pub is_virtual: bool,
    pub race: Option<RaceSource>,
    #[serde(borrow)]
    pub title: Cow<'a, str>,
    #[serde(borrow)]
    pub description: Cow<'a, str>,
    #[serde(borrow)]
    pub private_note: Cow<'a, str>,
    /// The title, description and private note, through [`build_search_text`].
    #[serde(borrow)]
    pub search_text: Cow<'a, str>,
    #[serde(borrow)]
    pub gear: Cow<'a, str>,
    /// The Garmin device to credit, for data that came through intervals.icu.
    #[serde(borrow)]
    pub credited_device: Cow<'a, str>,
    pub metrics: ActivityMetrics,
    /// From start to finish, including pauses.
    pub elapsed: Option<Elapsed>,
    /// Time in motion. In a pool, it excludes the rests.
    pub moving: Option<Elapsed>,
    /// On each leg and transition of a multisport activity, the start of the first leg.
    pub multisport_start: Option<Start>,
    pub lap_count: u32,
    pub analysis: AnalysisSummary,
}

impl Activity<'_> {
    /// Returns an activity with no id, text or figures.
    pub fn new(start: Start, sport: Sport) -> Self {
        Self {
            id: 0,
            start,
            has_start_time: true,
            sport,
            venue: None,
            is_assisted: false,
            is_virtual: false,
            race: None,
            title: Cow::default(),
            description: Cow::default(),
            private_note: Cow::default(),
            search_text: Cow::default(),
            gear: Cow::default(),
            credited_device: Cow::default(),
            metrics: ActivityMetrics::default(),
            elapsed: None,
            moving: None,
            multisport_start: None,
            lap_count: 0,
            analysis: AnalysisSummary::default(),
        }
    }

    /// Returns the local date of the start.
    pub fn get_date(&self) -> NaiveDate {
        self.start.get_date()
    }

    pub fn is_race(&self) -> bool {
        self.race.is_some()
    }

    /// Returns true if the athlete covered a measured distance unaided, so that its time is
    /// evidence of performance. Treadmills and trainers only estimate distance.
    pub fn has_comparable_speed(&self) -> bool {
        !self.is_assisted && !self.is_virtual && self.venue != Some(Venue::Indoor)
    }

    /// Returns the time that pace is computed from: timer time, less the rests of a swim.
    pub fn get_pace_duration(&self) -> Option<Elapsed> {
        if self.sport == Sport::Swim && self.moving.is_some() {
            return self.moving;
        }
        self.metrics.duration
    }

    pub fn get_speed(&self) -> Option<Speed> {
        Speed::from_distance_and_time(self.metrics.distance?, self.get_pace_duration()?)
    }
}

/// Returns the words of `text` in lower-case ASCII, with `_` before and after each.
pub fn build_search_text(text: &str) -> String {
    format!("_{}_", normalize_key(text))
}

/// How an activity is known to be a race.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RaceSource {
    /// The athlete marked it in the source.
    Flagged,
    /// From its title, distance and effort.
    Inferred,
}

/// Where a sport was done, if that changes what its pace means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Venue {
    Indoor,
    Trail,
    Track,
    Pool,
    OpenWater,
}

/// An instant and its local UTC offset, as integers because one query may decode thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Start {
    timestamp: i64,
    offset_seconds: i32,
}

impl Start {
    pub fn timestamp(self) -> i64 {
        self.timestamp
    }

    pub fn to_local_time(self) -> DateTime<FixedOffset> {
        let offset = FixedOffset::east_opt(self.offset_seconds).unwrap_or(Utc.fix());
        let instant = DateTime::from_timestamp_secs(self.timestamp).unwrap_or_default();
        instant.with_timezone(&offset)
    }

    pub fn get_date(self) -> NaiveDate {
        let local_seconds = self.timestamp + i64::from(self.offset_seconds);
        let epoch_days = local_seconds.div_euclid(24 * 60 * 60);
        NaiveDate::from_epoch_days(epoch_days as i32).unwrap_or_default()
    }
}

impl<Z: TimeZone> From<DateTime<Z>> for Start {
    fn from(time: DateTime<Z>) -> Self {
        Self {
            timestamp: time.timestamp(),
            offset_seconds: time.offset().fix().local_minus_utc(),
        }
    }
}
