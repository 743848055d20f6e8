//! Fetches hourly forecasts: from the National Weather Service (NWS) in the US, and from Open-Meteo for the sites and
//! hours that NWS does not cover.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use chrono::{DateTime, TimeDelta, Utc};
use dropbag_compiler::fetched::{ForecastCoverage, NamedSite, check_forecast};
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::places::Site;
use dropbag_pack::weather::{FORECAST_LIMIT, MAX_FORECAST_DAYS};
use dropbag_values::text::format_count;
use serde_json::Value;

use super::fetched_file::FetchedFile;
use super::http::Service;
use super::rounded_site::RoundedSite;
use super::session::FetchSession;
use super::summary::SourceStatus;

const MAX_SITES_PER_FETCH: usize = 50;
const OPEN_METEO_QUERY: [(&str, &str); 3] = [
    (
        "hourly",
        "temperature_2m,dew_point_2m,wind_speed_10m,precipitation_probability,weather_code",
    ),
    ("forecast_days", "16"),
    // One offset applies to a whole response, so local times would be wrong after a clock change.
    ("timezone", "GMT"),
];
/// No hour of an older file is still in the future.
const MAX_FORECAST_SPAN: TimeDelta = TimeDelta::days(16);
/// NWS can keep serving a forecast that its office has stopped updating.
const MAX_ISSUE_AGE: TimeDelta = TimeDelta::hours(24);
/// Latitudes and longitudes that enclose the US. Where they overlap a neighbour, NWS returns 404.
const NWS_AREAS: [(RangeInclusive<f64>, RangeInclusive<f64>); 5] = [
    (24.0..=49.5, -125.0..=-66.5),  // The 48 states
    (51.0..=72.0, -180.0..=-129.5), // Alaska
    (18.5..=22.5, -160.5..=-154.5), // Hawaii
    (17.5..=18.6, -68.0..=-64.5),   // Puerto Rico and the Virgin Islands
    (13.0..=15.5, 144.5..=146.0),   // Guam and the Northern Marianas
];

struct Downloader<'a> {
    session: &'a FetchSession<'a>,
    nws: Service<'a>,
    open_meteo: Service<'a>,
}

pub fn refresh(session: &FetchSession, sites: &[NamedSite]) -> Result<()> {
    let client = &session.client;
    let downloader = Downloader {
        session,
        nws: client.create_service("NWS", "DROPBAG_NWS_URL", "https://api.weather.gov")?,
        open_meteo: client.create_service(
            "Open-Meteo",
            "DROPBAG_OPEN_METEO_URL",
            "https://api.open-meteo.com",
        )?,
    };
    for target in sites.iter().take(MAX_SITES_PER_FETCH) {
        let label = format!("forecast for {}", target.name);
        let file_name = RoundedSite::from(target.site).get_file_name();
        session.refresh_file(&label, SeedDirectory::Forecasts, &file_name, |file| {
            downloader.download_forecast(target.site, file)
        });
    }
    if sites.len() > MAX_SITES_PER_FETCH {
        let label = format!(
            "forecasts for {}",
            format_count(sites.len() - MAX_SITES_PER_FETCH, "more place")
        );
        let reason = format!("a fetch takes {MAX_SITES_PER_FETCH}, your own places first");
        session.summary.record(SourceStatus::Stale, &label, &reason);
    }
    remove_expired_forecasts(session, sites);
    Ok(())
}

impl Downloader<'_> {
    /// Returns a description of what was stored.
    fn download_forecast(&self, site: Site, file: &FetchedFile) -> Result<String> {
        let rounded = RoundedSite::from(site);
        if !is_in_nws_area(rounded) {
            return self.download_open_meteo(rounded, file, false);
        }
        let nws_error = match self.download_nws(site, file) {
            Ok(coverage) => return Ok(self.complete_nws_forecast(rounded, &coverage)),
            Err(error) => error,
        };
        match self.download_open_meteo(rounded, file, false) {
            Ok(description) => Ok(format!("{description}, as {nws_error:#}")),
            Err(error) => bail!("{nws_error:#}; {error:#}"),
        }
    }

    /// NWS forecasts 156 hours, which is less than the server's horizon, so Open-Meteo supplies the rest.
    fn complete_nws_forecast(&self, site: RoundedSite, coverage: &ForecastCoverage) -> String {
        let description = format!("{} from NWS", format_count(coverage.hour_count, "hour"));
        let horizon = self.session.now + TimeDelta::days(MAX_FORECAST_DAYS + 1);
        if coverage.end >= horizon.timestamp() {
            return description;
        }
        match self.download_fallback(site) {
            Ok(_) => format!("{description}, and later hours from Open-Meteo"),
            Err(error) => format!("{description}, and no later hours, as {error:#}"),
        }
    }

    fn download_fallback(&self, site: RoundedSite) -> Result<String> {
        let FetchSession {
            seed_directory,
            now,
            ..
        } = *self.session;
        let file = FetchedFile::open(
            seed_directory,
            SeedDirectory::Forecasts,
            &get_fallback_file_name(site),
            now,
        )?;
        self.download_open_meteo(site, &file, true)
    }

    fn download_open_meteo(
        &self,
        site: RoundedSite,
        file: &FetchedFile,
        is_fallback: bool,
    ) -> Result<String> {
        let mut response =
            site.query_open_meteo(&self.open_meteo, "v1/forecast", &OPEN_METEO_QUERY)?;
        if is_fallback && let Some(fields) = response.as_object_mut() {
            fields.insert("fallback".to_owned(), true.into());
        }
        let coverage = file.write_json(response, |text| validate_forecast("Open-Meteo", text))?;
        Ok(format!(
            "{} from Open-Meteo",
            format_count(coverage.hour_count, "hour")
        ))
    }

    fn download_nws(&self, site: Site, file: &FetchedFile) -> Result<ForecastCoverage> {
        let response = self.request_nws(site.into())?;
        if let Some(Ok(issued)) = response["properties"]["updateTime"]
            .as_str()
            .map(str::parse::<DateTime<Utc>>)
        {
            ensure!(
                self.session.now - issued <= MAX_ISSUE_AGE,
                "NWS sent an old forecast"
            );
        }
        file.write_json(response, |text| {
            let coverage = validate_forecast("NWS", text)?;
            ensure!(
                FORECAST_LIMIT.contains(coverage.site, site),
                "the NWS grid cell is too far from this place or its elevation"
            );
            Ok(coverage)
        })
    }

    /// The forecast's path is built from the grid cell, so that no response can redirect `fetch` to another host.
    fn request_nws(&self, site: RoundedSite) -> Result<Value> {
        let point = self
            .nws
            .get_json(&format!("points/{},{}", site.latitude, site.longitude), &[])?;
        let cell = &point["properties"];
        let (Some(office), Some(x), Some(y)) = (
            cell["gridId"].as_str(),
            cell["gridX"].as_u64(),
            cell["gridY"].as_u64(),
        ) else {
            bail!("NWS has no forecast for this place");
        };
        self.nws
            .get_json(&format!("gridpoints/{office}/{x},{y}/forecast/hourly"), &[])
    }
}

fn is_in_nws_area(site: RoundedSite) -> bool {
    NWS_AREAS.iter().any(|(latitudes, longitudes)| {
        latitudes.contains(&site.latitude) && longitudes.contains(&site.longitude)
    })
}

fn get_fallback_file_name(site: RoundedSite) -> String {
    format!("{}_fallback.json", site.get_file_stem())
}

fn validate_forecast(service: &str, text: &str) -> Result<ForecastCoverage> {
    match check_forecast(text) {
        Ok(coverage) => Ok(coverage),
        Err(error) => bail!("{service} sent no usable forecast: {}", error.problem),
    }
}

/// Removes each file whose hours have all passed, unless it is the last copy for one of `sites`.
fn remove_expired_forecasts(session: &FetchSession, sites: &[NamedSite]) {
    for file in FetchedFile::list_directory(
        session.seed_directory,
        SeedDirectory::Forecasts,
        session.now,
    ) {
        let Some(content) = &file.previous else {
            continue;
        };
        let is_current_site = sites
            .iter()
            .any(|target| file.has_name(&RoundedSite::from(target.site).get_file_name()));
        if session.now - content.fetched_at > MAX_FORECAST_SPAN
            && !is_current_site
            && let Err(error) = file.remove()
        {
            session.summary.record(
                SourceStatus::Deferred,
                "an old forecast",
                &format!("{error:#}"),
            );
        }
    }
}
