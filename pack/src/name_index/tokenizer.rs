//! Splits names and queries into tokens, by one rule.

use dropbag_values::text;

const MAX_TOKEN_COUNT: usize = 32;
const MAX_TOKEN_BYTES: usize = 48;

/// Returns lower-case ASCII tokens. An apostrophe ("devils") or a decimal mark ("70.3") does not end one.
pub fn tokenize_name(name: &str) -> Vec<String> {
    let name = text::truncate_text(name, MAX_TOKEN_COUNT * MAX_TOKEN_BYTES);
    let name = text::fold_to_ascii(&name);
    let mut tokens = Vec::new();
    let mut token = String::new();
    let mut characters = name.chars().chain([' ']).peekable();
    while let Some(character) = characters.next() {
        let is_inside_integer = ends_with_digit(&token)
            && !token.contains('.')
            && characters.peek().is_some_and(char::is_ascii_digit);
        match character {
            '\'' | '`' => {}
            '.' | ',' if is_inside_integer => token.push('.'),
            _ if character.is_ascii_alphanumeric() => token.push(character),
            _ if !token.is_empty() => tokens.push(std::mem::take(&mut token)),
            _ => {}
        }
    }
    tokens.truncate(MAX_TOKEN_COUNT);
    for token in &mut tokens {
        token.truncate(MAX_TOKEN_BYTES);
        // "10km" and "10k" are one token.
        if token.strip_suffix("km").is_some_and(ends_with_digit) {
            token.pop();
        }
    }
    tokens
}

fn ends_with_digit(token: &str) -> bool {
    token.ends_with(|character: char| character.is_ascii_digit())
}

/// Returns "koeln" for "Köln", or `None` if `name` has no letter with a standard two-letter spelling.
pub fn spell_with_digraphs(name: &str) -> Option<String> {
    if name.is_ascii() {
        return None;
    }
    let lower_case = name.to_lowercase();
    let spelling = lower_case
        .replace('ä', "ae")
        .replace(['ö', 'ø'], "oe")
        .replace('ü', "ue")
        .replace('å', "aa");
    (spelling != lower_case).then_some(spelling)
}

/// Returns true if adding `token` to a name, or omitting it, does not name something else.
pub fn is_stop_word(token: &str) -> bool {
    match token {
        "the" | "a" | "an" | "of" | "for" | "and" | "at" | "in" | "on" | "to" | "by" => true,
        "annual" | "presented" | "run" | "walk" | "race" => true,
        _ => parse_year(token).is_some(),
    }
}

/// Returns true for a token such as "3rd" or "41st".
pub fn is_ordinal(token: &str) -> bool {
    let suffix = token.trim_start_matches(|character: char| character.is_ascii_digit());
    suffix.len() < token.len() && matches!(suffix, "st" | "nd" | "rd" | "th")
}

pub fn parse_year(token: &str) -> Option<i32> {
    let year = token.parse().ok()?;
    (2000..2100).contains(&year).then_some(year)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_ignore_punctuation_accents_and_case() {
        assert_eq!(
            tokenize_name("Devil’s Lake: Tromsø 70.3 & 21,1km/5K."),
            ["devils", "lake", "tromso", "70.3", "21.1k", "5k"]
        );
    }

    #[test]
    fn only_names_with_umlauts_have_a_digraph_spelling() {
        assert_eq!(spell_with_digraphs("Århus Löp").unwrap(), "aarhus loep");
        assert_eq!(spell_with_digraphs("Créteil"), None);
    }
}
