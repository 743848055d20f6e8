//! Combines the outings of several files, and reports where the files disagree.

use std::collections::{BTreeSet, HashMap};

use dropbag_pack::races::DayRule;
use dropbag_pack::rides::Ride;
use dropbag_values::text::{join_limited, normalize_key, quote_text};
use itertools::Itertools;

use crate::diagnostic::Diagnostic;
use crate::seed::SeedFile;

const MAX_NAMES_IN_WARNING: usize = 3;

/// An original precedes its copies in `files`, and takes precedence over them.
pub fn merge_files(
    mut files: Vec<(SeedFile, Vec<Ride>)>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Ride> {
    for index in 0..files.len() {
        let (earlier_files, later_files) = files.split_at_mut(index);
        let (file, rides) = &mut later_files[0];
        for (earlier_file, earlier_rides) in earlier_files.iter() {
            let original_name = earlier_file
                .original_name
                .as_ref()
                .unwrap_or(&earlier_file.name);
            if file.original_name.as_ref() == Some(original_name) {
                diagnostics.extend(remove_copied_rides(
                    file,
                    rides,
                    earlier_file,
                    earlier_rides,
                ));
            } else {
                diagnostics.extend(report_conflicts(file, rides, earlier_file, earlier_rides));
            }
        }
    }
    let rides = files.into_iter().flat_map(|(_, rides)| rides);
    // `Ride` has floats, so it does not implement `Hash`.
    rides.unique_by(|ride| format!("{ride:?}")).collect()
}

/// Removes the outings of `copy` whose names are in `original`. Warns unless the two files are equivalent.
fn remove_copied_rides(
    copy: &SeedFile,
    rides: &mut Vec<Ride>,
    original: &SeedFile,
    original_rides: &[Ride],
) -> Option<Diagnostic> {
    let originals_by_name = original_rides
        .iter()
        .into_group_map_by(|ride| normalize_key(&ride.name));
    let mut differing_names = BTreeSet::new();
    rides.retain(|ride| {
        let originals = originals_by_name.get(&normalize_key(&ride.name));
        if !originals.is_some_and(|originals| originals.contains(&ride)) {
            differing_names.insert(quote_text(&ride.name));
        }
        originals.is_none()
    });
    if differing_names.is_empty() {
        return None;
    }
    let problem = format!(
        "this copy differs from {} in {}; an outing that is in both is taken from {0}",
        original.name,
        join_limited(differing_names, MAX_NAMES_IN_WARNING)
    );
    Some(copy.build_warning(problem, "delete the file that is out of date"))
}

/// Two clubs can use one name, so unrelated files keep their outings.
fn report_conflicts(
    file: &SeedFile,
    rides: &[Ride],
    other_file: &SeedFile,
    other_rides: &[Ride],
) -> Option<Diagnostic> {
    let mut others_by_day: HashMap<(String, DayRule), Vec<&Ride>> = HashMap::new();
    for ride in other_rides {
        for &rule in &ride.days {
            others_by_day
                .entry((normalize_key(&ride.name), rule))
                .or_default()
                .push(ride);
        }
    }
    let mut conflicting_names = BTreeSet::new();
    for ride in rides {
        for &rule in &ride.days {
            if let Some(others) = others_by_day.get(&(normalize_key(&ride.name), rule))
                && !others.contains(&ride)
            {
                conflicting_names.insert(quote_text(&ride.name));
            }
        }
    }
    if conflicting_names.is_empty() {
        return None;
    }
    let problem = format!(
        "{} has other details for {} on the same day; both entries are listed",
        other_file.name,
        join_limited(conflicting_names, MAX_NAMES_IN_WARNING)
    );
    Some(file.build_warning(
        problem,
        "delete the entry that is out of date, or rename one",
    ))
}
