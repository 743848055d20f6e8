//! Reads one worksheet: finds its layout, and gives its events their dates.

use std::collections::HashSet;
use std::mem;

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use dropbag_pack::plan::{Entry, Kind, Length, Schedule, Timing, Zone};
use dropbag_values::ParseError;
use dropbag_values::time_zone::Tz;

use super::anchor::find_first_date;
use super::context::infer_default_sport;
use super::continuations::apply_worksheet_week;
use super::grid::{GridHeader, read_grid};
use super::orientation::orient_grid;
use super::reader::{Item, ItemList, Position, Reader};
use super::rows::read_rows;
use super::validation::{report_alternatives, validate_items};
use crate::sheet::{Grid, Line};

/// How many filled lines are searched for the header.
const MAX_SEARCHED_LINES: usize = 50;
/// Five rows a day for over ten years.
const MAX_ROW_COUNT: usize = 20_000;
const MAX_COLUMN_COUNT: usize = 200;

pub struct Worksheet {
    pub events: Vec<(Timing, Entry<'static>)>,
    /// False if the dates come from the manifest's anchor.
    pub has_own_dates: bool,
}

pub fn read_worksheet(grid: Grid, reader: &mut Reader) -> Result<ItemList, ParseError> {
    let name = grid.worksheet.clone().unwrap_or_default();
    let mut list = read_items(grid, reader)?;
    remove_partial_rests(&mut list.items);
    validate_items(&list.items, reader)?;
    report_alternatives(&list, reader);
    apply_worksheet_week(&mut list, &name);
    Ok(list)
}

pub fn assign_dates(list: ItemList, reader: &mut Reader) -> Result<Worksheet, ParseError> {
    let has_own_dates = list.has_own_dates();
    let first_date = if has_own_dates {
        NaiveDate::default()
    } else {
        find_first_date(&list, reader)?
    };
    // Weeks that count down to the race, or restart in each block, are counted from the start.
    let day_items = list.items.iter().filter(|item| item.day_count == 1);
    let week_items = list.items.iter().filter(|item| item.day_count > 1);
    let has_ascending_weeks = day_items.filter_map(|item| item.week_number).is_sorted()
        && week_items.filter_map(|item| item.week_number).is_sorted();

    let mut events = Vec::new();
    for mut item in list.items {
        let date = match item.position {
            Position::Date(date) => date,
            Position::Offset(offset) => first_date + TimeDelta::days(offset),
        };
        item.entry.workout.week = item.week_number.filter(|_| has_ascending_weeks);
        events.push((compute_timing(&item, date, reader.home_zone), item.entry));
    }
    Ok(Worksheet {
        events,
        has_own_dates,
    })
}

fn read_items(mut grid: Grid, reader: &mut Reader) -> Result<ItemList, ParseError> {
    for line in &mut grid.lines {
        while line.cells.pop_if(|cell| cell.is_empty()).is_some() {}
    }
    check_size(&grid)?;
    grid.lines.iter_mut().for_each(strip_single_quotes);
    infer_default_sport(&grid, reader);
    let mut grid = orient_grid(grid);
    let lines = mem::take(&mut grid.lines);
    let searched_count = lines.len().min(MAX_SEARCHED_LINES);
    let top_lines = &lines[..searched_count];
    let grid_header = find_grid_header(top_lines, GridHeader::parse)
        .or_else(|| find_grid_header(top_lines, GridHeader::from_dates));
    match grid_header {
        Some((index, header)) => read_grid(lines, index, header, &grid, reader),
        None => read_rows(lines, searched_count, &grid, reader),
    }
}

/// One far cell widens every row, so the area counts as well.
fn check_size(grid: &Grid) -> Result<(), ParseError> {
    let row_count = grid.lines.len();
    let is_too_wide = |line: &Line| {
        line.count_filled_cells() > MAX_COLUMN_COUNT
            || line.cells.len() * row_count > MAX_COLUMN_COUNT * MAX_ROW_COUNT
    };
    if row_count > MAX_ROW_COUNT || grid.lines.iter().any(is_too_wide) {
        return Err(ParseError::new(
            format!("it has over {MAX_ROW_COUNT} rows or {MAX_COLUMN_COUNT} columns"),
            "split it, or delete what is not the plan",
        ));
    }
    Ok(())
}

/// "Rest" under "AM" does not make a day off, if "PM" has a workout.
fn remove_partial_rests(items: &mut Vec<Item>) {
    let workouts = items
        .iter()
        .filter(|item| item.entry.workout.kind.is_training());
    let training_days: HashSet<Position> = workouts.map(|item| item.position).collect();
    items.retain(|item| {
        item.entry.workout.kind != Kind::Rest || !training_days.contains(&item.position)
    });
}

fn find_grid_header(
    lines: &[Line],
    parser: fn(&Line) -> Option<GridHeader>,
) -> Option<(usize, GridHeader)> {
    let mut indexed_lines = lines.iter().enumerate();
    indexed_lines.find_map(|(index, line)| Some((index, parser(line)?)))
}

/// Some scripts quote every cell with apostrophes.
fn strip_single_quotes(line: &mut Line) {
    let is_quoted = |cell: &str| cell.strip_circumfix('\'', '\'').is_some();
    if !line.get_filled_cells().all(is_quoted) {
        return;
    }
    for cell in &mut line.cells {
        *cell = cell
            .strip_circumfix('\'', '\'')
            .unwrap_or_default()
            .to_owned();
    }
}

fn compute_timing(item: &Item, date: NaiveDate, home_zone: Tz) -> Timing {
    let length = match item.start_time {
        Some(_) => Length::ZERO,
        None => Length::AllDay {
            days: item.day_count,
        },
    };
    let schedule = Schedule {
        zone: Zone::Named(home_zone),
        length,
    };
    schedule.compute_timing(
        date.and_time(item.start_time.unwrap_or(NaiveTime::MIN)),
        home_zone,
    )
}
