//! The summary figures of an activity or a part of one.

use dropbag_values::units::{Distance, Elapsed, Speed};
use serde::{Deserialize, Serialize};

/// What was measured over an activity or a lap. Every value that is present is above zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct ActivityMetrics {
    pub distance: Option<Distance>,
    /// Timer time, which excludes pauses.
    pub duration: Option<Elapsed>,
    pub average_hr: Option<u8>,
    pub max_hr: Option<u8>,
    pub ascent: Option<Distance>,
    pub average_watts: Option<u16>,
}

impl ActivityMetrics {
    pub fn get_speed(&self) -> Option<Speed> {
        Speed::from_distance_and_time(self.distance?, self.duration?)
    }
}
