//! Calendar weeks, months and years.

use chrono::NaiveDate;
use dropbag_values::dates::DateRange;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Week,
    Month,
    Year,
}

impl Period {
    /// Returns the period that contains `date`.
    pub fn get_range(self, date: NaiveDate) -> DateRange {
        match self {
            Self::Week => DateRange::from_week_of(date),
            Self::Month => DateRange::from_month_of(date),
            Self::Year => DateRange::from_year_of(date),
        }
    }

    pub fn get_previous_range(self, range: DateRange) -> DateRange {
        self.get_range(range.start.pred_opt().unwrap_or(range.start))
    }

    /// Returns each period that overlaps `range`, newest first.
    pub fn list_ranges(self, range: DateRange) -> Vec<DateRange> {
        let mut current = self.get_range(range.end);
        let mut ranges = vec![current];
        while current.start > range.start {
            current = self.get_previous_range(current);
            ranges.push(current);
        }
        ranges
    }
}

/// Returns the dates that are in both ranges, if there are any.
pub fn intersect_ranges(left: DateRange, right: DateRange) -> Option<DateRange> {
    if !left.overlaps(right) {
        return None;
    }
    Some(DateRange {
        start: left.start.max(right.start),
        end: left.end.min(right.end),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::activities::fixtures::parse_date;

    #[test]
    fn partly_covered_periods_are_listed_whole() {
        let range = DateRange {
            start: parse_date("2027-01-31"),
            end: parse_date("2027-03-01"),
        };
        let starts: Vec<_> = Period::Month
            .list_ranges(range)
            .iter()
            .map(|month| month.start)
            .collect();
        assert_eq!(
            starts,
            ["2027-03-01", "2027-02-01", "2027-01-01"].map(parse_date)
        );
    }
}
