//! Reports what was inferred about a table, and what remains doubtful.

use dropbag_values::sport::Sport;
use dropbag_values::text::{format_count, quote_text};
use itertools::Itertools;

use super::distance::{get_ascent_unit, get_length_name};
use super::duration_scale::get_possible_speeds;
use super::rows::RowReader;
use super::vendor::Vendor;
use super::vocabulary::Field;
use crate::activities::assumed_units::{get_other_units, get_unit_name};
use crate::activities::entry::Entry;
use crate::activities::parsed::UnitAssumption;
use crate::diagnostic::Diagnostic;
use crate::exports::column::build_table_note;

const PLAIN_FIELDS: [Field; 11] = [
    Field::End,
    Field::Pause,
    Field::Lap,
    Field::Title,
    Field::Description,
    Field::Notes,
    Field::Gear,
    Field::Race,
    Field::AverageHr,
    Field::MaxHr,
    Field::Watts,
];

/// Returns the note that `check` shows: each column that is used, with its unit and the evidence for it.
pub fn explain_table(
    reader: &RowReader,
    worksheet: Option<&str>,
    entry_count: usize,
) -> Diagnostic {
    let table = reader.table;
    let location = worksheet
        .map(|name| format!(" of sheet {}", quote_text(name)))
        .unwrap_or_default();
    let mut lines = vec![format!(
        "{}{location}, read as {}",
        format_count(entry_count, "activity"),
        table.vendor
    )];
    lines.push(reader.starts.explain());
    lines.push(reader.sports.explain());
    lines.extend(reader.distances.explain(&explain_road_units(reader)));
    match (reader.durations.explain(), table.get_column(Field::Pace)) {
        (Some(explanation), _) => lines.push(explanation),
        (None, Some(pace)) if !table.has_duration() => lines.push(format!(
            "duration: {} times the distance",
            pace.format_heading()
        )),
        (None, _) => {}
    }
    if let Some(column) = table.get_column(Field::Ascent) {
        let unit = get_length_name(get_ascent_unit(table, column, reader.road_units));
        lines.push(format!("ascent: {}, in {unit}", column.format_heading()));
    }
    for field in PLAIN_FIELDS {
        if let Some(column) = table.get_column(field) {
            lines.push(format!("{}: {}", column.key, column.format_heading()));
        }
    }
    let used_indexes = table
        .columns
        .iter()
        .map(|mapped| mapped.column.index)
        .chain(reader.starts.get_local_index())
        .collect_vec();
    build_table_note(table.sheet, lines, &used_indexes)
}

fn explain_road_units(reader: &RowReader) -> String {
    let name = get_unit_name(reader.road_units);
    match (reader.inferred_units, reader.settings.road_units) {
        (Some(inferred), _) => format!("{name}, as {}", inferred.evidence),
        (None, Some(_)) => format!("{name}, as `csv_units` says"),
        (None, None) => format!("{name}, assumed from the seed's `units`"),
    }
}

/// Returns `None` if the table shows its unit system.
pub fn describe_unit_assumption(reader: &RowReader) -> Option<UnitAssumption> {
    if reader.inferred_units.is_some() {
        return None;
    }
    let file = &reader.table.sheet.file;
    let units = reader.road_units;
    let mut warning = None;
    if reader.settings.road_units.is_none() && !reader.has_typical_pace {
        let problem = format!(
            "nothing shows the unit of its distances, so they are taken as {}",
            get_unit_name(units)
        );
        let hint = format!(
            r#"set csv_units = "{units}" under [activities] in dropbag.toml to confirm, or "{}" to correct it"#,
            get_other_units(units)
        );
        warning = Some(Diagnostic::warning(file, problem, hint));
    }
    Some(UnitAssumption {
        file: file.clone(),
        units,
        warning,
    })
}

/// Returns warnings about the table as a whole.
pub fn report_table_warnings(reader: &RowReader, entries: &[Entry]) -> Vec<Diagnostic> {
    let warnings = [
        reader.starts.report_assumed_year(),
        report_contradicted_units(reader),
        report_unknown_sports(reader, entries),
        report_missing_quantity(reader),
        report_several_athletes(reader),
        report_weekly_rows(reader, entries),
    ];
    warnings.into_iter().flatten().collect()
}

fn report_contradicted_units(reader: &RowReader) -> Option<Diagnostic> {
    let inferred = reader.inferred_units?;
    if inferred.units == reader.settings.road_units? || reader.distances.get_known_units().is_some()
    {
        return None;
    }
    let problem = format!(
        "the distances are read in {}, as {}",
        get_unit_name(inferred.units),
        inferred.evidence
    );
    let hint = "`csv_units` under [activities] says otherwise; correct it, unless it is meant for another file";
    Some(Diagnostic::warning(&reader.table.sheet.file, problem, hint))
}

fn report_unknown_sports(reader: &RowReader, entries: &[Entry]) -> Option<Diagnostic> {
    let sports = entries
        .iter()
        .filter(|entry| entry.metrics.distance.is_some())
        .map(|entry| entry.activity_type.sport);
    let other_count = sports
        .clone()
        .filter(|&sport| sport == Sport::Other)
        .count();
    let max_other_share = match reader.table.vendor {
        _ if !reader.sports.has_column() => 0.0,
        Vendor::Unknown => 0.1,
        _ => 0.5,
    };
    if other_count as f64 <= max_other_share * sports.count() as f64 {
        return None;
    }
    let subject = if other_count == 1 {
        "it is"
    } else {
        "they are"
    };
    let problem = format!(
        "no sport is known for {}, so {subject} listed as `other`",
        format_count(other_count, "activity")
    );
    let section = reader.table.settings.get_section();
    let hint = format!(
        r#"name the sports in English, or set defaults.sport = "run" under [{section}] in dropbag.toml"#
    );
    Some(Diagnostic::warning(&reader.table.sheet.file, problem, hint))
}

/// Warns if the distance or the duration may be in a column whose heading is unknown.
fn report_missing_quantity(reader: &RowReader) -> Option<Diagnostic> {
    let table = reader.table;
    let has_duration = table.has_duration() || table.get_column(Field::Pace).is_some();
    let field = match (reader.distances.get_column(), has_duration) {
        _ if table.sport.is_some() => return None,
        (None, _) => Field::Distance,
        (_, false) => Field::Duration,
        _ => return None,
    };
    let hint = table.suggest_column_setting(field)?;
    Some(Diagnostic::warning(
        &table.sheet.file,
        format!("no column is known to hold the {}", field.get_key()),
        hint,
    ))
}

/// A weekly long run or ride has the same dates, so this is no refusal.
fn report_weekly_rows(reader: &RowReader, entries: &[Entry]) -> Option<Diagnostic> {
    const MIN_WEEK_COUNT: usize = 5;
    let is_weekly = entries.array_windows().all(|[entry, next]| {
        let interval = next.start.get_instant() - entry.start.get_instant();
        !entry.start.has_time() && interval.num_days().abs() == 7
    });
    if entries.len() < MIN_WEEK_COUNT || !is_weekly {
        return None;
    }
    Some(Diagnostic::warning(
        &reader.table.sheet.file,
        "its rows are a week apart, and each is read as one activity",
        "if they are weekly totals, remove this table",
    ))
}

fn report_several_athletes(reader: &RowReader) -> Option<Diagnostic> {
    let column = reader.table.get_column(Field::Athlete)?;
    let sheet = reader.table.sheet;
    if sheet
        .rows
        .iter()
        .filter_map(|line| column.get_text(line))
        .all_equal()
    {
        return None;
    }
    let problem = format!(
        "{} names several athletes, whose activities are all counted as yours",
        column.format_heading()
    );
    Some(Diagnostic::warning(
        &sheet.file,
        problem,
        "delete the rows of the others",
    ))
}

/// If most speeds in a table of unknown origin are impossible, removes its durations and returns a warning.
pub fn remove_impossible_durations(
    reader: &RowReader,
    entries: &mut [Entry],
) -> Option<Diagnostic> {
    let mut possible_count = 0;
    let mut impossible_count = 0;
    for entry in entries.iter() {
        if let Some(distance) = entry.metrics.distance
            && let Some(duration) = entry.metrics.duration
        {
            let speed = distance.metres() / duration.seconds();
            if get_possible_speeds(entry.activity_type.sport).contains(&speed) {
                possible_count += 1;
            } else {
                impossible_count += 1;
            }
        }
    }
    // A few distances in a log of durations show nothing about the other rows.
    let is_representative = 4 * impossible_count >= entries.len();
    if impossible_count <= possible_count
        || !is_representative
        || reader.table.vendor != Vendor::Unknown
    {
        return None;
    }
    for entry in entries {
        entry.metrics.duration = None;
        if let Some(metrics) = &mut entry.provenance.metrics_in_other_units {
            metrics.duration = None;
        }
    }
    let problem =
        "its distances and durations give impossible speeds, so the durations are left out";
    let setting = reader
        .table
        .settings
        .format_column_key(Field::Duration.get_key(), "`from` or `unit`");
    let hint = format!(
        "see how `dropbag check` reads them, and set {setting}, or likewise for the distance"
    );
    Some(Diagnostic::warning(&reader.table.sheet.file, problem, hint))
}
