//! Tests a race against every criterion but its date.

use dropbag_pack::PackError;
use dropbag_pack::races::{RaceIndexEntry, Terrain};
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::units::Distance;
use fixedbitset::FixedBitSet;

use super::lookup::match_editions;
use crate::domain::name_search::search::{NameSearch, Tolerance};
use crate::store::races::Races;

/// 13.1 miles is 15 m short of a half marathon, and 3.1 miles 11 m short of 5 km.
const DISTANCE_TOLERANCE: f64 = 0.005;
const METRES_PER_DEGREE_OF_LATITUDE: f64 = 111_000.0;

#[derive(Debug, Default)]
pub struct RaceCriteria<'a> {
    pub sport: Option<Sport>,
    pub terrain: Option<Terrain>,
    pub min_distance: Option<Distance>,
    pub max_distance: Option<Distance>,
    pub area: Option<Area>,
    /// Words of the name, the tags or the town.
    pub text: Option<&'a str>,
}

#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub centre: Coordinates,
    pub radius: Distance,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FilterResult {
    Match,
    Mismatch,
    /// No criterion fails, but one needs a field that the race lacks.
    Unknown(MissingField),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MissingField {
    Date,
    Place,
    Distance,
    Terrain,
}

pub struct RaceFilter<'a> {
    criteria: &'a RaceCriteria<'a>,
    /// For each of the pack's distance sets, whether it has a distance in range. `None` for the empty set.
    distance_results: Option<Vec<Option<bool>>>,
    /// The indexes of the races that match the text.
    text_matches: Option<FixedBitSet>,
    pub is_text_corrected: bool,
}

impl<'a> RaceFilter<'a> {
    pub fn new(races: &Races, criteria: &'a RaceCriteria) -> Result<Self, PackError> {
        let mut filter = Self {
            criteria,
            distance_results: None,
            text_matches: None,
            is_text_corrected: false,
        };
        if criteria.min_distance.is_some() || criteria.max_distance.is_some() {
            filter.distance_results = Some(match_distance_sets(races, criteria)?);
        }
        if let Some(text) = criteria.text {
            let mut search = NameSearch::run(&races.event_names, text, Tolerance::Fuzzy)?;
            filter.text_matches = Some(find_text_matches(races, &mut search)?);
            filter.is_text_corrected = search.is_typo_corrected();
        }
        Ok(filter)
    }

    pub fn evaluate_race(&self, race_index: u32, entry: RaceIndexEntry) -> FilterResult {
        if let Some(sport) = self.criteria.sport
            && !entry.has_sport(sport)
        {
            return FilterResult::Mismatch;
        }
        if let Some(text_matches) = &self.text_matches
            && !text_matches.contains(race_index as usize)
        {
            return FilterResult::Mismatch;
        }
        let has_distance = self.matches_distance(entry);
        let has_terrain = self.matches_terrain(entry);
        if has_distance == Some(false) || has_terrain == Some(false) {
            return FilterResult::Mismatch;
        }
        match self.matches_area(entry) {
            Some(false) => FilterResult::Mismatch,
            None => FilterResult::Unknown(MissingField::Place),
            _ if has_distance.is_none() => FilterResult::Unknown(MissingField::Distance),
            _ if has_terrain.is_none() => FilterResult::Unknown(MissingField::Terrain),
            _ => FilterResult::Match,
        }
    }

    fn matches_distance(&self, entry: RaceIndexEntry) -> Option<bool> {
        match &self.distance_results {
            Some(results) => *results.get(entry.get_distance_set_index())?,
            None => Some(true),
        }
    }

    fn matches_terrain(&self, entry: RaceIndexEntry) -> Option<bool> {
        match self.criteria.terrain {
            Some(terrain) => entry.has_terrain(terrain),
            None => Some(true),
        }
    }

    fn matches_area(&self, entry: RaceIndexEntry) -> Option<bool> {
        let Some(Area { centre, radius }) = self.criteria.area else {
            return Some(true);
        };
        let coordinates = entry.get_coordinates()?;
        // Latitude alone excludes most races, with no trigonometry.
        let latitude_difference = (coordinates.latitude() - centre.latitude()).abs();
        if latitude_difference * METRES_PER_DEGREE_OF_LATITUDE > radius.metres() {
            return Some(false);
        }
        Some(centre.distance_to(coordinates) <= radius)
    }
}

fn match_distance_sets(
    races: &Races,
    criteria: &RaceCriteria,
) -> Result<Vec<Option<bool>>, PackError> {
    let min_metres =
        criteria.min_distance.map_or(0.0, Distance::metres) * (1.0 - DISTANCE_TOLERANCE);
    let max_metres = criteria
        .max_distance
        .map_or(f64::INFINITY, Distance::metres)
        * (1.0 + DISTANCE_TOLERANCE);
    let mut results = Vec::new();
    for distances in races.distance_sets.iter() {
        let distances = distances?;
        let is_in_range = distances
            .iter()
            .any(|distance| (min_metres..=max_metres).contains(&distance.metres()));
        results.push((!distances.is_empty()).then_some(is_in_range));
    }
    Ok(results)
}

fn find_text_matches(races: &Races, search: &mut NameSearch) -> Result<FixedBitSet, PackError> {
    let mut matches = FixedBitSet::with_capacity(races.get_race_count());
    for event_index in search.list_all_entries()? {
        let race_indexes = races.read_event(event_index)?;
        let mut results = vec![true];
        if race_indexes.len() > 1 {
            results = match_editions(search, &races.read_editions(event_index)?);
        }
        for (race_index, is_match) in race_indexes.into_iter().zip(results) {
            if is_match && (race_index as usize) < matches.len() {
                matches.insert(race_index as usize);
            }
        }
    }
    Ok(matches)
}
