//! The weeks of training before a race.

use chrono::{Datelike, Days, NaiveDate};
use dropbag_pack::activities::{Activity, build_search_text};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;

use super::series::{Basis, LoadHistory, count_basis};
use crate::domain::activities::filter::TextQuery;
use crate::domain::activities::totals::Totals;

#[derive(Debug, Clone, Copy, Default)]
pub struct BlockTotals {
    /// Of the race's sport.
    pub totals: Totals,
    /// Of all sports.
    pub load: f64,
    /// On the last day.
    pub fitness: f64,
}

/// Returns the seven days that end `weeks_before - 1` weeks before the eve of `race_date`.
pub fn get_week_range(race_date: NaiveDate, weeks_before: u32) -> DateRange {
    let start = race_date - Days::new(7 * u64::from(weeks_before));
    DateRange {
        start,
        end: start + Days::new(6),
    }
}

/// Returns true if the load of every day of `range` is recorded.
pub fn is_range_recorded(history: &LoadHistory, range: DateRange) -> bool {
    count_basis(history.series.get_days(range), Basis::Recorded) as i64 == range.day_count()
}

/// Sums `weeks`, which are in order. A multisport stands for its legs.
pub fn sum_weeks(history: &LoadHistory, weeks: &[DateRange], sport: Sport) -> BlockTotals {
    let mut block = BlockTotals::default();
    for &week in weeks {
        for scored in history.get_activities(week) {
            let activity = scored.activity;
            if activity.sport == sport || sport.get_legs().contains(&activity.sport) {
                block.totals.add_activity(activity);
            }
        }
        for day in history.series.get_days(week) {
            block.load += day.load.unwrap_or_default();
            block.fitness = day.fitness;
        }
    }
    block
}

/// Returns the logged races whose title, with their year, matches `query`: one for each date.
pub fn find_logged_races<'a>(
    history: &LoadHistory<'a>,
    query: &TextQuery,
) -> Vec<&'a Activity<'static>> {
    let mut races = Vec::new();
    for scored in &history.activities {
        let activity = scored.activity;
        if !activity.is_race() {
            continue;
        }
        let text = format!("{} {}", activity.title, activity.get_date().year());
        if query.matches_search_text(&build_search_text(&text)) {
            races.push(activity);
        }
    }
    races.dedup_by_key(|activity| activity.get_date());
    races
}
