//! Removes the date that R and spreadsheets put before a time of day or a duration, since they have no type for one.

use dropbag_values::dates::Timestamp;
use itertools::Itertools;

use crate::sheet::Sheet;

/// Reduces to its times each column whose timestamps share one date, if the dates of another column vary.
pub fn remove_placeholder_dates(sheet: &mut Sheet) {
    let column_indexes = 0..sheet.header.cells.len();
    let placeholder_indexes = column_indexes
        .clone()
        .filter(|&index| has_constant_date(sheet, index))
        .collect_vec();
    let has_varying_dates = |index| {
        let format = sheet.infer_format(index);
        let timestamps = sheet
            .get_column(index)
            .filter(|cell| cell.contains(['-', '/']))
            .flat_map(|cell| format.parse_timestamp(cell));
        !timestamps.map(|timestamp| timestamp.date).all_equal()
    };
    if placeholder_indexes.is_empty() || !column_indexes.into_iter().any(has_varying_dates) {
        return;
    }
    for line in &mut sheet.rows {
        for &index in &placeholder_indexes {
            if let (_, Some(clock)) = Timestamp::split_date_and_time(line.get_cell(index)) {
                line.cells[index] = clock.trim_end_matches('Z').to_owned();
            }
        }
    }
}

fn has_constant_date(sheet: &Sheet, index: usize) -> bool {
    let mut dates = sheet
        .get_column(index)
        .filter(|cell| cell.contains(':'))
        .map(|cell| Timestamp::split_date_and_time(cell).0);
    let Some(first_date) = dates.next() else {
        return false;
    };
    let mut other_dates = dates.peekable();
    first_date.matches(['-', '/']).count() == 2
        && other_dates.peek().is_some()
        && other_dates.all(|date| date == first_date)
}
