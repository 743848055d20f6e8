//! How a column spells its values. "06/07/2027", "1,200", "6:30" and "1:30" each have two meanings,
//! which the other cells usually settle.

use std::borrow::Cow;

use chrono::{NaiveDate, NaiveTime, TimeDelta, Timelike};
use dropbag_values::ParseError;
use dropbag_values::dates::{DateOrder, PartialDate, Timestamp, parse_date_with_order, parse_time};
use dropbag_values::text::quote_text;
use dropbag_values::units::{Elapsed, parse_number};
use serde::Deserialize;

use super::cell::{find_ambiguous_separator, split_figure};
use super::year::ColumnYear;

/// Ends each hint that names a column setting. A caller that knows the column replaces it.
pub const THIS_COLUMN: &str = "for this column in dropbag.toml";
/// How many cells are examined for dates without a year.
const MAX_SAMPLED_DATES: usize = 400;
/// Spreadsheets' day numbers from 1982 to 2063.
const SERIAL_DAYS: std::ops::Range<f64> = 30_000.0..60_000.0;

/// What a file's format implies about its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Delimited,
    /// Spreadsheets separate with semicolons where the comma is the decimal mark.
    Semicolons,
    Workbook,
    /// JSON and TOML, where each row names its own columns.
    Records,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Clock {
    #[serde(rename = "24-hour")]
    TwentyFourHour,
}

/// The manifest's settings for a column. They replace what its cells show.
#[derive(Debug, Clone, Copy, Default)]
pub struct FormatOverrides {
    pub order: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    pub clock: Option<Clock>,
    pub year: Option<i32>,
}

/// What the cells seen so far show of one convention.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Evidence<T> {
    None,
    Consistent(T),
    Conflicting,
}

impl<T: PartialEq + Copy> Evidence<T> {
    fn add(&mut self, observed: Option<T>) {
        match (*self, observed) {
            (Self::None, Some(observed)) => *self = Self::Consistent(observed),
            (Self::Consistent(known), Some(observed)) if known != observed => {
                *self = Self::Conflicting;
            }
            _ => {}
        }
    }

    fn or(self, fallback: Self) -> Self {
        if self == Self::None { fallback } else { self }
    }

    fn get_value(self) -> Option<T> {
        match self {
            Self::Consistent(value) => Some(value),
            Self::None | Self::Conflicting => None,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct ColumnFormat {
    syntax: Syntax,
    date_order: Evidence<DateOrder>,
    decimal_mark: Evidence<DecimalMark>,
    has_pm_time: bool,
    has_24_hour_time: bool,
    /// A cell like "1:02:30" or "47:30" shows that two parts are minutes and seconds.
    has_seconds: bool,
    year: Option<ColumnYear>,
}

impl ColumnFormat {
    /// The format of a value that stands alone, such as one in the manifest.
    pub const STANDALONE: Self = Self {
        syntax: Syntax::Records,
        date_order: Evidence::None,
        decimal_mark: Evidence::None,
        has_pm_time: false,
        has_24_hour_time: false,
        has_seconds: false,
        year: None,
    };

    pub(super) fn infer<'a>(cells: impl Iterator<Item = &'a str>, syntax: Syntax) -> Self {
        let mut format = Self {
            syntax,
            ..Self::STANDALONE
        };
        for cell in cells {
            for item in cell.split('|') {
                format.observe_value(item.trim());
            }
        }
        format
    }

    fn observe_value(&mut self, value: &str) {
        let (_, figure, suffix) = split_figure(value);
        self.date_order.add(detect_date_order(value));
        self.decimal_mark.add(detect_decimal_mark(figure));
        if figure.is_empty() {
            return;
        }
        if has_pm_suffix(suffix) {
            self.has_pm_time = true;
        } else if let Some(rest) = suffix.strip_prefix(':') {
            let leading_part: u32 = figure.parse().unwrap_or(0);
            self.has_24_hour_time |= leading_part > 12;
            self.has_seconds |= leading_part >= 24 || rest.contains([':', '.', ',']);
        }
    }

    /// Takes the date order and decimal mark from the whole file, if this column shows none.
    pub(super) fn with_fallback(self, file_format: Self) -> Self {
        Self {
            date_order: self.date_order.or(file_format.date_order),
            decimal_mark: self.decimal_mark.or(file_format.decimal_mark),
            ..self
        }
    }

    /// Infers the order and year of the column's dates that have no year.
    pub(super) fn with_partial_dates<'a>(
        mut self,
        cells: impl Iterator<Item = &'a str>,
        title_year: Option<i32>,
    ) -> Self {
        let mut texts = Vec::new();
        let mut date_order = Evidence::None;
        for cell in cells
            .filter(|cell| !cell.is_empty())
            .take(MAX_SAMPLED_DATES)
        {
            let (text, _) = Timestamp::split_date_and_time(cell);
            date_order.add(find_only_order(|order| {
                PartialDate::parse(text, Some(order)).is_ok()
            }));
            texts.push(text);
        }
        self.date_order = self.date_order.or(date_order);
        let order = self.get_date_order();
        let dates: Vec<_> = texts
            .iter()
            .flat_map(|text| PartialDate::parse(text, order))
            .collect();
        self.year = ColumnYear::infer(&dates, title_year);
        self
    }

    pub fn with_overrides(mut self, overrides: FormatOverrides) -> Self {
        if let Some(order) = overrides.order {
            self.date_order = Evidence::Consistent(order);
        }
        if let Some(mark) = overrides.decimal {
            self.decimal_mark = Evidence::Consistent(mark);
        }
        if let Some(year) = overrides.year {
            self.year = ColumnYear::from_manifest(year);
        }
        self.has_24_hour_time |= overrides.clock == Some(Clock::TwentyFourHour);
        self
    }

    pub fn get_date_order(self) -> Option<DateOrder> {
        self.date_order.get_value()
    }

    /// Returns the year given to dates without one, if only their weekdays support it.
    pub fn get_assumed_year(self) -> Option<i32> {
        self.year?.get_assumed_year()
    }

    /// Rewrites a leading "1,200" or "1.200" to the meaning that the file shows. Other text is unchanged.
    pub fn normalize_number(self, cell: &str) -> Result<Cow<'_, str>, ParseError> {
        let (prefix, figure, suffix) = split_figure(cell);
        let Some(separator) = find_ambiguous_separator(figure) else {
            return Ok(cell.into());
        };
        let mark = if separator == ',' {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        };
        // "€1.200" is a bicycle in Germany, and "€1.859" a litre of fuel in Ireland.
        let is_euro_with_point = mark == DecimalMark::Point && cell.contains('€');
        let is_decimal = match (self.decimal_mark, self.syntax) {
            (Evidence::Consistent(decimal_mark), _) => decimal_mark == mark,
            (Evidence::None, Syntax::Semicolons) if mark == DecimalMark::Comma => true,
            // The file shows nothing, so the choice is left to the parser, which knows the quantity.
            (Evidence::None, syntax) if syntax != Syntax::Semicolons && !is_euro_with_point => {
                return Ok(cell.into());
            }
            _ => {
                let hint = format!(
                    r#"remove the thousands separator, or set decimal = "point" or "comma" {THIS_COLUMN}"#
                );
                return Err(ParseError::ambiguous(cell, hint));
            }
        };
        let figure = figure.replace(separator, if is_decimal { "." } else { "" });
        Ok(format!("{prefix}{figure}{suffix}").into())
    }

    pub fn parse_number(self, cell: &str) -> Result<f64, ParseError> {
        let number = parse_number(self.normalize_number(cell)?.trim_end_matches('°'));
        number.ok_or_else(|| ParseError::invalid_value(cell, "a number", "write it like 12.5"))
    }

    /// Parses a date in any spelling, alone or with a time.
    pub fn parse_timestamp(self, cell: &str) -> Result<Timestamp, ParseError> {
        if let Some(timestamp) = parse_serial_date(cell) {
            return Ok(timestamp);
        }
        Timestamp::parse_with(cell, |text| self.parse_date(text))
    }

    fn parse_date(self, text: &str) -> Result<NaiveDate, ParseError> {
        let order = match self.date_order {
            // No country writes month.day.year.
            Evidence::None if text.contains('.') => Some(DateOrder::DayFirst),
            evidence => evidence.get_value(),
        };
        let mut error = match parse_date_with_order(text, order) {
            Ok(date) => return Ok(date),
            Err(error) => error,
        };
        if let Ok(date) = PartialDate::parse(text, order) {
            return self.resolve_partial_date(text, date);
        }
        if order.is_none() && parse_date_with_order(text, Some(DateOrder::DayFirst)).is_ok() {
            error.hint = format!(
                r#"write year-month-day, or set order = "day-first" or "month-first" {THIS_COLUMN}"#
            );
        }
        Err(error)
    }

    fn resolve_partial_date(self, text: &str, date: PartialDate) -> Result<NaiveDate, ParseError> {
        if let Some(year) = self.year {
            if let Some(date) = year.resolve_date(date) {
                return Ok(date);
            }
            if date.weekday.is_some() {
                let problem = format!(
                    "{} has the wrong weekday for {}",
                    quote_text(text),
                    year.get_year()
                );
                return Err(ParseError::new(
                    problem,
                    "correct the weekday or the date, or add the year",
                ));
            }
        }
        let hint = "add the year, or set `year` for this file in dropbag.toml";
        Err(ParseError::new(
            format!("{} has no year", quote_text(text)),
            hint,
        ))
    }

    /// Parses a time of day. Among times like "7:00 pm", a bare "6:30" is ambiguous.
    pub fn parse_time(self, cell: &str) -> Result<NaiveTime, ParseError> {
        let time = parse_time(cell)?;
        let is_twelve_hour_column = self.has_pm_time && !self.has_24_hour_time;
        let is_bare = !cell.starts_with('0') && !cell.contains(char::is_alphabetic);
        if is_twelve_hour_column && is_bare && (1..12).contains(&time.hour()) {
            let hint = format!(r#"add am or pm, or set clock = "24-hour" {THIS_COLUMN}"#);
            return Err(ParseError::ambiguous(cell, hint));
        }
        Ok(time)
    }

    /// Parses a duration. `unit` is the column's: it applies to a bare number, and says whether
    /// "1:30" starts with hours ("h", "h:mm") or minutes ("min", "mm:ss").
    pub fn parse_duration(self, cell: &str, unit: Option<&str>) -> Result<Elapsed, ParseError> {
        let unit = unit.and_then(parse_leading_time_unit);
        if cell.matches(':').count() != 1 {
            let text = self.normalize_number(cell)?;
            return match (parse_number(&text), unit) {
                (Some(number), Some(unit)) => {
                    Elapsed::parse(&format!("{} s", number * unit.seconds()))
                }
                _ => Elapsed::parse(&text),
            };
        }
        let minutes_seconds = Elapsed::parse(cell)?;
        match unit {
            Some(unit) if unit.hours() >= 1.0 => Elapsed::parse_hours_minutes(cell),
            Some(_) => Ok(minutes_seconds),
            None if self.has_seconds || minutes_seconds.seconds() == 0.0 => Ok(minutes_seconds),
            None => {
                let hint = format!(
                    r#"write hours, minutes and seconds, or set unit = "h:mm" or "mm:ss" {THIS_COLUMN}"#
                );
                Err(ParseError::ambiguous(cell, hint))
            }
        }
    }
}

/// Returns the hour for "h" or "hh:mm", and the minute for "min", "mm:ss" or "min/km".
fn parse_leading_time_unit(unit: &str) -> Option<Elapsed> {
    let unit = unit.to_lowercase();
    // Under "h:mm:ss", a cell with two parts has omitted its hours.
    if unit.matches(':').count() > 1 {
        return Some(Elapsed::from_minutes(1.0));
    }
    match unit.split([':', '/']).next()? {
        "hh" => Elapsed::parse_unit("h"),
        "mm" => Elapsed::parse_unit("min"),
        word => Elapsed::parse_unit(word),
    }
}

fn has_pm_suffix(text: &str) -> bool {
    ["pm", "PM", "Pm", "p.m.", "P.M."]
        .iter()
        .any(|suffix| text.ends_with(suffix))
}

/// Returns the decimal mark of a figure that has only one meaning.
fn detect_decimal_mark(figure: &str) -> Option<DecimalMark> {
    let (integer, fraction) = figure.rsplit_once([',', '.'])?;
    if integer.is_empty() || fraction.is_empty() || find_ambiguous_separator(figure).is_some() {
        return None;
    }
    match figure.as_bytes()[integer.len()] {
        b',' if !integer.contains(',') => Some(DecimalMark::Comma),
        b'.' if !integer.contains('.') => Some(DecimalMark::Point),
        _ => None,
    }
}

/// Returns the order that a date proves by having no other meaning, as 25/06/2027 does.
fn detect_date_order(cell: &str) -> Option<DateOrder> {
    // Most cells are no such date, and this test is quicker than parsing.
    let (_, rest) = cell.split_once(['/', '.', '-'])?;
    let is_iso = cell.len() - rest.len() == 5 && cell.starts_with(char::is_numeric);
    if is_iso || !rest.contains(['/', '.', '-']) {
        return None;
    }
    let (date, _) = Timestamp::split_date_and_time(cell);
    find_only_order(|order| parse_date_with_order(date, Some(order)).is_ok())
}

fn find_only_order(is_valid: impl Fn(DateOrder) -> bool) -> Option<DateOrder> {
    match (
        is_valid(DateOrder::DayFirst),
        is_valid(DateOrder::MonthFirst),
    ) {
        (true, false) => Some(DateOrder::DayFirst),
        (false, true) => Some(DateOrder::MonthFirst),
        _ => None,
    }
}

/// Parses a spreadsheet's count of days, which is what a date becomes when it loses its format.
fn parse_serial_date(cell: &str) -> Option<Timestamp> {
    let days: f64 = cell.replace(',', ".").parse().ok()?;
    if !SERIAL_DAYS.contains(&days) {
        return None;
    }
    let epoch = NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN);
    let date_time = epoch + TimeDelta::seconds((days * 86_400.0).round() as i64);
    let time = (days.fract() != 0.0).then_some(date_time.time());
    Some(Timestamp {
        date: date_time.date(),
        time,
        offset: None,
    })
}
