//! Converts forecast periods of any length into series of consecutive hours. Times are Unix seconds.

use std::f64::consts::PI;

use dropbag_pack::weather::{ForecastHour, HOUR_SECONDS, interpolate_temperature};
use dropbag_values::ParseError;
use dropbag_values::units::Temperature;

/// The local hours at which a day's low and high are assumed to occur.
pub const HOUR_OF_LOW: i64 = 6;
pub const HOUR_OF_HIGH: i64 = 15;
const MAX_DAYS: i64 = 150;
/// Extremes this far apart have a missing one between them.
const MAX_EXTREME_GAP_SECONDS: i64 = 20 * HOUR_SECONDS;

pub struct Period {
    pub start: i64,
    pub end: i64,
    pub weather: ForecastHour,
    /// If the temperature is a high or a low, the time at which it is assumed to occur.
    pub extreme_time: Option<i64>,
}

pub struct HourSeries {
    pub start: i64,
    pub is_interpolated: bool,
    pub hours: Vec<ForecastHour>,
}

struct Extreme {
    time: i64,
    temperature: Temperature,
}

impl HourSeries {
    pub fn get_end(&self) -> i64 {
        self.start + self.hours.len() as i64 * HOUR_SECONDS
    }
}

pub fn build_hour_series(mut periods: Vec<Period>) -> Result<Vec<HourSeries>, ParseError> {
    let hour_count: i64 = periods
        .iter()
        .map(|period| (period.end - period.start).max(0) / HOUR_SECONDS)
        .sum();
    if hour_count > MAX_DAYS * 24 {
        return Err(ParseError::new(
            format!("it covers over {MAX_DAYS} days"),
            "save a forecast, not an archive",
        ));
    }
    periods.sort_by_key(|period| period.start);
    let extremes = list_extremes(&periods);
    let mut all_series: Vec<HourSeries> = Vec::new();
    for period in periods {
        let is_interpolated = period.extreme_time.is_some();
        for start in (period.start..period.end).step_by(HOUR_SECONDS as usize) {
            let mut hour = period.weather.clone();
            if is_interpolated {
                let Some(temperature) = interpolate_extremes(&extremes, start) else {
                    continue;
                };
                hour.reading.temperature = temperature;
            }
            match all_series.last_mut() {
                Some(series)
                    if series.is_interpolated == is_interpolated && series.get_end() == start =>
                {
                    series.hours.push(hour);
                }
                _ => all_series.push(HourSeries {
                    start,
                    is_interpolated,
                    hours: vec![hour],
                }),
            }
        }
    }
    Ok(all_series)
}

fn list_extremes(periods: &[Period]) -> Vec<Extreme> {
    let mut extremes = Vec::new();
    for period in periods {
        if let Some(time) = period.extreme_time {
            extremes.push(Extreme {
                time,
                temperature: period.weather.reading.temperature,
            });
        }
    }
    extremes.sort_by_key(|extreme| extreme.time);
    extremes
}

/// Follows half a cosine from one extreme to the next. Returns `None` if `time` is not between two extremes.
fn interpolate_extremes(extremes: &[Extreme], time: i64) -> Option<Temperature> {
    let next_index = extremes.partition_point(|extreme| extreme.time <= time);
    let previous = extremes.get(next_index.checked_sub(1)?)?;
    let next = extremes.get(next_index)?;
    let gap = next.time - previous.time;
    if gap >= MAX_EXTREME_GAP_SECONDS {
        return None;
    }
    let phase = PI * (time - previous.time) as f64 / gap as f64;
    Some(interpolate_temperature(
        previous.temperature,
        next.temperature,
        (1.0 - phase.cos()) / 2.0,
    ))
}
