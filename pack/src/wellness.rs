//! Daily sleep, heart rate variability, resting heart rate and weight. No record here can hold other health data.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::container::Record;

pub const WELLNESS: Record<Vec<Series>> = Record::named("wellness");

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Metric {
    /// Seconds asleep, by the day of waking.
    Sleep,
    /// Milliseconds.
    Hrv(HrvMethod),
    /// Beats per minute.
    RestingHr,
    /// Kilograms.
    Weight,
}

/// Values of different methods are not comparable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HrvMethod {
    Rmssd,
    Sdnn,
    Unspecified,
}

/// The readings of one metric from one device or file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub metric: Metric,
    pub source: String,
    /// Sorted, at most one a day, and never empty.
    pub readings: Vec<Reading>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// An integer, because a request may decode thousands.
    epoch_day: i32,
    value: f32,
}

impl Reading {
    pub fn new(day: NaiveDate, value: f64) -> Self {
        Self {
            epoch_day: day.to_epoch_days(),
            value: value as f32,
        }
    }

    pub fn get_day(self) -> NaiveDate {
        NaiveDate::from_epoch_days(self.epoch_day).unwrap_or_default()
    }

    pub fn get_value(self) -> f64 {
        f64::from(self.value)
    }
}

impl Metric {
    /// Returns the name that the manifest and responses use.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Sleep => "sleep",
            Self::Hrv(_) => "hrv",
            Self::RestingHr => "resting_hr",
            Self::Weight => "weight",
        }
    }
}
