//! A distance or a duration in a workout, and its unit.

use dropbag_pack::plan::QuantityRange;
use dropbag_values::units::{Distance, Elapsed};

const MAX_DISTANCE: Distance = Distance::from_kilometres(1500.0);
const MAX_DURATION: Elapsed = Elapsed::from_hours(48.0);
/// In "Run 1 - 5 km" the first number is a label, and not the start of a range.
pub const MAX_RANGE_RATIO: f64 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Size {
    Distance(QuantityRange<Distance>),
    Duration(QuantityRange<Elapsed>),
    /// A figure with no certain meaning, such as a "20m" that could be minutes or miles.
    Ambiguous,
}

/// The unit of numbers that have none, which only a spreadsheet can give.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unit {
    Distance(Distance),
    Duration(Elapsed),
}

impl Unit {
    pub const MINUTE: Self = Self::Duration(Elapsed::from_minutes(1.0));

    /// Parses a unit in lower case. "m" is the metre.
    pub fn parse(word: &str) -> Option<Self> {
        let english = match word {
            "'" | "minuten" | "minutos" | "minuti" | "minuter" | "minutter" | "mn" | "мин"
            | "分钟" | "分" => "min",
            "\"" | "sek" | "seg" => "s",
            "std" | "stunde" | "stunden" | "heure" | "heures" | "hora" | "horas" | "uur"
            | "timmar" | "timer" => "h",
            "kilometros" | "км" | "公里" => "km",
            "metros" | "metri" | "米" => "m",
            _ => word,
        };
        match Distance::parse_unit(english) {
            Some(distance) => Some(Self::Distance(distance)),
            None => Elapsed::parse_unit(english).map(Self::Duration),
        }
    }

    /// Returns true for the kilometre and the mile.
    pub fn is_road_unit(self) -> bool {
        matches!(self, Self::Distance(unit) if unit.metres() >= 1000.0)
    }

    pub fn multiply(self, count: f64) -> Size {
        match self {
            Self::Distance(unit) => Size::Distance(QuantityRange::exact(unit * count)),
            Self::Duration(unit) => Size::Duration(QuantityRange::exact(unit * count)),
        }
    }
}

impl Size {
    /// Returns `self / other` at their lower ends, or `None` if their dimensions differ.
    pub fn divide_by(self, other: Self) -> Option<f64> {
        match (self, other) {
            (Self::Distance(own), Self::Distance(other)) => {
                Some(own.min.metres() / other.min.metres())
            }
            (Self::Duration(own), Self::Duration(other)) => {
                Some(own.min.seconds() / other.min.seconds())
            }
            _ => None,
        }
    }

    pub fn extend_to(self, upper: Self) -> Option<Self> {
        let ratio = upper.divide_by(self)?;
        if ratio <= 1.0 || ratio > MAX_RANGE_RATIO {
            return None;
        }
        match (self, upper) {
            (Self::Distance(lower), Self::Distance(upper)) => Some(Self::Distance(QuantityRange {
                min: lower.min,
                max: upper.max,
            })),
            (Self::Duration(lower), Self::Duration(upper)) => Some(Self::Duration(QuantityRange {
                min: lower.min,
                max: upper.max,
            })),
            _ => None,
        }
    }

    pub fn is_plausible(self) -> bool {
        match self {
            Self::Distance(range) => range.min.metres() > 0.0 && range.max <= MAX_DISTANCE,
            Self::Duration(range) => range.min.seconds() > 0.0 && range.max <= MAX_DURATION,
            Self::Ambiguous => false,
        }
    }
}
