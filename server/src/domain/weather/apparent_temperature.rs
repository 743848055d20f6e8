//! Heat index and wind chill, by the US National Weather Service's formulas, which use °F, percent and mph.

use dropbag_pack::weather::{Reading, humidity};
use dropbag_values::units::{Elapsed, Temperature};

/// Returns `None` without a dew point, or below about 80 °F.
pub fn get_heat_index(reading: Reading) -> Option<Temperature> {
    // `t` and `r` are the published formula's symbols.
    let t = reading.temperature.fahrenheit();
    let r = humidity::get_relative_humidity(reading.temperature, reading.dew_point?);
    let simple_index = 0.5 * (t + 61.0 + 1.2 * (t - 68.0) + 0.094 * r);
    if simple_index.midpoint(t) < 80.0 {
        return None;
    }
    let index = -42.379 + 2.049_015_23 * t + 10.143_331_27 * r
        - 0.224_755_41 * t * r
        - 0.006_837_83 * t * t
        - 0.054_817_17 * r * r
        + 0.001_228_74 * t * t * r
        + 0.000_852_82 * t * r * r
        - 0.000_001_99 * t * t * r * r;
    let adjustment = match (t, r) {
        (80.0..=112.0, ..13.0) => (r - 13.0) / 4.0 * (1.0 - (t - 95.0).abs() / 17.0).sqrt(),
        (80.0..=87.0, 85.0..) => (r - 85.0) / 10.0 * (87.0 - t) / 5.0,
        _ => 0.0,
    };
    Some(Temperature::from_fahrenheit(index + adjustment))
}

/// Returns `None` above 50 °F, or without a wind of over 3 mph.
pub fn get_wind_chill(reading: Reading) -> Option<Temperature> {
    let fahrenheit = reading.temperature.fahrenheit();
    let mph = reading
        .wind?
        .get_distance_in(Elapsed::from_hours(1.0))
        .miles();
    if fahrenheit > 50.0 || mph <= 3.0 {
        return None;
    }
    let wind_chill = 35.74 + 0.6215 * fahrenheit + (0.4275 * fahrenheit - 35.75) * mph.powf(0.16);
    Some(Temperature::from_fahrenheit(wind_chill))
}

#[cfg(test)]
mod tests {
    use dropbag_pack::weather::convert_wind_speed;

    use super::*;

    fn create_reading(fahrenheit: f64, humidity_percent: f64, mph: f64) -> Reading {
        let temperature = Temperature::from_fahrenheit(fahrenheit);
        Reading {
            temperature,
            dew_point: humidity::get_dew_point(temperature, humidity_percent),
            wind: convert_wind_speed(mph, "mph"),
        }
    }

    fn round_fahrenheit(temperature: Temperature) -> f64 {
        (temperature.fahrenheit() * 10.0).round() / 10.0
    }

    #[test]
    fn heat_index_matches_reference_values() {
        for (fahrenheit, percent, expected) in [
            (90.0, 60.0, Some(99.7)),
            (96.0, 75.0, Some(132.1)),
            (70.0, 90.0, None),
        ] {
            let heat_index = get_heat_index(create_reading(fahrenheit, percent, 0.0));
            assert_eq!(heat_index.map(round_fahrenheit), expected);
        }
    }

    #[test]
    fn wind_chill_matches_reference_values() {
        for (fahrenheit, mph, expected) in [
            (30.0, 10.0, Some(21.2)),
            (0.0, 15.0, Some(-19.4)),
            (55.0, 20.0, None),
            (20.0, 2.0, None),
        ] {
            let wind_chill = get_wind_chill(create_reading(fahrenheit, 50.0, mph));
            assert_eq!(wind_chill.map(round_fahrenheit), expected);
        }
    }
}
