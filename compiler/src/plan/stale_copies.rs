//! Drops the events of an old export, which would put a moved workout on both of its days.

use std::collections::{HashMap, HashSet};

use dropbag_pack::plan::Timing;
use dropbag_values::dates::DateRange;
use dropbag_values::text::{format_count, quote_text};
use itertools::Itertools;

use super::file_plan::{EventVersion, FilePlan};
use crate::diagnostic::Diagnostic;
use crate::seed::SeedFile;

/// Plan generators number their events from 1, so a shorter UID means nothing between files.
const MIN_UNIQUE_UID_BYTES: usize = 16;
/// Some generators reuse long UIDs too. With no revision to show an edit, an event this far from
/// its namesake belongs to another plan.
const MAX_UNMARKED_MOVE_DAYS: i64 = 28;
const HINT: &str = "remove this file if it is an old copy, or else rename it";

pub fn drop_stale_events(files: &mut [(SeedFile, FilePlan)]) -> Vec<Diagnostic> {
    let mut warnings = drop_outdated_versions(files);
    for copy_index in 0..files.len() {
        let Some(original_name) = &files[copy_index].0.original_name else {
            continue;
        };
        let Some(original_index) = files
            .iter()
            .position(|(file, _)| file.name == *original_name)
        else {
            continue;
        };
        let Ok([mut current, mut stale]) = files.get_disjoint_mut([original_index, copy_index])
        else {
            continue;
        };
        // "plan (1).ics" is often the later download. Without a stamp to prove it, it is a backup.
        if find_export_time(&stale.1) > find_export_time(&current.1) {
            (current, stale) = (stale, current);
        }
        let dropped_count = drop_superseded_events(&mut stale.1, &current.1);
        if dropped_count > 0 {
            let events = format_count(dropped_count, "event");
            let problem = format!(
                "{events} left out, as {} differs on the same days",
                quote_text(&current.0.name)
            );
            warnings.push(stale.0.build_warning(problem, HINT));
        }
    }
    warnings
}

fn drop_outdated_versions(files: &mut [(SeedFile, FilePlan)]) -> Vec<Diagnostic> {
    let mut latest_by_uid: HashMap<String, EventVersion> = HashMap::new();
    for version in files.iter().flat_map(|(_, plan)| &plan.versions) {
        let is_latest = latest_by_uid.get(&version.uid).is_none_or(|latest| {
            (&version.revision, &version.exported_at) > (&latest.revision, &latest.exported_at)
        });
        if is_latest && version.uid.len() >= MIN_UNIQUE_UID_BYTES {
            latest_by_uid.insert(version.uid.clone(), version.clone());
        }
    }

    let mut warnings = Vec::new();
    for (file, plan) in files {
        let mut outdated_count = 0;
        for version in &plan.versions {
            if latest_by_uid
                .get(&version.uid)
                .is_some_and(|latest| is_outdated(version, latest))
            {
                outdated_count += 1;
                for key in &version.entry_keys {
                    plan.entries.remove(key);
                }
            }
        }
        if outdated_count > 0 {
            let events = format_count(outdated_count, "event");
            let problem = format!("{events} left out, as another file has a later version");
            warnings.push(file.build_warning(problem, "remove this file if it is an old export"));
        }
    }
    warnings
}

fn is_outdated(version: &EventVersion, latest: &EventVersion) -> bool {
    if version.revision != latest.revision {
        return true;
    }
    let moved_days = (latest.start - version.start).num_days().abs();
    version.exported_at < latest.exported_at && moved_days <= MAX_UNMARKED_MOVE_DAYS
}

fn find_export_time(plan: &FilePlan) -> Option<(&str, &str)> {
    let times = plan.versions.iter().map(|version| {
        (
            version.exported_at.as_str(),
            version.revision.last_modified.as_str(),
        )
    });
    times.filter(|&times| times != ("", "")).max()
}

/// Drops the occurrences of `stale` in the weeks that `current` covers, unless both have them.
/// Returns how many were dropped.
fn drop_superseded_events(stale: &mut FilePlan, current: &FilePlan) -> usize {
    let current_titles: HashSet<&str> = current
        .iter_events()
        .map(|(_, entry)| &*entry.summary)
        .collect();
    let current_sports: HashSet<_> = current
        .iter_events()
        .filter_map(|(_, entry)| entry.workout.sport)
        .collect();
    // A browser gives a swimming plan and a running plan the same name.
    let is_same_plan = stale
        .iter_events()
        .any(|(_, entry)| match entry.workout.sport {
            Some(sport) => current_sports.contains(&sport),
            None => entry.workout.kind.is_training() && current_titles.contains(&*entry.summary),
        });
    let days = current
        .iter_events()
        .map(|(timing, _)| timing.first_day.to_date());
    let Some((first_day, last_day)) = days.minmax().into_option().filter(|_| is_same_plan) else {
        return 0;
    };
    let covered_days = DateRange {
        start: DateRange::from_week_of(first_day).start,
        end: DateRange::from_week_of(last_day).end,
    };

    let current_events: HashSet<(Timing, &str)> = current
        .iter_events()
        .map(|(timing, entry)| (timing, &*entry.summary))
        .collect();
    let count_before = stale.occurrences.len();
    stale.occurrences.retain(|occurrence| {
        let Some(entry) = stale.entries.get(&occurrence.entry_key) else {
            return true;
        };
        !covered_days.contains(occurrence.timing.first_day.to_date())
            || current_events.contains(&(occurrence.timing, &*entry.summary))
    });
    count_before - stale.occurrences.len()
}
