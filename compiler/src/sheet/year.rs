//! Supplies the year of dates like "Sun 20 Feb".

use chrono::{Datelike, Days, NaiveDate};
use dropbag_values::dates::{DateRange, PartialDate, infer_year};
use itertools::Itertools;

/// Stands in for the current year, since the compiler has no clock.
const DEFAULT_REFERENCE_YEAR: i32 = 2027;
/// How far a list may run on into the next or previous year. Further out, a weekday that fits only
/// that year is more likely a typo.
const MAX_OVERHANG: Days = Days::new(150);

/// The year of a column's dates.
#[derive(Debug, Clone, Copy)]
pub struct ColumnYear {
    year: i32,
    /// The dates in which a weekday may select an adjacent year.
    range: DateRange,
    source: YearSource,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum YearSource {
    Manifest,
    /// The weekdays agree with a year in the file's name or title.
    WeekdaysAndTitle,
    Weekdays,
}

impl ColumnYear {
    /// A season that starts in `year` may run on into the next.
    pub fn from_manifest(year: i32) -> Option<Self> {
        let start = NaiveDate::from_ymd_opt(year, 1, 1)?;
        let end = NaiveDate::from_ymd_opt(year + 1, 12, 31)?;
        Some(Self {
            year,
            range: DateRange { start, end },
            source: YearSource::Manifest,
        })
    }

    pub fn infer(dates: &[PartialDate], title_year: Option<i32>) -> Option<Self> {
        let year = infer_year(dates, title_year.unwrap_or(DEFAULT_REFERENCE_YEAR))?;
        let matching_dates = dates.iter().filter_map(|date| date.in_year(year));
        let (first, last) = matching_dates.minmax().into_option()?;
        let range = DateRange {
            start: first - MAX_OVERHANG,
            end: last + MAX_OVERHANG,
        };
        let source = match title_year {
            Some(title_year) if title_year.abs_diff(year) <= 1 => YearSource::WeekdaysAndTitle,
            _ => YearSource::Weekdays,
        };
        Some(Self {
            year,
            range,
            source,
        })
    }

    /// Returns the year if nothing but the weekdays supports it.
    pub fn get_assumed_year(self) -> Option<i32> {
        (self.source == YearSource::Weekdays).then_some(self.year)
    }

    pub fn get_year(self) -> i32 {
        self.year
    }

    pub fn resolve_date(self, date: PartialDate) -> Option<NaiveDate> {
        if date.weekday.is_none() && self.source != YearSource::Manifest {
            return None;
        }
        if let Some(date) = date.in_year(self.year) {
            return Some(date);
        }
        let years = self.range.start.year()..=self.range.end.year();
        years
            .filter_map(|year| date.in_year(year))
            .find(|&date| self.range.contains(date))
    }
}

/// Finds the year in a name like "fixtures-2027.csv" or "Season 2026/27".
pub fn find_year(text: &str) -> Option<i32> {
    let numbers = text.split(|character: char| !character.is_ascii_digit());
    numbers
        .flat_map(str::parse)
        .find(|year| (1990..2100).contains(year))
}
