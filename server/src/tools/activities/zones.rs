//! Time in heart-rate zones, as a response shows it.

use std::collections::BTreeSet;

use dropbag_pack::activities::Activity;
use dropbag_values::units::{Elapsed, Formatted, Units};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use crate::domain::activities::heart_rate::{HeartRateProfile, ZONE_COUNT, ZoneSource, Zones};

#[derive(Debug, Serialize, JsonSchema)]
pub struct ZoneTime {
    pub zone: usize,
    pub duration: Formatted<Elapsed>,
    pub percent: u32,
}

pub fn format_zone_times(zone_seconds: [u32; ZONE_COUNT], units: Units) -> Vec<ZoneTime> {
    let percents = compute_zone_percents(zone_seconds);
    let mut zone_times = Vec::new();
    for (index, seconds) in zone_seconds.into_iter().enumerate() {
        zone_times.push(ZoneTime {
            zone: index + 1,
            duration: units.format_quantity(Elapsed::from_seconds(seconds.into())),
            percent: percents[index],
        });
    }
    zone_times
}

pub fn compute_zone_percents(zone_seconds: [u32; ZONE_COUNT]) -> [u32; ZONE_COUNT] {
    let zone_seconds = zone_seconds.map(f64::from);
    let total_seconds: f64 = zone_seconds.iter().sum();
    zone_seconds.map(|seconds| (100.0 * seconds / total_seconds).round() as u32)
}

/// Says where the zones of `activities` start, and where those bounds come from.
pub fn describe_zones(activities: &[&Activity], heart_rate: &HeartRateProfile) -> Option<String> {
    let mut all_zones = activities
        .iter()
        .filter_map(|activity| heart_rate.get_zones(activity));
    let first = all_zones.next()?;
    let mut sources = BTreeSet::from([describe_source(first)]);
    let mut has_equal_bounds = true;
    for zones in all_zones.dedup() {
        has_equal_bounds &= zones.bounds == first.bounds;
        sources.insert(describe_source(zones));
    }
    let sources = sources.into_iter().join(", or ");
    if !has_equal_bounds {
        return Some(format!(
            "Zones differ between activities: {sources}. [athlete] hr_zones sets one scale."
        ));
    }
    let [second, third, fourth, fifth] = first.bounds;
    Some(format!(
        "Zones 2 to 5 start at {second}, {third}, {fourth} and {fifth} bpm: {sources}."
    ))
}

fn describe_source(zones: Zones) -> &'static str {
    match zones.source {
        ZoneSource::Manifest => "from the manifest",
        ZoneSource::Device => "from the recording device",
        ZoneSource::ThresholdHr => "85, 90, 95 and 100% of lthr",
        ZoneSource::MaxHr => "60, 70, 80 and 90% of max_hr",
        ZoneSource::AssumedMaxHr => "60, 70, 80 and 90% of an assumed maximum",
    }
}
