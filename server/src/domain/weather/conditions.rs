//! Combines supplied conditions, a forecast and climate normals for one site and time window.

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta};
use dropbag_pack::PackError;
use dropbag_pack::places::Site;
use dropbag_pack::races::RaceDay;
use dropbag_pack::weather::Credit;
use dropbag_values::dates::resolve_local_time;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Elapsed;

use super::daylight::Daylight;
use super::forecast::{ForecastLookup, MissingForecastReason, WindowForecast, find_forecast};
use super::normal::{Normal, find_monthly_normal, find_normal};
use super::summary::WeatherSummary;
use crate::domain::races::edition::Edition;
use crate::store::weather::Weather;

/// A longer window is truncated, which bounds the size of a response.
pub const MAX_WINDOW_HOURS: f64 = 40.0;
/// Assumed for a race with no start time.
pub const DEFAULT_START_TIME: NaiveTime =
    NaiveTime::from_hms_opt(8, 0, 0).expect("08:00 is a valid time");

#[derive(Debug, Clone, Copy)]
pub enum TimeWindow {
    /// `start` is in the site's time zone. A zero `duration` is one instant.
    Hours {
        start: DateTime<Tz>,
        duration: Elapsed,
    },
    /// An unknown day of the month that contains this date.
    Month(NaiveDate),
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Conditions {
    /// `None` for a race with no coordinates.
    pub site: Option<Site>,
    pub window: TimeWindow,
    pub supplied: Option<WeatherSummary>,
    pub forecast: Option<WindowForecast>,
    /// Set if a forecast was looked up and none applies.
    pub missing_forecast_reason: Option<MissingForecastReason>,
    pub normal: Option<Normal>,
    /// On the day of the start.
    pub daylight: Option<Daylight>,
}

/// The most reliable source that [`Conditions`] has.
#[derive(Debug, Clone, Copy)]
pub enum WeatherSource<'a> {
    Supplied(&'a WeatherSummary),
    Forecast(&'a WindowForecast),
    Normal(&'a Normal),
    None,
}

impl TimeWindow {
    pub fn from_race(edition: &Edition, duration: Elapsed) -> Self {
        match edition.day {
            RaceDay::Exact(date) | RaceDay::Estimated(date) => {
                let start_time = edition.race.start_time.unwrap_or(DEFAULT_START_TIME);
                let start = resolve_local_time(&edition.race.zone, date.and_time(start_time));
                Self::Hours { start, duration }
            }
            RaceDay::InMonth(month) => Self::Month(month.start),
            RaceDay::Unknown => Self::Unknown,
        }
    }
}

impl Conditions {
    pub fn get_primary_source(&self) -> WeatherSource<'_> {
        match (&self.supplied, &self.forecast, &self.normal) {
            (Some(supplied), _, _) => WeatherSource::Supplied(supplied),
            (None, Some(forecast), _) => WeatherSource::Forecast(forecast),
            (None, None, Some(normal)) => WeatherSource::Normal(normal),
            (None, None, None) => WeatherSource::None,
        }
    }

    /// Returns the primary source's summary. A monthly normal has none.
    pub fn get_summary(&self) -> Option<&WeatherSummary> {
        match self.get_primary_source() {
            WeatherSource::Supplied(summary) => Some(summary),
            WeatherSource::Forecast(forecast) => Some(&forecast.summary),
            WeatherSource::Normal(normal) => normal.summary.as_ref(),
            WeatherSource::None => None,
        }
    }

    /// Returns the primary source's credit.
    pub fn get_credit(&self) -> Option<&Credit> {
        match self.get_primary_source() {
            WeatherSource::Forecast(forecast) => Some(&forecast.credit),
            WeatherSource::Normal(normal) => Some(&normal.station.credit),
            WeatherSource::Supplied(_) | WeatherSource::None => None,
        }
    }
}

pub fn find_conditions(
    weather: &Weather,
    site: Option<Site>,
    window: TimeWindow,
    supplied: Option<WeatherSummary>,
    now: DateTime<Tz>,
) -> Result<Conditions, PackError> {
    let mut conditions = Conditions {
        site,
        window,
        supplied,
        forecast: None,
        missing_forecast_reason: None,
        normal: None,
        daylight: None,
    };
    let Some(site) = site else {
        return Ok(conditions);
    };
    match window {
        TimeWindow::Unknown => {}
        TimeWindow::Month(date) => conditions.normal = find_monthly_normal(weather, site, date)?,
        TimeWindow::Hours { start, duration } => {
            let times = list_sample_times(start, duration);
            conditions.normal = find_normal(weather, site, &times)?;
            conditions.daylight = Some(Daylight::from_date(
                start.date_naive(),
                site.coordinates,
                start.timezone(),
            ));
            match find_forecast(weather, site, &times, now)? {
                ForecastLookup::Found(forecast) => conditions.forecast = Some(*forecast),
                ForecastLookup::Missing(reason) => {
                    conditions.missing_forecast_reason = Some(reason)
                }
            }
        }
    }
    Ok(conditions)
}

/// Returns `start`, each whole hour after it, and the end of the window, to the minute.
fn list_sample_times(start: DateTime<Tz>, duration: Elapsed) -> Vec<DateTime<Tz>> {
    let total_minutes = (duration.hours().clamp(0.0, MAX_WINDOW_HOURS) * 60.0).round() as i64;
    let offsets = (0..total_minutes).step_by(60).chain([total_minutes]);
    offsets
        .map(|minutes| start + TimeDelta::minutes(minutes))
        .collect()
}
