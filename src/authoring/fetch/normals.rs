//! Fetches thirty years of daily values from Open-Meteo's archive, for a site with no station nearby.

use anyhow::{Result, bail, ensure};
use dropbag_compiler::fetched::{NamedSite, check_climate};
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::text::format_count;

use super::fetched_file::FetchedFile;
use super::http::Service;
use super::rounded_site::RoundedSite;
use super::session::FetchSession;
use super::summary::SourceStatus;

/// Each request counts as hundreds of the 5,000 calls that Open-Meteo allows per hour.
const MAX_SITES_PER_FETCH: usize = 5;
const EXPECTED_DAY_COUNT: usize = 10_958;
const QUERY: [(&str, &str); 5] = [
    ("start_date", "1991-01-01"),
    ("end_date", "2020-12-31"),
    (
        "daily",
        "temperature_2m_max,temperature_2m_min,dew_point_2m_mean,wind_speed_10m_mean,precipitation_sum",
    ),
    // One reanalysis throughout, and not the best model for each year.
    ("models", "era5_seamless"),
    ("timezone", "auto"),
];

/// A fetched file counts as a station, so its site is not requested again.
pub fn refresh(session: &FetchSession, sites: &[NamedSite]) -> Result<()> {
    let default_url = "https://archive-api.open-meteo.com";
    let archive = session.client.create_service(
        "Open-Meteo's archive",
        "DROPBAG_ARCHIVE_URL",
        default_url,
    )?;
    for target in sites.iter().take(MAX_SITES_PER_FETCH) {
        let site = RoundedSite::from(target.site);
        let label = format!("normals for {}", target.name);
        session.refresh_file(
            &label,
            SeedDirectory::Climate,
            &site.get_file_name(),
            |file| download_archive(&archive, site, file),
        );
    }
    if sites.len() > MAX_SITES_PER_FETCH {
        let label = format!(
            "normals for {}",
            format_count(sites.len() - MAX_SITES_PER_FETCH, "more place")
        );
        let reason = format!(
            "each fetch takes {MAX_SITES_PER_FETCH}, to stay within Open-Meteo's rate limit"
        );
        session
            .summary
            .record(SourceStatus::Deferred, &label, &reason);
    }
    Ok(())
}

fn download_archive(archive: &Service, site: RoundedSite, file: &FetchedFile) -> Result<String> {
    let response = site.query_open_meteo(archive, "v1/archive", &QUERY)?;
    // Normals are fetched only once, so a partial response must not be stored.
    let day_count = response["daily"]["time"].as_array().map_or(0, Vec::len);
    ensure!(
        day_count == EXPECTED_DAY_COUNT,
        "Open-Meteo's archive did not send the whole of 1991-2020"
    );
    file.write_json(response, |text| match check_climate(text) {
        Ok(()) => Ok("1991-2020 reanalysis from Open-Meteo".to_owned()),
        Err(error) => bail!(error.problem),
    })
}
