//! Parses the period and the position of a station, as publishers write them.

use dropbag_values::ParseError;
use itertools::Itertools;

const MIN_PERIOD_YEARS: i32 = 10;

/// Returns the first period of normals in `text`, such as "1991-2020" for "1991 to 2020".
pub fn find_period(text: &str) -> Option<String> {
    let numbers = text
        .split(|character: char| !character.is_ascii_digit())
        .filter(|digits| !digits.is_empty());
    for (first, last) in numbers.map(parse_year).tuple_windows() {
        if let (Some(first), Some(last)) = (first, last)
            && last - first + 1 >= MIN_PERIOD_YEARS
        {
            return Some(format!("{first}-{last}"));
        }
    }
    None
}

/// Parses "-33.86", "33.86 Degrees South", "43|08|26|N" or "49°54'36\" N".
pub fn parse_degrees(text: &str) -> Result<f64, ParseError> {
    let error = ParseError::invalid_value(
        text,
        "a latitude or longitude",
        "write it like -33.86 or 43°08'26\" N",
    );
    let normalized = text
        .trim()
        .to_lowercase()
        .replace(',', ".")
        .replace('−', "-");
    let mut is_negative = normalized.starts_with('-');
    for word in normalized.split(|character: char| !character.is_ascii_alphabetic()) {
        match word {
            "s" | "south" | "w" | "west" => is_negative = true,
            "" | "n" | "north" | "e" | "east" | "deg" | "degrees" => {}
            _ => return Err(error),
        }
    }
    let figures = normalized.split(|character: char| !matches!(character, '0'..='9' | '.'));
    let parts: Result<Vec<f64>, _> = figures
        .filter(|figure| !figure.is_empty())
        .map(str::parse)
        .collect();
    let degrees = match parts.as_deref() {
        Ok(&[degrees]) => degrees,
        Ok(&[degrees, minutes]) => degrees + minutes / 60.0,
        Ok(&[degrees, minutes, seconds]) => degrees + minutes / 60.0 + seconds / 3600.0,
        _ => return Err(error),
    };
    Ok(if is_negative { -degrees } else { degrees })
}

fn parse_year(digits: &str) -> Option<i32> {
    let year = digits.parse().ok()?;
    (digits.len() == 4 && (1800..2200).contains(&year)).then_some(year)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degrees_parse_as_decimal_or_sexagesimal() {
        for text in [
            "-12.5",
            "−12,5",
            "12.5 Degrees South",
            "012|30|00|W",
            "12°30'00.000\" S",
            "12°30'W",
        ] {
            assert_eq!(parse_degrees(text), Ok(-12.5), "{text}");
        }
        assert!(
            parse_degrees("XX|XX|XX|X")
                .unwrap_err()
                .problem
                .contains("not a latitude")
        );
    }

    #[test]
    fn period_needs_two_years_a_decade_apart() {
        assert_eq!(
            find_period("station 066062, years 1991 to 2020").unwrap(),
            "1991-2020"
        );
        assert_eq!(find_period("saved 2026-01-02, 2019-2020"), None);
    }
}
