//! Runs each subject's compiler in dependency order.

use std::path::Path;

use crate::build::{Build, Compiled, Options};
use crate::places::RaceSite;
use crate::races::RaceEntry;
use crate::weather::RaceLocation;
use crate::{
    activities, athlete, books, fetched, places, plan, races, rides, tables, weather, wellness,
};

/// Compiles the seed in the directory `seed`, and reports everything that is wrong with it.
pub fn compile(seed: &Path, options: &Options) -> Compiled {
    let mut build = Build::open(seed, options);
    let places = places::compile(&mut build);
    let races = races::compile(&mut build, &places);
    weather::compile(&mut build, races.iter().filter_map(get_race_location));
    rides::compile(&mut build, &places);
    athlete::compile(&mut build);
    plan::compile(&mut build, races.iter().map(|entry| &entry.race).collect());
    let wellness_samples = activities::compile(&mut build);
    wellness::compile(&mut build, wellness_samples);
    tables::compile(&mut build);
    books::compile(&mut build);
    fetched::compile(&mut build);
    places.finish(&mut build.pack, races.iter().filter_map(get_race_site));
    build.finish()
}

fn get_race_location(entry: &RaceEntry) -> Option<RaceLocation<'_>> {
    Some(RaceLocation {
        name: &entry.race.name,
        site: entry.race.get_site()?,
        file: &entry.file,
        line: entry.line,
    })
}

fn get_race_site(RaceEntry { race, .. }: &RaceEntry) -> Option<RaceSite<'_>> {
    Some(RaceSite {
        site: race.get_site()?,
        zone: race.zone,
        place_names: race
            .town
            .iter()
            .chain(&race.venue)
            .map(String::as_str)
            .collect(),
    })
}
