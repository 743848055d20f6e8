//! Analyses a track, whatever format it was recorded in.

mod best_efforts;
mod curve;
mod detected_repeats;
mod elevation;
mod heart_rate;
mod lap_repeats;
mod plausibility;
mod power;
mod splits;
mod terrain;
#[cfg(test)]
mod tests;

use dropbag_pack::activities::{ActivityMetrics, RepeatSet, RepeatSource};
use dropbag_values::sport::Sport;
use dropbag_values::units::Distance;

pub use self::best_efforts::scale_whole_effort;
pub use self::elevation::build_profile;
use self::terrain::Terrain;
use super::sample::{Lap, PoolLength};
use super::track::Track;
use crate::activities::analysis::Analysis;
use crate::activities::statistics::{WeightedMean, is_within};

/// The samples' distance is used only within this fraction of the summary's. A treadmill
/// calibration, for one, changes only the summary.
const DISTANCE_TOLERANCE: f64 = 0.05;
/// An activity that names no sport is analysed as a ride from this speed, in m/s, and else as a
/// run, since a list may name its sport later.
const MIN_UNNAMED_RIDE_SPEED: f64 = 5.0;
/// A lower mean cadence on foot counts the strides of one leg.
const MIN_STEP_CADENCE: f64 = 110.0;

pub struct AnalysisInput<'a> {
    pub sport: Sport,
    pub metrics: ActivityMetrics,
    pub track: &'a Track,
    pub laps: &'a [Lap],
    pub pool_lengths: &'a [PoolLength],
}

pub fn analyse_recording(input: &AnalysisInput) -> Analysis {
    let track = input.track;
    let sport = choose_sport(input);
    let terrain = Terrain::new(track, sport);
    let mut analysis = Analysis::new(sport);
    analysis.has_power = track.points.iter().any(|point| point.watts > Some(0));
    analysis.summary.heart_rates = heart_rate::build_histogram(track);
    analysis.summary.average_cadence = compute_average_cadence(track, sport);

    if sport == Sport::Swim {
        analysis.has_distance = !input.pool_lengths.is_empty();
        analysis.summary.best_efforts = best_efforts::find_pool_efforts(input.pool_lengths);
    } else if has_usable_distance(input) {
        analyse_distance(&mut analysis, track, &terrain);
    }
    if sport == Sport::Ride && analysis.has_power {
        analysis.summary.best_power = power::find_best_power(track);
        analysis.summary.weighted_watts = power::compute_weighted_watts(track);
    }
    analysis.details.repeats = find_repeats(input, &terrain, sport);
    match &analysis.details.repeats {
        Some(set) => analysis.summary.repeat_count = set.repeats.len() as u32,
        None => {
            analysis.summary.drift_percent =
                heart_rate::compute_drift_percent(track, &terrain, sport)
        }
    }
    analysis
}

fn choose_sport(input: &AnalysisInput) -> Sport {
    match input.metrics.get_speed() {
        Some(speed) if input.sport == Sport::Other => {
            if speed.metres_per_second() >= MIN_UNNAMED_RIDE_SPEED {
                Sport::Ride
            } else {
                Sport::Run
            }
        }
        _ => input.sport,
    }
}

fn has_usable_distance(input: &AnalysisInput) -> bool {
    let Some(distance) = input.metrics.distance else {
        return false;
    };
    is_within(
        input.track.get_end().distance,
        distance.metres(),
        DISTANCE_TOLERANCE,
    )
}

fn analyse_distance(analysis: &mut Analysis, track: &Track, terrain: &Terrain) {
    let end = track.get_end();
    analysis.has_distance = true;
    analysis.details.halves = Some(splits::compute_halves(track));
    analysis.summary.best_efforts = best_efforts::find_track_efforts(track, analysis.sport);
    analysis.summary.graded_speed = terrain.get_graded_speed(0.0, end.distance, end.timer);
    analysis.details.kilometre_splits =
        splits::compute_splits(track, terrain, Distance::from_kilometres(1.0));
    analysis.details.mile_splits =
        splits::compute_splits(track, terrain, Distance::from_miles(1.0));
}

fn find_repeats(input: &AnalysisInput, terrain: &Terrain, sport: Sport) -> Option<RepeatSet> {
    let repeats = lap_repeats::find_lap_repeats(input.laps, terrain, sport);
    if !repeats.is_empty() {
        return Some(RepeatSet {
            source: RepeatSource::Laps,
            repeats,
        });
    }
    let repeats = detected_repeats::detect_repeats(input.track, terrain, sport);
    if !repeats.is_empty() {
        return Some(RepeatSet {
            source: RepeatSource::Detected,
            repeats,
        });
    }
    None
}

/// Leaves out standing and coasting.
fn compute_average_cadence(track: &Track, sport: Sport) -> Option<u16> {
    let mut cadence = WeightedMean::default();
    for [previous, point] in track.points.array_windows() {
        if point.cadence > Some(0) {
            cadence.add(point.cadence, track.get_weight(previous, point));
        }
    }
    let mean = cadence.get_mean()?;
    match sport {
        Sport::Run if mean < MIN_STEP_CADENCE => Some((2.0 * mean).round() as u16),
        Sport::Run | Sport::Ride => Some(mean.round() as u16),
        _ => None,
    }
}
