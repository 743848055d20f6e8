//! Climate normals and forecasts.

mod credit;
mod forecast;
pub mod humidity;
mod normal;
mod reading;

pub use credit::Credit;
pub use forecast::{
    FORECAST_HOURS, FORECAST_LIMIT, FORECASTS, Forecast, ForecastHour, HOUR_SECONDS,
    MAX_FORECAST_DAYS,
};
pub use normal::{
    DAYS_IN_YEAR, LEAP_YEAR, NORMAL_DAYS, NormalDay, STATION_LIMIT, STATIONS, Station, StationKind,
    format_station_limit, get_day_index,
};
pub use reading::{Chance, Reading, convert_wind_speed, interpolate_temperature, parse_wind_speed};
