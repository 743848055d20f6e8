//! Tells logs from other tables, and names what a rejected table lacks.

use chrono::TimeDelta;
use dropbag_values::dates::{DateOrder, Timestamp};

use super::columns::Table;
use super::rows::RowReader;
use super::vendor::Vendor;
use super::vocabulary::Field;
use crate::activities::entry::Entry;
use crate::diagnostic::Diagnostic;

pub enum Rejection {
    /// It holds something else, such as daily steps.
    OtherTable,
    /// It may be a log, but lacks what the warning names. An account export has many such tables.
    Unrecognised(Diagnostic),
    /// It is a log that cannot be read.
    Invalid(Diagnostic),
}

impl Rejection {
    fn from_cause(table: &Table, cause: &str, hint: impl Into<String>) -> Self {
        let problem = format!("this file is not used, as {cause}");
        Self::Unrecognised(Diagnostic::warning(&table.sheet.file, problem, hint))
    }

    pub fn from_missing_date(table: &Table) -> Self {
        let setting = table
            .settings
            .format_column_key(Field::Date.get_key(), "`from`");
        let hint = format!("add a column of dates, or name it with {setting}");
        Self::from_cause(table, "no column is known to hold the date", hint)
    }
}

/// Rejects a table with no distance or duration, and one of sleep or daily steps.
pub fn check_columns(table: &Table) -> Result<(), Rejection> {
    let has_distance = table.get_column(Field::Distance).is_some();
    let is_daily = match (has_distance, table.has_duration()) {
        (true, true) => false,
        (true, false) => table.has_step_heading(),
        (false, true) => table.has_sleep_heading(),
        (false, false) => return Err(explain_missing_columns(table)),
    };
    if is_daily && table.vendor == Vendor::Unknown && table.get_column(Field::Sport).is_none() {
        return Err(Rejection::OtherTable);
    }
    Ok(())
}

fn explain_missing_columns(table: &Table) -> Rejection {
    let is_date = |cell: &str| {
        [DateOrder::DayFirst, DateOrder::MonthFirst]
            .into_iter()
            .any(|order| Timestamp::parse(cell, Some(order)).is_ok())
    };
    if table.sheet.header.get_filled_cells().any(is_date) {
        let hint = r#"add a first line of headings, such as "Date,Distance (km),Time""#;
        return Rejection::from_cause(table, "it has no header", hint);
    }
    match table.suggest_column_setting(Field::Distance) {
        Some(hint) if !table.has_sleep_heading() && !table.has_step_heading() => {
            let cause = "no column is known to hold a distance or duration";
            Rejection::from_cause(table, cause, hint)
        }
        _ => Rejection::OtherTable,
    }
}

/// Rejects weekly totals, and durations that nothing shows to be those of exercise.
pub fn check_rows(reader: &RowReader) -> Result<(), Rejection> {
    let table = reader.table;
    // A table of days may have calories too, but no times of day.
    let is_exercise = reader.sports.has_source()
        || reader.distances.get_column().is_some()
        || (table.has_heading("calor kalor kcal") && table.has_start_times());
    if !is_exercise {
        let section = table.settings.get_section();
        let hint = format!(r#"set defaults.sport = "run" under [{section}] in dropbag.toml"#);
        return Err(Rejection::from_cause(
            table,
            "it has no distance and names no sport",
            hint,
        ));
    }
    let Some(heading) = reader.starts.get_week_heading(table) else {
        return Ok(());
    };
    let setting = table
        .settings
        .format_column_key(Field::Date.get_key(), &format!("from = {heading}"));
    Err(Rejection::Invalid(Diagnostic::error(
        &table.sheet.file,
        format!("its dates are under {heading}, so its rows are weekly totals"),
        format!("give each activity a row; if they have one, set {setting}"),
    )))
}

/// Returns true if most rows are seconds apart, as the samples of one recording are.
pub fn is_sample_series(entries: &[Entry]) -> bool {
    const MIN_SAMPLE_COUNT: usize = 10;
    let mut close_count = 0;
    for [first, second] in entries.array_windows() {
        let interval = (second.start.get_instant() - first.start.get_instant()).abs();
        close_count += usize::from(!interval.is_zero() && interval < TimeDelta::minutes(1));
    }
    entries.len() >= MIN_SAMPLE_COUNT && 2 * close_count > entries.len()
}
