//! Reads the user's own table of places.

use dropbag_pack::places::{Origin, Place, Site};
use dropbag_values::geo::Coordinates;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Height, Units};

use crate::sheet::{Layout, Row};

pub const LAYOUT: Layout = Layout {
    required: &["name", "latitude", "longitude", "timezone"],
    optional: &["region", "country", "elevation"],
    aliases: &[
        ("place", "name"),
        ("town", "name"),
        ("lat", "latitude"),
        ("lon", "longitude"),
        ("lng", "longitude"),
        ("zone", "timezone"),
        ("state", "region"),
    ],
};

pub fn parse_place(row: &mut Row, elevation_units: Units) -> Option<Place> {
    let latitude = row.parse_number("latitude");
    let longitude = row.parse_number("longitude");
    let zone = row.parse_cell("timezone", Tz::parse);
    let elevation = row.parse_cell("elevation", |text| Height::parse(text, elevation_units));
    let coordinates = match Coordinates::new(latitude?, longitude?) {
        Ok(coordinates) => coordinates,
        Err(error) => {
            row.report_invalid_cell("latitude", error);
            return None;
        }
    };
    let mut place = Place::from_qualified_name(
        &row.get_text("name")?,
        Site {
            coordinates,
            elevation,
        },
        zone?,
        Origin::User,
    );
    place.region = row.get_text("region").or(place.region);
    place.country = row.get_text("country").or(place.country);
    Some(place)
}
