//! The places of a seed, indexed by name.

use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;

use dropbag_pack::PackWriter;
use dropbag_pack::name_index::{NameEntry, build_name_index};
use dropbag_pack::places::{
    Origin, PLACE_KEYS, PLACE_NAMES, PLACES, Place, PlaceKey, Site, ZONE_SITES, ZoneSite,
    find_matching_places, list_name_keys, normalize_place_name,
};
use dropbag_pack::profile::Profile;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Distance;
use itertools::Itertools;

/// Two places with the same name, region and origin within this distance are duplicates.
const DUPLICATE_RADIUS: Distance = Distance::from_kilometres(10.0);
/// Races lie all around their town, so one place stands for its namesakes within this distance.
const RACE_TOWN_RADIUS: Distance = Distance::from_kilometres(50.0);
/// Bounds the search for duplicates. A name that so many places share is ambiguous in any case.
const MAX_NAMESAKES: usize = 100;
const ZONE_CELLS_PER_DEGREE: f64 = 4.0;

#[derive(Default)]
pub struct Places {
    places: Vec<Place>,
    /// Maps a normalized name to indexes in `places`.
    indexes_by_key: BTreeMap<String, Vec<usize>>,
    zone_sites: Vec<ZoneSite>,
}

/// The site of a race, with the names of its town and venue.
pub struct RaceSite<'a> {
    pub place_names: Vec<&'a str>,
    pub site: Site,
    pub zone: Tz,
}

impl Places {
    /// Returns the place that `town`, such as "Verona" or "Verona, WI", names, if there is exactly one.
    pub fn locate(&self, town: &str) -> Option<Place> {
        let Ok(matches) = find_matching_places::<Infallible>(town, |key| {
            Ok(self.iter_namesakes(key).cloned().collect())
        });
        let place = matches.into_iter().exactly_one().ok()?;
        let is_bare_name = normalize_place_name(town) == normalize_place_name(&place.name);
        if is_bare_name && place.origin == (Origin::Geocoded { has_region: true }) {
            return None;
        }
        Some(place)
    }

    /// Adds the names of `race_sites`, and writes all places to `pack`.
    pub fn finish<'a>(
        mut self,
        pack: &mut PackWriter,
        race_sites: impl IntoIterator<Item = RaceSite<'a>>,
    ) {
        for RaceSite {
            place_names,
            site,
            zone,
        } in race_sites
        {
            for name in place_names {
                self.add_race_place(Place::from_qualified_name(name, site, zone, Origin::Race));
            }
            self.zone_sites.push(ZoneSite { site, zone });
        }
        if !self.places.is_empty() {
            pack.put_blob(
                PLACE_NAMES,
                build_name_index(self.places.iter().map(create_name_entry)),
            );
        }
        pack.put_list(PLACES, &self.places);
        pack.put_list(
            PLACE_KEYS,
            self.indexes_by_key
                .into_iter()
                .map(|(key, indexes)| PlaceKey { key, indexes }),
        );
        pack.put_list(ZONE_SITES, downsample_zone_sites(self.zone_sites));
    }

    pub(super) fn count_places(&self) -> usize {
        self.places.len()
    }

    pub(super) fn add_place(&mut self, place: Place) {
        let is_duplicate = self
            .iter_namesakes(&normalize_place_name(&place.name))
            .rev()
            .take(MAX_NAMESAKES)
            .any(|other| {
                other.origin == place.origin
                    && other.region == place.region
                    && other.site.get_distance_to(place.site) <= DUPLICATE_RADIUS
            });
        if !is_duplicate {
            self.zone_sites.push(ZoneSite {
                site: place.site,
                zone: place.zone,
            });
            self.insert_place(place);
        }
    }

    pub(super) fn add_home(&mut self, profile: &Profile) {
        let Some(home) = &profile.home else {
            return;
        };
        let site = Site {
            coordinates: home.coordinates,
            elevation: home.elevation,
        };
        // The first site of each cell survives downsampling.
        self.zone_sites.insert(
            0,
            ZoneSite {
                site,
                zone: profile.zone,
            },
        );
        if let Some(name) = &home.name {
            self.add_place(Place::from_qualified_name(
                name,
                site,
                profile.zone,
                Origin::User,
            ));
        }
    }

    fn add_race_place(&mut self, place: Place) {
        for (index, other) in self
            .iter_namesakes(&normalize_place_name(&place.name))
            .enumerate()
        {
            if index + 1 >= MAX_NAMESAKES
                || other.site.get_distance_to(place.site) <= RACE_TOWN_RADIUS
            {
                return;
            }
        }
        self.insert_place(place);
    }

    fn insert_place(&mut self, place: Place) {
        for key in list_name_keys(&place.name) {
            self.indexes_by_key
                .entry(key)
                .or_default()
                .push(self.places.len());
        }
        self.places.push(place);
    }

    fn iter_namesakes(&self, key: &str) -> impl DoubleEndedIterator<Item = &Place> + use<'_> {
        let indexes = self.indexes_by_key.get(key).map_or_default(Vec::as_slice);
        indexes.iter().map(|&index| &self.places[index])
    }
}

fn create_name_entry(place: &Place) -> NameEntry {
    NameEntry {
        names: vec![place.name.clone()],
        hints: place.region.iter().chain(&place.country).cloned().collect(),
    }
}

/// Keeps one site per zone in each cell of a grid, and sorts them by latitude.
fn downsample_zone_sites(mut zone_sites: Vec<ZoneSite>) -> Vec<ZoneSite> {
    let mut seen_cells = HashSet::new();
    zone_sites.retain(|ZoneSite { site, zone }| {
        let row = (site.coordinates.latitude() * ZONE_CELLS_PER_DEGREE).floor() as i32;
        let column = (site.coordinates.longitude() * ZONE_CELLS_PER_DEGREE).floor() as i32;
        seen_cells.insert((row, column, *zone))
    });
    zone_sites.sort_by(|first, second| {
        first
            .site
            .get_latitude()
            .total_cmp(&second.site.get_latitude())
    });
    zone_sites
}
