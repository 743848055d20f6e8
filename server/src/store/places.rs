//! The store's view of places.

use dropbag_pack::name_index::NameIndex;
use dropbag_pack::places::{
    DistanceLimit, PLACE_KEYS, PLACE_NAMES, PLACES, Place, PlaceKey, Site, ZONE_SITES, ZoneSite,
};
use dropbag_pack::{Pack, PackError, Records};
use dropbag_values::time_zone::Tz;
use serde::de::DeserializeOwned;

use super::view::Open;

pub struct Places {
    places: Records<Place>,
    keys: Records<PlaceKey>,
    zone_sites: Records<ZoneSite>,
    /// Its entries are indexes for [`Self::get_place`].
    pub name_index: NameIndex,
}

/// A record near a site.
pub struct Nearby<T> {
    pub index: usize,
    pub record: T,
}

impl Open for Places {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(Self {
            places: pack.open_list(PLACES)?,
            keys: pack.open_list(PLACE_KEYS)?,
            zone_sites: pack.open_list(ZONE_SITES)?,
            name_index: NameIndex::open(&pack.open_blob(PLACE_NAMES))?,
        })
    }
}

impl Places {
    pub fn get_place(&self, index: usize) -> Result<Place, PackError> {
        self.places.get(index)
    }

    /// Returns the places indexed under the normalized name `key`.
    pub fn list_by_key(&self, key: &str) -> Result<Vec<Place>, PackError> {
        let position = self
            .keys
            .partition_point(|entry| entry.key.as_str() < key)?;
        if position == self.keys.len() {
            return Ok(Vec::new());
        }
        let entry = self.keys.get(position)?;
        if entry.key != key {
            return Ok(Vec::new());
        }
        entry
            .indexes
            .into_iter()
            .map(|index| self.get_place(index))
            .collect()
    }

    /// Returns the time zone of the nearest known site within `limit` of `site`.
    pub fn find_zone_near(
        &self,
        site: Site,
        limit: DistanceLimit,
    ) -> Result<Option<Tz>, PackError> {
        let nearby = list_nearby(&self.zone_sites, site, limit, |zone_site| zone_site.site)?;
        Ok(nearby.first().map(|nearest| nearest.record.zone))
    }
}

/// Returns the records within `limit` of `centre`, nearest first. `records` must be sorted by latitude.
pub fn list_nearby<T: DeserializeOwned>(
    records: &Records<T>,
    centre: Site,
    limit: DistanceLimit,
    get_site: fn(&T) -> Site,
) -> Result<Vec<Nearby<T>>, PackError> {
    let latitudes = limit.get_latitude_range(centre);
    let start =
        records.partition_point(|record| get_site(record).get_latitude() < *latitudes.start())?;
    let mut nearby = Vec::new();
    for index in start..records.len() {
        let record = records.get(index)?;
        let site = get_site(&record);
        if site.get_latitude() > *latitudes.end() {
            break;
        }
        if limit.contains(site, centre) {
            nearby.push(Nearby { index, record });
        }
    }
    nearby.sort_by_key(|item| get_site(&item.record).get_distance_to(centre).metres() as u64);
    Ok(nearby)
}
