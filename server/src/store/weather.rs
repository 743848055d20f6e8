//! The store's view of climate normals and forecasts.

use chrono::NaiveDate;
use dropbag_pack::places::Site;
use dropbag_pack::weather::{
    DAYS_IN_YEAR, FORECAST_HOURS, FORECAST_LIMIT, FORECASTS, Forecast, ForecastHour, HOUR_SECONDS,
    NORMAL_DAYS, NormalDay, STATION_LIMIT, STATIONS, Station, get_day_index,
};
use dropbag_pack::{Pack, PackError, Records};

use super::places::{Nearby, list_nearby};
use super::view::Open;

pub struct Weather {
    stations: Records<Station>,
    normal_days: Records<Option<NormalDay>>,
    forecasts: Records<Forecast>,
    forecast_hours: Records<ForecastHour>,
}

impl Open for Weather {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(Self {
            stations: pack.open_list(STATIONS)?,
            normal_days: pack.open_list(NORMAL_DAYS)?,
            forecasts: pack.open_list(FORECASTS)?,
            forecast_hours: pack.open_list(FORECAST_HOURS)?,
        })
    }
}

impl Weather {
    /// Returns the stations that apply to `site`, nearest first.
    pub fn list_stations(&self, site: Site) -> Result<Vec<Nearby<Station>>, PackError> {
        list_nearby(&self.stations, site, STATION_LIMIT, |station| station.site)
    }

    pub fn get_normal_day(
        &self,
        station_index: usize,
        date: NaiveDate,
    ) -> Result<Option<NormalDay>, PackError> {
        self.normal_days
            .get(station_index * DAYS_IN_YEAR + get_day_index(date))
    }

    /// Returns the forecasts that apply to `site`, nearest first.
    pub fn list_forecasts(&self, site: Site) -> Result<Vec<Forecast>, PackError> {
        let nearby = list_nearby(&self.forecasts, site, FORECAST_LIMIT, |forecast| {
            forecast.site
        })?;
        Ok(nearby.into_iter().map(|forecast| forecast.record).collect())
    }

    /// Returns the hour of `forecast` that contains the Unix time `timestamp`.
    pub fn get_forecast_hour(
        &self,
        forecast: &Forecast,
        timestamp: i64,
    ) -> Result<Option<ForecastHour>, PackError> {
        if !(forecast.start..forecast.get_end()).contains(&timestamp) {
            return Ok(None);
        }
        let offset = (timestamp - forecast.start) / HOUR_SECONDS;
        self.forecast_hours
            .get(forecast.hours.start + offset as usize)
            .map(Some)
    }
}
