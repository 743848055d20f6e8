//! The tools and the resource for races, and the `race` argument of other tools.

pub mod argument;
mod find_races;
mod get_race;
pub mod next_race;
mod own_races;
pub mod summary;
mod window;

use dropbag_pack::PackError;
use dropbag_pack::races::RACES;

use self::argument::{complete_race_argument, resolve_race_argument};
use self::get_race::RaceDetails;
use crate::store::Store;
use crate::tool::catalog::{Catalog, Resource};
use crate::tool::{Tool, to_json};

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    let has_races = store.pack.has_section(RACES.0);
    if has_races || !store.open_athlete()?.results.is_empty() {
        catalog.tools.push(Tool::new(
            "find_races",
            "List races by date, from today on, or the athlete's goals and results. Filters by name, sport, distance and radius.",
            find_races::find_races,
        ));
    }
    if !has_races {
        return Ok(());
    }
    let description =
        "One race's date, distances and place, found by name. Gives candidates if several fit.";
    catalog
        .tools
        .push(Tool::new("get_race", description, get_race::get_race).with_positional("race"));
    catalog.resources.push(Resource {
        uri: "dropbag://races/{race}",
        name: "race",
        description: "A race, by id or name.",
        mime_type: "application/json",
        read: |context, values| match resolve_race_argument(context, &values.concat())?.edition {
            Some(edition) => to_json(&RaceDetails::new(context, &edition)).map(Some),
            None => Ok(None),
        },
        completers: &[("race", complete_race_argument)],
    });
    Ok(())
}
