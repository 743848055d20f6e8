//! Parses an outing's cells as clubs write them.

use dropbag_pack::plan::Effort;
use dropbag_pack::rides::parse_effort;
use dropbag_values::ParseError;
use dropbag_values::flag::parse_flag;
use dropbag_values::text::normalize_key;
use dropbag_values::units::{Distance, Elapsed, Units, split_quantity};

const ALL_EFFORTS: [Effort; 3] = [Effort::Easy, Effort::Moderate, Effort::Hard];
/// Words that qualify an effort without changing it, as in "A group" or "all paces welcome".
const EFFORT_FILLER_WORDS: [&str; 10] = [
    "group",
    "groups",
    "pace",
    "paces",
    "level",
    "levels",
    "abilities",
    "welcome",
    "friendly",
    "nodrop",
];
const APPROXIMATION_PREFIXES: [&str; 5] = ["about", "around", "approx.", "approx", "~"];
/// No outing is shorter than this, so "1:30" means hours and minutes.
const MIN_DURATION: Elapsed = Elapsed::from_minutes(13.0);

/// Returns the lower-case items of "a, b and c", "a/b" or "a|b".
pub fn split_list(list: &str) -> Vec<String> {
    let list = list
        .to_lowercase()
        .replace(" and ", ",")
        .replace(" or ", ",");
    let mut items = Vec::new();
    for item in list.split([',', ';', '|', '/', '&', '+']).map(str::trim) {
        if !item.is_empty() {
            items.push(item.to_owned());
        }
    }
    items
}

/// Returns the bounds of "a-b" or "a to b".
pub fn split_range(range: &str) -> Option<(&str, &str)> {
    range
        .split_once(" to ")
        .or(range.split_once(['-', '–', '—']))
}

/// Parses "hard", "easy/moderate", "easy to hard", "all paces" or "A/B/C groups". The easiest comes first.
pub fn parse_efforts(cell: &str) -> Result<Vec<Effort>, ParseError> {
    let mut efforts = Vec::new();
    for item in split_list(cell) {
        let key = normalize_key(&item).replace("no_drop", "nodrop");
        let mut words: Vec<&str> = key.split('_').collect();
        words.retain(|word| !EFFORT_FILLER_WORDS.contains(word));
        match words[..] {
            [] | [""] => {}
            ["all" | "any" | "mixed"] => efforts.extend(ALL_EFFORTS),
            [word] => efforts.push(parse_group_effort(word)?),
            [first, "to", last] | [first, last] if split_range(&item).is_some() => {
                let mut bounds = [parse_group_effort(first)?, parse_group_effort(last)?];
                bounds.sort();
                efforts.extend(
                    ALL_EFFORTS
                        .iter()
                        .filter(|effort| (bounds[0]..=bounds[1]).contains(effort)),
                );
            }
            _ => efforts.push(parse_effort(&item)?),
        }
    }
    efforts.sort();
    efforts.dedup();
    Ok(efforts)
}

/// Cycling clubs letter their groups from the fastest.
fn parse_group_effort(word: &str) -> Result<Effort, ParseError> {
    match word {
        "a" => Ok(Effort::Hard),
        "b" => Ok(Effort::Moderate),
        "c" | "d" => Ok(Effort::Easy),
        _ => parse_effort(word),
    }
}

/// Returns each distance in "about 40 km", "20-35 mi" or "3, 5 or 7 miles".
pub fn parse_distances(cell: &str, units: Units) -> Result<Vec<Distance>, ParseError> {
    let lowercase = cell.to_lowercase();
    let mut text = lowercase.as_str();
    for prefix in APPROXIMATION_PREFIXES {
        text = text.trim_start_matches(prefix).trim_start();
    }
    if let Ok(distance) = Distance::parse(text, units) {
        return Ok(vec![distance]);
    }
    let list = text
        .replace(" to ", "/")
        .replace(" or ", "/")
        .replace(", ", "/");
    let mut distances = Vec::new();
    let mut shared_unit = String::new();
    // In reverse, because a bare number takes the unit of a later item.
    for item in list.rsplit(['/', '-', '–', '—', '&']).map(str::trim) {
        let mut quantity = item.to_owned();
        match split_quantity(item) {
            Some((_, unit)) if unit.is_empty() => quantity += &format!(" {shared_unit}"),
            Some((_, unit)) => shared_unit = unit.to_string(),
            None => {}
        }
        match Distance::parse(quantity.trim(), units) {
            Ok(distance) => distances.push(distance),
            Err(_) => {
                return Err(ParseError::invalid_value(
                    cell,
                    "a distance",
                    r#"write it like "40 km" or "20-35 mi""#,
                ));
            }
        }
    }
    Ok(distances)
}

pub fn parse_duration(cell: &str) -> Result<Elapsed, ParseError> {
    let duration = Elapsed::parse(cell)?;
    if cell.matches(':').count() == 1 && duration < MIN_DURATION {
        return Elapsed::parse_hours_minutes(cell);
    }
    Ok(duration)
}

pub fn parse_no_drop(cell: &str) -> Result<bool, ParseError> {
    match normalize_key(cell).as_str() {
        "no_drop" => Ok(true),
        "drop" => Ok(false),
        _ => parse_flag(cell),
    }
}

#[cfg(test)]
mod tests {
    use Effort::{Easy, Hard, Moderate};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn distances_share_a_trailing_unit() {
        for (cell, expected_miles) in [
            ("20-35 mi", &[35.0, 20.0][..]),
            ("20 to 35 miles", &[35.0, 20.0]),
            ("32 km – 35 mi", &[35.0, 20.0]),
            ("3, 5 or 7 miles", &[7.0, 5.0, 3.0]),
            ("5K/10K", &[6.0, 3.0]),
            ("About 25 mi", &[25.0]),
            ("25-mile", &[25.0]),
        ] {
            let distances = parse_distances(cell, Units::Metric).unwrap();
            let miles: Vec<f64> = distances
                .iter()
                .map(|distance| distance.miles().round())
                .collect();
            assert_eq!(miles, expected_miles, "{cell}");
        }
    }

    #[test]
    fn efforts_accept_lists_ranges_and_lettered_groups() {
        for (cell, expected) in [
            ("social / fast", &[Easy, Hard][..]),
            ("Easy to hard", &ALL_EFFORTS),
            ("easy-moderate", &[Easy, Moderate]),
            ("All paces welcome", &ALL_EFFORTS),
            ("A/B/C groups", &ALL_EFFORTS),
            ("B+", &[Moderate]),
            ("Beginner-friendly, no-drop", &[Easy]),
        ] {
            assert_eq!(parse_efforts(cell).as_deref(), Ok(expected), "{cell}");
        }
    }

    #[test]
    fn negated_effort_is_rejected() {
        for cell in ["not fast", "no beginners"] {
            assert_eq!(
                parse_efforts(cell).unwrap_err().problem,
                format!("\"{cell}\" is not an effort")
            );
        }
    }

    #[test]
    fn short_clock_duration_is_hours_and_minutes() {
        for cell in ["1:30", "90:00", "1:30:00", "90 min"] {
            assert_eq!(parse_duration(cell).unwrap().minutes(), 90.0, "{cell}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn parsed_values_are_well_formed(cell in "((29|to|and|easy|a|mi|[-–,|:é]|\\PC) ?){0,6}") {
            prop_assert!(parse_efforts(&cell).unwrap_or_default().is_sorted());
            for distance in parse_distances(&cell, Units::Metric).unwrap_or_default() {
                prop_assert!(distance.metres() >= 0.0);
            }
        }
    }
}
