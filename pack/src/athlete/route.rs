//! A race's sport, distance and terrain.

use std::fmt;

use dropbag_values::ParseError;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, PoolDistance, Quantity, Units};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::races::{Course, Terrain, format_metric_name};
use crate::triathlon::TriathlonFormat;

const MIN_KILOMETRES: f64 = 0.05;
/// A shorter figure is probably the length of one leg.
const MIN_TRIATHLON_KILOMETRES: f64 = 10.5;
const MAX_KILOMETRES: f64 = 5000.0;
/// Allows for a rounded figure, or a watch's error.
const DISTANCE_TOLERANCE: f64 = 0.015;

/// What determines a race's time, apart from the athlete and the weather.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub sport: Sport,
    /// For a triathlon, the sum of its legs.
    pub distance: Distance,
    /// A triathlon's swim, ride and run, if they are known.
    pub legs: Option<[Distance; 3]>,
    /// On trails or gravel.
    pub is_off_road: bool,
    pub climb: Option<Distance>,
}

impl Route {
    /// Returns a road route with no known climb.
    pub const fn new(sport: Sport, distance: Distance) -> Self {
        Self {
            sport,
            distance,
            legs: None,
            is_off_road: false,
            climb: None,
        }
    }

    pub fn from_course(course: &Course, sport: Sport, terrain: Option<Terrain>) -> Self {
        let mut route = Self::new(sport, course.distance);
        route.is_off_road = matches!(terrain, Some(Terrain::Trail | Terrain::Gravel));
        route.climb = course.climb;
        if course.is_triathlon() {
            route.sport = Sport::Triathlon;
            route.legs = course.legs.iter().map(|leg| leg.distance).collect_array();
        }
        route
    }

    /// Parses a `distance` such as "10K", "half marathon" or "sprint", in a `sport` such as "ride" or "trail". With no
    /// `sport` it is a run, unless `distance` names a triathlon.
    pub fn parse(distance: &str, sport: Option<&str>, units: Units) -> Result<Self, ParseError> {
        let terrain = sport.and_then(Terrain::find_in_text);
        let stated_sport = sport.map(Sport::parse).transpose()?;
        let sport = stated_sport.unwrap_or(Sport::Run);
        let course = match Course::parse(distance, sport, units) {
            Err(error) if stated_sport.is_none() => {
                Course::parse(distance, Sport::Triathlon, units).or(Err(error))?
            }
            result => result?,
        };
        let route = Self::from_course(&course, sport, terrain);
        if !route.is_plausible() {
            let hint = r#"give up to 5000 km, with its unit; for a triathlon, its legs or a name like "sprint""#;
            return Err(ParseError::invalid_value(
                distance,
                "the length of a race",
                hint,
            ));
        }
        Ok(route)
    }

    /// Listings give some triathlons the length of one leg, and some races a length in the wrong unit.
    pub fn is_plausible(self) -> bool {
        let lacks_legs = self.sport == Sport::Triathlon && self.legs.is_none();
        let min_kilometres = if lacks_legs {
            MIN_TRIATHLON_KILOMETRES
        } else {
            MIN_KILOMETRES
        };
        (min_kilometres..=MAX_KILOMETRES).contains(&self.distance.kilometres())
    }

    pub fn matches_distance(self, distance: Distance) -> bool {
        (self.distance / distance - 1.0).abs() < DISTANCE_TOLERANCE
    }

    /// A 5K keeps its metric name in an imperial seed.
    fn format_distance(self, units: Units) -> String {
        if units == Units::Imperial
            && let Some(name) = format_metric_name(self.distance)
        {
            return name;
        }
        units.format_quantity(self.distance).to_string()
    }
}

/// Writes "half marathon", "50 km trail run" or "70.3 triathlon".
impl Quantity for Route {
    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let triathlon_format = TriathlonFormat::find_nearest(self.distance);
        let distance = self.format_distance(units);
        match (self.sport, self.is_off_road) {
            (Sport::Run, false) if self.matches_distance(Distance::MARATHON) => {
                formatter.write_str("marathon")
            }
            (Sport::Run, false) if self.matches_distance(Distance::HALF_MARATHON) => {
                formatter.write_str("half marathon")
            }
            (Sport::Run, true) => write!(formatter, "{distance} trail run"),
            (Sport::Ride, true) => write!(formatter, "{distance} off-road ride"),
            (Sport::Swim, _) => write!(
                formatter,
                "{} swim",
                units.format_quantity(PoolDistance(self.distance))
            ),
            (Sport::Triathlon, _) if self.matches_distance(triathlon_format.get_distance()) => {
                write!(formatter, "{triathlon_format}")
            }
            (Sport::Ski | Sport::Other, _) => write!(formatter, "{distance} race"),
            (sport, _) => write!(formatter, "{distance} {sport}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_route(distance: &str, sport: Option<&str>, units: Units) -> String {
        units
            .format_quantity(Route::parse(distance, sport, units).unwrap())
            .to_string()
    }

    #[test]
    fn distance_and_sport_determine_route() {
        for (distance, sport, expected) in [
            ("Half", None, "half marathon"),
            ("Half", Some("tri"), "70.3 triathlon"),
            ("half ironman", None, "70.3 triathlon"),
            ("26.2", None, "marathon"),
            ("10M", None, "16.09 km run"),
            ("50K", Some("Trail running"), "50 km trail run"),
            ("80", Some("gravel"), "80 km off-road ride"),
        ] {
            assert_eq!(format_route(distance, sport, Units::Metric), expected);
        }
    }

    #[test]
    fn metric_race_keeps_its_name_in_imperial_units() {
        assert_eq!(format_route("5K", None, Units::Imperial), "5K run");
        assert_eq!(format_route("10 mi", None, Units::Imperial), "10 mi run");
    }

    #[test]
    fn implausible_distance_is_an_error() {
        let error = Route::parse("6000 km", None, Units::Metric).unwrap_err();
        assert!(
            error.problem.contains("not the length of a race"),
            "{error}"
        );
    }
}
