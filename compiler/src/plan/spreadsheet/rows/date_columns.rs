//! Joins columns of years, months and days into one column of dates.

use chrono::Month;
use dropbag_values::dates::parse_international_month;
use dropbag_values::sport::NormalizedName;

use crate::plan::spreadsheet::headings::{is_date_heading, is_day_heading, is_mostly};
use crate::sheet::Line;

const YEAR_HEADINGS: &str = "year jahr annee ano anno jaar ar rok";
const MONTH_HEADINGS: &str = "month monat mois mes mese maand manad maned miesiac";

/// A year or a month is often written on its first row only.
pub fn join_date_columns(header: &mut Line, lines: &mut [Line]) {
    let find_column = |names| {
        let mut headings = header.cells.iter();
        headings.position(|heading| NormalizedName::new(heading).equals_any(names))
    };
    let year_index = find_column(YEAR_HEADINGS);
    let Some(month_index) = find_column(MONTH_HEADINGS) else {
        return;
    };
    let Some(day_index) = find_day_column(header, lines) else {
        return;
    };
    let mut year = String::new();
    let mut month = None;
    for line in lines {
        if let Some(cell) = year_index.map(|index| line.get_cell(index))
            && !cell.is_empty()
        {
            year = format!(" {cell}");
        }
        month = parse_month_cell(line.get_cell(month_index)).or(month);
        if let (Some(month), Some(day)) = (month, parse_day_cell(line.get_cell(day_index))) {
            line.cells[day_index] = format!("{day} {}{year}", month.name());
        }
    }
    header.cells[day_index] = "Date".to_owned();
}

/// Returns the column of days of the month. Days 1 to 7 alone are those of a week.
fn find_day_column(header: &Line, lines: &[Line]) -> Option<usize> {
    header
        .cells
        .iter()
        .enumerate()
        .position(|(index, heading)| {
            let cells: Vec<&str> = lines.iter().map(|line| line.get_cell(index)).collect();
            let days = cells.iter().map(|cell| cell.parse::<u16>().unwrap_or(0));
            (is_day_heading(heading) || is_date_heading(heading))
                && is_mostly(&cells, |cell| parse_day_cell(cell).is_some())
                && (8..=31).contains(&days.max().unwrap_or(0))
        })
}

fn parse_day_cell(cell: &str) -> Option<u8> {
    cell.parse().ok()
}

fn parse_month_cell(cell: &str) -> Option<Month> {
    let number = cell.parse().ok().or(parse_international_month(cell))?;
    Month::try_from(u8::try_from(number).ok()?).ok()
}
