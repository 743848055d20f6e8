//! Parses a plan's dates, which often have no year.

use chrono::{Datelike, Months, TimeDelta, Weekday};
use dropbag_values::ParseError;
use dropbag_values::dates::{
    DateOrder, PartialDate, Timestamp, get_weekday_name, parse_international_weekday,
};
use itertools::Itertools;

use super::reader::Reader;
use super::settings::Anchor;
use crate::sheet::{ColumnFormat, FormatOverrides, Grid, Line};

/// A date with no year that is this far before the previous one is in the next year.
const MAX_BACKWARD_STEP: TimeDelta = TimeDelta::days(180);
const MAX_CONSECUTIVE_STEP: TimeDelta = TimeDelta::days(7);
const DATE_ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

pub struct DateCell<'a> {
    pub text: &'a str,
    /// The weekday that the layout implies. It settles a missing year.
    pub weekday: Option<Weekday>,
}

/// Returns the date in "4 Jan", "4 Jan - 10 Jan", "Jan 4-10" or "Week 1 (4 Jan)".
pub fn find_date_text(cell: &str) -> Option<&str> {
    let in_parentheses = cell.split(['(', ')', '\n']).nth(1).unwrap_or_default();
    for text in [cell, in_parentheses] {
        let range_starts = [" - ", "–", " to ", "-"]
            .into_iter()
            .filter_map(|separator| Some(text.split_once(separator)?.0));
        let range_starts = range_starts.collect_vec();
        if has_year(text) && !text.contains(|character: char| character.is_alphabetic()) {
            return Some(text);
        }
        // "Jan 4-10" would also parse as a day in 2010.
        let candidates = if text.contains(' ') {
            [&range_starts[..], &[text]].concat()
        } else {
            [&[text], &range_starts[..]].concat()
        };
        for candidate in candidates.into_iter().map(str::trim) {
            if has_year(candidate) || parse_partial_date(candidate).is_some() {
                return Some(candidate);
            }
        }
    }
    None
}

/// Parses "Tuesday", "Di" or "Th". `previous` tells which day a lone "T" or "S" is.
pub fn parse_weekday_cell(cell: &str, previous: Option<Weekday>) -> Option<Weekday> {
    let weekday = match cell.to_lowercase().as_str() {
        "m" => Weekday::Mon,
        "t" if matches!(previous, Some(Weekday::Tue | Weekday::Wed)) => Weekday::Thu,
        "t" | "tu" => Weekday::Tue,
        "w" | "we" => Weekday::Wed,
        "th" | "r" => Weekday::Thu,
        "f" => Weekday::Fri,
        "s" if previous == Some(Weekday::Sat) => Weekday::Sun,
        "s" | "sa" => Weekday::Sat,
        "su" => Weekday::Sun,
        _ => split_weekday(cell)?.0,
    };
    Some(weekday)
}

/// Splits "Tue (easy)" or "Segunda-feira" into its weekday and the rest.
pub fn split_weekday(text: &str) -> Option<(Weekday, &str)> {
    let suffix = text.trim_start_matches(char::is_alphabetic);
    let weekday = parse_international_weekday(&text[..text.len() - suffix.len()])?;
    Some((weekday, suffix.trim()))
}

/// Splits "2027-03-02: Easy 5 km" into its date and the rest.
pub fn split_leading_date(cell: &str) -> Option<(&str, &str)> {
    let (date, rest) = cell.split_once([':', '\n'])?;
    (find_date_text(date) == Some(date.trim())).then_some((date, rest.trim()))
}

/// Returns true for "4 Jan", which unlike "3/1" cannot be a workout.
pub fn is_spelled_date(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && is_date_cell(cell)
}

/// Returns true if `cell` is a date and nothing else.
pub fn is_date_cell(cell: &str) -> bool {
    find_date_text(cell) == Some(cell)
}

fn has_year(text: &str) -> bool {
    DATE_ORDERS.into_iter().any(|order| {
        let overrides = FormatOverrides {
            order: Some(order),
            ..FormatOverrides::default()
        };
        ColumnFormat::STANDALONE
            .with_overrides(overrides)
            .parse_timestamp(text)
            .is_ok()
    })
}

fn parse_partial_date(text: &str) -> Option<PartialDate> {
    // "3.5" and "4-6" are distances, while "3.5." and "3/5" are dates.
    if !text.contains(char::is_alphabetic) && !text.contains('/') && !text.ends_with('.') {
        return None;
    }
    DATE_ORDERS
        .into_iter()
        .find_map(|order| PartialDate::parse(text, Some(order)).ok())
}

/// Parses all of a worksheet's dates together, since each can settle the others' order and year.
/// `template` is the worksheet without its lines.
pub fn parse_dates(
    cells: &[DateCell],
    template: &Grid,
    reader: &mut Reader,
) -> Vec<Result<Timestamp, ParseError>> {
    let mut overrides = reader.settings.get_overrides("date");
    let first_partial_date = cells
        .iter()
        .filter_map(|cell| find_date_text(cell.text))
        .find_map(parse_partial_date);
    if let Some(first) = first_partial_date {
        overrides.year = overrides.year.or(find_anchor_year(reader.anchor, first));
    }

    let mut column = template.clone();
    for cell in cells {
        let mut text = find_date_text(cell.text).unwrap_or(cell.text).to_owned();
        if let Some(weekday) = cell.weekday
            && overrides.year.is_none()
            && parse_partial_date(&text).is_some_and(|date| date.weekday.is_none())
        {
            text = format!("{} {text}", get_weekday_name(weekday));
        }
        column.lines.push(Line::new(0, vec![text]));
    }
    let mut format = column.infer_format(0).with_overrides(overrides);
    if let Some(order) = format.get_date_order() {
        let reason = match overrides.order {
            Some(_) => "as the manifest says",
            None => "as some are valid only so",
        };
        explain_order(order, reason, reader);
    } else if let Some(order) = find_consecutive_order(format, &column.lines) {
        format = apply_order(format, order);
        explain_order(order, "as only so are they days apart", reader);
    }
    if let Some(year) = format.get_assumed_year() {
        report_assumed_year(year, reader);
    }

    let mut timestamps = Vec::new();
    let mut previous_date = None;
    for line in &column.lines {
        let text = line.get_cell(0);
        let mut result = format.parse_timestamp(text);
        if let Ok(timestamp) = &mut result {
            if previous_date.is_some_and(|previous| timestamp.date < previous - MAX_BACKWARD_STEP)
                && !has_year(text)
            {
                timestamp.date = timestamp.date + Months::new(12);
            }
            previous_date = Some(timestamp.date);
        }
        timestamps.push(result.map_err(|error| locate_hint(error, reader)));
    }
    timestamps
}

/// Returns the year of a plan that begins on `first` and has this anchor.
fn find_anchor_year(anchor: Option<Anchor>, first: PartialDate) -> Option<i32> {
    match anchor? {
        Anchor::Start(start) => Some(first.resolve_near(start)?.year()),
        Anchor::Race(race) if first.month > race.month() => Some(race.year() - 1),
        Anchor::Race(race) => Some(race.year()),
    }
}

fn apply_order(format: ColumnFormat, order: DateOrder) -> ColumnFormat {
    format.with_overrides(FormatOverrides {
        order: Some(order),
        ..FormatOverrides::default()
    })
}

/// Returns the one order in which a plan's dates follow each other closely. In the other order,
/// 6/8, 7/8 and 8/8 are a month apart.
fn find_consecutive_order(format: ColumnFormat, lines: &[Line]) -> Option<DateOrder> {
    let is_consecutive = |&order: &DateOrder| {
        let format = apply_order(format, order);
        let timestamps = lines
            .iter()
            .filter_map(|line| format.parse_timestamp(line.get_cell(0)).ok());
        let dates = timestamps.map(|timestamp| timestamp.date).dedup();
        let steps = dates.tuple_windows().map(|(date, next)| next - date);
        let steps = steps.collect_vec();
        !steps.is_empty() && steps.iter().all(|step| step.abs() <= MAX_CONSECUTIVE_STEP)
    };
    DATE_ORDERS
        .into_iter()
        .filter(is_consecutive)
        .exactly_one()
        .ok()
}

fn explain_order(order: DateOrder, reason: &str, reader: &mut Reader) {
    let name = match order {
        DateOrder::DayFirst => "day-first",
        DateOrder::MonthFirst => "month-first",
    };
    reader
        .explanations
        .push(format!("dates are {name}, {reason}"));
}

fn report_assumed_year(year: i32, reader: &mut Reader) {
    let problem = format!("the dates have no year; {year} is assumed, because its weekdays fit");
    let hint = format!(
        "to confirm or change it, set `year` under [{}] in dropbag.toml",
        reader.settings.get_section()
    );
    reader.report_file_warning(problem, hint);
}

fn locate_hint(mut error: ParseError, reader: &Reader) -> ParseError {
    if error.problem.ends_with("has no year") {
        error.hint = "add the year, or set `start` under [plan] in dropbag.toml".to_owned();
    }
    reader.settings.locate_hint("date", error)
}
