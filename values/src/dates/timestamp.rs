//! A date with an optional time and UTC offset.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, TimeZone, Utc};

use super::date::parse_date_with_order;
use super::fields::DateOrder;
use super::time::{parse_time, resolve_local_time};
use crate::error::ParseError;

/// Chinese, Japanese and Korean put these before the time.
const MERIDIEM_PREFIXES: [(&str, &str); 6] = [
    ("上午", "am"),
    ("午前", "am"),
    ("오전", "am"),
    ("下午", "pm"),
    ("午後", "pm"),
    ("오후", "pm"),
];
/// Words between a date and its time.
const TIME_PREPOSITIONS: [&str; 6] = [" at", " @", " um", " om", " à", " kl."];

/// A date, with as much of a time as was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timestamp {
    pub date: NaiveDate,
    pub time: Option<NaiveTime>,
    pub offset: Option<FixedOffset>,
}

impl Timestamp {
    /// Parses a date, alone or with a time: "30/05/2027 7:15PM", "2027-05-30T07:15:00Z".
    pub fn parse(text: &str, order: Option<DateOrder>) -> Result<Self, ParseError> {
        Self::parse_with(text, |date| parse_date_with_order(date, order))
    }

    /// [`Timestamp::parse`], with the caller's parser for the date part.
    pub fn parse_with(
        text: &str,
        parse_date: impl FnOnce(&str) -> Result<NaiveDate, ParseError>,
    ) -> Result<Self, ParseError> {
        let (date, clock) = Self::split_date_and_time(text);
        let (date, meridiem) = split_meridiem_prefix(date);
        let date = parse_date(date)?;
        let Some(clock) = clock else {
            return Ok(Self {
                date,
                time: None,
                offset: None,
            });
        };
        let (clock, offset) = split_offset(clock);
        let time = parse_time(&format!("{clock}{meridiem}"))?;
        Ok(Self {
            date,
            time: Some(time),
            offset,
        })
    }

    /// Splits `text` before the hour of its first "h:mm".
    pub fn split_date_and_time(text: &str) -> (&str, Option<&str>) {
        let Some((head, _)) = text.split_once(':') else {
            return (text, None);
        };
        let date = head.trim_end_matches(|character: char| character.is_ascii_digit());
        let clock = &text[date.len()..];
        let mut date = date.strip_suffix('T').unwrap_or(date).trim_end();
        for preposition in TIME_PREPOSITIONS {
            date = date.trim_end_matches(preposition);
        }
        (date, Some(clock))
    }

    /// Returns the instant. `zone` applies if no offset was written, and `default_time` if no time.
    pub fn to_instant(self, zone: &impl TimeZone, default_time: NaiveTime) -> DateTime<Utc> {
        let local_time = self.date.and_time(self.time.unwrap_or(default_time));
        match self.offset {
            Some(offset) => resolve_local_time(&offset, local_time).to_utc(),
            None => resolve_local_time(zone, local_time).to_utc(),
        }
    }

    /// Returns the date and time on clocks in `zone`, with no offset.
    pub fn to_local(self, zone: &impl TimeZone) -> Self {
        if self.offset.is_none() {
            return self;
        }
        let local_time = self
            .to_instant(zone, NaiveTime::MIN)
            .with_timezone(zone)
            .naive_local();
        Self {
            date: local_time.date(),
            time: Some(local_time.time()),
            offset: None,
        }
    }
}

fn split_meridiem_prefix(date: &str) -> (&str, &'static str) {
    for (prefix, meridiem) in MERIDIEM_PREFIXES {
        if let Some(date) = date.strip_suffix(prefix) {
            return (date, meridiem);
        }
    }
    (date, "")
}

fn split_offset(clock: &str) -> (&str, Option<FixedOffset>) {
    for suffix in ["Z", "UTC", "GMT"] {
        if let Some(clock) = clock.strip_suffix(suffix) {
            return (clock, FixedOffset::east_opt(0));
        }
    }
    if let Some(index) = clock.find(['+', '-'])
        && let Ok(offset) = clock[index..].parse()
    {
        let clock = clock[..index]
            .trim_end_matches("UTC")
            .trim_end_matches("GMT");
        return (clock, Some(offset));
    }
    (clock, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_instant_agree() {
        let zone = FixedOffset::east_opt(2 * 3600).unwrap();
        for text in [
            "30/05/2027 7:15PM",
            "May 30, 2027 at 19:15",
            "2027-05-30T17:15:00Z",
            "2027-05-30 12:15:00 -0500",
            "2027年5月30日 下午7:15:00",
        ] {
            let timestamp = Timestamp::parse(text, None).unwrap();
            let instant = timestamp.to_instant(&zone, NaiveTime::MIN);
            assert_eq!(instant.to_rfc3339(), "2027-05-30T17:15:00+00:00", "{text}");
        }
    }

    #[test]
    fn offset_can_change_the_local_date() {
        let timestamp = Timestamp::parse("2027-05-31T02:00:00Z", None).unwrap();
        let local = timestamp.to_local(&FixedOffset::west_opt(5 * 3600).unwrap());
        assert_eq!(local, Timestamp::parse("2027-05-30 21:00", None).unwrap());
    }
}
