//! The locations of a seed that need a forecast, normals or coordinates.

use std::path::Path;

use chrono::{Days, NaiveDate};
use dropbag_pack::places::{DistanceLimit, Site};
use dropbag_pack::races::{Race, RaceDay};
use dropbag_pack::weather::{MAX_FORECAST_DAYS, STATION_LIMIT};
use dropbag_values::dates::DateRange;
use dropbag_values::text::normalize_key;
use dropbag_values::units::Distance;
use itertools::Itertools;

use super::settings::Settings;
use crate::build::{Build, Options};
use crate::{places, races, weather};

const FORECAST_HORIZON: Days = Days::new(MAX_FORECAST_DAYS as u64);
/// Sites within this distance of each other share one forecast.
const SHARED_FORECAST_LIMIT: DistanceLimit = DistanceLimit {
    horizontal: Distance::from_kilometres(5.0),
    vertical: Distance::from_metres(100.0),
};

/// Each list is in order of priority: home, the manifest's places, the athlete's own races, then listed races.
#[derive(Default)]
pub struct FetchTargets {
    pub forecasts: Vec<NamedSite>,
    /// Sites with no climate station nearby.
    pub normals: Vec<NamedSite>,
    /// Towns that the seed names without coordinates.
    pub towns: Vec<String>,
    /// The entries of `towns` that come from `[fetch] places`.
    pub unresolved_places: Vec<String>,
}

#[derive(Clone)]
pub struct NamedSite {
    pub name: String,
    pub site: Site,
}

impl FetchTargets {
    /// Skips invalid files and rows; the build reports them.
    pub fn collect(root: &Path, settings: &Settings, today: NaiveDate) -> Self {
        let options = Options::default();
        let mut build = Build::open(root, &options);
        let places = places::compile(&mut build);
        let race_entries = races::compile(&mut build, &places);
        let station_sites = weather::list_station_sites(&mut build);

        let mut targets = Self::default();
        if let Some(home) = &build.profile.home {
            targets.add_permanent_site(
                "home",
                Site {
                    coordinates: home.coordinates,
                    elevation: home.elevation,
                },
            );
        }
        for name in &settings.places {
            match places.locate(name) {
                Some(place) => targets.add_permanent_site(name, place.site),
                None => targets.unresolved_places.push(name.clone()),
            }
        }
        targets.towns = targets.unresolved_places.clone();

        let mut races = race_entries.iter().map(|entry| &entry.race).collect_vec();
        races.sort_by_cached_key(|race| {
            (
                race.origin,
                get_next_date(race, today).unwrap_or(NaiveDate::MAX),
            )
        });
        for race in races {
            targets.add_race(race, today);
        }

        Self {
            forecasts: remove_covered_sites(targets.forecasts, Vec::new(), SHARED_FORECAST_LIMIT),
            normals: remove_covered_sites(targets.normals, station_sites, STATION_LIMIT),
            towns: targets
                .towns
                .into_iter()
                .unique_by(|town| normalize_key(town))
                .collect(),
            unresolved_places: targets.unresolved_places,
        }
    }

    fn add_permanent_site(&mut self, name: &str, site: Site) {
        let named_site = NamedSite {
            name: name.to_owned(),
            site,
        };
        self.forecasts.push(named_site.clone());
        self.normals.push(named_site);
    }

    fn add_race(&mut self, race: &Race, today: NaiveDate) {
        let Some(site) = race.get_site() else {
            self.towns.extend(race.town.clone());
            return;
        };
        let named_site = NamedSite {
            name: race.name.clone(),
            site,
        };
        let forecast_range = DateRange {
            start: today,
            end: today + FORECAST_HORIZON,
        };
        if race
            .calendar
            .iter_days(forecast_range)
            .any(|day| !matches!(day, RaceDay::InMonth(_)))
        {
            self.forecasts.push(named_site.clone());
        }
        if race.calendar.find_next_day(today).is_some() {
            self.normals.push(named_site);
        }
    }
}

fn get_next_date(race: &Race, today: NaiveDate) -> Option<NaiveDate> {
    Some(race.calendar.find_next_day(today)?.get_span()?.start)
}

/// Returns the `candidates` that are beyond `limit` from `covered_sites` and from every earlier candidate that is kept.
fn remove_covered_sites(
    candidates: Vec<NamedSite>,
    mut covered_sites: Vec<Site>,
    limit: DistanceLimit,
) -> Vec<NamedSite> {
    covered_sites.sort_by(|left, right| {
        left.coordinates
            .latitude()
            .total_cmp(&right.coordinates.latitude())
    });
    let mut uncovered_sites = Vec::new();
    for candidate in candidates {
        if limit
            .filter_sorted(&covered_sites, candidate.site, Site::clone)
            .next()
            .is_some()
        {
            continue;
        }
        covered_sites.insert(
            find_latitude_index(&covered_sites, candidate.site.get_latitude()),
            candidate.site,
        );
        uncovered_sites.push(candidate);
    }
    uncovered_sites
}

fn find_latitude_index(sorted_sites: &[Site], latitude: f64) -> usize {
    sorted_sites.partition_point(|site| site.coordinates.latitude() < latitude)
}
