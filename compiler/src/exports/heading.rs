//! Splits a log's column heading into a name and a unit, however it is spelled.

use dropbag_values::sport::NormalizedName;
use dropbag_values::text::truncate_text;
use dropbag_values::units::{Distance, Elapsed};
use itertools::Itertools;

use crate::sheet::split_unit;

const MAX_HEADING_CHARACTERS: usize = 200;
/// The words that are taken as a unit at the end of a heading, without brackets. "hr" is not among them.
const UNIT_WORDS: &str = "km kms kilometer kilometers kilometre kilometres mi mile miles m meter meters metre metres \
    metros yd yds yard yards ft feet h hh hrs hours horas mm min mins minutes minutos minuten s ss sec secs seconds \
    segundos sekunden ms mmss hhmm hhmmss hms mph kmh kph bpm kg lb lbs per км мин 公里 米 分钟 秒 单位秒";
/// Words beside a unit, as in "DistanceInMeters" and "seconds part".
const FILLER_WORDS: [&str; 3] = ["in", "only", "part"];

pub struct Heading {
    /// The words before any brackets.
    pub words: NormalizedName,
    /// The words before the unit, in lower case, with no separators. Empty if the heading is only a unit.
    pub name: String,
    pub unit: Unit,
}

/// A unit's words, such as "min", "per", "km". There are none if no unit is stated.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Unit(Vec<String>);

impl Heading {
    pub fn parse(heading: &str) -> Self {
        let heading = truncate_text(heading, MAX_HEADING_CHARACTERS);
        let (name, unit) = split_unit(&heading);
        let words = NormalizedName::new(name);
        let mut name_words = words.iter_words().collect_vec();
        let mut unit = Unit::parse(unit.unwrap_or_default());
        while let Some(word) =
            name_words.pop_if(|word| is_unit_word(word) || FILLER_WORDS.contains(word))
        {
            if is_unit_word(word) {
                unit.0.insert(0, word.to_owned());
            }
        }
        let name = name_words.concat();
        Self { words, name, unit }
    }

    /// Returns true if the name is one of `names`, which are separated by spaces.
    pub fn is_any(&self, names: &str) -> bool {
        names.split_whitespace().contains(&self.name.as_str())
    }
}

impl Unit {
    pub fn parse(text: &str) -> Self {
        Self(
            NormalizedName::new(text)
                .iter_words()
                .map(str::to_owned)
                .collect(),
        )
    }

    pub fn get_text(&self) -> String {
        self.0.join(" ")
    }

    /// Returns true if it has a word that is no unit.
    pub fn is_unknown(&self) -> bool {
        !self
            .0
            .iter()
            .all(|word| is_unit_word(word) || FILLER_WORDS.contains(&word.as_str()))
    }

    /// Returns true for a speed or pace, such as "mph" or "min/km".
    pub fn is_rate(&self) -> bool {
        self.0.len() > 1 || matches!(self.get_text().as_str(), "mph" | "kmh" | "kph")
    }

    /// Returns the length in "km", "min/km" or "mph".
    pub fn get_length(&self) -> Option<Distance> {
        self.0.iter().rev().find_map(|word| {
            Distance::parse_unit(match word.as_str() {
                "kmh" | "kph" | "км" | "公里" => "km",
                "mph" => "mi",
                "metros" | "м" | "米" => "m",
                word => word,
            })
        })
    }

    /// Returns the first time unit: the hour for "h:mm", and the minute for "mm:ss".
    ///
    /// "h:mm:ss" has none, since a cell with two parts may omit either end.
    pub fn get_duration(&self) -> Option<Elapsed> {
        if self.0.len() > 2 {
            return None;
        }
        match self.0.first()?.as_str() {
            "ms" | "milliseconds" => Some(Elapsed::from_seconds(0.001)),
            "hh" | "hhmm" | "horas" => Elapsed::parse_unit("h"),
            "mm" | "mmss" | "minutos" | "minuten" | "мин" | "分钟" => {
                Elapsed::parse_unit("min")
            }
            "segundos" | "sekunden" | "秒" | "单位秒" => Elapsed::parse_unit("s"),
            word => Elapsed::parse_unit(word),
        }
    }
}

fn is_unit_word(word: &str) -> bool {
    UNIT_WORDS.split_whitespace().contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unit_is_split_from_name_in_any_spelling() {
        let cases = [
            ("Distance (km)", "distance", "km"),
            ("DistanceInMeters", "distance", "meters"),
            ("time_mmss", "time", "mmss"),
            ("pace_min_per_mi", "pace", "min per mi"),
            ("Miles", "", "miles"),
            ("Avg HR", "avghr", ""),
        ];
        for (text, name, unit) in cases {
            let heading = Heading::parse(text);
            assert_eq!(
                (heading.name.as_str(), heading.unit.get_text().as_str()),
                (name, unit)
            );
        }
    }
}
