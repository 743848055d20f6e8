//! The part of the year in which an outing takes place.

use std::fmt;

use chrono::{Datelike, NaiveDate};
use dropbag_values::dates::{DateRange, parse_date, parse_month};
use dropbag_values::{ParseError, text};
use serde::{Deserialize, Serialize};

/// A leap year, so that it has every day that a season can name.
const REFERENCE_YEAR: i32 = 2000;
/// In order of priority: a bare hyphen also occurs inside ISO dates.
const RANGE_SEPARATORS: [&str; 10] = [
    " to ",
    " through ",
    " thru ",
    " until ",
    "|",
    "..",
    "–",
    "—",
    " - ",
    "-",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Season {
    AllYear,
    /// Both dates are in the reference year. If `last` precedes `first`, the season spans the new year.
    Yearly {
        first: NaiveDate,
        last: NaiveDate,
    },
    Once(DateRange),
}

impl Season {
    /// Parses "April to November", "Nov-Mar", "15 May to 30 Sep", "2027-04-06 to 2027-09-28" or "all year".
    pub fn parse(season: &str) -> Result<Self, ParseError> {
        if matches!(
            &*text::normalize_key(season),
            "all" | "all_year" | "all_year_round" | "year_round" | "yearround"
        ) {
            return Ok(Self::AllYear);
        }
        let lowercase = season.to_lowercase();
        let (first, last) = split_range(lowercase.trim_start_matches("from "));
        if let (Some(first), Some(last)) = (parse_yearly_bound(first), parse_yearly_bound(last)) {
            return Ok(Self::Yearly {
                first: first.start,
                last: last.end,
            });
        }
        if let (Ok(start), Ok(end)) = (parse_date(first), parse_date(last))
            && start <= end
        {
            return Ok(Self::Once(DateRange { start, end }));
        }
        let hint = r#"write it like "April to November", "15 May to 30 September" or "all year""#;
        Err(ParseError::invalid_value(season, "a season", hint))
    }

    pub fn contains(self, date: NaiveDate) -> bool {
        match self {
            Self::AllYear => true,
            Self::Once(range) => range.contains(date),
            Self::Yearly { first, last } => {
                let date = date
                    .with_year(REFERENCE_YEAR)
                    .expect("a leap year has every month and day");
                if first <= last {
                    first <= date && date <= last
                } else {
                    first <= date || date <= last
                }
            }
        }
    }
}

/// Text without a separator is both bounds.
fn split_range(text: &str) -> (&str, &str) {
    for separator in RANGE_SEPARATORS {
        if let Some(bounds) = text.split_once(separator) {
            return bounds;
        }
    }
    (text, text)
}

/// Returns the days of "April" or "15 April" in the reference year.
fn parse_yearly_bound(text: &str) -> Option<DateRange> {
    let text = text.trim().trim_end_matches('.');
    match parse_month(text) {
        Some(month) => {
            NaiveDate::from_ymd_opt(REFERENCE_YEAR, month, 1).map(DateRange::from_month_of)
        }
        None => parse_date(&format!("{text} {REFERENCE_YEAR}"))
            .ok()
            .map(DateRange::from_day),
    }
}

impl fmt::Display for Season {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AllYear => formatter.write_str("all year"),
            Self::Once(range) => write!(formatter, "{} to {}", range.start, range.end),
            Self::Yearly { first, last } => {
                let is_whole_months =
                    first.day() == 1 && last == DateRange::from_month_of(last).end;
                let pattern = if is_whole_months { "%B" } else { "%-d %B" };
                write!(
                    formatter,
                    "{} to {}",
                    first.format(pattern),
                    last.format(pattern)
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_spellings_are_parsed() {
        for (text, expected) in [
            ("apr-nov", "April to November"),
            ("Apr. – Nov.", "April to November"),
            ("from April through Nov", "April to November"),
            ("April|November", "April to November"),
            ("May 15th - 30 Sept", "15 May to 30 September"),
            ("2027-04-06 to 2027-09-28", "2027-04-06 to 2027-09-28"),
        ] {
            assert_eq!(Season::parse(text).unwrap().to_string(), expected);
        }
    }

    #[test]
    fn vague_or_reversed_range_is_rejected() {
        for text in ["summer", "April to", "4-10", "2027-09-28 to 2027-04-06"] {
            assert_eq!(
                Season::parse(text).unwrap_err().problem,
                format!("\"{text}\" is not a season")
            );
        }
    }

    #[test]
    fn season_across_new_year_includes_both_bounds() {
        let winter = Season::parse("Nov-Feb").unwrap();
        for (date, expected) in [
            ("2027-10-31", false),
            ("2027-11-01", true),
            ("2028-02-29", true),
            ("2028-03-01", false),
        ] {
            assert_eq!(winter.contains(date.parse().unwrap()), expected, "{date}");
        }
    }
}
