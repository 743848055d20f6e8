//! What the readers of both layouts are given, and what they produce.

use std::collections::HashMap;

use chrono::{NaiveDate, NaiveTime, TimeDelta, Weekday};
use dropbag_pack::plan::Entry;
use dropbag_values::ParseError;
use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Units;

use super::settings::Anchor;
use crate::diagnostic::Diagnostic;
use crate::plan::workout::has_size;
use crate::sheet::{FileSettings, Line, is_unknown};

/// A larger step between week numbers is a change of numbering.
const MAX_WEEK_STEP: u16 = 8;

const TOTAL_WORDS: &str = "total totals totale totaal totalt subtotal sum summe gesamt summary average \
    volume weekly итого";
const TOTAL_QUALIFIERS: &str = "week wk w semana semanal semaine woche grand planned target run running \
    km miles mi mileage distance hours time";

/// The state of reading one worksheet.
#[derive(Clone)]
pub struct Reader<'a> {
    pub file_name: &'a str,
    pub settings: &'a FileSettings,
    pub anchor: Option<Anchor>,
    pub units: Units,
    pub home_zone: Tz,
    /// From `defaults.sport`, or else from what the worksheet says outside its table.
    pub default_sport: Option<Sport>,
    /// The worksheet, or its name, has a word such as "run" or "marathon".
    pub mentions_running: bool,
    /// The meaning of each code, such as "E".
    pub legend: HashMap<String, String>,
    /// What was inferred, for `check`.
    pub explanations: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub skipped_count: usize,
}

/// A worksheet's events, in its own order.
pub struct ItemList {
    pub items: Vec<Item>,
    /// The weekday of offset 0, if the worksheet names weekdays.
    pub first_weekday: Option<Weekday>,
}

pub struct Item {
    pub position: Position,
    pub start_time: Option<NaiveTime>,
    /// 7 for the summary of a week, and otherwise 1.
    pub day_count: i64,
    /// As the worksheet numbers it, which may be a countdown.
    pub week_number: Option<u16>,
    pub entry: Entry<'static>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Position {
    Date(NaiveDate),
    /// Days since the start of the first week.
    Offset(i64),
}

impl ItemList {
    pub fn has_own_dates(&self) -> bool {
        let mut items = self.items.iter();
        items.all(|item| matches!(item.position, Position::Date(_)))
    }
}

impl Item {
    pub fn new(position: Position, week_number: Option<u16>, entry: Entry<'static>) -> Self {
        Self {
            position,
            start_time: None,
            day_count: 1,
            week_number,
            entry,
        }
    }

    pub fn has_size(&self) -> bool {
        has_size(self.entry.workout)
    }
}

impl Position {
    pub fn add_days(self, day_count: i64) -> Self {
        match self {
            Self::Date(date) => Self::Date(date + TimeDelta::days(day_count)),
            Self::Offset(offset) => Self::Offset(offset + day_count),
        }
    }
}

impl Reader<'_> {
    /// Replaces a code of the legend with its meaning.
    pub fn expand_code(&self, cell: String) -> String {
        self.legend.get(&cell).cloned().unwrap_or(cell)
    }

    /// Returns, for a hint, where `setting` goes among the file's defaults.
    pub fn format_default_key(&self, setting: &str) -> String {
        let section = self.settings.get_section();
        format!("defaults.{setting} under [{section}] in dropbag.toml")
    }

    /// Returns, for a hint, the setting that names the column `key`.
    pub fn format_source_key(&self, key: &str) -> String {
        self.settings
            .format_column_key(key, r#"from = "its heading""#)
    }

    pub fn report_file_warning(&mut self, problem: impl Into<String>, hint: impl Into<String>) {
        self.warnings
            .push(Diagnostic::warning(self.file_name, problem, hint));
    }

    pub fn report_warning(&mut self, line: &Line, error: ParseError) {
        let diagnostic = Diagnostic::from_parse_error(self.file_name, error);
        self.warnings
            .push(diagnostic.with_line(line.number).into_warning());
    }

    pub fn report_skipped_row(&mut self, line: &Line, mut error: ParseError) {
        self.skipped_count += 1;
        error.problem.insert_str(0, "row skipped: ");
        self.report_warning(line, error);
    }
}

/// Returns the number in "3", "Week 3" or "W3 (taper)".
pub fn parse_label_number(cell: &str) -> Option<u16> {
    let mut numbers = cell.split(|character: char| !character.is_ascii_digit());
    numbers.find(|digits| !digits.is_empty())?.parse().ok()
}

/// Returns how many weeks lie between two consecutive weeks of a plan, which may leave some out.
pub fn count_week_step(previous_number: Option<u16>, number: Option<u16>) -> i64 {
    match (previous_number, number) {
        (Some(previous), Some(next)) if previous < next && next - previous <= MAX_WEEK_STEP => {
            i64::from(next - previous)
        }
        _ => 1,
    }
}

/// Removes the HTML escapes, the quotes and the repetition that generators leave in a cell.
pub fn clean_cell(cell: &str) -> String {
    // "#DIV/0!"
    let is_formula_error = cell.starts_with('#') && cell.ends_with('!');
    if is_unknown(cell) || is_formula_error {
        return String::new();
    }
    let decoded = html_escape::decode_html_entities(cell);
    let text = decoded.strip_circumfix('"', '"').unwrap_or(&decoded);
    match text.split_at_checked(text.len() / 2) {
        // A title, and then a description that is the same.
        Some((first, second)) if second.strip_prefix(' ') == Some(first) => first.to_owned(),
        _ => text.to_owned(),
    }
}

/// Returns true for "0", "0.0" or "0:00".
pub fn is_zero(cell: &str) -> bool {
    cell.starts_with('0') && cell.chars().all(|character| "0.,: ".contains(character))
}

pub fn is_negative(cell: &str) -> bool {
    NormalizedName::new(cell).equals_any("no n none false nein non")
}

/// Returns true for a label such as "Week 3 total" or "Weekly volume".
pub fn is_total_label(cell: &str) -> bool {
    let name = NormalizedName::new(cell);
    let is_label_word = |word: &str| {
        let name = NormalizedName::new(word.trim_end_matches(char::is_numeric));
        word.chars().all(char::is_numeric)
            || name.equals_any(TOTAL_WORDS)
            || name.equals_any(TOTAL_QUALIFIERS)
    };
    // "8 km total" is a workout's size.
    !cell.starts_with(char::is_numeric)
        && name.contains_phrase(TOTAL_WORDS)
        && name.iter_words().all(is_label_word)
}

/// Returns true for a row of totals, or of what was done.
pub fn is_summary_label(cell: &str) -> bool {
    is_total_label(cell)
        || NormalizedName::new(cell).starts_with_phrase("actual actuals completed done ist")
}
