//! The forecast records.

use std::ops::Range;

use dropbag_values::units::Distance;
use serde::{Deserialize, Serialize};

use super::credit::Credit;
use super::normal::STATION_LIMIT;
use super::reading::{Chance, Reading};
use crate::container::List;
use crate::places::{DistanceLimit, Site};

/// Sorted by latitude.
pub const FORECASTS: List<Forecast> = List::named("weather.forecasts");
pub const FORECAST_HOURS: List<ForecastHour> = List::named("weather.forecast_hours");

pub const HOUR_SECONDS: i64 = 3600;
/// A forecast is not used for a date more than this many days after today.
pub const MAX_FORECAST_DAYS: i64 = 7;
/// How far from its site a forecast applies.
pub const FORECAST_LIMIT: DistanceLimit = DistanceLimit {
    horizontal: Distance::from_kilometres(25.0),
    ..STATION_LIMIT
};

/// Consecutive forecast hours for one site. Times are Unix seconds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    pub credit: Credit,
    pub site: Site,
    /// For Open-Meteo, which gives no issue time, this is the fetch time.
    pub issued: i64,
    /// The temperatures are interpolated between forecast highs and lows.
    pub is_interpolated: bool,
    /// It was fetched only for the hours or the elevation that another forecast does not cover.
    pub is_fallback: bool,
    pub start: i64,
    /// Indexes in [`FORECAST_HOURS`].
    pub hours: Range<usize>,
}

impl Forecast {
    pub fn get_end(&self) -> i64 {
        self.start + self.hours.len() as i64 * HOUR_SECONDS
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ForecastHour {
    pub reading: Reading,
    pub rain_chance: Option<Chance>,
    /// In lower case: "partly cloudy", "chance light snow".
    pub sky: Option<String>,
}
