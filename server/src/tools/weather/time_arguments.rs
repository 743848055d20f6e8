//! Parses the `date` and `time` arguments of `get_weather`: "tomorrow morning", "saturday 7am", or a timestamp.

use chrono::{DateTime, NaiveDate, NaiveTime, SubsecRound, TimeDelta, Timelike};
use dropbag_values::dates::{parse_date, parse_time, resolve_local_time};
use dropbag_values::relative_dates::{Direction, parse_date_phrase};
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Elapsed;
use dropbag_values::{ParseError, text};
use itertools::Itertools;

const DEFAULT_DURATION: Elapsed = Elapsed::from_hours(1.0);
const DAYTIME: HourRange = HourRange { start: 8, end: 18 };
const MORNING: HourRange = HourRange { start: 7, end: 11 };
const AFTERNOON: HourRange = HourRange { start: 13, end: 17 };
const EVENING: HourRange = HourRange { start: 17, end: 21 };

#[derive(Debug)]
pub struct Period {
    pub start: DateTime<Tz>,
    pub duration: Elapsed,
}

/// Hours of the local clock.
#[derive(Debug, Clone, Copy, PartialEq)]
struct HourRange {
    start: i64,
    end: i64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum TimeOfDay {
    Exact(NaiveTime),
    Range(HourRange),
}

#[derive(Debug, PartialEq)]
struct SplitPhrase {
    date_words: String,
    time_of_day: Option<TimeOfDay>,
}

/// `now` is in the time zone of the place, whose date may differ from the date at home.
pub fn parse_period(
    date: Option<&str>,
    time: Option<&str>,
    now: DateTime<Tz>,
) -> Result<Period, ParseError> {
    let zone = now.timezone();
    let today = now.date_naive();
    if let Some(Ok(timestamp)) = time.or(date).map(DateTime::parse_from_rfc3339) {
        // This rejects a year outside the supported range.
        parse_date(&timestamp.date_naive().to_string())?;
        return Ok(Period {
            start: timestamp.with_timezone(&zone),
            duration: DEFAULT_DURATION,
        });
    }

    let SplitPhrase {
        date_words,
        time_of_day,
    } = merge_phrases(date, time, today)?;
    let current_minute = now.trunc_subsecs(0) - TimeDelta::seconds(now.second().into());
    let date = resolve_date(&date_words, today)?;
    Ok(match time_of_day {
        Some(TimeOfDay::Exact(time)) => Period {
            start: resolve_local_time(&zone, date.and_time(time)),
            duration: DEFAULT_DURATION,
        },
        Some(TimeOfDay::Range(hours)) => get_remaining_period(date, hours, current_minute),
        None if matches!(date_words.as_str(), "" | "now") => Period {
            start: current_minute,
            duration: DEFAULT_DURATION,
        },
        None => get_remaining_period(date, DAYTIME, current_minute),
    })
}

/// Either argument can name the date and the time of day.
fn merge_phrases(
    date: Option<&str>,
    time: Option<&str>,
    today: NaiveDate,
) -> Result<SplitPhrase, ParseError> {
    let mut merged = split_phrase(date.unwrap_or_default());
    let Some(time) = time else {
        return Ok(merged);
    };
    let time_phrase = split_phrase(time);
    let is_date_only =
        merged.date_words.is_empty() && parse_date_phrase(time, today, Direction::Future).is_ok();
    if time_phrase.time_of_day.is_none() && !is_date_only && text::normalize_key(time) != "now" {
        merged.time_of_day = Some(TimeOfDay::Exact(parse_time(time)?));
        return Ok(merged);
    }
    if merged.date_words.is_empty() {
        merged.date_words = time_phrase.date_words;
    }
    merged.time_of_day = time_phrase.time_of_day.or(merged.time_of_day);
    Ok(merged)
}

/// Returns the first date of the phrase's range, or `today` if the range is under way.
fn resolve_date(date_words: &str, today: NaiveDate) -> Result<NaiveDate, ParseError> {
    if date_words.is_empty() {
        return Ok(today);
    }
    let range = parse_date_phrase(date_words, today, Direction::Future)?;
    Ok(if range.contains(today) {
        today
    } else {
        range.start
    })
}

/// Separates a trailing time of day from the words that name the date.
fn split_phrase(phrase: &str) -> SplitPhrase {
    let normalized = match phrase.split_once('T') {
        Some((date, time)) if date.parse::<NaiveDate>().is_ok() => format!("{date} {time}"),
        _ => phrase.to_lowercase(),
    };
    let words = normalized
        .split_whitespace()
        .filter(|word| *word != "at")
        .collect_vec();
    let whole_phrase = words.join(" ");
    // "13.05.27" is a date, although it could be a time.
    if parse_date(&whole_phrase).is_err() {
        for date_word_count in words.len().saturating_sub(2)..words.len() {
            let (date_words, time_words) = words.split_at(date_word_count);
            if let Some(time_of_day) = parse_time_of_day(time_words) {
                return SplitPhrase {
                    date_words: date_words.join(" "),
                    time_of_day: Some(time_of_day),
                };
            }
        }
    }
    SplitPhrase {
        date_words: whole_phrase,
        time_of_day: None,
    }
}

fn parse_time_of_day(words: &[&str]) -> Option<TimeOfDay> {
    match words {
        ["morning"] | ["this", "morning"] => Some(TimeOfDay::Range(MORNING)),
        ["afternoon"] | ["this", "afternoon"] => Some(TimeOfDay::Range(AFTERNOON)),
        ["evening" | "night" | "tonight"] | ["this", "evening"] => Some(TimeOfDay::Range(EVENING)),
        // `parse_time` ignores spaces, so "May 1 7am" must not reach it as "1 7am".
        [_] | [_, "am" | "pm" | "a.m." | "p.m."] => {
            parse_time(&words.concat()).ok().map(TimeOfDay::Exact)
        }
        _ => None,
    }
}

/// Today's hours are cut to those still ahead. Late in the day, "today" and "tonight" mean the next hour.
fn get_remaining_period(date: NaiveDate, hours: HourRange, now: DateTime<Tz>) -> Period {
    let midnight = date.and_time(NaiveTime::MIN);
    let mut start = resolve_local_time(&now.timezone(), midnight + TimeDelta::hours(hours.start));
    let end = resolve_local_time(&now.timezone(), midnight + TimeDelta::hours(hours.end));
    if date == now.date_naive() && (now < end || hours.end >= DAYTIME.end) {
        start = start.max(now);
    }
    let duration = (end - start).max(DEFAULT_DURATION.to_delta());
    Period {
        start,
        duration: Elapsed::from_seconds(duration.as_seconds_f64()),
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn get_sunday_morning() -> DateTime<Tz> {
        Tz::UTC.with_ymd_and_hms(2027, 5, 2, 9, 15, 30).unwrap()
    }

    fn format_period(date: Option<&str>, time: Option<&str>) -> String {
        let period = parse_period(date, time, get_sunday_morning()).unwrap();
        format!(
            "{} for {}",
            period.start.format("%m-%d %H:%M:%S"),
            period.duration
        )
    }

    #[test]
    fn date_argument_can_end_in_time() {
        for (date, expected) in [
            ("Saturday at 7 am", "05-08 07:00:00 for 1:00:00"),
            ("June 1 2027 7am", "06-01 07:00:00 for 1:00:00"),
            ("2027-05-30T17:30", "05-30 17:30:00 for 1:00:00"),
            ("this evening", "05-02 17:00:00 for 4:00:00"),
            ("13.05.2027", "05-13 08:00:00 for 10:00:00"),
        ] {
            assert_eq!(format_period(Some(date), None), expected, "{date}");
        }
    }

    #[test]
    fn time_argument_can_name_date() {
        assert_eq!(
            format_period(None, Some("tomorrow morning")),
            "05-03 07:00:00 for 4:00:00"
        );
        assert_eq!(
            format_period(None, Some("now")),
            "05-02 09:15:00 for 1:00:00"
        );
    }

    #[test]
    fn range_under_way_starts_now() {
        for date in ["this weekend", "this week", "May"] {
            assert_eq!(
                format_period(Some(date), None),
                "05-02 09:15:00 for 8:45:00",
                "{date}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn parsed_period_lasts_at_least_one_hour(phrase in "((2027-05-30|T|7|:30|pm|this|night|\\PC) ?){0,6}") {
            if let Ok(period) = parse_period(Some(&phrase), None, get_sunday_morning()) {
                prop_assert!(period.duration >= DEFAULT_DURATION);
            }
        }
    }
}
