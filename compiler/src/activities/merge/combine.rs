//! Combines the entries of a cluster into one, field by field.

use dropbag_values::text;
use itertools::Itertools;

use super::cluster::{Cluster, compare_distances, compare_durations};
use crate::activities::activity_type::ActivityType;
use crate::activities::entry::{Entry, SourceFormat, fill_missing_metrics};
use crate::diagnostic::Diagnostic;

/// A smaller relative difference between two exports of one list is rounding.
const MIN_CONFLICT_DIFFERENCE: f64 = 0.05;

pub fn combine_entries(mut cluster: Cluster) -> Entry {
    let primary = cluster.get_primary();
    let activity_type = combine_activity_types(&cluster);
    let mut combined = Entry::new(
        primary.format,
        cluster.start,
        activity_type,
        primary.metrics,
    );
    // Apple Health names a route after its date, which is no title.
    let has_route_title = cluster.has_format(SourceFormat::AppleHealth);
    let mut ascent = None;
    for entry in cluster.iter_lists_first() {
        if !(has_route_title && entry.format == SourceFormat::Gpx) {
            fill_missing_text(&mut combined.title, &entry.title);
        }
        fill_missing_text(&mut combined.description, &entry.description);
        fill_missing_text(&mut combined.private_note, &entry.private_note);
        fill_missing_text(&mut combined.gear, &entry.gear);
        fill_missing_text(&mut combined.device, &entry.device);
        // A service corrects the noise in a recording's altitude.
        ascent = ascent.or(entry.metrics.ascent);
    }
    for entry in &cluster.entries {
        combined.metrics = fill_missing_metrics(combined.metrics, entry.metrics);
        combined.elapsed = combined.elapsed.or(entry.elapsed);
        combined.moving = combined.moving.or(entry.moving);
        combined.multisport_start = combined.multisport_start.or(entry.multisport_start);
        combined.is_race |= entry.is_race;
    }
    combined.metrics.ascent = ascent;

    // Laps and analysis come from one recording, so that they agree.
    let analysed_index = cluster
        .entries
        .iter()
        .position(|entry| entry.analysis.is_some());
    if let Some(index) = analysed_index.or(cluster
        .entries
        .iter()
        .position(|entry| !entry.laps.is_empty()))
    {
        let recording = cluster.entries.swap_remove(index);
        combined.laps = recording.laps;
        combined.analysis = recording.analysis;
    }
    combined
}

fn combine_activity_types(cluster: &Cluster) -> ActivityType {
    let mut combined = cluster.get_sport_source().activity_type;
    for entry in cluster.iter_lists_first() {
        let other = entry.activity_type;
        if other.sport == combined.sport {
            combined.venue = combined.venue.or(other.venue);
            combined.is_assisted |= other.is_assisted;
            combined.is_virtual |= other.is_virtual;
        }
    }
    combined
}

fn fill_missing_text(text: &mut String, fallback: &str) {
    if text.is_empty() {
        text.push_str(fallback);
    }
}

/// Warns, once for each pair of files, where two exports of one list disagree about an activity.
pub fn report_conflicts(clusters: &[Cluster]) -> Vec<Diagnostic> {
    let mut conflicts = Vec::new();
    for cluster in clusters {
        for [used, other] in cluster.entries.array_windows() {
            if cluster.has_time() && is_conflict(used, other) {
                conflicts.push(((&other.provenance.file, &used.provenance.file), cluster.day));
            }
        }
    }
    let mut warnings = Vec::new();
    for ((file, used_file), days) in conflicts.into_iter().into_group_map() {
        let days = text::join_limited(days, 5);
        let problem =
            format!("{used_file} has an activity with the same start but other figures, on {days}");
        warnings.push(Diagnostic::warning(
            file,
            problem,
            "the shorter is used; delete the outdated export",
        ));
    }
    warnings.sort_by(|first, second| first.problem.cmp(&second.problem));
    warnings
}

fn is_conflict(first: &Entry, second: &Entry) -> bool {
    if first.format != second.format || !first.format.is_list() || first.start != second.start {
        return false;
    }
    let differences = [
        compare_distances(first.metrics, second.metrics),
        compare_durations(first.metrics, second.metrics),
    ];
    differences
        .into_iter()
        .flatten()
        .any(|difference| difference > MIN_CONFLICT_DIFFERENCE)
}
