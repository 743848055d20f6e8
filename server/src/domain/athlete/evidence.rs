//! The performances on which a prediction is based.

use chrono::NaiveDate;
use dropbag_pack::athlete::Finish;
use schemars::JsonSchema;
use serde::Serialize;

use super::spread::Spread;

const UNDATED_AGE_YEARS: f64 = 1.0;
const MAX_FRESH_AGE_YEARS: f64 = 2.0;

/// The kind of evidence, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceSource {
    SuppliedResult,
    ManifestResult,
    LoggedRace,
    Training,
    TypicalField,
}

#[derive(Debug, Clone, Copy)]
pub struct Evidence<'a> {
    pub finish: Finish,
    pub source: EvidenceSource,
    pub date: Option<NaiveDate>,
    /// The race's name or the activity's title.
    pub name: Option<&'a str>,
    pub activity_id: Option<u64>,
    /// The device that must be credited for the activity, or empty.
    pub credited_device: &'a str,
    /// `finish` is the fastest part of a longer activity.
    pub is_best_effort: bool,
}

/// One term of a prediction's weighted geometric mean.
#[derive(Debug, Clone, Copy)]
pub struct WeightedEvidence<'a> {
    pub evidence: Evidence<'a>,
    /// The weights of one sport's evidence sum to 1.
    pub weight: f64,
    /// Multiplies the evidence's time, to allow for its age or to limit an outlier.
    pub time_factor: f64,
    /// The spread on a flat road, if this were the only evidence.
    pub road_spread: Spread,
}

impl Evidence<'_> {
    pub fn new(finish: Finish, source: EvidenceSource, date: Option<NaiveDate>) -> Self {
        Self {
            finish,
            source,
            date,
            name: None,
            activity_id: None,
            credited_device: "",
            is_best_effort: false,
        }
    }

    pub fn get_age_years(&self, today: NaiveDate) -> f64 {
        match self.date {
            Some(date) => (today - date).num_days() as f64 / 365.0,
            None => UNDATED_AGE_YEARS,
        }
    }

    /// A stale result is used only if there is no other evidence.
    pub fn is_stale(&self, today: NaiveDate) -> bool {
        self.get_age_years(today) > MAX_FRESH_AGE_YEARS
    }
}
