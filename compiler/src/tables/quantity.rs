//! Numbers with any unit. Units of a known dimension are converted; all others are kept as labels.

use dropbag_values::units::{Dimension, Distance, Elapsed, Mass, Temperature, Units, parse_number};

use crate::sheet::split_figure;

/// Each symbol with its code.
const CURRENCIES: [[&str; 2]; 4] = [["£", "GBP"], ["€", "EUR"], ["$", "USD"], ["¥", "JPY"]];
/// A larger number is an identifier, whose digits a float would change.
const MAX_MAGNITUDE: f64 = 1e13;
const MAX_UNIT_CHARS: usize = 12;

/// A cell's number, and its unit if one is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CellQuantity<'a> {
    pub number: f64,
    pub unit: Option<&'a str>,
}

impl<'a> CellQuantity<'a> {
    /// Parses "12.5", "£1,200", "80%" or "3 kWh". Accounts write a negative as "($5)" or "5-".
    pub fn parse(text: &'a str) -> Option<Self> {
        let quantity = match text.strip_circumfix('(', ')') {
            Some(inner) => Self::parse_unbracketed(inner)?.negate(),
            None => Self::parse_unbracketed(text)?,
        };
        (quantity.number.abs() < MAX_MAGNITUDE).then_some(quantity)
    }

    fn parse_unbracketed(text: &'a str) -> Option<Self> {
        if let Some(number) = parse_number(text) {
            return Some(Self { number, unit: None });
        }
        if let Some(number) = text.strip_suffix('-').and_then(parse_number) {
            let quantity = Self { number, unit: None };
            // "250,-" is a whole price.
            let is_whole_price = text.ends_with(",-") || text.ends_with(".-");
            return Some(if is_whole_price {
                quantity
            } else {
                quantity.negate()
            });
        }
        Self::parse_with_unit(text)
    }

    fn parse_with_unit(text: &'a str) -> Option<Self> {
        let (prefix, _, _) = split_figure(text);
        let rest = &text[prefix.len()..];
        let (digits, suffix) =
            rest.split_at(rest.rfind(|character: char| character.is_ascii_digit())? + 1);
        let unit = match (prefix.trim_matches(['-', '−', '+', ' ']), suffix.trim()) {
            (unit, "") | ("", unit) => unit,
            _ => return None,
        };
        if unit.chars().count() > MAX_UNIT_CHARS || !unit.chars().all(is_unit_character) {
            return None;
        }
        let quantity = Self {
            number: parse_number(digits)?,
            unit: (!unit.is_empty()).then_some(unit),
        };
        Some(if prefix.contains(['-', '−']) {
            quantity.negate()
        } else {
            quantity
        })
    }

    fn negate(self) -> Self {
        Self {
            number: -self.number,
            ..self
        }
    }
}

fn is_unit_character(character: char) -> bool {
    character.is_alphabetic() || "%°/$£€¥".contains(character)
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Length,
    Time,
    Speed,
    Temperature,
    Mass,
}

/// Relates a unit to the base unit of its measure: `base = value * factor + offset`.
#[derive(Clone, Copy)]
struct Scale {
    measure: Measure,
    factor: f64,
    offset: f64,
}

impl Scale {
    fn new(measure: Measure, factor: f64) -> Self {
        Self {
            measure,
            factor,
            offset: 0.0,
        }
    }

    fn find(unit: &str) -> Option<Self> {
        let unit = unit.to_lowercase();
        match unit.as_str() {
            // "50k" is as often a sum of money, "5y" an age, and "pounds" a currency.
            "k" | "y" | "pound" | "pounds" => return None,
            "km/h" | "kph" | "kmh" => return Some(Self::new(Measure::Speed, 1.0)),
            "mph" => {
                return Some(Self::new(
                    Measure::Speed,
                    Distance::from_miles(1.0).kilometres(),
                ));
            }
            "°c" => return Some(Self::new(Measure::Temperature, 1.0)),
            "°f" => {
                let offset = Temperature::from_fahrenheit(0.0).celsius();
                let factor = Temperature::from_fahrenheit(1.0).celsius() - offset;
                return Some(Self {
                    measure: Measure::Temperature,
                    factor,
                    offset,
                });
            }
            _ => {}
        }
        if let Some(length) = Distance::parse_unit(&unit) {
            return Some(Self::new(Measure::Length, length.metres()));
        }
        if let Some(mass) = Mass::parse_unit(&unit) {
            return Some(Self::new(Measure::Mass, mass.kilograms()));
        }
        Some(Self::new(
            Measure::Time,
            Elapsed::parse_unit(&unit)?.seconds(),
        ))
    }
}

/// Returns `None` if the units measure different things.
pub fn convert_number(number: f64, from_unit: &str, to_unit: &str) -> Option<f64> {
    let is_same_currency =
        CURRENCIES.contains(&[from_unit, to_unit]) || CURRENCIES.contains(&[to_unit, from_unit]);
    if is_same_currency || from_unit.eq_ignore_ascii_case(to_unit) {
        return Some(number);
    }
    let (from, to) = (Scale::find(from_unit)?, Scale::find(to_unit)?);
    if from.measure != to.measure {
        return None;
    }
    Some((number * from.factor + from.offset - to.offset) / to.factor)
}

/// Returns true if `unit`, seen in a few cells, can be applied to bare numbers. The "a" of "12a" cannot.
pub fn is_known_unit(unit: &str) -> bool {
    unit == "%" || Scale::find(unit).is_some() || CURRENCIES.as_flattened().contains(&unit)
}

pub fn is_time_unit(unit: &str) -> bool {
    unit.contains(':') || Scale::find(unit).is_some_and(|scale| scale.measure == Measure::Time)
}

/// Returns the unit that responses use. Metres stay metres, as on a track in any country.
pub fn get_response_unit(unit: &str, get_units: impl Fn(Dimension) -> Units) -> &str {
    for (metric, imperial, dimension) in [
        ("km", "mi", Dimension::Distance),
        ("km/h", "mph", Dimension::Distance),
        ("°C", "°F", Dimension::Temperature),
        ("kg", "lb", Dimension::Mass),
        ("g", "oz", Dimension::Mass),
    ] {
        if is_same_unit(unit, metric) || is_same_unit(unit, imperial) {
            return if get_units(dimension) == Units::Metric {
                metric
            } else {
                imperial
            };
        }
    }
    let is_metric_height =
        is_same_unit(unit, "ft") && get_units(Dimension::Elevation) == Units::Metric;
    let is_metric_length =
        is_same_unit(unit, "yd") && get_units(Dimension::Distance) == Units::Metric;
    if is_metric_height || is_metric_length {
        "m"
    } else {
        unit
    }
}

fn is_same_unit(first: &str, second: &str) -> bool {
    convert_number(1.0, first, second).is_some_and(|number| (number - 1.0).abs() < 1e-9)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unit_precedes_or_follows_the_number() {
        for (text, number, unit) in [
            ("£1,200.50", 1200.5, Some("£")),
            ("-$5", -5.0, Some("$")),
            ("($5)", -5.0, Some("$")),
            ("80%", 80.0, Some("%")),
            ("1 200 kWh", 1200.0, Some("kWh")),
            ("250,-", 250.0, None),
        ] {
            assert_eq!(
                CellQuantity::parse(text),
                Some(CellQuantity { number, unit }),
                "{text}"
            );
        }
    }

    #[test]
    fn addresses_ranges_and_identifiers_are_not_quantities() {
        let texts = [
            "12 High Street",
            "EH6 7BW",
            "£5 each",
            "5-10",
            "12345678901234567",
        ];
        assert_eq!(texts.map(CellQuantity::parse), [None; 5]);
    }

    #[test]
    fn response_unit_follows_the_system() {
        let metric =
            ["miles", "ft", "°F", "kWh"].map(|unit| get_response_unit(unit, |_| Units::Metric));
        assert_eq!(metric, ["km", "m", "°C", "kWh"]);
        let imperial = ["km", "m", "kg"].map(|unit| get_response_unit(unit, |_| Units::Imperial));
        assert_eq!(imperial, ["mi", "m", "lb"]);
    }

    #[test]
    fn only_units_of_one_measure_are_converted() {
        assert_eq!(
            convert_number(212.0, "°F", "°C").map(f64::round),
            Some(100.0)
        );
        assert_eq!(convert_number(5.0, "£", "GBP"), Some(5.0));
        assert_eq!(convert_number(5.0, "£", "€"), None);
        assert_eq!(convert_number(5.0, "kg", "km"), None);
    }
}
