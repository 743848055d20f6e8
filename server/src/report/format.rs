//! Formats dates and times for people, where responses use ISO 8601.

use chrono::{Datelike, NaiveDate};
use dropbag_values::dates::DateRange;
use dropbag_values::units::Elapsed;

/// "4 Jan".
pub fn format_short_date(date: NaiveDate) -> String {
    date.format("%-d %b").to_string()
}

/// "Mon 4 Jan 2027".
pub fn format_long_date(date: NaiveDate) -> String {
    date.format("%a %-d %b %Y").to_string()
}

/// "4–10 Jan 2027", or "28 Dec 2026 – 3 Jan 2027".
pub fn format_date_range(DateRange { start, end }: DateRange) -> String {
    if start == end {
        return format_long_date(start);
    }
    let start_format = if start.year() != end.year() {
        "%-d %b %Y – "
    } else if start.month() != end.month() {
        "%-d %b – "
    } else {
        "%-d–"
    };
    format!("{}{}", start.format(start_format), end.format("%-d %b %Y"))
}

/// "48:36" or "1:02:20", as a stopwatch shows it.
pub fn format_stopwatch(duration: Elapsed) -> String {
    let text = duration.to_string();
    match text.strip_prefix("0:") {
        Some(minutes) => minutes.strip_prefix('0').unwrap_or(minutes).to_owned(),
        None => text,
    }
}

/// "45 min", "3 h" or "3 h 05 min".
pub fn format_hours_minutes(duration: Elapsed) -> String {
    let minute_count = duration.minutes().round() as u64;
    match (minute_count / 60, minute_count % 60) {
        (0, minutes) => format!("{minutes} min"),
        (hours, 0) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes:02} min"),
    }
}

/// Capitalizes one of dropbag's own words, such as a sport. A user's text is never changed.
pub fn capitalize_word(word: &str) -> String {
    let mut characters = word.chars();
    let initial = characters.next().into_iter().flat_map(char::to_uppercase);
    initial.chain(characters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn date_range_repeats_neither_month_nor_year() {
        for (start, expected) in [
            ("2027-02-01", "1–7 Feb 2027"),
            ("2027-01-25", "25 Jan – 7 Feb 2027"),
            ("2026-12-28", "28 Dec 2026 – 7 Feb 2027"),
        ] {
            let range = DateRange {
                start: start.parse().unwrap(),
                end: "2027-02-07".parse().unwrap(),
            };
            assert_eq!(format_date_range(range), expected);
        }
    }

    #[test]
    fn durations_omit_zero_hours() {
        let durations = [45.0, 305.0, 3740.0].map(Elapsed::from_seconds);
        assert_eq!(durations.map(format_stopwatch), ["0:45", "5:05", "1:02:20"]);
        assert_eq!(
            durations.map(format_hours_minutes),
            ["1 min", "5 min", "1 h 02 min"]
        );
    }
}
