//! Reads one race of RunSignup's `races` or `race` response.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use dropbag_pack::races::{
    Course, Origin, Race, Registration, Schedule, Terrain, find_mentioned_courses,
};
use dropbag_values::ParseError;
use dropbag_values::dates::{self, DateOrder, resolve_local_time};
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Units;
use serde::Deserialize;

use super::event::{
    ListedEvent, build_event_error, clean_field, deserialize_event, format_town, get_eastern_zone,
    is_non_race_name, parse_name, sort_longest_first,
};
use crate::races::sport::infer_sport;

#[derive(Deserialize)]
struct Listing {
    name: String,
    url: Option<String>,
    next_date: Option<String>,
    last_date: Option<String>,
    is_draft_race: Option<String>,
    is_registration_open: Option<String>,
    timezone: Option<String>,
    address: Option<Address>,
    events: Option<Vec<Event>>,
}

#[derive(Deserialize)]
struct Address {
    street: Option<String>,
    city: Option<String>,
    state: Option<String>,
}

/// One distance of a race, in one year.
#[derive(Deserialize)]
struct Event {
    name: Option<String>,
    event_type: Option<String>,
    distance: Option<String>,
    start_time: Option<String>,
    volunteer: Option<String>,
    registration_periods: Option<Vec<RegistrationPeriod>>,
}

#[derive(Deserialize)]
struct RegistrationPeriod {
    registration_opens: Option<String>,
    registration_closes: Option<String>,
}

pub fn read_event(json: &str, home_zone: Tz) -> Result<ListedEvent, ParseError> {
    let mut listing: Listing = deserialize_event(json)?;
    let name = parse_name(&listing.name)?;
    let mut events = listing.events.take().unwrap_or_default();
    let has_only_non_races = !events.is_empty() && !events.iter().any(Event::is_race);
    if has_only_non_races || is_true(listing.is_draft_race.as_deref()) || is_non_race_name(&name) {
        return Ok(ListedEvent::NonRace);
    }
    let date = listing.parse_date()?;
    // A response may also list the events of earlier years.
    events.retain(|event| event.is_race() && !event.starts_before(date));

    let sport = events
        .iter()
        .find_map(Event::parse_sport)
        .or(infer_sport(&name))
        .unwrap_or(Sport::Run);
    let zone = listing.timezone.as_deref().and_then(Tz::find);
    let mut race = Race::new(name, sport, zone.unwrap_or(home_zone), Origin::RunSignup);
    race.source_url = clean_field(listing.url.as_deref());
    race.calendar = date.map_or(Schedule::Unknown, Schedule::On).into();
    if let Some(address) = &listing.address {
        race.town = format_town(address.city.as_deref(), address.state.as_deref());
        race.venue = clean_field(address.street.as_deref());
    }
    race.registration = read_registration(&events);
    race.registration.was_open = listing
        .is_registration_open
        .map(|flag| is_true(Some(&flag)));
    read_courses(&events, &mut race);
    Ok(ListedEvent::Races {
        races: vec![race],
        has_zone: zone.is_some(),
    })
}

/// The event with the longest course gives the start and the terrain.
fn read_courses(events: &[Event], race: &mut Race) {
    for event in events {
        race.courses.extend(event.parse_course(race.sport));
    }
    sort_longest_first(&mut race.courses);
    let is_main = |event: &&Event| event.parse_course(race.sport).as_ref() == race.courses.first();
    let Some(main_event) = events.iter().find(is_main) else {
        return;
    };
    race.terrain = main_event
        .event_type
        .as_deref()
        .and_then(Terrain::find_in_text);
    if let Some(start) = parse_local_time(main_event.start_time.as_deref()) {
        race.calendar = Schedule::On(start.date()).into();
        race.start_time = (start.time() != NaiveTime::MIN).then_some(start.time());
    }
}

fn read_registration(events: &[Event]) -> Registration {
    let mut opening_times = Vec::new();
    let mut closing_times = Vec::new();
    for event in events {
        for period in event.registration_periods.iter().flatten() {
            opening_times.extend(parse_registration_time(
                period.registration_opens.as_deref(),
            ));
            closing_times.extend(parse_registration_time(
                period.registration_closes.as_deref(),
            ));
        }
    }
    Registration {
        opens: opening_times.into_iter().min(),
        closes: closing_times.into_iter().max(),
        was_open: None,
    }
}

impl Listing {
    fn parse_date(&self) -> Result<Option<NaiveDate>, ParseError> {
        let last_date = clean_field(self.last_date.as_deref());
        let Some(text) = clean_field(self.next_date.as_deref()).or(last_date) else {
            return Ok(None);
        };
        match parse_us_date(&text) {
            Ok(date) => Ok(Some(date)),
            Err(error) => Err(build_event_error(error.problem)),
        }
    }
}

impl Event {
    fn is_race(&self) -> bool {
        let is_virtual = self
            .event_type
            .as_deref()
            .unwrap_or_default()
            .contains("virtual");
        !is_virtual && !is_true(self.volunteer.as_deref())
    }

    fn starts_before(&self, date: Option<NaiveDate>) -> bool {
        match (parse_local_time(self.start_time.as_deref()), date) {
            (Some(start), Some(date)) => start.date() < date,
            _ => false,
        }
    }

    /// Returns `None` for a walk, which usually accompanies a run.
    fn parse_sport(&self) -> Option<Sport> {
        match Sport::parse(self.event_type.as_deref()?).ok()? {
            Sport::Walk | Sport::Other => None,
            sport => Some(sport),
        }
    }

    fn parse_course(&self, sport: Sport) -> Option<Course> {
        let distance = self.distance.as_deref().unwrap_or_default();
        let listed_course = Course::parse(distance, sport, Units::Imperial).ok();
        let name = self.name.as_deref().unwrap_or_default();
        let named_course = find_mentioned_courses(name, sport).into_iter().next();
        // A triathlon's name implies its legs, and its one figure does not.
        if sport == Sport::Triathlon {
            return named_course.or(listed_course);
        }
        listed_course.or(named_course)
    }
}

fn is_true(flag: Option<&str>) -> bool {
    flag == Some("T")
}

fn parse_us_date(text: &str) -> Result<NaiveDate, ParseError> {
    dates::parse_date_with_order(text, Some(DateOrder::MonthFirst))
}

/// Parses "3/20/2019 09:00".
fn parse_local_time(text: Option<&str>) -> Option<NaiveDateTime> {
    let (date, time) = text?.trim().split_once(' ')?;
    Some(
        parse_us_date(date)
            .ok()?
            .and_time(dates::parse_time(time).ok()?),
    )
}

/// RunSignup gives an event's start in the race's zone, and every other time in US Eastern time.
fn parse_registration_time(text: Option<&str>) -> Option<DateTime<Utc>> {
    Some(resolve_local_time(&get_eastern_zone(), parse_local_time(text)?).to_utc())
}
