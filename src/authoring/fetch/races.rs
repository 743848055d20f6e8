//! Fetches races from listing services and from public calendar feeds.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use dropbag_compiler::fetched::{
    self, RUNSIGNUP_SECRET_VARIABLE, RUNSIGNUP_TOKEN_VARIABLE, Settings,
};
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::units::Distance;
use serde_json::{Value, json};

use super::calendar::{download_feed, parse_feed_url, write_feed};
use super::environment::read_secret;
use super::fetched_file::FetchedFile;
use super::http::{Secret, Service};
use super::rounded_site::RoundedSite;
use super::session::FetchSession;
use super::summary::SourceStatus;

const MAX_EVENT_COUNT: usize = 5000;
const SEARCH_PAGE_SIZE: usize = 100;
const RUNSIGNUP_PAGE_SIZE: usize = 250;

/// One of the sites that share BikeReg's search API.
struct SearchSite {
    name: &'static str,
    url_variable: &'static str,
    default_url: &'static str,
}

const BIKEREG: SearchSite = SearchSite {
    name: "BikeReg",
    url_variable: "DROPBAG_BIKEREG_URL",
    default_url: "https://www.bikereg.com",
};
const RUNREG: SearchSite = SearchSite {
    name: "RunReg",
    url_variable: "DROPBAG_RUNREG_URL",
    default_url: "https://www.runreg.com",
};
const TRIREG: SearchSite = SearchSite {
    name: "TriReg",
    url_variable: "DROPBAG_TRIREG_URL",
    default_url: "https://www.trireg.com",
};

pub fn refresh_races(session: &FetchSession, settings: &Settings) {
    for (site, radius) in [
        (BIKEREG, settings.bikereg),
        (RUNREG, settings.runreg),
        (TRIREG, settings.trireg),
    ] {
        let Some(radius) = radius else { continue };
        match &session.profile.home {
            Some(home) => refresh_search_site(session, &site, home.coordinates.into(), radius),
            None => session.summary.record(
                SourceStatus::Stale,
                site.name,
                "dropbag.toml has no valid [home] to search around",
            ),
        }
    }
    if let Some(search) = &settings.runsignup {
        refresh_runsignup(session, &search.zipcode, search.radius);
    }
    for (name, url) in &settings.race_calendars {
        refresh_race_calendar(session, name, url);
    }
}

fn refresh_search_site(
    session: &FetchSession,
    site: &SearchSite,
    home: RoundedSite,
    radius: Distance,
) {
    let file_name = format!("{}.json", site.name.to_lowercase());
    session.refresh_file(site.name, SeedDirectory::Races, &file_name, |file| {
        let service =
            session
                .client
                .create_service(site.name, site.url_variable, site.default_url)?;
        let events = download_search_pages(&service, site.name, home, radius)?;
        write_listing(file, json!({ "MatchingEvents": events }))
    });
}

/// BikeReg's documents count pages from 0, and its clients from 1.
/// Requesting no page, and then pages 1, 2 and so on, is complete either way.
fn download_search_pages(
    service: &Service,
    site_name: &str,
    home: RoundedSite,
    radius: Distance,
) -> Result<Vec<Value>> {
    let location = format!("{}|{}", home.latitude, home.longitude);
    let miles = format_miles(radius);
    let mut events_by_id = BTreeMap::new();
    for page_index in 0..=MAX_EVENT_COUNT / SEARCH_PAGE_SIZE {
        let page_number = page_index.to_string();
        let mut query = vec![("loc", location.as_str()), ("distance", &miles)];
        if page_index > 0 {
            query.push(("startpage", &page_number));
        }
        let response = service.get_json("api/search", &query)?;
        let Some(events) = response["MatchingEvents"].as_array() else {
            bail!("{site_name}'s response has no `MatchingEvents` list");
        };
        let previous_count = events_by_id.len();
        for event in events {
            let Some(id) = event["EventId"].as_u64() else {
                bail!("{site_name} lists an event with no `EventId`");
            };
            events_by_id.insert(id, event.clone());
        }
        if events.len() < SEARCH_PAGE_SIZE {
            return Ok(events_by_id.into_values().collect());
        }
        ensure!(
            page_index < 2 || events_by_id.len() > previous_count,
            "{site_name} repeats a page, so its list cannot be read to the end"
        );
    }
    bail!("{site_name} lists over {MAX_EVENT_COUNT} events; set a shorter radius under [fetch]")
}

fn refresh_runsignup(session: &FetchSession, zipcode: &str, radius: Distance) {
    session.refresh_file(
        "RunSignup",
        SeedDirectory::Races,
        "runsignup.json",
        |file| {
            let token = read_secret(RUNSIGNUP_TOKEN_VARIABLE)?;
            let secret = Secret::Header {
                name: "X-RSU-API-REG-SECRET",
                value: read_secret(RUNSIGNUP_SECRET_VARIABLE)?,
            };
            let service = session.client.create_service(
                "RunSignup",
                "DROPBAG_RUNSIGNUP_URL",
                "https://runsignup.com",
            )?;
            let races =
                download_runsignup_pages(&service.with_secret(secret)?, &token, zipcode, radius)?;
            write_listing(file, json!({ "races": races }))
        },
    );
}

fn download_runsignup_pages(
    service: &Service,
    token: &str,
    zipcode: &str,
    radius: Distance,
) -> Result<Vec<Value>> {
    let miles = format_miles(radius);
    let page_size = RUNSIGNUP_PAGE_SIZE.to_string();
    let mut races = Vec::new();
    for page_number in 1..=MAX_EVENT_COUNT / RUNSIGNUP_PAGE_SIZE + 1 {
        let query = [
            ("format", "json"),
            ("events", "T"),
            ("zipcode", zipcode),
            ("radius", &miles),
            ("results_per_page", &page_size),
            ("page", &page_number.to_string()),
            ("rsu_api_reg", token),
        ];
        let response = service.get_json("Rest/races", &query)?;
        let Some(page) = response["races"].as_array() else {
            bail!(
                "RunSignup's response has no `races` list; check {RUNSIGNUP_TOKEN_VARIABLE} and {RUNSIGNUP_SECRET_VARIABLE}"
            );
        };
        races.extend_from_slice(page);
        if page.len() < RUNSIGNUP_PAGE_SIZE {
            return Ok(races);
        }
    }
    bail!("RunSignup lists over {MAX_EVENT_COUNT} races; set a shorter radius under [fetch]")
}

fn refresh_race_calendar(session: &FetchSession, name: &str, url: &str) {
    let label = format!("race calendar {name}");
    session.refresh_file(
        &label,
        SeedDirectory::Races,
        &format!("{name}.ics"),
        |file| {
            let url = parse_feed_url(url).context("its address is not an https or webcal URL")?;
            write_feed(session, file, &download_feed(session, &url)?)
        },
    );
}

fn format_miles(radius: Distance) -> String {
    radius.miles().ceil().to_string()
}

fn write_listing(file: &FetchedFile, listing: Value) -> Result<String> {
    let count_races =
        |text: &str| fetched::count_races(text).context("the response is not a race listing");
    file.write_json(listing, |text| {
        file.validate_item_count(text, "race", count_races)
    })
}
