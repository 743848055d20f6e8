//! The compiler's interface to `dropbag fetch`: its settings, its targets, and the readers that validate a response.

mod fetch_times;
pub(crate) mod settings;
mod targets;

pub use fetch_times::{FETCHED_DIRECTORY, STAMP_PREFIX};
pub use settings::{
    CALENDAR_VARIABLE, INTERVALS_VARIABLE, RUNSIGNUP_SECRET_VARIABLE, RUNSIGNUP_TOKEN_VARIABLE,
    Settings,
};
pub use targets::{FetchTargets, NamedSite};

pub use crate::activities::count_fetched_activities;
use crate::build::Build;
pub use crate::places::parse_geocoder_results;
pub use crate::plan::ics::{count_calendar_events, merge_calendar_feed, unfold_calendar};
pub use crate::races::count_races;
pub use crate::weather::{ForecastCoverage, check_climate, check_forecast};
pub use crate::wellness::count_fetched_readings;

pub(crate) fn compile(build: &mut Build) {
    let settings = Settings::read(build);
    fetch_times::record_fetch_times(build, &settings.list_daily_directories());
}
