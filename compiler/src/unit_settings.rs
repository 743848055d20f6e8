//! Reads the manifest's `units`: one system, or a table with a system for each kind of quantity.

use dropbag_pack::profile::UnitOverrides;
use dropbag_values::ParseError;
use dropbag_values::text::normalize_key;
use dropbag_values::units::Units;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::diagnostic::Diagnostic;
use crate::manifest::{Manifest, parse_units};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UnitTable {
    distance: Spanned<Value>,
    elevation: Option<Spanned<Value>>,
    temperature: Option<Spanned<Value>>,
    weight: Option<Spanned<Value>>,
}

pub struct UnitSettings {
    pub units: Units,
    pub overrides: UnitOverrides,
}

impl UnitSettings {
    pub const METRIC: Self = Self {
        units: Units::Metric,
        overrides: UnitOverrides {
            elevation: None,
            temperature: None,
            mass: None,
        },
    };
}

/// Returns `None` if `units` is absent or invalid.
pub fn take_unit_settings(
    manifest: &mut Manifest,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<UnitSettings> {
    let value: Spanned<Value> = manifest.take("units", diagnostics)?;
    if !value.get_ref().is_table() {
        let units = manifest.parse_value(&value, diagnostics, parse_units)?;
        return Some(UnitSettings {
            units,
            overrides: UnitOverrides::default(),
        });
    }
    let table: UnitTable = manifest.take("units", diagnostics)?;
    let mut parse_choice = |value: Option<Spanned<Value>>, choice: &UnitChoice| {
        manifest.parse_value(&value?, diagnostics, |text| choice.parse(text))
    };
    let overrides = UnitOverrides {
        elevation: parse_choice(table.elevation, &ELEVATION),
        temperature: parse_choice(table.temperature, &TEMPERATURE),
        mass: parse_choice(table.weight, &WEIGHT),
    };
    Some(UnitSettings {
        units: parse_choice(Some(table.distance), &DISTANCE)?,
        overrides,
    })
}

/// The normalized names of a quantity's unit in each system. The first of each is shown in hints.
struct UnitChoice {
    metric: &'static [&'static str],
    imperial: &'static [&'static str],
}

const DISTANCE: UnitChoice = UnitChoice {
    metric: &["km", "kilometres", "kilometers"],
    imperial: &["mi", "miles"],
};
const ELEVATION: UnitChoice = UnitChoice {
    metric: &["m", "metres", "meters"],
    imperial: &["ft", "feet"],
};
const TEMPERATURE: UnitChoice = UnitChoice {
    metric: &["celsius", "c", "degc"],
    imperial: &["fahrenheit", "f", "degf"],
};
const WEIGHT: UnitChoice = UnitChoice {
    metric: &["kg", "kilograms"],
    imperial: &["lb", "lbs", "pounds"],
};

impl UnitChoice {
    fn parse(&self, text: &str) -> Result<Units, ParseError> {
        let key = normalize_key(text);
        if key == "metric" || self.metric.contains(&key.as_str()) {
            return Ok(Units::Metric);
        }
        if key == "imperial" || self.imperial.contains(&key.as_str()) {
            return Ok(Units::Imperial);
        }
        let hint = format!("write \"{}\" or \"{}\"", self.metric[0], self.imperial[0]);
        Err(ParseError::invalid_value(
            text,
            "a unit of this quantity",
            hint,
        ))
    }
}
