//! The athlete's heart-rate limits and zones.

use dropbag_pack::activities::Activity;
use dropbag_pack::athlete::AthleteProfile;

const DEFAULT_RESTING_HR: f64 = 60.0;
/// Otherwise a log of only easy days would make each of them look maximal.
const MIN_ASSUMED_MAX_HR: f64 = 180.0;
/// The threshold heart rate as a fraction of the maximum, where only one of them is known.
const THRESHOLD_FRACTION: f64 = 0.9;
// The lower bounds of zones 2 to 5.
const MAX_HR_FRACTIONS: [f64; 4] = [0.6, 0.7, 0.8, 0.9];
const THRESHOLD_HR_FRACTIONS: [f64; 4] = [0.85, 0.9, 0.95, 1.0];

pub const ZONE_COUNT: usize = 5;

/// In beats per minute. Each value is the manifest's, or else assumed.
#[derive(Debug, Clone, Copy)]
pub struct HeartRateProfile {
    pub resting: f64,
    pub threshold: f64,
    pub max: f64,
    /// For an activity whose device has no zones, or for all if they are the manifest's.
    default_zones: Zones,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Zones {
    /// The lower bounds of zones 2 to 5. A heart rate at a bound is in the higher zone.
    pub bounds: [u8; 4],
    pub source: ZoneSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ZoneSource {
    Manifest,
    Device,
    ThresholdHr,
    MaxHr,
    AssumedMaxHr,
}

impl HeartRateProfile {
    pub fn new(athlete: &AthleteProfile, observed_max_hr: Option<u8>) -> Self {
        let lthr = athlete.lthr.map(f64::from);
        let assumed_max = MIN_ASSUMED_MAX_HR
            .max(observed_max_hr.unwrap_or_default().into())
            .max((lthr.unwrap_or_default() / THRESHOLD_FRACTION).round());
        let max = athlete.max_hr.map_or(assumed_max, f64::from);
        let default_zones = if let Some(bounds) = athlete.hr_zones {
            Zones {
                bounds,
                source: ZoneSource::Manifest,
            }
        } else if let Some(lthr) = lthr {
            derive_zones(lthr, THRESHOLD_HR_FRACTIONS, ZoneSource::ThresholdHr)
        } else if athlete.max_hr.is_some() {
            derive_zones(max, MAX_HR_FRACTIONS, ZoneSource::MaxHr)
        } else {
            derive_zones(max, MAX_HR_FRACTIONS, ZoneSource::AssumedMaxHr)
        };
        Self {
            resting: athlete.resting_hr.map_or(DEFAULT_RESTING_HR, f64::from),
            threshold: lthr.unwrap_or((THRESHOLD_FRACTION * max).round()),
            max,
            default_zones,
        }
    }

    /// Returns `None` if `activity` has no heart-rate samples.
    pub fn get_zones(&self, activity: &Activity) -> Option<Zones> {
        if activity.analysis.heart_rates.is_empty() {
            return None;
        }
        match activity.analysis.device_settings.hr_zones {
            Some(bounds) if self.default_zones.source != ZoneSource::Manifest => Some(Zones {
                bounds,
                source: ZoneSource::Device,
            }),
            _ => Some(self.default_zones),
        }
    }
}

impl Zones {
    pub fn sum_seconds(&self, activity: &Activity) -> [u32; ZONE_COUNT] {
        let [second, third, fourth, fifth] = self.bounds;
        let ranges = [
            0..second,
            second..third,
            third..fourth,
            fourth..fifth,
            fifth..u8::MAX,
        ];
        ranges.map(|range| activity.analysis.heart_rates.sum_seconds(range))
    }
}

fn derive_zones(reference_hr: f64, fractions: [f64; 4], source: ZoneSource) -> Zones {
    Zones {
        bounds: fractions.map(|fraction| (fraction * reference_hr).round() as u8),
        source,
    }
}

#[cfg(test)]
mod tests {
    use dropbag_values::sport::Sport;

    use super::*;
    use crate::domain::activities::fixtures::{build_activity, build_histogram};

    fn get_bounds(athlete: AthleteProfile, device_bounds: Option<[u8; 4]>) -> [u8; 4] {
        let mut activity = build_activity("2027-03-01", Sport::Run, 10.0, 50.0);
        activity.analysis.heart_rates = build_histogram(&[(140, 3000)]);
        activity.analysis.device_settings.hr_zones = device_bounds;
        HeartRateProfile::new(&athlete, Some(200))
            .get_zones(&activity)
            .unwrap()
            .bounds
    }

    #[test]
    fn zones_come_from_manifest_then_device_then_threshold_then_maximum() {
        let manifest_bounds = [130, 145, 160, 175];
        let device_bounds = [110, 130, 150, 170];
        let with_zones = AthleteProfile {
            hr_zones: Some(manifest_bounds),
            ..AthleteProfile::default()
        };
        let with_threshold = AthleteProfile {
            lthr: Some(160),
            ..AthleteProfile::default()
        };
        assert_eq!(get_bounds(with_zones, Some(device_bounds)), manifest_bounds);
        assert_eq!(
            get_bounds(with_threshold.clone(), Some(device_bounds)),
            device_bounds
        );
        assert_eq!(get_bounds(with_threshold, None), [136, 144, 152, 160]);
        assert_eq!(
            get_bounds(AthleteProfile::default(), None),
            [120, 140, 160, 180]
        );
    }

    #[test]
    fn heart_rate_at_bound_is_in_higher_zone() {
        let mut activity = build_activity("2027-03-01", Sport::Run, 10.0, 50.0);
        activity.analysis.heart_rates = build_histogram(&[(129, 10), (130, 20), (175, 30)]);
        let zones = Zones {
            bounds: [130, 145, 160, 175],
            source: ZoneSource::Manifest,
        };
        assert_eq!(zones.sum_seconds(&activity), [10, 20, 0, 0, 30]);
    }
}
