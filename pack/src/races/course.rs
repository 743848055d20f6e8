//! One of the distances that a race offers.

use dropbag_values::sport::Sport;
use dropbag_values::units::{Decimal, Distance, Elapsed, PoolDistance, Units, parse_number};
use dropbag_values::{ParseError, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::activities::ElevationProfile;
use crate::triathlon::TriathlonFormat;

const TRIATHLON_SPORTS: [Sport; 3] = [Sport::Swim, Sport::Ride, Sport::Run];
const NAMED_DISTANCES: [(&str, Distance); 2] = [
    ("marathon", Distance::MARATHON),
    ("half marathon", Distance::HALF_MARATHON),
];
/// 26.2 miles is 30 m short of a marathon.
const NAMED_DISTANCE_TOLERANCE_METRES: f64 = 40.0;
/// 21 km and 13.1 miles are one course.
const EQUIVALENCE_TOLERANCE: f64 = 0.015;
/// Sprint triathlons vary widely in length, and the longer formats do not.
const SPRINT_TOLERANCE: f64 = 0.45;
const LONG_FORMAT_TOLERANCE: f64 = 0.12;
/// A shorter swim is shown in metres or yards.
const MIN_LONG_SWIM: Distance = Distance::from_metres(1900.0);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Course {
    /// "half marathon", "sprint", "70.3", or the organiser's own name for it.
    pub name: Option<String>,
    /// The sum of all legs.
    pub distance: Distance,
    /// Empty unless the course has several sports.
    pub legs: Vec<Leg>,
    /// True if `legs` are those of the named format, and not the organiser's figures.
    pub has_standard_legs: bool,
    pub climb: Option<Distance>,
    pub cutoff: Option<Elapsed>,
    pub profile: Option<ElevationProfile>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    pub sport: Sport,
    pub distance: Distance,
}

impl Course {
    pub fn from_distance(distance: Distance) -> Self {
        let mut name = None;
        for (standard_name, standard_distance) in NAMED_DISTANCES {
            if (distance - standard_distance).metres().abs() < NAMED_DISTANCE_TOLERANCE_METRES {
                name = Some(standard_name.to_owned());
            }
        }
        Self {
            name,
            distance,
            legs: Vec::new(),
            has_standard_legs: false,
            climb: None,
            cutoff: None,
            profile: None,
        }
    }

    pub(super) fn from_format(format: TriathlonFormat) -> Self {
        let mut legs = Vec::new();
        for (sport, distance) in TRIATHLON_SPORTS.into_iter().zip(format.get_legs()) {
            legs.push(Leg { sport, distance });
        }
        Self {
            has_standard_legs: true,
            ..Self::from_legs(legs)
        }
    }

    /// A swim, ride and run takes the name of the triathlon format of about its length.
    fn from_legs(legs: Vec<Leg>) -> Self {
        let distance: Distance = legs.iter().map(|leg| leg.distance).sum();
        let mut course = Self {
            name: None,
            legs,
            ..Self::from_distance(distance)
        };
        let format = TriathlonFormat::find_nearest(distance);
        let tolerance = match format {
            TriathlonFormat::Sprint => SPRINT_TOLERANCE,
            _ => LONG_FORMAT_TOLERANCE,
        };
        if course.is_triathlon() && (distance / format.get_distance() - 1.0).abs() < tolerance {
            course.name = Some(format.to_string().replace(" triathlon", ""));
        }
        course
    }

    /// Parses "10 km", "half marathon", "Olympic", "70.3" or "sprint: 400 m swim + 15 mi bike + 5 km run".
    /// `sport` determines the meaning of "half", "full", "50M" and a number without a unit.
    pub fn parse(text: &str, sport: Sport, units: Units) -> Result<Self, ParseError> {
        let (name, length) = match text.split_once(':') {
            Some((name, length)) => (Some(name.trim()), length.trim()),
            None => (None, text.trim()),
        };
        let mut course = match parse_triathlon_format(length, sport) {
            Some(format) => Self::from_format(format),
            None if length.contains('+') => Self::from_legs(parse_legs(length, units)?),
            None => Self::from_distance(parse_race_distance(length, sport, units)?),
        };
        if course.distance.metres() <= 0.0 {
            let hint = "leave it out if it is not known";
            return Err(ParseError::invalid_value(length, "a race's distance", hint));
        }
        if let Some(name) = name {
            course.name = Some(name.to_owned());
        } else if course.legs.is_empty() && !is_on_foot(sport) {
            course.name = None;
        }
        Ok(course)
    }

    /// Returns true if people would call the two one course.
    pub fn is_equivalent_to(&self, other: &Self) -> bool {
        if self.name.is_some() && self.name == other.name {
            return true;
        }
        self.legs.len() == other.legs.len() && self.has_length(other.distance)
    }

    fn has_length(&self, distance: Distance) -> bool {
        (self.distance / distance - 1.0).abs() < EQUIVALENCE_TOLERANCE
    }

    /// Returns true if the legs are a swim, a ride and a run, whatever the race's sport.
    pub fn is_triathlon(&self) -> bool {
        self.legs.iter().map(|leg| leg.sport).eq(TRIATHLON_SPORTS)
    }

    /// Returns "10 km", "5K (3.11 mi)" or "sprint (750 m swim + 20 km ride + 5 km run)".
    pub fn format_description(&self, sport: Sport, units: Units) -> String {
        let mut name = self.name.clone();
        let length = if self.legs.is_empty() {
            if name.is_none() && units == Units::Imperial {
                name = format_metric_name(self.distance);
            }
            format_length(self.distance, sport, units)
        } else {
            self.legs
                .iter()
                .map(|leg| leg.format_description(units))
                .join(" + ")
        };
        match name {
            Some(name) if self.has_standard_legs => format!("{name} (usually {length})"),
            Some(name) => format!("{name} ({length})"),
            None => length,
        }
    }

    /// Returns what people type for this course: "half marathon", "full", "10k", "50 mile".
    pub fn list_spellings(&self) -> Vec<String> {
        let mut spellings = Vec::from_iter(self.name.clone());
        match self.name.as_deref() {
            Some("marathon" | "140.6") => spellings.push("full".to_owned()),
            Some("70.3") => spellings.push("half".to_owned()),
            _ if self.distance.miles().round() == 100.0 => spellings.push("century".to_owned()),
            _ => {}
        }
        if !self.legs.is_empty() {
            return spellings;
        }
        for (name, distance) in NAMED_DISTANCES {
            if self.has_length(distance) && self.name.as_deref() != Some(name) {
                spellings.push(name.to_owned());
            }
        }
        for (number, unit) in [
            (self.distance.kilometres(), "k"),
            (self.distance.miles(), " mile"),
        ] {
            let is_whole = (number - number.round()).abs() < 0.02;
            if is_whole || (self.name.is_none() && number < 10.0) {
                spellings.push(format!("{}{unit}", Decimal(number, 1)));
            }
        }
        spellings
    }
}

impl Leg {
    /// Parses "1.5 km swim" or "swim 1.5 km".
    fn parse(text: &str, units: Units) -> Result<Self, ParseError> {
        let mut sport = None;
        let mut distance_words = Vec::new();
        for word in text.split_whitespace() {
            match Sport::from_word(&word.to_lowercase()) {
                Some(named_sport) => sport = sport.or(Some(named_sport)),
                None => distance_words.push(word),
            }
        }
        if let Some(sport) = sport
            && let Ok(distance) = parse_race_distance(&distance_words.join(" "), sport, units)
        {
            return Ok(Self { sport, distance });
        }
        let hint = r#"write legs like "1.5 km swim + 40 km bike + 10 km run""#;
        Err(ParseError::invalid_value(
            text.trim(),
            "a leg with its sport and distance",
            hint,
        ))
    }

    fn format_description(self, units: Units) -> String {
        format!(
            "{} {}",
            format_length(self.distance, self.sport, units),
            self.sport
        )
    }
}

/// Returns "5K" or "1500 m" for a round metric distance, which keeps that name in imperial units.
pub fn format_metric_name(distance: Distance) -> Option<String> {
    let metres = distance.metres();
    if (metres - metres.round()).abs() > 0.001 {
        return None;
    }
    match metres.round() as u64 {
        metres @ 1000.. if metres.is_multiple_of(1000) => Some(format!("{}K", metres / 1000)),
        metres @ 100..2000 if metres.is_multiple_of(50) => Some(format!("{metres} m")),
        _ => None,
    }
}

fn format_length(distance: Distance, sport: Sport, units: Units) -> String {
    if sport == Sport::Swim && distance < MIN_LONG_SWIM {
        return units.format_quantity(PoolDistance(distance)).to_string();
    }
    units.format_quantity(distance).to_string()
}

pub(super) fn is_on_foot(sport: Sport) -> bool {
    matches!(sport, Sport::Run | Sport::Walk)
}

fn parse_legs(text: &str, units: Units) -> Result<Vec<Leg>, ParseError> {
    text.split('+').map(|leg| Leg::parse(leg, units)).collect()
}

/// As [`Distance::parse`], with the conventions of race lists.
fn parse_race_distance(text: &str, sport: Sport, units: Units) -> Result<Distance, ParseError> {
    match text {
        "13.1" => return Ok(Distance::HALF_MARATHON),
        "26.2" => return Ok(Distance::MARATHON),
        _ => {}
    }
    if let Some(number) = parse_number(text) {
        let is_metres = match sport {
            Sport::Swim => number >= 50.0,
            Sport::Run | Sport::Walk => number >= 1000.0 || number == 800.0,
            _ => false,
        };
        if is_metres {
            return Ok(Distance::from_metres(number));
        }
    }
    // "100M" is an ultramarathon and "400M" a track race. No race is as short as "10m" in metres.
    let max_miles = if text.ends_with('M') { 300.0 } else { 50.0 };
    if sport != Sport::Swim
        && let Some(number) = text.strip_suffix(['M', 'm']).and_then(parse_number)
        && number < max_miles
    {
        return Ok(Distance::from_miles(number));
    }
    Distance::parse(text, units)
}

/// Names such as "sprint" and "half" are triathlon formats only if `sport` or the text says "triathlon".
pub(super) fn parse_triathlon_format(text: &str, sport: Sport) -> Option<TriathlonFormat> {
    if sport == Sport::Duathlon {
        return None;
    }
    let key = text::normalize_key(text);
    let name = key.trim_end_matches("_triathlon").trim_end_matches("_tri");
    let is_triathlon = sport == Sport::Triathlon || name != key;
    Some(match name.trim_end_matches("_distance") {
        "sprint" if is_triathlon => TriathlonFormat::Sprint,
        "olympic" | "oly" => TriathlonFormat::Olympic,
        "standard" | "international" | "5150" if is_triathlon => TriathlonFormat::Olympic,
        "70_3" | "ironman_70_3" | "im_70_3" | "half_iron" | "half_ironman" => TriathlonFormat::Half,
        "half" | "middle" if is_triathlon => TriathlonFormat::Half,
        "140_6" | "iron" | "ironman" | "full_iron" | "full_ironman" => TriathlonFormat::Full,
        "full" if is_triathlon => TriathlonFormat::Full,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_descriptions(units: Units, cases: &[(&str, Sport, &str)]) {
        for &(text, sport, expected) in cases {
            let course = Course::parse(text, sport, units).unwrap();
            assert_eq!(course.format_description(sport, units), expected, "{text}");
        }
    }

    #[test]
    fn course_is_parsed_from_length_name_or_legs() {
        assert_descriptions(
            Units::Metric,
            &[
                ("10K", Sport::Run, "10 km"),
                ("13.1 mi", Sport::Run, "half marathon (21.08 km)"),
                ("13.1 mi", Sport::Ride, "21.08 km"),
                (
                    "half",
                    Sport::Triathlon,
                    "70.3 (usually 1.9 km swim + 90 km ride + 21.1 km run)",
                ),
                (
                    "swim 400 + bike 15 mi + run 5K",
                    Sport::Triathlon,
                    "sprint (400 m swim + 24.14 km ride + 5 km run)",
                ),
                (
                    "Short: 5 km run + 20 km bike",
                    Sport::Duathlon,
                    "Short (5 km run + 20 km ride)",
                ),
            ],
        );
    }

    #[test]
    fn sport_determines_unit_of_bare_number_and_m_suffix() {
        assert_descriptions(
            Units::Metric,
            &[
                ("100M", Sport::Run, "160.93 km"),
                ("5m", Sport::Run, "8.05 km"),
                ("100m", Sport::Run, "100 m"),
                ("800M", Sport::Run, "800 m"),
                ("100M", Sport::Swim, "100 m"),
                ("750", Sport::Swim, "750 m"),
                ("5", Sport::Swim, "5 km"),
                ("5000", Sport::Run, "5 km"),
                ("1200", Sport::Ride, "1200 km"),
            ],
        );
    }

    #[test]
    fn metric_race_keeps_its_name_in_imperial_units() {
        assert_descriptions(
            Units::Imperial,
            &[
                ("10 km", Sport::Run, "10K (6.21 mi)"),
                ("1500 m", Sport::Swim, "1500 m (1640 yd)"),
                ("10", Sport::Run, "10 mi"),
            ],
        );
    }

    #[test]
    fn invalid_course_error_names_expected_value() {
        for (text, expected) in [
            ("0 km", "a race's distance"),
            ("sprint", "a distance"),
            ("swim + 11 mi bike", "a leg with its sport and distance"),
        ] {
            let error = Course::parse(text, Sport::Run, Units::Metric).unwrap_err();
            assert!(error.problem.ends_with(expected), "{error}");
        }
    }
}
