//! Parses and formats numbers.

use std::fmt;

/// Characters that can separate groups of thousands.
const GROUP_SEPARATORS: [char; 7] = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'];

/// A number and its maximum count of decimal places. It prints no trailing zeros and no "-0".
#[derive(Debug, Clone, Copy)]
pub struct Decimal(pub f64, pub u32);

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(value, mut precision) = *self;
        // Integers print several times faster than floats, and a response holds hundreds.
        let mut scaled = (value.abs() * 10f64.powi(precision as i32)).round() as u64;
        while precision > 0 && scaled.is_multiple_of(10) {
            scaled /= 10;
            precision -= 1;
        }
        if value < 0.0 && scaled > 0 {
            formatter.write_str("-")?;
        }
        let scale = 10u64.pow(precision);
        let mut buffer = itoa::Buffer::new();
        formatter.write_str(buffer.format(scaled / scale))?;
        if precision > 0 {
            formatter.write_str(".")?;
            // Adding `scale` keeps the fraction's leading zeros, behind a 1 that is cut off.
            formatter.write_str(&buffer.format(scale + scaled % scale)[1..])?;
        }
        Ok(())
    }
}

/// Parses "1234.5", "1,234.5", "1.234,5", "1 234,5" or "3,40". A single comma before three digits
/// groups thousands.
pub fn parse_number(text: &str) -> Option<f64> {
    let mut text = text.trim().replace('−', "-");
    if let Some(separator) = find_group_separator(&text) {
        text = text.replace(separator, "");
    }
    let number: f64 = text.replace(',', ".").parse().ok()?;
    number.is_finite().then_some(number)
}

fn find_group_separator(text: &str) -> Option<char> {
    let separator = text.matches(GROUP_SEPARATORS).next()?.chars().next()?;
    if text.matches([',', '.']).eq(["."]) && separator == '.' {
        return None;
    }
    let mut groups = text.trim_start_matches(['-', '+']).split(separator);
    let first_group = groups.next()?;
    if !matches!(first_group.len(), 1..=3) || first_group.starts_with('0') {
        return None;
    }
    let has_three_digits = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    groups.all(has_three_digits).then_some(separator)
}

/// Splits "10.5 km" into its number and its unit, in lower case. The unit may be empty.
pub fn split_quantity(text: &str) -> Option<(f64, String)> {
    let unit_start = text.find(|character: char| character.is_alphabetic() || character == '°');
    let (number, unit) = text.split_at(unit_start.unwrap_or(text.len()));
    let number = parse_number(number.trim_end_matches(['-', ' ']))?;
    Some((number, unit.trim().trim_end_matches('.').to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_of_any_locale_are_parsed() {
        for text in [
            "1234.5",
            "1,234.5",
            "1.234,5",
            "1 234,5",
            "1234,5",
            "1'234.5",
            " +1234.50 ",
        ] {
            assert_eq!(parse_number(text), Some(1234.5), "{text}");
        }
        let numbers =
            ["1,200", "3,40", "0,125", "1.234", "−89,3842", "1.234.567"].map(parse_number);
        assert_eq!(
            numbers,
            [1200.0, 3.4, 0.125, 1.234, -89.3842, 1_234_567.0].map(Some)
        );
    }

    #[test]
    fn malformed_and_infinite_numbers_are_rejected() {
        assert_eq!(
            ["", "1,2,3", "5 10", "NaN", "inf", "1e999"].map(parse_number),
            [None; 6]
        );
    }

    #[test]
    fn decimal_omits_trailing_zeros() {
        let decimals = [
            Decimal(10.0, 2),
            Decimal(10.05, 2),
            Decimal(-0.01, 1),
            Decimal(-1.26, 1),
        ];
        assert_eq!(
            decimals.map(|decimal| decimal.to_string()),
            ["10", "10.05", "0", "-1.3"]
        );
    }
}
