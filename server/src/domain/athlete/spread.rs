//! The 80% range around a prediction. It is continuous in distance, as the prediction is.

use dropbag_pack::athlete::Route;
use dropbag_values::sport::Sport;
use dropbag_values::units::Distance;

use super::interpolation::{get_fraction, interpolate};
use super::scaling::{MIN_ENDURANCE_DISTANCE, get_flat_distance, get_marathon_fraction};

/// The 10th and 90th percentiles of actual time divided by predicted time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    pub fast: f64,
    pub slow: f64,
}

impl Spread {
    pub const RULE_OF_THUMB: Self = Self::new(0.85, 1.25);
    /// A rule of thumb, extrapolated to four times the distance or more.
    const LONG_EXTRAPOLATION: Self = Self::new(0.82, 1.4);
    // These three are measured on the data of Vickers and Vertosick (2016).
    const RIEGEL: Self = Self::new(0.95, 1.11);
    const MARATHON: Self = Self::new(0.937, 1.094);
    const MARATHON_WITH_WEEKLY_DISTANCE: Self = Self::new(0.941, 1.088);
    /// Measured on public running logs.
    const HARD_TRAINING: Self = Self::new(0.91, 1.09);
    /// A log with no hard effort understates race speed by an unknown amount.
    const EASY_TRAINING: Self = Self::new(0.82, 1.1);

    pub const fn new(fast: f64, slow: f64) -> Self {
        Self { fast, slow }
    }

    /// Returns the spread of a road run of `distance`, predicted from a road race.
    pub fn from_road_result(distance: Distance, has_weekly_distance: bool) -> Self {
        let marathon = if has_weekly_distance {
            Self::MARATHON_WITH_WEEKLY_DISTANCE
        } else {
            Self::MARATHON
        };
        Self::RIEGEL.interpolate(marathon, get_marathon_fraction(distance))
    }

    /// Returns the spread of a road run predicted from training. `intensity` is 0 for easy and 1 for hard efforts.
    pub fn from_training(intensity: f64) -> Self {
        Self::EASY_TRAINING.interpolate(Self::HARD_TRAINING, intensity)
    }

    /// Widens a spread that was measured on road runs, by `irregularity` from [`get_irregularity`].
    pub fn widen_range(self, irregularity: f64, distance_ratio: f64) -> Self {
        let rule_of_thumb = Self::RULE_OF_THUMB.interpolate(
            Self::LONG_EXTRAPOLATION,
            get_fraction(distance_ratio, 3.0..4.0),
        );
        self.interpolate(self.union(rule_of_thumb), irregularity)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.fast.min(other.fast), self.slow.max(other.slow))
    }

    pub fn interpolate(self, other: Self, fraction: f64) -> Self {
        Self::new(
            interpolate(self.fast, other.fast, fraction),
            interpolate(self.slow, other.slow, fraction),
        )
    }
}

/// Returns 0 for a flat road run from 1500 m to the marathon, on which spreads were measured. It rises to 1 for
/// trails, hills, sprints, ultras and other sports.
pub fn get_irregularity(route: Route) -> f64 {
    if route.sport != Sport::Run {
        return 1.0;
    }
    let terrain = get_fraction(get_flat_distance(route) / route.distance, 1.02..1.1);
    let ultra = get_fraction(route.distance / Distance::MARATHON, 1.02..1.18);
    let sprint = get_fraction(MIN_ENDURANCE_DISTANCE / route.distance, 1.0..1.5);
    terrain.max(ultra).max(sprint)
}
