//! Scores activities on one scale, on which an hour at threshold is 100.

use std::collections::BTreeMap;

use dropbag_pack::activities::Activity;
use dropbag_pack::athlete::{AthleteProfile, Sex};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};

use super::thresholds::Thresholds;
use crate::domain::activities::heart_rate::HeartRateProfile;

const THRESHOLD_LOAD_PER_HOUR: f64 = 100.0;
/// For a log in which no load can be measured. Load is then minutes of training.
const DEFAULT_LOAD_PER_HOUR: f64 = 60.0;
/// Heart-rate samples are used if they cover this fraction of the timer time.
const MIN_HEART_RATE_COVERAGE: f64 = 0.5;
/// No one holds more than this fraction of threshold for over an hour, so the threshold is wrong.
const MAX_SUSTAINED_INTENSITY: f64 = 1.05;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadSource {
    Power,
    /// Second by second where there are samples, and else the average.
    HeartRate,
    GradedPace,
    /// The activity's time, at the athlete's usual load per hour.
    Estimate,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub load: f64,
    pub source: LoadSource,
}

pub struct LoadModel {
    load_per_hour_by_bpm: [f64; 256],
    manifest_ftp: Option<u16>,
    thresholds: Thresholds,
}

impl LoadModel {
    /// `activities` are the whole log, so that no score depends on the range of a request.
    pub fn new(
        athlete: &AthleteProfile,
        heart_rate: HeartRateProfile,
        activities: &[&Activity],
    ) -> Self {
        let sex = athlete.sex.unwrap_or(Sex::Male);
        let threshold_trimp =
            compute_trimp_per_minute(heart_rate.threshold, &heart_rate, sex).max(0.1);
        let mut load_per_hour_by_bpm = [0.0; 256];
        for (bpm, load) in load_per_hour_by_bpm.iter_mut().enumerate() {
            let trimp = compute_trimp_per_minute(bpm as f64, &heart_rate, sex);
            *load = THRESHOLD_LOAD_PER_HOUR * trimp / threshold_trimp;
        }
        Self {
            load_per_hour_by_bpm,
            manifest_ftp: athlete.ftp,
            thresholds: Thresholds::new(activities),
        }
    }

    /// Scores `activity` by the best data that it has. A threshold that was set is better than a
    /// heart rate, and a heart rate is better than a threshold estimated from training.
    pub fn measure_load(&self, activity: &Activity) -> Option<Score> {
        let hours = activity.metrics.duration?.hours();
        let watts = activity.analysis.weighted_watts.map(f64::from);
        if let (Some(watts), Some(ftp)) = (watts, self.find_set_ftp(activity))
            && (watts / ftp <= MAX_SUSTAINED_INTENSITY || hours <= 1.0)
        {
            return Some(score_intensity(watts / ftp, hours, LoadSource::Power));
        }
        if let Some(score) = self.score_heart_rate(activity, hours) {
            return Some(score);
        }
        if let Some(watts) = watts {
            let intensity = watts / self.thresholds.get_watts(activity)?;
            return Some(score_intensity(intensity, hours, LoadSource::Power));
        }
        let intensity = activity.analysis.graded_speed?.metres_per_second()
            / self.thresholds.get_speed(activity)?;
        Some(score_intensity(intensity, hours, LoadSource::GradedPace))
    }

    /// A device's setting is often a default, so it is raised to what the log shows.
    fn find_set_ftp(&self, activity: &Activity) -> Option<f64> {
        if let Some(ftp) = self.manifest_ftp {
            return Some(ftp.into());
        }
        let device_ftp = f64::from(activity.analysis.device_settings.ftp?);
        Some(device_ftp.max(self.thresholds.get_shown_watts(activity)))
    }

    fn score_heart_rate(&self, activity: &Activity, hours: f64) -> Option<Score> {
        let histogram = &activity.analysis.heart_rates;
        let seconds = f64::from(histogram.get_total_seconds());
        if seconds >= MIN_HEART_RATE_COVERAGE * hours * 3600.0 {
            let load_per_hour = histogram.sum_weighted(&self.load_per_hour_by_bpm) / seconds;
            return Some(Score {
                load: load_per_hour * hours,
                source: LoadSource::HeartRate,
            });
        }
        let load_per_hour = self.load_per_hour_by_bpm[usize::from(activity.metrics.average_hr?)];
        Some(Score {
            load: load_per_hour * hours,
            source: LoadSource::HeartRate,
        })
    }
}

/// Returns Banister's training impulse: r × a·e^(b·r), with r the fraction of heart-rate reserve.
pub fn compute_trimp_per_minute(bpm: f64, heart_rate: &HeartRateProfile, sex: Sex) -> f64 {
    let (a, b) = match sex {
        Sex::Female => (0.86, 1.67),
        Sex::Male => (0.64, 1.92),
    };
    let reserve = (heart_rate.max - heart_rate.resting).max(1.0);
    let fraction = ((bpm - heart_rate.resting) / reserve).clamp(0.0, 1.0);
    fraction * a * (b * fraction).exp()
}

/// `intensity` is a fraction of the threshold.
fn score_intensity(intensity: f64, hours: f64, source: LoadSource) -> Score {
    Score {
        load: THRESHOLD_LOAD_PER_HOUR * hours * intensity.powi(2),
        source,
    }
}

/// Sums from which a usual load per hour and a usual speed follow.
#[derive(Debug, Clone, Copy, Default)]
struct RateSums {
    load: f64,
    load_duration: Elapsed,
    distance: Distance,
    distance_duration: Elapsed,
}

impl RateSums {
    fn get_load_per_hour(&self) -> Option<f64> {
        (self.load_duration.seconds() > 0.0).then_some(self.load / self.load_duration.hours())
    }
}

/// The athlete's usual intensity and speed, for activities and workouts that lack their own.
#[derive(Debug, Default)]
pub struct TypicalTraining {
    sums_by_sport: BTreeMap<Sport, RateSums>,
    overall_sums: RateSums,
}

impl TypicalTraining {
    pub fn add_activity(&mut self, activity: &Activity, measured_score: Option<Score>) {
        let Some(duration) = activity.metrics.duration else {
            return;
        };
        let sport_sums = self.sums_by_sport.entry(activity.sport).or_default();
        if let Some(distance) = activity.metrics.distance {
            sport_sums.distance += distance;
            sport_sums.distance_duration += duration;
        }
        if let Some(score) = measured_score {
            for sums in [sport_sums, &mut self.overall_sums] {
                sums.load += score.load;
                sums.load_duration += duration;
            }
        }
    }

    /// No `sport` stands for any.
    pub fn has_sport(&self, sport: Option<Sport>) -> bool {
        let Some(sport) = sport else {
            return !self.sums_by_sport.is_empty();
        };
        self.sums_by_sport.contains_key(&sport)
            || sport
                .get_legs()
                .iter()
                .any(|leg| self.sums_by_sport.contains_key(leg))
    }

    /// Uses `duration`, or else the time that `distance` usually takes.
    pub fn estimate_load(
        &self,
        sport: Option<Sport>,
        duration: Option<Elapsed>,
        distance: Option<Distance>,
    ) -> Option<f64> {
        let sums = sport
            .and_then(|sport| self.sums_by_sport.get(&sport))
            .copied()
            .unwrap_or_default();
        let duration = match duration {
            Some(duration) => duration,
            None if sums.distance.metres() > 0.0 => {
                sums.distance_duration * (distance? / sums.distance)
            }
            None => return None,
        };
        let load_per_hour = sums
            .get_load_per_hour()
            .or(self.overall_sums.get_load_per_hour());
        Some(duration.hours() * load_per_hour.unwrap_or(DEFAULT_LOAD_PER_HOUR))
    }

    pub fn has_measured_load(&self) -> bool {
        self.overall_sums.get_load_per_hour().is_some()
    }
}
