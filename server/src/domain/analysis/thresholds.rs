//! The threshold power and pace that the log shows, year by year.

use std::collections::BTreeMap;

use chrono::Datelike;
use dropbag_pack::activities::{Activity, BestEffort};
use dropbag_values::sport::Sport;

use crate::domain::activities::records::estimate_ftp;

use crate::domain::athlete::scaling::RIEGEL_EXPONENT;

/// Shorter efforts overstate what can be held for an hour.
const MIN_EFFORT_METRES: f64 = 5000.0;
/// A log without hard efforts shows too low a threshold. So the threshold is at least that at
/// which the average session has this intensity.
const MAX_AVERAGE_INTENSITY: f64 = 0.82;

/// What the activities of one year show of one threshold.
#[derive(Debug, Clone, Copy, Default)]
struct Evidence {
    best: f64,
    output_sum: f64,
    session_count: u32,
}

impl Evidence {
    fn add_session(&mut self, output: f64) {
        self.output_sum += output;
        self.session_count += 1;
    }

    fn estimate_threshold(self) -> f64 {
        let average_output = self.output_sum / f64::from(self.session_count.max(1));
        self.best.max(average_output / MAX_AVERAGE_INTENSITY)
    }
}

/// A threshold is the higher of its activity's calendar year and the year before.
#[derive(Debug, Default)]
pub struct Thresholds {
    watts_by_year: BTreeMap<i32, Evidence>,
    speed_by_year: BTreeMap<i32, Evidence>,
}

impl Thresholds {
    pub fn new(activities: &[&Activity]) -> Self {
        let mut thresholds = Self::default();
        for activity in activities {
            let analysis = &activity.analysis;
            if let Some(watts) = analysis.weighted_watts {
                let evidence = thresholds
                    .watts_by_year
                    .entry(get_year(activity))
                    .or_default();
                evidence.add_session(watts.into());
                for &power in &analysis.best_power {
                    evidence.best = evidence.best.max(estimate_ftp(power).unwrap_or_default());
                }
            }
            if activity.sport == Sport::Run
                && let Some(speed) = analysis.graded_speed.or(activity.get_speed())
            {
                let evidence = thresholds
                    .speed_by_year
                    .entry(get_year(activity))
                    .or_default();
                evidence.add_session(speed.metres_per_second());
                for effort in &analysis.best_efforts {
                    evidence.best = evidence
                        .best
                        .max(estimate_hour_speed(effort).unwrap_or_default());
                }
            }
        }
        thresholds
    }

    pub fn get_watts(&self, activity: &Activity) -> Option<f64> {
        find_threshold(&self.watts_by_year, get_year(activity))
    }

    /// Returns the power that the best 20 minutes prove, which may be zero.
    pub fn get_shown_watts(&self, activity: &Activity) -> f64 {
        let year = get_year(activity);
        let years = self.watts_by_year.range(year - 1..=year);
        years.map(|(_, evidence)| evidence.best).fold(0.0, f64::max)
    }

    /// Returns the running speed that can be held for an hour, in m/s.
    pub fn get_speed(&self, activity: &Activity) -> Option<f64> {
        find_threshold(&self.speed_by_year, get_year(activity))
    }
}

fn get_year(activity: &Activity) -> i32 {
    activity.get_date().year()
}

fn find_threshold(evidence_by_year: &BTreeMap<i32, Evidence>, year: i32) -> Option<f64> {
    let mut threshold: f64 = 0.0;
    for (_, evidence) in evidence_by_year.range(year - 1..=year) {
        threshold = threshold.max(evidence.estimate_threshold());
    }
    (threshold > 0.0).then_some(threshold)
}

fn estimate_hour_speed(effort: &BestEffort) -> Option<f64> {
    if effort.distance.metres() < MIN_EFFORT_METRES || effort.net_descent.is_some() {
        return None;
    }
    let hour_metres =
        effort.distance.metres() / effort.duration.hours().powf(1.0 / RIEGEL_EXPONENT);
    Some(hour_metres / 3600.0)
}
