//! One measurement, as a reader yields it.

use chrono::{Datelike, NaiveDate};
use dropbag_pack::wellness::Metric;
use dropbag_values::dates::YEARS;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub metric: Metric,
    /// The device or service, as responses name it.
    pub source: String,
    pub day: NaiveDate,
    /// In the unit of `metric`.
    pub value: f64,
}

impl Sample {
    /// Returns `None` if `value` is impossible: devices write zero for what they did not measure.
    pub fn new(metric: Metric, source: &str, day: NaiveDate, value: f64) -> Option<Self> {
        let possible_values = match metric {
            Metric::Sleep => 600.0..=24.0 * 3600.0,
            Metric::Hrv(_) => 1.0..=400.0,
            Metric::RestingHr => 20.0..=150.0,
            Metric::Weight => 20.0..=350.0,
        };
        if !possible_values.contains(&value) || !YEARS.contains(&day.year()) {
            return None;
        }
        Some(Self {
            metric,
            source: source.to_owned(),
            day,
            value,
        })
    }
}
