//! Reads a plan with a row for each week and a column for each weekday.

mod cells;
mod header;
mod month_calendar;
mod subheader;
mod week_starts;
mod week_totals;
mod weeks;

use dropbag_values::ParseError;
use dropbag_values::dates::get_weekday_name;
use dropbag_values::sport::NormalizedName;
use dropbag_values::text::quote_text;
use itertools::Itertools;

use self::cells::{CellParser, RowRole};
pub use self::header::GridHeader;
use self::month_calendar::expand_day_numbers;
use self::subheader::merge_subheader;
use self::week_starts::find_week_starts;
use self::week_totals::TotalsCheck;
use self::weeks::{Week, find_weeks};
use super::context::find_legend;
use super::headings::is_week_heading;
use super::reader::{Item, ItemList, Reader};
use crate::sheet::{Grid, Line};

/// More unnamed rows in one week show that the weeks' labels were not found.
const MAX_WEEK_ROW_COUNT: usize = 8;

/// `lines` start with the worksheet's titles, and `template` is the worksheet without its lines.
pub fn read_grid(
    mut lines: Vec<Line>,
    header_index: usize,
    header: GridHeader,
    template: &Grid,
    reader: &mut Reader,
) -> Result<ItemList, ParseError> {
    reader.legend = find_legend(&lines[..header_index]);
    expand_day_numbers(&mut lines, &header, template.worksheet.as_deref());
    let mut header = merge_subheader(&mut lines, header_index, &header).unwrap_or(header);
    let (top_lines, rows) = lines.split_at(header_index + 1);
    let rows = header.read_subheadings(&lines[header_index], rows);
    let header = &header;
    let explanation = match header.first_weekday {
        Some(weekday) => format!(
            "a grid of weeks that start on {}, by its headings",
            get_weekday_name(weekday)
        ),
        None => "a grid of weeks with numbered or dated days, by its headings".to_owned(),
    };
    reader.explanations.insert(0, explanation);
    let weeks = find_weeks(top_lines, rows, header, reader);
    validate_week_lengths(&weeks, reader)?;
    validate_week_labels(&weeks, reader)?;
    let week_starts = find_week_starts(&weeks, header.first_weekday, template, reader);

    let is_day_heading = |heading: &str| {
        let mut days = header.days.iter();
        days.any(|day| lines[header_index].get_cell(day.indices.start) == heading)
    };
    let headings = top_lines
        .iter()
        .rev()
        .flat_map(Line::get_filled_cells)
        .filter(|heading| names_unit_of_cells(heading) && !is_day_heading(heading));
    let week_rows = weeks.iter().flat_map(|week| &week.rows).copied();
    let parser = CellParser::new(
        &week_rows.collect_vec(),
        &header.days,
        &headings.collect_vec(),
        reader,
    );

    let mut items = Vec::new();
    let mut totals_check = TotalsCheck::new(&lines[header_index], header, parser.implied_unit);
    for (week, start) in weeks.iter().zip(week_starts) {
        let Some(start) = start else { continue };
        let first_index = items.len();
        for day in &header.days {
            for (start_time, entry) in parser.parse_day(&week.rows, day, reader) {
                items.push(Item {
                    start_time,
                    ..Item::new(start.add_days(day.offset), week.number, entry)
                });
            }
        }
        if let Some(check) = &mut totals_check {
            check.add_week(week, &items[first_index..]);
        }
    }
    if let Some(check) = totals_check {
        check.report_mismatches(reader);
    }
    Ok(ItemList {
        items,
        first_weekday: header.first_weekday,
    })
}

fn validate_week_lengths(weeks: &[Week], reader: &Reader) -> Result<(), ParseError> {
    for week in weeks {
        let unnamed_rows = week.rows.iter().filter(|row| row.role == RowRole::Workout);
        let row_count = unnamed_rows.count();
        if row_count > MAX_WEEK_ROW_COUNT {
            let line_number = week.first_line.number;
            let setting = reader.format_source_key("week");
            return Err(ParseError::new(
                format!("{row_count} rows from line {line_number} have one week's label"),
                format!("number the weeks in one column, and set {setting}"),
            ));
        }
    }
    Ok(())
}

/// Rejects rows that are labelled with names, as a team's are.
fn validate_week_labels(weeks: &[Week], reader: &Reader) -> Result<(), ParseError> {
    let is_named = |week: &Week| {
        let is_week = week.number.is_some() || week.date.is_some() || is_week_heading(week.label);
        !week.label.is_empty() && !is_week
    };
    let [first, _, ..] = weeks else {
        return Ok(());
    };
    if !weeks.iter().all(is_named) || reader.settings.get_column("week").is_some() {
        return Ok(());
    }
    let setting = reader.format_source_key("week");
    Err(ParseError::new(
        format!("{} is not a week's number or date", quote_text(first.label)),
        format!("if each row is a week, set {setting}"),
    ))
}

/// Returns true for "Total (km)" and "Distances in miles", but not for "10K plan" or "Sub 3 hours".
fn names_unit_of_cells(heading: &str) -> bool {
    !heading.contains(char::is_numeric)
        && !NormalizedName::new(heading).contains_phrase("pace hours hrs time")
}
