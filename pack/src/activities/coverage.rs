//! The days and sports that a log covers. Only there does a missing activity mean that none was done.

use std::collections::BTreeMap;

use chrono::{Days, NaiveDate};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A longer run of empty days is as likely a missing export as a rest.
const MAX_REST_DAYS: i64 = 21;
/// One ride in 2017 does not show that an export of 2027 includes rides.
const SPORT_MARGIN: Days = Days::new(365);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// Sorted ranges from one activity to another, with no gap over [`MAX_REST_DAYS`] inside.
    recorded_ranges: Vec<DateRange>,
    /// The first and last day of each sport.
    range_by_sport: BTreeMap<Sport, DateRange>,
    declared: DeclaredCoverage,
    /// Sorted days that may have an activity that is withheld or unreadable.
    incomplete_days: Vec<NaiveDate>,
}

/// The days and sports for which the manifest or a fetch declares the log complete.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DeclaredCoverage {
    pub ranges: Vec<DateRange>,
    pub sports: Vec<Sport>,
}

/// Why a log might not show something that was done.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "snake_case")]
pub enum MissingDataReason {
    #[strum(to_string = "there is no activity log")]
    NoLog,
    #[strum(to_string = "the log starts later")]
    BeforeLog,
    #[strum(to_string = "the log ends earlier")]
    AfterLog,
    #[strum(to_string = "the log may have been exported before that day was over")]
    LastDay,
    #[strum(to_string = "the day is not over")]
    DayNotOver,
    #[strum(to_string = "the log is empty for over three weeks there")]
    Gap,
    #[strum(to_string = "the log does not record this sport")]
    SportNotRecorded,
    #[strum(to_string = "an activity of that day could not be read")]
    Withheld,
}

impl Coverage {
    /// `activities` yields the day and sport of each activity, sorted by day.
    pub fn new(
        activities: impl IntoIterator<Item = (NaiveDate, Sport)>,
        declared: DeclaredCoverage,
        mut incomplete_days: Vec<NaiveDate>,
    ) -> Self {
        let mut recorded_ranges: Vec<DateRange> = Vec::new();
        let mut range_by_sport = BTreeMap::new();
        for (day, sport) in activities {
            range_by_sport
                .entry(sport)
                .or_insert(DateRange::from_day(day))
                .end = day;
            match recorded_ranges.last_mut() {
                Some(range) if (day - range.end).num_days() - 1 <= MAX_REST_DAYS => range.end = day,
                _ => recorded_ranges.push(DateRange::from_day(day)),
            }
        }
        incomplete_days.sort_unstable();
        incomplete_days.dedup();
        Self {
            recorded_ranges,
            range_by_sport,
            declared,
            incomplete_days,
        }
    }

    /// Returns the range from the first day that is recorded or declared to the last.
    pub fn get_date_range(&self) -> Option<DateRange> {
        let ranges = self.recorded_ranges.iter().chain(&self.declared.ranges);
        Some(DateRange {
            start: ranges.clone().map(|range| range.start).min()?,
            end: ranges.map(|range| range.end).max()?,
        })
    }

    /// Returns `None` if the log would show an activity of `sport` (if `None`, of any sport) done on `day`.
    pub fn get_missing_data_reason(
        &self,
        sport: Option<Sport>,
        day: NaiveDate,
    ) -> Option<MissingDataReason> {
        if let Some(reason) = self.get_missing_day_reason(day) {
            return Some(reason);
        }
        if self.records_sport(sport?, day) {
            return None;
        }
        Some(MissingDataReason::SportNotRecorded)
    }

    fn get_missing_day_reason(&self, day: NaiveDate) -> Option<MissingDataReason> {
        if self.incomplete_days.binary_search(&day).is_ok() {
            return Some(MissingDataReason::Withheld);
        }
        if contains_day(&self.declared.ranges, day) {
            return None;
        }
        match self.get_date_range() {
            None => Some(MissingDataReason::NoLog),
            Some(range) if day < range.start => Some(MissingDataReason::BeforeLog),
            Some(range) if day > range.end => Some(MissingDataReason::AfterLog),
            Some(range) if day == range.end => Some(MissingDataReason::LastDay),
            Some(_) if contains_day(&self.recorded_ranges, day) => None,
            Some(_) => Some(MissingDataReason::Gap),
        }
    }

    fn records_sport(&self, sport: Sport, day: NaiveDate) -> bool {
        if self.declared.sports.contains(&sport) {
            return true;
        }
        let window = DateRange {
            start: day - SPORT_MARGIN,
            end: day + SPORT_MARGIN,
        };
        if let Some(range) = self.range_by_sport.get(&sport)
            && range.overlaps(window)
        {
            return true;
        }
        let legs = sport.get_legs();
        !legs.is_empty() && legs.iter().all(|&leg| self.records_sport(leg, day))
    }
}

fn contains_day(ranges: &[DateRange], day: NaiveDate) -> bool {
    ranges.iter().any(|range| range.contains(day))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUNS: [(&str, Sport); 3] = [
        ("2027-01-01", Sport::Run),
        ("2027-01-23", Sport::Run),
        ("2027-02-15", Sport::Run),
    ];

    fn parse_day(text: &str) -> NaiveDate {
        text.parse().unwrap()
    }

    fn build_coverage(
        log: &[(&str, Sport)],
        declared: DeclaredCoverage,
        incomplete_days: Vec<NaiveDate>,
    ) -> Coverage {
        Coverage::new(
            log.iter().map(|&(day, sport)| (parse_day(day), sport)),
            declared,
            incomplete_days,
        )
    }

    #[test]
    fn empty_day_is_covered_only_inside_log_and_gaps_up_to_three_weeks() {
        let coverage = build_coverage(
            &RUNS,
            DeclaredCoverage::default(),
            vec![parse_day("2027-01-05")],
        );
        let cases = [
            ("2026-12-31", Some(MissingDataReason::BeforeLog)),
            ("2027-01-01", None),
            ("2027-01-05", Some(MissingDataReason::Withheld)),
            ("2027-01-22", None),
            ("2027-01-24", Some(MissingDataReason::Gap)),
            ("2027-02-15", Some(MissingDataReason::LastDay)),
            ("2027-02-16", Some(MissingDataReason::AfterLog)),
        ];
        for (day, expected) in cases {
            assert_eq!(
                coverage.get_missing_data_reason(Some(Sport::Run), parse_day(day)),
                expected,
                "{day}"
            );
        }
    }

    #[test]
    fn empty_log_covers_no_day() {
        let reason = Coverage::default().get_missing_data_reason(None, parse_day("2027-01-01"));
        assert_eq!(reason, Some(MissingDataReason::NoLog));
    }

    #[test]
    fn sport_is_covered_only_within_a_year_of_its_activities() {
        let log = [("2020-06-01", Sport::Ride), RUNS[0], RUNS[1]];
        let coverage = build_coverage(&log, DeclaredCoverage::default(), Vec::new());
        for sport in [Sport::Ride, Sport::Swim, Sport::Duathlon] {
            let reason = coverage.get_missing_data_reason(Some(sport), parse_day("2027-01-10"));
            assert_eq!(reason, Some(MissingDataReason::SportNotRecorded));
        }
    }

    #[test]
    fn declared_coverage_includes_gaps_last_day_and_listed_sports() {
        let ranges = vec![DateRange {
            start: parse_day("2027-01-20"),
            end: parse_day("2027-02-20"),
        }];
        let coverage = build_coverage(
            &RUNS,
            DeclaredCoverage {
                ranges,
                sports: vec![Sport::Ride],
            },
            Vec::new(),
        );
        for day in ["2027-02-01", "2027-02-15", "2027-02-20"].map(parse_day) {
            assert_eq!(
                coverage.get_missing_data_reason(Some(Sport::Duathlon), day),
                None
            );
            let reason = coverage.get_missing_data_reason(Some(Sport::Swim), day);
            assert_eq!(reason, Some(MissingDataReason::SportNotRecorded));
        }
    }
}
