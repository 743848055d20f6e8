//! What every recording format yields for the analysis: samples, laps and pool lengths.

use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::geo::Coordinates;

use crate::activities::entry::RawMetrics;
use crate::activities::start_time::StartTime;
use crate::activities::statistics::WeightedMean;

/// The limit for one activity: 11 days at one sample per second.
pub const MAX_SAMPLE_COUNT: usize = 1_000_000;
/// The limit for one activity's laps, and for its pool lengths.
pub const MAX_LAP_COUNT: usize = 10_000;

pub fn format_limit_problem() -> String {
    format!("an activity has over {MAX_SAMPLE_COUNT} samples, or over {MAX_LAP_COUNT} laps")
}

/// One reading of a device's sensors, as the file gives it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sample {
    /// In seconds since the Unix epoch.
    pub time: f64,
    pub position: Option<Coordinates>,
    /// The device's own cumulative distance, in metres.
    pub odometer: Option<f64>,
    /// In metres.
    pub altitude: Option<f32>,
    pub heart_rate: Option<u8>,
    pub watts: Option<u16>,
    pub cadence: Option<u8>,
    /// Recording was stopped between the previous sample and this one.
    pub is_after_pause: bool,
}

pub fn get_unix_seconds(time: StartTime) -> f64 {
    time.get_instant().timestamp_millis() as f64 / 1000.0
}

/// A span in which the timer was stopped, in seconds since the Unix epoch.
#[derive(Debug, Clone, Copy)]
pub struct Pause {
    pub start: f64,
    pub end: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Lap {
    pub metrics: ActivityMetrics,
    pub role: LapRole,
    /// The device ended the lap at a set distance or time.
    pub is_automatic: bool,
    /// The step of a structured workout.
    pub step_index: Option<u16>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LapRole {
    /// Also the role of a lap that the device does not classify.
    #[default]
    Active,
    Recovery,
    WarmUpOrCoolDown,
}

/// One length of a pool, or one rest.
#[derive(Debug, Clone, Copy)]
pub struct PoolLength {
    /// Zero for a rest.
    pub metres: f64,
    pub seconds: f64,
}

/// Returns the metrics of consecutive laps as one.
pub fn sum_laps(laps: &[Lap]) -> ActivityMetrics {
    let mut metres = 0.0;
    let mut seconds = 0.0;
    let mut ascent = 0.0;
    let mut max_hr = None;
    let mut heart_rate = WeightedMean::default();
    let mut watts = WeightedMean::default();
    for Lap { metrics, .. } in laps {
        let lap_seconds = metrics.duration.unwrap_or_default().seconds();
        metres += metrics.distance.unwrap_or_default().metres();
        seconds += lap_seconds;
        ascent += metrics.ascent.unwrap_or_default().metres();
        max_hr = max_hr.max(metrics.max_hr);
        heart_rate.add(metrics.average_hr, lap_seconds);
        watts.add(metrics.average_watts, lap_seconds);
    }
    ActivityMetrics::from(RawMetrics {
        metres: Some(metres),
        seconds: Some(seconds),
        average_hr: heart_rate.get_mean(),
        max_hr: max_hr.map(f64::from),
        ascent: Some(ascent),
        watts: watts.get_mean(),
    })
}
