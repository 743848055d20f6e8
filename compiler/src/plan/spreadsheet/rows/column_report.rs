//! Explains the roles of a table's columns, and warns of those that may be wrongly unused.

use dropbag_values::text::{join_limited, quote_text};

use crate::plan::spreadsheet::columns::{Columns, format_column_name};
use crate::plan::spreadsheet::reader::{Item, Reader};
use crate::plan::spreadsheet::roles::Role;
use crate::sheet::Line;

const MAX_LISTED_HEADINGS: usize = 8;

pub fn report_unused_columns(items: &[Item], columns: &Columns, reader: &mut Reader) {
    report_conflicts(columns, reader);
    report_unused_workouts(columns, reader);
    report_unused_numbers(items, columns, reader);
}

fn report_conflicts(columns: &Columns, reader: &mut Reader) {
    for (role, headings) in &columns.conflicts {
        let setting = reader.format_source_key(&role.to_string());
        reader.report_file_warning(
            format!(
                "any of {} could be the {role}, so none is used",
                join_headings(headings)
            ),
            format!("set {setting}"),
        );
    }
}

fn report_unused_workouts(columns: &Columns, reader: &mut Reader) {
    let headings = columns.list_unrecognised_workouts();
    if headings.is_empty() {
        return;
    }
    let setting = reader.format_source_key("workout");
    reader.report_file_warning(
        format!(
            "these columns seem to hold workouts, and are not used: {}",
            join_limited(headings, MAX_LISTED_HEADINGS)
        ),
        format!("name a second workout's column \"PM\" or by its sport, or set {setting}"),
    );
}

fn join_headings(headings: &[&str]) -> String {
    join_limited(
        headings.iter().copied().map(quote_text),
        MAX_LISTED_HEADINGS,
    )
}

/// Warns if most workouts have no size, while a column of numbers has an unknown heading.
fn report_unused_numbers(items: &[Item], columns: &Columns, reader: &mut Reader) {
    let headings = columns.list_unrecognised_numbers();
    let sized_count = items.iter().filter(|item| item.has_size()).count();
    let has_size_column = columns.has_any(&[Role::Distance, Role::Duration, Role::Repetitions]);
    if headings.is_empty() || has_size_column || sized_count * 4 > items.len() {
        return;
    }
    let headings = join_limited(headings, MAX_LISTED_HEADINGS);
    let setting = reader
        .settings
        .format_column_key("distance", "`from` and `unit`");
    reader.report_file_warning(
        format!("most workouts have no distance or duration, and these headings of numbers are unknown: {headings}"),
        format!("set {setting}, or the same for `columns.duration`"),
    );
}

pub fn explain_columns(header: &Line, columns: &Columns) -> String {
    let mut used = Vec::new();
    let mut unused = Vec::new();
    for (index, heading) in header.cells.iter().enumerate() {
        match columns.get_role(index) {
            Some(role) => used.push(format!("{} as {role}", format_column_name(heading, index))),
            None if heading.is_empty() => {}
            None => unused.push(quote_text(heading)),
        }
    }
    let mut explanation = format!(
        "a row per workout, by its headings and cells: {}",
        used.join(", ")
    );
    if !unused.is_empty() {
        explanation += &format!("; not used: {}", join_limited(unused, MAX_LISTED_HEADINGS));
    }
    explanation
}
