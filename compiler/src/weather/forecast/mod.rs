//! Reads saved forecasts. They soon expire, so an invalid one is a warning and never fails a build.

mod files;
mod nws;
mod open_meteo;
mod periods;
mod saved;

pub use files::{ForecastCoverage, check_forecast, compile};
