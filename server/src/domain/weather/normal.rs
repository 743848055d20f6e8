//! Climate normals from the nearest station that has data for the requested days.

use chrono::{DateTime, NaiveDate};
use dropbag_pack::PackError;
use dropbag_pack::places::Site;
use dropbag_pack::weather::{NormalDay, Station};
use dropbag_values::dates::DateRange;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Distance, Temperature};

use super::daylight::Daylight;
use super::diurnal::get_normal_reading;
use super::summary::{TimedReading, WeatherSummary, compute_mean_temperature};
use crate::store::weather::Weather;

#[derive(Debug, Clone)]
pub struct Normal {
    /// Of the whole day.
    pub high: Temperature,
    pub low: Temperature,
    /// `None` for a whole month.
    pub summary: Option<WeatherSummary>,
    /// The summary comes from hourly normals, and is not estimated from the high and low.
    pub has_hourly_normals: bool,
    pub station: Station,
    pub station_distance: Distance,
}

impl Normal {
    /// Rounds to 100 m, because stations' positions are not more exact.
    pub fn get_rounded_station_distance(&self) -> Distance {
        Distance::from_kilometres((self.station_distance.kilometres() * 10.0).round() / 10.0)
    }
}

struct StationDays {
    station: Station,
    days: Vec<NormalDay>,
}

/// Returns the normal over `times`, which are in ascending order.
pub fn find_normal(
    weather: &Weather,
    site: Site,
    times: &[DateTime<Tz>],
) -> Result<Option<Normal>, PackError> {
    let (Some(start), Some(end)) = (times.first(), times.last()) else {
        return Ok(None);
    };
    let dates = DateRange {
        start: start.date_naive(),
        end: end.date_naive(),
    };
    let Some(StationDays { station, days }) = find_station(weather, site, dates)? else {
        return Ok(None);
    };
    let Some(first_day) = days.first() else {
        return Ok(None);
    };
    let mut readings = Vec::with_capacity(times.len());
    for (date, day) in dates.iter_days().zip(&days) {
        let daylight = Daylight::from_date(date, site.coordinates, start.timezone());
        for &time in times.iter().filter(|time| time.date_naive() == date) {
            readings.push(TimedReading {
                time: time.fixed_offset(),
                reading: get_normal_reading(day, daylight, time),
            });
        }
    }
    Ok(Some(Normal {
        high: first_day.high,
        low: first_day.low,
        summary: WeatherSummary::from_readings(readings, first_day.rain_chance),
        has_hourly_normals: !first_day.hours.is_empty(),
        station_distance: station.site.get_distance_to(site),
        station,
    }))
}

/// Returns the mean high and low of the month that contains `date`.
pub fn find_monthly_normal(
    weather: &Weather,
    site: Site,
    date: NaiveDate,
) -> Result<Option<Normal>, PackError> {
    let Some(StationDays { station, days }) =
        find_station(weather, site, DateRange::from_month_of(date))?
    else {
        return Ok(None);
    };
    let high = compute_mean_temperature(days.iter().map(|day| day.high));
    let low = compute_mean_temperature(days.iter().map(|day| day.low));
    let (Some(high), Some(low)) = (high, low) else {
        return Ok(None);
    };
    Ok(Some(Normal {
        high,
        low,
        summary: None,
        has_hourly_normals: false,
        station_distance: station.site.get_distance_to(site),
        station,
    }))
}

/// Returns the nearest station that has data for every day of `dates`.
fn find_station(
    weather: &Weather,
    site: Site,
    dates: DateRange,
) -> Result<Option<StationDays>, PackError> {
    for nearby in weather.list_stations(site)? {
        let mut days = Vec::new();
        for date in dates.iter_days() {
            days.extend(weather.get_normal_day(nearby.index, date)?);
        }
        if days.len() as i64 == dates.day_count() {
            return Ok(Some(StationDays {
                station: nearby.record,
                days,
            }));
        }
    }
    Ok(None)
}
