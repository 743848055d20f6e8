//! Reads a plan with a row for each workout, day or week.

mod column_report;
mod date_columns;
mod exercises;
mod parser;
mod positions;
mod sport_columns;
mod step_rows;
mod week_labels;
mod week_rows;

use dropbag_values::ParseError;
use dropbag_values::dates::{parse_international_weekday, parse_time};
use dropbag_values::text::quote_text;
use dropbag_values::units::parse_number;
use itertools::Itertools;

use self::column_report::{explain_columns, report_unused_columns};
use self::date_columns::join_date_columns;
use self::exercises::merge_exercise_rows;
use self::parser::RowParser;
use self::positions::{PositionedRow, RowItem, find_row_positions};
use self::week_labels::add_week_column;
pub use self::week_rows::WEEK_NOTE_TITLE;
use self::week_rows::read_week_rows;
use super::columns::{Columns, count_known_headings};
use super::context::find_legend;
use super::dates::is_date_cell;
use super::headings::{is_date_heading, is_week_heading, is_week_label};
use super::reader::{Item, ItemList, Reader, is_summary_label, is_total_label};
use super::roles::Role;
use crate::plan::workout::Unit;
use crate::sheet::{FileSettings, Grid, Line, merge_unit_row, resolve_repeated_headings};

pub const NO_HEADER_PROBLEM: &str = "no row has the headings of a plan";
const CANCELLED_CELLS: [&str; 3] = ["cancelled", "canceled", "deleted"];
/// Fewer dated rows do not show that a table with unknown headings is a plan.
const MIN_DATED_ROW_COUNT: usize = 3;

/// Removes the header and what is above it from `lines`, and returns those lines, header last.
/// Only the first `searched_count` lines can be the header.
fn split_header(
    lines: &mut Vec<Line>,
    searched_count: usize,
    settings: &FileSettings,
) -> Result<Vec<Line>, ParseError> {
    let top_lines = &lines[..searched_count];
    let day_indices = top_lines
        .iter()
        .positions(|line| has_date(line) || has_day_label(line))
        .collect_vec();
    let row_index = match find_header_index(top_lines, settings) {
        Some(header_index) => header_index + 1,
        None if day_indices.len() >= MIN_DATED_ROW_COUNT => day_indices[0],
        _ => {
            let hint =
                r#"give it headings like "Date, Workout, Distance", or "Week, Mon, Tue, Wed""#;
            return Err(ParseError::new(NO_HEADER_PROBLEM, hint));
        }
    };
    let mut top_lines = lines.drain(..row_index).collect_vec();
    let mut header = top_lines
        .pop_if(|line| line.count_filled_cells() > 1)
        .unwrap_or_default();
    let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    header
        .cells
        .resize(width.max(header.cells.len()), String::new());
    if let Some(first) = lines.first_mut() {
        bracket_units(first);
    }
    merge_unit_row(&mut header, lines);
    top_lines.push(header);
    Ok(top_lines)
}

/// Marks a row of only units, such as "km, min", for [`merge_unit_row`].
fn bracket_units(line: &mut Line) {
    let is_unit = |cell: &str| Unit::parse(&cell.to_lowercase()).is_some();
    if line.get_cell(0).is_empty() && line.get_filled_cells().all(is_unit) {
        for cell in line.cells.iter_mut().filter(|cell| !cell.is_empty()) {
            *cell = format!("({cell})");
        }
    }
}

fn has_date(line: &Line) -> bool {
    let mut cells = line.get_filled_cells();
    cells.any(is_date_cell)
}

/// Returns true for a row that starts like "Week 1", "Monday" or "1, Monday".
fn has_day_label(line: &Line) -> bool {
    let mut cells = line.get_filled_cells().take(2);
    cells.any(|cell| is_week_label(cell) || parse_international_weekday(cell).is_some())
}

/// Returns the index of the first undated line with the most known headings.
fn find_header_index(lines: &[Line], settings: &FileSettings) -> Option<usize> {
    let mut best = None;
    let mut max_count = 1;
    for (index, line) in lines.iter().enumerate() {
        let count = count_known_headings(line, settings);
        if count > max_count && !has_date(line) {
            best = Some(index);
            max_count = count;
        }
    }
    best
}

/// The header is among the first `searched_count` lines. `template` is the worksheet without its lines.
pub fn read_rows(
    mut lines: Vec<Line>,
    searched_count: usize,
    template: &Grid,
    reader: &mut Reader,
) -> Result<ItemList, ParseError> {
    let mut top_lines = split_header(&mut lines, searched_count, reader.settings)?;
    let mut header = top_lines.pop().unwrap_or_default();
    reader.legend = find_legend(&top_lines);
    lines.retain(|line| !line.get_filled_cells().eq(header.get_filled_cells()));
    let is_day_heading = |heading: &str| is_date_heading(heading) || is_week_heading(heading);
    resolve_repeated_headings(top_lines.last(), &mut header, &mut lines, is_day_heading);
    join_date_columns(&mut header, &mut lines);
    add_week_column(&mut header, &mut lines);

    let header = &header;
    let columns = Columns::infer(header, &lines, reader.settings);
    let mut data_lines = lines
        .iter()
        .filter(|line| is_data_row(line, &columns))
        .collect_vec();
    select_athlete(header, &mut data_lines, &columns, reader)?;
    let positions = find_row_positions(header, &data_lines, &columns, template, reader)?;
    let items = if positions.is_weekly {
        read_week_rows(header, &positions.rows, &columns, reader)
    } else {
        read_day_rows(header, &positions.rows, &columns, reader)?
    };
    Ok(ItemList {
        items,
        first_weekday: positions.first_weekday,
    })
}

fn read_day_rows(
    header: &Line,
    rows: &[PositionedRow],
    columns: &Columns,
    reader: &mut Reader,
) -> Result<Vec<Item>, ParseError> {
    let content_roles = [
        Role::Title,
        Role::Session,
        Role::Sport,
        Role::Category,
        Role::Description,
        Role::Distance,
        Role::Duration,
    ];
    if !columns.has_any(&content_roles) {
        let setting = reader.format_source_key("workout");
        let hint = format!("name one \"Workout\", or set {setting}");
        return Err(ParseError::new("no column holds the workouts", hint));
    }
    reader
        .explanations
        .insert(0, explain_columns(header, columns));

    let parser = RowParser::new(header, rows, columns, reader);
    let mut row_items = Vec::new();
    for row in rows {
        let start_time = parse_time(columns.get_cell(row.line, Role::StartTime))
            .ok()
            .or(row.time);
        for entry in parser.parse_entries(row.line, reader) {
            let item = Item {
                start_time,
                ..Item::new(row.position, row.week_number, entry)
            };
            row_items.push(RowItem {
                item,
                line: row.line,
            });
        }
    }
    let items = merge_exercise_rows(row_items, columns);
    report_unused_columns(&items, columns, reader);
    Ok(items)
}

/// Keeps the rows of the athlete in `defaults.athlete`. Several athletes' rows are not one plan.
fn select_athlete(
    header: &Line,
    lines: &mut Vec<&Line>,
    columns: &Columns,
    reader: &Reader,
) -> Result<(), ParseError> {
    let names = lines
        .iter()
        .map(|line| columns.get_cell(line, Role::Athlete));
    let names = names.filter(|name| !name.is_empty()).unique().collect_vec();
    let selected = reader.settings.get_default("athlete");
    if let Some(name) = selected.filter(|name| names.contains(&name.as_str())) {
        lines.retain(|line| columns.get_cell(line, Role::Athlete) == name);
    } else if names.len() > 1 {
        let heading = quote_text(columns.get_cell(header, Role::Athlete));
        let setting = reader.format_default_key("athlete = \"your value in that column\"");
        return Err(ParseError::new(
            format!("{heading} names {} athletes", names.len()),
            format!("set {setting}"),
        ));
    }
    Ok(())
}

/// Returns false for a row of totals, a cancelled workout, and a lone heading
/// such as "Base phase".
fn is_data_row(line: &Line, columns: &Columns) -> bool {
    if line.get_filled_cells().take(2).any(is_summary_label) {
        return false;
    }
    let has_own_day = [Role::Date, Role::Weekday, Role::DayNumber]
        .into_iter()
        .any(|role| !columns.get_cell(line, role).is_empty());
    if !has_own_day && line.get_filled_cells().any(is_total_label) {
        return false;
    }
    let is_cancelled = |cell: &str| {
        CANCELLED_CELLS
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word))
    };
    if line.get_filled_cells().any(is_cancelled) {
        return false;
    }
    // A calculation beside or under the plan.
    let is_used = |index: usize| columns.get_role(index).is_some();
    let mut filled_indices = line.cells.iter().positions(|cell| !cell.is_empty());
    let first_filled_index = filled_indices.clone().next().unwrap_or(0);
    if !filled_indices.any(is_used) {
        return false;
    }
    match columns.get_role(first_filled_index) {
        _ if line.count_filled_cells() > 1 => true,
        // An empty day of a week with seven rows.
        Some(Role::Week) => {
            !columns.has_any(&[Role::Date, Role::Weekday, Role::DayNumber])
                && parse_number(line.get_cell(first_filled_index)).is_some()
        }
        Some(Role::Title | Role::Session | Role::Category | Role::Sport) => first_filled_index > 0,
        _ => false,
    }
}
