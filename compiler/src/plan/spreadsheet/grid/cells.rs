//! Turns the cells under one weekday of a grid into that day's workouts.

use std::collections::HashMap;

use chrono::NaiveTime;
use dropbag_pack::plan::Entry;
use dropbag_values::dates::parse_time;
use dropbag_values::sport::NormalizedName;
use dropbag_values::units::parse_number;
use itertools::Itertools;

use super::header::DayColumn;
use crate::plan::spreadsheet::dates::{is_spelled_date, split_leading_date};
use crate::plan::spreadsheet::entries::{parse_entry, parse_session_cell};
use crate::plan::spreadsheet::headings::{
    find_heading_sport, is_boolean, is_ignored_heading, is_title_heading,
};
use crate::plan::spreadsheet::multisport_cells::split_by_sport;
use crate::plan::spreadsheet::reader::{Reader, clean_cell, is_negative, is_zero};
use crate::plan::spreadsheet::roles::find_size_role;
use crate::plan::spreadsheet::units::{infer_distance_unit, infer_size_unit, parse_size_cell};
use crate::plan::workout::{Totals, Unit, WorkoutText, parse_workout};
use crate::sheet::Line;

/// A longer label describes a week, as "Long run focus week" does.
const MAX_ROW_NAME_WORDS: usize = 2;

/// What one of a week's rows holds, by its name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RowRole {
    /// A workout, or the continuation of the one above.
    Workout,
    /// A workout of its own: "PM" or "Swim".
    Session,
    /// A time slot of a timetable.
    Slot(NaiveTime),
    /// The distance or duration of the workout above.
    Size,
    /// Such as "Pace" or "Notes".
    Detail,
}

#[derive(Clone, Copy)]
pub struct WeekRow<'a> {
    pub line: &'a Line,
    pub name: &'a str,
    pub role: RowRole,
}

/// Returns the role of a row whose label is a known row name. `recurs` if each week has such a row.
pub fn find_row_role(label: &str, recurs: bool) -> Option<RowRole> {
    let name = NormalizedName::new(label);
    if (label.contains(':') || name.contains_stem("am_ pm_"))
        && let Ok(time) = parse_time(label)
    {
        return Some(RowRole::Slot(time));
    }
    let is_row_name = !label.contains(char::is_numeric)
        && !name.contains_phrase("week")
        && (name.iter_words().count() <= MAX_ROW_NAME_WORDS
            || (recurs && find_heading_sport(label).is_some()));
    if !is_row_name {
        return None;
    }
    if name.starts_with_phrase("am pm") || find_heading_sport(label).is_some() {
        return Some(RowRole::Session);
    }
    if name.starts_with_phrase("notes")
        || (is_ignored_heading(label) && !name.contains_phrase("phase rest speed"))
    {
        return Some(RowRole::Detail);
    }
    if find_size_role(label).is_some() {
        return Some(RowRole::Size);
    }
    (name.starts_with_phrase("plan planned type") || is_title_heading(label))
        .then_some(RowRole::Workout)
}

pub struct CellParser<'a> {
    /// The unit of bare numbers in rows with no name.
    pub implied_unit: Option<Unit>,
    /// By the name of a row, or the subheading of a weekday.
    units_by_name: HashMap<&'a str, Option<Unit>>,
}

/// The cells of one workout.
#[derive(Default)]
struct WorkoutCells {
    title: String,
    details: Vec<String>,
    sizes: Vec<(String, Option<Unit>)>,
}

impl<'a> CellParser<'a> {
    /// `headings` may name the unit of distances.
    pub fn new(
        rows: &[WeekRow<'a>],
        days: &'a [DayColumn],
        headings: &[&str],
        reader: &mut Reader,
    ) -> Self {
        let mut unnamed_cells = Vec::new();
        let mut named_cells = Vec::new();
        for (row, day) in rows.iter().cartesian_product(days) {
            let cell = row.line.get_cell(day.indices.end - 1);
            for (index, heading) in &day.size_columns {
                named_cells.push((heading.as_str(), row.line.get_cell(*index)));
            }
            match row.role {
                RowRole::Workout if !day.subheading.is_empty() => {
                    named_cells.push((day.subheading.as_str(), cell))
                }
                RowRole::Workout | RowRole::Slot(_) => unnamed_cells.push(cell),
                RowRole::Session | RowRole::Size => named_cells.push((row.name, cell)),
                RowRole::Detail => {}
            }
        }
        let implied_unit = infer_distance_unit(headings, &unnamed_cells, reader);
        let mut units_by_name = HashMap::new();
        // Sorted, so that the explanations are in the same order in every build.
        let groups = named_cells.into_iter().into_group_map();
        for (name, cells) in groups.into_iter().sorted() {
            // Beside "Run (miles)", a 1 under "Bootcamp" is no distance.
            let names_size = find_size_role(name).is_some() || find_heading_sport(name).is_some();
            if !names_size && days.iter().any(|day| day.subheading == name) {
                continue;
            }
            let headings = [&[name], headings].concat();
            units_by_name.insert(name, infer_size_unit(&headings, &cells, reader));
        }
        Self {
            implied_unit,
            units_by_name,
        }
    }

    /// Returns each workout with its start time, if it has one.
    pub fn parse_day(
        &self,
        rows: &[WeekRow],
        day: &DayColumn,
        reader: &Reader,
    ) -> Vec<(Option<NaiveTime>, Entry<'static>)> {
        let mut main = WorkoutCells::default();
        let mut sessions = Vec::new();
        let mut previous_cell = String::new();
        for row in rows {
            let cell = reader.expand_code(read_day_cell(row.line, day));
            let unit = self.get_unit(row.name);
            for (index, heading) in &day.size_columns {
                let size = clean_cell(row.line.get_cell(*index));
                if row.role == RowRole::Workout && !size.is_empty() {
                    main.sizes.push((size, self.get_unit(heading)));
                }
            }
            match row.role {
                _ if cell.is_empty() => {}
                RowRole::Workout if is_boolean(&cell) => {}
                RowRole::Workout => append_to_title(&mut main.title, &cell),
                RowRole::Session if is_zero(&cell) || is_negative(&cell) => {}
                RowRole::Session => sessions.push((
                    None,
                    parse_session_cell(row.name, create_cell_text(&cell, unit), reader),
                )),
                // A long workout fills several slots.
                RowRole::Slot(_) if cell == previous_cell => {}
                RowRole::Slot(time) => {
                    let entry =
                        parse_session_cell("", create_cell_text(&cell, self.implied_unit), reader);
                    sessions.push((Some(time), entry));
                }
                RowRole::Size => main.sizes.push((cell.clone(), unit)),
                RowRole::Detail => main.details.push(format!("{}: {cell}", row.name)),
            }
            previous_cell = cell;
        }
        let entries = if day.subheading.is_empty() || main.title.is_empty() || is_zero(&main.title)
        {
            self.parse_main_workout(main, reader)
        } else {
            let unit = self.get_unit(&day.subheading);
            vec![parse_session_cell(
                &day.subheading,
                create_cell_text(&main.title, unit),
                reader,
            )]
        };
        let untimed = entries.into_iter().map(|entry| (None, entry));
        untimed.chain(sessions).collect()
    }

    fn get_unit(&self, name: &str) -> Option<Unit> {
        *self.units_by_name.get(name)?
    }

    fn parse_main_workout(&self, mut cells: WorkoutCells, reader: &Reader) -> Vec<Entry<'static>> {
        if parse_number(&cells.title).is_some() {
            cells.sizes.push((cells.title.clone(), self.implied_unit));
        }
        let whole_text = match cells.sizes.first() {
            _ if !cells.title.is_empty() => &cells.title,
            Some((size, _)) => size,
            None => return Vec::new(),
        };
        let (title, list) = split_list(whole_text);
        let description = format!("{list}\n{}", cells.details.join("\n"));
        let mut text = WorkoutText {
            description: &description,
            implied_unit: self.implied_unit,
            ..WorkoutText::from_cell(if is_zero(title) { "Rest" } else { title })
        };
        let sport = parse_workout(text).sport.or(reader.default_sport);
        let mut totals = Totals::default();
        for (cell, unit) in &cells.sizes {
            totals = totals.or(parse_size_cell(cell, *unit, sport, reader.units));
        }
        text.totals = totals;
        let texts = split_by_sport(text).into_iter();
        texts.map(|text| parse_entry(text, "", reader)).collect()
    }
}

fn create_cell_text(cell: &str, implied_unit: Option<Unit>) -> WorkoutText<'_> {
    WorkoutText {
        implied_unit,
        ..WorkoutText::from_cell(cell)
    }
}

pub fn read_day_cell(line: &Line, day: &DayColumn) -> String {
    let cells = day
        .indices
        .clone()
        .map(|index| clean_cell(line.get_cell(index)));
    let text = cells.filter(|cell| !cell.is_empty()).join(" ");
    match split_leading_date(&text) {
        Some((_, rest)) => clean_cell(rest),
        None if is_spelled_date(&text) => String::new(),
        None => text,
    }
}

fn append_to_title(title: &mut String, cell: &str) {
    let is_number = parse_number(cell).is_some();
    // A number under "Easy 8 km" repeats it, or is what was done.
    if is_number && (title.contains(char::is_numeric) || (is_zero(cell) && !title.is_empty())) {
        return;
    }
    if !title.is_empty() {
        title.push(if is_number { ' ' } else { '\n' });
    }
    title.push_str(cell);
}

/// A list under a first line holds its details.
fn split_list(text: &str) -> (&str, &str) {
    let list_start = text
        .find("\n-")
        .or(text.find("\n•"))
        .filter(|_| !text.starts_with(['-', '•']));
    text.split_at(list_start.unwrap_or(text.len()))
}
