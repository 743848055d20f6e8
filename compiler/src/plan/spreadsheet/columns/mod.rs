//! Assigns a role to each column of a plan, from the headings, the cells and the manifest.

mod declared;
mod refinement;
mod sizes;

use std::ops::RangeInclusive;

use dropbag_values::text::quote_text;
use dropbag_values::units::parse_number;
use itertools::Itertools;

pub use self::declared::{count_known_headings, list_numbered_columns, list_weekday_columns};
use super::headings::{is_ignored_heading, is_mostly};
use super::reader::{is_total_label, is_zero};
use super::roles::{Role, infer_role};
use crate::plan::workout::{WorkoutText, has_size, parse_workout};
use crate::sheet::{FileSettings, Line, is_blank};

/// How many filled cells of a column are examined.
const MAX_SAMPLED_CELLS: usize = 30;
/// A column of totals that is filled no more often sums up weeks.
const MIN_ROWS_PER_WEEKLY_TOTAL: usize = 5;
const LONG_RUN_NUMBERS: RangeInclusive<f64> = 11.0..=29.0;

struct Column<'a> {
    heading: &'a str,
    /// Its first filled cells.
    sample: Vec<&'a str>,
    is_mostly_filled: bool,
    role: Option<Role>,
}

pub struct Columns<'a> {
    list: Vec<Column<'a>>,
    /// The headings that could equally be the distance, or the duration. None of them is used.
    pub conflicts: Vec<(Role, Vec<&'a str>)>,
}

impl Column<'_> {
    fn is_numeric(&self) -> bool {
        is_mostly(&self.sample, |cell| parse_number(cell).is_some())
    }

    /// Returns true for 1, 2, 3, which may restart.
    fn is_ordinal(&self) -> bool {
        let numbers = self.sample.iter().map(|cell| cell.parse::<u32>().ok());
        let Some(numbers) = numbers.collect::<Option<Vec<_>>>() else {
            return false;
        };
        let is_next = |&[number, next]: &[u32; 2]| next == 1 || next.checked_sub(1) == Some(number);
        numbers.first() == Some(&1) && numbers.array_windows().all(is_next)
    }

    /// Returns true for numbers that vary as runs do, and exceed any rating.
    fn could_be_distances(&self) -> bool {
        let numbers = self.sample.iter().map(|cell| parse_number(cell));
        let numbers = numbers.collect::<Option<Vec<_>>>().unwrap_or_default();
        let max_number = numbers.iter().copied().fold(0.0, f64::max);
        self.is_mostly_filled && !numbers.is_sorted() && LONG_RUN_NUMBERS.contains(&max_number)
    }

    fn is_unrecognised(&self) -> bool {
        self.role.is_none() && !is_ignored_heading(self.heading)
    }

    fn count_distinct_cells(&self) -> usize {
        self.sample.iter().unique().count()
    }
}

impl<'a> Columns<'a> {
    pub fn infer(header: &'a Line, rows: &'a [Line], settings: &FileSettings) -> Self {
        let mut columns = Vec::new();
        for (index, heading) in header.cells.iter().enumerate() {
            let filled_cells = rows
                .iter()
                .map(|row| row.get_cell(index))
                .filter(|cell| !is_blank(cell) && !is_zero(cell));
            let filled_count = filled_cells.clone().count();
            let is_mostly_filled = filled_count * 2 > rows.len();
            let is_weekly_total =
                is_total_label(heading) && filled_count * MIN_ROWS_PER_WEEKLY_TOTAL <= rows.len();
            let sample = filled_cells.take(MAX_SAMPLED_CELLS).collect_vec();
            let role = if sample.is_empty() || is_weekly_total {
                None
            } else {
                infer_role(heading, &sample)
            };
            columns.push(Column {
                heading,
                sample,
                is_mostly_filled,
                role,
            });
        }
        let mut columns = Self {
            list: columns,
            conflicts: Vec::new(),
        };
        columns.refine_roles(header, settings);
        columns
    }

    pub fn find(&self, role: Role) -> Option<usize> {
        self.iter_indices(role).next()
    }

    pub fn has_any(&self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.find(role).is_some())
    }

    pub fn iter_indices(&self, role: Role) -> impl Iterator<Item = usize> {
        self.list
            .iter()
            .positions(move |column| column.role == Some(role))
    }

    pub fn get_role(&self, index: usize) -> Option<Role> {
        self.list.get(index)?.role
    }

    /// Returns "" if there is no such column.
    pub fn get_cell<'b>(&self, row: &'b Line, role: Role) -> &'b str {
        self.find(role).map_or("", |index| row.get_cell(index))
    }

    /// Names the columns of numbers that could be the workouts' sizes.
    pub fn list_unrecognised_numbers(&self) -> Vec<String> {
        self.list_unrecognised(Column::is_numeric)
    }

    /// Names the unused columns whose cells are workouts with a size.
    pub fn list_unrecognised_workouts(&self) -> Vec<String> {
        self.list_unrecognised(|column| is_mostly(&column.sample, is_sized_workout))
    }

    fn list_unrecognised(&self, predicate: impl Fn(&Column<'a>) -> bool) -> Vec<String> {
        let columns = self.list.iter().enumerate();
        let selected = columns.filter(|(_, column)| column.is_unrecognised() && predicate(column));
        selected
            .map(|(index, column)| format_column_name(column.heading, index))
            .collect()
    }
}

pub fn format_column_name(heading: &str, index: usize) -> String {
    if heading.is_empty() {
        return format!("column {}", index + 1);
    }
    quote_text(heading)
}

fn is_sized_workout(cell: &str) -> bool {
    let workout = parse_workout(WorkoutText::from_cell(cell));
    has_size(workout) && (workout.sport.is_some() || workout.effort.is_some())
}
