//! Reads saved responses of Open-Meteo's geocoder.

use dropbag_pack::places::{Origin, Place, Site, matches_query, normalize_place_name};
use dropbag_values::geo::Coordinates;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Distance;
use dropbag_values::{ParseError, text};
use serde::Deserialize;

use crate::service_reply::{has_any_key, parse_service_reply};

/// The geocoder writes 9999 for an unknown elevation.
const MAX_ELEVATION_METRES: f64 = 9000.0;

#[derive(Deserialize)]
struct GeocoderReply {
    /// Added by `dropbag fetch`, which keeps only the matching result.
    query: Option<String>,
    /// Absent if nothing was found.
    #[serde(default)]
    results: Vec<GeocoderResult>,
}

#[derive(Deserialize)]
struct GeocoderResult {
    name: String,
    latitude: f64,
    longitude: f64,
    elevation: Option<f64>,
    timezone: String,
    admin1: Option<String>,
    country_code: Option<String>,
}

pub fn is_geocoder_reply(text: &str) -> bool {
    has_any_key(text, &["results", "generationtime_ms"])
}

/// Returns the places of a response, in order.
pub fn parse_geocoder_results(text: &str) -> Result<Vec<Place>, ParseError> {
    parse_reply(text)?
        .results
        .iter()
        .map(create_place)
        .collect()
}

/// Returns the places of a response. A fetched result is also listed under its query, if that would not match it.
pub fn read_geocoder_reply(text: &str) -> Result<Vec<Place>, ParseError> {
    let reply = parse_reply(text)?;
    match (&reply.query, &reply.results[..]) {
        (_, []) => Err(ParseError::new(
            "the geocoder found nothing",
            "ask it for the town's name alone",
        )),
        (Some(query), [result]) => Ok(list_fetched_places(create_place(result)?, query)),
        (_, results) => results.iter().map(create_place).collect(),
    }
}

fn list_fetched_places(mut place: Place, query: &str) -> Vec<Place> {
    place.origin = Origin::Geocoded {
        has_region: normalize_place_name(query) != normalize_place_name(&place.name),
    };
    if matches_query(&place, query) {
        return vec![place];
    }
    let alias = Place {
        name: text::clean_line(query),
        region: None,
        country: None,
        origin: Origin::Geocoded { has_region: false },
        ..place
    };
    vec![place, alias]
}

fn parse_reply(text: &str) -> Result<GeocoderReply, ParseError> {
    serde_json::from_value(parse_service_reply(text)?).map_err(|error| {
        ParseError::new(
            format!("this is not the geocoder's reply: {error}"),
            "save the geocoder's whole reply again",
        )
    })
}

fn create_place(result: &GeocoderResult) -> Result<Place, ParseError> {
    let elevation = result
        .elevation
        .filter(|metres| metres.abs() < MAX_ELEVATION_METRES);
    Ok(Place {
        name: text::clean_line(&result.name),
        region: result.admin1.as_deref().map(text::clean_line),
        country: result.country_code.as_deref().map(text::clean_line),
        site: Site {
            coordinates: Coordinates::new(result.latitude, result.longitude)?,
            elevation: elevation.map(Distance::from_metres),
        },
        zone: Tz::parse(&result.timezone)?,
        origin: Origin::Town,
    })
}
