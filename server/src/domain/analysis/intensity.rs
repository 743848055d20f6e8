//! Compares how hard a workout was with how hard it was planned.

use dropbag_pack::activities::Activity;
use dropbag_pack::plan::Effort;
use dropbag_values::sport::Sport;
use schemars::JsonSchema;
use serde::Serialize;

use crate::domain::activities::heart_rate::HeartRateProfile;

/// Threshold heart rate on a bike, as a fraction of that on foot.
const RIDE_THRESHOLD_FRACTION: f64 = 0.95;
// Fractions of the threshold heart rate.
const MAX_EASY_AVERAGE_HR: f64 = 0.82;
const MIN_BRISK_HR: f64 = 0.9;
const MIN_HARD_AVERAGE_HR: f64 = 0.94;
const MIN_HARD_HR: f64 = 0.97;
/// An easy session has less time than this at a brisk heart rate.
const MAX_EASY_BRISK_SECONDS: u32 = 180;
/// A hard session has this fraction of its time at a hard heart rate.
const MIN_HARD_TIME_FRACTION: f64 = 0.25;
// Weighted power as a fraction of the threshold power.
const MAX_EASY_POWER: f64 = 0.72;
const MIN_HARD_POWER: f64 = 0.88;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
pub enum Intensity {
    #[serde(rename = "easier")]
    Easier,
    #[serde(rename = "as planned")]
    AsPlanned,
    #[serde(rename = "harder")]
    Harder,
}

/// The bands are wide, because thresholds are often assumed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exertion {
    Easy,
    /// Neither clearly easy nor clearly hard. Intervals with their recoveries often are.
    Mixed,
    Hard,
}

#[derive(Debug, Clone, Copy)]
pub struct IntensityScale {
    pub heart_rate: HeartRateProfile,
    pub ftp: Option<u16>,
}

impl IntensityScale {
    /// Judges by the hardest of `activities`. Returns `None` if the data cannot tell.
    pub fn compare_intensity(
        &self,
        planned: Option<Effort>,
        activities: &[&Activity],
    ) -> Option<Intensity> {
        let mut exertion = None;
        for activity in activities {
            exertion = exertion.max(Some(self.classify_activity(activity)?));
        }
        match (planned?, exertion?) {
            (Effort::Hard, Exertion::Easy) => Some(Intensity::Easier),
            (Effort::Easy, Exertion::Hard) => Some(Intensity::Harder),
            // A long run counts as moderate, and is rightly run at any effort.
            (Effort::Moderate, Exertion::Easy | Exertion::Hard) => None,
            _ => Some(Intensity::AsPlanned),
        }
    }

    fn classify_activity(&self, activity: &Activity) -> Option<Exertion> {
        if !matches!(activity.sport, Sport::Run | Sport::Ride) {
            return None;
        }
        if activity.is_race() {
            return Some(Exertion::Hard);
        }
        let exertion = self
            .classify_power(activity)
            .or(self.classify_heart_rate(activity));
        // Short repeats barely raise the heart rate or the average power.
        if activity.analysis.repeat_count > 0 {
            return exertion.max(Some(Exertion::Mixed));
        }
        exertion
    }

    fn classify_power(&self, activity: &Activity) -> Option<Exertion> {
        let ftp = self.ftp.or(activity.analysis.device_settings.ftp)?;
        let fraction = f64::from(activity.analysis.weighted_watts?) / f64::from(ftp);
        if fraction >= MIN_HARD_POWER {
            return Some(Exertion::Hard);
        }
        Some(if fraction <= MAX_EASY_POWER {
            Exertion::Easy
        } else {
            Exertion::Mixed
        })
    }

    fn classify_heart_rate(&self, activity: &Activity) -> Option<Exertion> {
        let mut threshold = self.heart_rate.threshold;
        if activity.sport == Sport::Ride {
            threshold *= RIDE_THRESHOLD_FRACTION;
        }
        let get_bpm = |fraction: f64| (fraction * threshold).round() as u8;
        let average_hr = activity.metrics.average_hr?;
        if average_hr >= get_bpm(MIN_HARD_AVERAGE_HR) {
            return Some(Exertion::Hard);
        }

        let histogram = &activity.analysis.heart_rates;
        let is_easy = if histogram.is_empty() {
            average_hr <= get_bpm(MAX_EASY_AVERAGE_HR)
                && activity.metrics.max_hr < Some(get_bpm(MIN_HARD_AVERAGE_HR))
        } else {
            let hard_seconds = f64::from(histogram.sum_seconds(get_bpm(MIN_HARD_HR)..u8::MAX));
            if hard_seconds >= MIN_HARD_TIME_FRACTION * f64::from(histogram.get_total_seconds()) {
                return Some(Exertion::Hard);
            }
            histogram.sum_seconds(get_bpm(MIN_BRISK_HR)..u8::MAX) < MAX_EASY_BRISK_SECONDS
        };
        Some(if is_easy {
            Exertion::Easy
        } else {
            Exertion::Mixed
        })
    }
}
