//! Dew point, vapour pressure and relative humidity, by the Magnus formula.

use dropbag_values::units::Temperature;

const HECTOPASCALS_AT_FREEZING: f64 = 6.1094;
const SLOPE: f64 = 17.625;
const OFFSET_CELSIUS: f64 = 243.04;

/// In hectopascals.
fn get_saturation_pressure(temperature: Temperature) -> f64 {
    let celsius = temperature.celsius();
    HECTOPASCALS_AT_FREEZING * (SLOPE * celsius / (celsius + OFFSET_CELSIUS)).exp()
}

/// Returns the dew point at a vapour pressure, or `None` for an impossible pressure.
pub fn convert_vapour_pressure(hectopascals: f64) -> Option<Temperature> {
    if !(0.001..=100.0).contains(&hectopascals) {
        return None;
    }
    let log_ratio = (hectopascals / HECTOPASCALS_AT_FREEZING).ln();
    Some(Temperature::from_celsius(
        OFFSET_CELSIUS * log_ratio / (SLOPE - log_ratio),
    ))
}

/// Returns `None` unless `humidity_percent` is above 0 and at most 100.
pub fn get_dew_point(temperature: Temperature, humidity_percent: f64) -> Option<Temperature> {
    if humidity_percent > 100.0 {
        return None;
    }
    convert_vapour_pressure(get_saturation_pressure(temperature) * humidity_percent / 100.0)
}

/// In percent.
pub fn get_relative_humidity(temperature: Temperature, dew_point: Temperature) -> f64 {
    (100.0 * get_saturation_pressure(dew_point) / get_saturation_pressure(temperature)).min(100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROOM_TEMPERATURE: Temperature = Temperature::from_celsius(20.0);

    #[test]
    fn dew_point_round_trips_through_relative_humidity() {
        let dew_point = get_dew_point(ROOM_TEMPERATURE, 50.0).unwrap();
        assert!((dew_point.celsius() - 9.3).abs() < 0.1);
        assert!((get_relative_humidity(ROOM_TEMPERATURE, dew_point) - 50.0).abs() < 1e-9);
    }

    #[test]
    fn impossible_humidity_has_no_dew_point() {
        for percent in [0.0, 101.0, f64::NAN] {
            assert_eq!(get_dew_point(ROOM_TEMPERATURE, percent), None, "{percent}");
        }
    }
}
