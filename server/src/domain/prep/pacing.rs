//! Distributes a finish time over a course by even effort.

use dropbag_pack::activities::ElevationProfile;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed, Speed};

use super::ride_speed::{get_ride_power, get_ride_speed};
use crate::domain::athlete::timeline::round_to_second;

/// Grades are averaged over segments of about this length, or longer ones on a long course.
const SEGMENT_LENGTH: Distance = Distance::from_metres(100.0);
const MAX_SEGMENT_COUNT: usize = 600;
const POWER_ITERATIONS: usize = 4;
/// A remainder shorter than this fraction of the split length joins the last split.
const MIN_SPLIT_FRACTION: f64 = 0.03;

/// The time at each point of a course.
pub struct PacingCurve<'a> {
    sport: Sport,
    distance: Distance,
    profile: Option<&'a ElevationProfile>,
    /// The elapsed time at the boundaries of equal segments, from the start to the finish.
    boundary_times: Vec<Elapsed>,
}

#[derive(Debug, Clone, Copy)]
pub struct Split {
    pub end: Distance,
    /// Whole seconds, so that the durations sum to the last `elapsed`.
    pub duration: Elapsed,
    pub elapsed: Elapsed,
    pub speed: Option<Speed>,
    /// `None` without a profile.
    pub ascent: Option<Distance>,
    pub descent: Option<Distance>,
}

/// Returns true if the cost of a grade is known for `sport`.
pub fn has_grade_model(sport: Sport) -> bool {
    matches!(sport, Sport::Run | Sport::Walk | Sport::Ride)
}

impl<'a> PacingCurve<'a> {
    /// `profile` is stretched to `distance`. Without one, the pace is even.
    pub fn new(
        sport: Sport,
        distance: Distance,
        duration: Elapsed,
        profile: Option<&'a ElevationProfile>,
    ) -> Self {
        let costs = match profile {
            None => vec![1.0],
            Some(profile) if sport == Sport::Ride => list_ride_costs(profile, distance, duration),
            Some(profile) => list_run_costs(profile),
        };
        let total_cost: f64 = costs.iter().sum();
        let mut boundary_times = vec![Elapsed::default()];
        let mut cumulative_cost = 0.0;
        for cost in costs {
            cumulative_cost += cost;
            boundary_times.push(duration * (cumulative_cost / total_cost));
        }
        Self {
            sport,
            distance,
            profile,
            boundary_times,
        }
    }

    pub fn list_splits(&self, split_length: Distance) -> Vec<Split> {
        let split_count = (self.distance / split_length - MIN_SPLIT_FRACTION)
            .ceil()
            .max(1.0) as usize;
        let mut splits = Vec::with_capacity(split_count);
        for index in 0..split_count {
            let start = split_length * index as f64;
            let end = if index + 1 == split_count {
                self.distance
            } else {
                start + split_length
            };
            splits.push(self.create_split(start, end));
        }
        splits
    }

    /// Returns `None` without a profile.
    pub fn get_ascent(&self) -> Option<Distance> {
        let profile = self.profile?;
        Some(profile.get_ascent(Distance::default(), profile.get_distance()))
    }

    /// Returns the speed of the same effort on level ground, for a race on foot with a profile.
    pub fn get_flat_speed(&self) -> Option<Speed> {
        let profile = self.profile?;
        if self.sport == Sport::Ride {
            return None;
        }
        let mean_grade_factor = profile
            .get_flat_distance(Distance::default(), profile.get_distance())
            / profile.get_distance();
        Speed::from_distance_and_time(
            self.distance * mean_grade_factor,
            self.get_time_at(self.distance),
        )
    }

    /// Returns the distance covered after `time`.
    pub fn get_position_at(&self, time: Elapsed) -> Distance {
        let segment_count = self.boundary_times.len() - 1;
        let index = self
            .boundary_times
            .partition_point(|&boundary| boundary <= time)
            .clamp(1, segment_count)
            - 1;
        let (start, end) = (self.boundary_times[index], self.boundary_times[index + 1]);
        self.distance * ((index as f64 + (time - start) / (end - start)) / segment_count as f64)
    }

    fn get_time_at(&self, position: Distance) -> Elapsed {
        let segment_count = self.boundary_times.len() - 1;
        let segments = position / self.distance * segment_count as f64;
        let index = (segments as usize).min(segment_count - 1);
        let (start, end) = (self.boundary_times[index], self.boundary_times[index + 1]);
        start + (end - start) * (segments - index as f64)
    }

    fn create_split(&self, start: Distance, end: Distance) -> Split {
        let (start_time, end_time) = (self.get_time_at(start), self.get_time_at(end));
        let elapsed = round_to_second(end_time);
        let mut split = Split {
            end,
            duration: elapsed - round_to_second(start_time),
            elapsed,
            speed: Speed::from_distance_and_time(end - start, end_time - start_time),
            ascent: None,
            descent: None,
        };
        if let Some(profile) = self.profile {
            let scale = profile.get_distance() / self.distance;
            split.ascent = Some(profile.get_ascent(start * scale, end * scale));
            split.descent = Some(profile.get_descent(start * scale, end * scale));
        }
        split
    }
}

/// Returns the start and end of each equal segment of `profile`.
fn list_segments(profile: &ElevationProfile) -> Vec<std::ops::Range<Distance>> {
    let count =
        ((profile.get_distance() / SEGMENT_LENGTH).round() as usize).clamp(1, MAX_SEGMENT_COUNT);
    let length = profile.get_distance() * (1.0 / count as f64);
    (0..count)
        .map(|index| length * index as f64..length * (index + 1) as f64)
        .collect()
}

/// Returns each segment's equivalent flat distance, in metres.
fn list_run_costs(profile: &ElevationProfile) -> Vec<f64> {
    let segments = list_segments(profile).into_iter();
    segments
        .map(|segment| {
            profile
                .get_flat_distance(segment.start, segment.end)
                .metres()
        })
        .collect()
}

/// Returns each segment's seconds per metre, at the constant power that gives about `duration`.
fn list_ride_costs(profile: &ElevationProfile, distance: Distance, duration: Elapsed) -> Vec<f64> {
    let mut grades = Vec::new();
    for segment in list_segments(profile) {
        let rise = profile.get_ascent(segment.start, segment.end)
            - profile.get_descent(segment.start, segment.end);
        grades.push(rise / (segment.end - segment.start));
    }
    let goal_cost = duration.seconds() / distance.metres();
    let mut flat_speed = 1.0 / goal_cost;
    let mut costs = Vec::new();
    for _ in 0..POWER_ITERATIONS {
        let watts = get_ride_power(Speed::from_metres_per_second(flat_speed), 0.0);
        costs = grades
            .iter()
            .map(|&grade| 1.0 / get_ride_speed(watts, grade).metres_per_second())
            .collect();
        let mean_cost = costs.iter().sum::<f64>() / costs.len() as f64;
        // On a climb, speed varies with about the square of the flat speed, so a full correction would overshoot.
        flat_speed *= (mean_cost / goal_cost).sqrt();
    }
    costs
}

#[cfg(test)]
mod tests {
    use super::*;

    const KILOMETRE: Distance = Distance::from_kilometres(1.0);

    /// One kilometre each of flat road, 4% up and 4% down.
    fn create_hill() -> ElevationProfile {
        ElevationProfile::new(KILOMETRE * 3.0, vec![100.0, 100.0, 140.0, 100.0])
    }

    fn list_seconds(curve: &PacingCurve) -> Vec<f64> {
        curve
            .list_splits(KILOMETRE)
            .iter()
            .map(|split| split.duration.seconds())
            .collect()
    }

    #[test]
    fn splits_without_profile_are_even_and_sum_to_goal() {
        let curve = PacingCurve::new(
            Sport::Run,
            KILOMETRE * 3.5,
            Elapsed::from_seconds(1000.0),
            None,
        );
        assert_eq!(list_seconds(&curve), [286.0, 285.0, 286.0, 143.0]);
    }

    #[test]
    fn short_remainder_joins_last_split() {
        let curve = PacingCurve::new(
            Sport::Run,
            KILOMETRE * 2.01,
            Elapsed::from_seconds(603.0),
            None,
        );
        assert_eq!(list_seconds(&curve), [300.0, 303.0]);
    }

    #[test]
    fn run_splits_follow_grade_factors() {
        let hill = create_hill();
        let curve = PacingCurve::new(
            Sport::Run,
            KILOMETRE * 3.0,
            Elapsed::from_seconds(3053.0),
            Some(&hill),
        );
        assert_eq!(list_seconds(&curve), [1000.0, 1135.0, 918.0]);
        assert_eq!(
            curve
                .get_position_at(Elapsed::from_seconds(2135.0))
                .metres()
                .round(),
            2000.0
        );
    }

    #[test]
    fn ride_splits_use_constant_power() {
        let hill = create_hill();
        let expected =
            [0.0, 0.04, -0.04].map(|grade| get_ride_speed(200.0, grade).get_time_for(KILOMETRE));
        let curve = PacingCurve::new(
            Sport::Ride,
            KILOMETRE * 3.0,
            expected.into_iter().sum(),
            Some(&hill),
        );
        for (actual, expected) in list_seconds(&curve).into_iter().zip(expected) {
            assert!(
                (actual - expected.seconds()).abs() <= 1.0,
                "expected {expected}, found {actual} s"
            );
        }
    }
}
