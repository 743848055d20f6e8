//! Whose pack this is: the part of the manifest that every answer depends on.

use dropbag_values::time_zone::Tz;
use serde::{Deserialize, Serialize};

use crate::container::Record;
use dropbag_values::geo::Coordinates;
use dropbag_values::units::{Dimension, Distance, Formatted, Quantity, Units};

pub const PROFILE: Record<Profile> = Record::named("profile");

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Profile {
    /// What clients call the server.
    pub name: String,
    /// The seed's own version, from its manifest.
    pub version: Option<String>,
    pub zone: Tz,
    /// For distances, and for every quantity that `unit_overrides` does not cover.
    pub units: Units,
    pub unit_overrides: UnitOverrides,
    pub home: Option<Home>,
    /// The seed says that its data is made up, and answers repeat that.
    pub sample: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Home {
    pub name: Option<String>,
    pub coordinates: Coordinates,
    pub elevation: Option<Distance>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct UnitOverrides {
    pub elevation: Option<Units>,
    pub temperature: Option<Units>,
    pub mass: Option<Units>,
}

impl Profile {
    /// Returns the system in which quantities of `dimension` are shown, and their bare numbers are read.
    pub fn get_units(&self, dimension: Dimension) -> Units {
        let units = match dimension {
            Dimension::Distance => None,
            Dimension::Elevation => self.unit_overrides.elevation,
            Dimension::Temperature => self.unit_overrides.temperature,
            Dimension::Mass => self.unit_overrides.mass,
        };
        units.unwrap_or(self.units)
    }

    pub fn format_quantity<Q: Quantity>(&self, value: Q) -> Formatted<Q> {
        self.get_units(Q::DIMENSION).format_quantity(value)
    }
}
