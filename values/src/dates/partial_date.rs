//! Dates that are written without a year.

use std::cmp::Reverse;

use chrono::{Datelike, NaiveDate, Weekday};

use super::date::build_invalid_date_error;
use super::fields::{DateFields, DateOrder, MonthDay, list_month_days};
use crate::error::ParseError;

/// Every month and day exists in this year.
const LEAP_YEAR: i32 = 2000;
/// A date returns to its weekday after 5, 6 or 11 years.
const MAX_YEARS_BACK: i32 = 10;

/// "July 4", or "Sun 20 Feb".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PartialDate {
    pub weekday: Option<Weekday>,
    pub month: u32,
    pub day: u32,
}

impl PartialDate {
    /// Parses "July 4", "4th of July", "Sun 20 Feb" or "20/02".
    pub fn parse(text: &str, order: Option<DateOrder>) -> Result<Self, ParseError> {
        let Some(fields) = DateFields::parse(text) else {
            return Err(build_invalid_date_error(text));
        };
        let mut candidates = match (fields.month, &fields.numbers[..]) {
            (Some(month), &[day]) => vec![MonthDay {
                month,
                day: day.value,
            }],
            (None, &[first, second]) => list_month_days(first, second, order),
            _ => Vec::new(),
        };
        candidates
            .retain(|date| NaiveDate::from_ymd_opt(LEAP_YEAR, date.month, date.day).is_some());
        match candidates[..] {
            [] => Err(build_invalid_date_error(text)),
            [MonthDay { month, day }] => Ok(Self {
                weekday: fields.weekday,
                month,
                day,
            }),
            _ => Err(ParseError::ambiguous(
                text,
                "write the month as a name, like 6 July",
            )),
        }
    }

    /// Returns `None` if `year` has no such day, or has it on another weekday.
    pub fn in_year(self, year: i32) -> Option<NaiveDate> {
        let date = NaiveDate::from_ymd_opt(year, self.month, self.day)?;
        match self.weekday {
            Some(weekday) if weekday != date.weekday() => None,
            _ => Some(date),
        }
    }

    /// Returns the date nearest to `reference`, in its year or in the year before or after.
    pub fn resolve_near(self, reference: NaiveDate) -> Option<NaiveDate> {
        let years = reference.year() - 1..=reference.year() + 1;
        let dates = years.filter_map(|year| self.in_year(year));
        dates.min_by_key(|&date| (date - reference).abs())
    }
}

/// Returns the year in which most of `dates` fall on their weekdays, from ten years before
/// `reference_year` to one after. Of equally good years it takes the nearest. Returns `None` if no
/// date has a weekday.
pub fn infer_year(dates: &[PartialDate], reference_year: i32) -> Option<i32> {
    let years = reference_year - MAX_YEARS_BACK..=reference_year + 1;
    let best_year = years.min_by_key(|&year| {
        (
            Reverse(count_weekday_matches(dates, year)),
            year.abs_diff(reference_year),
        )
    })?;
    (count_weekday_matches(dates, best_year) > 0).then_some(best_year)
}

fn count_weekday_matches(dates: &[PartialDate], year: i32) -> usize {
    dates
        .iter()
        .filter(|date| date.weekday.is_some() && date.in_year(year).is_some())
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> PartialDate {
        PartialDate::parse(text, None).unwrap()
    }

    #[test]
    fn spellings_without_a_year_give_month_and_day() {
        for text in ["July 14", "14th of July", "14/07", "14. Juli"] {
            assert_eq!(
                parse(text),
                PartialDate {
                    weekday: None,
                    month: 7,
                    day: 14
                },
                "{text}"
            );
        }
        assert!(PartialDate::parse("4/7", None).unwrap_err().is_ambiguous);
        assert!(
            PartialDate::parse("30 Feb", None)
                .unwrap_err()
                .problem
                .contains("not a date")
        );
    }

    #[test]
    fn weekday_selects_the_year() {
        let reference = NaiveDate::from_ymd_opt(2027, 1, 7).unwrap();
        let resolve = |text| parse(text).resolve_near(reference).map(|date| date.year());
        assert_eq!(resolve("Sat 20 Feb"), Some(2027));
        assert_eq!(resolve("Sun 20 Feb"), Some(2028));
        assert_eq!(resolve("Tue 20 Feb"), None);
    }

    #[test]
    fn year_of_a_list_fits_most_weekdays() {
        let dates = ["Sun 20 Feb", "Sat 5 Mar", "Wed 1 Jun"].map(parse);
        assert_eq!(infer_year(&dates, 2027), Some(2022));
        assert_eq!(infer_year(&[parse("20 Feb")], 2027), None);
    }
}
