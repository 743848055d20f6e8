//! Points on the ground, and limits on the distance between them.

use std::ops::RangeInclusive;

use dropbag_values::geo::Coordinates;
use dropbag_values::units::Distance;
use serde::{Deserialize, Serialize};

/// Rounded down, so that a latitude range never excludes a site within the limit.
const KILOMETRES_PER_DEGREE: f64 = 111.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub coordinates: Coordinates,
    pub elevation: Option<Distance>,
}

impl Site {
    pub fn get_latitude(self) -> f64 {
        self.coordinates.latitude()
    }

    /// Returns the horizontal distance to `other`.
    pub fn get_distance_to(self, other: Self) -> Distance {
        self.coordinates.distance_to(other.coordinates)
    }
}

/// The maximum separation of two sites.
#[derive(Debug, Clone, Copy)]
pub struct DistanceLimit {
    pub horizontal: Distance,
    /// Applies only if both elevations are known.
    pub vertical: Distance,
}

impl DistanceLimit {
    /// Returns a limit that ignores elevation.
    pub const fn from_horizontal(horizontal: Distance) -> Self {
        Self {
            horizontal,
            vertical: Distance::from_metres(f64::MAX),
        }
    }

    pub fn contains(self, first: Site, second: Site) -> bool {
        if let (Some(first), Some(second)) = (first.elevation, second.elevation)
            && (first - second).metres().abs() > self.vertical.metres()
        {
            return false;
        }
        first.get_distance_to(second) <= self.horizontal
    }

    /// Returns the latitudes at which a site can be within this limit of `centre`.
    pub fn get_latitude_range(self, centre: Site) -> RangeInclusive<f64> {
        let degrees = self.horizontal.kilometres() / KILOMETRES_PER_DEGREE;
        centre.get_latitude() - degrees..=centre.get_latitude() + degrees
    }

    /// Returns the items within this limit of `centre`. `items` must be sorted by latitude.
    pub fn filter_sorted<T>(
        self,
        items: &[T],
        centre: Site,
        get_site: fn(&T) -> Site,
    ) -> impl Iterator<Item = &T> {
        let latitudes = self.get_latitude_range(centre);
        let start =
            items.partition_point(|item| get_site(item).get_latitude() < *latitudes.start());
        let end = items.partition_point(|item| get_site(item).get_latitude() <= *latitudes.end());
        items[start..end]
            .iter()
            .filter(move |item| self.contains(get_site(item), centre))
    }
}
