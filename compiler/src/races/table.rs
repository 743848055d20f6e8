//! Reads races from any kind of table.

use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::profile::Profile;
use dropbag_pack::races::{Course, Origin, Race, Terrain, find_mentioned_courses};
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Dimension, Elapsed, Height, Units};
use dropbag_values::{ParseError, text};
use itertools::Itertools;

use super::distances::{DistanceList, DistanceParser};
use super::entry::{MAX_COURSE_COUNT, MAX_NAME_CHARS, MAX_NOTE_CHARS, RaceEntry};
use super::layout::LAYOUT;
use super::location::locate_race;
use super::sport::{SportCounts, infer_sport};
use super::status::{parse_status, take_status_marker};
use super::table_dates::read_dates;
use crate::diagnostic::Diagnostic;
use crate::places::Places;
use crate::seed::SeedFile;
use crate::sheet::{FileSettings, Row, Sheet, is_unknown};

const MAX_TAG_COUNT: usize = 20;

pub fn read_table(
    file: &SeedFile,
    settings: &FileSettings,
    profile: &Profile,
    places: &Places,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<RaceEntry>, Diagnostic> {
    let sheet = Sheet::open(file, &settings.list_headings(&LAYOUT), diagnostics)?;
    let mut reader = RowReader {
        file_name: &file.name,
        profile,
        places,
        default_sport: Sport::Run,
        sport_counts: SportCounts::default(),
    };
    let diagnostic_count = diagnostics.len();
    let mut entries = sheet.parse_rows(&LAYOUT, settings, diagnostics, |row| reader.read_row(row));

    // The default sport is known only now, and it affects how distances are parsed.
    let sport_counts = std::mem::take(&mut reader.sport_counts);
    let default_sport = sport_counts.get_default_sport(&file.name);
    if sport_counts.has_unknown_sport() && default_sport != reader.default_sport {
        reader.default_sport = default_sport;
        diagnostics.truncate(diagnostic_count);
        entries = sheet.parse_rows(&LAYOUT, settings, diagnostics, |row| reader.read_row(row));
    }
    diagnostics.extend(sport_counts.build_warning(&file.name, settings));
    Ok(entries)
}

struct RowReader<'a> {
    file_name: &'a str,
    profile: &'a Profile,
    places: &'a Places,
    default_sport: Sport,
    sport_counts: SportCounts,
}

impl RowReader<'_> {
    fn read_row(&mut self, row: &mut Row) -> Option<RaceEntry> {
        let mut name = read_name(row)?;
        let status_in_name = take_status_marker(&mut name);
        let sport = read_sport(row, &name);
        self.sport_counts.add_sport(sport);
        let zone = read_zone(row);

        let sport = sport.unwrap_or(self.default_sport);
        let mut race = Race::new(name, sport, zone.unwrap_or(self.profile.zone), Origin::Own);
        race.status = row
            .parse_cell("status", parse_status)
            .flatten()
            .or(status_in_name);
        race.id = read_limited_text(row, "id", MAX_NAME_CHARS).unwrap_or_default();
        race.aliases = row.parse_list("aliases", |alias| {
            Ok(text::truncate_text(alias, MAX_NAME_CHARS))
        });
        race.tags = split_tags(&row.get_text("tags").unwrap_or_default());
        race.terrain = read_terrain(row);
        race.notes = read_limited_text(row, "notes", MAX_NOTE_CHARS);
        race.source_url = read_limited_text(row, "source_url", MAX_NOTE_CHARS);
        read_place(row, &mut race, self.profile.get_units(Dimension::Elevation));

        let mut entry = RaceEntry::new(race, self.file_name, row.get_line_number());
        entry.has_zone = zone.is_some();
        locate_race(&mut entry, self.places);
        read_dates(row, &mut entry.race);
        read_courses(row, &mut entry, self.profile);
        Some(entry)
    }
}

fn read_name(row: &mut Row) -> Option<String> {
    let name = read_limited_text(row, "name", MAX_NAME_CHARS)?;
    if tokenize_name(&name).is_empty() {
        let error = ParseError::invalid_value(
            &name,
            "a name that can be typed",
            "give it a letter or a digit",
        );
        row.report_invalid_cell("name", error);
        return None;
    }
    Some(name)
}

/// A misspelled IANA name fails the build, as the start would otherwise be read in another zone than was meant.
fn read_zone(row: &mut Row) -> Option<Tz> {
    let name = row.get_text("timezone").filter(|name| !is_unknown(name))?;
    match Tz::parse(&name) {
        Ok(zone) => return Some(zone),
        Err(error) if name.contains('/') => row.report_error("timezone", error),
        Err(error) => row.report_invalid_cell("timezone", error),
    }
    None
}

/// Returns `None` if neither the `sport` cell, the name nor the distances imply a sport.
fn read_sport(row: &mut Row, name: &str) -> Option<Sport> {
    let Some(cell) = row.get_text("sport").filter(|cell| !is_unknown(cell)) else {
        let sport = infer_sport(name);
        return sport.or_else(|| infer_sport(&row.get_text("distances")?));
    };
    let error = match Sport::parse(&cell) {
        // "1 mile walk|5K run" is a run.
        Ok(Sport::Walk) => return infer_sport(&cell).or(Some(Sport::Walk)),
        Ok(sport) => return Some(sport),
        Err(error) => error,
    };
    if let Some(sport) = infer_sport(&cell) {
        return Some(sport);
    }
    // "Road" names a terrain of several sports.
    if Terrain::find_in_text(&cell).is_some() {
        return infer_sport(name);
    }
    row.report_invalid_cell("sport", error);
    infer_sport(name).or(Some(Sport::Other))
}

fn read_terrain(row: &mut Row) -> Option<Terrain> {
    let terrain = row.parse_cell("terrain", parse_terrain);
    terrain.or_else(|| Terrain::find_in_text(&row.get_text("sport")?))
}

fn parse_terrain(cell: &str) -> Result<Terrain, ParseError> {
    match Terrain::find_in_text(cell) {
        Some(terrain) => Ok(terrain),
        None => Err(ParseError::invalid_value(
            cell,
            "a terrain",
            "write road, trail or gravel",
        )),
    }
}

pub fn split_tags(text: &str) -> Vec<String> {
    let mut tags = Vec::new();
    for tag in text
        .split(['|', ',', ';'])
        .map(str::trim)
        .take(MAX_TAG_COUNT)
    {
        if !is_unknown(tag) {
            tags.push(text::truncate_text(tag, MAX_NAME_CHARS));
        }
    }
    tags
}

/// Truncates text that responses will contain.
fn read_limited_text(row: &mut Row, key: &str, max_chars: usize) -> Option<String> {
    let text = row.get_text(key)?;
    if text.chars().count() > max_chars {
        let problem = format!("only its first {max_chars} characters are kept");
        row.report_warning(key, ParseError::new(problem, "shorten it"));
    }
    Some(text::truncate_text(&text, max_chars))
}

fn read_place(row: &mut Row, race: &mut Race, elevation_units: Units) {
    let mut location = read_limited_text(row, "location", MAX_NAME_CHARS);
    // Beside a town, `location` is the venue.
    let town = read_limited_text(row, "town", MAX_NAME_CHARS).or_else(|| location.take());
    let mut state = read_limited_text(row, "state", MAX_NAME_CHARS);
    // In a worldwide list, "region" is the continent, which says less than the country.
    state.take_if(|state| is_continent(state));
    let country = read_limited_text(row, "country", MAX_NAME_CHARS);
    let town_and_region = [town, state.or(country)].iter().flatten().join(", ");
    if !town_and_region.is_empty() {
        race.town = Some(town_and_region);
    }
    race.venue = read_limited_text(row, "venue", MAX_NAME_CHARS).or(location);
    race.coordinates = read_coordinates(row);
    race.elevation = row.parse_cell("elevation", |cell| Height::parse(cell, elevation_units));
}

fn is_continent(name: &str) -> bool {
    matches!(
        text::normalize_key(name).as_str(),
        "africa"
            | "americas"
            | "asia"
            | "asia_pacific"
            | "europe"
            | "north_america"
            | "oceania"
            | "south_america"
    )
}

fn read_coordinates(row: &mut Row) -> Option<Coordinates> {
    let latitude = row.parse_number("latitude");
    let longitude = row.parse_number("longitude");
    let (key, error) = match (latitude, longitude) {
        // Databases write unknown coordinates as zeros.
        (None, None) | (Some(0.0), Some(0.0)) => return None,
        (Some(_), None) => (
            "latitude",
            ParseError::new("it has no `longitude`", "give both, or neither"),
        ),
        (None, Some(_)) => (
            "longitude",
            ParseError::new("it has no `latitude`", "give both, or neither"),
        ),
        (Some(latitude), Some(longitude)) => match Coordinates::new(latitude, longitude) {
            Ok(coordinates) => return Some(coordinates),
            Err(error) => ("latitude", error),
        },
    };
    row.report_invalid_cell(key, error);
    None
}

fn read_courses(row: &mut Row, entry: &mut RaceEntry, profile: &Profile) {
    let race = &mut entry.race;
    // A `course` column names GPX files, or else the distances.
    let mut distances_key = "distances";
    if let Some(cell) = row.get_text("course") {
        if cell.to_ascii_lowercase().contains(".gpx") {
            entry.course_files = cell.split('|').map(|name| name.trim().to_owned()).collect();
        } else if row.get_text("distances").is_none() {
            distances_key = "course";
        } else {
            let error =
                ParseError::invalid_value(&cell, "a GPX file", "name a .gpx file in races/");
            row.report_invalid_cell("course", error);
        }
    }

    let list = read_distance_list(row, distances_key, race.sport, profile.units);
    race.other_formats = list.other_formats;
    race.courses = list.courses;
    if race.courses.is_empty() && race.other_formats.is_empty() {
        race.courses = find_mentioned_courses(&race.name, race.sport);
    }
    let climbs = read_per_course(row, "climb", &race.courses, |cell| {
        Height::parse(cell, profile.get_units(Dimension::Elevation))
    });
    let cutoffs = read_per_course(row, "cutoff", &race.courses, Elapsed::parse_hours_minutes);
    for (index, course) in race.courses.iter_mut().enumerate() {
        course.climb = climbs.get(index).copied();
        course.cutoff = cutoffs.get(index).copied();
    }
}

fn read_distance_list(row: &mut Row, key: &str, sport: Sport, units: Units) -> DistanceList {
    let parser = DistanceParser::new(sport, units);
    let Some(cell) = row.get_text(key) else {
        // A `type` column may hold "5K run|10K run".
        return parser.parse_list(&row.get_text("sport").unwrap_or_default());
    };
    let parser = DistanceParser {
        format: row.get_format(key),
        default_unit: row.get_unit(key),
        ..parser
    };
    let mut list = parser.parse_list(&text::truncate_text(&cell, MAX_NOTE_CHARS));
    for error in list.errors.drain(..) {
        row.report_invalid_cell(key, error);
    }
    if list.courses.len() > MAX_COURSE_COUNT {
        let problem = format!("only its first {MAX_COURSE_COUNT} distances are kept");
        row.report_warning(key, ParseError::new(problem, "split the race in two"));
        list.courses.truncate(MAX_COURSE_COUNT);
    }
    list
}

/// Reads one value for the first course, or one for each course.
fn read_per_course<T>(
    row: &mut Row,
    key: &str,
    courses: &[Course],
    parse: impl FnMut(&str) -> Result<T, ParseError>,
) -> Vec<T> {
    let values = row.parse_list(key, parse);
    let item_count = row.get_text(key).unwrap_or_default().split('|').count();
    let is_for_first_course = item_count == 1 && !courses.is_empty();
    let is_for_each_course = values.len() == item_count && item_count == courses.len();
    if values.is_empty() || is_for_first_course || is_for_each_course {
        return values;
    }
    let problem = format!(
        "{} given for {}",
        values.len(),
        text::format_count(courses.len(), "distance")
    );
    let hint = "give one for the first of `distances`, or one for each";
    row.report_invalid_cell(key, ParseError::new(problem, hint));
    Vec::new()
}
