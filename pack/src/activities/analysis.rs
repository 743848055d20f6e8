//! The results of analysing a recording's samples.

use std::ops::Range;

use dropbag_values::units::{Distance, Elapsed, Speed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::metrics::ActivityMetrics;

/// The results that queries over many activities read. Unsupported figures are absent or empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AnalysisSummary {
    /// In order of distance. Empty for indoor, virtual and assisted activities.
    pub best_efforts: Vec<BestEffort>,
    /// In order of duration. Rides only.
    pub best_power: Vec<BestPower>,
    /// The fourth-power mean of the 30-second rolling mean. Rides only.
    pub weighted_watts: Option<u16>,
    /// The speed on level ground at the same effort. Runs only.
    pub graded_speed: Option<Speed>,
    /// The fall in output per heartbeat from the first half to the second.
    pub drift_percent: Option<f64>,
    /// Steps per minute on foot, and revolutions per minute on a bike.
    pub average_cadence: Option<u16>,
    pub repeat_count: u32,
    pub heart_rates: HeartRateHistogram,
    pub device_settings: DeviceSettings,
}

/// The results that only a query for one activity reads.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ActivityDetails {
    pub laps: Vec<ActivityMetrics>,
    pub kilometre_splits: Vec<Split>,
    pub mile_splits: Vec<Split>,
    /// Timer time for each half of the distance.
    pub halves: Option<[Elapsed; 2]>,
    pub repeats: Option<RepeatSet>,
}

/// The athlete's settings on the recording device.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct DeviceSettings {
    /// The lower bounds of zones 2 to 5, in beats per minute.
    pub hr_zones: Option<[u8; 4]>,
    pub ftp: Option<u16>,
}

/// The least elapsed time in which an activity covered a standard distance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BestEffort {
    pub distance: Distance,
    pub duration: Elapsed,
    /// The whole activity was within 1% of `distance`, and `duration` is scaled from its time.
    pub is_scaled: bool,
    /// Present if the effort lost enough altitude to make it faster.
    pub net_descent: Option<Distance>,
}

/// The highest mean power over a standard duration.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BestPower {
    pub duration: Elapsed,
    pub watts: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub distance: Distance,
    /// Timer time.
    pub duration: Elapsed,
    pub average_hr: Option<u8>,
    pub average_watts: Option<u16>,
    /// Negative downhill.
    pub altitude_change: Option<Distance>,
    pub graded_speed: Option<Speed>,
}

/// The work intervals of one session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RepeatSet {
    pub source: RepeatSource,
    pub repeats: Vec<Repeat>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RepeatSource {
    /// The device's laps.
    Laps,
    /// Changes of pace or power in the samples.
    Detected,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub work: ActivityMetrics,
    /// Everything between this repeat and the next.
    pub recovery: Option<ActivityMetrics>,
}

/// Seconds of timer time at each heart rate.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct HeartRateHistogram {
    min_bpm: u8,
    /// Index 0 is `min_bpm`.
    seconds: Vec<u32>,
}

impl HeartRateHistogram {
    /// The index of `seconds_by_bpm` is the heart rate.
    pub fn new(seconds_by_bpm: &[u32; 256]) -> Self {
        let is_filled = |seconds: &u32| *seconds > 0;
        let first_index = seconds_by_bpm.iter().position(is_filled);
        let last_index = seconds_by_bpm.iter().rposition(is_filled);
        let (Some(first_index), Some(last_index)) = (first_index, last_index) else {
            return Self::default();
        };
        Self {
            min_bpm: first_index as u8,
            seconds: seconds_by_bpm[first_index..=last_index].to_vec(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.seconds.is_empty()
    }

    pub fn get_total_seconds(&self) -> u32 {
        self.seconds.iter().sum()
    }

    /// Returns the seconds spent within `bpm_range`.
    pub fn sum_seconds(&self, bpm_range: Range<u8>) -> u32 {
        let start = self.get_index(bpm_range.start);
        let end = self.get_index(bpm_range.end).max(start);
        self.seconds[start..end].iter().sum()
    }

    /// Returns the sum of the seconds at each heart rate, each multiplied by its weight.
    pub fn sum_weighted(&self, weights_by_bpm: &[f64; 256]) -> f64 {
        let weights = &weights_by_bpm[usize::from(self.min_bpm)..];
        let mut sum = 0.0;
        for (&seconds, weight) in self.seconds.iter().zip(weights) {
            sum += f64::from(seconds) * weight;
        }
        sum
    }

    fn get_index(&self, bpm: u8) -> usize {
        usize::from(bpm.saturating_sub(self.min_bpm)).min(self.seconds.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn histogram_range_includes_start_and_excludes_end() {
        let mut seconds_by_bpm = [0; 256];
        seconds_by_bpm[140] = 60;
        seconds_by_bpm[150] = 30;
        let histogram = HeartRateHistogram::new(&seconds_by_bpm);
        assert_eq!(histogram.sum_seconds(0..140), 0);
        assert_eq!(histogram.sum_seconds(140..150), 60);
        assert_eq!(histogram.sum_seconds(150..255), 30);
        assert_eq!(histogram.get_total_seconds(), 90);
    }
}
