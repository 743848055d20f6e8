//! Parses a pair of coordinates.

use dropbag_values::ParseError;
use dropbag_values::geo::Coordinates;
use itertools::Itertools;

/// Parses "43.07, -89.38" or "43.07°N 89.38°W". Returns `None` if `text` is not a pair of numbers.
pub fn parse_coordinates(text: &str) -> Option<Result<Coordinates, ParseError>> {
    let mut spaced = text
        .to_lowercase()
        .replace('−', "-")
        .replace(['°', ',', ';', '(', ')', '[', ']'], " ");
    for hemisphere in ["n", "s", "e", "w"] {
        spaced = spaced.replace(hemisphere, &format!(" {hemisphere} "));
    }
    match spaced.split_whitespace().collect_vec()[..] {
        [latitude, longitude] => Some(Coordinates::new(
            latitude.parse().ok()?,
            longitude.parse().ok()?,
        )),
        [
            latitude,
            north_south @ ("n" | "s"),
            longitude,
            east_west @ ("e" | "w"),
        ] => Some(Coordinates::new(
            parse_degrees(latitude, north_south)?,
            parse_degrees(longitude, east_west)?,
        )),
        _ => None,
    }
}

fn parse_degrees(number: &str, hemisphere: &str) -> Option<f64> {
    let degrees = number.parse::<f64>().ok()?.abs();
    Some(if matches!(hemisphere, "s" | "w") {
        -degrees
    } else {
        degrees
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn coordinates_parse_with_signs_or_hemispheres() {
        for text in [
            "43.07,-89.38",
            "(43.07, −89.38)",
            "43.07 -89.38",
            "43.07°N, 89.38°W",
        ] {
            assert_eq!(
                parse_coordinates(text),
                Some(Coordinates::new(43.07, -89.38)),
                "{text}"
            );
        }
    }

    #[test]
    fn out_of_range_latitude_is_an_error() {
        let error = parse_coordinates("143, 12").unwrap().unwrap_err();
        assert!(error.problem.contains("143"), "{error}");
    }

    #[test]
    fn place_names_are_not_coordinates() {
        assert_eq!(
            ["Verona, WI", "53703", "New Ulm"].map(parse_coordinates),
            [None, None, None]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn parsed_coordinates_are_in_range(text in "([0-9]{1,3}|inf|[-.,°NSEW ]|\\PC){0,9}") {
            if let Some(Ok(point)) = parse_coordinates(&text) {
                prop_assert!(point.latitude().abs() <= 90.0 && point.longitude().abs() <= 180.0);
            }
        }
    }
}
