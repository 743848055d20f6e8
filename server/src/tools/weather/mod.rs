//! `race_weather` and `get_weather`.

pub mod advisory;
mod conditions;
mod description;
mod get_weather;
mod race_weather;
pub mod supplied_arguments;
mod time_arguments;

use dropbag_pack::PackError;
use dropbag_pack::races::RACES;
use dropbag_pack::weather::{FORECASTS, STATIONS};

use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::Catalog;

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    if store.pack.has_section(RACES.0) {
        let description = "Weather over a race's own hours. A forecast only if a fresh one covers the start, else \
                           climate normals; primary_signal says which.";
        catalog.tools.push(
            Tool::new("race_weather", description, race_weather::race_weather)
                .with_positional("race"),
        );
    }
    if store.pack.has_section(STATIONS.0) || store.pack.has_section(FORECASTS.0) {
        let description = "Weather at a place and time: a saved forecast, else climate normals. outdoor_suitable \
                           comes with a forecast only.";
        catalog.tools.push(
            Tool::new("get_weather", description, get_weather::get_weather)
                .with_positional("place"),
        );
    }
    Ok(())
}
