//! A runner's slowdown in heat, by Mark Hadley's coaching rule on temperature plus dew point.

use dropbag_values::units::{Speed, Temperature};

/// The maximum slowdown for a sum in °F of up to 100, 110, and so on to 180.
const MAX_PERCENT_BY_BAND: [f64; 9] = [0.0, 0.5, 1.0, 2.0, 3.0, 4.5, 6.0, 8.0, 10.0];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HeatCost {
    None,
    Slowdown {
        min_percent: f64,
        max_percent: f64,
    },
    /// Beyond the rule's last band, where it advises against hard running.
    TooHot,
}

pub fn get_heat_cost(temperature: Temperature, dew_point: Temperature) -> HeatCost {
    let fahrenheit_sum = (temperature.fahrenheit() + dew_point.fahrenheit()).round();
    let band = ((fahrenheit_sum - 100.0) / 10.0).ceil() as usize;
    if band == 0 {
        return HeatCost::None;
    }
    match MAX_PERCENT_BY_BAND.get(band) {
        Some(&max_percent) => HeatCost::Slowdown {
            min_percent: MAX_PERCENT_BY_BAND[band - 1],
            max_percent,
        },
        None => HeatCost::TooHot,
    }
}

/// Returns the speed at which a distance takes `percent` longer.
pub fn reduce_speed(speed: Speed, percent: f64) -> Speed {
    Speed::from_metres_per_second(speed.metres_per_second() / (1.0 + percent / 100.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cost_rises_in_bands_of_ten_degrees() {
        for (temperature, dew_point, expected) in [
            (10.0, 0.0, HeatCost::None),
            (55.0, 45.0, HeatCost::None),
            (
                80.0,
                65.0,
                HeatCost::Slowdown {
                    min_percent: 3.0,
                    max_percent: 4.5,
                },
            ),
            (
                85.0,
                65.0,
                HeatCost::Slowdown {
                    min_percent: 3.0,
                    max_percent: 4.5,
                },
            ),
            (
                100.0,
                80.0,
                HeatCost::Slowdown {
                    min_percent: 8.0,
                    max_percent: 10.0,
                },
            ),
            (101.0, 80.0, HeatCost::TooHot),
        ] {
            let cost = get_heat_cost(
                Temperature::from_fahrenheit(temperature),
                Temperature::from_fahrenheit(dew_point),
            );
            assert_eq!(cost, expected, "{temperature} + {dew_point}");
        }
    }
}
