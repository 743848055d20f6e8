//! Parses the distances of a race as lists write them: "5K run, 10K", "5/10/21 km" or "24 hours".

use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::races::{Course, find_mentioned_courses};
use dropbag_values::ParseError;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Units, parse_number, split_quantity};
use itertools::Itertools;

use crate::sheet::{ColumnFormat, is_unknown};

/// In the order in which they are tried, so that "5K / 3.1 mi, 10K / 6.2 mi" has two items.
const SEPARATORS: [&str; 11] = [
    "|", ";", ", ", "&", " and ", " or ", "+", "/", ",", "–", "-",
];

#[derive(Default)]
pub struct DistanceList {
    pub courses: Vec<Course>,
    pub other_formats: Vec<String>,
    pub errors: Vec<ParseError>,
}

#[derive(Clone, Copy)]
pub struct DistanceParser<'a> {
    pub sport: Sport,
    pub units: Units,
    pub format: ColumnFormat,
    /// The unit of a bare number, from the column's heading or from the end of the list.
    pub default_unit: Option<&'a str>,
}

impl DistanceParser<'_> {
    pub fn new(sport: Sport, units: Units) -> Self {
        Self {
            sport,
            units,
            format: ColumnFormat::STANDALONE,
            default_unit: None,
        }
    }

    pub fn parse_list(self, text: &str) -> DistanceList {
        let mut list = DistanceList::default();
        self.append_items(text, &mut list);
        list
    }

    fn append_items(self, text: &str, list: &mut DistanceList) {
        let text = text.trim().trim_end_matches('.');
        if is_unknown(text) {
            return;
        }
        let error = match self.parse_course(text) {
            Ok(course) => return list.add_course(course),
            Err(error) => error,
        };
        let tokens = tokenize_name(text);
        if let Some(separator) = find_separator(text) {
            let last_item = text.rsplit(separator).next().unwrap_or_default();
            let shared_unit = get_distance_unit(last_item);
            let item_parser = DistanceParser {
                default_unit: shared_unit.as_deref().or(self.default_unit),
                ..self
            };
            for item in text.split(separator) {
                item_parser.append_items(item, list);
            }
        } else if is_other_format(&tokens) {
            list.other_formats.push(text.to_owned());
        } else if !error.is_ambiguous
            && let Some(course) = self.parse_described_course(text)
        {
            list.add_course(course);
        } else {
            list.errors.push(error);
        }
    }

    /// Parses one distance among other words: "50M trail run".
    fn parse_described_course(self, text: &str) -> Option<Course> {
        if text.contains('+') {
            return None;
        }
        if let Ok(course) = find_mentioned_courses(text, self.sport)
            .into_iter()
            .exactly_one()
        {
            return Some(course);
        }
        // A mention is in lower case, where "50m" could be metres.
        let first_word = text.split(' ').next()?;
        if !first_word.ends_with('M') {
            return None;
        }
        self.parse_course(first_word).ok()
    }

    fn parse_course(self, text: &str) -> Result<Course, ParseError> {
        if text.contains('|') {
            return Err(ParseError::invalid_value(
                text,
                "one distance",
                "separate distances with |",
            ));
        }
        let text = self.format.normalize_number(text)?;
        match self.default_unit {
            Some(unit) if parse_number(&text).is_some() => {
                Course::parse(&format!("{text} {unit}"), self.sport, self.units)
            }
            _ => Course::parse(&text, self.sport, self.units),
        }
    }
}

impl DistanceList {
    fn add_course(&mut self, course: Course) {
        if !self.courses.contains(&course) {
            self.courses.push(course);
        }
    }
}

fn find_separator(text: &str) -> Option<&'static str> {
    SEPARATORS
        .into_iter()
        .find(|separator| is_item_separator(text, separator))
}

fn is_item_separator(text: &str, separator: &str) -> bool {
    if !text.contains(separator) {
        return false;
    }
    let mut items = text.split(separator).map(str::trim);
    match separator {
        // Between sports, "+" separates the legs of one course.
        "+" => !items.any(|item| Sport::from_title(item).is_some()),
        "/" => !["1/2 ", "1/4 ", "3/4 "]
            .iter()
            .any(|fraction| text.contains(fraction)),
        // Between two digits, a comma is a decimal mark unless there are several.
        "," => {
            text.matches(',').count() > 1
                || !text
                    .split(',')
                    .next()
                    .unwrap_or_default()
                    .ends_with(char::is_numeric)
        }
        // "half-marathon" and "10-mile" are one item.
        "-" | "–" => items.all(|item| item.starts_with(char::is_numeric)),
        _ => true,
    }
}

fn get_distance_unit(item: &str) -> Option<String> {
    let (_, unit) = split_quantity(item.trim())?;
    // "800m" at the end of a list is a children's race, and not the unit of the others.
    (Distance::parse_unit(&unit)?.metres() > 1.0).then_some(unit)
}

/// Returns true for a relay, or a race of fixed duration.
fn is_other_format(tokens: &[String]) -> bool {
    for token in tokens {
        let unit = token.trim_start_matches(char::is_numeric);
        let is_time_unit = unit != "m" && unit != "s" && Elapsed::parse_unit(unit).is_some();
        if is_time_unit || matches!(unit, "relay" | "relays" | "backyard" | "laps") {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_list(text: &str) -> DistanceList {
        DistanceParser::new(Sport::Run, Units::Metric).parse_list(text)
    }

    #[test]
    fn list_is_split_at_any_usual_separator() {
        for (text, expected_metres) in [
            (
                "5K fun run, half-marathon, half-marathon",
                &[5000, 21_098][..],
            ),
            ("50M trail run|5M run", &[80_467, 8047]),
            ("5K/10K", &[5000, 10_000]),
            ("5/10 miles", &[8047, 16_093]),
            ("10k,5k", &[10_000, 5000]),
            ("40-70-110", &[40_000, 70_000, 110_000]),
            ("7,5 km; 15 km", &[7500, 15_000]),
            ("8 km / 5 miles", &[8000]),
            ("1/2 marathon & 10-mile trail", &[21_098, 16_093]),
            ("long: 30 km|TBC|short: 12 km", &[30_000, 12_000]),
        ] {
            let list = parse_list(text);
            let mut metres = Vec::new();
            for course in list.courses {
                metres.push(course.distance.metres().round() as u32);
            }
            assert_eq!(metres, expected_metres, "{text}");
            assert_eq!(list.errors, [], "{text}");
        }
    }

    #[test]
    fn timed_races_and_relays_have_no_distance() {
        let list = parse_list("24 hours, 6h, marathon relay");
        assert_eq!(list.other_formats, ["24 hours", "6h", "marathon relay"]);
        assert_eq!(list.courses, []);
    }

    #[test]
    fn invalid_item_does_not_discard_the_others() {
        let list = parse_list("10 km, far");
        assert_eq!(list.courses.len(), 1);
        assert!(list.errors[0].problem.starts_with("\"far\""));
    }
}
