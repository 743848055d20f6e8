//! Reads a plan with a row for each week, whose columns name no weekdays.

use chrono::{Datelike, Weekday};
use dropbag_pack::plan::Entry;
use dropbag_values::text::quote_text;
use itertools::Itertools;

use super::parser::RowParser;
use super::positions::PositionedRow;
use crate::plan::file_plan::build_entry;
use crate::plan::spreadsheet::columns::{Columns, list_numbered_columns, list_weekday_columns};
use crate::plan::spreadsheet::reader::{Item, Position, Reader, clean_cell};
use crate::plan::spreadsheet::roles::Role;
use crate::plan::workout::WorkoutText;
use crate::sheet::Line;

pub const WEEK_NOTE_TITLE: &str = "Week summary";

/// Each row is a note on its week. A column that the manifest assigns to a weekday gives workouts.
pub fn read_week_rows(
    header: &Line,
    rows: &[PositionedRow],
    columns: &Columns,
    reader: &mut Reader,
) -> Vec<Item> {
    reader.explanations.insert(
        0,
        "a row per week, by its week numbers or dates, so each row is a note".to_owned(),
    );
    let mut items = Vec::new();
    for row in rows {
        let entry = build_week_note(row.line, header, columns);
        items.push(Item {
            day_count: 7,
            ..Item::new(row.position, row.week_number, entry)
        });
    }
    let weekday_columns = list_weekday_columns(header, reader.settings);
    if weekday_columns.is_empty() {
        report_missing_weekdays(header, columns, reader);
        return items;
    }

    let parser = RowParser::new(header, rows, columns, reader);
    for row in rows {
        let first_weekday = match row.position {
            Position::Date(date) => date.weekday(),
            Position::Offset(_) => Weekday::Mon,
        };
        for &(index, weekday) in &weekday_columns {
            let position = row
                .position
                .add_days(weekday.days_since(first_weekday).into());
            let entry = parser.parse_session(row.line, index, reader);
            items.extend(entry.map(|entry| Item::new(position, row.week_number, entry)));
        }
    }
    items
}

fn report_missing_weekdays(header: &Line, columns: &Columns, reader: &mut Reader) {
    let problem =
        "a row per week does not say on which days to train, so its workouts count toward no total";
    let numbered_count = list_numbered_columns(header).len();
    if numbered_count > 0 {
        let setting = reader.format_default_key(r#"days = "Tue, Thu, Sun""#);
        let hint =
            format!("name {numbered_count} weekdays for its numbered columns, as in {setting}");
        reader.report_file_warning(problem, hint);
        return;
    }
    let example_roles = [Role::Session, Role::Title, Role::Distance];
    let example = example_roles
        .into_iter()
        .find_map(|role| columns.find(role))
        .map_or("its heading", |index| header.get_cell(index));
    let setting = reader
        .settings
        .format_column_key("sunday", &format!("from = {}", quote_text(example)));
    let hint = format!("assign each column of workouts to a weekday, as in {setting}");
    reader.report_file_warning(problem, hint);
}

fn build_week_note(line: &Line, header: &Line, columns: &Columns) -> Entry<'static> {
    let cells = line.cells.iter().enumerate();
    let description = cells
        .filter(|&(index, cell)| !cell.is_empty() && columns.get_role(index) != Some(Role::Date))
        .map(|(index, cell)| format!("{}: {}", header.get_cell(index), clean_cell(cell)))
        .join("\n");
    let text = WorkoutText {
        description: &description,
        spans_several_days: true,
        ..WorkoutText::from_title(WEEK_NOTE_TITLE)
    };
    build_entry(text, "")
}
