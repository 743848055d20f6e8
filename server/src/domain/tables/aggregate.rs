//! Groups rows, and sums their cells.

use std::cmp::Reverse;

use chrono::NaiveDate;
use dropbag_pack::tables::{Cell, Period};
use dropbag_values::dates::DateRange;

use crate::store::tables::Cells;

/// Hides the error of adding floats, and keeps any figure that a person would enter.
const SUM_DECIMALS: i32 = 4;
const MEAN_DECIMALS: i32 = 2;

/// The sum of a column's filled cells. With none, it has no sum and no mean, rather than zero.
#[derive(Default)]
pub struct ColumnTotal {
    sum: f64,
    pub filled_count: usize,
}

impl ColumnTotal {
    pub fn new(cells: Cells, row_indexes: &[usize]) -> Self {
        let mut total = Self::default();
        for cell in row_indexes.iter().filter_map(|&index| cells.get(index)) {
            total.sum += cell.0;
            total.filled_count += 1;
        }
        total
    }

    pub fn get_sum(&self) -> Option<Cell> {
        (self.filled_count > 0).then_some(Cell::from_rounded(self.sum, SUM_DECIMALS))
    }

    pub fn get_mean(&self) -> Option<Cell> {
        if self.filled_count == 0 {
            return None;
        }
        let mean = self.sum / self.filled_count as f64;
        let decimal_count = if mean.abs() < 1.0 {
            SUM_DECIMALS
        } else {
            MEAN_DECIMALS
        };
        Some(Cell::from_rounded(mean, decimal_count))
    }
}

#[derive(Debug, PartialEq)]
pub struct RowGroup {
    /// The group's value, or the first day of its period. `None` for the rows with an empty cell.
    pub key: Option<Cell>,
    pub row_indexes: Vec<usize>,
}

/// Returns the largest group first.
pub fn group_by_value(row_indexes: &[usize], cells: Cells) -> Vec<RowGroup> {
    let mut groups = group_rows(row_indexes, |index| cells.get(index));
    groups.sort_by_key(|group| Reverse(group.row_indexes.len()));
    groups
}

/// Returns the earliest group first.
pub fn group_by_period(row_indexes: &[usize], dates: Cells, period: Period) -> Vec<RowGroup> {
    group_rows(row_indexes, |index| {
        Some(
            get_period_range(period, dates.get(index)?.to_date())
                .start
                .into(),
        )
    })
}

pub fn get_period_range(period: Period, day: NaiveDate) -> DateRange {
    match period {
        Period::Day => DateRange::from_day(day),
        Period::Week => DateRange::from_week_of(day),
        Period::Month => DateRange::from_month_of(day),
        Period::Year => DateRange::from_year_of(day),
    }
}

/// Returns the groups sorted by key, with the empty key last.
fn group_rows(row_indexes: &[usize], get_key: impl Fn(usize) -> Option<Cell>) -> Vec<RowGroup> {
    let mut keyed_rows: Vec<_> = row_indexes
        .iter()
        .map(|&index| (get_key(index), index))
        .collect();
    keyed_rows
        .sort_by(|(first, _), (second, _)| to_sort_key(*first).total_cmp(&to_sort_key(*second)));
    let mut groups: Vec<RowGroup> = Vec::new();
    for (key, row_index) in keyed_rows {
        match groups.last_mut() {
            Some(group) if group.key == key => group.row_indexes.push(row_index),
            _ => groups.push(RowGroup {
                key,
                row_indexes: vec![row_index],
            }),
        }
    }
    groups
}

fn to_sort_key(cell: Option<Cell>) -> f64 {
    cell.unwrap_or(Cell(f64::INFINITY)).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_cells_are_not_zero() {
        let cells = Cells::from_numbers(&[Some(0.1), None, Some(0.2)]);
        let total = ColumnTotal::new(cells, &[0, 1, 2]);
        assert_eq!(
            (total.get_sum(), total.get_mean()),
            (Some(Cell(0.3)), Some(Cell(0.15)))
        );
        assert_eq!(ColumnTotal::new(cells, &[1]).get_sum(), None);
    }

    #[test]
    fn weeks_start_on_monday_and_undated_rows_are_last() {
        let get_day = |day| Some(Cell::from(NaiveDate::from_ymd_opt(2027, 4, day)?).0);
        let dates = Cells::from_numbers(&[None, get_day(19), get_day(18), get_day(12)]);
        let groups = group_by_period(&[0, 1, 2, 3], dates, Period::Week);
        let row_indexes: Vec<_> = groups.into_iter().map(|group| group.row_indexes).collect();
        assert_eq!(row_indexes, [vec![2, 3], vec![1], vec![0]]);
    }
}
