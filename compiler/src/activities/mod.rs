//! Compiles activities: reads every file and export into entries, merges those of one activity, and packs them.

mod activity_type;
mod analysis;
mod apple_health;
mod assumed_units;
mod entry;
mod json;
mod merge;
mod parsed;
mod reader;
mod recordings;
pub(crate) mod settings;
mod start_time;
mod statistics;
mod table;
#[cfg(test)]
mod tests;
mod writer;

use chrono::{NaiveDate, TimeDelta};
use dropbag_pack::activities::{COVERAGE, Coverage, DeclaredCoverage};
use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_values::dates::DateRange;
use dropbag_values::sport::Sport;
use dropbag_values::time_zone::Tz;
use dropbag_values::{ParseError, text};
use itertools::Itertools;

use self::entry::Entry;
use self::parsed::{GearUse, ParsedActivities};
use self::reader::ActivityReader;
pub use self::recordings::read_course_profile;
use self::settings::Settings;
use self::start_time::StartTime;
use crate::build::Build;
use crate::diagnostic::Diagnostic;
use crate::exports::directory;
use crate::seed::SeedFile;
use crate::wellness::sample::Sample;

const FORMATS_HINT: &str = "activities/ takes FIT, GPX and TCX files, tables with a date and a distance or duration, \
                            and the exports of Garmin, Strava, Apple Health, Polar and intervals.icu";
/// A withheld activity is in the log if an entry starts within this many minutes of it.
const WITHHELD_START_TOLERANCE_MINUTES: i64 = 2;

/// Returns the wellness samples of the account exports among the files.
pub fn compile(build: &mut Build) -> Vec<Sample> {
    let settings = Settings::read(build);
    if build.list_files(SeedDirectory::Activities).is_empty() {
        return Vec::new();
    }
    let zone = build.profile.zone;
    let create_reader = |file: &SeedFile| ActivityReader {
        zone,
        table_settings: settings.get_table_settings(file),
    };
    let mut parsed = directory::read_directory(
        build,
        SeedDirectory::Activities,
        create_reader,
        FORMATS_HINT,
    );
    let diagnostics = &mut build.diagnostics;
    diagnostics.append(&mut parsed.diagnostics);

    let mut entries = std::mem::take(&mut parsed.entries);
    assign_gear(&mut entries, &parsed.gear_uses);
    diagnostics.extend(assumed_units::verify_assumptions(
        &mut entries,
        parsed.unit_assumptions,
        zone,
    ));
    let entries = merge::merge_entries(entries, zone, diagnostics);
    let withheld_days = find_withheld_days(&parsed.withheld_starts, &entries, zone);
    diagnostics.extend(report_withheld(withheld_days.len()));

    let skipped_count = parsed.skipped_count + withheld_days.len();
    let incomplete_days = [parsed.incomplete_days, withheld_days].concat();
    let coverage = build_coverage(
        &entries,
        &settings,
        parsed.complete_ranges,
        incomplete_days,
        zone,
    );
    add_summary(build, &entries, &coverage, skipped_count);
    build.pack.put_record(COVERAGE, &coverage);
    writer::write_activities(build, &entries);
    parsed.wellness_samples
}

/// Returns how many activities a fetched list holds, if it can be read.
pub fn count_fetched_activities(text: &str) -> Result<usize, ParseError> {
    let ParsedActivities {
        entries,
        unused_files,
        diagnostics,
        ..
    } = json::read_json("", text);
    if !unused_files.is_empty() {
        return Err(ParseError::new(
            "it is not a list of activities",
            FORMATS_HINT,
        ));
    }
    if entries.is_empty()
        && let Some(error) = diagnostics.into_iter().next()
    {
        return Err(ParseError::new(error.problem, error.hint));
    }
    Ok(entries.len())
}

fn assign_gear(entries: &mut [Entry], gear_uses: &[GearUse]) {
    let uses_by_id = gear_uses
        .iter()
        .into_group_map_by(|gear_use| &gear_use.external_id);
    for entry in entries {
        if let Some(id) = &entry.provenance.external_id
            && let Some(uses) = uses_by_id.get(id)
        {
            entry.gear = uses
                .iter()
                .map(|gear_use| &gear_use.gear)
                .unique()
                .join(", ");
        }
    }
}

/// Returns the day of each of `starts` that no entry shares. `entries` is sorted by day.
fn find_withheld_days(starts: &[StartTime], entries: &[Entry], zone: Tz) -> Vec<NaiveDate> {
    let get_local_time = |start: StartTime| start.resolve(zone).to_local_time().naive_local();
    let entry_times = entries
        .iter()
        .map(|entry| get_local_time(entry.start))
        .sorted()
        .collect_vec();
    let tolerance = TimeDelta::minutes(WITHHELD_START_TOLERANCE_MINUTES);
    let mut days = Vec::new();
    for time in starts.iter().copied().map(get_local_time).sorted().dedup() {
        let index = entry_times.partition_point(|&entry_time| entry_time < time - tolerance);
        if entry_times
            .get(index)
            .is_none_or(|&entry_time| entry_time > time + tolerance)
        {
            days.push(time.date());
        }
    }
    days
}

fn report_withheld(count: usize) -> Option<Diagnostic> {
    if count == 0 {
        return None;
    }
    let problem = format!(
        "skipped: {} that intervals.icu had from Strava",
        text::format_count(count, "activity")
    );
    let hint = "it may not pass those on: add Strava's export, or connect your watch to intervals.icu directly";
    Some(Diagnostic::warning("activities", problem, hint))
}

fn build_coverage(
    entries: &[Entry],
    settings: &Settings,
    mut ranges: Vec<DateRange>,
    incomplete_days: Vec<NaiveDate>,
    zone: Tz,
) -> Coverage {
    let get_day = |entry: &Entry| entry.start.resolve(zone).get_date();
    if let (Some(first), Some(last)) = (entries.first(), entries.last()) {
        ranges.extend(settings.get_complete_range(DateRange {
            start: get_day(first),
            end: get_day(last),
        }));
    }
    let activities = entries
        .iter()
        .map(|entry| (get_day(entry), entry.activity_type.sport));
    Coverage::new(
        activities,
        DeclaredCoverage {
            ranges,
            sports: settings.sports.clone(),
        },
        incomplete_days,
    )
}

fn add_summary(build: &mut Build, entries: &[Entry], coverage: &Coverage, skipped_count: usize) {
    let count = entries
        .iter()
        .filter(|entry| entry.activity_type.sport != Sport::Transition)
        .count();
    let mut summary = DirectorySummary::new(
        SeedDirectory::Activities,
        text::format_count(count, "activity"),
    );
    summary.skipped = skipped_count;
    if let Some(range) = coverage.get_date_range() {
        summary.first_day = Some(range.start);
        summary.last_day = Some(range.end);
    }
    build.add_summary(summary);
}
