//! Recognizes a measure from the words of its heading.
//!
//! Every word must be known. Published tables list extremes, deciles and counts of days beside the means, under
//! headings that differ by one word, such as "Lowest maximum temperature".

use dropbag_values::text::{normalize_key, truncate_text};

const MAX_HEADING_LENGTH: usize = 200;

/// Words that any measure's heading may have, in English, French, German and Spanish.
const NEUTRAL_WORDS: &str = "mean average avg normal normals daily monthly for years to of the at in \
    moyen moyenne en de du des mittel mittl mittlere mittlerer mittleres tagl tagliches media medio diaria del la las";
const TEMPERATURE_WORDS: &str = "air temperature temperatures temp t temperatur temperatura temperaturas \
    deg degree degrees c f degc degf oc celsius fahrenheit";

pub struct Measure {
    /// The key in the table's layout.
    pub key: &'static str,
    /// A heading needs one word of each list.
    required_words: &'static [&'static str],
    optional_words: &'static [&'static str],
    /// Of several headings for this measure, the one with the most of these words is used.
    preferred_words: &'static str,
}

pub const MEASURES: [Measure; 5] = [
    Measure {
        key: "high",
        required_words: &[
            "high highs max maximum maximale maxima maximas tmax maxtemp tx tagesmaximum hochsttemperatur",
        ],
        optional_words: &[TEMPERATURE_WORDS],
        // Beside "Mean daily maximum" or "Average high", "Mean maximum" is the mean of each month's hottest day.
        preferred_words: "daily high",
    },
    Measure {
        key: "low",
        required_words: &[
            "low lows min minimum minimale minima minimas tmin mintemp tn tagesminimum tiefsttemperatur",
        ],
        optional_words: &[TEMPERATURE_WORDS],
        preferred_words: "daily low",
    },
    Measure {
        key: "dew_point",
        required_words: &["dew dewpoint rosee taupunkt rocio"],
        optional_words: &[TEMPERATURE_WORDS, "point punto 9am 3pm"],
        preferred_words: "",
    },
    Measure {
        key: "wind",
        required_words: &["wind windspeed vent viento windgeschwindigkeit"],
        optional_words: &[
            "speed vitesse velocidad sur mn 10 10m 9am 3pm km h kmh kph mph m s ms knots kt kn",
        ],
        preferred_words: "",
    },
    Measure {
        key: "wet_days",
        required_words: &[
            "days jours tage dias raindays regentage",
            "wet rain rainy rainfall precipitation precip rr pluie niederschlag lluvia raindays regentage",
        ],
        // The digits are those of the usual thresholds: 0.1, 0.2, 0.25 and 1 mm, and 0.01 in.
        optional_words: &["number with or more nombre avec zahl der mit mm 1mm 0 01 1 2 25"],
        // "Precipitation" includes snow.
        preferred_words: "precipitation 1",
    },
];

/// A heading that names a measure.
#[derive(Debug, PartialEq)]
pub struct HeadingMatch {
    pub preference: usize,
    pub unit: Option<&'static str>,
}

impl Measure {
    pub fn match_heading(&self, heading: &str) -> Option<HeadingMatch> {
        let key = normalize_key(&truncate_text(heading, MAX_HEADING_LENGTH));
        let words: Vec<&str> = key.split('_').filter(|word| !is_year(word)).collect();
        let has_required_words = self
            .required_words
            .iter()
            .all(|list| words.iter().any(|word| contains_word(list, word)));
        if !has_required_words || !words.iter().all(|word| self.is_known_word(word)) {
            return None;
        }
        if self.key == "wet_days" && has_high_threshold(&words) {
            return None;
        }
        let preference = words
            .iter()
            .filter(|word| contains_word(self.preferred_words, word))
            .count();
        Some(HeadingMatch {
            preference,
            unit: find_unit(&words),
        })
    }

    fn is_known_word(&self, word: &str) -> bool {
        let mut lists = self
            .required_words
            .iter()
            .chain(self.optional_words)
            .chain([&NEUTRAL_WORDS]);
        lists.any(|list| contains_word(list, word))
    }
}

pub fn names_measure(heading: &str) -> bool {
    MEASURES
        .iter()
        .any(|measure| measure.match_heading(heading).is_some())
}

fn contains_word(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns true for a threshold of precipitation above 1 mm.
fn has_high_threshold(words: &[&str]) -> bool {
    let Some(index) = words.iter().position(|word| word.parse::<u32>().is_ok()) else {
        return false;
    };
    !matches!(
        words[index..],
        ["0", "01", ..]
            | ["0", "1" | "2" | "25", "mm", ..]
            | ["1", "mm", ..]
            | ["1", "0", "mm", ..]
    )
}

/// Returns the first unit, because in "°C (°F)" the second belongs to the figures in brackets.
fn find_unit(words: &[&str]) -> Option<&'static str> {
    for index in 0..words.len() {
        match words[index..] {
            ["c" | "degc" | "oc" | "celsius", ..] => return Some("°C"),
            ["f" | "degf" | "fahrenheit", ..] => return Some("°F"),
            ["kmh" | "kph", ..] | ["km", "h", ..] => return Some("km/h"),
            ["ms", ..] | ["m", "s", ..] => return Some("m/s"),
            ["mph", ..] => return Some("mph"),
            ["knots" | "kt" | "kn", ..] => return Some("knots"),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classify_heading(heading: &str) -> Option<String> {
        MEASURES.iter().find_map(|measure| {
            let unit = measure.match_heading(heading)?.unit.unwrap_or("-");
            Some(format!("{} {unit}", measure.key))
        })
    }

    #[test]
    fn published_headings_name_measure_and_unit() {
        for (heading, expected) in [
            ("Maximum temperature (°C)", "high °C"),
            (
                "Mean minimum temperature (Degrees C) for years 1991 to 2020",
                "low °C",
            ),
            ("Average high °F (°C)", "high °F"),
            ("tmin_f", "low °F"),
            ("Température maximale (Moyenne en °C)", "high °C"),
            ("Monthly mean wind speed at 10 m (knots)", "wind knots"),
            ("Days of rainfall ≥1 mm (days)", "wet_days -"),
            ("Average precipitation days (≥ 0.01 in)", "wet_days -"),
        ] {
            assert_eq!(
                classify_heading(heading).as_deref(),
                Some(expected),
                "{heading}"
            );
        }
    }

    #[test]
    fn extremes_and_other_counts_are_not_measures() {
        for heading in [
            "Record high °C",
            "Lowest maximum temperature",
            "Decile 9 maximum temperature",
            "Days with Maximum Temperature > 0 °C",
            "Mean daily ground minimum temperature",
            "Maximum wind gust speed (km/h)",
            "Days of air frost (days)",
            "Days with Precipitation >= 25 mm",
            "Rainfall (mm)",
        ] {
            assert_eq!(classify_heading(heading), None, "{heading}");
        }
    }
}
