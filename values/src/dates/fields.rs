//! Splits the text of a date into its weekday, month name and numbers.

use chrono::Weekday;

use super::names::{parse_international_month, parse_international_weekday};

/// No spelling of a date is longer.
const MAX_DATE_BYTES: usize = 80;
const SEPARATORS: &str = "-/.,–()'’°º年月日년월일";
const ORDINAL_SUFFIXES: [&str; 6] = ["st", "nd", "rd", "th", "er", "e"];
const FILLER_WORDS: [&str; 9] = ["of", "the", "de", "del", "den", "le", "feira", "г", "r"];

/// Which comes first in a date like 06/07/2027.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub value: u32,
    pub digit_count: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct MonthDay {
    pub month: u32,
    pub day: u32,
}

pub(super) struct DateFields {
    pub weekday: Option<Weekday>,
    /// Present only if the month is written as a name.
    pub month: Option<u32>,
    pub numbers: Vec<Number>,
}

impl DateFields {
    /// Returns `None` if `text` has a word that belongs in no date.
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_DATE_BYTES {
            return None;
        }
        let mut numbers = Vec::new();
        let mut names = Vec::new();
        for word in text.to_lowercase().split(is_separator) {
            split_word(word, &mut numbers, &mut names)?;
        }
        let (weekday, month) = match &names[..] {
            [] => (None, None),
            // "mar" is March, or Tuesday in French and Spanish; three numbers leave no month to name.
            [name] => match parse_international_month(name) {
                Some(month) if numbers.len() < 3 => (None, Some(month)),
                _ => (Some(parse_international_weekday(name)?), None),
            },
            [first, second] => {
                let (weekday, month) = parse_names(first, second).or(parse_names(second, first))?;
                (Some(weekday), Some(month))
            }
            _ => return None,
        };
        Some(Self {
            weekday,
            month,
            numbers,
        })
    }
}

/// Returns each meaning of two numbers like 06/07 that `order` allows, day first.
pub(super) fn list_month_days(
    first: Number,
    second: Number,
    order: Option<DateOrder>,
) -> Vec<MonthDay> {
    let day_first = MonthDay {
        month: second.value,
        day: first.value,
    };
    let month_first = MonthDay {
        month: first.value,
        day: second.value,
    };
    match order {
        Some(DateOrder::DayFirst) => vec![day_first],
        Some(DateOrder::MonthFirst) => vec![month_first],
        None if day_first == month_first => vec![day_first],
        None => vec![day_first, month_first],
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || SEPARATORS.contains(character)
}

/// Splits a word like "30th" or "30may2027" where digits meet letters.
fn split_word(word: &str, numbers: &mut Vec<Number>, names: &mut Vec<String>) -> Option<()> {
    let mut rest = word;
    while !rest.is_empty() {
        let digit_count = rest.bytes().take_while(u8::is_ascii_digit).count();
        let (digits, tail) = rest.split_at(digit_count);
        let name_length = tail.find(char::is_numeric).unwrap_or(tail.len());
        let (name, tail) = tail.split_at(name_length);
        if digits.is_empty() && name.is_empty() {
            return None;
        }
        if digit_count > 0 {
            numbers.push(Number {
                value: digits.parse().ok()?,
                digit_count,
            });
        }
        let is_suffix = digit_count > 0 && ORDINAL_SUFFIXES.contains(&name);
        if !name.is_empty() && !is_suffix && !FILLER_WORDS.contains(&name) {
            names.push(name.to_owned());
        }
        rest = tail;
    }
    Some(())
}

fn parse_names(weekday: &str, month: &str) -> Option<(Weekday, u32)> {
    parse_international_weekday(weekday).zip(parse_international_month(month))
}
