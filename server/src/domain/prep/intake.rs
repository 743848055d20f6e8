//! Amounts of carbohydrate and fluid.

use std::fmt;
use std::ops::Add;

use dropbag_values::units::{Decimal, Dimension, Quantity, Units};

const FLUID_OUNCES_PER_LITRE: f64 = 33.814;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Carbohydrate {
    pub min_grams: f64,
    pub max_grams: f64,
}

/// Overdrinking can kill, so an amount cannot be stored or shown without its maximum.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fluid {
    pub typical_litres: f64,
    pub max_litres: f64,
}

impl Carbohydrate {
    pub const fn from_grams(min_grams: f64, max_grams: f64) -> Self {
        Self {
            min_grams,
            max_grams,
        }
    }

    /// Rounds to 5 g, or to 10 g or 50 g for larger amounts.
    pub fn scale_by(self, factor: f64) -> Self {
        Self::from_grams(
            round_grams(self.min_grams * factor),
            round_grams(self.max_grams * factor),
        )
    }
}

impl Fluid {
    pub const fn from_litres(typical_litres: f64, max_litres: f64) -> Self {
        Self {
            typical_litres,
            max_litres,
        }
    }

    /// Rounds to a positive multiple of 0.1 L.
    pub fn scale_by(self, factor: f64) -> Self {
        Self::from_litres(
            round_litres(self.typical_litres * factor),
            round_litres(self.max_litres * factor),
        )
    }
}

fn round_grams(grams: f64) -> f64 {
    let step = match grams {
        ..200.0 => 5.0,
        ..900.0 => 10.0,
        _ => 50.0,
    };
    (grams / step).round() * step
}

fn round_litres(litres: f64) -> f64 {
    (litres * 10.0).round().max(1.0) / 10.0
}

impl Add for Carbohydrate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_grams(
            self.min_grams + other.min_grams,
            self.max_grams + other.max_grams,
        )
    }
}

impl Add for Fluid {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_litres(
            self.typical_litres + other.typical_litres,
            self.max_litres + other.max_litres,
        )
    }
}

impl Quantity for Carbohydrate {
    fn write(self, _: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}-{} g",
            Decimal(self.min_grams, 0),
            Decimal(self.max_grams, 0)
        )
    }
}

impl Quantity for Fluid {
    /// Litres go with kilograms, and fluid ounces with pounds.
    const DIMENSION: Dimension = Dimension::Mass;

    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (factor, decimal_places, unit) = match units {
            Units::Metric => (1.0, 1, "L"),
            Units::Imperial => (FLUID_OUNCES_PER_LITRE, 0, "fl oz"),
        };
        let typical = Decimal(self.typical_litres * factor, decimal_places);
        let maximum = Decimal(self.max_litres * factor, decimal_places);
        write!(
            formatter,
            "about {typical} {unit} (at most {maximum} {unit})"
        )
    }
}
