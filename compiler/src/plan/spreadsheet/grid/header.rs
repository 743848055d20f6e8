//! Recognises the header of a week-by-weekday grid.

use std::ops::Range;

use chrono::Weekday;
use dropbag_values::sport::NormalizedName;
use itertools::Itertools;

use crate::plan::spreadsheet::dates::{is_date_cell, split_weekday};
use crate::plan::spreadsheet::headings::{
    DAY_WORDS, find_heading_sport, find_heading_unit, is_description_heading, is_ignored_heading,
    is_week_heading,
};
use crate::plan::spreadsheet::reader::parse_label_number;
use crate::plan::spreadsheet::roles::find_size_role;
use crate::sheet::{Line, find_first_weekday};

/// Three weekdays, or two beside "Week".
const MIN_HEADING_COUNT: usize = 3;
const MAX_SUBHEADING_COUNT: usize = 2;
/// Monday to Sunday in English, German, Dutch, French, Spanish, Italian and Scandinavian.
const WEEKDAY_INITIALS: [&str; 9] = [
    "mtwtfss", "mtwrfss", "mtwrfsu", "mdmdfss", "mdwdvzz", "lmmjvsd", "lmxjvsd", "lmmgvsd",
    "mtotfls",
];

pub struct GridHeader {
    pub days: Vec<DayColumn>,
    /// The weekday on which its weeks start. `None` for "Day 1" to "Day 7".
    pub first_weekday: Option<Weekday>,
}

pub struct DayColumn {
    /// More than one if the heading is merged over a workout and its distance.
    pub indices: Range<usize>,
    /// Days since the start of the week.
    pub offset: i64,
    /// What its headings say beside the weekday, such as "Bike (hours)".
    pub subheading: String,
    /// The index and heading of each column of distance or duration that follows it.
    pub size_columns: Vec<(usize, String)>,
}

impl DayColumn {
    fn new(index: usize, offset: i64) -> Self {
        Self {
            indices: index..index + 1,
            offset,
            subheading: String::new(),
            size_columns: Vec::new(),
        }
    }
}

impl GridHeader {
    pub fn parse(line: &Line) -> Option<Self> {
        let mut weekdays = find_named_weekdays(line);
        let heading_count = weekdays.iter().map(|(_, weekday)| weekday).unique().count()
            + usize::from(has_week_heading(line));
        if heading_count < MIN_HEADING_COUNT {
            weekdays = find_weekday_initials(line).unwrap_or_default();
        }
        let mut header = if weekdays.is_empty() {
            Self::from_day_numbers(line)?
        } else {
            Self::from_weekdays(&weekdays)
        };
        header.extend_merged_columns(line);
        header.attach_named_sizes(line);
        Some(header)
    }

    /// Parses a row of one week's dates, in a grid that names no weekdays.
    pub fn from_dates(line: &Line) -> Option<Self> {
        let indices = line.cells.iter().positions(|cell| is_date_cell(cell));
        let days = indices
            .zip(0..)
            .map(|(index, offset)| DayColumn::new(index, offset));
        let mut header = Self {
            days: days.collect(),
            first_weekday: None,
        };
        header.extend_merged_columns(line);
        (header.days.len() == 7).then_some(header)
    }

    /// Reads the sport and unit of each weekday from `header_line` and from the first of `rows`,
    /// if they have no figures and end with units. Returns the remaining rows.
    pub fn read_subheadings<'a>(&mut self, header_line: &Line, rows: &'a [Line]) -> &'a [Line] {
        let list_cells =
            |line: &'a Line| self.days.iter().map(|day| line.get_cell(day.indices.start));
        let has_figure = |line: &'a Line| {
            let mut cells = line
                .cells
                .iter()
                .take(self.get_first_index())
                .map(String::as_str);
            cells.any(|cell| cell.contains(char::is_numeric))
                || list_cells(line).any(|cell| cell.contains(char::is_numeric))
        };
        let candidates = rows.iter().take(MAX_SUBHEADING_COUNT);
        let count = candidates
            .take_while(|line| !has_figure(line))
            .positions(|line| list_cells(line).any(|cell| find_heading_unit(cell).is_some()))
            .last()
            .map_or(0, |index| index + 1);
        let (subheading_lines, rows) = rows.split_at(count);

        for day in &mut self.days {
            let index = day.indices.start;
            let heading = header_line.get_cell(index);
            let suffix = heading.trim_start_matches(char::is_alphabetic).trim();
            let names_content =
                find_heading_unit(suffix).is_some() || find_heading_sport(suffix).is_some();
            let cells = subheading_lines.iter().map(|line| line.get_cell(index));
            let mut parts = names_content.then_some(suffix).into_iter().chain(cells);
            day.subheading = parts.join(" ").trim().to_owned();
        }
        rows
    }

    pub fn get_first_index(&self) -> usize {
        self.days.first().map_or(0, |day| day.indices.start)
    }

    fn from_weekdays(weekdays: &[(usize, Weekday)]) -> Self {
        let first_weekday = find_first_weekday(weekdays);
        let mut days = Vec::new();
        for &(index, weekday) in weekdays {
            days.push(DayColumn::new(
                index,
                weekday.days_since(first_weekday).into(),
            ));
        }
        Self {
            days,
            first_weekday: Some(first_weekday),
        }
    }

    fn from_day_numbers(line: &Line) -> Option<Self> {
        // Bare numbers are days only beside "Week".
        let allows_bare_numbers = has_week_heading(line);
        let mut days = Vec::new();
        for (index, heading) in line.cells.iter().enumerate() {
            let offset = days.len() as i64;
            let is_day = NormalizedName::new(heading.trim_end_matches(char::is_numeric))
                .equals_any(DAY_WORDS)
                || heading.to_lowercase().starts_with("day")
                || (allows_bare_numbers && heading.parse::<u8>().is_ok());
            if is_day && parse_label_number(heading).map(i64::from) == Some(offset + 1) {
                days.push(DayColumn::new(index, offset));
            }
        }
        (days.len() == 7).then_some(Self {
            days,
            first_weekday: None,
        })
    }

    fn extend_merged_columns(&mut self, line: &Line) {
        let [first, second, ..] = &self.days[..] else {
            return;
        };
        let width = second.indices.start - first.indices.start;
        for day in &mut self.days {
            while day.indices.len() < width && line.get_cell(day.indices.end).is_empty() {
                day.indices.end += 1;
            }
            for index in day.indices.end..day.indices.start + width {
                let heading = line.get_cell(index);
                if is_size_heading(heading) && split_weekday(heading).is_none() {
                    day.size_columns.push((index, heading.to_owned()));
                }
            }
        }
    }

    /// Gives a column such as "Mon km" to the last workout of that weekday before it, or else the first.
    fn attach_named_sizes(&mut self, line: &Line) {
        let Some(first_weekday) = self.first_weekday else {
            return;
        };
        for (index, heading) in line.cells.iter().enumerate() {
            let Some((weekday, suffix)) = split_weekday(heading) else {
                continue;
            };
            if !is_size_heading(suffix) || self.days.iter().any(|day| day.indices.start == index) {
                continue;
            }
            let offset = i64::from(weekday.days_since(first_weekday));
            let days = self
                .days
                .iter_mut()
                .rev()
                .filter(|day| day.offset == offset);
            if let Some(day) = days.find_or_last(|day| day.indices.start < index) {
                day.size_columns.push((index, suffix.to_owned()));
            }
        }
    }
}

/// What a weekday's column holds. Of one weekday's columns, those of the first kind are its workouts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ColumnKind {
    Workout,
    Description,
    Size,
    Other,
}

fn classify_column(suffix: &str) -> ColumnKind {
    if is_ignored_heading(suffix) {
        ColumnKind::Other
    } else if is_description_heading(suffix) {
        ColumnKind::Description
    } else if is_size_heading(suffix) && find_heading_sport(suffix).is_none() {
        ColumnKind::Size
    } else {
        ColumnKind::Workout
    }
}

fn is_size_heading(heading: &str) -> bool {
    find_size_role(heading).is_some() && !is_ignored_heading(heading)
}

fn has_week_heading(line: &Line) -> bool {
    let mut cells = line.get_filled_cells();
    cells.any(|cell| is_week_heading(cell) && !cell.contains(char::is_numeric))
}

/// Finds headings such as "Monday", "Tue (easy)" or "Wed PM".
fn find_named_weekdays(line: &Line) -> Vec<(usize, Weekday)> {
    let mut columns = Vec::new();
    for (index, heading) in line.cells.iter().enumerate() {
        if let Some((weekday, suffix)) = split_weekday(heading)
            && !NormalizedName::new(suffix).contains_phrase("actual done completed notes")
        {
            columns.push((index, weekday, classify_column(suffix)));
        }
    }
    let mut weekdays: Vec<(usize, Weekday)> = Vec::new();
    for &(index, weekday, kind) in &columns {
        let same_day = columns.iter().filter(|(_, other, _)| *other == weekday);
        let is_first_kind = same_day.map(|&(_, _, kind)| kind).min() == Some(kind);
        let is_repeated = weekdays.iter().any(|&(_, other)| other == weekday);
        if is_first_kind && (kind == ColumnKind::Workout || !is_repeated) {
            weekdays.push((index, weekday));
        }
    }
    weekdays
}

/// Finds seven headings in a row such as "M, T, W, Th, F, Sa, Su".
fn find_weekday_initials(line: &Line) -> Option<Vec<(usize, Weekday)>> {
    for (start_index, headings) in line.cells.windows(7).enumerate() {
        if headings
            .iter()
            .any(|heading| !(1..=2).contains(&heading.len()))
        {
            continue;
        }
        let initials = headings
            .iter()
            .flat_map(|heading| heading.chars().take(1))
            .collect::<String>()
            .to_lowercase();
        for expected in WEEKDAY_INITIALS {
            let from_sunday = format!("{}{}", &expected[6..], &expected[..6]);
            let first_weekday = match &initials {
                initials if initials == expected => Weekday::Mon,
                initials if *initials == from_sunday => Weekday::Sun,
                _ => continue,
            };
            let weekdays =
                std::iter::successors(Some(first_weekday), |weekday| Some(weekday.succ()));
            return Some((start_index..start_index + 7).zip(weekdays).collect());
        }
    }
    None
}
