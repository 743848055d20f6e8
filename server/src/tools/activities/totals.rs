//! Totals by sport, by period and by gear, as a response shows them.

use chrono::NaiveDate;
use dropbag_pack::PackError;
use dropbag_pack::activities::Activity;
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Formatted, Height, Units};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::quantities::{Rate, SportDistance, format_change, format_optional};
use super::zones::{ZoneTime, compute_zone_percents, format_zone_times};
use crate::context::Context;
use crate::domain::activities::filter::ActivityFilter;
use crate::domain::activities::gaps::is_range_covered;
use crate::domain::activities::heart_rate::{HeartRateProfile, ZONE_COUNT};
use crate::domain::activities::period::{Period, intersect_ranges};
use crate::domain::activities::totals::{GearTotals, SportTotals, Totals, sum_by_sport};

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct SportTotal {
    pub sport: Sport,
    pub count: usize,
    pub distance: Option<Formatted<SportDistance>>,
    pub duration: Option<Formatted<Elapsed>>,
    /// Over the activities that have both a distance and a time.
    #[serde(flatten)]
    pub rate: Rate,
    pub longest: Option<Formatted<SportDistance>>,
    pub ascent: Option<Formatted<Height>>,
    /// How many activities the distance leaves out.
    pub without_distance: Option<usize>,
    /// Since the period before, if the log covers all of both: in distance, or else in time.
    pub change: Option<String>,
    pub hr_zones: Option<Vec<ZoneTime>>,
    /// In a period, in place of `hr_zones`.
    pub hr_zone_percents: Option<[u32; ZONE_COUNT]>,
    /// How many activities the zones leave out, because they have no heart-rate samples.
    pub without_hr_zones: Option<usize>,
}

/// A week, month or year, cut to the range.
#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct PeriodTotal {
    #[serde(flatten)]
    pub range: DateRange,
    /// The range or the log leaves some of its days out.
    pub partial: Option<bool>,
    pub totals: Vec<SportTotal>,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct GearTotal {
    pub name: String,
    pub count: usize,
    pub distance: Option<Formatted<Distance>>,
    pub duration: Option<Formatted<Elapsed>>,
    pub first_used: NaiveDate,
    pub last_used: NaiveDate,
}

impl SportTotal {
    fn new(sport: Sport, sport_totals: &SportTotals, units: Units) -> Self {
        let totals = &sport_totals.totals;
        let distance = units.format_quantity(SportDistance(sport, totals.distance));
        let longest = units.format_quantity(SportDistance(sport, totals.longest_distance));
        let ascent = units.format_quantity(Height(totals.ascent));
        Self {
            sport,
            count: totals.count,
            distance: (totals.distance_count > 0).then_some(distance),
            duration: format_optional(get_duration(totals), units),
            rate: Rate::new(totals.get_speed(), sport, units),
            longest: (totals.distance_count > 1).then_some(longest),
            ascent: (totals.ascent.metres() > 0.0).then_some(ascent),
            without_distance: count_omitted(totals.distance_count, totals.count),
            change: None,
            hr_zones: None,
            hr_zone_percents: None,
            without_hr_zones: count_omitted(sport_totals.zone_activity_count, totals.count),
        }
    }
}

impl GearTotal {
    pub fn new(gear: &GearTotals, units: Units) -> Self {
        let distance = units.format_quantity(gear.totals.distance);
        Self {
            name: gear.name.to_owned(),
            count: gear.totals.count,
            distance: (gear.totals.distance_count > 0).then_some(distance),
            duration: format_optional(get_duration(&gear.totals), units),
            first_used: gear.range.start,
            last_used: gear.range.end,
        }
    }
}

pub fn format_sport_totals(
    activities: &[&Activity],
    heart_rate: &HeartRateProfile,
    units: Units,
) -> Vec<SportTotal> {
    let mut totals = Vec::new();
    for (sport, sport_totals) in sum_by_sport(activities, heart_rate) {
        let mut total = SportTotal::new(sport, &sport_totals, units);
        if sport_totals.zone_activity_count > 0 {
            total.hr_zones = Some(format_zone_times(sport_totals.zone_seconds, units));
        }
        totals.push(total);
    }
    totals
}

/// What the periods of one response share.
pub struct PeriodQuery<'a> {
    pub period: Period,
    pub range: DateRange,
    pub filter: &'a ActivityFilter<'a>,
    pub heart_rate: &'a HeartRateProfile,
}

impl PeriodQuery<'_> {
    /// `period_range` is a whole period that overlaps the query's range.
    pub fn format_period(
        &self,
        context: &Context,
        period_range: DateRange,
    ) -> Result<PeriodTotal, PackError> {
        let log = context.store.open_log()?;
        let is_covered = |range| is_range_covered(log, self.filter.sport, range, context.today);
        let sum_range = |range| -> Result<_, PackError> {
            let mut activities = log.list_activities(range, context.now)?;
            activities.retain(|activity| self.filter.matches_activity(activity));
            Ok(sum_by_sport(&activities, self.heart_rate))
        };
        let range = intersect_ranges(period_range, self.range).unwrap_or(period_range);
        let is_whole = range == period_range && is_covered(range);
        let mut totals_by_sport = sum_range(range)?;

        let previous_range = self.period.get_previous_range(period_range);
        let mut previous_by_sport = None;
        if is_whole && is_covered(previous_range) {
            // A sport that was dropped has a change too.
            for &sport in previous_by_sport.insert(sum_range(previous_range)?).keys() {
                totals_by_sport.entry(sport).or_default();
            }
        }

        let mut totals = Vec::new();
        for (sport, sport_totals) in totals_by_sport {
            let mut total = SportTotal::new(sport, &sport_totals, context.units);
            if sport_totals.zone_activity_count > 0 {
                total.hr_zone_percents = Some(compute_zone_percents(sport_totals.zone_seconds));
            }
            if let Some(previous_by_sport) = &previous_by_sport {
                let previous = previous_by_sport.get(&sport).copied().unwrap_or_default();
                total.change = Some(format_volume_change(
                    &sport_totals.totals,
                    &previous.totals,
                    sport,
                    context.units,
                ));
            }
            totals.push(total);
        }
        Ok(PeriodTotal {
            range,
            partial: (!is_whole).then_some(true),
            totals,
        })
    }
}

/// Returns the change in distance, or in time if an activity lacks a distance.
pub fn format_volume_change(
    totals: &Totals,
    previous: &Totals,
    sport: Sport,
    units: Units,
) -> String {
    if totals.has_complete_distance() && previous.has_complete_distance() {
        let difference = SportDistance(sport, totals.distance - previous.distance);
        return format_change(
            units.format_quantity(difference),
            totals.distance / previous.distance,
        );
    }
    format_change(
        totals.duration - previous.duration,
        totals.duration / previous.duration,
    )
}

fn get_duration(totals: &Totals) -> Option<Elapsed> {
    (totals.duration.seconds() > 0.0).then_some(totals.duration)
}

/// Returns how many activities a sum leaves out, unless it includes all or none.
fn count_omitted(included_count: usize, total_count: usize) -> Option<usize> {
    (1..total_count)
        .contains(&included_count)
        .then_some(total_count - included_count)
}
