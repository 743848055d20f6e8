//! Altitude along a course or a recording, and the cost of running its grades.

use dropbag_values::units::Distance;
use serde::{Deserialize, Serialize};

/// Pairs of a grade in percent and the cost of a metre at that grade, in level metres.
///
/// This is Strava's curve of equal heart rate, as measured by Aaron Schroeder
/// (github.com/aaron-schroeder/specialsauce, MIT licence).
const GRADE_FACTORS: [(f64, f64); 21] = [
    (-45.0, 2.096),
    (-30.0, 1.495),
    (-25.0, 1.273),
    (-20.0, 1.081),
    (-15.0, 0.941),
    (-10.0, 0.876),
    (-8.0, 0.876),
    (-6.0, 0.891),
    (-4.0, 0.918),
    (-2.0, 0.960),
    (0.0, 1.0),
    (2.0, 1.055),
    (4.0, 1.135),
    (6.0, 1.228),
    (8.0, 1.337),
    (10.0, 1.459),
    (15.0, 1.846),
    (20.0, 2.297),
    (25.0, 2.727),
    (30.0, 3.158),
    (45.0, 4.286),
];

/// Returns the cost of running a metre at `grade` (rise over run), in level metres.
pub fn get_grade_factor(grade: f64) -> f64 {
    let percent = (grade * 100.0).clamp(-45.0, 45.0);
    let upper_index = GRADE_FACTORS.partition_point(|row| row.0 < percent).max(1);
    let (lower_percent, lower_factor) = GRADE_FACTORS[upper_index - 1];
    let (upper_percent, upper_factor) = GRADE_FACTORS[upper_index];
    let fraction = (percent - lower_percent) / (upper_percent - lower_percent);
    lower_factor + fraction * (upper_factor - lower_factor)
}

/// Altitudes at equal steps of distance. It holds no position.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ElevationProfile {
    distance: Distance,
    /// In metres, from the start to the finish. Empty if the source has no altitudes.
    altitudes: Vec<f32>,
}

/// The part of one step of a profile that lies within a range.
struct Step {
    metres: f64,
    grade: f64,
}

impl ElevationProfile {
    /// `altitudes` divide `distance` into equal steps.
    pub fn new(distance: Distance, altitudes: Vec<f32>) -> Self {
        Self {
            distance,
            altitudes,
        }
    }

    pub fn get_distance(&self) -> Distance {
        self.distance
    }

    pub fn has_altitude(&self) -> bool {
        self.altitudes.len() >= 2 && self.distance.metres() > 0.0
    }

    /// Returns the altitude at the step nearest to `position`, if the profile has altitudes.
    pub fn get_altitude(&self, position: Distance) -> Option<Distance> {
        let step_count = self.altitudes.len().checked_sub(1)?;
        let index = (position / self.distance * step_count as f64).round() as usize;
        Some(Distance::from_metres(f64::from(
            *self.altitudes.get(index)?,
        )))
    }

    /// Returns the level distance that costs as much to run as `start..end`.
    pub fn get_flat_distance(&self, start: Distance, end: Distance) -> Distance {
        let mut metres = (end - start).metres();
        for step in self.iter_steps(start, end) {
            metres += step.metres * (get_grade_factor(step.grade) - 1.0);
        }
        Distance::from_metres(metres)
    }

    pub fn get_ascent(&self, start: Distance, end: Distance) -> Distance {
        let steps = self.iter_steps(start, end);
        Distance::from_metres(
            steps
                .map(|step| step.metres * step.grade.max(0.0))
                .sum::<f64>()
                .abs(),
        )
    }

    pub fn get_descent(&self, start: Distance, end: Distance) -> Distance {
        let steps = self.iter_steps(start, end);
        Distance::from_metres(
            steps
                .map(|step| step.metres * step.grade.min(0.0))
                .sum::<f64>()
                .abs(),
        )
    }

    /// Returns the mean absolute change of grade from one step to the next.
    pub fn get_roughness(&self) -> f64 {
        let mut sum = 0.0;
        for [first, second, third] in self.altitudes.array_windows() {
            sum += f64::from(first - 2.0 * second + third).abs();
        }
        sum / self.distance.metres().max(1.0)
    }

    fn iter_steps(&self, start: Distance, end: Distance) -> impl Iterator<Item = Step> {
        let step_count = if self.has_altitude() {
            self.altitudes.len() - 1
        } else {
            0
        };
        let step_metres = self.distance.metres() / step_count as f64;
        let first_index = (start.metres() / step_metres) as usize;
        let end_index = ((end.metres() / step_metres).ceil() as usize).min(step_count);
        (first_index..end_index).map(move |index| {
            let step_start = (index as f64 * step_metres).max(start.metres());
            let step_end = ((index + 1) as f64 * step_metres).min(end.metres());
            let rise = self.altitudes[index + 1] - self.altitudes[index];
            Step {
                metres: step_end - step_start,
                grade: f64::from(rise) / step_metres,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grade_factor_is_interpolated_and_clamped() {
        let factors =
            [0.0, 0.05, -0.06, 0.9].map(|grade| format!("{:.4}", get_grade_factor(grade)));
        assert_eq!(factors, ["1.0000", "1.1815", "0.8910", "4.2860"]);
    }

    #[test]
    fn range_counts_only_its_part_of_each_step() {
        let profile = ElevationProfile::new(Distance::from_metres(2000.0), vec![0.0, 60.0, 0.0]);
        let [start, end] = [500.0, 2000.0].map(Distance::from_metres);
        assert_eq!(
            profile.get_flat_distance(start, end).metres().round(),
            1505.0
        );
        assert_eq!(profile.get_ascent(start, end).metres().round(), 30.0);
        assert_eq!(profile.get_descent(start, end).metres().round(), 60.0);
    }

    #[test]
    fn profile_without_altitudes_is_level() {
        let distance = Distance::from_metres(5000.0);
        let profile = ElevationProfile::new(distance, Vec::new());
        assert_eq!(
            profile.get_flat_distance(Distance::default(), distance),
            distance
        );
    }
}
