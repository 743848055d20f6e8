//! Tests a size in a workout's text against the other size, which a spreadsheet's column states.

use std::ops::RangeInclusive;

use dropbag_pack::plan::{Effort, ParsedWorkout};
use dropbag_values::sport::Sport;

use super::totals::Totals;

/// In metres a second: from a walk to 3:00/km.
const RUN_SPEEDS: RangeInclusive<f64> = 1.2..=5.6;
/// If a hard run seems slower than 6:40/km, its distance is only that of its main set.
const MIN_HARD_RUN_SPEED: f64 = 2.5;
/// If a hard run seems faster than 5:33/km, its duration may be only that of its main set.
const MAX_SLOW_RUN_SPEED: f64 = 3.0;

/// Returns false if, beside a column's size, the text's other size may be that of a part, as the
/// duration of "20 min tempo" is in a row of 9 km.
pub fn is_whole_workout(workout: &ParsedWorkout, column_totals: Totals) -> bool {
    let is_hard = workout.effort == Some(Effort::Hard);
    let (Some(distance), Some(duration)) = (workout.distance, workout.duration) else {
        return !is_hard;
    };
    if !matches!(workout.sport, None | Some(Sport::Run)) {
        return !is_hard;
    }
    let metres_per_second = distance.min.metres() / duration.min.seconds();
    match column_totals.distance {
        None if is_hard => metres_per_second >= MIN_HARD_RUN_SPEED,
        Some(_) if is_hard => metres_per_second <= MAX_SLOW_RUN_SPEED,
        _ => RUN_SPEEDS.contains(&metres_per_second),
    }
}
