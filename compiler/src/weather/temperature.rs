//! Temperatures whose scale a weather service names.

use dropbag_values::units::Temperature;

/// `scale` is spelled like "F", "°C" or "wmoUnit:degC". Returns `None` for another scale or an impossible value.
pub fn convert_temperature(degrees: f64, scale: &str) -> Option<Temperature> {
    let temperature = match scale.chars().next_back()?.to_ascii_uppercase() {
        'C' => Temperature::from_celsius(degrees),
        'F' => Temperature::from_fahrenheit(degrees),
        _ => return None,
    };
    (-90.0..=60.0)
        .contains(&temperature.celsius())
        .then_some(temperature)
}
