//! Finds the columns that the manifest names.

use crate::plan::spreadsheet::reader::parse_label_number;
use crate::plan::spreadsheet::roles::{Role, is_known_heading};
use crate::plan::spreadsheet::settings::WEEKDAY_KEYS;
use crate::sheet::{FileSettings, Line, normalize_heading};
use chrono::Weekday;
use dropbag_values::dates::Weekdays;

pub const MANIFEST_ROLES: [(&str, Role); 10] = [
    ("date", Role::Date),
    ("week", Role::Week),
    ("day", Role::Weekday),
    ("time", Role::StartTime),
    ("sport", Role::Sport),
    ("workout", Role::Title),
    ("description", Role::Description),
    ("location", Role::Location),
    ("distance", Role::Distance),
    ("duration", Role::Duration),
];

pub fn find_mapped_column(header: &Line, key: &str, settings: &FileSettings) -> Option<usize> {
    let heading = normalize_heading(settings.get_column(key)?.from.as_ref()?);
    header
        .cells
        .iter()
        .position(|cell| normalize_heading(cell) == heading)
}

/// Returns the index of each column that the manifest assigns to a weekday.
pub fn list_weekday_columns(header: &Line, settings: &FileSettings) -> Vec<(usize, Weekday)> {
    let mut columns = Vec::new();
    for (key, weekday) in WEEKDAY_KEYS {
        columns.extend(find_mapped_column(header, key, settings).map(|index| (index, weekday)));
    }
    let days = settings
        .get_default("days")
        .and_then(|text| Weekdays::parse(&text).ok());
    let numbered_indices = list_numbered_columns(header);
    if let Some(days) = days
        && columns.is_empty()
        && days.iter().count() == numbered_indices.len()
    {
        return numbered_indices.into_iter().zip(days.iter()).collect();
    }
    columns
}

/// Returns the indices of "Run 1", "Run 2" and so on, if there are several.
pub fn list_numbered_columns(header: &Line) -> Vec<usize> {
    let mut indices = Vec::new();
    for (index, heading) in header.cells.iter().enumerate() {
        if parse_label_number(heading).map(usize::from) == Some(indices.len() + 1) {
            indices.push(index);
        }
    }
    if indices.len() < 2 {
        indices.clear();
    }
    indices
}

/// Counts the cells of `line` that are headings of a plan.
pub fn count_known_headings(line: &Line, settings: &FileSettings) -> usize {
    let mapped = MANIFEST_ROLES
        .iter()
        .filter_map(|(key, _)| find_mapped_column(line, key, settings));
    let known = line
        .get_filled_cells()
        .filter(|heading| is_known_heading(heading));
    mapped.count() + list_weekday_columns(line, settings).len() + known.count()
}
