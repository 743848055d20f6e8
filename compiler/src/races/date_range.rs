//! Parses a range of dates whose two ends share parts: "5-6 June 2027" or "4/29-30/2027".

use chrono::{Months, NaiveDate};
use dropbag_values::dates::DateRange;

const SEPARATORS: [&str; 9] = [" to ", " until ", " and ", "&", "–", "—", "~", "-", "/"];
const MAX_RANGE_BYTES: usize = 80;
const MAX_RANGE_DAY_COUNT: i64 = 366;

/// `parse_date` parses one complete date, with the conventions of the column.
pub fn parse_date_range(
    text: &str,
    parse_date: impl Fn(&str) -> Option<NaiveDate>,
) -> Option<DateRange> {
    if text.len() > MAX_RANGE_BYTES {
        return None;
    }
    for separator in SEPARATORS {
        for (offset, _) in text.match_indices(separator) {
            let left = text[..offset].trim().trim_end_matches('.');
            let right = text[offset + separator.len()..].trim();
            if let Some(range) = parse_both_ends(left, right, &parse_date) {
                return Some(range);
            }
        }
    }
    None
}

/// Completes `left` with the end of `right`, and `right` with the start of `left`.
fn parse_both_ends(
    left: &str,
    right: &str,
    parse_date: impl Fn(&str) -> Option<NaiveDate>,
) -> Option<DateRange> {
    let mut start_texts = Vec::new();
    for (offset, _) in right.match_indices(is_field_separator) {
        start_texts.push(format!("{left}{}", &right[offset..]));
    }
    start_texts.push(left.to_owned());
    let mut end_texts = vec![right.to_owned()];
    for (offset, separator) in left.match_indices(is_field_separator) {
        end_texts.push(format!("{}{separator}{right}", &left[..offset]));
    }

    let mut start = start_texts.iter().find_map(|text| parse_date(text))?;
    let end = end_texts.iter().find_map(|text| parse_date(text))?;
    // In "30 December - 2 January 2028", the year belongs to the end only.
    if (start - end).num_days() > 330 {
        start = start.checked_sub_months(Months::new(12))?;
    }
    let range = DateRange::new(start, end).ok()?;
    (range.day_count() <= MAX_RANGE_DAY_COUNT).then_some(range)
}

fn is_field_separator(character: char) -> bool {
    !character.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    use dropbag_values::dates::parse_date;

    use super::*;

    fn format_range(text: &str) -> Option<String> {
        let range = parse_date_range(text, |text| parse_date(text).ok())?;
        Some(format!("{} {}", range.start, range.end))
    }

    #[test]
    fn ends_share_their_month_and_year() {
        for text in [
            "19-20 June 2027",
            "June 19–20, 2027",
            "Sat 19 & Sun 20 June 2027",
            "19/20 June 2027",
            "6/19-20/2027",
            "19.-20.06.2027",
            "2027-06-19 to 2027-06-20",
            "2027-06-19/2027-06-20",
        ] {
            assert_eq!(
                format_range(text).as_deref(),
                Some("2027-06-19 2027-06-20"),
                "{text}"
            );
        }
        assert_eq!(
            format_range("30 Dec - 2 Jan 2028").unwrap(),
            "2027-12-30 2028-01-02"
        );
    }

    #[test]
    fn invalid_or_ambiguous_date_is_not_a_range() {
        for text in ["06/07/2027", "06-07-2027", "2027-02-30", "20-19 June 2027"] {
            assert_eq!(format_range(text), None, "{text}");
        }
    }
}
