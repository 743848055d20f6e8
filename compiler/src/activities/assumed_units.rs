//! Checks the unit system that was assumed for a table against other files with the same activities.

use std::cmp::Ordering;

use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Distance, Units};
use itertools::Itertools;

use super::entry::Entry;
use super::parsed::UnitAssumption;
use crate::diagnostic::Diagnostic;

const START_TOLERANCE_SECONDS: i64 = 120;
/// The relative difference between two records of one distance.
const DISTANCE_TOLERANCE: f64 = 0.05;
/// It bounds the work on a file whose rows all start at once.
const MAX_REFERENCE_COUNT: usize = 8;

/// An activity whose distance has a known unit.
struct Reference {
    timestamp: i64,
    distance: Distance,
}

/// Converts each table that other files show to be in the other system, and warns of each that stays unverified.
pub fn verify_assumptions(
    entries: &mut [Entry],
    assumptions: Vec<UnitAssumption>,
    zone: Tz,
) -> Vec<Diagnostic> {
    if assumptions.is_empty() {
        return Vec::new();
    }
    let references = list_references(entries, zone);
    let assumed = entries
        .iter_mut()
        .filter(|entry| entry.provenance.metrics_in_other_units.is_some());
    let mut entries_by_file = assumed.into_group_map_by(|entry| entry.provenance.file.clone());
    let mut diagnostics = Vec::new();
    for assumption in assumptions {
        let Some(file_entries) = entries_by_file.remove(&assumption.file) else {
            continue;
        };
        let score: i64 = file_entries
            .iter()
            .map(|entry| score_assumption(entry, &references, zone))
            .sum();
        let units = match score.cmp(&0) {
            Ordering::Equal => {
                diagnostics.extend(assumption.warning);
                continue;
            }
            Ordering::Greater => assumption.units,
            Ordering::Less => {
                for entry in file_entries {
                    entry.metrics = entry
                        .provenance
                        .metrics_in_other_units
                        .unwrap_or(entry.metrics);
                }
                get_other_units(assumption.units)
            }
        };
        let note = format!(
            "distances are in {}, as the same activities in other files show",
            get_unit_name(units)
        );
        diagnostics.push(Diagnostic::note(&assumption.file, note));
    }
    diagnostics
}

pub fn get_other_units(units: Units) -> Units {
    match units {
        Units::Metric => Units::Imperial,
        Units::Imperial => Units::Metric,
    }
}

pub fn get_unit_name(units: Units) -> &'static str {
    match units {
        Units::Metric => "kilometres",
        Units::Imperial => "miles",
    }
}

/// Returns the references sorted by start.
fn list_references(entries: &[Entry], zone: Tz) -> Vec<Reference> {
    let mut references = Vec::new();
    for entry in entries {
        if entry.provenance.metrics_in_other_units.is_none()
            && let Some(distance) = entry.metrics.distance
        {
            references.push(Reference {
                timestamp: entry.start.resolve(zone).timestamp(),
                distance,
            });
        }
    }
    references.sort_by_key(|reference| reference.timestamp);
    references
}

/// Returns 1 if a reference agrees with the assumed units of `entry`, -1 if one agrees with the other units, else 0.
fn score_assumption(entry: &Entry, references: &[Reference], zone: Tz) -> i64 {
    let start = entry.start.resolve(zone).timestamp();
    let (first, last) = match entry.start.has_time() {
        true => (
            start - START_TOLERANCE_SECONDS,
            start + START_TOLERANCE_SECONDS,
        ),
        false => (start, start + 24 * 3600 - 1),
    };
    let later = &references[references.partition_point(|reference| reference.timestamp < first)..];
    let candidates = later
        .iter()
        .take(MAX_REFERENCE_COUNT)
        .take_while(|reference| reference.timestamp <= last);
    let other_distance = entry
        .provenance
        .metrics_in_other_units
        .unwrap_or_default()
        .distance;
    let mut score = 0;
    for reference in candidates {
        score += i64::from(is_same_distance(entry.metrics.distance, reference.distance));
        score -= i64::from(is_same_distance(other_distance, reference.distance));
    }
    score.signum()
}

fn is_same_distance(distance: Option<Distance>, reference: Distance) -> bool {
    distance.is_some_and(|distance| (distance / reference - 1.0).abs() <= DISTANCE_TOLERANCE)
}
