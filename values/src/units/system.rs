//! Systems of units, and quantities formatted in one.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Units {
    Metric,
    Imperial,
}

impl Units {
    pub fn format_quantity<Q: Quantity>(self, value: Q) -> Formatted<Q> {
        Formatted { value, units: self }
    }
}

/// A kind of quantity for which a seed can choose its own system of units.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dimension {
    /// Also speeds and paces.
    Distance,
    Elevation,
    Temperature,
    Mass,
}

/// A value whose text depends on the system of units.
pub trait Quantity: Copy {
    const DIMENSION: Dimension = Dimension::Distance;

    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// A quantity in a response. It prints and serializes as text with its unit, and keeps its value
/// for charts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Formatted<Q> {
    pub value: Q,
    pub units: Units,
}

impl<Q: Quantity> fmt::Display for Formatted<Q> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.write(self.units, formatter)
    }
}

impl<Q: Quantity> Serialize for Formatted<Q> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<Q> JsonSchema for Formatted<Q> {
    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
