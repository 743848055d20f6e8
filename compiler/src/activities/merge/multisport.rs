//! Chooses between a triathlon that is recorded as one entry and its legs.

use dropbag_values::time_zone::Tz;

use super::cluster::{Cluster, MAX_CANDIDATE_COUNT};
use super::combine::combine_entries;
use super::times::START_TOLERANCE_SECONDS;
use crate::activities::entry::Entry;
use crate::activities::start_time::StartTime;

const END_TOLERANCE_SECONDS: i64 = 5 * 60;

/// A combined entry and its interval, in Unix time.
struct Interval {
    entry: Entry,
    start: i64,
    end: i64,
    is_replaced: bool,
}

/// Combines each cluster. The legs of a multisport entry replace it if they are complete; otherwise it replaces them.
pub fn resolve_multisports(clusters: Vec<Cluster>, zone: Tz) -> Vec<Entry> {
    let mut wholes = Vec::new();
    let mut parts = Vec::new();
    for cluster in clusters {
        let intervals = if cluster.is_whole_multisport() && cluster.has_time() {
            &mut wholes
        } else {
            &mut parts
        };
        intervals.push(Interval {
            start: cluster.start_timestamp,
            end: cluster.end_timestamp,
            entry: combine_entries(cluster),
            is_replaced: false,
        });
    }
    parts.sort_by_key(|part| part.start);
    for whole in &mut wholes {
        let legs = find_legs(whole, &mut parts);
        if are_legs_complete(whole, &legs) {
            whole.is_replaced = true;
            let multisport_start =
                StartTime::Local(legs[0].entry.start.resolve(zone).to_local_time());
            for leg in legs {
                attach_leg(&mut leg.entry, &whole.entry, multisport_start);
            }
        } else {
            for leg in legs {
                leg.is_replaced = true;
            }
        }
    }
    parts.extend(wholes);
    parts.retain(|interval| !interval.is_replaced);
    parts.into_iter().map(|interval| interval.entry).collect()
}

/// Returns the `parts` that lie within `whole`. A second device's recording may start among them and end later.
fn find_legs<'a>(whole: &Interval, parts: &'a mut [Interval]) -> Vec<&'a mut Interval> {
    let first_index =
        parts.partition_point(|part| part.start < whole.start - START_TOLERANCE_SECONDS);
    parts[first_index..]
        .iter_mut()
        .take(MAX_CANDIDATE_COUNT)
        .filter(|part| part.entry.start.has_time())
        .filter(|part| part.start < whole.end && ends_within(part, whole))
        .collect()
}

/// A watch that sets its clock during a race shifts a leg, which then fits `whole` but ends after it.
fn ends_within(part: &Interval, whole: &Interval) -> bool {
    let overrun_seconds = part.end - whole.end;
    let part_seconds = part.end - part.start;
    let is_shifted = part_seconds <= whole.end - whole.start && 2 * overrun_seconds < part_seconds;
    overrun_seconds <= END_TOLERANCE_SECONDS || is_shifted
}

/// Returns true if there are three `legs`, or they fill 90% of `whole`.
fn are_legs_complete(whole: &Interval, legs: &[&mut Interval]) -> bool {
    let leg_seconds: i64 = legs.iter().map(|leg| leg.end - leg.start).sum();
    legs.len() >= 3 || (!legs.is_empty() && 10 * leg_seconds >= 9 * (whole.end - whole.start))
}

fn attach_leg(leg: &mut Entry, whole: &Entry, multisport_start: StartTime) {
    leg.multisport_start = Some(multisport_start);
    leg.is_race |= whole.is_race;
    if leg.title.is_empty() {
        leg.title.clone_from(&whole.title);
    }
    if leg.description.is_empty() {
        leg.description.clone_from(&whole.description);
    }
}
