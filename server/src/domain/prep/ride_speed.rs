//! Cycling speed at constant power, by the model of Martin et al. (1998), in still air.

use dropbag_values::units::Speed;

/// Of the rider and the bike.
const MASS_KILOGRAMS: f64 = 80.0;
const GRAVITY: f64 = 9.81;
const ROLLING_COEFFICIENT: f64 = 0.005;
/// Half the air density (1.225 kg/m³) times the drag area (0.32 m²).
const DRAG_FACTOR: f64 = 0.5 * 1.225 * 0.32;
const DRIVETRAIN_EFFICIENCY: f64 = 0.976;
/// Corners and caution limit descents to about 60 km/h.
const MAX_METRES_PER_SECOND: f64 = 16.7;
const BISECTION_STEPS: usize = 20;

/// Returns the watts needed to hold `speed` on `grade` (rise over run).
pub fn get_ride_power(speed: Speed, grade: f64) -> f64 {
    let metres_per_second = speed.metres_per_second();
    let slope_force =
        MASS_KILOGRAMS * GRAVITY * (ROLLING_COEFFICIENT + grade) / (1.0 + grade * grade).sqrt();
    metres_per_second * (slope_force + DRAG_FACTOR * metres_per_second.powi(2))
        / DRIVETRAIN_EFFICIENCY
}

pub fn get_ride_speed(watts: f64, grade: f64) -> Speed {
    let (mut low, mut high) = (0.0, MAX_METRES_PER_SECOND);
    for _ in 0..BISECTION_STEPS {
        let middle = f64::midpoint(low, high);
        if get_ride_power(Speed::from_metres_per_second(middle), grade) < watts {
            low = middle;
        } else {
            high = middle;
        }
    }
    Speed::from_metres_per_second(high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_matches_reference_values() {
        for (watts, grade, expected_kilometres_per_hour) in [
            (200.0, 0.0, 33.55),
            (300.0, 0.0, 39.05),
            (200.0, 0.05, 15.09),
            (250.0, 0.08, 12.74),
            (0.0, -0.05, 48.29),
        ] {
            let kilometres_per_hour = get_ride_speed(watts, grade).metres_per_second() * 3.6;
            assert!(
                (kilometres_per_hour - expected_kilometres_per_hour).abs() < 0.02,
                "{kilometres_per_hour}"
            );
        }
    }
}
