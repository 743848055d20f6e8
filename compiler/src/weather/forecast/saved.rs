//! The contents of one forecast file.

use chrono::{DateTime, FixedOffset};
use dropbag_pack::places::Site;
use dropbag_pack::weather::Credit;
use serde_json::Value;

use super::periods::HourSeries;

pub struct SavedForecast {
    pub credit: Credit,
    pub site: Site,
    /// Unix seconds.
    pub issued: i64,
    pub is_fallback: bool,
    pub series: Vec<HourSeries>,
}

pub fn parse_timestamp(value: &Value) -> Option<DateTime<FixedOffset>> {
    DateTime::parse_from_rfc3339(value.as_str()?).ok()
}
