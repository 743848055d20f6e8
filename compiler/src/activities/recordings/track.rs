//! Turns raw samples into a track: points in order, with two clocks and a cumulative distance.

use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::sport::Sport;

use super::distance::{Steps, measure_steps};
use super::sample::{Pause, Sample};
use crate::activities::entry::{RawMetrics, fill_missing_metrics};
use crate::activities::statistics::{WeightedMean, find_median, is_within};

/// A gap between samples that is this long, and this slow in m/s, is a pause.
const MIN_PAUSE_SECONDS: f64 = 20.0;
const MAX_PAUSE_SPEED: f64 = 0.3;
/// A gap of this many seconds and sampling intervals is a pause too, unless its speed is within
/// `SIGNAL_LOSS_SPEED_TOLERANCE` of the median speed, as in a tunnel.
const MIN_SILENCE_SECONDS: f64 = 60.0;
const MIN_SILENCE_INTERVALS: f64 = 10.0;
const SIGNAL_LOSS_SPEED_TOLERANCE: f64 = 0.6;
/// A heart rate stands for the time since the previous one, up to this or one sampling interval.
const MAX_HEART_RATE_HOLD_SECONDS: f64 = 30.0;
/// Smaller rises are altimeter noise.
const MIN_CLIMB_METRES: f32 = 4.0;
/// A sample this far from the middle one has a wrong date.
const MAX_TIME_OFFSET_SECONDS: f64 = 30.0 * 24.0 * 3600.0;
const MIN_HEART_RATE: u8 = 20;
/// Higher readings are a power meter's errors.
const MAX_WATTS: u16 = 2500;

#[derive(Debug, Clone, Copy, Default)]
pub struct TrackPoint {
    /// Seconds since the first point.
    pub elapsed: f64,
    /// Seconds since the first point, excluding pauses.
    pub timer: f64,
    /// Metres since the start. It never falls.
    pub distance: f64,
    pub altitude: Option<f32>,
    pub heart_rate: Option<u8>,
    pub watts: Option<u16>,
    pub cadence: Option<u8>,
}

#[derive(Debug, Default)]
pub struct Track {
    pub points: Vec<TrackPoint>,
    /// The median seconds between points.
    pub sampling_interval: f64,
}

impl Track {
    /// `samples` have been through [`sort_samples`]. If `pauses` is empty, they are inferred.
    pub fn new(samples: &[Sample], pauses: &[Pause], sport: Sport) -> Self {
        let sampling_interval = find_sampling_interval(samples);
        let mut steps = measure_steps(samples, sport);
        let timer_steps = if pauses.is_empty() {
            infer_timer_steps(samples, &mut steps, sampling_interval)
        } else {
            subtract_pauses(samples, pauses)
        };

        let mut points = Vec::with_capacity(samples.len());
        let mut timer = 0.0;
        for (sample, timer_step) in samples.iter().zip(timer_steps) {
            timer += timer_step;
            points.push(TrackPoint {
                elapsed: sample.time - samples[0].time,
                timer,
                distance: 0.0,
                altitude: sample.altitude,
                heart_rate: sample
                    .heart_rate
                    .filter(|&bpm| (MIN_HEART_RATE..u8::MAX).contains(&bpm)),
                watts: sample.watts.filter(|&watts| watts <= MAX_WATTS),
                cadence: sample.cadence,
            });
        }
        accumulate_distance(&mut points, &steps.metres);
        let mut track = Self {
            points,
            sampling_interval,
        };
        track.fill_heart_rate_gaps();
        track
    }

    /// Returns the last point, whose clocks and distance are the track's totals.
    pub fn get_end(&self) -> TrackPoint {
        self.points.last().copied().unwrap_or_default()
    }

    /// Returns the seconds for which the sensor readings of `point` stand.
    pub fn get_weight(&self, previous: &TrackPoint, point: &TrackPoint) -> f64 {
        (point.timer - previous.timer).min(self.get_max_hold_seconds())
    }

    /// Returns the metrics from the first of `points` to the last, without the ascent.
    pub fn measure(&self, points: &[TrackPoint]) -> ActivityMetrics {
        let (Some(first), Some(last)) = (points.first(), points.last()) else {
            return ActivityMetrics::default();
        };
        let mut heart_rate = WeightedMean::default();
        let mut watts = WeightedMean::default();
        let mut max_hr = None;
        for [previous, point] in points.array_windows() {
            let weight = self.get_weight(previous, point);
            heart_rate.add(point.heart_rate, weight);
            watts.add(point.watts, weight);
            max_hr = max_hr.max(point.heart_rate);
        }
        ActivityMetrics::from(RawMetrics {
            metres: Some(last.distance - first.distance),
            seconds: Some(last.timer - first.timer),
            average_hr: heart_rate.get_mean(),
            max_hr: max_hr.map(f64::from),
            ascent: None,
            watts: watts.get_mean(),
        })
    }

    /// Returns the metrics of the whole track, including any distance before its first point.
    pub fn measure_whole_track(&self) -> ActivityMetrics {
        let totals = RawMetrics {
            metres: Some(self.get_end().distance),
            ascent: Some(self.measure_ascent()),
            ..RawMetrics::default()
        };
        fill_missing_metrics(totals.into(), self.measure(&self.points))
    }

    /// Returns the ascent in metres.
    fn measure_ascent(&self) -> f64 {
        let mut ascent = 0.0;
        let mut last_level = None;
        for point in &self.points {
            let Some(altitude) = point.altitude else {
                continue;
            };
            let rise = altitude - *last_level.get_or_insert(altitude);
            if rise.abs() >= MIN_CLIMB_METRES {
                ascent += f64::from(rise.max(0.0));
                last_level = Some(altitude);
            }
        }
        ascent
    }

    fn get_max_hold_seconds(&self) -> f64 {
        MAX_HEART_RATE_HOLD_SECONDS.max(self.sampling_interval)
    }

    /// Some apps write heart rate less often than position, or in samples of its own.
    fn fill_heart_rate_gaps(&mut self) {
        let max_hold_seconds = self.get_max_hold_seconds();
        let mut next_reading = TrackPoint::default();
        for point in self.points.iter_mut().rev() {
            if point.heart_rate.is_some() {
                next_reading = *point;
            } else if next_reading.elapsed - point.elapsed < max_hold_seconds {
                point.heart_rate = next_reading.heart_rate;
            }
        }
    }
}

/// Orders `samples` by time, drops those with a wrong date, and merges those that share a time.
/// Returns the number of samples that were earlier than their predecessor.
pub fn sort_samples(samples: &mut Vec<Sample>) -> usize {
    let mut reversal_count = 0;
    for [previous, sample] in samples.array_windows() {
        reversal_count += usize::from(sample.time < previous.time);
    }
    if reversal_count > 0 {
        samples.sort_by(|left, right| left.time.total_cmp(&right.time));
    }
    if let Some(&middle) = samples.get(samples.len() / 2) {
        samples.retain(|sample| (sample.time - middle.time).abs() <= MAX_TIME_OFFSET_SECONDS);
    }
    samples.dedup_by(merge_simultaneous_samples);
    reversal_count
}

fn merge_simultaneous_samples(later: &mut Sample, kept: &mut Sample) -> bool {
    if later.time != kept.time {
        return false;
    }
    kept.position = later.position.or(kept.position);
    kept.odometer = later.odometer.or(kept.odometer);
    kept.altitude = later.altitude.or(kept.altitude);
    kept.heart_rate = later.heart_rate.or(kept.heart_rate);
    kept.watts = later.watts.or(kept.watts);
    kept.cadence = later.cadence.or(kept.cadence);
    true
}

fn find_sampling_interval(samples: &[Sample]) -> f64 {
    let mut intervals = Vec::with_capacity(samples.len());
    for [previous, sample] in samples.array_windows() {
        intervals.push(sample.time - previous.time);
    }
    find_median(&mut intervals).unwrap_or(1.0)
}

/// Returns the timer seconds from the previous sample to each sample. `pauses` are in order.
fn subtract_pauses(samples: &[Sample], mut pauses: &[Pause]) -> Vec<f64> {
    let mut timer_steps = Vec::with_capacity(samples.len());
    timer_steps.push(0.0);
    for [previous, sample] in samples.array_windows() {
        let mut seconds = sample.time - previous.time;
        while let Some(pause) = pauses.first()
            && pause.start < sample.time
        {
            seconds -= (pause.end.min(sample.time) - pause.start.max(previous.time)).max(0.0);
            if pause.end > sample.time {
                break;
            }
            pauses = &pauses[1..];
        }
        timer_steps.push(seconds.max(0.0));
    }
    timer_steps
}

/// Returns the timer seconds from the previous sample to each sample, and removes from `steps`
/// any change of position during a pause.
fn infer_timer_steps(samples: &[Sample], steps: &mut Steps, sampling_interval: f64) -> Vec<f64> {
    let min_silence_seconds = MIN_SILENCE_SECONDS.max(MIN_SILENCE_INTERVALS * sampling_interval);
    let mut median_speed = None;
    let mut timer_steps = vec![0.0; samples.len()];
    for index in 1..samples.len() {
        if samples[index].is_after_pause {
            continue;
        }
        let seconds = samples[index].time - samples[index - 1].time;
        let Some(metres) = steps.metres[index] else {
            timer_steps[index] = if seconds < min_silence_seconds {
                seconds
            } else {
                0.0
            };
            continue;
        };
        let speed = metres / seconds;
        if seconds >= MIN_PAUSE_SECONDS && speed < MAX_PAUSE_SPEED {
            continue;
        }
        if seconds >= min_silence_seconds {
            let median_speed =
                *median_speed.get_or_insert_with(|| find_median_speed(samples, steps));
            if !is_within(speed, median_speed, SIGNAL_LOSS_SPEED_TOLERANCE) {
                if !steps.is_from_odometer {
                    steps.metres[index] = Some(0.0);
                }
                continue;
            }
        }
        timer_steps[index] = seconds;
    }
    timer_steps
}

/// Returns the median speed while moving, in m/s.
fn find_median_speed(samples: &[Sample], steps: &Steps) -> f64 {
    let mut speeds = Vec::with_capacity(samples.len());
    for ([previous, sample], metres) in samples.array_windows().zip(&steps.metres[1..]) {
        let speed = metres.unwrap_or_default() / (sample.time - previous.time);
        if speed >= MAX_PAUSE_SPEED {
            speeds.push(speed);
        }
    }
    find_median(&mut speeds).unwrap_or_default()
}

/// Sets each point's distance, interpolating by timer time where `steps` has no measurement.
fn accumulate_distance(points: &mut [TrackPoint], steps: &[Option<f64>]) {
    let mut measured_index = 0;
    let mut distance = 0.0;
    for (index, step) in steps.iter().enumerate() {
        if let Some(metres) = step {
            let start_timer = points[measured_index].timer;
            let seconds = points[index].timer - start_timer;
            if index > measured_index + 1 && seconds > 0.0 {
                for point in &mut points[measured_index + 1..index] {
                    point.distance = distance + metres * ((point.timer - start_timer) / seconds);
                }
            }
            distance += metres;
            measured_index = index;
        }
        points[index].distance = distance;
    }
}
