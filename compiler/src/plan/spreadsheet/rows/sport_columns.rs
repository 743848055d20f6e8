//! Joins the cells of columns such as "Run (km)" and "Run time" with the workout that they measure.

use dropbag_pack::plan::{Entry, Kind, ParsedWorkout};
use dropbag_values::sport::Sport;

/// A workout from a column such as "PM" or "Swim".
pub struct Session {
    pub entry: Entry<'static>,
    /// Its heading names a sport, and its cell is only a distance or a duration.
    pub has_only_size: bool,
}

/// Appends `session`, unless it is another size of the one before.
pub fn push_session(sessions: &mut Vec<Session>, session: Session) {
    let next = session.entry.workout;
    match sessions
        .last_mut()
        .map(|previous| &mut previous.entry.workout)
    {
        Some(previous) if session.has_only_size && adds_other_size(*previous, next) => {
            copy_sizes(next, previous)
        }
        _ => sessions.push(session),
    }
}

/// Gives each size to the row's workout in that sport. Any other session is a workout of its own.
pub fn merge_sport_sizes(
    mut entries: Vec<Entry<'static>>,
    sessions: Vec<Session>,
) -> Vec<Entry<'static>> {
    let mut remaining = Vec::new();
    for session in sessions {
        let size = session.entry.workout;
        let mut workouts = entries.iter_mut().map(|entry| &mut entry.workout);
        match workouts.find(|workout| session.has_only_size && is_measured_by(**workout, size)) {
            Some(workout) => {
                copy_sizes(size, workout);
                workout.sport = workout.sport.or(size.sport);
                if workout.kind == Kind::Note {
                    workout.kind = Kind::Workout;
                }
            }
            None => remaining.push(session.entry),
        }
    }
    // The legs of a brick replace it.
    if remaining.len() > 1 {
        entries.retain(|entry| {
            entry.workout.kind != Kind::Workout || entry.workout.sport != Some(Sport::Triathlon)
        });
    }
    entries.append(&mut remaining);
    entries
}

fn is_measured_by(workout: ParsedWorkout, size: ParsedWorkout) -> bool {
    match workout.sport {
        _ if workout.kind == Kind::Rest => false,
        // Cross-training is any endurance sport but running.
        Some(Sport::Ride | Sport::Swim | Sport::Walk | Sport::Row)
            if size.sport == Some(Sport::Other) =>
        {
            true
        }
        Some(_) => workout.sport == size.sport,
        None => {
            !matches!(size.sport, Some(Sport::Strength | Sport::Yoga)) || workout.kind == Kind::Note
        }
    }
}

fn adds_other_size(previous: ParsedWorkout, next: ParsedWorkout) -> bool {
    let repeats_distance = previous.distance.is_some() && next.distance.is_some();
    let repeats_duration = previous.duration.is_some() && next.duration.is_some();
    previous.sport == next.sport && !repeats_distance && !repeats_duration
}

fn copy_sizes(source: ParsedWorkout, target: &mut ParsedWorkout) {
    target.distance = source.distance.or(target.distance);
    target.duration = source.duration.or(target.duration);
}
