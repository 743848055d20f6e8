//! The time zone of bare coordinates.

use chrono::DateTime;
use dropbag_pack::places::DistanceLimit;
use dropbag_values::geo::Coordinates;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Distance;

/// Coordinates within this limit of a known place take its time zone.
pub const KNOWN_ZONE_LIMIT: DistanceLimit =
    DistanceLimit::from_horizontal(Distance::from_kilometres(60.0));
const HOME_REGION_RADIUS: Distance = Distance::from_kilometres(500.0);
const DEGREES_PER_HOUR: f64 = 15.0;

/// Returns the zone of `now` if `coordinates` is near `home` and its longitude fits that zone's standard offset.
/// Otherwise returns the fixed offset of the longitude.
pub fn estimate_zone(coordinates: Coordinates, home: Option<Coordinates>, now: DateTime<Tz>) -> Tz {
    let offset_hours = (coordinates.longitude() / DEGREES_PER_HOUR).round() as i64;
    if let Some(home) = home
        && home.distance_to(coordinates) <= HOME_REGION_RADIUS
        && offset_hours == now.offset().get_standard_offset().num_hours()
    {
        return now.timezone();
    }
    // The tz database's fixed zones count hours west of Greenwich.
    Tz::find(&format!("Etc/GMT{:+}", -offset_hours)).unwrap_or(Tz::UTC)
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;

    use super::*;

    fn estimate_from_madison(latitude: f64, longitude: f64) -> &'static str {
        let now = Tz::find("America/Chicago")
            .unwrap()
            .with_ymd_and_hms(2027, 7, 1, 12, 0, 0)
            .unwrap();
        let home = Coordinates::new(43.07, -89.38).ok();
        estimate_zone(Coordinates::new(latitude, longitude).unwrap(), home, now).name()
    }

    #[test]
    fn coordinates_near_home_take_home_zone() {
        assert_eq!(estimate_from_madison(45.0, -91.0), "America/Chicago");
    }

    #[test]
    fn distant_coordinates_take_fixed_offset() {
        assert_eq!(estimate_from_madison(-23.7, 133.9), "Etc/GMT-9");
    }
}
