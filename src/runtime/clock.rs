//! The current time, which `--now` can fix.

use chrono::{DateTime, Datelike, Utc};
use dropbag_values::dates::YEARS;

#[derive(Clone, Copy)]
pub struct Clock {
    pub fixed_time: Option<DateTime<Utc>>,
}

impl Clock {
    pub fn get_time(self) -> DateTime<Utc> {
        self.fixed_time.unwrap_or_else(Utc::now)
    }
}

pub fn parse_time(text: &str) -> Result<DateTime<Utc>, &'static str> {
    match DateTime::parse_from_rfc3339(text) {
        Ok(time) if YEARS.contains(&time.year()) => Ok(time.to_utc()),
        _ => Err("write a time with its offset, like 2027-04-18T19:30:00-05:00"),
    }
}
