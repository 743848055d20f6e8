//! Reads FIT. Each session of a file is one activity.

mod contents;
mod decoder;
mod profile;
mod sports;

use std::mem::take;

use chrono::{DateTime, TimeDelta};
use dropbag_pack::activities::{ActivityMetrics, DeviceSettings};
use dropbag_values::sport::Sport;

use self::contents::{Contents, Session};
use self::profile::file_id;
use super::recording::{Recording, report_read_result};
use super::sample::{LapRole, PoolLength, format_limit_problem};
use crate::activities::activity_type::ActivityType;
use crate::activities::entry::{Entry, SourceFormat, validate_duration};
use crate::activities::parsed::ParsedActivities;
use crate::activities::start_time::StartTime;
use crate::diagnostic::Diagnostic;

const EXPORT_HINT: &str = "export it again, or remove it";

pub fn read_fit(name: &str, bytes: &[u8]) -> ParsedActivities {
    let mut contents = Contents::default();
    let result = decoder::visit_messages(bytes, |message| contents.add_message(message));
    if contents.is_other_file {
        return ParsedActivities::from_unused_file(name);
    }
    if contents.is_over_limit() {
        return ParsedActivities::from_error(Diagnostic::error(
            name,
            format_limit_problem(),
            EXPORT_HINT,
        ));
    }

    let mut parsed = ParsedActivities::default();
    let sessions = take_dated_sessions(&mut contents, name, &mut parsed);
    if sessions.is_empty() && parsed.skipped_count == 0 && result.is_ok() {
        let problem = "it holds no activity with a date";
        return ParsedActivities::from_error(Diagnostic::error(name, problem, EXPORT_HINT));
    }

    let recordings = split_recordings(&mut contents, &sessions);
    let multisport_start = find_multisport_start(&contents, &sessions);
    for (session, mut recording) in sessions.iter().zip(recordings) {
        let mut entry = build_entry(&contents, session);
        entry.multisport_start = multisport_start;
        recording.is_damaged = result.is_err();
        recording.device_settings = get_device_settings(&contents, session);
        recording.add_entry(entry, name, &mut parsed);
    }
    let result = result.map_err(|error| Diagnostic::error(name, error.to_string(), EXPORT_HINT));
    report_read_result(name, parsed, result)
}

/// Returns the sessions that have a start time, in order of it, and reports the others.
fn take_dated_sessions(
    contents: &mut Contents,
    name: &str,
    parsed: &mut ParsedActivities,
) -> Vec<Session> {
    let mut sessions = take(&mut contents.sessions);
    // A device that loses power writes no session, and some apps write one without a start.
    if let Some(first_sample) = contents.samples.first() {
        match &mut sessions[..] {
            [] => sessions.push(Session {
                index: 0,
                start_time: Some(first_sample.time),
                activity_type: contents.activity_type.unwrap_or(ActivityType::parse("")),
                metrics: ActivityMetrics::default(),
                elapsed_seconds: None,
                pool_metres: None,
                ftp: None,
            }),
            [session] => session.start_time = session.start_time.or(Some(first_sample.time)),
            _ => {}
        }
    }
    for _ in sessions.extract_if(.., |session| session.start_time.is_none()) {
        let problem = "the device that recorded it did not know the date";
        parsed.add_skipped(Diagnostic::error(
            name,
            problem,
            "add it from Garmin Connect's export",
        ));
    }
    sessions.sort_by_key(|session| session.start_time.unwrap_or_default() as i64);
    sessions
}

/// Gives each sample, pause, lap and length to the last session that had started by its time.
fn split_recordings(contents: &mut Contents, sessions: &[Session]) -> Vec<Recording> {
    let mut recordings: Vec<Recording> = sessions.iter().map(|_| Recording::default()).collect();
    if sessions.is_empty() {
        return recordings;
    }
    let find_index = |time: Option<f64>| {
        sessions
            .partition_point(|session| session.start_time <= time)
            .saturating_sub(1)
    };
    if let [recording] = &mut recordings[..] {
        recording.samples = take(&mut contents.samples);
    }
    for &sample in &contents.samples {
        recordings[find_index(Some(sample.time))]
            .samples
            .push(sample);
    }
    for &pause in &contents.pauses {
        recordings[find_index(Some(pause.start))].pauses.push(pause);
    }
    for timed_lap in &contents.laps {
        let mut lap = timed_lap.lap;
        if lap.role == LapRole::Active
            && let Some(step_index) = lap.step_index
            && let Some(&role) = contents.roles_by_step.get(&step_index)
        {
            lap.role = role;
        }
        recordings[find_index(timed_lap.start_time)].laps.push(lap);
    }
    for length in &contents.lengths {
        let index = find_index(length.start_time);
        if let Some(pool_metres) = sessions[index].pool_metres
            && sessions[index].activity_type.sport == Sport::Swim
        {
            let metres = if length.is_rest { 0.0 } else { pool_metres };
            recordings[index].pool_lengths.push(PoolLength {
                metres,
                seconds: length.seconds,
            });
        }
    }
    recordings
}

fn find_multisport_start(contents: &Contents, sessions: &[Session]) -> Option<StartTime> {
    let first = sessions.first()?;
    let first_sport = first.activity_type.sport;
    if sessions
        .iter()
        .all(|session| session.activity_type.sport == first_sport)
    {
        return None;
    }
    Some(get_start(contents, first))
}

fn get_start(contents: &Contents, session: &Session) -> StartTime {
    let timestamp = session.start_time.unwrap_or_default() as i64;
    let instant = DateTime::from_timestamp_secs(timestamp).unwrap_or_default();
    let wall_clock = contents
        .offset_seconds
        .map(|seconds| instant.naive_utc() + TimeDelta::seconds(seconds));
    StartTime::from_instant(instant, wall_clock)
}

fn build_entry(contents: &Contents, session: &Session) -> Entry {
    let mut activity_type = session.activity_type;
    if file_id::SIMULATORS.contains(&contents.manufacturer.unwrap_or_default()) {
        activity_type.is_virtual = true;
        activity_type.mark_indoor();
    }
    let start = get_start(contents, session);
    let mut entry = Entry::new(SourceFormat::Fit, start, activity_type, session.metrics);
    entry.title.clone_from(&contents.workout_name);
    entry.elapsed = validate_duration(session.elapsed_seconds);
    entry
}

fn get_device_settings(contents: &Contents, session: &Session) -> DeviceSettings {
    let boundaries = contents.hr_boundaries_by_session.get(&session.index);
    // Garmin lists an upper bound for the range below zone 1, and other makers do not.
    let hr_zones = match boundaries.unwrap_or(&contents.hr_boundaries)[..] {
        [_, second, third, fourth, fifth, _] | [second, third, fourth, fifth, _] => {
            Some([second, third, fourth, fifth])
        }
        _ => None,
    };
    DeviceSettings {
        hr_zones: hr_zones.filter(|bounds| bounds.is_sorted_by(|lower, upper| lower < upper)),
        ftp: session.ftp.or(contents.ftp).filter(|&watts| watts > 0),
    }
}
