//! The seven-day mean of a series, and the band of its last 60 days.
//!
//! The method is HRV4Training's: the band is the mean ± 0.5 standard deviations of the daily values.

use chrono::{Days, NaiveDate};
use dropbag_pack::wellness::{Metric, Reading, Series};
use dropbag_values::dates::DateRange;

pub const WEEK_DAYS: u64 = 7;
pub const BASELINE_DAYS: u64 = 60;
const BAND_STANDARD_DEVIATIONS: f64 = 0.5;

/// Values are in the unit of the series' metric.
#[derive(Debug, PartialEq)]
pub struct Summary {
    pub week_count: usize,
    /// `None` with too few readings, as is `baseline`.
    pub week_mean: Option<f64>,
    pub baseline_count: usize,
    pub baseline: Option<Baseline>,
    /// The last reading up to the end date.
    pub latest: Option<Reading>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Baseline {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BandPosition {
    Below,
    Within,
    Above,
}

/// The fewest readings that support a mean.
pub struct MinReadingCounts {
    pub week: usize,
    pub baseline: usize,
}

impl Summary {
    pub fn get_band_position(&self) -> Option<BandPosition> {
        // Rounding must not put a constant series outside its own band.
        const TOLERANCE: f64 = 1e-6;
        let (week_mean, baseline) = (self.week_mean?, self.baseline?);
        Some(if week_mean < baseline.low - TOLERANCE {
            BandPosition::Below
        } else if week_mean > baseline.high + TOLERANCE {
            BandPosition::Above
        } else {
            BandPosition::Within
        })
    }
}

/// Three readings stand for a week (Plews et al. 2014). Weight varies less from day to day, and is measured less often.
pub fn get_min_reading_counts(metric: Metric) -> MinReadingCounts {
    match metric {
        Metric::Weight => MinReadingCounts {
            week: 1,
            baseline: 5,
        },
        _ => MinReadingCounts {
            week: 3,
            baseline: 21,
        },
    }
}

pub fn summarize_series(series: &Series, end_date: NaiveDate) -> Summary {
    let min_counts = get_min_reading_counts(series.metric);
    let week = get_readings(series, get_window(end_date, WEEK_DAYS));
    let baseline = get_readings(series, get_window(end_date, BASELINE_DAYS));
    let mut summary = Summary {
        week_count: week.len(),
        week_mean: None,
        baseline_count: baseline.len(),
        baseline: None,
        latest: find_latest_reading(series, end_date),
    };
    if week.len() >= min_counts.week {
        summary.week_mean = Some(compute_baseline(series.metric, week).mean);
    }
    if baseline.len() >= min_counts.baseline {
        summary.baseline = Some(compute_baseline(series.metric, baseline));
    }
    summary
}

/// Returns the `day_count` days that end on `end_date`.
pub fn get_window(end_date: NaiveDate, day_count: u64) -> DateRange {
    DateRange {
        start: end_date - Days::new(day_count - 1),
        end: end_date,
    }
}

pub fn get_readings(series: &Series, range: DateRange) -> &[Reading] {
    let start_index = series
        .readings
        .partition_point(|reading| reading.get_day() < range.start);
    let later = &series.readings[start_index..];
    &later[..later.partition_point(|reading| reading.get_day() <= range.end)]
}

pub fn find_latest_reading(series: &Series, end_date: NaiveDate) -> Option<Reading> {
    get_readings(
        series,
        DateRange {
            start: NaiveDate::MIN,
            end: end_date,
        },
    )
    .last()
    .copied()
}

/// HRV is log-normally distributed, so its mean is geometric. `readings` must not be empty.
fn compute_baseline(metric: Metric, readings: &[Reading]) -> Baseline {
    let values = readings.iter().map(|reading| reading.get_value());
    if !matches!(metric, Metric::Hrv(_)) {
        return compute_band(values.collect());
    }
    let band = compute_band(values.map(f64::ln).collect());
    Baseline {
        mean: band.mean.exp(),
        low: band.low.exp(),
        high: band.high.exp(),
    }
}

fn compute_band(values: Vec<f64>) -> Baseline {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let sum_of_squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let standard_deviation = (sum_of_squares / (count - 1.0).max(1.0)).sqrt();
    let half_width = BAND_STANDARD_DEVIATIONS * standard_deviation;
    Baseline {
        mean,
        low: mean - half_width,
        high: mean + half_width,
    }
}

#[cfg(test)]
pub(super) mod tests {
    use dropbag_pack::wellness::HrvMethod;

    use super::*;

    pub const END_DATE: NaiveDate = NaiveDate::from_ymd_opt(2027, 3, 31).unwrap();

    /// The last of `values` is `days_before_end` days before [`END_DATE`].
    pub fn build_series(
        metric: Metric,
        source: &str,
        values: &[f64],
        days_before_end: u64,
    ) -> Series {
        let days =
            get_window(END_DATE - Days::new(days_before_end), values.len() as u64).iter_days();
        let readings = days
            .zip(values)
            .map(|(day, &value)| Reading::new(day, value))
            .collect();
        Series {
            metric,
            source: source.to_owned(),
            readings,
        }
    }

    #[test]
    fn hrv_mean_is_geometric_and_other_means_are_arithmetic() {
        let values = [500.0, 25.0, 50.0, 100.0, 25.0, 50.0, 100.0, 50.0];
        let get_mean = |metric| {
            summarize_series(&build_series(metric, "a", &values, 0), END_DATE)
                .week_mean
                .unwrap()
        };
        assert!((get_mean(Metric::Hrv(HrvMethod::Rmssd)) - 50.0).abs() < 1e-9);
        assert!((get_mean(Metric::RestingHr) - 400.0 / 7.0).abs() < 1e-9);
    }

    #[test]
    fn too_few_readings_give_no_mean_and_no_baseline() {
        let summary = summarize_series(
            &build_series(Metric::RestingHr, "a", &[50.0; 20], 5),
            END_DATE,
        );
        assert_eq!((summary.week_count, summary.week_mean), (2, None));
        assert_eq!((summary.baseline_count, summary.baseline), (20, None));
        assert_eq!(summary.latest.unwrap().get_day(), END_DATE - Days::new(5));
    }

    #[test]
    fn week_is_compared_with_half_a_standard_deviation_of_sixty_days() {
        let get_position = |last_week: f64| {
            let values = [
                [90.0; 30].as_slice(),
                &[48.0, 52.0].repeat(27),
                &[last_week; 7],
            ]
            .concat();
            summarize_series(&build_series(Metric::RestingHr, "a", &values, 0), END_DATE)
                .get_band_position()
        };
        let expected = [
            BandPosition::Below,
            BandPosition::Within,
            BandPosition::Above,
        ]
        .map(Some);
        assert_eq!([48.0, 50.5, 52.0].map(get_position), expected);
    }

    #[test]
    fn readings_after_end_date_are_ignored() {
        let series = build_series(Metric::Weight, "a", &[70.0, 90.0], 0);
        assert_eq!(
            summarize_series(&series, END_DATE - Days::new(1)).week_mean,
            Some(70.0)
        );
    }
}
