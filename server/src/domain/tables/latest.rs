//! Finds the newest row that is not in the future.

use dropbag_pack::tables::Cell;

use crate::store::tables::Cells;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DatedRow {
    pub row_index: usize,
    /// A date or an instant.
    pub date: Cell,
}

pub struct LatestRow {
    pub row: Option<DatedRow>,
    /// How many rows have the same date as `row`, itself included.
    pub tie_count: usize,
    /// How many rows have no date, or one after now.
    pub ignored_count: usize,
}

pub fn find_latest_row(row_indexes: &[usize], dates: Cells, now: Cell) -> LatestRow {
    let mut past_rows = Vec::new();
    for &row_index in row_indexes {
        if let Some(date) = dates.get(row_index)
            && date <= now
        {
            past_rows.push(DatedRow { row_index, date });
        }
    }
    // Of two rows for one day, the later is the one nearer the newest end of the file.
    if let [first, .., last] = past_rows[..]
        && first.date > last.date
    {
        past_rows.reverse();
    }
    let mut latest = LatestRow {
        row: None,
        tie_count: 0,
        ignored_count: row_indexes.len() - past_rows.len(),
    };
    for row in past_rows {
        match latest.row {
            Some(newest) if row.date < newest.date => continue,
            Some(newest) if row.date == newest.date => latest.tie_count += 1,
            _ => latest.tie_count = 1,
        }
        latest.row = Some(row);
    }
    latest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn future_and_undated_rows_are_ignored() {
        let dates = Cells::from_numbers(&[Some(3.0), Some(11.0), None]);
        let latest = find_latest_row(&[0, 1, 2], dates, Cell(10.0));
        assert_eq!(
            (latest.row.unwrap().row_index, latest.ignored_count),
            (0, 2)
        );
    }

    #[test]
    fn tie_goes_to_the_newest_end_of_the_file() {
        for (dates, expected_index) in [([1.0, 5.0, 5.0], 2), ([5.0, 5.0, 1.0], 0)] {
            let latest = find_latest_row(
                &[0, 1, 2],
                Cells::from_numbers(&dates.map(Some)),
                Cell(10.0),
            );
            assert_eq!(
                (latest.row.unwrap().row_index, latest.tie_count),
                (expected_index, 2)
            );
        }
    }
}
