//! The credit that intervals.icu's terms require for data from Garmin devices.

use std::collections::BTreeSet;

use dropbag_pack::activities::Activity;
use dropbag_values::text::join_limited;

const MAX_NAMED_DEVICE_COUNT: usize = 3;

/// For the `attribution` field of a response that is computed from `activities`.
pub fn format_attribution<'a>(
    activities: impl IntoIterator<Item = &'a Activity<'a>>,
) -> Option<String> {
    let devices = activities
        .into_iter()
        .map(|activity| &*activity.credited_device);
    Some(format!("Includes {}.", format_device_credit(devices)?))
}

/// Returns a phrase that credits the non-empty names among `devices`.
pub fn format_device_credit<'a>(devices: impl Iterator<Item = &'a str>) -> Option<String> {
    let devices: BTreeSet<&str> = devices.filter(|device| !device.is_empty()).collect();
    if devices.is_empty() {
        return None;
    }
    let names = join_limited(devices, MAX_NAMED_DEVICE_COUNT);
    Some(format!("data from {names}, through intervals.icu"))
}
