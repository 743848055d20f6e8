//! Sorts only as much of a list as a caller reads.

use std::cmp::Ordering;
use std::ops::Range;

use crate::store::tables::Cells;

/// Puts the items that belong in `range` there, in order. It takes linear time for a short range,
/// and leaves the other items unordered.
pub fn sort_range<T>(items: &mut [T], range: Range<usize>, compare: impl Fn(&T, &T) -> Ordering) {
    if range.start >= items.len() {
        return;
    }
    if range.start > 0 {
        items.select_nth_unstable_by(range.start, &compare);
    }
    let mut selected = &mut items[range.start..];
    if range.len() < selected.len() {
        (selected, _, _) = selected.select_nth_unstable_by(range.len(), &compare);
    }
    selected.sort_unstable_by(&compare);
}

/// [`sort_range`] by a column. Empty cells come last in either direction, and equal cells keep the
/// file's order, so that consecutive ranges agree.
pub fn sort_rows(
    row_indexes: &mut [usize],
    range: Range<usize>,
    cells: Cells,
    is_descending: bool,
) {
    let get_key = |row_index| match cells.get(row_index) {
        Some(cell) if is_descending => -cell.0,
        Some(cell) => cell.0,
        None => f64::INFINITY,
    };
    sort_range(row_indexes, range, |&first, &second| {
        get_key(first)
            .total_cmp(&get_key(second))
            .then(first.cmp(&second))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_cells_are_last_and_ties_keep_file_order() {
        let cells = Cells::from_numbers(&[None, Some(1.0), Some(2.0), Some(1.0)]);
        let mut row_indexes = [3, 2, 1, 0];
        sort_rows(&mut row_indexes, 0..4, cells, true);
        assert_eq!(row_indexes, [2, 1, 3, 0]);
    }

    #[test]
    fn range_holds_what_a_full_sort_would_put_there() {
        let mut numbers: Vec<_> = (0..100).map(|number| number * 37 % 100).collect();
        sort_range(&mut numbers, 40..43, i32::cmp);
        assert_eq!(numbers[40..43], [40, 41, 42]);
    }
}
