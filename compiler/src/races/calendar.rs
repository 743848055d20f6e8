//! Reads an iCalendar file as a race list.

use chrono::NaiveTime;
use dropbag_pack::name_index::tokenize_name;
use dropbag_pack::profile::Profile;
use dropbag_pack::races::{
    Course, Origin, Race, RaceStatus, Schedule, Terrain, find_mentioned_courses,
};
use dropbag_values::dates::resolve_local_time;
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::text::{clean_line, truncate_text};
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Dimension, Distance, Height, Units};

use super::distances::DistanceParser;
use super::entry::{FileContents, MAX_COURSE_COUNT, MAX_NAME_CHARS, MAX_NOTE_CHARS, RaceEntry};
use super::layout::LAYOUT;
use super::listings::is_non_race_name;
use super::location::locate_race;
use super::sport::{SportCounts, infer_sport};
use super::status::take_status_marker;
use super::table::split_tags;
use super::table_dates::set_date_range;
use crate::diagnostic::Diagnostic;
use crate::places::Places;
use crate::plan::ics::{CalendarEvent, read_calendar_events};
use crate::seed::SeedFile;
use crate::sheet::{FileSettings, normalize_heading};

pub fn read_calendar(
    file: &SeedFile,
    settings: &FileSettings,
    profile: &Profile,
    places: &Places,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<FileContents, Diagnostic> {
    let calendar = match read_calendar_events(&file.read_bytes()?, profile.zone) {
        Ok(calendar) => calendar,
        Err(error) => return Err(error.to_diagnostic(&file.name).into_warning()),
    };
    for error in &calendar.errors {
        diagnostics.push(error.to_diagnostic(&file.name).into_warning());
    }
    let mut events = calendar.events;
    let event_count = events.len();
    events.retain(|event| {
        !tokenize_name(&event.summary).is_empty() && !is_non_race_name(&event.summary)
    });

    let declared_type = settings.get_default("sport");
    let declared_sport = match declared_type.as_deref().map(Sport::parse).transpose() {
        Ok(sport) => sport,
        Err(error) => return Err(Diagnostic::from_parse_error(&file.name, error)),
    };
    let mut sport_counts = SportCounts::default();
    let mut sports = Vec::new();
    for event in &events {
        let sport = declared_sport.or_else(|| infer_event_sport(event));
        sport_counts.add_sport(sport);
        sports.push(sport);
    }
    let default_sport = sport_counts.get_default_sport(&file.name);
    diagnostics.extend(sport_counts.build_warning(&file.name, settings));

    let mut entries = Vec::new();
    for (event, sport) in events.iter().zip(sports) {
        let mut race = create_race(event, sport.unwrap_or(default_sport), profile);
        race.terrain = race
            .terrain
            .or_else(|| Terrain::find_in_text(declared_type.as_deref()?));
        let mut entry = RaceEntry::new(race, &file.name, event.line);
        entry.has_zone = event.zone.is_some();
        locate_race(&mut entry, places);
        if event.zone.is_none() && !event.is_floating {
            convert_start(&mut entry.race, profile.zone);
        }
        entries.push(entry);
    }
    Ok(FileContents {
        non_race_count: event_count - entries.len(),
        invalid_event_count: calendar.errors.len(),
        entries,
    })
}

/// Converts a start that is on the clock of `source_zone` to the race's own zone.
fn convert_start(race: &mut Race, source_zone: Tz) {
    if let (Some(date), Some(time)) = (race.calendar.get_date(), race.start_time) {
        let start = resolve_local_time(&source_zone, date.and_time(time)).with_timezone(&race.zone);
        race.calendar = Schedule::On(start.date_naive()).into();
        race.start_time = Some(start.time());
    }
}

fn infer_event_sport(event: &CalendarEvent) -> Option<Sport> {
    let sport = infer_sport(&event.categories.join(" ")).or_else(|| infer_sport(&event.summary));
    sport.or_else(|| infer_sport(find_field(&event.description, "sport")?))
}

fn create_race(event: &CalendarEvent, sport: Sport, profile: &Profile) -> Race {
    let mut name = truncate_text(&clean_line(&event.summary), MAX_NAME_CHARS);
    let status_in_name = take_status_marker(&mut name);
    let mut race = Race::new(
        name,
        sport,
        event.zone.unwrap_or(profile.zone),
        Origin::ICalendar,
    );
    race.status = event
        .is_cancelled
        .then_some(RaceStatus::Cancelled)
        .or(status_in_name);
    race.tags = split_tags(&event.categories.join("|"));
    race.terrain = Terrain::find_in_text(&event.categories.join(" "));
    race.town = to_optional_text(&event.location, MAX_NAME_CHARS);
    race.coordinates = parse_geo(&event.geo);
    race.notes = to_optional_text(&event.description, MAX_NOTE_CHARS);
    race.source_url =
        to_optional_text(&event.url, MAX_NOTE_CHARS).or_else(|| find_link(&event.description));
    race.start_time = event.start_time.filter(|&time| time != NaiveTime::MIN);
    set_date_range(&mut race, event.days);
    read_courses(&event.description, &mut race, profile);
    race
}

fn to_optional_text(text: &str, max_chars: usize) -> Option<String> {
    let text = truncate_text(&clean_line(text), max_chars);
    (!text.is_empty()).then_some(text)
}

fn parse_geo(geo: &str) -> Option<Coordinates> {
    let (latitude, longitude) = geo.split_once([';', ','])?;
    Coordinates::new(
        latitude.trim().parse().ok()?,
        longitude.trim().parse().ok()?,
    )
    .ok()
}

/// Returns the value of a line such as "Distance: 8 km", whose label is a heading for `key`.
fn find_field<'a>(description: &'a str, key: &str) -> Option<&'a str> {
    let mut headings = vec![normalize_heading(key)];
    for &(alias, alias_key) in LAYOUT.aliases {
        if alias_key == key {
            headings.push(normalize_heading(alias));
        }
    }
    for line in description.lines() {
        if let Some((label, value)) = line.split_once(':')
            && headings.contains(&normalize_heading(label))
        {
            return Some(value.trim());
        }
    }
    None
}

/// Returns the link that the description labels as the website, or else its first link.
fn find_link(description: &str) -> Option<String> {
    let text = find_field(description, "source_url").unwrap_or(description);
    let mut words = text.split([' ', '\n', '<', '>', '"']);
    let link = words.find(|word| word.starts_with("https://") || word.starts_with("http://"))?;
    to_optional_text(link, MAX_NOTE_CHARS)
}

fn read_courses(description: &str, race: &mut Race, profile: &Profile) {
    let elevation_units = profile.get_units(Dimension::Elevation);
    if let Some(text) = find_field(description, "distances") {
        let list = DistanceParser::new(race.sport, profile.units)
            .parse_list(&truncate_text(text, MAX_NOTE_CHARS));
        race.courses = list.courses;
        race.courses.truncate(MAX_COURSE_COUNT);
        race.other_formats = list.other_formats;
    }
    if race.courses.is_empty() {
        race.courses.extend(
            description
                .lines()
                .find_map(|line| parse_course_line(line, elevation_units)),
        );
    }
    if race.courses.is_empty() && race.other_formats.is_empty() {
        race.courses = find_mentioned_courses(&race.name, race.sport);
    }
    if let [course] = &mut race.courses[..] {
        course.climb = parse_climb(description, elevation_units).or(course.climb);
    }
}

fn parse_climb(description: &str, units: Units) -> Option<Distance> {
    Height::parse(find_field(description, "climb")?, units).ok()
}

/// Parses a line that is only a distance and a climb: "7 miles / 1100'".
fn parse_course_line(line: &str, units: Units) -> Option<Course> {
    let (distance, climb) = line.split_once('/')?;
    let distance = distance.trim();
    if !distance.ends_with("km") && !distance.ends_with("miles") {
        return None;
    }
    let mut course = Course::from_distance(Distance::parse(distance, units).ok()?);
    let climb = Height::parse(&climb.trim().replace('\'', " ft"), units).ok()?;
    // The second figure may be the distance in another unit.
    if climb < course.distance * 0.5 {
        course.climb = Some(climb);
    }
    Some(course)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unlabelled_line_gives_distance_and_climb() {
        let course = parse_course_line("4 miles / 900'", Units::Metric).unwrap();
        assert_eq!(course.distance, Distance::from_miles(4.0));
        assert_eq!(course.climb, Some(Distance::from_feet(900.0)));
        assert_eq!(
            parse_course_line("Park 2 miles / 3 km north", Units::Metric),
            None
        );
    }
}
