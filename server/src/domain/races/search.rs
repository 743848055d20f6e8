//! Lists the races within a range of dates that pass a filter.

use chrono::{Days, Months, NaiveDate};
use dropbag_pack::PackError;
use dropbag_pack::races::{Calendar, MAX_EVENT_DAY_COUNT, RaceDay, Schedule};
use dropbag_values::dates::{DateRange, YEARS};

use super::filter::{FilterResult, MissingField, RaceFilter};
use crate::store::races::Races;

/// A rule says little of the distant future.
pub const MAX_RULE_YEAR_COUNT: u32 = 10;

/// With no `end`, a recurring race is listed once.
#[derive(Debug, Clone, Copy)]
pub struct SearchPeriod {
    pub start: NaiveDate,
    pub end: Option<NaiveDate>,
}

#[derive(Debug, Clone, Copy)]
pub struct Occurrence {
    pub race_index: u32,
    pub day: RaceDay,
}

#[derive(Debug, Clone, Copy)]
pub struct UndecidedRace {
    pub race_index: u32,
    pub missing_field: MissingField,
}

#[derive(Debug, Default)]
pub struct SearchResult {
    /// Sorted by date.
    pub matches: Vec<Occurrence>,
    pub undecided: Vec<UndecidedRace>,
}

impl SearchPeriod {
    /// Returns true if the period extends beyond the years for which rules are evaluated.
    pub fn exceeds_rule_limit(self) -> bool {
        self.end > Some(self.get_rule_limit())
    }

    fn get_rule_limit(self) -> NaiveDate {
        self.start + Months::new(12 * MAX_RULE_YEAR_COUNT)
    }

    /// The range starts early enough to include an event that is under way at `start`.
    fn to_extended_range(self) -> DateRange {
        let last_day = NaiveDate::from_ymd_opt(*YEARS.end(), 12, 31).unwrap_or(self.start);
        DateRange {
            start: self.start - Days::new(MAX_EVENT_DAY_COUNT.into()),
            end: self.end.unwrap_or(last_day),
        }
    }

    /// Returns the days that start before the period, and those within it.
    fn list_days(self, calendar: &Calendar) -> Vec<RaceDay> {
        let mut range = self.to_extended_range();
        if calendar.schedule.is_recurring() {
            range.end = range.end.min(self.get_rule_limit());
        }
        let mut days = Vec::new();
        for day in calendar.iter_days(range) {
            days.push(day);
            if self.end.is_none() && self.is_reached_by(day, 0) {
                break;
            }
        }
        days
    }

    fn is_reached_by(self, day: RaceDay, extra_day_count: u8) -> bool {
        match day.get_span() {
            Some(span) if extra_day_count == 0 => span.end >= self.start,
            Some(span) => span.end + Days::new(extra_day_count.into()) >= self.start,
            None => true,
        }
    }
}

pub fn search_races(
    races: &Races,
    period: SearchPeriod,
    filter: &RaceFilter,
) -> Result<SearchResult, PackError> {
    let mut result = SearchResult::default();
    let dated_groups = races.iter_dated_groups(period.to_extended_range())?;
    for group in dated_groups.chain(races.iter_undated_groups()?) {
        let group = group?;
        let days = match group.calendar.schedule {
            Schedule::Unknown => vec![RaceDay::Unknown],
            _ => period.list_days(&group.calendar),
        };
        if days.is_empty() {
            continue;
        }
        for (race_index, entry) in races.iter_index_entries(group.race_indexes.clone())? {
            let filter_result = filter.evaluate_race(race_index, entry);
            if filter_result != FilterResult::Mismatch {
                let first_index = days.partition_point(|&day| {
                    !period.is_reached_by(day, entry.get_extra_day_count())
                });
                result.add_race(race_index, &days[first_index..], filter_result);
            }
        }
    }
    result
        .matches
        .sort_by_key(|occurrence| occurrence.day.get_date());
    Ok(result)
}

impl SearchResult {
    fn add_race(&mut self, race_index: u32, days: &[RaceDay], filter_result: FilterResult) {
        let missing_field = match (days.first(), filter_result) {
            (None, _) => return,
            (Some(RaceDay::InMonth(_) | RaceDay::Unknown), _) => MissingField::Date,
            (_, FilterResult::Unknown(missing_field)) => missing_field,
            _ => {
                for &day in days {
                    self.matches.push(Occurrence { race_index, day });
                }
                return;
            }
        };
        self.undecided.push(UndecidedRace {
            race_index,
            missing_field,
        });
    }
}
