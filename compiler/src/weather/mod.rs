//! Compiles climate normals and forecasts.

mod climate;
mod coverage;
mod forecast;
mod open_meteo;
mod temperature;
#[cfg(test)]
mod tests;

pub use climate::{check_climate, list_station_sites};
pub use coverage::RaceLocation;
pub use forecast::{ForecastCoverage, check_forecast};

use crate::build::Build;

/// Warns of each of `races` that has no climate station nearby.
pub fn compile<'a>(build: &mut Build, races: impl IntoIterator<Item = RaceLocation<'a>>) {
    let station_sites = climate::compile(build);
    forecast::compile(build);
    coverage::report_uncovered_races(build, races, &station_sites);
}
