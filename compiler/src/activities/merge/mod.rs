//! Deduplicates entries, so that an activity counts once however many files record it.
//!
//! Explicit links are applied first, then times, then dates. Entries of one file stay distinct unless identical.

mod cluster;
mod combine;
mod dates;
mod links;
mod multisport;
mod times;

use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use self::cluster::Cluster;
use super::entry::Entry;
use crate::diagnostic::Diagnostic;

/// Returns the distinct activities with their ids, ordered by local day and then by instant.
pub fn merge_entries(
    entries: Vec<Entry>,
    zone: Tz,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let entries = links::remove_identical_entries(entries, diagnostics);
    let clusters = links::cluster_linked_entries(entries, zone);
    let (timed, untimed): (Vec<_>, Vec<_>) = clusters.into_iter().partition(Cluster::has_time);
    let timed = times::merge_by_time(timed, zone);
    diagnostics.extend(times::report_overlaps(&timed));
    let clusters = dates::merge_by_date(timed, untimed, zone);
    diagnostics.extend(combine::report_conflicts(&clusters));

    let mut entries = multisport::resolve_multisports(clusters, zone);
    entries.sort_by_cached_key(|entry| {
        let start = entry.start.resolve(zone);
        (start.get_date(), start)
    });
    assign_ids(&mut entries, zone);
    entries
}

/// Derives each id from the local start, so that adding other activities does not change it.
fn assign_ids(entries: &mut [Entry], zone: Tz) {
    for entry in entries.iter_mut() {
        let digits = entry
            .start
            .resolve(zone)
            .to_local_time()
            .format("%Y%m%d%H%M%S")
            .to_string();
        entry.id = digits.parse().unwrap_or_default();
    }
    let mut previous_id = 0;
    for entry in entries.iter_mut().sorted_by_key(|entry| entry.id) {
        entry.id = entry.id.max(previous_id + 1);
        previous_id = entry.id;
    }
}
