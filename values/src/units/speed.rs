//! Speeds and paces.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::distance::Distance;
use super::elapsed::Elapsed;
use super::number::Decimal;
use super::system::{Quantity, Units};

/// Formatted in km/h or mph.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Speed(f64);

/// A speed formatted as the time for a kilometre or a mile.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pace(pub Speed);

/// A speed formatted as the time for 100 metres or yards.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SwimPace(pub Speed);

impl Speed {
    pub const fn from_metres_per_second(speed: f64) -> Self {
        Self(speed)
    }

    pub const fn per_hour(distance: Distance) -> Self {
        Self(distance.metres() / 3600.0)
    }

    /// `None` unless both are above zero.
    pub fn from_distance_and_time(distance: Distance, time: Elapsed) -> Option<Self> {
        let is_positive = distance.metres() > 0.0 && time.seconds() > 0.0;
        is_positive.then_some(Self(distance.metres() / time.seconds()))
    }

    pub const fn metres_per_second(self) -> f64 {
        self.0
    }

    pub fn get_time_for(self, distance: Distance) -> Elapsed {
        Elapsed::from_seconds(distance.metres() / self.0)
    }

    pub fn get_distance_in(self, time: Elapsed) -> Distance {
        Distance::from_metres(self.0 * time.seconds())
    }

    fn write_pace(
        self,
        distance: Distance,
        label: &str,
        formatter: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let seconds = self.get_time_for(distance).seconds().round() as u64;
        write!(formatter, "{}:{:02}/{label}", seconds / 60, seconds % 60)
    }
}

impl Quantity for Speed {
    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let distance = self.get_distance_in(Elapsed::from_hours(1.0));
        match units {
            Units::Metric => write!(formatter, "{} km/h", Decimal(distance.kilometres(), 1)),
            Units::Imperial => write!(formatter, "{} mph", Decimal(distance.miles(), 1)),
        }
    }
}

impl Quantity for Pace {
    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match units {
            Units::Metric => self
                .0
                .write_pace(Distance::from_kilometres(1.0), "km", formatter),
            Units::Imperial => self
                .0
                .write_pace(Distance::from_miles(1.0), "mi", formatter),
        }
    }
}

impl Quantity for SwimPace {
    fn write(self, units: Units, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match units {
            Units::Metric => self
                .0
                .write_pace(Distance::from_metres(100.0), "100 m", formatter),
            Units::Imperial => self
                .0
                .write_pace(Distance::from_yards(100.0), "100 yd", formatter),
        }
    }
}
