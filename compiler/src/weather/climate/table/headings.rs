//! Rewrites a published table's headings and cells into those of the layout.

use dropbag_values::dates::parse_international_month;
use dropbag_values::text::{normalize_key, quote_text};

use super::layout::LAYOUT;

use super::vocabulary::{HeadingMatch, MEASURES, Measure};
use crate::diagnostic::Diagnostic;
use crate::sheet::{FileSettings, Sheet, normalize_heading, split_unit};
use crate::weather::climate::metadata::find_period;

const ANNUAL_LABELS: [&str; 13] = [
    "annual", "ann", "year", "yearly", "all_year", "average", "mean", "annee", "jahr", "ano",
    "anual", "anno", "jaar",
];

/// Renames each measure's column to its key, and drops the annual row. Returns the period that a heading states.
pub fn normalize_table(
    sheet: &mut Sheet,
    settings: &FileSettings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<String> {
    name_month_column(sheet);
    let mut period = None;
    let mut renamed = Vec::new();
    for measure in &MEASURES {
        if get_declared_heading(settings, measure.key).is_some() {
            continue;
        }
        let Some((index, found)) = find_best_column(sheet, measure) else {
            continue;
        };
        let heading = &mut sheet.header.cells[index];
        if is_layout_heading(heading) {
            continue;
        }
        period = period.or(find_period(heading));
        renamed.push(format!("`{}` from {}", measure.key, quote_text(heading)));
        *heading = match found.unit {
            Some(unit) => format!("{} ({unit})", measure.key),
            None => measure.key.to_owned(),
        };
    }
    if !renamed.is_empty() {
        hide_unused_columns(sheet, settings);
        diagnostics.push(Diagnostic::note(
            &sheet.file,
            format!("read {}", renamed.join(", ")),
        ));
    }
    if let Some(index) = find_month_column(sheet, settings) {
        sheet
            .rows
            .retain(|row| !ANNUAL_LABELS.contains(&normalize_key(row.get_cell(index)).as_str()));
    }
    period
}

fn get_declared_heading<'a>(settings: &'a FileSettings, key: &str) -> Option<&'a str> {
    settings.get_column(key)?.from.as_deref()
}

fn is_layout_heading(heading: &str) -> bool {
    let name = normalize_heading(split_unit(heading).0);
    LAYOUT
        .list_headings()
        .into_iter()
        .any(|known| normalize_heading(known) == name)
}

/// The first column's heading is often empty.
fn name_month_column(sheet: &mut Sheet) {
    let has_month_names = sheet
        .get_column(0)
        .filter_map(parse_international_month)
        .count()
        >= 12;
    if has_month_names
        && sheet.find_column("month").is_none()
        && sheet.header.get_cell(0).is_empty()
    {
        sheet.header.cells[0] = "month".to_owned();
    }
}

fn find_month_column(sheet: &Sheet, settings: &FileSettings) -> Option<usize> {
    if let Some(heading) = get_declared_heading(settings, "month") {
        return sheet.find_column(heading);
    }
    let aliases = LAYOUT
        .aliases
        .iter()
        .filter(|(_, key)| *key == "month")
        .map(|(alias, _)| *alias);
    ["month"]
        .into_iter()
        .chain(aliases)
        .find_map(|heading| sheet.find_column(heading))
}

/// Returns a column that has the layout's own heading, or else the first of the most preferred.
fn find_best_column(sheet: &Sheet, measure: &Measure) -> Option<(usize, HeadingMatch)> {
    let mut best: Option<(usize, HeadingMatch)> = None;
    for (index, heading) in sheet.header.cells.iter().enumerate() {
        let Some(found) = measure.match_heading(heading) else {
            continue;
        };
        if is_layout_heading(heading) {
            return Some((index, found));
        }
        if best
            .as_ref()
            .is_none_or(|(_, best)| found.preference > best.preference)
        {
            best = Some((index, found));
        }
    }
    best
}

/// A published table has many measures that dropbag does not need, and they deserve no warning.
fn hide_unused_columns(sheet: &mut Sheet, settings: &FileSettings) {
    let declared_headings = LAYOUT
        .list_keys()
        .into_iter()
        .filter_map(|key| get_declared_heading(settings, key));
    let declared_indexes: Vec<usize> = declared_headings
        .filter_map(|heading| sheet.find_column(heading))
        .collect();
    for (index, heading) in sheet.header.cells.iter_mut().enumerate() {
        if !is_layout_heading(heading) && !declared_indexes.contains(&index) {
            heading.clear();
        }
    }
}
