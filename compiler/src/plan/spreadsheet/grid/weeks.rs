//! Groups the rows of a grid into weeks.

use std::collections::HashMap;

use dropbag_values::ParseError;
use itertools::Itertools;

use super::cells::{RowRole, WeekRow, find_row_role, read_day_cell};
use super::header::GridHeader;
use crate::plan::spreadsheet::columns::Columns;
use crate::plan::spreadsheet::dates::{is_date_cell, is_spelled_date, split_leading_date};
use crate::plan::spreadsheet::headings::{is_end_heading, is_week_label};
use crate::plan::spreadsheet::reader::{Reader, is_summary_label, parse_label_number};
use crate::plan::spreadsheet::roles::Role;
use crate::sheet::Line;

const MIN_WEEK_FIGURE_COUNT: usize = 3;
/// A longer text in the column of weeks is a footnote.
const MAX_LABEL_BYTES: usize = 60;
const MAX_REPEATED_WEEKS: u16 = 12;

/// The rows of one week.
#[derive(Clone)]
pub struct Week<'a> {
    pub first_line: &'a Line,
    pub label: &'a str,
    pub number: Option<u16>,
    pub date: Option<WeekDate<'a>>,
    pub rows: Vec<WeekRow<'a>>,
}

#[derive(Clone, Copy)]
pub struct WeekDate<'a> {
    pub text: &'a str,
    /// The day of the week that the date stands for.
    pub offset: i64,
}

/// The columns that say which week a row is.
struct LabelColumns {
    label_index: Option<usize>,
    date_index: Option<usize>,
    date_offset: i64,
}

/// The last of `top_lines` is the header.
pub fn find_weeks<'a>(
    top_lines: &'a [Line],
    rows: &'a [Line],
    header: &GridHeader,
    reader: &mut Reader,
) -> Vec<Week<'a>> {
    let Some(header_line) = top_lines.last() else {
        return Vec::new();
    };
    let labels = LabelColumns::infer(header_line, rows, header, reader);
    // Headings such as "Mon 4 Jan", or a row of dates just above them, date the first week.
    let mut header_lines = top_lines.iter().rev().take(2);
    let dated_header = header_lines.find(|line| find_day_dates(line, header).is_some());
    let rows = dated_header.into_iter().chain(rows).collect_vec();
    let weeks = group_weeks(&rows, header, &labels, reader);
    repeat_week_ranges(split_unlabelled_weeks(weeks, header))
}

impl LabelColumns {
    fn infer(header_line: &Line, rows: &[Line], header: &GridHeader, reader: &Reader) -> Self {
        let columns = Columns::infer(header_line, rows, reader.settings);
        let is_outside_days =
            |index: &usize| header.days.iter().all(|day| !day.indices.contains(index));
        let date_index = columns.iter_indices(Role::Date).find(is_outside_days);
        let is_filled = |&index: &usize| rows.iter().any(|row| !row.get_cell(index).is_empty());
        let first_filled_index = (0..header.get_first_index()).find(is_filled);
        let count_week_labels = |&index: &usize| {
            let cells = rows.iter().map(|row| row.get_cell(index));
            cells.filter(|cell| is_week_label(cell)).count()
        };
        let labelled_index = (0..header.get_first_index())
            .filter(|index| count_week_labels(index) > 1)
            .max_by_key(count_week_labels);
        let is_week_ending = is_end_heading(columns.get_cell(header_line, Role::Date));
        Self {
            label_index: columns
                .iter_indices(Role::Week)
                .find(is_outside_days)
                .or(labelled_index)
                .or(date_index)
                .or(first_filled_index),
            date_index,
            date_offset: if is_week_ending { 6 } else { 0 },
        }
    }

    fn get_label<'a>(&self, line: &'a Line) -> &'a str {
        self.label_index.map_or("", |index| line.get_cell(index))
    }

    fn find_date<'a>(&self, line: &'a Line) -> Option<WeekDate<'a>> {
        let text = line.get_cell(self.date_index?);
        text.contains(char::is_numeric).then_some(WeekDate {
            text,
            offset: self.date_offset,
        })
    }
}

/// A week may take several rows: its dates, its workouts, and their details.
fn group_weeks<'a>(
    rows: &[&'a Line],
    header: &GridHeader,
    labels: &LabelColumns,
    reader: &mut Reader,
) -> Vec<Week<'a>> {
    let repeated_labels = list_repeated_labels(rows, labels);
    let names = rows
        .iter()
        .flat_map(|line| line.cells.iter().take(header.get_first_index()));
    let name_counts = names.map(String::as_str).counts();
    let mut weeks: Vec<Week> = Vec::new();
    for &line in rows {
        if line
            .cells
            .iter()
            .take(header.get_first_index())
            .any(|cell| is_summary_label(cell))
        {
            continue;
        }
        let is_header = GridHeader::parse(line).is_some();
        let label = labels.get_label(line);
        let day_dates = find_day_dates(line, header);
        let filled_day_count = header
            .days
            .iter()
            .filter(|day| !read_day_cell(line, day).is_empty())
            .count();
        let has_workouts = filled_day_count > 0 && !is_header && day_dates.is_none();
        let cell_date = day_dates.or(find_leading_date(line, header));
        let date = cell_date.or(labels.find_date(line));

        let mut row = find_named_row(line, header, &name_counts);
        if row.name.is_empty() && repeated_labels.contains(&label) {
            row.name = label;
            // A week's first row holds its workouts, whatever its name.
            if weeks.last().is_none_or(|week| !week.rows.is_empty()) {
                row.role = RowRole::Detail;
            }
        }
        let is_row_name = row.name == label || label.is_empty();
        let is_new_label = !is_row_name && (label.contains(char::is_numeric) || has_workouts);
        let starts_week = match weeks.last() {
            _ if label.len() > MAX_LABEL_BYTES => false,
            None => is_new_label || has_workouts || date.is_some(),
            Some(week) if is_new_label => {
                label != week.label && !(week.label.is_empty() && week.rows.is_empty())
            }
            Some(week) if week.rows.is_empty() => week.date.is_some() && cell_date.is_some(),
            Some(week) => {
                day_dates.is_some()
                    || (has_workouts
                        && labels.label_index.is_none()
                        && (week.date.is_none() || date.is_some()))
            }
        };
        if starts_week {
            weeks.push(Week {
                first_line: line,
                label: "",
                number: None,
                date: None,
                rows: Vec::new(),
            });
        }
        let Some(week) = weeks.last_mut() else {
            continue;
        };
        if week.label.is_empty() && is_new_label {
            week.label = label;
            week.number = parse_label_number(label).filter(|_| !is_date_cell(label));
        }
        week.date = week.date.or(date);
        let follows_gap = week.rows.last().is_some_and(|previous| {
            line.number > previous.line.number + count_text_lines(previous.line)
        });
        if has_workouts && follows_gap && label.is_empty() && row.name.is_empty() {
            let error = ParseError::new(
                "it has no week, and an empty row is above it",
                "if it is a workout, write its week beside it",
            );
            reader.report_skipped_row(line, error);
        } else if has_workouts && repeats_week_date(week, row, labels) {
            let error = ParseError::new(
                "the row above has the same date",
                "keep one row for each week",
            );
            reader.report_skipped_row(line, error);
        } else if has_workouts {
            week.rows.push(row);
        }
    }
    // A legend under the grid is not a week.
    while weeks.pop_if(|week| week.rows.is_empty()).is_some() {}
    remove_titles(weeks)
}

/// A row such as "Phase 2 (weeks 5-8)" has no workouts, and is not a week off.
fn remove_titles(weeks: Vec<Week>) -> Vec<Week> {
    let mut kept = Vec::new();
    let mut weeks = weeks.into_iter().peekable();
    while let Some(week) = weeks.next() {
        let has_own_number = weeks.peek().is_some_and(|next| next.number != week.number);
        let is_numbered_week = week.label.parse::<u16>().is_ok() || is_week_label(week.label);
        if !week.rows.is_empty() || week.date.is_some() || (is_numbered_week && has_own_number) {
            kept.push(week);
        }
    }
    kept
}

/// Returns true for an alternative to the week above, which has its date and no name.
fn repeats_week_date(week: &Week, row: WeekRow, labels: &LabelColumns) -> bool {
    let get_date = |row: &WeekRow| {
        let date = labels.find_date(row.line).filter(|_| row.name.is_empty())?;
        Some(date.text.to_owned())
    };
    get_date(&row).is_some() && week.rows.last().and_then(get_date) == get_date(&row)
}

/// If only the first row has a label, and each row is as full as the first, they are all weeks.
fn split_unlabelled_weeks<'a>(weeks: Vec<Week<'a>>, header: &GridHeader) -> Vec<Week<'a>> {
    let [week] = &weeks[..] else {
        return weeks;
    };
    let count_figures = |row: &WeekRow| {
        let cells = header.days.iter().map(|day| read_day_cell(row.line, day));
        cells.filter(|cell| cell.contains(char::is_numeric)).count()
    };
    let first_count = week.rows.first().map_or(0, count_figures);
    let is_whole_week =
        |row: &WeekRow| row.name.is_empty() && count_figures(row) * 4 >= first_count * 3;
    if week.number != Some(1)
        || first_count < MIN_WEEK_FIGURE_COUNT
        || !week.rows.iter().all(is_whole_week)
    {
        return weeks;
    }
    let mut split_weeks = Vec::new();
    for (&row, number) in week.rows.iter().zip(1..) {
        split_weeks.push(Week {
            first_line: row.line,
            label: week.label,
            number: Some(number),
            date: week.date.filter(|_| number == 1),
            rows: vec![row],
        });
    }
    split_weeks
}

/// A row's name may be in any column before the weekdays.
fn find_named_row<'a>(
    line: &'a Line,
    header: &GridHeader,
    name_counts: &HashMap<&str, usize>,
) -> WeekRow<'a> {
    let recurs = |label: &str| name_counts.get(label) > Some(&2);
    let mut labels = line.cells.iter().take(header.get_first_index());
    let named_role =
        labels.find_map(|label| Some((label.as_str(), find_row_role(label, recurs(label))?)));
    let (name, role) = named_role.unwrap_or(("", RowRole::Workout));
    WeekRow { line, name, role }
}

/// Returns the labels that recur in every numbered week, and so name rows.
fn list_repeated_labels<'a>(rows: &[&'a Line], labels: &LabelColumns) -> Vec<&'a str> {
    let counts = rows.iter().map(|line| labels.get_label(line)).counts();
    let is_numbered = |label: &str| label.contains(char::is_numeric);
    let week_count = counts.keys().filter(|label| is_numbered(label)).count();
    let mut repeated = Vec::new();
    for (label, count) in counts {
        if week_count > 1 && count >= week_count && !is_numbered(label) && !label.is_empty() {
            repeated.push(label);
        }
    }
    repeated
}

fn count_text_lines(line: &Line) -> usize {
    1 + line
        .cells
        .iter()
        .map(|cell| cell.matches('\n').count())
        .sum::<usize>()
}

/// Repeats a row that is labelled "Weeks 1-3".
fn repeat_week_ranges(weeks: Vec<Week>) -> Vec<Week> {
    let mut repeated = Vec::new();
    for week in weeks {
        let last_number = week
            .label
            .split_once(['-', '–'])
            .and_then(|(_, end)| end.trim().parse::<u16>().ok());
        match (week.number, last_number, week.date) {
            (Some(first), Some(last), None)
                if first < last && last - first < MAX_REPEATED_WEEKS =>
            {
                repeated.extend((first..=last).map(|number| Week {
                    number: Some(number),
                    ..week.clone()
                }));
            }
            _ => repeated.push(week),
        }
    }
    repeated
}

/// Returns the date of the first cell like "2027-03-02: Easy 5 km".
fn find_leading_date<'a>(line: &'a Line, header: &GridHeader) -> Option<WeekDate<'a>> {
    header.days.iter().find_map(|day| {
        let (text, _) = split_leading_date(line.get_cell(day.indices.start))?;
        Some(WeekDate {
            text,
            offset: day.offset,
        })
    })
}

/// Returns the first date of a row that has dates under its weekdays.
fn find_day_dates<'a>(line: &'a Line, header: &GridHeader) -> Option<WeekDate<'a>> {
    let mut dates = Vec::new();
    for day in &header.days {
        let text = line.get_cell(day.indices.start);
        if is_date_cell(text) {
            dates.push(WeekDate {
                text,
                offset: day.offset,
            });
        } else if !text.is_empty() {
            return None;
        }
    }
    let first = dates.first().copied()?;
    (dates.len() > 1 || is_spelled_date(first.text)).then_some(first)
}
