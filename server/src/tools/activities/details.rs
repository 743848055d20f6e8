//! What `get_activities` adds for one activity: its splits, repeats, best efforts and zones.

use dropbag_pack::activities::{Activity, ActivityDetails, Repeat, RepeatSource, Split};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Formatted, Height, Pace, Speed, Units};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::efforts::{EffortSummary, PowerSummary};
use super::quantities::{Rate, SportDistance, format_change, format_distance, format_optional};
use super::summary::MetricsSummary;
use super::zones::{ZoneTime, format_zone_times};
use crate::domain::activities::heart_rate::HeartRateProfile;

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SplitUnit {
    Km,
    Mile,
}

/// A figure that the recording cannot support is absent.
#[skip_serializing_none]
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct AnalysisDetails {
    /// In steps a minute on foot, and revolutions on a bike.
    pub average_cadence: Option<u16>,
    /// In timer time, as `splits` are.
    pub halves: Option<Halves>,
    pub splits: Option<Vec<SplitSummary>>,
    pub repeats: Option<Vec<RepeatSummary>>,
    /// Detected repeats are accurate to about 5 seconds.
    pub repeats_from: Option<RepeatSource>,
    /// In elapsed time.
    pub best_efforts: Option<Vec<EffortSummary>>,
    pub best_power: Option<Vec<PowerSummary>>,
    pub hr_zones: Option<Vec<ZoneTime>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Halves {
    pub first: Formatted<Elapsed>,
    pub second: Formatted<Elapsed>,
    /// Positive if the second half was slower.
    pub difference: String,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct SplitSummary {
    /// The distance from the start at which the split ends.
    pub to: Formatted<Distance>,
    pub duration: Formatted<Elapsed>,
    /// Absent where the pace equals `duration`.
    #[serde(flatten)]
    pub rate: Rate,
    pub graded_pace: Option<Formatted<Pace>>,
    pub average_hr: Option<u8>,
    pub average_watts: Option<u16>,
    /// The net change of altitude.
    pub climb: Option<Formatted<Height>>,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct RepeatSummary {
    #[serde(flatten)]
    pub work: MetricsSummary,
    pub recovery: Option<RecoverySummary>,
}

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct RecoverySummary {
    pub distance: Option<Formatted<SportDistance>>,
    pub duration: Option<Formatted<Elapsed>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LapSummary {
    pub lap: usize,
    #[serde(flatten)]
    pub metrics: MetricsSummary,
}

impl AnalysisDetails {
    /// Leaves out the repeats, which the caller fits into the space that remains.
    pub fn new(
        activity: &Activity,
        details: &ActivityDetails,
        split_unit: Option<SplitUnit>,
        heart_rate: &HeartRateProfile,
        units: Units,
    ) -> Self {
        let sport = activity.sport;
        let splits = match (split_unit, units) {
            (Some(SplitUnit::Km), _) | (None, Units::Metric) => {
                format_splits(&details.kilometre_splits, sport, Units::Metric)
            }
            _ => format_splits(&details.mile_splits, sport, Units::Imperial),
        };
        let mut best_efforts = Vec::new();
        for &effort in &activity.analysis.best_efforts {
            best_efforts.push(EffortSummary::new(effort, sport, units));
        }
        let mut best_power = Vec::new();
        for &power in &activity.analysis.best_power {
            best_power.push(PowerSummary::new(power, units));
        }
        let zones = heart_rate.get_zones(activity);
        Self {
            average_cadence: activity.analysis.average_cadence,
            halves: details.halves.map(|halves| Halves::new(halves, units)),
            splits: omit_if_empty(splits),
            repeats: None,
            repeats_from: details.repeats.as_ref().map(|set| set.source),
            best_efforts: omit_if_empty(best_efforts),
            best_power: omit_if_empty(best_power),
            hr_zones: zones.map(|zones| format_zone_times(zones.sum_seconds(activity), units)),
        }
    }
}

impl Halves {
    fn new(halves: [Elapsed; 2], units: Units) -> Self {
        // Rounded first, so that the difference agrees with the times shown.
        let [first, second] = halves.map(|half| Elapsed::from_seconds(half.seconds().round()));
        Self {
            first: units.format_quantity(first),
            second: units.format_quantity(second),
            difference: format_change(second - first, second / first),
        }
    }
}

impl RepeatSummary {
    pub fn new(repeat: &Repeat, sport: Sport, units: Units) -> Self {
        Self {
            work: MetricsSummary::new(repeat.work, sport, units),
            recovery: repeat.recovery.map(|recovery| RecoverySummary {
                distance: format_distance(recovery.distance, sport, units),
                duration: format_optional(recovery.duration, units),
            }),
        }
    }
}

fn format_splits(splits: &[Split], sport: Sport, units: Units) -> Vec<SplitSummary> {
    let mut summaries = Vec::new();
    let mut end = Distance::default();
    for split in splits {
        end += split.distance;
        let speed = Speed::from_distance_and_time(split.distance, split.duration);
        let mut rate = Rate::new(speed, sport, units);
        let is_one_unit = (split.distance - Distance::get_road_unit(units))
            .metres()
            .abs()
            < 0.5;
        if is_one_unit && matches!(sport, Sport::Run | Sport::Walk) {
            rate.pace = None;
        }
        summaries.push(SplitSummary {
            to: units.format_quantity(end),
            duration: units.format_quantity(split.duration),
            rate,
            graded_pace: format_optional(split.graded_speed.map(Pace), units),
            average_hr: split.average_hr,
            average_watts: if sport == Sport::Run {
                None
            } else {
                split.average_watts
            },
            climb: format_optional(split.altitude_change.map(Height), units),
        });
    }
    summaries
}

pub fn omit_if_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}
