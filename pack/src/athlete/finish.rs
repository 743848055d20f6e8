//! A time over a route.

use std::ops::RangeInclusive;

use dropbag_values::ParseError;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Elapsed, Units};
use serde::{Deserialize, Serialize};

use super::route::Route;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    pub route: Route,
    pub time: Elapsed,
}

impl Finish {
    /// Returns `None` if the speed is not humanly plausible.
    pub fn new(route: Route, time: Elapsed) -> Option<Self> {
        let kilometres_per_hour = route.distance.kilometres() / time.hours();
        get_plausible_speeds(route)
            .contains(&kilometres_per_hour)
            .then_some(Self { route, time })
    }

    /// "1:45" is hours and minutes for a half marathon, and "21:30" is minutes and seconds for 5 km.
    pub fn parse(route: Route, text: &str) -> Result<Self, ParseError> {
        let time = Elapsed::parse(text)?;
        if let Some(finish) = Self::new(route, time) {
            return Ok(finish);
        }
        if text.matches(':').count() == 1
            && let Some(finish) = Self::new(route, time * 60.0)
        {
            return Ok(finish);
        }
        let expected = format!(
            "a possible time for the {}",
            Units::Metric.format_quantity(route)
        );
        Err(ParseError::invalid_value(
            text,
            &expected,
            "check the sport and the distance's unit, and write the time as h:mm:ss",
        ))
    }
}

/// In km/h, up to a little above the world record. No range spans a factor of 60, so "1:45" is never ambiguous.
fn get_plausible_speeds(route: Route) -> RangeInclusive<f64> {
    match route.sport {
        Sport::Run | Sport::Walk => {
            1.5..=(31.0 * route.distance.kilometres().powf(-0.08)).min(40.0)
        }
        Sport::Swim => 0.5..=9.0,
        Sport::Triathlon | Sport::Duathlon => 4.0..=36.0,
        _ => 2.0..=70.0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse_finish(distance: &str, time: &str) -> Result<Finish, ParseError> {
        Finish::parse(Route::parse(distance, None, Units::Metric)?, time)
    }

    #[test]
    fn distance_determines_unit_of_two_part_time() {
        for (distance, time, expected) in [
            ("half", "1:45", "1:45:00"),
            ("13.1", "105:30", "1:45:30"),
            ("5K", "21:30", "0:21:30"),
            ("100 mi", "21:30", "21:30:00"),
            ("70.3", "5:47", "5:47:00"),
        ] {
            assert_eq!(
                parse_finish(distance, time).unwrap().time.to_string(),
                expected
            );
        }
    }

    #[test]
    fn impossible_time_is_an_error() {
        for (distance, time) in [
            ("marathon", "1:45:00"),
            ("5K", "21:30:00"),
            ("10K", "0:00:00"),
        ] {
            let error = parse_finish(distance, time).unwrap_err();
            assert!(error.problem.contains("not a possible time"), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn parsed_time_is_finite_and_nonzero(distance in "[0-9.]{0,4} ?(km|mi|half|\\PC{0,3})", time in "[0-9:hmé]{0,8}") {
            if let Ok(finish) = parse_finish(&distance, &time) {
                prop_assert!(finish.time.seconds().is_normal());
            }
        }
    }
}
