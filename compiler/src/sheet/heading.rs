//! Compares headings, and finds the units in them.

use dropbag_values::text::{normalize_key, truncate_text};

const MAX_HEADING_CHARS: usize = 200;
/// The units that are recognised without brackets.
const BARE_UNITS: &str = "km mi miles m ft yd kg lb kwh km/h mph °c °f % $ £ € usd gbp eur";

/// Removes case, spacing and punctuation, so that "StartTime" equals "start time".
pub fn normalize_heading(heading: &str) -> String {
    normalize_key(&truncate_text(heading, MAX_HEADING_CHARS)).replace('_', "")
}

/// Splits "Distance (km)", "Distance [km]" or "distance_km" into a name and a unit.
pub fn split_unit(heading: &str) -> (&str, Option<&str>) {
    if let Some((name, unit)) = split_suffix(heading)
        && !name.trim().is_empty()
        && !unit.trim().is_empty()
    {
        return (name.trim(), Some(unit.trim()));
    }
    (heading, None)
}

fn split_suffix(heading: &str) -> Option<(&str, &str)> {
    if let Some(rest) = heading.strip_suffix([')', ']', '）']) {
        return rest.rsplit_once(['(', '[', '（']);
    }
    let (name, last_word) = heading.rsplit_once([' ', '_'])?;
    is_bare_unit(last_word).then_some((name, last_word))
}

pub fn is_bare_unit(word: &str) -> bool {
    BARE_UNITS
        .split(' ')
        .any(|unit| word.eq_ignore_ascii_case(unit))
}
