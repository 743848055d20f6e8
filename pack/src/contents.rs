//! What a pack holds and which files it came from.

use chrono::{DateTime, NaiveDate, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::container::{List, Record};

pub const SUMMARIES: Record<Vec<DirectorySummary>> = Record::named("summaries");
/// The names of the files whose content is in the pack, relative to the seed directory.
pub const SOURCES: List<String> = List::named("sources");
/// One for each directory that `fetch` should refresh daily.
pub const FETCH_TIMES: Record<Vec<FetchTime>> = Record::named("fetch_times");

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct FetchTime {
    pub directory: SeedDirectory,
    pub fetched_at: DateTime<Utc>,
}

/// A top-level directory of the seed, named as its variant is, in lower case.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumIter,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SeedDirectory {
    Books,
    Plan,
    Activities,
    Wellness,
    Races,
    Rides,
    Climate,
    Forecasts,
    Places,
    Tables,
}

/// What one directory contributed to the pack.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DirectorySummary {
    pub directory: SeedDirectory,
    /// In words: "3 books, 1204 passages".
    pub summary: String,
    /// Items and files that could not be read. Responses that they could affect say so.
    pub skipped: usize,
    /// The first and last day that the data covers, if it has dates and an end.
    pub first_day: Option<NaiveDate>,
    pub last_day: Option<NaiveDate>,
}

impl DirectorySummary {
    pub fn new(directory: SeedDirectory, summary: String) -> Self {
        Self {
            directory,
            summary,
            skipped: 0,
            first_day: None,
            last_day: None,
        }
    }
}
