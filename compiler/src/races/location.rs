//! Gives a race its coordinates and its time zone.

use chrono::{NaiveDate, NaiveTime, TimeDelta, TimeZone};
use dropbag_pack::profile::Profile;
use dropbag_values::geo::Coordinates;
use dropbag_values::text::quote_text;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Distance;

use super::entry::RaceEntry;
use super::time_zone_lookup::find_zone_at;
use crate::diagnostic::Diagnostic;
use crate::places::Places;

/// The distance from a start line to the centre of its town.
const TOWN_RADIUS: Distance = Distance::from_kilometres(15.0);
const HOME_REGION_RADIUS: Distance = Distance::from_kilometres(500.0);
const MIN_FOREIGN_DISTANCE: Distance = Distance::from_kilometres(2000.0);
/// A race near a border may keep the neighbouring zone's time.
const MAX_ZONE_DIFFERENCE: TimeDelta = TimeDelta::hours(1);

pub fn is_same_locality(first: Coordinates, second: Coordinates) -> bool {
    first.distance_to(second) < TOWN_RADIUS
}

/// Takes missing coordinates from the race's town, and a missing zone from its town or its coordinates.
pub fn locate_race(entry: &mut RaceEntry, places: &Places) {
    let race = &mut entry.race;
    if race.coordinates.is_some() && entry.has_zone {
        return;
    }
    let mut zone = None;
    if let Some(name) = &race.town
        && let Some(town) = places.locate(name)
    {
        match race.coordinates {
            None => {
                race.coordinates = Some(town.site.coordinates);
                race.is_located_by_town = true;
                zone = Some(town.zone);
            }
            Some(coordinates) if is_same_locality(coordinates, town.site.coordinates) => {
                zone = Some(town.zone)
            }
            // Another town of the same name.
            Some(_) => {}
        }
    }
    if entry.has_zone {
        return;
    }
    if let Some(zone) = zone.or_else(|| find_zone_at(race.coordinates?)) {
        race.zone = zone;
        entry.has_zone = true;
    }
}

/// Warns of coordinates that contradict the race's zone, or that are near home but for a sign.
pub fn check_coordinates(entry: &RaceEntry, profile: &Profile) -> Option<Diagnostic> {
    let race = &entry.race;
    let coordinates = race.coordinates?;
    if race.is_located_by_town {
        return None;
    }
    let name = quote_text(&race.name);
    let hint = "check `latitude` and `longitude` (south and west are negative), and `timezone`";
    if let Some(home) = &profile.home
        && has_wrong_sign(coordinates, home.coordinates)
    {
        let problem =
            format!("{name} is at {coordinates}, which is near home if a sign is changed");
        return Some(entry.build_warning(problem, hint));
    }
    let problem = match find_zone_at(coordinates) {
        None if !entry.has_zone => format!("{name} is at {coordinates}, which is at sea"),
        Some(local_zone) if get_zone_difference(local_zone, race.zone)? > MAX_ZONE_DIFFERENCE => {
            format!(
                "{name} has the zone {}, but its coordinates are in {local_zone}",
                race.zone
            )
        }
        _ => return None,
    };
    Some(entry.build_warning(problem, hint))
}

fn has_wrong_sign(coordinates: Coordinates, home: Coordinates) -> bool {
    if coordinates.distance_to(home) < MIN_FOREIGN_DISTANCE {
        return false;
    }
    let (latitude, longitude) = (coordinates.latitude(), coordinates.longitude());
    let reflections = [
        Coordinates::new(-latitude, longitude),
        Coordinates::new(latitude, -longitude),
    ];
    reflections
        .iter()
        .flatten()
        .any(|reflection| reflection.distance_to(home) < HOME_REGION_RADIUS)
}

fn get_zone_difference(first: Tz, second: Tz) -> Option<TimeDelta> {
    let instant = NaiveDate::from_ymd_opt(2027, 1, 1)?.and_time(NaiveTime::MIN);
    let first_offset = first
        .offset_from_utc_datetime(&instant)
        .get_standard_offset();
    let second_offset = second
        .offset_from_utc_datetime(&instant)
        .get_standard_offset();
    Some((first_offset - second_offset).abs())
}
