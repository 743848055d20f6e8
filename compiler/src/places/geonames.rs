//! Reads GeoNames dumps, such as cities500.txt: 19 tab-separated columns, with no quoting and no header.

use std::collections::HashSet;

use dropbag_pack::places::{Origin, Place, Site, list_name_keys};
use dropbag_values::geo::Coordinates;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Distance, parse_number};
use dropbag_values::{ParseError, text};
use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::sheet;

const NAME_COLUMN: usize = 1;
const ASCII_NAME_COLUMN: usize = 2;
const ALTERNATE_NAMES_COLUMN: usize = 3;
const LATITUDE_COLUMN: usize = 4;
const LONGITUDE_COLUMN: usize = 5;
const FEATURE_CLASS_COLUMN: usize = 6;
const COUNTRY_COLUMN: usize = 8;
const REGION_COLUMN: usize = 10;
const POPULATION_COLUMN: usize = 14;
const SURVEYED_ELEVATION_COLUMN: usize = 15;
const MODELLED_ELEVATION_COLUMN: usize = 16;
const ZONE_COLUMN: usize = 17;
/// The last column, a date, is not needed.
const MIN_COLUMN_COUNT: usize = 18;

const POPULATED_PLACE_CLASS: &str = "P";
/// A city this large is also indexed under its alternate names, as München is under Munich.
const MIN_CITY_POPULATION: f64 = 100_000.0;
const MAX_ALTERNATE_NAMES: usize = 200;
const MISSING_ELEVATION: f64 = -9999.0;
const DETECTION_LINE_COUNT: usize = 20;
const HINT: &str = "use GeoNames' file unchanged";

/// Returns true if one of the first lines has an id and all the columns, with any usual separator.
pub fn is_geonames(text: &str) -> bool {
    for line in text.split(['\n', '\r']).take(DETECTION_LINE_COUNT) {
        let cells = line
            .split(['\t', ',', ';'])
            .take(MIN_COLUMN_COUNT)
            .collect_vec();
        if cells.len() == MIN_COLUMN_COUNT && is_id(cells[0]) {
            return true;
        }
    }
    false
}

pub fn read_geonames(
    file: &str,
    text: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Place>, Diagnostic> {
    let mut places = Vec::new();
    let mut read_line = |line_number, cells: &[&str]| match parse_record(cells) {
        Ok(place) => places.extend(list_under_each_name(&place, cells)),
        Err(error) => {
            let warning =
                Diagnostic::warning(file, format!("skipped: {}", error.problem), error.hint);
            diagnostics.push(warning.with_line(line_number));
        }
    };
    // In the published file a quotation mark is ordinary text. A copy saved by a spreadsheet follows CSV's rules.
    let is_as_published = text.contains('\n')
        && text
            .split_once('\t')
            .is_some_and(|(id, _)| id.parse::<u64>().is_ok());
    if is_as_published {
        for (line_number, line) in (1..).zip(text.lines()) {
            if !line.trim().is_empty() {
                read_line(line_number, &line.split('\t').map(str::trim).collect_vec());
            }
        }
    } else {
        for line in sheet::parse_delimited(file, text)?
            .lines
            .iter()
            .skip_while(|line| !is_id(line.get_cell(0)))
        {
            read_line(
                line.number,
                &line.cells.iter().map(String::as_str).collect_vec(),
            );
        }
    }
    Ok(places)
}

fn is_id(cell: &str) -> bool {
    parse_number(cell.trim_matches('"')).is_some()
}

fn parse_record(cells: &[&str]) -> Result<Place, ParseError> {
    if cells.len() < MIN_COLUMN_COUNT {
        return Err(ParseError::new("the line has too few columns", HINT));
    }
    let coordinates = Coordinates::new(
        parse_degrees(cells[LATITUDE_COLUMN])?,
        parse_degrees(cells[LONGITUDE_COLUMN])?,
    )?;
    let elevation = parse_elevation(cells[SURVEYED_ELEVATION_COLUMN])
        .or(parse_elevation(cells[MODELLED_ELEVATION_COLUMN]));
    Ok(Place {
        name: text::clean_line(cells[NAME_COLUMN]),
        region: parse_code(cells[REGION_COLUMN]),
        country: parse_code(cells[COUNTRY_COLUMN]),
        site: Site {
            coordinates,
            elevation,
        },
        zone: Tz::parse(cells[ZONE_COLUMN])?,
        origin: if cells[FEATURE_CLASS_COLUMN] == POPULATED_PLACE_CLASS {
            Origin::Town
        } else {
            Origin::Landmark
        },
    })
}

fn list_under_each_name(place: &Place, cells: &[&str]) -> Vec<Place> {
    let mut names = vec![cells[NAME_COLUMN], cells[ASCII_NAME_COLUMN]];
    if place.origin == Origin::Town
        && parse_number(cells[POPULATION_COLUMN]) >= Some(MIN_CITY_POPULATION)
    {
        let alternate_names = cells[ALTERNATE_NAMES_COLUMN]
            .split(',')
            .filter(|name| is_proper_name(name));
        names.extend(alternate_names.take(MAX_ALTERNATE_NAMES));
    }
    let mut seen_keys = HashSet::new();
    let mut places = Vec::new();
    for name in names {
        let keys = list_name_keys(name);
        if !name.is_empty() && !keys.iter().any(|key| seen_keys.contains(key)) {
            seen_keys.extend(keys);
            places.push(Place {
                name: text::clean_line(name),
                ..place.clone()
            });
        }
    }
    places
}

/// Upper case alone is an airport code, and a lower-case initial marks an automatic transliteration.
fn is_proper_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn parse_degrees(cell: &str) -> Result<f64, ParseError> {
    parse_number(&cell.replace(',', "."))
        .ok_or_else(|| ParseError::invalid_value(cell, "a number of degrees", HINT))
}

fn parse_elevation(cell: &str) -> Option<Distance> {
    let metres = parse_number(cell)?;
    (metres > MISSING_ELEVATION).then_some(Distance::from_metres(metres))
}

fn parse_code(cell: &str) -> Option<String> {
    (!cell.is_empty()).then(|| text::clean_line(cell))
}
