//! Resolves a `place` or `near` argument.

use dropbag_pack::places::{Place, Site, normalize_place_name};
use dropbag_values::geo::Coordinates;
use dropbag_values::text::{normalize_key, quote_text};
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use crate::context::Context;
use crate::domain::places::coordinates::parse_coordinates;
use crate::domain::places::resolve::{PlaceMatch, find_similar_places, resolve_place};
use crate::domain::places::time_zone::{KNOWN_ZONE_LIMIT, estimate_zone};
use crate::domain::races::resolve::resolve_race;
use crate::error::ToolError;

const MAX_CANDIDATES: usize = 8;
const COORDINATES_EXAMPLE: &str = r#"coordinates like "43.07, -89.38""#;

#[derive(Debug, Clone)]
pub struct ResolvedPlace {
    pub name: String,
    pub site: Site,
    pub zone: Tz,
    /// Any assumption that was made.
    pub note: Option<String>,
}

impl ResolvedPlace {
    fn new(place: &Place, note: Option<String>) -> Self {
        Self {
            name: place.to_string(),
            site: place.site,
            zone: place.zone,
            note,
        }
    }
}

/// `query` is a town, a venue, a race or coordinates. The default is home.
pub fn resolve_place_argument(
    context: &Context,
    query: Option<&str>,
) -> Result<ResolvedPlace, ToolError> {
    let query = query.unwrap_or_default();
    if matches!(normalize_key(query).as_str(), "" | "home" | "here") {
        return resolve_home(context);
    }
    if let Some(coordinates) = parse_coordinates(query) {
        return resolve_coordinates(context, coordinates?);
    }
    if let Some(place) = resolve_name(context, query)? {
        return Ok(place);
    }
    if let Some(place) = resolve_race_site(context, query)? {
        return Ok(place);
    }
    resolve_misspelling(context, query)
}

fn get_home_coordinates(context: &Context) -> Option<Coordinates> {
    Some(context.profile.home.as_ref()?.coordinates)
}

fn resolve_home(context: &Context) -> Result<ResolvedPlace, ToolError> {
    let Some(home) = &context.profile.home else {
        return Err(ToolError::new(format!(
            "Give a town, or {COORDINATES_EXAMPLE}: the seed has no [home]."
        )));
    };
    Ok(ResolvedPlace {
        name: home.name.as_deref().unwrap_or("home").to_owned(),
        site: Site {
            coordinates: home.coordinates,
            elevation: home.elevation,
        },
        zone: context.profile.zone,
        note: None,
    })
}

fn resolve_coordinates(
    context: &Context,
    coordinates: Coordinates,
) -> Result<ResolvedPlace, ToolError> {
    let site = Site {
        coordinates,
        elevation: None,
    };
    let name = coordinates.to_string();
    if let Some(zone) = context
        .store
        .open_places()?
        .find_zone_near(site, KNOWN_ZONE_LIMIT)?
    {
        return Ok(ResolvedPlace {
            name,
            site,
            zone,
            note: None,
        });
    }
    let zone = estimate_zone(coordinates, get_home_coordinates(context), context.now);
    let note = format!(
        "No known place is near, so the time zone, {zone}, is estimated from the longitude."
    );
    Ok(ResolvedPlace {
        name,
        site,
        zone,
        note: Some(note),
    })
}

/// Returns `None` if no place has the name, and an error if the name is ambiguous.
fn resolve_name(context: &Context, query: &str) -> Result<Option<ResolvedPlace>, ToolError> {
    match resolve_place(
        context.store.open_places()?,
        get_home_coordinates(context),
        query,
    )? {
        None => Ok(None),
        Some(PlaceMatch::Unique(place)) => Ok(Some(ResolvedPlace::new(&place, None))),
        Some(PlaceMatch::NearHome {
            place,
            namesake_count,
        }) => {
            let note = format!("{namesake_count} places have this name; this is the one at home.");
            Ok(Some(ResolvedPlace::new(&place, Some(note))))
        }
        Some(PlaceMatch::Ambiguous(places)) => {
            let candidates = places
                .iter()
                .take(MAX_CANDIDATES)
                .map(|place| format!("{place} ({})", place.site.coordinates));
            Err(ToolError::new(format!(
                "{} is ambiguous: {} places have that name. Add the region, or pass the coordinates: {}.",
                quote_text(query),
                places.len(),
                candidates.format("; ")
            )))
        }
    }
}

/// Accepts only a race's id or its whole name.
fn resolve_race_site(context: &Context, query: &str) -> Result<Option<ResolvedPlace>, ToolError> {
    let Some(edition) = resolve_race(context.store, context.today, query)?.into_unique() else {
        return Ok(None);
    };
    let race = edition.race;
    if race.id != query && normalize_place_name(&race.name) != normalize_place_name(query) {
        return Ok(None);
    }
    let Some(site) = race.get_site() else {
        return Ok(None);
    };
    Ok(Some(ResolvedPlace {
        name: race.name,
        site,
        zone: race.zone,
        note: None,
    }))
}

/// Corrects one typo in a long name. Other similar names are only suggested.
fn resolve_misspelling(context: &Context, query: &str) -> Result<ResolvedPlace, ToolError> {
    let (name, qualifiers) = query.split_once(',').unwrap_or((query, ""));
    let similar = find_similar_places(context.store.open_places()?, name)?;
    if let Some(corrected_name) = &similar.corrected_name
        && let Some(place) =
            resolve_name(context, format!("{corrected_name} {qualifiers}").trim_end())?
    {
        let note = format!("{} was corrected to {corrected_name}.", quote_text(name));
        return Ok(ResolvedPlace {
            note: Some(note),
            ..place
        });
    }
    let mut message = format!(
        "No place {} is in this pack; pass {COORDINATES_EXAMPLE}, or add it to places/.",
        quote_text(query)
    );
    if !similar.places.is_empty() {
        message += &format!(" Nearest names: {}.", similar.places.iter().join("; "));
    }
    Err(ToolError::new(message))
}
