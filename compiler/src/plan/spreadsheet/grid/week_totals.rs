//! Checks the reading of a grid against its own column of weekly totals.

use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::text::quote_text;
use dropbag_values::units::{Distance, parse_number};

use super::header::GridHeader;
use super::weeks::Week;
use crate::plan::spreadsheet::headings::find_heading_unit;
use crate::plan::spreadsheet::reader::{Item, Reader, is_total_label};
use crate::plan::spreadsheet::roles::{Role, find_size_role};
use crate::plan::workout::Unit;
use crate::sheet::Line;

/// Totals are rounded, and may leave out strides or a race.
const MAX_RELATIVE_ERROR: f64 = 0.1;
/// One week in this many may differ, as after an edit.
const MIN_WEEKS_PER_MISMATCH: usize = 4;

pub struct TotalsCheck<'a> {
    index: usize,
    heading: &'a str,
    unit: Distance,
    week_count: usize,
    mismatches: Vec<Mismatch>,
}

struct Mismatch {
    line_number: usize,
    expected: f64,
    actual: f64,
}

impl<'a> TotalsCheck<'a> {
    /// Returns `None` unless a column after the weekdays totals distances.
    pub fn new(
        header_line: &'a Line,
        header: &GridHeader,
        implied_unit: Option<Unit>,
    ) -> Option<Self> {
        let last_day_index = header.days.last()?.indices.start;
        let mut columns = header_line
            .cells
            .iter()
            .enumerate()
            .skip(last_day_index + 1);
        let (index, heading) = columns.find(|(_, heading)| {
            let is_total =
                is_total_label(heading) || NormalizedName::new(heading).equals_any("mileage");
            is_total && find_size_role(heading) != Some(Role::Duration)
        })?;
        let Unit::Distance(unit) = find_heading_unit(heading).or(implied_unit)? else {
            return None;
        };
        Some(Self {
            index,
            heading,
            unit,
            week_count: 0,
            mismatches: Vec::new(),
        })
    }

    /// A total may count all sports, or only the runs.
    pub fn add_week(&mut self, week: &Week, items: &[Item]) {
        // A week with several rows has a total for each.
        let mut rows = week.rows.iter();
        let line = match rows.find(|row| find_size_role(row.name) == Some(Role::Distance)) {
            Some(row) => row.line,
            None if week.rows.iter().any(|row| !row.name.is_empty()) => return,
            None => week.first_line,
        };
        let Some(expected) = parse_number(line.get_cell(self.index)) else {
            return;
        };
        let workouts = items.iter().map(|item| item.entry.workout);
        let runs = workouts
            .clone()
            .filter(|workout| matches!(workout.sport, None | Some(Sport::Run)));
        let all_metres: f64 = workouts
            .filter_map(|workout| Some(workout.distance?.min.metres()))
            .sum();
        let run_metres: f64 = runs
            .filter_map(|workout| Some(workout.distance?.min.metres()))
            .sum();
        let sums = [all_metres, run_metres].map(|metres| metres / self.unit.metres());
        self.week_count += 1;
        if sums
            .iter()
            .all(|sum| (sum - expected).abs() > expected * MAX_RELATIVE_ERROR)
        {
            self.mismatches.push(Mismatch {
                line_number: line.number,
                expected,
                actual: sums[0],
            });
        }
    }

    pub fn report_mismatches(&self, reader: &mut Reader) {
        if self.mismatches.len() * MIN_WEEKS_PER_MISMATCH <= self.week_count {
            return;
        }
        let Mismatch {
            line_number,
            expected,
            actual,
        } = self.mismatches[0];
        let problem = format!(
            "the distances of {} of {} weeks do not add up to {}: line {line_number} is read as {actual:.1}, not {expected}",
            self.mismatches.len(),
            self.week_count,
            quote_text(self.heading)
        );
        reader.report_file_warning(
            problem,
            r#"give each workout its whole distance and unit, as in "6 x 800 m (9 km)""#,
        );
    }
}
