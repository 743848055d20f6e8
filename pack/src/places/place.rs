//! The place records.

use std::fmt;

use dropbag_values::text;
use dropbag_values::time_zone::Tz;
use serde::{Deserialize, Serialize};

use super::regions;
use super::site::Site;
use crate::container::{Blob, List};

pub const PLACES: List<Place> = List::named("places");
/// Sorted by key.
pub const PLACE_KEYS: List<PlaceKey> = List::named("places.keys");
/// A name index whose entries are the [`PLACES`].
pub const PLACE_NAMES: Blob = Blob("places.names");
/// Sorted by latitude.
pub const ZONE_SITES: List<ZoneSite> = List::named("places.zones");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    /// A state or province, by code or by name.
    pub region: Option<String>,
    /// By code or by name.
    pub country: Option<String>,
    pub site: Site,
    pub zone: Tz,
    pub origin: Origin,
}

/// Where a place is defined, in descending order of precedence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Origin {
    /// The user's own table of places, or `[home]`.
    User,
    /// A town in a gazetteer.
    Town,
    /// A geocoder result. If the query named a region, the bare name may refer to another town.
    Geocoded { has_region: bool },
    /// Any other gazetteer feature, such as a lake or a park.
    Landmark,
    /// A race's town or venue, at the race's coordinates.
    Race,
}

/// A normalized name, and the indexes in [`PLACES`] of the places that have it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlaceKey {
    pub key: String,
    pub indexes: Vec<usize>,
}

/// A site whose time zone is known, used to infer the zone of nearby coordinates.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ZoneSite {
    pub site: Site,
    pub zone: Tz,
}

impl Place {
    /// Splits a name that may include a region and a country, such as "Verona, WI".
    pub fn from_qualified_name(name: &str, site: Site, zone: Tz, origin: Origin) -> Self {
        let mut parts = name
            .splitn(3, ',')
            .map(text::clean_line)
            .filter(|part| !part.is_empty());
        Self {
            name: parts.next().unwrap_or_default(),
            region: parts.next(),
            country: parts.next(),
            site,
            zone,
            origin,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)?;
        if let Some(region) = &self.region
            && let Some(label) = regions::get_region_label(region, self.country.as_deref())
        {
            write!(formatter, ", {label}")?;
        }
        if let Some(country) = &self.country {
            write!(formatter, ", {country}")?;
        }
        Ok(())
    }
}
