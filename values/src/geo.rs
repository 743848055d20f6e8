//! Points on the Earth.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::ParseError;
use crate::units::Distance;

const EARTH_RADIUS_METRES: f64 = 6_371_008.8;

/// Degrees north and east, always within range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Coordinates {
    latitude: f64,
    longitude: f64,
}

impl Coordinates {
    pub fn new(latitude: f64, longitude: f64) -> Result<Self, ParseError> {
        if latitude.abs() <= 90.0 && longitude.abs() <= 180.0 {
            return Ok(Self {
                latitude,
                longitude,
            });
        }
        Err(ParseError::new(
            format!("{latitude}, {longitude} is not a place on Earth"),
            "latitude runs from -90 to 90 and longitude from -180 to 180; south and west are negative",
        ))
    }

    pub fn latitude(self) -> f64 {
        self.latitude
    }

    pub fn longitude(self) -> f64 {
        self.longitude
    }

    /// Returns the great-circle distance, by the haversine formula.
    pub fn distance_to(self, other: Self) -> Distance {
        let longitude_scale = self.latitude.to_radians().cos() * other.latitude.to_radians().cos();
        let haversine = get_haversine(other.latitude - self.latitude)
            + longitude_scale * get_haversine(other.longitude - self.longitude);
        Distance::from_metres(2.0 * EARTH_RADIUS_METRES * haversine.sqrt().min(1.0).asin())
    }
}

fn get_haversine(degrees: f64) -> f64 {
    (degrees.to_radians() / 2.0).sin().powi(2)
}

impl fmt::Display for Coordinates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.4}, {:.4}", self.latitude, self.longitude)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn madison_is_120_km_from_milwaukee() {
        let madison = Coordinates::new(43.0747, -89.3842).unwrap();
        let milwaukee = Coordinates::new(43.0389, -87.9065).unwrap();
        assert_eq!(madison.distance_to(milwaukee).kilometres().round(), 120.0);
    }

    #[test]
    fn coordinates_out_of_range_are_rejected() {
        for latitude in [120.0, f64::NAN] {
            let error = Coordinates::new(latitude, 43.0).unwrap_err();
            assert!(error.hint.starts_with("latitude runs from -90 to 90"));
        }
    }
}
