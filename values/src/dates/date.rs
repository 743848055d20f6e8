//! Parses dates that have a year.

use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};

use super::fields::{DateFields, DateOrder, MonthDay, Number, list_month_days};
use super::names::get_weekday_name;
use crate::error::ParseError;
use crate::text::quote_text;

/// Dates outside these years are rejected, so arithmetic on an accepted date cannot overflow.
pub const YEARS: RangeInclusive<i32> = 1800..=2999;

/// Parses "2027-06-07", "7 June 2027", "Mon, Jun 7th, 2027" or "25/06/2027". "06/07/2027" is
/// ambiguous, and so is a date that does not fall on the weekday written with it.
pub fn parse_date(text: &str) -> Result<NaiveDate, ParseError> {
    parse_date_with_order(text, None)
}

/// [`parse_date`], with the order of day and month known, for example from the rest of a column.
pub fn parse_date_with_order(
    text: &str,
    order: Option<DateOrder>,
) -> Result<NaiveDate, ParseError> {
    let Some(fields) = DateFields::parse(text) else {
        return Err(build_invalid_date_error(text));
    };
    let mut candidates = list_candidates(&fields, order).unwrap_or_default();
    if let (Some(weekday), Some(&first)) = (fields.weekday, candidates.first()) {
        candidates.retain(|date| date.weekday() == weekday);
        if candidates.is_empty() {
            return Err(build_weekday_error(text, first));
        }
    }
    match candidates[..] {
        [date] => Ok(date),
        [first, second] => {
            let hint = format!(
                "write {first} for {}, or {second} for {}",
                first.format("%-d %B"),
                second.format("%-d %B")
            );
            Err(ParseError::ambiguous(text, hint))
        }
        _ => Err(build_invalid_date_error(text)),
    }
}

pub(super) fn build_invalid_date_error(text: &str) -> ParseError {
    let hint = "write a real day as year-month-day, like 2027-05-30";
    ParseError::invalid_value(text, "a date", hint)
}

fn build_weekday_error(text: &str, date: NaiveDate) -> ParseError {
    let actual_weekday = get_weekday_name(date.weekday());
    ParseError {
        problem: format!(
            "{} has the wrong weekday: {date} is a {actual_weekday}",
            quote_text(text)
        ),
        hint: "correct the weekday or the date".to_owned(),
        is_ambiguous: true,
    }
}

/// Returns each real date that the fields could mean.
fn list_candidates(fields: &DateFields, order: Option<DateOrder>) -> Option<Vec<NaiveDate>> {
    let (year, month_days) = match (fields.month, &fields.numbers[..]) {
        (
            None,
            &[
                Number {
                    value,
                    digit_count: 8,
                },
            ],
        ) => {
            let month_day = MonthDay {
                month: value / 100 % 100,
                day: value % 100,
            };
            (value as i32 / 10_000, vec![month_day])
        }
        (None, &[year, month, day]) if year.digit_count == 4 => (
            expand_year(year)?,
            vec![MonthDay {
                month: month.value,
                day: day.value,
            }],
        ),
        (None, &[first, second, year]) => {
            (expand_year(year)?, list_month_days(first, second, order))
        }
        (Some(month), &[first, second]) => {
            let (year, day) = if first.digit_count == 4 {
                (first, second)
            } else {
                (second, first)
            };
            (
                expand_year(year)?,
                vec![MonthDay {
                    month,
                    day: day.value,
                }],
            )
        }
        _ => return None,
    };
    if !YEARS.contains(&year) {
        return None;
    }
    let mut candidates = Vec::new();
    for MonthDay { month, day } in month_days {
        candidates.extend(NaiveDate::from_ymd_opt(year, month, day));
    }
    Some(candidates)
}

/// Two-digit years follow POSIX: 69 is 1969, and 68 is 2068.
fn expand_year(year: Number) -> Option<i32> {
    let value = year.value as i32;
    match year.digit_count {
        2 if value < 69 => Some(2000 + value),
        2 => Some(1900 + value),
        4 => Some(value),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unambiguous_spellings_give_the_same_date() {
        for text in [
            "2027-05-30",
            "2027/5/30",
            "20270530",
            "30.05.2027",
            "5/30/27",
            "30-May-27",
            "30MAY2027",
            "Sunday, May 30th, 2027",
            "30 May 2027 (Sun)",
            "So., 30. Mai 2027",
            "domingo, 30 de mayo de 2027",
            "30 мая 2027 г.",
            "2027年5月30日",
        ] {
            assert_eq!(
                parse_date(text).unwrap().to_string(),
                "2027-05-30",
                "{text}"
            );
        }
    }

    #[test]
    fn incomplete_or_impossible_dates_are_rejected() {
        let texts =
            "2027-02-30|May 2027||30/05|0001-01-01|30 May June 2027|99999999999-1-1|½ May 27";
        for text in texts.split('|') {
            assert!(
                parse_date(text)
                    .unwrap_err()
                    .problem
                    .ends_with("is not a date"),
                "{text}"
            );
        }
    }

    #[test]
    fn ambiguous_date_is_resolved_by_order_or_weekday() {
        let hint = "write 2027-07-06 for 6 July, or 2027-06-07 for 7 June";
        assert_eq!(parse_date("06-07-2027").unwrap_err().hint, hint);
        let date = parse_date_with_order("06/07/2027", Some(DateOrder::DayFirst));
        assert_eq!(date.unwrap().to_string(), "2027-07-06");
        assert_eq!(
            parse_date("Mon 06/07/2027").unwrap().to_string(),
            "2027-06-07"
        );
    }

    #[test]
    fn weekday_that_contradicts_its_date_is_reported() {
        let problem = r#""Fri 1 May 2027" has the wrong weekday: 2027-05-01 is a Saturday"#;
        assert_eq!(parse_date("Fri 1 May 2027").unwrap_err().problem, problem);
    }
}
