//! Times of day.

use chrono::{DateTime, Days, NaiveDateTime, NaiveTime, TimeZone};

use crate::error::ParseError;

/// Parses "07:00", "7:00:30", "7.30", "7h30", "19h", "19:30 Uhr", "7am", "5:30 p.m." or "noon".
pub fn parse_time(text: &str) -> Result<NaiveTime, ParseError> {
    let hint = r#"write it like "07:00" or "5:30 pm""#;
    parse_clock(text).ok_or_else(|| ParseError::invalid_value(text, "a time of day", hint))
}

fn parse_clock(text: &str) -> Option<NaiveTime> {
    let compact = text.to_lowercase().replace(char::is_whitespace, "");
    if matches!(compact.as_str(), "noon" | "12noon" | "midday") {
        return NaiveTime::from_hms_opt(12, 0, 0);
    }
    let compact = compact.trim_end_matches('.').replace(".m", "m");
    let clock = compact.trim_end_matches(char::is_alphabetic);
    let suffix = &compact[clock.len()..];

    let mut parts: Vec<u32> = Vec::new();
    for part in clock.split([':', '.', 'h']) {
        parts.push(part.parse().ok()?);
    }
    let (hour, minute, second) = match parts[..] {
        [hour] if !suffix.is_empty() => (hour, 0, 0),
        [hour, minute] => (hour, minute, 0),
        // A fourth part is a fraction of a second.
        [hour, minute, second] | [hour, minute, second, _] => (hour, minute, second),
        _ => return None,
    };
    let hour = match (suffix, hour) {
        ("" | "h" | "uhr" | "uur", _) => hour,
        ("am", 1..=12) => hour % 12,
        ("pm", 1..=12) => hour % 12 + 12,
        _ => return None,
    };
    NaiveTime::from_hms_opt(hour, minute, second)
}

/// Returns the instant at which clocks in `zone` show `time`. As in RFC 5545, a repeated time is
/// its first occurrence, and a skipped time keeps the offset from before the gap.
pub fn resolve_local_time<Z: TimeZone>(zone: &Z, time: NaiveDateTime) -> DateTime<Z> {
    if let Some(instant) = zone.from_local_datetime(&time).earliest() {
        return instant;
    }
    let day_before = zone.from_utc_datetime(&time.checked_sub_days(Days::new(1)).unwrap_or(time));
    let offset = day_before.naive_local() - day_before.naive_utc();
    zone.from_utc_datetime(&(time - offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_and_twenty_four_hour_clocks_agree() {
        for text in [
            "17:30",
            "5:30 PM",
            "5.30p.m.",
            "17h30",
            "17:30:00",
            "17.30 Uhr",
        ] {
            assert_eq!(parse_time(text).unwrap().to_string(), "17:30:00", "{text}");
        }
        assert_eq!(parse_time("12am"), Ok(NaiveTime::MIN));
        assert_eq!(parse_time("12 noon"), parse_time("12h"));
    }

    #[test]
    fn incomplete_or_impossible_times_are_rejected() {
        for text in ["7", "25:00", "13pm", "7 km"] {
            assert!(
                parse_time(text)
                    .unwrap_err()
                    .problem
                    .ends_with("a time of day"),
                "{text}"
            );
        }
    }

    #[test]
    fn skipped_time_moves_forward_and_repeated_time_is_the_first() {
        let zone = crate::time_zone::Tz::find("America/Chicago").unwrap();
        let resolve = |time: &str| resolve_local_time(&zone, time.parse().unwrap()).to_rfc3339();
        assert_eq!(resolve("2027-03-14T02:30:00"), "2027-03-14T03:30:00-05:00");
        assert_eq!(resolve("2027-11-07T01:30:00"), "2027-11-07T01:30:00-05:00");
    }
}
