//! The normal weather at a time of day.

use std::f64::consts::FRAC_PI_2;

use chrono::{DateTime, NaiveTime, Timelike};
use dropbag_pack::weather::{NormalDay, Reading, interpolate_temperature};
use dropbag_values::time_zone::Tz;

use super::daylight::Daylight;

/// The span of the mean daily curve, as fractions of the range from low to high. It reaches neither extreme, because
/// each day's extremes occur at different hours.
const MIN_RANGE_FRACTION: f64 = 0.12;
const MAX_RANGE_FRACTION: f64 = 0.93;
const PEAK_HOURS_AFTER_SOLAR_NOON: f64 = 3.0;
/// The fraction of the cooling period after which the temperature has fallen about halfway.
const HALF_COOLED_FRACTION: f64 = 0.35;

/// Returns the hourly normal at `time` if `day` has hourly normals, and otherwise an estimate from its high and low.
pub fn get_normal_reading(day: &NormalDay, daylight: Daylight, time: DateTime<Tz>) -> Reading {
    let standard_hour = get_fractional_hour(time.time() - time.offset().get_daylight_saving());
    let hour_index = standard_hour as usize;
    if let (Some(before), Some(after)) = (
        day.hours.get(hour_index),
        day.hours.get((hour_index + 1) % 24),
    ) {
        let temperature =
            interpolate_temperature(before.temperature, after.temperature, standard_hour.fract());
        return Reading {
            temperature,
            ..*before
        };
    }
    let fraction = get_range_fraction(get_fractional_hour(time.time()), daylight);
    let temperature = interpolate_temperature(day.low, day.high, fraction);
    // The daily mean dew point can exceed the temperature of the coolest hours, when the air is saturated.
    let dew_point = match day.dew_point {
        Some(dew_point) if dew_point > temperature => Some(temperature),
        dew_point => dew_point,
    };
    Reading {
        temperature,
        dew_point,
        wind: day.wind,
    }
}

/// Returns the position of the temperature at `hour` between the day's low (0) and high (1). It rises along a sine
/// from sunrise to mid-afternoon, and then decays.
fn get_range_fraction(hour: f64, daylight: Daylight) -> f64 {
    let (sunrise_hour, daylight_hours) = match daylight {
        Daylight::Between { sunrise, sunset } => (
            get_fractional_hour(sunrise.time()),
            (sunset - sunrise).as_seconds_f64() / 3600.0,
        ),
        Daylight::PolarDay | Daylight::PolarNight => (6.0, 12.0),
    };
    let hours_since_sunrise = (hour - sunrise_hour).rem_euclid(24.0);
    let warming_hours = daylight_hours / 2.0 + PEAK_HOURS_AFTER_SOLAR_NOON;
    let curve = if hours_since_sunrise <= warming_hours {
        (FRAC_PI_2 * hours_since_sunrise / warming_hours).sin()
    } else {
        let cooled_fraction = (hours_since_sunrise - warming_hours) / (24.0 - warming_hours);
        (1.0 - cooled_fraction.powi(4)) / (1.0 + (cooled_fraction / HALF_COOLED_FRACTION).powi(2))
    };
    MIN_RANGE_FRACTION + (MAX_RANGE_FRACTION - MIN_RANGE_FRACTION) * curve
}

fn get_fractional_hour(time: NaiveTime) -> f64 {
    f64::from(time.num_seconds_from_midnight()) / 3600.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curve_has_minimum_at_sunrise_and_maximum_in_afternoon() {
        assert_eq!(
            get_range_fraction(6.0, Daylight::PolarDay),
            MIN_RANGE_FRACTION
        );
        assert!((get_range_fraction(15.0, Daylight::PolarDay) - MAX_RANGE_FRACTION).abs() < 1e-9);
        assert!((get_range_fraction(5.99, Daylight::PolarDay) - MIN_RANGE_FRACTION).abs() < 0.01);
    }
}
