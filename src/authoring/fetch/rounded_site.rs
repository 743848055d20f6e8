//! A site at the precision at which it is sent to a service.

use anyhow::Result;
use dropbag_pack::places::Site;
use dropbag_values::geo::Coordinates;
use serde_json::Value;

use super::http::Service;

const ELEVATION_STEP_METRES: f64 = 50.0;

/// Coordinates have two decimals: about a kilometre, which locates the weather but not a house.
#[derive(Clone, Copy)]
pub struct RoundedSite {
    pub latitude: f64,
    pub longitude: f64,
    elevation_metres: Option<i32>,
}

impl From<Coordinates> for RoundedSite {
    fn from(coordinates: Coordinates) -> Self {
        Self {
            latitude: round_degrees(coordinates.latitude()),
            longitude: round_degrees(coordinates.longitude()),
            elevation_metres: None,
        }
    }
}

impl From<Site> for RoundedSite {
    fn from(site: Site) -> Self {
        let mut rounded = Self::from(site.coordinates);
        if let Some(elevation) = site.elevation {
            let step_count = (elevation.metres() / ELEVATION_STEP_METRES).round();
            rounded.elevation_metres = Some((step_count * ELEVATION_STEP_METRES) as i32);
        }
        rounded
    }
}

impl RoundedSite {
    /// Requests `path` for this site. Open-Meteo corrects its temperatures to the elevation, if one is given.
    pub fn query_open_meteo(
        self,
        service: &Service,
        path: &str,
        parameters: &[(&str, &str)],
    ) -> Result<Value> {
        let latitude = self.latitude.to_string();
        let longitude = self.longitude.to_string();
        let elevation = self.elevation_metres.as_ref().map(i32::to_string);
        let mut query = vec![
            ("latitude", latitude.as_str()),
            ("longitude", longitude.as_str()),
        ];
        if let Some(elevation) = &elevation {
            query.push(("elevation", elevation));
        }
        query.extend(parameters);
        service.get_json(path, &query)
    }

    /// Returns `43.07N-89.38W`, or `43.07N-89.38W_250m`.
    pub fn get_file_stem(self) -> String {
        let north_south = if self.latitude < 0.0 { 'S' } else { 'N' };
        let east_west = if self.longitude < 0.0 { 'W' } else { 'E' };
        let position = format!(
            "{:.2}{north_south}-{:.2}{east_west}",
            self.latitude.abs(),
            self.longitude.abs()
        );
        match self.elevation_metres {
            Some(metres) => format!("{position}_{metres}m"),
            None => position,
        }
    }

    pub fn get_file_name(self) -> String {
        format!("{}.json", self.get_file_stem())
    }
}

fn round_degrees(degrees: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (degrees * 100.0).round() / 100.0 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_have_two_decimals_and_no_negative_zero() {
        let greenwich = RoundedSite::from(Coordinates::new(51.4769, -0.0005).unwrap());
        assert_eq!(
            format!("{},{}", greenwich.latitude, greenwich.longitude),
            "51.48,0"
        );
    }

    #[test]
    fn file_name_has_hemispheres() {
        let santiago = RoundedSite::from(Coordinates::new(-33.8568, -70.6).unwrap());
        assert_eq!(santiago.get_file_name(), "33.86S-70.60W.json");
    }
}
