//! Splits text into words, in the same way for a book and for a query.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::number_terms::is_number;

/// Anything longer is a URL or damaged text.
const MAX_WORD_BYTES: usize = 64;

/// What separates a word from the previous one. Of several characters, the greatest variant applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// As between the letters and digits of "800m".
    Empty,
    Apostrophe,
    Hyphen,
    Space,
    Punctuation,
}

/// Visits each word, in lower case and without accents.
///
/// Letters and digits are split, so "VO2max" and "VO₂ max" give the same three words. Numbers have one spelling:
/// "1,000" is "1000", "07" is "7", and "10k" is "10" and "km".
pub fn for_each_word(text: &str, visit: impl FnMut(&str, Gap)) {
    let mut splitter = Splitter {
        word: String::with_capacity(MAX_WORD_BYTES),
        class: CharClass::Letter,
        gap: Gap::Punctuation,
        follows_number: false,
        visit,
    };
    for (index, character) in text.char_indices() {
        match character {
            'a'..='z' | 'A'..='Z' => {
                splitter.push(character.to_ascii_lowercase(), CharClass::Letter)
            }
            '0'..='9' => splitter.push(character, CharClass::Digit),
            '×' => splitter.push('x', CharClass::Letter),
            '.' | ',' | '*' if is_number(&splitter.word) => {
                splitter.push_after_digit(character, &text[index + 1..])
            }
            '-' | '\u{2010}' | '\u{2011}' => splitter.push_gap(Gap::Hyphen),
            '\'' | '’' => splitter.push_gap(Gap::Apostrophe),
            _ if character.is_whitespace() => splitter.push_gap(Gap::Space),
            _ if character.is_ascii() => splitter.push_gap(Gap::Punctuation),
            _ => {
                for lower_case in character.to_lowercase() {
                    splitter.push_non_ascii(lower_case);
                }
            }
        }
    }
    splitter.end_word();
}

#[derive(Clone, Copy, PartialEq)]
enum CharClass {
    Letter,
    Digit,
    /// Chinese and Japanese have no spaces, so each character is a word.
    Ideograph,
}

struct Splitter<F> {
    word: String,
    class: CharClass,
    /// The gap before `word`.
    gap: Gap,
    follows_number: bool,
    visit: F,
}

impl<F: FnMut(&str, Gap)> Splitter<F> {
    fn push(&mut self, character: char, class: CharClass) {
        if class != self.class || class == CharClass::Ideograph {
            self.end_word();
            self.class = class;
        }
        self.word.push(character);
    }

    fn push_gap(&mut self, gap: Gap) {
        self.end_word();
        self.gap = self.gap.max(gap);
    }

    /// Handles a decimal point, a thousands separator or a multiplication sign.
    fn push_after_digit(&mut self, mark: char, rest: &str) {
        let digit_count = rest.bytes().take_while(u8::is_ascii_digit).count();
        match (mark, digit_count) {
            ('.', 1..) => self.word.push('.'),
            (',', 3) => {}
            ('*', 1..) => self.push('x', CharClass::Letter),
            _ => self.push_gap(Gap::Punctuation),
        }
    }

    fn push_non_ascii(&mut self, character: char) {
        match character {
            'ς' => self.push('σ', CharClass::Letter),
            // Russian stemming depends on this letter's breve.
            'й' => self.push(character, CharClass::Letter),
            '\u{3040}'..='\u{9fff}' if character.is_alphabetic() => {
                self.push(character, CharClass::Ideograph)
            }
            'ß'..='\u{24f}' if character.is_alphabetic() => {
                for letter in deunicode::deunicode_char(character)
                    .unwrap_or_default()
                    .chars()
                {
                    self.push(letter.to_ascii_lowercase(), CharClass::Letter);
                }
            }
            _ if character.is_alphanumeric() || is_combining_mark(character) => {
                decompose_compatible(character, |part| self.push_decomposed(part));
            }
            _ => self.push_gap(Gap::Punctuation),
        }
    }

    fn push_decomposed(&mut self, part: char) {
        let is_accent = ('\u{300}'..='\u{36f}').contains(&part);
        if is_accent {
            return;
        }
        if part.is_numeric() {
            self.push(part, CharClass::Digit);
        } else if part.is_alphabetic() || is_combining_mark(part) {
            self.push(part.to_ascii_lowercase(), CharClass::Letter);
        } else {
            self.push_gap(Gap::Punctuation);
        }
    }

    fn end_word(&mut self) {
        if self.word.is_empty() {
            return;
        }
        let mut word = self.word.as_str();
        if is_number(word) {
            word = trim_zeros(word);
        } else if word == "k" && self.follows_number && self.gap != Gap::Punctuation {
            word = "km";
        }
        if word.len() <= MAX_WORD_BYTES {
            (self.visit)(word, self.gap);
        }
        self.follows_number = is_number(word);
        self.gap = Gap::Empty;
        self.word.clear();
    }
}

fn trim_zeros(mut number: &str) -> &str {
    while let Some(rest) = number.strip_prefix('0')
        && is_number(rest)
    {
        number = rest;
    }
    number.strip_suffix(".0").unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join_words(text: &str) -> String {
        let mut words = Vec::new();
        for_each_word(text, |word, _| words.push(word.to_owned()));
        words.join(" ")
    }

    #[test]
    fn spellings_of_one_expression_give_the_same_words() {
        assert_eq!(
            ["VO2max", "VO₂ max", "V\u{307}O2-Max"].map(join_words),
            ["vo 2 max"; 3]
        );
        assert_eq!(
            ["4 × 1,200 m", "4x1200m", "4*1200m"].map(join_words),
            ["4 x 1200 m"; 3]
        );
        assert_eq!(["15k", "15-K", "15.0 km"].map(join_words), ["15 km"; 3]);
        assert_eq!(
            join_words("Tromsø, CAFÉ; Straße ﬁtness"),
            "tromso cafe strasse fitness"
        );
    }

    #[test]
    fn decimals_stay_whole_and_lists_stay_apart() {
        assert_eq!(
            join_words("Week 03: 13.1, 0.5 or 5,10."),
            "week 3 13.1 0.5 or 5 10"
        );
    }

    #[test]
    fn other_scripts_keep_their_letters() {
        assert_eq!(join_words("Лёгкий бег 马拉松"), "легкий бег 马 拉 松");
    }

    #[test]
    fn each_word_has_the_gap_before_it() {
        let mut gaps = Vec::new();
        for_each_word("I'm pre-race, 5k out", |_, gap| gaps.push(gap));
        use Gap::*;
        assert_eq!(
            gaps,
            [
                Punctuation,
                Apostrophe,
                Space,
                Hyphen,
                Punctuation,
                Empty,
                Space
            ]
        );
    }
}
