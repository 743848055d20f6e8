//! Decides the unit of a plan's bare numbers, and parses its cells of distance and duration.

use std::ops::RangeInclusive;

use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::text::quote_text;
use dropbag_values::units::{Distance, Elapsed, Units, parse_number};
use itertools::Itertools;

use super::headings::{find_heading_sport, find_heading_unit, is_distance_heading};
use super::reader::Reader;
use super::roles::{Role, find_size_role};
use crate::plan::workout::{Totals, Unit, parse_cell_totals};

/// A larger number is in metres or yards, whatever its column says.
const MAX_SWIM_ROAD_UNITS: f64 = 25.0;
const MAX_ROAD_UNITS: f64 = 399.0;
/// A column of runs with no larger number holds distances.
const MAX_RUN_ROAD_UNITS: f64 = 42.2;
/// A column of durations with a larger number is in minutes.
const MAX_HOURS: f64 = 12.0;
/// A column of durations with a larger number is in seconds.
const MAX_MINUTES: f64 = 1500.0;
/// Numbers in this range are as plausible for minutes as for the distance of a ride.
const AMBIGUOUS_NUMBERS: RangeInclusive<f64> = 20.0..=360.0;

/// Returns the unit that the manifest gives the column `key`.
fn find_declared_unit(reader: &Reader, key: &str) -> Option<Unit> {
    find_heading_unit(&format!(
        "({})",
        reader.settings.get_column(key)?.unit.as_ref()?
    ))
}

/// Infers the unit of `cells`, whose own heading is the first of `headings`.
pub fn infer_size_unit(headings: &[&str], cells: &[&str], reader: &mut Reader) -> Option<Unit> {
    match headings.first() {
        Some(heading) if find_size_role(heading) == Some(Role::Duration) => {
            infer_duration_unit(heading, cells, reader)
        }
        _ => infer_distance_unit(headings, cells, reader),
    }
}

/// Infers the unit of the numbers in `cells`, from the manifest, `headings` or the other cells.
pub fn infer_distance_unit(headings: &[&str], cells: &[&str], reader: &mut Reader) -> Option<Unit> {
    if let Some(unit) = find_declared_unit(reader, "distance") {
        return Some(unit);
    }
    let numbers = list_bare_numbers(cells);
    let named_unit = headings
        .iter()
        .find_map(|heading| Some((find_heading_unit(heading)?, heading)));
    let is_distance = headings.iter().any(|heading| is_distance_heading(heading));
    let is_running = match headings
        .first()
        .and_then(|heading| find_heading_sport(heading))
    {
        Some(sport) => sport == Sport::Run,
        None => reader
            .default_sport
            .map_or(reader.mentions_running, |sport| sport == Sport::Run),
    };
    let (unit, reason) = if let Some((unit, heading)) = named_unit {
        (unit, format!("as {} says", quote_text(heading)))
    } else if !is_distance && is_running && are_running_minutes(&numbers) {
        (
            Unit::MINUTE,
            "as they are round, and too large for the distances of runs".to_owned(),
        )
    } else if !is_distance && could_be_minutes(&numbers, is_running) {
        let setting = reader
            .settings
            .format_column_key("distance", r#"unit = "min", "km" or "mi""#);
        reader.report_file_warning(
            "numbers with no unit are left out, because they could be minutes or a distance",
            format!("set {setting}"),
        );
        return None;
    } else {
        let (units, reason) = infer_unit_system(cells, &numbers, reader.units);
        let unit = Unit::Distance(Distance::get_road_unit(units));
        (unit, reason.to_owned())
    };
    if !numbers.is_empty() {
        reader.explanations.push(format!(
            "numbers with no unit are in {}, {reason}",
            get_unit_name(unit)
        ));
    }
    Some(unit)
}

/// Returns the number in each cell like "8" or "Easy 8".
fn list_bare_numbers(cells: &[&str]) -> Vec<f64> {
    let parse_bare_number = |cell: &str| {
        if parse_number(cell).is_some() || !parse_cell_totals(cell, None, None).is_empty() {
            return None;
        }
        let range = parse_cell_totals(cell, None, Some(Unit::MINUTE)).duration?;
        Some(range.min.seconds() / 60.0)
    };
    let figure_cells = cells.iter().filter(|cell| cell.contains(char::is_numeric));
    let mut numbers = figure_cells
        .clone()
        .filter_map(|cell| parse_bare_number(cell))
        .collect_vec();
    let lone_numbers = cells
        .iter()
        .filter_map(|cell| parse_number(cell))
        .collect_vec();
    // Among cells with units, a few numbers in text are heart rates or watts.
    if (numbers.len() + lone_numbers.len()) * 2 < figure_cells.count() {
        numbers.clear();
    }
    numbers.extend(lone_numbers);
    numbers.retain(|&number| number > 0.0);
    numbers
}

fn are_running_minutes(numbers: &[f64]) -> bool {
    let round_count = numbers.iter().filter(|&number| number % 5.0 == 0.0).count();
    could_be_minutes(numbers, true) && round_count * 4 > numbers.len() * 3
}

fn could_be_minutes(numbers: &[f64], is_running: bool) -> bool {
    if is_running && numbers.iter().all(|&number| number <= MAX_RUN_ROAD_UNITS) {
        return false;
    }
    let minutes = numbers
        .iter()
        .filter(|number| AMBIGUOUS_NUMBERS.contains(number) && number.fract() == 0.0);
    numbers.len() > 2 && minutes.count() * 4 > numbers.len() * 3
}

/// Returns the system of a column's bare distances, and the reason for it.
fn infer_unit_system(cells: &[&str], numbers: &[f64], seed_units: Units) -> (Units, &'static str) {
    if let Some(units) = find_majority_units(cells) {
        return (units, "as other cells are");
    }
    let reason = "as the longest is a marathon or a half";
    match numbers.iter().copied().reduce(f64::max) {
        Some(13.1 | 26.2) => (Units::Imperial, reason),
        Some(21.1 | 42.2 | 42.195) => (Units::Metric, reason),
        _ => (seed_units, "by the seed's `units`"),
    }
}

/// "5K" does not count, because plans in miles also name races and paces so.
fn find_majority_units(cells: &[&str]) -> Option<Units> {
    let count_cells = |unit_names: &str| {
        let names_unit = |cell: &&&str| {
            let mut words = cell.split(|character: char| !character.is_alphabetic());
            words.any(|word| NormalizedName::new(word).equals_any(unit_names))
        };
        cells.iter().filter(names_unit).count()
    };
    let (mile_count, kilometre_count) = (count_cells("mi mile miles"), count_cells("km"));
    // One "1 km repeats" or "mile pace" is not a majority.
    if mile_count > 1 + 2 * kilometre_count {
        return Some(Units::Imperial);
    }
    (kilometre_count > 1 + 2 * mile_count).then_some(Units::Metric)
}

fn get_unit_name(unit: Unit) -> &'static str {
    let names = [
        "kilometres",
        "miles",
        "metres",
        "yards",
        "minutes",
        "hours",
        "seconds",
    ];
    names
        .into_iter()
        .find(|name| Unit::parse(name) == Some(unit))
        .unwrap_or("another unit")
}

/// Infers the unit of the numbers in a column of durations.
pub fn infer_duration_unit(heading: &str, cells: &[&str], reader: &mut Reader) -> Option<Unit> {
    match find_declared_unit(reader, "duration").or(find_heading_unit(heading)) {
        Some(unit @ Unit::Duration(_)) => return Some(unit),
        // "Time (m)"
        Some(Unit::Distance(_)) => return Some(Unit::MINUTE),
        None => {}
    }
    let max_number = cells
        .iter()
        .copied()
        .filter_map(parse_number)
        .filter(|&number| number > 0.0)
        .reduce(f64::max)?;
    let (unit_name, reason) = if max_number > MAX_MINUTES {
        ("seconds", "too large for minutes")
    } else if max_number > MAX_HOURS {
        ("minutes", "too large for hours")
    } else {
        ("hours", "too small for minutes")
    };
    let heading = quote_text(heading);
    reader
        .explanations
        .push(format!("{heading} is in {unit_name}, as it is {reason}"));
    Unit::parse(unit_name)
}

/// Parses a cell whose bare number is in `unit`.
pub fn parse_size_cell(
    cell: &str,
    unit: Option<Unit>,
    sport: Option<Sport>,
    units: Units,
) -> Totals {
    // "1.45E+01"
    let expanded = cell
        .parse::<f64>()
        .ok()
        .filter(|_| cell.contains(['e', 'E']))
        .map(|number| number.to_string());
    let cell = expanded.as_deref().unwrap_or(cell);
    if cell.contains(char::is_alphabetic) {
        return parse_cell_totals(cell, sport, unit);
    }
    if let Some(Unit::Duration(unit)) = unit
        && cell.contains(':')
    {
        let suffix = if unit >= Elapsed::from_hours(1.0) {
            "h"
        } else {
            "min"
        };
        return parse_cell_totals(&format!("{cell} {suffix}"), sport, None);
    }
    let first_number = cell
        .split(['-', '–'])
        .next()
        .and_then(parse_number)
        .unwrap_or(0.0);
    let is_road_unit = unit.is_some_and(Unit::is_road_unit);
    let unit_name = match (unit, sport) {
        (None, _) => "",
        (_, Some(Sport::Swim)) if is_road_unit && first_number >= MAX_SWIM_ROAD_UNITS => {
            if units == Units::Metric {
                "metres"
            } else {
                "yards"
            }
        }
        _ if is_road_unit && first_number > MAX_ROAD_UNITS => "metres",
        (Some(unit), _) => get_unit_name(unit),
    };
    // In "2+4+2", each number has the unit.
    if cell.contains(['+', '/']) {
        return parse_cell_totals(cell, sport, Unit::parse(unit_name));
    }
    let suffix = if cell.contains(':') { "" } else { unit_name };
    parse_cell_totals(&format!("{cell} {suffix}"), sport, None)
}
