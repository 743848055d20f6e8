//! English numbers below 100, written as words.

const CARDINALS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
/// From 1.
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh \
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";

/// Parses "seven", "Twenty" or "twenty-one". Digits are not accepted.
pub fn parse_number_word(text: &str) -> Option<u32> {
    let Some((tens, ones)) = text.split_once(['-', ' ']) else {
        return find_word(CARDINALS, text).or(parse_tens(text));
    };
    match find_word(CARDINALS, ones)? {
        ones @ 1..=9 => Some(parse_tens(tens)? + ones),
        _ => None,
    }
}

/// Parses "third" (up to "twentieth") or "3rd".
pub fn parse_ordinal(text: &str) -> Option<u32> {
    if let Some(index) = find_word(ORDINALS, text) {
        return Some(index + 1);
    }
    let (digits, suffix) = text.split_at_checked(text.len().checked_sub(2)?)?;
    find_word("st nd rd th", suffix)?;
    digits.parse().ok()
}

fn parse_tens(word: &str) -> Option<u32> {
    Some(20 + 10 * find_word(TENS, word)?)
}

/// Returns the index of `word` in a space-separated list.
fn find_word(list: &str, word: &str) -> Option<u32> {
    let index = list
        .split(' ')
        .position(|item| item.eq_ignore_ascii_case(word))?;
    Some(index as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cardinals_are_parsed_from_words() {
        let numbers = ["Seven", "nineteen", "fifty", "twenty-one", "ninety nine"];
        assert_eq!(
            numbers.map(parse_number_word),
            [7, 19, 50, 21, 99].map(Some)
        );
        assert_eq!(
            ["", "7", "one two", "twenty ten"].map(parse_number_word),
            [None; 4]
        );
    }

    #[test]
    fn ordinals_are_parsed_from_words_and_digits() {
        assert_eq!(
            ["third", "Twentieth", "42ND"].map(parse_ordinal),
            [3, 20, 42].map(Some)
        );
        assert_eq!(["3", "north", "é", "5km"].map(parse_ordinal), [None; 4]);
    }
}
