//! The `date` and `weekday` arguments, either of which may name a time of day.

use chrono::{Datelike, NaiveDate};
use dropbag_pack::rides::TimeOfDay;
use dropbag_values::dates::{DateRange, Weekdays};
use dropbag_values::relative_dates::{Direction, parse_date_phrase};

use crate::domain::rides::search::MAX_RANGE_DAYS;
use crate::error::ToolError;

const DEFAULT_DATE_PHRASE: &str = "next 7 days";

#[derive(Debug)]
pub struct RequestedDates {
    pub dates: Vec<NaiveDate>,
    /// From the first of `dates` to the last.
    pub range: DateRange,
    pub time_of_day: Option<TimeOfDay>,
}

pub fn parse_requested_dates(
    date: Option<&str>,
    weekday: Option<&str>,
    today: NaiveDate,
) -> Result<RequestedDates, ToolError> {
    let mut time_of_day = None;
    let date_phrase = extract_time_of_day(date.unwrap_or_default(), &mut time_of_day)?;
    let weekday_phrase = extract_time_of_day(weekday.unwrap_or_default(), &mut time_of_day)?;

    let date_phrase = match date_phrase.as_str() {
        "" => DEFAULT_DATE_PHRASE,
        "this" if time_of_day.is_some() => "today",
        phrase => phrase,
    };
    let range = parse_date_phrase(date_phrase, today, Direction::Future)?;
    if range.day_count() > MAX_RANGE_DAYS as i64 {
        return Err(ToolError::new(format!(
            "`date` covers {} days; the limit is {MAX_RANGE_DAYS}.",
            range.day_count()
        )));
    }
    let weekdays = match weekday_phrase.as_str() {
        "" => Weekdays::ALL,
        phrase => Weekdays::parse(phrase)?,
    };
    let dates: Vec<NaiveDate> = range
        .iter_days()
        .filter(|date| weekdays.contains(date.weekday()))
        .collect();
    let (Some(&start), Some(&end)) = (dates.first(), dates.last()) else {
        return Err(ToolError::new(format!(
            "{} to {} contains no {weekdays}; pass `date` or `weekday` alone.",
            range.start, range.end
        )));
    };
    Ok(RequestedDates {
        dates,
        range: DateRange { start, end },
        time_of_day,
    })
}

/// Returns `phrase` without its time of day, which is stored in `time_of_day`.
fn extract_time_of_day(
    phrase: &str,
    time_of_day: &mut Option<TimeOfDay>,
) -> Result<String, ToolError> {
    let phrase = phrase
        .to_lowercase()
        .replace('_', " ")
        .replace("tonight", "today evening")
        .replace(" in the ", " ");
    let mut other_words = Vec::new();
    for word in phrase.split_whitespace() {
        let Some(named_time) = TimeOfDay::from_word(word) else {
            other_words.push(word);
            continue;
        };
        if time_of_day
            .replace(named_time)
            .is_some_and(|previous| previous != named_time)
        {
            return Err(ToolError::new(
                "Name only one of morning, afternoon and evening.",
            ));
        }
    }
    Ok(other_words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TUESDAY: NaiveDate = NaiveDate::from_ymd_opt(2027, 4, 20).unwrap();

    #[test]
    fn time_of_day_is_read_from_either_argument() {
        for (date, weekday, expected_days, expected_time) in [
            (Some("tonight"), None, &[20][..], TimeOfDay::Evening),
            (Some("this afternoon"), None, &[20], TimeOfDay::Afternoon),
            (
                Some("Thursday in the morning"),
                None,
                &[22],
                TimeOfDay::Morning,
            ),
            (Some("2027-04-23 evening"), None, &[23], TimeOfDay::Evening),
            (
                None,
                Some("weekend mornings"),
                &[24, 25],
                TimeOfDay::Morning,
            ),
        ] {
            let requested = parse_requested_dates(date, weekday, TUESDAY).unwrap();
            let days: Vec<u32> = requested.dates.iter().map(NaiveDate::day).collect();
            assert_eq!(days, expected_days, "{date:?}");
            assert_eq!(requested.time_of_day, Some(expected_time), "{date:?}");
        }
    }

    #[test]
    fn contradictory_or_oversized_request_is_rejected() {
        for (date, weekday, expected_message) in [
            ("tomorrow", Some("Friday"), "contains no Friday"),
            ("tonight", Some("Tuesday morning"), "only one of"),
            ("next 400 days", None, "the limit is 366"),
        ] {
            let error = parse_requested_dates(Some(date), weekday, TUESDAY).unwrap_err();
            assert!(error.to_string().contains(expected_message), "{error}");
        }
    }
}
