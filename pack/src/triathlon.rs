//! The standard triathlon distances.

use dropbag_values::units::Distance;
use strum::IntoEnumIterator;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter)]
pub enum TriathlonFormat {
    #[strum(to_string = "sprint triathlon")]
    Sprint,
    #[strum(to_string = "Olympic triathlon")]
    Olympic,
    #[strum(to_string = "70.3 triathlon")]
    Half,
    #[strum(to_string = "140.6 triathlon")]
    Full,
}

impl TriathlonFormat {
    /// Returns the distances of the swim, the ride and the run.
    pub fn get_legs(self) -> [Distance; 3] {
        let kilometres = match self {
            Self::Sprint => [0.75, 20.0, 5.0],
            Self::Olympic => [1.5, 40.0, 10.0],
            Self::Half => [1.9, 90.0, 21.0975],
            Self::Full => [3.8, 180.0, 42.195],
        };
        kilometres.map(Distance::from_kilometres)
    }

    pub fn get_distance(self) -> Distance {
        self.get_legs().into_iter().sum()
    }

    /// Returns the format whose total distance has the smallest ratio to `distance`.
    pub fn find_nearest(distance: Distance) -> Self {
        let get_log_ratio = |format: Self| (format.get_distance() / distance).ln().abs();
        let mut nearest = Self::Sprint;
        for format in Self::iter() {
            if get_log_ratio(format) < get_log_ratio(nearest) {
                nearest = format;
            }
        }
        nearest
    }
}
