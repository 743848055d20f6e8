//! Numbers that a name spells as words.

use dropbag_values::text::{parse_number_word, parse_ordinal};

pub struct NumberPhrase {
    pub token_count: usize,
    /// The number as one token: "25" or "3rd".
    pub digits: String,
}

/// Parses the number words that `tokens` starts with: "seven", "twenty five" or "third".
pub fn parse_number_phrase(tokens: &[String]) -> Option<NumberPhrase> {
    let first_token = tokens.first()?;
    if !first_token.starts_with(char::is_alphabetic) {
        return None;
    }
    if let Some(ordinal) = parse_ordinal(first_token) {
        return Some(NumberPhrase {
            token_count: 1,
            digits: format_ordinal(ordinal),
        });
    }
    let number = parse_number_word(first_token)?;
    if let Some(second_token) = tokens.get(1)
        && let Some(compound) = parse_number_word(&format!("{first_token} {second_token}"))
    {
        return Some(NumberPhrase {
            token_count: 2,
            digits: compound.to_string(),
        });
    }
    Some(NumberPhrase {
        token_count: 1,
        digits: number.to_string(),
    })
}

/// Returns `tokens` with each number word in digits.
pub fn replace_number_words(tokens: &[String]) -> Vec<String> {
    let mut replaced = Vec::new();
    let mut index = 0;
    while index < tokens.len() {
        if let Some(phrase) = parse_number_phrase(&tokens[index..]) {
            replaced.push(phrase.digits);
            index += phrase.token_count;
        } else {
            replaced.push(tokens[index].clone());
            index += 1;
        }
    }
    replaced
}

fn format_ordinal(number: u32) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}
