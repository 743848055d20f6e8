//! The start of an activity, with as much as its file states about it.

use chrono::{
    DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc,
};
use dropbag_pack::activities::Start;
use dropbag_values::ParseError;
use dropbag_values::dates::{self, YEARS};
use dropbag_values::time_zone::Tz;
use serde::{Deserialize, Serialize};

/// A device whose clock was never set counts from the Unix epoch or from the FIT epoch.
const EPOCH_TIMESTAMPS: [i64; 2] = [0, 631_065_600];
const EPOCH_TOLERANCE_SECONDS: i64 = 2 * 24 * 3600;

/// The seed's time zone supplies what a variant leaves out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum StartTime {
    Local(DateTime<FixedOffset>),
    Utc(DateTime<Utc>),
    WallClock(NaiveDateTime),
    /// A local date with no time of day.
    Date(NaiveDate),
}

impl StartTime {
    /// Takes the UTC offset from `wall_clock`, unless no time zone has that offset.
    pub fn from_instant(instant: DateTime<Utc>, wall_clock: Option<NaiveDateTime>) -> Self {
        if let Some(wall_clock) = wall_clock
            && let Some(offset) = round_to_zone_offset(wall_clock - instant.naive_utc(), 2)
        {
            return Self::Local(instant.with_timezone(&offset));
        }
        Self::Utc(instant)
    }

    /// Parses an ISO 8601 timestamp, with or without an offset.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        match text.parse::<DateTime<FixedOffset>>() {
            Ok(time) if time.offset().local_minus_utc() == 0 => Some(Self::Utc(time.to_utc())),
            Ok(time) => Some(Self::Local(time)),
            Err(_) => text.replacen(' ', "T", 1).parse().ok().map(Self::WallClock),
        }
    }

    /// Rejects a start that is absent, out of range or from a clock that was never set.
    pub fn validate(start: Option<Self>) -> Result<Self, ParseError> {
        let hint = "export it again, or remove it";
        let Some(start) = start.filter(|start| YEARS.contains(&start.get_instant().year())) else {
            return Err(ParseError::new("an activity has no start time", hint));
        };
        let instant = start.get_instant();
        let is_near = |epoch: &i64| (instant.timestamp() - epoch).abs() <= EPOCH_TOLERANCE_SECONDS;
        if start.has_time() && EPOCH_TIMESTAMPS.iter().any(is_near) {
            let problem = format!(
                "the date {} is from a device whose clock was not set",
                instant.date_naive()
            );
            return Err(ParseError::new(
                problem,
                "correct the date, or remove the activity",
            ));
        }
        Ok(start)
    }

    pub fn has_time(self) -> bool {
        !matches!(self, Self::Date(_))
    }

    /// Returns the instant, taking a time with no offset to be in UTC.
    pub fn get_instant(self) -> DateTime<Utc> {
        match self {
            Self::Local(time) => time.to_utc(),
            Self::Utc(time) => time,
            Self::WallClock(time) => time.and_utc(),
            Self::Date(date) => date.and_time(NaiveTime::MIN).and_utc(),
        }
    }

    /// Returns the instant and its offset. A date alone resolves to its midnight in `zone`.
    pub fn resolve(self, zone: Tz) -> Start {
        match self {
            Self::Local(time) => time.into(),
            Self::Utc(time) => time.with_timezone(&zone).into(),
            Self::WallClock(time) => dates::resolve_local_time(&zone, time).into(),
            Self::Date(date) => {
                dates::resolve_local_time(&zone, date.and_time(NaiveTime::MIN)).into()
            }
        }
    }
}

/// Returns the offset of a real time zone, if `difference` is within `tolerance_seconds` of one.
pub fn round_to_zone_offset(difference: TimeDelta, tolerance_seconds: i64) -> Option<FixedOffset> {
    const STEP_SECONDS: i64 = 15 * 60;
    let seconds = difference.num_seconds();
    let rounded = (seconds + STEP_SECONDS / 2).div_euclid(STEP_SECONDS) * STEP_SECONDS;
    if (rounded - seconds).abs() > tolerance_seconds || !(-12 * 3600..=14 * 3600).contains(&rounded)
    {
        return None;
    }
    FixedOffset::east_opt(rounded as i32)
}
