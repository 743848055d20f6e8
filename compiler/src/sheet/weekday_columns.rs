//! Finds where the weeks start, in a table with a column for each weekday.

use chrono::Weekday;

/// `columns` are from left to right. "Tue, Thu, Sun" is a week from Monday, and so are columns in no order.
pub fn find_first_weekday(columns: &[(usize, Weekday)]) -> Weekday {
    let is_sorted_from = |first| columns.is_sorted_by_key(|(_, weekday)| weekday.days_since(first));
    match columns.first() {
        Some(&(_, leftmost)) if is_sorted_from(leftmost) && !is_sorted_from(Weekday::Mon) => {
            leftmost
        }
        _ => Weekday::Mon,
    }
}
