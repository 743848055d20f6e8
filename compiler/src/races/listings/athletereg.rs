//! Reads one event of a search response from BikeReg, RunReg or TriReg, which share a format.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime, Timelike, Utc};
use dropbag_pack::races::{Course, Origin, Race, Schedule, Terrain};
use dropbag_values::ParseError;
use dropbag_values::dates::{self, YEARS};
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::text::quote_text;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Units;
use itertools::Itertools;
use serde::Deserialize;

use super::event::{
    ListedEvent, build_event_error, clean_field, deserialize_event, format_town, get_eastern_zone,
    is_non_race_name, parse_name, sort_longest_first,
};

const NON_RACE_TYPES: [&str; 3] = ["Club Membership", "Gift Card", "Virtual"];
/// Days that are closer together are one event, and not rounds of a series.
const MIN_DAYS_BETWEEN_ROUNDS: i64 = 4;
const MAX_ROUND_COUNT: usize = 60;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    event_name: String,
    event_date: String,
    event_end_date: Option<String>,
    event_types: Option<Vec<String>>,
    event_address: Option<String>,
    event_city: Option<String>,
    event_state: Option<String>,
    event_url: Option<String>,
    event_permalink: Option<String>,
    latitude: Option<f64>,
    longitude: Option<f64>,
    reg_open_date: Option<String>,
    reg_close_date: Option<String>,
    categories: Option<Vec<Category>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Category {
    category_dates: Option<Vec<String>>,
    distance: Option<String>,
    start_time: Option<String>,
}

pub fn read_event(json: &str, home_zone: Tz) -> Result<ListedEvent, ParseError> {
    let event: Event = deserialize_event(json)?;
    let mut race = event.create_race(home_zone)?;
    if event.is_non_race(&race) {
        return Ok(ListedEvent::NonRace);
    }
    let Some(first_day) = parse_day(&event.event_date) else {
        return Err(build_event_error(format!(
            "{} is not a date",
            quote_text(&event.event_date)
        )));
    };
    let last_day = event
        .event_end_date
        .as_deref()
        .and_then(parse_day)
        .unwrap_or(first_day);
    if last_day > first_day {
        race.notes = Some(format!("Listed as running from {first_day} to {last_day}."));
    }
    let round_days = event.list_round_days(first_day, last_day);
    if round_days.len() > MAX_ROUND_COUNT {
        return Err(build_event_error(format!(
            "it has over {MAX_ROUND_COUNT} rounds"
        )));
    }
    let mut races = Vec::new();
    for day in round_days {
        races.push(Race {
            calendar: Schedule::On(day).into(),
            ..race.clone()
        });
    }
    Ok(ListedEvent::Races {
        races,
        has_zone: false,
    })
}

impl Event {
    fn get_types(&self) -> &[String] {
        self.event_types.as_deref().unwrap_or_default()
    }

    fn get_categories(&self) -> &[Category] {
        self.categories.as_deref().unwrap_or_default()
    }

    /// Returns the race without its date.
    fn create_race(&self, home_zone: Tz) -> Result<Race, ParseError> {
        let permalink = clean_field(self.event_permalink.as_deref());
        let url = clean_field(self.event_url.as_deref()).or(permalink);
        let (origin, default_sport) = match url.as_deref().unwrap_or_default().to_lowercase() {
            url if url.contains("runreg.com") => (Origin::RunReg, Sport::Run),
            url if url.contains("trireg.com") => (Origin::TriReg, Sport::Triathlon),
            _ => (Origin::BikeReg, Sport::Ride),
        };
        let listed_sport = self
            .get_types()
            .iter()
            .find_map(|name| Sport::parse(name).ok());
        let sport = listed_sport.unwrap_or(default_sport);

        let mut race = Race::new(parse_name(&self.event_name)?, sport, home_zone, origin);
        race.source_url = url;
        race.terrain = self
            .get_types()
            .iter()
            .map(String::as_str)
            .find_map(parse_terrain);
        for category in self.get_categories() {
            race.courses.extend(category.parse_course(sport));
        }
        sort_longest_first(&mut race.courses);
        race.start_time = self.find_start_time(race.courses.first(), sport);
        race.town = format_town(self.event_city.as_deref(), self.event_state.as_deref());
        race.venue = clean_field(self.event_address.as_deref());
        race.coordinates = self.get_coordinates();
        race.registration.opens = parse_instant(self.reg_open_date.as_deref());
        race.registration.closes = parse_instant(self.reg_close_date.as_deref());
        Ok(race)
    }

    fn is_non_race(&self, race: &Race) -> bool {
        let types = self.get_types();
        let Some(main_type) = types.first() else {
            return is_non_race_name(&race.name);
        };
        // A special event may be a party or a hill climb, and only the second has a distance.
        let is_social = race.courses.is_empty() && types.iter().all(|name| name == "Special Event");
        is_social
            || NON_RACE_TYPES.contains(&main_type.as_str())
            || types.iter().any(|name| name.ends_with(" Camp"))
            || is_non_race_name(&race.name)
    }

    fn get_coordinates(&self) -> Option<Coordinates> {
        match (self.latitude?, self.longitude?) {
            (0.0, 0.0) => None,
            (latitude, longitude) => Coordinates::new(latitude, longitude).ok(),
        }
    }

    /// Returns the first start of `main_course`.
    fn find_start_time(&self, main_course: Option<&Course>, sport: Sport) -> Option<NaiveTime> {
        let mut start_times = Vec::new();
        for category in self.get_categories() {
            if category.parse_course(sport).as_ref() == main_course {
                start_times.extend(category.parse_start_time());
            }
        }
        start_times.into_iter().min()
    }

    fn list_round_days(&self, first_day: NaiveDate, last_day: NaiveDate) -> Vec<NaiveDate> {
        let mut days = vec![first_day];
        for category in self.get_categories() {
            for text in category.category_dates.iter().flatten() {
                if let Some(day) = parse_day(text)
                    && (first_day..=last_day).contains(&day)
                {
                    days.push(day);
                }
            }
        }
        days.sort();
        let mut round_days = vec![first_day];
        for (previous_day, day) in days.into_iter().tuple_windows() {
            if (day - previous_day).num_days() >= MIN_DAYS_BETWEEN_ROUNDS {
                round_days.push(day);
            }
        }
        round_days
    }
}

impl Category {
    /// Returns `None` for minutes, laps, ranges and numbers with no unit.
    fn parse_course(&self, sport: Sport) -> Option<Course> {
        let distance = self.distance.as_deref()?;
        if !distance.contains(char::is_alphabetic) {
            return None;
        }
        Course::parse(distance, sport, Units::Imperial).ok()
    }

    /// A time within an hour of midnight means "not set".
    fn parse_start_time(&self) -> Option<NaiveTime> {
        let time = dates::parse_time(self.start_time.as_deref()?).ok()?;
        (1..23).contains(&time.hour()).then_some(time)
    }
}

/// Parses "/Date(1672894800000-0500)/": milliseconds since 1970, and the offset of the service's clock.
fn parse_timestamp(text: &str) -> Option<DateTime<FixedOffset>> {
    let text = text.strip_prefix("/Date(")?.strip_suffix(")/")?;
    let (milliseconds, offset) = match text.rfind(['+', '-']) {
        Some(sign_index @ 1..) => text.split_at(sign_index),
        _ => (text, ""),
    };
    let instant = DateTime::from_timestamp_millis(milliseconds.parse().ok()?)?;
    if !YEARS.contains(&instant.year()) {
        return None;
    }
    if offset.is_empty() {
        return Some(instant.with_timezone(&get_eastern_zone()).fixed_offset());
    }
    Some(instant.with_timezone(&offset.parse().ok()?))
}

fn parse_instant(text: Option<&str>) -> Option<DateTime<Utc>> {
    Some(parse_timestamp(text?)?.to_utc())
}

/// A day is given as Eastern midnight, wherever the race is. In a zone to the west it would be a day early.
fn parse_day(text: &str) -> Option<NaiveDate> {
    Some(parse_timestamp(text)?.date_naive())
}

fn parse_terrain(event_type: &str) -> Option<Terrain> {
    match event_type {
        "Fat Bike" => Some(Terrain::Trail),
        "Time Trial" | "Gran Fondo" => Some(Terrain::Road),
        _ => Terrain::find_in_text(event_type),
    }
}
