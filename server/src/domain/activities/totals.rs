//! Sums of activities, by sport and by gear.

use std::collections::BTreeMap;

use dropbag_pack::activities::Activity;
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Speed};

use super::heart_rate::{HeartRateProfile, ZONE_COUNT};

#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    pub count: usize,
    /// The number of activities that have a distance.
    pub distance_count: usize,
    pub distance: Distance,
    pub longest_distance: Distance,
    pub duration: Elapsed,
    pub ascent: Distance,
    // Over the activities that have both a distance and a time.
    paced_distance: Distance,
    paced_duration: Elapsed,
}

impl Totals {
    pub fn add_activity(&mut self, activity: &Activity) {
        self.count += 1;
        self.duration += activity.metrics.duration.unwrap_or_default();
        self.ascent += activity.metrics.ascent.unwrap_or_default();
        let Some(distance) = activity.metrics.distance else {
            return;
        };
        self.distance_count += 1;
        self.distance += distance;
        if distance > self.longest_distance {
            self.longest_distance = distance;
        }
        if let Some(duration) = activity.get_pace_duration() {
            self.paced_distance += distance;
            self.paced_duration += duration;
        }
    }

    pub fn get_speed(&self) -> Option<Speed> {
        Speed::from_distance_and_time(self.paced_distance, self.paced_duration)
    }

    /// Returns true if no activity lacks a distance.
    pub fn has_complete_distance(&self) -> bool {
        self.distance_count == self.count
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct SportTotals {
    pub totals: Totals,
    pub zone_seconds: [u32; ZONE_COUNT],
    /// The number of activities that have heart-rate samples.
    pub zone_activity_count: usize,
}

/// Leaves out transitions.
pub fn sum_by_sport(
    activities: &[&Activity],
    heart_rate: &HeartRateProfile,
) -> BTreeMap<Sport, SportTotals> {
    let mut totals_by_sport = BTreeMap::<Sport, SportTotals>::new();
    for activity in activities {
        if activity.sport == Sport::Transition {
            continue;
        }
        let sport_totals = totals_by_sport.entry(activity.sport).or_default();
        sport_totals.totals.add_activity(activity);
        if let Some(zones) = heart_rate.get_zones(activity) {
            sport_totals.zone_activity_count += 1;
            for (sum, seconds) in sport_totals
                .zone_seconds
                .iter_mut()
                .zip(zones.sum_seconds(activity))
            {
                *sum = sum.saturating_add(seconds);
            }
        }
    }
    totals_by_sport
}

#[derive(Debug)]
pub struct GearTotals<'a> {
    pub name: &'a str,
    pub totals: Totals,
    /// From its first use to its last.
    pub range: DateRange,
}

/// `activities` are oldest first. The result has the most recently used gear first.
pub fn sum_by_gear<'a>(activities: &[&'a Activity]) -> Vec<GearTotals<'a>> {
    let mut totals_by_name = BTreeMap::new();
    for activity in activities {
        let name = &*activity.gear;
        if name.is_empty() {
            continue;
        }
        let range = DateRange::from_day(activity.get_date());
        let gear = totals_by_name.entry(name).or_insert(GearTotals {
            name,
            totals: Totals::default(),
            range,
        });
        gear.totals.add_activity(activity);
        gear.range.end = range.end;
    }
    let mut gear_totals: Vec<_> = totals_by_name.into_values().collect();
    gear_totals.sort_by_key(|gear| std::cmp::Reverse(gear.range.end));
    gear_totals
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::activities::fixtures::{build_activity, parse_date};

    #[test]
    fn speed_ignores_activity_without_distance() {
        let mut totals = Totals::default();
        totals.add_activity(&build_activity("2027-03-01", Sport::Run, 12.0, 50.0));
        totals.add_activity(&build_activity("2027-03-02", Sport::Run, 0.0, 30.0));
        assert_eq!(totals.get_speed().unwrap().metres_per_second(), 4.0);
        assert_eq!(totals.duration.minutes(), 80.0);
        assert!(!totals.has_complete_distance());
    }

    #[test]
    fn swim_speed_excludes_rests() {
        let mut swim = build_activity("2027-03-01", Sport::Swim, 1.2, 35.0);
        swim.moving = Some(Elapsed::from_minutes(20.0));
        let mut totals = Totals::default();
        totals.add_activity(&swim);
        assert_eq!(totals.get_speed().unwrap().metres_per_second(), 1.0);
    }

    #[test]
    fn gear_is_summed_and_ordered_by_last_use() {
        let runs = [
            ("2027-03-01", "Old"),
            ("2027-03-02", "Old"),
            ("2027-03-03", "New"),
            ("2027-03-04", ""),
        ];
        let activities = runs.map(|(date, gear)| Activity {
            gear: gear.into(),
            ..build_activity(date, Sport::Run, 8.0, 45.0)
        });
        let gear = sum_by_gear(&activities.each_ref());
        assert_eq!([gear[0].name, gear[1].name], ["New", "Old"]);
        assert_eq!(gear[1].totals.distance.kilometres(), 16.0);
        assert_eq!(gear[1].range.end, parse_date("2027-03-02"));
    }
}
