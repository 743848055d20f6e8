//! Named places, and matching of names such as "Madison", "Madison, WI" or "Oslo Norway".

mod matching;
mod place;
mod regions;
mod site;

pub use matching::{find_matching_places, list_name_keys, matches_query, normalize_place_name};
pub use place::{Origin, PLACE_KEYS, PLACE_NAMES, PLACES, Place, PlaceKey, ZONE_SITES, ZoneSite};
pub use site::{DistanceLimit, Site};
