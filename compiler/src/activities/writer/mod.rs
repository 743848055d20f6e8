//! Writes merged entries to the pack, with what only the whole log can show: which activities
//! were races, and which best efforts are errors.

mod outliers;
mod race_detection;
mod race_title;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use dropbag_pack::activities::{
    ACTIVITIES, Activity, ActivityDetails, AnalysisSummary, BestEffort, DETAILS, OBSERVED_MAX_HR,
    RaceSource, Venue, build_search_text,
};
use dropbag_values::sport::Sport;
use dropbag_values::text;
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use super::analysis::Analysis;
use super::entry::Entry;
use super::recordings::scale_whole_effort;
use crate::build::Build;

const MAX_NAME_CHARACTERS: usize = 120;
const MAX_NOTE_CHARACTERS: usize = 10_000;
/// The highest heart rates of a log are often a sensor's spikes, so this rank is used.
const MAX_HR_RANK: usize = 3;
/// The rank is at least one in this many activities.
const ACTIVITIES_PER_SPIKE: usize = 100;

/// `entries` must be ordered by local date, then by instant.
pub fn write_activities(build: &mut Build, entries: &[Entry]) {
    let mut activities = Vec::with_capacity(entries.len());
    for entry in entries {
        activities.push(build_activity(entry, build.profile.zone));
    }
    let observed_max_hr = find_observed_max_hr(&activities);
    race_detection::mark_races(&mut activities, observed_max_hr);
    outliers::remove_outlying_efforts(&mut activities);

    build.pack.put_list(ACTIVITIES, &activities);
    build
        .pack
        .put_list(DETAILS, entries.iter().map(build_details));
    if let Some(observed_max_hr) = observed_max_hr {
        build.pack.put_record(OBSERVED_MAX_HR, &observed_max_hr);
    }
}

fn build_activity(entry: &Entry, zone: Tz) -> Activity<'static> {
    let title = clean_field(&entry.title, MAX_NAME_CHARACTERS);
    let mut description = clean_field(&entry.description, MAX_NOTE_CHARACTERS);
    if description == title {
        description = Cow::default();
    }
    let private_note = clean_field(&entry.private_note, MAX_NOTE_CHARACTERS);
    let mut activity = Activity {
        id: entry.id,
        start: entry.start.resolve(zone),
        has_start_time: entry.start.has_time(),
        sport: entry.activity_type.sport,
        venue: entry.activity_type.venue,
        is_assisted: entry.activity_type.is_assisted,
        is_virtual: entry.activity_type.is_virtual,
        race: entry.is_race.then_some(RaceSource::Flagged),
        search_text: build_search_text(&format!("{title} {description} {private_note}")).into(),
        title,
        description,
        private_note,
        gear: clean_field(&entry.gear, MAX_NAME_CHARACTERS),
        credited_device: get_credited_device(entry),
        metrics: entry.metrics,
        elapsed: entry.elapsed,
        moving: entry.moving,
        multisport_start: entry.multisport_start.map(|start| start.resolve(zone)),
        lap_count: entry.laps.len() as u32,
        analysis: build_analysis_summary(entry),
    };
    // Some exports type a treadmill run as a plain run, and only the title tells.
    if activity.sport == Sport::Run
        && activity.venue.is_none()
        && build_search_text(&activity.title).contains("_treadmill_")
    {
        activity.venue = Some(Venue::Indoor);
    }
    // If the samples have no power, a list's watts are the service's estimate.
    if entry
        .analysis
        .as_ref()
        .is_some_and(|analysis| !analysis.has_power)
    {
        activity.metrics.average_watts = None;
    }
    activity.analysis.best_efforts = select_best_efforts(&activity, entry);
    activity
}

fn clean_field(value: &str, max_characters: usize) -> Cow<'static, str> {
    text::truncate_text(&text::clean_line(value), max_characters).into()
}

/// intervals.icu's terms require credit to Garmin wherever data from its devices is shown.
fn get_credited_device(entry: &Entry) -> Cow<'static, str> {
    if !entry.device.to_lowercase().contains("garmin") {
        return Cow::default();
    }
    clean_field(&entry.device, MAX_NAME_CHARACTERS)
}

/// Returns the analysis, unless it assumed another sport than the one that a list gave `entry`.
fn get_matching_analysis(entry: &Entry) -> Option<&Analysis> {
    let analysis = entry.analysis.as_ref()?;
    (analysis.sport == entry.activity_type.sport).then_some(analysis)
}

fn build_analysis_summary(entry: &Entry) -> AnalysisSummary {
    if let Some(analysis) = get_matching_analysis(entry) {
        return analysis.summary.clone();
    }
    let Some(analysis) = &entry.analysis else {
        return AnalysisSummary::default();
    };
    // These do not depend on the sport.
    AnalysisSummary {
        heart_rates: analysis.summary.heart_rates.clone(),
        device_settings: analysis.summary.device_settings,
        ..AnalysisSummary::default()
    }
}

fn select_best_efforts(activity: &Activity, entry: &Entry) -> Vec<BestEffort> {
    if !activity.has_comparable_speed() {
        return Vec::new();
    }
    if let Some(analysis) = get_matching_analysis(entry)
        && analysis.has_distance
    {
        return analysis.summary.best_efforts.clone();
    }
    let duration = activity.elapsed.or(activity.metrics.duration);
    let (Some(distance), Some(duration)) = (activity.metrics.distance, duration) else {
        return Vec::new();
    };
    Vec::from_iter(scale_whole_effort(
        activity.sport,
        distance.metres(),
        duration.seconds(),
    ))
}

fn build_details(entry: &Entry) -> ActivityDetails {
    let mut details = match &entry.analysis {
        Some(analysis) => analysis.details.clone(),
        None => ActivityDetails::default(),
    };
    details.laps.clone_from(&entry.laps);
    if get_matching_analysis(entry).is_none() {
        details.repeats = None;
        for split in details
            .kilometre_splits
            .iter_mut()
            .chain(&mut details.mile_splits)
        {
            split.graded_speed = None;
        }
    }
    details
}

fn find_observed_max_hr(activities: &[Activity]) -> Option<u8> {
    let maxima = activities
        .iter()
        .filter_map(|activity| activity.metrics.max_hr)
        .collect_vec();
    let rank = MAX_HR_RANK.max(maxima.len() / ACTIVITIES_PER_SPIKE);
    maxima.into_iter().k_largest(rank).next_back()
}
