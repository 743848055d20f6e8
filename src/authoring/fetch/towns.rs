//! Fetches coordinates and time zones from Open-Meteo's geocoder, for towns that the seed names but cannot locate.

use anyhow::{Result, bail, ensure};
use dropbag_compiler::fetched::parse_geocoder_results;
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::places::{Place, matches_query};
use dropbag_values::text::{format_count, join_limited, normalize_key, quote_text};
use dropbag_values::units::Distance;
use itertools::Itertools;
use serde_json::{Value, json};

use super::fetched_file::FetchedFile;
use super::http::Service;
use super::session::FetchSession;
use super::summary::SourceStatus;

const MAX_TOWNS_PER_FETCH: usize = 100;
/// The trailing words that may be a region and a country, as in "Verona Wisconsin USA".
const MAX_QUALIFIER_WORDS: usize = 3;
const MAX_LISTED_CANDIDATES: usize = 3;
/// A village and its township are separate results with one name.
const SAME_TOWN_RADIUS: Distance = Distance::from_kilometres(10.0);

#[derive(Clone)]
struct Candidate {
    place: Place,
    /// The geocoder's result, as received.
    record: Value,
}

pub fn refresh(session: &FetchSession, towns: &[String]) -> Result<()> {
    let default_url = "https://geocoding-api.open-meteo.com";
    let geocoder = session.client.create_service(
        "Open-Meteo's geocoder",
        "DROPBAG_GEOCODER_URL",
        default_url,
    )?;
    for town in towns.iter().take(MAX_TOWNS_PER_FETCH) {
        let label = format!("town {}", quote_text(town));
        let file_name = format!("{:.100}.json", normalize_key(town));
        session.refresh_file(&label, SeedDirectory::Places, &file_name, |file| {
            download_town(&geocoder, town, file)
        });
    }
    if towns.len() > MAX_TOWNS_PER_FETCH {
        let label = format_count(towns.len() - MAX_TOWNS_PER_FETCH, "more town");
        let reason = format!(
            "each fetch takes {MAX_TOWNS_PER_FETCH}, to stay within Open-Meteo's rate limit"
        );
        session
            .summary
            .record(SourceStatus::Deferred, &label, &reason);
    }
    Ok(())
}

fn download_town(geocoder: &Service, town: &str, file: &FetchedFile) -> Result<String> {
    let Candidate { place, record } = find_town(geocoder, town)?;
    file.write_json(json!({ "query": town, "results": [record] }), |text| {
        Ok(parse_geocoder_results(text)?)
    })?;
    Ok(format!(
        "{place} at {} ({})",
        place.site.coordinates, place.zone
    ))
}

fn find_town(geocoder: &Service, town: &str) -> Result<Candidate> {
    let mut rejected = Vec::new();
    for query in list_queries(town) {
        let candidates = parse_candidates(
            &geocoder.get_json("v1/search", &[("name", &query), ("count", "100")])?,
        );
        let matches = select_matches(&candidates, town, &query);
        let Some(first) = matches.first() else {
            rejected.extend(candidates);
            continue;
        };
        ensure!(
            matches.iter().all(|other| other.place.site.get_distance_to(first.place.site) <= SAME_TOWN_RADIUS),
            "it matches several places: {}; add its region or country, or give its coordinates",
            format_candidates(&matches)
        );
        return Ok(first.clone());
    }
    ensure!(
        !rejected.is_empty(),
        "the geocoder has no such town; correct its spelling, or give its coordinates"
    );
    bail!(
        "the geocoder has only {}; write it as one of those, or give its coordinates",
        format_candidates(&rejected)
    )
}

/// Returns `town` as written, and then shorter prefixes, because the geocoder does not know every qualifier.
fn list_queries(town: &str) -> Vec<String> {
    let mut queries = vec![town.trim().to_owned()];
    let words = get_name(town).split_whitespace().collect_vec();
    for word_count in (1..=words.len()).rev().take(1 + MAX_QUALIFIER_WORDS) {
        queries.push(words[..word_count].join(" "));
    }
    queries.dedup();
    queries
}

/// Returns the part before any comma.
fn get_name(town: &str) -> &str {
    town.split(',').next().unwrap_or_default()
}

/// A result with no time zone, such as a sea, is not a town. An empty response has no `results` key.
fn parse_candidates(response: &Value) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for record in response["results"].as_array().into_iter().flatten() {
        for place in
            parse_geocoder_results(&json!({ "results": [record] }).to_string()).unwrap_or_default()
        {
            candidates.push(Candidate {
                place,
                record: record.clone(),
            });
        }
    }
    candidates
}

fn select_matches(candidates: &[Candidate], town: &str, query: &str) -> Vec<Candidate> {
    let mut matches = Vec::new();
    for candidate in candidates {
        let mut place = candidate.place.clone();
        // Results have English names, so the only result for "München" is named "Munich".
        if candidates.len() == 1 && !matches_query(&place, town) {
            place.name = get_name(query).to_owned();
        }
        let country_name = candidate.record["country"].as_str().map(str::to_owned);
        if matches_query(&place, town)
            || matches_query(
                &Place {
                    country: country_name,
                    ..place
                },
                town,
            )
        {
            matches.push(candidate.clone());
        }
    }
    matches
}

fn format_candidates(candidates: &[Candidate]) -> String {
    let names = candidates
        .iter()
        .map(|Candidate { place, .. }| format!("\"{place}\" ({})", place.site.coordinates));
    join_limited(names.unique(), MAX_LISTED_CANDIDATES)
}
