//! Filters rows, and records why the others were excluded.

use std::ops::RangeInclusive;

use dropbag_pack::PackError;
use dropbag_pack::tables::{Cell, SearchKeys};

use crate::store::tables::{Cells, Tables};

pub enum Predicate {
    Between(RangeInclusive<Cell>),
    /// Whether each text passes, from `first_text_index` on.
    Texts {
        first_text_index: usize,
        matches: Vec<bool>,
    },
}

impl Predicate {
    /// Matches the texts whose search keys contain every needle. With no needle, none match.
    pub fn from_needles(
        tables: &Tables,
        keys: &SearchKeys,
        needles: &[String],
    ) -> Result<Self, PackError> {
        let mut matches = vec![!needles.is_empty(); keys.text_indexes.len()];
        for needle in needles {
            for (matches_all, matches_needle) in matches
                .iter_mut()
                .zip(tables.match_search_keys(keys, needle)?)
            {
                *matches_all &= matches_needle;
            }
        }
        Ok(Self::Texts {
            first_text_index: keys.text_indexes.start,
            matches,
        })
    }

    fn matches_cell(&self, cell: Cell) -> bool {
        match self {
            Self::Between(range) => range.contains(&cell),
            Self::Texts {
                first_text_index,
                matches,
            } => matches.get(cell.to_text_index().wrapping_sub(*first_text_index)) == Some(&true),
        }
    }
}

pub struct Condition {
    pub cells: Cells,
    pub predicate: Predicate,
}

pub struct FilterResult {
    /// The rows that pass every condition, in the file's order.
    pub row_indexes: Vec<usize>,
    /// The rows that fail no condition, but have an empty cell for one.
    pub undecided_rows: Vec<UndecidedRow>,
    pub emptied_by: Option<EmptyingCondition>,
}

#[derive(Debug, PartialEq)]
pub struct UndecidedRow {
    pub row_index: usize,
    /// The first condition for which its cell is empty.
    pub condition_index: usize,
}

/// The condition that removed the last rows.
pub struct EmptyingCondition {
    pub condition_index: usize,
    pub removed_row_indexes: Vec<usize>,
}

pub fn filter_rows<'a>(
    row_count: usize,
    conditions: impl Iterator<Item = &'a Condition>,
) -> FilterResult {
    let mut result = FilterResult {
        row_indexes: (0..row_count).collect(),
        undecided_rows: Vec::new(),
        emptied_by: None,
    };
    for (condition_index, Condition { cells, predicate }) in conditions.enumerate() {
        result
            .undecided_rows
            .retain(|row| match cells.get(row.row_index) {
                Some(cell) => predicate.matches_cell(cell),
                None => true,
            });
        let candidates = std::mem::take(&mut result.row_indexes);
        for &row_index in &candidates {
            match cells.get(row_index) {
                Some(cell) if predicate.matches_cell(cell) => result.row_indexes.push(row_index),
                Some(_) => {}
                None => result.undecided_rows.push(UndecidedRow {
                    row_index,
                    condition_index,
                }),
            }
        }
        if result.row_indexes.is_empty() && !candidates.is_empty() {
            result.emptied_by = Some(EmptyingCondition {
                condition_index,
                removed_row_indexes: candidates,
            });
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_minimum_condition(minimum: f64, numbers: &[Option<f64>]) -> Condition {
        Condition {
            cells: Cells::from_numbers(numbers),
            predicate: Predicate::Between(Cell(minimum)..=Cell(f64::INFINITY)),
        }
    }

    #[test]
    fn row_with_an_empty_cell_is_undecided_unless_it_fails_elsewhere() {
        let conditions = [
            create_minimum_condition(5.0, &[Some(5.0), None, None]),
            create_minimum_condition(1.0, &[Some(1.0), Some(1.0), Some(0.0)]),
        ];
        let result = filter_rows(3, conditions.iter());
        assert_eq!(result.row_indexes, [0]);
        assert_eq!(
            result.undecided_rows,
            [UndecidedRow {
                row_index: 1,
                condition_index: 0
            }]
        );
    }

    #[test]
    fn condition_that_removes_the_last_rows_is_recorded() {
        let numbers = [Some(1.0), Some(7.0)];
        let conditions =
            [5.0, 9.0, 20.0].map(|minimum| create_minimum_condition(minimum, &numbers));
        let emptied_by = filter_rows(2, conditions.iter()).emptied_by.unwrap();
        assert_eq!(
            (emptied_by.condition_index, emptied_by.removed_row_indexes),
            (1, vec![1])
        );
    }
}
