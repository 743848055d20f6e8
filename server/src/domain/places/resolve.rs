//! Finds the places that a name refers to.

use dropbag_pack::PackError;
use dropbag_pack::places::{Place, find_matching_places, normalize_place_name};
use dropbag_values::geo::Coordinates;
use dropbag_values::text;
use dropbag_values::typo::count_typo_edits;
use dropbag_values::units::Distance;
use itertools::Itertools;

use crate::domain::name_search::search::{NameMatch, find_name};
use crate::store::places::Places;

/// Of several places with one name, a single one within this distance of home is selected.
const HOME_TOWN_RADIUS: Distance = Distance::from_kilometres(25.0);
/// In a shorter name, one edit is as likely to mean another town that the pack lacks.
const MIN_CORRECTED_NAME_LENGTH: usize = 7;
const MAX_QUERY_LENGTH: usize = 80;

pub enum PlaceMatch {
    Unique(Place),
    /// Of `namesake_count` places, only this one is near home.
    NearHome {
        place: Place,
        namesake_count: usize,
    },
    /// Sorted by distance from home.
    Ambiguous(Vec<Place>),
}

/// The places whose names resemble a query that has no exact match.
pub struct SimilarPlaces {
    pub places: Vec<Place>,
    /// The only name among them that is one edit from the query.
    pub corrected_name: Option<String>,
}

/// Returns `None` if no place has exactly the name in `query`.
pub fn resolve_place(
    places: &Places,
    home: Option<Coordinates>,
    query: &str,
) -> Result<Option<PlaceMatch>, PackError> {
    let matches = find_matching_places(query, |key| places.list_by_key(key))?;
    Ok(select_place(matches, home))
}

pub fn find_similar_places(places: &Places, name: &str) -> Result<SimilarPlaces, PackError> {
    let indexes = match find_name(&places.name_index, name)? {
        NameMatch::Unique(index) => vec![index],
        NameMatch::Ambiguous(indexes) | NameMatch::None(indexes) => indexes,
    };
    let query_key = normalize_place_name(&text::truncate_text(name, MAX_QUERY_LENGTH));
    let mut similar = Vec::new();
    let mut corrections = Vec::new();
    for index in indexes {
        let place = places.get_place(index)?;
        let key = normalize_place_name(&place.name);
        if key.len() >= MIN_CORRECTED_NAME_LENGTH && count_typo_edits(&query_key, &key) == Some(1) {
            corrections.push(place.name.clone());
        }
        similar.push(place);
    }
    Ok(SimilarPlaces {
        places: similar,
        corrected_name: corrections.into_iter().all_equal_value().ok(),
    })
}

fn select_place(mut namesakes: Vec<Place>, home: Option<Coordinates>) -> Option<PlaceMatch> {
    if namesakes.len() <= 1 {
        return namesakes.pop().map(PlaceMatch::Unique);
    }
    let Some(home) = home else {
        return Some(PlaceMatch::Ambiguous(namesakes));
    };
    let get_distance = |place: &Place| home.distance_to(place.site.coordinates);
    namesakes.sort_by_key(|place| get_distance(place).metres() as u64);
    if get_distance(&namesakes[0]) <= HOME_TOWN_RADIUS
        && get_distance(&namesakes[1]) > HOME_TOWN_RADIUS
    {
        let namesake_count = namesakes.len();
        return Some(PlaceMatch::NearHome {
            place: namesakes.swap_remove(0),
            namesake_count,
        });
    }
    Some(PlaceMatch::Ambiguous(namesakes))
}
