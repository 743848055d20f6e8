//! Selects the forecast for a site and a time window.

use std::cmp::Reverse;

use chrono::{DateTime, FixedOffset, TimeDelta};
use dropbag_pack::PackError;
use dropbag_pack::places::Site;
use dropbag_pack::weather::{Credit, Forecast, MAX_FORECAST_DAYS};
use dropbag_values::time_zone::Tz;

use super::summary::{TimedReading, WeatherSummary, update_max};
use crate::store::weather::Weather;

pub const MAX_FORECAST_AGE: TimeDelta = TimeDelta::hours(48);
/// The issuer's clock may be ahead of the local one.
const MAX_CLOCK_SKEW: TimeDelta = TimeDelta::hours(1);
/// Forecasts whose distances from the site fall in one bucket of this size count as equally near.
const DISTANCE_BUCKET_KILOMETRES: f64 = 5.0;

/// The part of a forecast that covers a time window.
#[derive(Debug, Clone)]
pub struct WindowForecast {
    pub summary: WeatherSummary,
    /// Distinct descriptions, in order of time.
    pub sky: Vec<String>,
    /// The temperatures are interpolated between forecast highs and lows.
    pub is_interpolated: bool,
    /// The end of the forecast, if it is before the end of the window.
    pub covers_until: Option<DateTime<FixedOffset>>,
    pub issued: DateTime<FixedOffset>,
    pub age: TimeDelta,
    pub credit: Credit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MissingForecastReason {
    Past,
    BeyondHorizon,
    SiteNotCovered,
    Stale { age: TimeDelta },
    HourNotCovered,
}

pub enum ForecastLookup {
    Found(Box<WindowForecast>),
    Missing(MissingForecastReason),
}

/// Preference among forecasts. Fields compare lexicographically, and the least is best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ForecastRank {
    is_interpolated: bool,
    is_partial: bool,
    is_fallback: bool,
    distance_bucket: u32,
    issued: Reverse<i64>,
}

/// Returns the best fresh forecast that covers the first of `times`.
pub fn find_forecast(
    weather: &Weather,
    site: Site,
    times: &[DateTime<Tz>],
    now: DateTime<Tz>,
) -> Result<ForecastLookup, PackError> {
    let (Some(&start), Some(&end)) = (times.first(), times.last()) else {
        return Ok(ForecastLookup::Missing(
            MissingForecastReason::HourNotCovered,
        ));
    };
    let horizon_days = (start.date_naive() - now.date_naive()).num_days();
    if horizon_days < 0 && end < now {
        return Ok(ForecastLookup::Missing(MissingForecastReason::Past));
    }
    if horizon_days > MAX_FORECAST_DAYS {
        return Ok(ForecastLookup::Missing(
            MissingForecastReason::BeyondHorizon,
        ));
    }

    let mut forecasts = weather.list_forecasts(site)?;
    forecasts.retain(|forecast| get_age(forecast, now) >= -MAX_CLOCK_SKEW);
    let Some(min_age) = forecasts
        .iter()
        .map(|forecast| get_age(forecast, now))
        .min()
    else {
        return Ok(ForecastLookup::Missing(
            MissingForecastReason::SiteNotCovered,
        ));
    };
    if min_age > MAX_FORECAST_AGE {
        return Ok(ForecastLookup::Missing(MissingForecastReason::Stale {
            age: min_age,
        }));
    }

    forecasts.retain(|forecast| get_age(forecast, now) <= MAX_FORECAST_AGE);
    forecasts.sort_by_key(|forecast| rank_forecast(forecast, site, end));
    for forecast in &forecasts {
        if let Some(found) = extract_window(weather, forecast, times, now)? {
            return Ok(ForecastLookup::Found(Box::new(found)));
        }
    }
    Ok(ForecastLookup::Missing(
        MissingForecastReason::HourNotCovered,
    ))
}

fn get_age(forecast: &Forecast, now: DateTime<Tz>) -> TimeDelta {
    TimeDelta::seconds(now.timestamp() - forecast.issued)
}

fn rank_forecast(forecast: &Forecast, site: Site, window_end: DateTime<Tz>) -> ForecastRank {
    ForecastRank {
        is_interpolated: forecast.is_interpolated,
        is_partial: forecast.get_end() <= window_end.timestamp(),
        is_fallback: forecast.is_fallback,
        distance_bucket: (forecast.site.get_distance_to(site).kilometres()
            / DISTANCE_BUCKET_KILOMETRES) as u32,
        issued: Reverse(forecast.issued),
    }
}

/// Returns `None` if `forecast` does not cover the first of `times`.
fn extract_window(
    weather: &Weather,
    forecast: &Forecast,
    times: &[DateTime<Tz>],
    now: DateTime<Tz>,
) -> Result<Option<WindowForecast>, PackError> {
    let mut readings = Vec::with_capacity(times.len());
    let mut rain_chance = None;
    let mut sky = Vec::new();
    for time in times {
        let Some(hour) = weather.get_forecast_hour(forecast, time.timestamp())? else {
            break;
        };
        readings.push(TimedReading {
            time: time.fixed_offset(),
            reading: hour.reading,
        });
        update_max(&mut rain_chance, hour.rain_chance);
        if let Some(description) = hour.sky
            && !sky.contains(&description)
        {
            sky.push(description);
        }
    }
    let is_partial = readings.len() < times.len();
    let (Some(&start), Some(summary)) = (
        times.first(),
        WeatherSummary::from_readings(readings, rain_chance),
    ) else {
        return Ok(None);
    };
    let to_local_time =
        |timestamp: i64| (start + TimeDelta::seconds(timestamp - start.timestamp())).fixed_offset();
    Ok(Some(WindowForecast {
        summary,
        sky,
        is_interpolated: forecast.is_interpolated,
        covers_until: is_partial.then_some(to_local_time(forecast.get_end())),
        issued: to_local_time(forecast.issued),
        age: get_age(forecast, now).max(TimeDelta::zero()),
        credit: forecast.credit.clone(),
    }))
}
