//! Distances, paces and changes, each in its sport's own units.

use std::fmt;

use dropbag_values::sport::Sport;
use dropbag_values::units::{
    Decimal, Distance, Formatted, Pace, PoolDistance, Quantity, Speed, SwimPace, Units,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

/// Swims are in metres or yards, and all else in kilometres or miles.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SportDistance(pub Sport, pub Distance);

/// The time for 100 metres or yards of a swim, 500 metres of a row, or else a kilometre or mile.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SportPace(pub Sport, pub Speed);

/// A pace for sports that are timed over a distance, and a speed for the others.
#[skip_serializing_none]
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Rate {
    pub pace: Option<Formatted<SportPace>>,
    pub speed: Option<Formatted<Speed>>,
}

impl Rate {
    pub fn new(speed: Option<Speed>, sport: Sport, units: Units) -> Self {
        let mut rate = Self::default();
        let Some(speed) = speed else {
            return rate;
        };
        match sport {
            Sport::Run | Sport::Walk | Sport::Swim | Sport::Row => {
                rate.pace = Some(units.format_quantity(SportPace(sport, speed)));
            }
            Sport::Ride | Sport::Ski | Sport::Paddle | Sport::Other => {
                rate.speed = Some(units.format_quantity(speed));
            }
            Sport::Triathlon
            | Sport::Duathlon
            | Sport::Transition
            | Sport::Strength
            | Sport::Yoga => {}
        }
        rate
    }
}

impl Quantity for SportDistance {
    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(Sport::Swim, distance) => PoolDistance(distance).write(units, formatter),
            Self(_, distance) => distance.write(units, formatter),
        }
    }
}

impl Quantity for SportPace {
    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(Sport::Swim, speed) => SwimPace(speed).write(units, formatter),
            Self(Sport::Row, speed) => {
                let time = speed.get_time_for(Distance::from_metres(500.0));
                let seconds = time.seconds().round() as u64;
                write!(formatter, "{}:{:02}/500 m", seconds / 60, seconds % 60)
            }
            Self(_, speed) => Pace(speed).write(units, formatter),
        }
    }
}

pub fn format_optional<Q: Quantity>(value: Option<Q>, units: Units) -> Option<Formatted<Q>> {
    Some(units.format_quantity(value?))
}

pub fn format_distance(
    distance: Option<Distance>,
    sport: Sport,
    units: Units,
) -> Option<Formatted<SportDistance>> {
    Some(units.format_quantity(SportDistance(sport, distance?)))
}

/// Returns text such as "+3.2 km (+8%)". Growth from zero has no percentage.
pub fn format_change(difference: impl fmt::Display, ratio: f64) -> String {
    let sign = if ratio > 1.0 { "+" } else { "" };
    if !ratio.is_finite() {
        return format!("{sign}{difference}");
    }
    format!(
        "{sign}{difference} ({sign}{}%)",
        Decimal((ratio - 1.0) * 100.0, 0)
    )
}

/// Never returns negative zero.
pub fn round_to_tenth(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}
