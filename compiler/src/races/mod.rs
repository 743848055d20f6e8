//! Compiles races from tables, iCalendar files and the saved responses of listing services.

mod calendar;
mod conflicts;
mod date_range;
mod distances;
mod entry;
mod events;
mod ids;
mod layout;
mod listings;
mod location;
mod merge;
mod profiles;
mod sport;
mod status;
mod table;
mod table_dates;
mod time_zone_lookup;

use std::collections::HashMap;

use dropbag_pack::PackWriter;
use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::profile::Profile;
use dropbag_pack::races::{Origin, Race, write_races};
use dropbag_values::text::format_count;
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

pub use self::entry::RaceEntry;
use self::entry::{Event, FileContents};
use self::profiles::CourseFile;
use crate::activities::read_course_profile;
use crate::build::Build;
use crate::diagnostic::Diagnostic;
use crate::places::Places;
use crate::seed::SeedFile;
use crate::sheet::{self, FileSettings};

/// The packed races, for the subjects that need their locations.
#[derive(Default)]
pub struct Races(Vec<RaceEntry>);

impl Races {
    pub fn iter(&self) -> impl Iterator<Item = &RaceEntry> {
        self.0.iter()
    }
}

enum RaceFile {
    List(FileContents),
    Course(CourseFile),
}

pub fn compile(build: &mut Build, places: &Places) -> Races {
    let profile = build.profile.clone();
    let settings = build.take_sheet_settings(SeedDirectory::Races, &layout::LAYOUT);
    let extensions = [sheet::EXTENSIONS, &["ics", "gpx"]].concat();
    let files = build.read_directory(SeedDirectory::Races, &extensions, |file, diagnostics| {
        read_file(
            file,
            &settings.for_file(file),
            &profile,
            places,
            diagnostics,
        )
    });
    if files.is_empty() {
        return Races::default();
    }

    let mut totals = FileContents::default();
    let mut course_files = Vec::new();
    let mut original_names = HashMap::new();
    for (file, content) in files {
        if let Some(original_name) = file.original_name {
            original_names.insert(file.name, original_name);
        }
        match content {
            RaceFile::Course(course_file) => course_files.push(course_file),
            RaceFile::List(list) => {
                totals.entries.extend(list.entries);
                totals.non_race_count += list.non_race_count;
                totals.invalid_event_count += list.invalid_event_count;
            }
        }
    }
    let diagnostics = &mut build.diagnostics;
    for entry in &mut totals.entries {
        profiles::attach_profiles(entry, &course_files, profile.units, diagnostics);
        diagnostics.extend(location::check_coordinates(entry, &profile));
    }
    let unused_names = report_unused_course_files(&course_files, &totals.entries, diagnostics);

    let read_count = totals.entries.len();
    let mut events = Vec::new();
    for mut event in events::group_into_events(std::mem::take(&mut totals.entries)) {
        conflicts::remove_stale_copies(&mut event, &original_names, diagnostics);
        let mut editions = merge::merge_editions(event);
        conflicts::report_conflicts(&mut editions, profile.units, diagnostics);
        events.push(editions);
    }
    ids::assign_ids(events.iter_mut().flatten(), diagnostics);
    totals.entries = write_events(events, &profile, &mut build.pack);

    build.remove_sources(|file| unused_names.contains(&file.name));
    build.add_summary(build_summary(&totals, read_count - totals.entries.len()));
    Races(totals.entries)
}

/// Returns the number of races in a listing service's response, or `None` if `json` is not one.
pub fn count_races(json: &str) -> Option<usize> {
    let contents = listings::read_listing("", json, Tz::UTC, &mut Vec::new())?;
    Some(contents.entries.len())
}

fn read_file(
    file: &SeedFile,
    settings: &FileSettings,
    profile: &Profile,
    places: &Places,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<RaceFile, Diagnostic> {
    let extension = file.extension();
    if extension == "gpx" {
        let profile = read_course_profile(&file.name, &file.read_text()?)
            .map_err(Diagnostic::into_warning)?;
        let name = sheet::get_inner_path(file).to_owned();
        return Ok(RaceFile::Course(CourseFile { name, profile }));
    }
    if extension == "ics" {
        return calendar::read_calendar(file, settings, profile, places, diagnostics)
            .map(RaceFile::List);
    }
    if extension == "json"
        && let Some(mut listing) =
            listings::read_listing(&file.name, &file.read_text()?, profile.zone, diagnostics)
    {
        for entry in &mut listing.entries {
            location::locate_race(entry, places);
        }
        return Ok(RaceFile::List(listing));
    }
    Ok(RaceFile::List(FileContents {
        entries: table::read_table(file, settings, profile, places, diagnostics)?,
        ..FileContents::default()
    }))
}

/// Returns the paths of the GPX files that no race names.
fn report_unused_course_files(
    course_files: &[CourseFile],
    entries: &[RaceEntry],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let references = entries
        .iter()
        .flat_map(|entry| &entry.course_files)
        .collect_vec();
    let mut unused_paths = Vec::new();
    for file in course_files {
        if !references
            .iter()
            .any(|reference| file.matches_reference(reference))
        {
            let path = format!("{}/{}", SeedDirectory::Races, file.name);
            diagnostics.push(Diagnostic::warning(
                &path,
                "this file is not used",
                "name it in a race's `course`",
            ));
            unused_paths.push(path);
        }
    }
    unused_paths
}

/// Writes the athlete's own events first, then the nearest, and returns their entries.
fn write_events(
    mut events: Vec<Event>,
    profile: &Profile,
    pack: &mut PackWriter,
) -> Vec<RaceEntry> {
    events.sort_by_cached_key(|event| {
        let race = &event[0].race;
        let kilometres = get_kilometres_from_home(race, profile);
        (race.origin != Origin::Own, kilometres.unwrap_or(u32::MAX))
    });
    let mut races_by_event = Vec::new();
    for event in &events {
        races_by_event.push(event.iter().map(|entry| &entry.race).collect());
    }
    write_races(&races_by_event, pack);
    events.into_iter().flatten().collect()
}

fn get_kilometres_from_home(race: &Race, profile: &Profile) -> Option<u32> {
    let home = profile.home.as_ref()?;
    Some(home.coordinates.distance_to(race.coordinates?).kilometres() as u32)
}

fn build_summary(totals: &FileContents, duplicate_count: usize) -> DirectorySummary {
    let mut dates = Vec::new();
    let mut has_recurring_race = false;
    let mut unlocated_count = 0;
    for RaceEntry { race, .. } in &totals.entries {
        dates.extend(race.calendar.get_date());
        has_recurring_race |= race.calendar.schedule.is_recurring();
        unlocated_count += usize::from(race.coordinates.is_none());
    }
    let mut parts = vec![format_count(totals.entries.len(), "race")];
    if unlocated_count > 0 {
        parts.push(format!("{unlocated_count} with no place"));
    }
    if duplicate_count > 0 {
        parts.push(format!(
            "{} merged",
            format_count(duplicate_count, "duplicate")
        ));
    }
    if totals.non_race_count > 0 {
        let listings = format_count(totals.non_race_count, "other listing");
        parts.push(format!(
            "{listings} left out (memberships, classes and the like)"
        ));
    }
    let mut summary = DirectorySummary::new(SeedDirectory::Races, parts.join(", "));
    summary.skipped = totals.invalid_event_count;
    if !has_recurring_race {
        summary.first_day = dates.iter().min().copied();
        summary.last_day = dates.iter().max().copied();
    }
    summary
}
