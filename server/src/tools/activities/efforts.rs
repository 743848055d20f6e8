//! Best efforts and best power, as a response shows them.

use dropbag_pack::activities::{BestEffort, BestPower};
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Formatted, Height, Speed, Units};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::quantities::{Rate, SportDistance, format_optional};

#[skip_serializing_none]
#[derive(Debug, Serialize, JsonSchema)]
pub struct EffortSummary {
    pub distance: Formatted<SportDistance>,
    /// The distance's usual name, where that differs.
    pub name: Option<String>,
    pub duration: Formatted<Elapsed>,
    #[serde(flatten)]
    pub rate: Rate,
    /// The whole activity was within 1% of the distance, and its time is scaled to it.
    pub scaled: Option<bool>,
    pub net_descent: Option<Formatted<Height>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct PowerSummary {
    pub duration: Formatted<Elapsed>,
    pub watts: u16,
}

impl EffortSummary {
    pub fn new(effort: BestEffort, sport: Sport, units: Units) -> Self {
        let distance = units.format_quantity(SportDistance(sport, effort.distance));
        let name = get_distance_name(effort.distance, sport);
        Self {
            distance,
            name: (name != distance.to_string()).then_some(name),
            duration: units.format_quantity(effort.duration),
            rate: Rate::new(
                Speed::from_distance_and_time(effort.distance, effort.duration),
                sport,
                units,
            ),
            scaled: effort.is_scaled.then_some(true),
            net_descent: format_optional(effort.net_descent.map(Height), units),
        }
    }
}

impl PowerSummary {
    pub fn new(power: BestPower, units: Units) -> Self {
        Self {
            duration: units.format_quantity(power.duration),
            watts: power.watts,
        }
    }
}

pub fn get_distance_name(distance: Distance, sport: Sport) -> String {
    if distance == Distance::MARATHON {
        return "marathon".to_owned();
    }
    if distance == Distance::HALF_MARATHON {
        return "half marathon".to_owned();
    }
    if distance == Distance::from_miles(1.0) {
        return "mile".to_owned();
    }
    Units::Metric
        .format_quantity(SportDistance(sport, distance))
        .to_string()
}
