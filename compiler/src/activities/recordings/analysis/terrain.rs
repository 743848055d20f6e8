//! The altitude along one recording, and whether it is smooth enough to adjust pace for.

use dropbag_pack::activities::ElevationProfile;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Speed};

use super::elevation::build_profile;
use crate::activities::recordings::track::Track;

const FINE_STEP_METRES: f64 = 40.0;
const COARSE_STEP_METRES: f64 = 200.0;
/// The grade curve is convex, so noise in altitude always flatters the pace. If the grade changes
/// by more than this from one fine step to the next, on average, coarse steps are used.
const MAX_FINE_ROUGHNESS: f64 = 0.035;
/// Above this, pace is not adjusted at all.
const MAX_ROUGHNESS: f64 = 0.1;

pub struct Terrain {
    profile: ElevationProfile,
    can_adjust_pace: bool,
    /// The altitude is too noisy to tell a short descent from a surge.
    pub is_rough: bool,
}

impl Terrain {
    pub fn new(track: &Track, sport: Sport) -> Self {
        let mut profile = build_profile(&track.points, FINE_STEP_METRES);
        let roughness = profile.get_roughness();
        let is_rough = roughness > MAX_FINE_ROUGHNESS;
        if is_rough {
            profile = build_profile(&track.points, COARSE_STEP_METRES);
        }
        let can_adjust_pace =
            sport == Sport::Run && profile.has_altitude() && roughness <= MAX_ROUGHNESS;
        Self {
            profile,
            can_adjust_pace,
            is_rough,
        }
    }

    /// Returns the level metres of equal effort, or the plain metres if pace is not adjusted.
    pub fn get_effort_metres(&self, start_metres: f64, end_metres: f64) -> f64 {
        if !self.can_adjust_pace {
            return end_metres - start_metres;
        }
        let [start, end] = [start_metres, end_metres].map(Distance::from_metres);
        self.profile.get_flat_distance(start, end).metres()
    }

    pub fn get_graded_speed(
        &self,
        start_metres: f64,
        end_metres: f64,
        seconds: f64,
    ) -> Option<Speed> {
        if !self.can_adjust_pace {
            return None;
        }
        let distance = Distance::from_metres(self.get_effort_metres(start_metres, end_metres));
        Speed::from_distance_and_time(distance, Elapsed::from_seconds(seconds))
    }

    pub fn get_altitude_change(&self, start_metres: f64, end_metres: f64) -> Option<Distance> {
        if !self.profile.has_altitude() {
            return None;
        }
        let [start, end] = [start_metres, end_metres].map(Distance::from_metres);
        Some(self.profile.get_ascent(start, end) - self.profile.get_descent(start, end))
    }
}
