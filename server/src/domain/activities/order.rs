//! The orders in which activities are listed.

use std::cmp::Reverse;

use dropbag_pack::activities::Activity;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SortOrder {
    #[default]
    Newest,
    Oldest,
    Longest,
    Fastest,
}

/// `activities` are oldest first. Those without the value to sort by go last, and ties go to the
/// newest.
pub fn sort_activities(activities: &mut [&Activity], order: SortOrder) {
    if order != SortOrder::Oldest {
        activities.reverse();
    }
    // The bits of positive floats sort as the floats do.
    match order {
        SortOrder::Newest | SortOrder::Oldest => {}
        SortOrder::Longest => activities.sort_by_cached_key(|activity| {
            let metres = activity.metrics.distance.unwrap_or_default().metres();
            let seconds = activity.metrics.duration.unwrap_or_default().seconds();
            Reverse([metres.to_bits(), seconds.to_bits()])
        }),
        SortOrder::Fastest => activities.sort_by_cached_key(|activity| {
            Reverse(
                activity
                    .get_speed()
                    .map(|speed| speed.metres_per_second().to_bits()),
            )
        }),
    }
}

#[cfg(test)]
mod tests {
    use dropbag_values::sport::Sport;

    use super::*;
    use crate::domain::activities::fixtures::build_activity;

    #[test]
    fn activity_without_speed_sorts_last() {
        let slow = build_activity("2027-03-01", Sport::Run, 10.0, 60.0);
        let fast = build_activity("2027-03-02", Sport::Run, 5.0, 20.0);
        let unmeasured = build_activity("2027-03-03", Sport::Run, 0.0, 30.0);
        let mut activities = [&slow, &fast, &unmeasured];
        sort_activities(&mut activities, SortOrder::Fastest);
        assert_eq!(activities, [&fast, &slow, &unmeasured]);
    }
}
