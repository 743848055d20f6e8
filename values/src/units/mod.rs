//! Quantities. They are held in SI units, and become text only in a seed's own system.

mod arithmetic;
mod distance;
mod elapsed;
mod mass;
mod number;
mod speed;
mod system;
mod temperature;

pub use distance::{Distance, Height, PoolDistance};
pub use elapsed::Elapsed;
pub use mass::Mass;
pub use number::{Decimal, parse_number, split_quantity};
pub use speed::{Pace, Speed, SwimPace};
pub use system::{Dimension, Formatted, Quantity, Units};
pub use temperature::Temperature;

#[cfg(test)]
mod tests {
    use super::*;

    fn format_in_both_systems(value: impl Quantity) -> String {
        let metric = Units::Metric.format_quantity(value);
        let imperial = Units::Imperial.format_quantity(value);
        format!("{metric} = {imperial}")
    }

    #[test]
    fn quantities_are_formatted_with_their_unit() {
        let metres = Distance::from_metres;
        let speed = Speed::from_metres_per_second(10_000.0 / 2840.0);
        let swim_pace = SwimPace(Speed::from_metres_per_second(1.0));
        for (actual, expected) in [
            (
                format_in_both_systems(metres(10_250.0)),
                "10.25 km = 6.37 mi",
            ),
            (format_in_both_systems(metres(400.0)), "400 m = 0.25 mi"),
            (
                format_in_both_systems(PoolDistance(metres(1500.0))),
                "1500 m = 1640 yd",
            ),
            (
                format_in_both_systems(Height(metres(264.0))),
                "264 m = 866 ft",
            ),
            (
                format_in_both_systems(Temperature::from_celsius(-0.04)),
                "0 °C = 31.9 °F",
            ),
            (
                format_in_both_systems(Elapsed::from_seconds(3599.6)),
                "1:00:00 = 1:00:00",
            ),
            (
                format_in_both_systems(Mass::from_kilograms(70.0)),
                "70 kg = 154.3 lb",
            ),
            (format_in_both_systems(speed), "12.7 km/h = 7.9 mph"),
            (format_in_both_systems(Pace(speed)), "4:44/km = 7:37/mi"),
            (
                format_in_both_systems(swim_pace),
                "1:40/100 m = 1:31/100 yd",
            ),
        ] {
            assert_eq!(actual, expected);
        }
    }
}
