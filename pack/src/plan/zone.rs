//! The time zone in which a calendar's local times are written.

use std::sync::Arc;

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use dropbag_values::dates::resolve_local_time;
use dropbag_values::time_zone::Tz;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Zone {
    Named(Tz),
    /// Defined by the calendar itself.
    Custom {
        initial_offset_seconds: i32,
        transitions: Transitions,
    },
}

/// A change of offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transition {
    /// Unix time.
    pub timestamp: i64,
    /// The new offset, east of UTC.
    pub offset_seconds: i32,
}

/// A zone's transitions in order, shared by all of its events.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Transition>", into = "Vec<Transition>")]
pub struct Transitions(Arc<Vec<Transition>>);

impl From<Vec<Transition>> for Transitions {
    fn from(transitions: Vec<Transition>) -> Self {
        Self(transitions.into())
    }
}

impl From<Transitions> for Vec<Transition> {
    fn from(transitions: Transitions) -> Self {
        Arc::unwrap_or_clone(transitions.0)
    }
}

impl Zone {
    pub const UTC: Self = Self::Named(Tz::UTC);

    pub fn to_local_time(&self, instant: DateTime<Utc>) -> NaiveDateTime {
        match self {
            Self::Named(zone) => instant.with_timezone(zone).naive_local(),
            Self::Custom {
                initial_offset_seconds,
                transitions: Transitions(transitions),
            } => {
                let past_count = transitions
                    .partition_point(|transition| transition.timestamp <= instant.timestamp());
                let offset_seconds = match transitions[..past_count].last() {
                    Some(transition) => transition.offset_seconds,
                    None => *initial_offset_seconds,
                };
                instant.naive_utc() + TimeDelta::seconds(offset_seconds.into())
            }
        }
    }

    /// Resolves repeated and skipped times as [`resolve_local_time`] does.
    pub fn to_instant(&self, local_time: NaiveDateTime) -> DateTime<Utc> {
        if let Self::Named(zone) = self {
            return resolve_local_time(zone, local_time).to_utc();
        }
        let day = TimeDelta::days(1);
        let by_old_offset = (local_time - self.get_offset_near(local_time - day)).and_utc();
        let by_new_offset = (local_time - self.get_offset_near(local_time + day)).and_utc();
        if self.to_local_time(by_old_offset) != local_time
            && self.to_local_time(by_new_offset) == local_time
        {
            return by_new_offset;
        }
        by_old_offset
    }

    fn get_offset_near(&self, time: NaiveDateTime) -> TimeDelta {
        self.to_local_time(time.and_utc()) - time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_transition(instant: &str, offset_hours: i32) -> Transition {
        let timestamp = instant.parse::<DateTime<Utc>>().unwrap().timestamp();
        Transition {
            timestamp,
            offset_seconds: offset_hours * 3600,
        }
    }

    #[test]
    fn custom_zone_resolves_local_times_like_named_zone() {
        let transitions = vec![
            create_transition("2027-03-14T08:00:00Z", -5),
            create_transition("2027-11-07T07:00:00Z", -6),
        ];
        let custom = Zone::Custom {
            initial_offset_seconds: -6 * 3600,
            transitions: transitions.into(),
        };
        let named = Zone::Named(Tz::parse("America/Chicago").unwrap());
        let new_year: NaiveDateTime = "2027-01-01T00:30:00".parse().unwrap();
        for hour in 0..365 * 24 {
            let local_time = new_year + TimeDelta::hours(hour);
            assert_eq!(
                custom.to_instant(local_time),
                named.to_instant(local_time),
                "{local_time}"
            );
        }
    }
}
