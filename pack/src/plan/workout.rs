//! What an event asks of the athlete.

use std::ops::{Add, Mul};

use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ParsedWorkout {
    pub kind: Kind,
    pub sport: Option<Sport>,
    pub distance: Option<QuantityRange<Distance>>,
    pub duration: Option<QuantityRange<Elapsed>>,
    /// That of its hardest part.
    pub effort: Option<Effort>,
    /// The number that the plan gives this event's week.
    pub week: Option<u16>,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Workout,
    Rest,
    Race,
    #[default]
    Note,
}

impl Kind {
    /// Returns true for the kinds that count toward totals.
    pub fn is_training(self) -> bool {
        matches!(self, Self::Workout | Self::Race)
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Effort {
    Easy,
    Moderate,
    Hard,
}

/// A planned quantity, such as "14-21 km". For a single figure, `min` equals `max`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct QuantityRange<Q> {
    pub min: Q,
    pub max: Q,
}

impl<Q: Copy + PartialOrd> QuantityRange<Q> {
    pub fn exact(quantity: Q) -> Self {
        Self {
            min: quantity,
            max: quantity,
        }
    }

    /// Returns `max` if it differs from `min`.
    pub fn get_upper_bound(self) -> Option<Q> {
        (self.max > self.min).then_some(self.max)
    }

    pub fn map<R>(self, convert: impl Fn(Q) -> R) -> QuantityRange<R> {
        QuantityRange {
            min: convert(self.min),
            max: convert(self.max),
        }
    }
}

impl<Q: Add<Output = Q>> Add for QuantityRange<Q> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            min: self.min + other.min,
            max: self.max + other.max,
        }
    }
}

impl<Q: Mul<f64, Output = Q>> Mul<f64> for QuantityRange<Q> {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            min: self.min * factor,
            max: self.max * factor,
        }
    }
}
