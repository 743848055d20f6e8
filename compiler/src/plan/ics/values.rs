//! Parses a calendar's dates, times, durations and recurrence rules.

use std::fmt::Display;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use dropbag_pack::plan::{Length, Rule};
use dropbag_values::ParseError;
use dropbag_values::dates::YEARS;
use dropbag_values::text::quote_text;

use super::rule::{build_rule, count_max_daily_times};

/// Outlook starts its time zones' rules in this year.
const MIN_YEAR: i32 = 1601;
const MAX_EVENT_LENGTH: TimeDelta = TimeDelta::days(100 * 366);
const MAX_DAILY_OCCURRENCES: usize = 48;

/// A date or time as written, before any zone is applied.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TimeValue {
    Date(NaiveDate),
    Local(NaiveDateTime),
    Utc(NaiveDateTime),
}

impl TimeValue {
    /// Parses "20270530", "20270530T070000" or "20270530T120000Z", with any dashes and colons.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let compact = text.trim().to_ascii_uppercase().replace(['-', ':'], "");
        match Self::parse_compact(&compact) {
            Some(value) if value.to_naive().year() >= MIN_YEAR => Ok(value),
            _ => Err(ParseError::invalid_value(
                text,
                "a date or time",
                "write it like 20270530, 20270530T070000 or 20270530T120000Z",
            )),
        }
    }

    fn parse_compact(text: &str) -> Option<Self> {
        let digits = text.trim_end_matches('Z').split('.').next()?;
        let (date, time) = digits.split_at_checked(8)?;
        let date = NaiveDate::parse_from_str(date, "%Y%m%d").ok()?;
        if time.is_empty() {
            return Some(Self::Date(date));
        }
        let time = time.strip_prefix(['T', ' '])?;
        let format = if time.len() == 4 { "%H%M" } else { "%H%M%S" };
        let time = date.and_time(NaiveTime::parse_from_str(time, format).ok()?);
        Some(if text.ends_with('Z') {
            Self::Utc(time)
        } else {
            Self::Local(time)
        })
    }

    /// As [`Self::parse`], for the time of an event, which must be in [`YEARS`].
    pub fn parse_event_time(text: &str) -> Result<Self, ParseError> {
        let value = Self::parse(text)?;
        if !YEARS.contains(&value.to_naive().year()) {
            let hint = format!("use {} to {}", YEARS.start(), YEARS.end());
            return Err(ParseError::invalid_value(text, "in a supported year", hint));
        }
        Ok(value)
    }

    pub fn to_naive(self) -> NaiveDateTime {
        match self {
            Self::Date(date) => date.and_time(NaiveTime::MIN),
            Self::Local(time) | Self::Utc(time) => time,
        }
    }

    /// Returns the day of an all-day series that this names. Exchange writes its midnight in UTC,
    /// which east of Greenwich is the evening before.
    pub fn to_all_day_date(self) -> NaiveDate {
        let is_previous_evening =
            matches!(self, Self::Utc(time) if time.hour() > 12 && time.second() == 0);
        self.to_naive().date() + TimeDelta::days(is_previous_evening.into())
    }
}

/// Parses "PT1H15M" or "P2D". A negative duration counts as none.
pub fn parse_duration(text: &str) -> Result<Length, ParseError> {
    let uppercase = text.to_ascii_uppercase();
    match parse_unsigned_duration(uppercase.trim_start_matches(['+', '-'])) {
        Some(_) if text.starts_with('-') => Ok(Length::ZERO),
        Some(length) => Ok(length),
        None => Err(ParseError::invalid_value(
            text,
            "a duration of up to 100 years",
            "write it like PT1H15M or P2D",
        )),
    }
}

fn parse_unsigned_duration(text: &str) -> Option<Length> {
    let (mut days, mut seconds) = (0, 0);
    for part in text.strip_prefix('P')?.split_inclusive(char::is_alphabetic) {
        if part == "T" {
            continue;
        }
        let (digits, unit) = part.split_at_checked(part.len() - 1)?;
        let count = i64::from(digits.parse::<u32>().ok()?);
        match unit {
            "W" => days += count * 7,
            "D" => days += count,
            "H" => seconds += count * 3600,
            "M" if text.contains('T') => seconds += count * 60,
            "S" => seconds += count,
            _ => return None,
        }
        if days * 86_400 + seconds > MAX_EVENT_LENGTH.num_seconds() {
            return None;
        }
    }
    Some(Length::Timed { days, seconds })
}

/// A rule with its end. rrule rejects the ends that real calendars have, so they are applied here.
#[derive(Debug, Clone)]
pub struct Recurrence {
    pub rule: Rule,
    pub count: Option<usize>,
    pub until: Option<TimeValue>,
}

impl Recurrence {
    pub fn parse(text: &str, start: NaiveDateTime, is_all_day: bool) -> Result<Self, ParseError> {
        let compact = text.to_ascii_uppercase().replace([' ', '\\'], "");
        let (mut count, mut until) = (None, None);
        let mut rule_parts = Vec::new();
        for part in compact.trim_start_matches("RRULE:").split(';') {
            let part = part.trim_end_matches(',');
            match part.split_once('=') {
                None if part.is_empty() => {}
                Some((_, "") | ("RSCALE", "GREGORIAN")) => {}
                Some((key, _)) if key.starts_with("X-") => {}
                // RFC 5545, 3.3.10.
                Some(("BYHOUR" | "BYMINUTE" | "BYSECOND", _)) if is_all_day => {}
                Some(("UNTIL", value)) => until = Some(TimeValue::parse(value)?),
                Some(("COUNT", value)) => {
                    let signed_count: i64 =
                        value.parse().map_err(|_| build_rule_error(text, "COUNT"))?;
                    // Some calendars write -1 or 0 for no count.
                    count = usize::try_from(signed_count)
                        .ok()
                        .filter(|&count| count > 0);
                }
                _ => rule_parts.push(part),
            }
        }
        let parsed = rule_parts
            .join(";")
            .parse()
            .map_err(|error| build_rule_error(text, error))?;
        if count_max_daily_times(&parsed) > MAX_DAILY_OCCURRENCES {
            let problem = format!("it repeats over {MAX_DAILY_OCCURRENCES} times a day");
            return Err(ParseError::new(problem, "repeat it less often"));
        }
        let rule = build_rule(&parsed, start).map_err(|error| build_rule_error(text, error))?;
        until.take_if(|until| until.to_naive().year() > *YEARS.end());
        Ok(Self { rule, count, until })
    }
}

fn build_rule_error(text: &str, reason: impl Display) -> ParseError {
    let problem = format!("{} is not a recurrence rule ({reason})", quote_text(text));
    ParseError::new(problem, "write it like FREQ=WEEKLY;BYDAY=TU,TH;COUNT=10")
}
