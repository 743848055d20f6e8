//! Estimates an outing's duration, and whether it ends after dark.

use chrono::{DateTime, FixedOffset};
use dropbag_pack::plan::Effort;
use dropbag_pack::rides::Ride;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Speed};

use crate::domain::weather::daylight::Daylight;

/// The bounds that are assumed for an unknown duration.
const MIN_DURATION: Elapsed = Elapsed::from_minutes(30.0);
const MAX_DURATION: Elapsed = Elapsed::from_hours(6.0);
const ROUNDING_MINUTES: f64 = 5.0;

/// Returns the stated duration, or else the time for the longest distance at the easiest group's speed.
pub fn estimate_duration(ride: &Ride) -> Option<Elapsed> {
    if ride.duration.is_some() {
        return ride.duration;
    }
    let speed = get_typical_speed(ride.sport, ride.efforts.first().copied())?;
    let minutes = speed.get_time_for(ride.distance?.max).minutes();
    Some(Elapsed::from_minutes(
        (minutes / ROUNDING_MINUTES).ceil() * ROUNDING_MINUTES,
    ))
}

/// Includes stops.
fn get_typical_speed(sport: Sport, effort: Option<Effort>) -> Option<Speed> {
    let kilometres_per_hour = match (sport, effort) {
        (Sport::Ride, Some(Effort::Easy)) => 18.0,
        (Sport::Ride, Some(Effort::Hard)) => 29.0,
        (Sport::Ride, _) => 23.0,
        (Sport::Run, Some(Effort::Hard)) => 11.0,
        (Sport::Run, _) => 9.0,
        (Sport::Walk, _) => 4.5,
        (Sport::Swim, _) => 2.2,
        _ => return None,
    };
    Some(Speed::per_hour(Distance::from_kilometres(
        kilometres_per_hour,
    )))
}

/// Returns `None` if `duration` is unknown and the result depends on it.
pub fn ends_after_dark(
    start: DateTime<FixedOffset>,
    duration: Option<Elapsed>,
    daylight: Daylight,
) -> Option<bool> {
    let earliest_end = start + duration.unwrap_or(MIN_DURATION).to_delta();
    let latest_end = start + duration.unwrap_or(MAX_DURATION).to_delta();
    let is_dark = is_after_sunset(earliest_end, daylight);
    (is_dark == is_after_sunset(latest_end, daylight)).then_some(is_dark)
}

fn is_after_sunset(time: DateTime<FixedOffset>, daylight: Daylight) -> bool {
    match daylight {
        Daylight::Between { sunset, .. } => time > sunset,
        _ => daylight.is_dark_at(time),
    }
}

#[cfg(test)]
mod tests {
    use dropbag_pack::plan::QuantityRange;

    use super::*;

    fn parse_time(clock_time: &str) -> DateTime<FixedOffset> {
        format!("2027-04-20T{clock_time}:00+00:00").parse().unwrap()
    }

    #[test]
    fn duration_uses_longest_distance_and_easiest_group() {
        let ride = Ride {
            efforts: vec![Effort::Easy, Effort::Hard],
            distance: Some(QuantityRange {
                min: Distance::from_kilometres(20.0),
                max: Distance::from_kilometres(37.0),
            }),
            ..Ride::new("Loop".to_owned(), Sport::Ride, Vec::new())
        };
        assert_eq!(estimate_duration(&ride), Some(Elapsed::from_minutes(125.0)));
    }

    #[test]
    fn unknown_duration_gives_result_only_if_both_bounds_agree() {
        let daylight = Daylight::Between {
            sunrise: parse_time("06:00"),
            sunset: parse_time("20:00"),
        };
        for (start, expected) in [
            ("09:00", Some(false)),
            ("18:00", None),
            ("19:45", Some(true)),
        ] {
            assert_eq!(
                ends_after_dark(parse_time(start), None, daylight),
                expected,
                "{start}"
            );
        }
    }
}
