//! The climate normal records.

use chrono::{Datelike, NaiveDate};
use dropbag_values::units::{Distance, Height, Speed, Temperature};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::credit::Credit;
use super::reading::{Chance, Reading};
use crate::container::List;
use crate::places::{DistanceLimit, Site};
use crate::profile::Profile;

/// Sorted by latitude.
pub const STATIONS: List<Station> = List::named("weather.stations");
/// [`DAYS_IN_YEAR`] entries for each station in turn. An entry is `None` if the station has no data for that day.
pub const NORMAL_DAYS: List<Option<NormalDay>> = List::named("weather.normal_days");

/// Normals are stored for a leap year.
pub const DAYS_IN_YEAR: usize = 366;
pub const LEAP_YEAR: i32 = 2020;
/// How far from a station its normals apply.
pub const STATION_LIMIT: DistanceLimit = DistanceLimit {
    horizontal: Distance::from_kilometres(150.0),
    vertical: Distance::from_metres(300.0),
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Station {
    pub name: String,
    pub site: Site,
    /// Free text, because the period may be inferred.
    pub years: Option<String>,
    pub kind: StationKind,
    pub credit: Credit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StationKind {
    /// Averages of a station's measurements.
    StationNormals,
    /// Averages of a weather model's reconstruction of the past.
    Reanalysis,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NormalDay {
    pub high: Temperature,
    pub low: Temperature,
    pub dew_point: Option<Temperature>,
    pub wind: Option<Speed>,
    /// Of rain or snow at any time in the day.
    pub rain_chance: Option<Chance>,
    /// Empty, or 24 readings from midnight in local standard time.
    pub hours: Vec<Reading>,
}

impl NormalDay {
    pub fn from_extremes(high: Temperature, low: Temperature) -> Self {
        Self {
            high,
            low,
            dew_point: None,
            wind: None,
            rain_chance: None,
            hours: Vec::new(),
        }
    }
}

/// Returns the index of `date` among a station's normals.
pub fn get_day_index(date: NaiveDate) -> usize {
    let skips_leap_day = !date.leap_year() && date.month() > 2;
    date.ordinal0() as usize + usize::from(skips_leap_day)
}

/// Returns "within 150 km and 300 m of height", in the units of `profile`.
pub fn format_station_limit(profile: &Profile) -> String {
    let horizontal = profile.format_quantity(STATION_LIMIT.horizontal);
    let vertical = profile.format_quantity(Height(STATION_LIMIT.vertical));
    format!("within {horizontal} and {vertical} of height")
}
