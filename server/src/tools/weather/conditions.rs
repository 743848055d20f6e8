//! The fields that `race_weather` and `get_weather` share.

use chrono::{DateTime, FixedOffset};
use dropbag_pack::PackError;
use dropbag_pack::weather::{Chance, StationKind};
use dropbag_values::units::{Distance, Formatted, Height, Speed, Temperature};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::advisory::format_advisory;
use crate::context::Context;
use crate::domain::weather::conditions::{Conditions, WeatherSource};
use crate::domain::weather::daylight::Daylight;
use crate::domain::weather::forecast::WindowForecast;
use crate::domain::weather::normal::Normal;
use crate::domain::weather::summary::WeatherSummary;
use crate::tool::audience::Audience;

const INTERPOLATED_FORECAST_NOTE: &str = "This forecast has no hours: temperatures are estimated from its highs and \
                                          lows, and the rest is for the day or night.";

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ConditionsResponse {
    primary_signal: PrimarySignal,
    supplied: Option<SummaryResponse>,
    forecast: Option<ForecastResponse>,
    climate_normal: Option<NormalResponse>,
    /// On the day of the start.
    #[serde(flatten)]
    daylight: Option<DaylightResponse>,
    advisory: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum PrimarySignal {
    Supplied,
    Forecast,
    ClimateNormal,
    None,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct SummaryResponse {
    /// At the start.
    temperature: Formatted<Temperature>,
    coolest: Formatted<Temperature>,
    warmest: Formatted<Temperature>,
    /// At its highest, as are wind, rain_chance and heat_index.
    dew_point: Option<Formatted<Temperature>>,
    wind: Option<Formatted<Speed>>,
    /// Of rain or snow.
    rain_chance: Option<Formatted<Chance>>,
    heat_index: Option<Formatted<Temperature>>,
    /// At its lowest.
    wind_chill: Option<Formatted<Temperature>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hourly: Vec<HourResponse>,
}

#[derive(Serialize, JsonSchema)]
struct HourResponse {
    time: DateTime<FixedOffset>,
    temperature: Formatted<Temperature>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct ForecastResponse {
    #[serde(flatten)]
    summary: SummaryResponse,
    /// In order of time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sky: Vec<String>,
    /// Present if the forecast gives no hours of its own.
    estimated: Option<&'static str>,
    /// Present if the forecast ends before the span does.
    covers_until: Option<DateTime<FixedOffset>>,
    issued: DateTime<FixedOffset>,
    age_hours: i64,
    source: String,
    source_url: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct NormalResponse {
    /// Of the whole day.
    high: Formatted<Temperature>,
    low: Formatted<Temperature>,
    /// Absent where only the month is known.
    #[serde(flatten)]
    summary: Option<SummaryResponse>,
    basis: &'static str,
    station: StationResponse,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct StationResponse {
    name: String,
    distance: Formatted<Distance>,
    elevation: Option<Formatted<Height>>,
    years: Option<String>,
    kind: StationKind,
    source: String,
    source_url: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum DaylightResponse {
    Between {
        sunrise: DateTime<FixedOffset>,
        sunset: DateTime<FixedOffset>,
    },
    Polar {
        sun: PolarSun,
    },
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum PolarSun {
    NeverSets,
    NeverRises,
}

impl ConditionsResponse {
    pub fn new(context: &Context, conditions: &Conditions) -> Result<Self, PackError> {
        let primary_signal = match conditions.get_primary_source() {
            WeatherSource::Supplied(_) => PrimarySignal::Supplied,
            WeatherSource::Forecast(_) => PrimarySignal::Forecast,
            WeatherSource::Normal(_) => PrimarySignal::ClimateNormal,
            WeatherSource::None => PrimarySignal::None,
        };
        Ok(Self {
            primary_signal,
            supplied: conditions
                .supplied
                .as_ref()
                .map(|summary| SummaryResponse::new(context, summary)),
            forecast: conditions
                .forecast
                .as_ref()
                .map(|forecast| ForecastResponse::new(context, forecast)),
            climate_normal: conditions
                .normal
                .as_ref()
                .map(|normal| NormalResponse::new(context, normal)),
            daylight: conditions.daylight.map(DaylightResponse::new),
            advisory: format_advisory(context, conditions, Audience::Assistant)?,
        })
    }
}

impl SummaryResponse {
    fn new(context: &Context, summary: &WeatherSummary) -> Self {
        let mut hourly = Vec::new();
        for timed in &summary.hourly {
            hourly.push(HourResponse {
                time: timed.time,
                temperature: context.format_quantity(timed.reading.temperature),
            });
        }
        Self {
            temperature: context.format_quantity(summary.start_temperature),
            coolest: context.format_quantity(summary.min_temperature),
            warmest: context.format_quantity(summary.max_temperature),
            dew_point: context.format_optional(summary.max_dew_point),
            wind: context.format_optional(summary.max_wind),
            rain_chance: context.format_optional(summary.rain_chance),
            heat_index: context.format_optional(summary.max_heat_index),
            wind_chill: context.format_optional(summary.min_wind_chill),
            hourly,
        }
    }
}

impl ForecastResponse {
    fn new(context: &Context, forecast: &WindowForecast) -> Self {
        Self {
            summary: SummaryResponse::new(context, &forecast.summary),
            sky: forecast.sky.clone(),
            estimated: forecast
                .is_interpolated
                .then_some(INTERPOLATED_FORECAST_NOTE),
            covers_until: forecast.covers_until,
            issued: forecast.issued,
            age_hours: forecast.age.num_hours(),
            source: forecast.credit.source.clone(),
            source_url: forecast.credit.url.clone(),
        }
    }
}

impl NormalResponse {
    fn new(context: &Context, normal: &Normal) -> Self {
        let basis = if normal.summary.is_none() {
            "The average of the whole month."
        } else if normal.has_hourly_normals {
            "Hours are hourly normals; any rain_chance is for the whole day."
        } else {
            "Hours are estimated from the normal high and low; rain_chance is for the whole day."
        };
        let station = &normal.station;
        Self {
            high: context.format_quantity(normal.high),
            low: context.format_quantity(normal.low),
            summary: normal
                .summary
                .as_ref()
                .map(|summary| SummaryResponse::new(context, summary)),
            basis,
            station: StationResponse {
                name: station.name.clone(),
                distance: context.format_quantity(normal.get_rounded_station_distance()),
                elevation: context.format_optional(station.site.elevation.map(Height)),
                years: station.years.clone(),
                kind: station.kind,
                source: station.credit.source.clone(),
                source_url: station.credit.url.clone(),
            },
        }
    }
}

impl DaylightResponse {
    fn new(daylight: Daylight) -> Self {
        match daylight {
            Daylight::Between { sunrise, sunset } => Self::Between { sunrise, sunset },
            Daylight::PolarDay => Self::Polar {
                sun: PolarSun::NeverSets,
            },
            Daylight::PolarNight => Self::Polar {
                sun: PolarSun::NeverRises,
            },
        }
    }
}
