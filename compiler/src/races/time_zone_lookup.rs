//! Finds the time zone of a point.
//!
//! The boundaries come from timezone-boundary-builder: © OpenStreetMap contributors, under the ODbL.

use std::sync::LazyLock;

use dropbag_values::geo::Coordinates;
use dropbag_values::time_zone::Tz;
use tzf_rs::EmbeddedFinder;

static FINDER: LazyLock<EmbeddedFinder> = LazyLock::new(EmbeddedFinder::new);

/// Returns `None` on the open sea, where a race or a town is more likely a wrong coordinate.
pub fn find_zone_at(coordinates: Coordinates) -> Option<Tz> {
    let name = FINDER.get_tz_name(coordinates.longitude(), coordinates.latitude());
    if name.starts_with("Etc/") {
        return None;
    }
    Tz::find(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zone_follows_borders_within_a_state() {
        for (latitude, longitude, expected) in [
            (35.05, -85.31, Some("America/New_York")),
            (35.07, -85.63, Some("America/Chicago")),
            (44.03, -116.96, Some("America/Boise")),
            (30.0, -40.0, None),
        ] {
            let zone = find_zone_at(Coordinates::new(latitude, longitude).unwrap());
            assert_eq!(zone.map(Tz::name), expected, "{latitude}, {longitude}");
        }
    }
}
