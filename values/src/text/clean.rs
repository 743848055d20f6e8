//! Removes the characters that could hide text from a reader or control a terminal.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// The only emoji that are spelled with tag characters: the flags of England, Scotland and Wales.
const TAGGED_FLAGS: [&str; 3] = [
    "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

#[derive(Clone, Copy, PartialEq)]
enum CharacterClass {
    Visible,
    /// Selects a glyph for the character before it, such as the emoji form of "♀".
    VariationSelector,
    /// Joins or separates two characters, in emoji and in Persian or Indic words.
    Joiner,
    /// Places punctuation in right-to-left text. Unlike an override, it cannot reorder letters.
    DirectionalMark,
    Hidden,
}

/// Returns `text` in NFC, without control and invisible characters. Line feeds and tabs stay, and so
/// do the invisible characters that emoji and non-Latin scripts need, one at a time.
pub fn clean_text(text: &str) -> String {
    if text.is_ascii() {
        return text.replace(is_hidden_control, "");
    }
    let has_caseless_script = text.chars().any(is_caseless_letter);
    let mut cleaned = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        if let Some(flag) = find_tagged_flag(rest) {
            cleaned.push_str(flag);
            rest = &rest[flag.len()..];
            continue;
        }
        if should_keep(character, cleaned.chars().next_back(), has_caseless_script) {
            cleaned.push(character);
        }
        rest = &rest[character.len_utf8()..];
    }
    cleaned.nfc().collect()
}

/// [`clean_text`], on one line with single spaces.
pub fn clean_line(text: &str) -> String {
    clean_text(text).split_whitespace().join(" ")
}

/// Returns true if `bytes` has a control character that JSON must escape, other than a line feed.
// Inlined into a crate that is optimised for size, the loop would not be vectorised.
#[inline(never)]
pub fn has_control_bytes(bytes: &[u8]) -> bool {
    let mask_line_feed = |&byte: &u8| if byte == b'\n' { u8::MAX } else { byte };
    bytes.iter().map(mask_line_feed).fold(u8::MAX, u8::min) < b' '
}

fn find_tagged_flag(text: &str) -> Option<&'static str> {
    TAGGED_FLAGS.into_iter().find(|flag| text.starts_with(flag))
}

fn should_keep(character: char, previous: Option<char>, has_caseless_script: bool) -> bool {
    let previous = previous.unwrap_or(' ');
    match classify_character(character) {
        CharacterClass::Visible => true,
        CharacterClass::Hidden => false,
        CharacterClass::VariationSelector => {
            let is_keycap = matches!(previous, '0'..='9' | '#' | '*');
            is_keycap || (!previous.is_ascii() && is_visible(previous))
        }
        CharacterClass::Joiner => {
            !previous.is_ascii() && classify_character(previous) != CharacterClass::Joiner
        }
        CharacterClass::DirectionalMark => has_caseless_script && is_visible(previous),
    }
}

fn classify_character(character: char) -> CharacterClass {
    match character {
        _ if is_hidden_control(character) => CharacterClass::Hidden,
        '\0'..='\u{7f}' => CharacterClass::Visible,
        '\u{200c}' | '\u{200d}' | '\u{34f}' => CharacterClass::Joiner,
        '\u{200e}' | '\u{200f}' | '\u{61c}' => CharacterClass::DirectionalMark,
        '\u{fe00}'..='\u{fe0f}' | '\u{180b}'..='\u{180f}' | '\u{e0100}'..='\u{e01ef}' => {
            CharacterClass::VariationSelector
        }
        // Hangul and Khmer fillers are blank, although their categories are letter and mark.
        '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' | '\u{17b4}' | '\u{17b5}' => {
            CharacterClass::Hidden
        }
        _ => match character.general_category() {
            GeneralCategory::Format | GeneralCategory::Unassigned => CharacterClass::Hidden,
            _ => CharacterClass::Visible,
        },
    }
}

fn is_visible(character: char) -> bool {
    classify_character(character) == CharacterClass::Visible
}

fn is_hidden_control(character: char) -> bool {
    character.is_control() && character != '\n' && character != '\t'
}

/// True for every letter of Hebrew, Arabic and Persian, and for no Latin one.
fn is_caseless_letter(character: char) -> bool {
    character > '\u{ff}' && character.general_category() == GeneralCategory::OtherLetter
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_removed_and_line_feeds_stay() {
        let text = "a\u{200b}b\u{1b}[2J\u{e0041}\r\ne\u{301}\u{202e}\u{3164}";
        assert_eq!(clean_text(text), "ab[2J\né");
        assert_eq!(clean_line(" two\n\u{a0}words "), "two words");
    }

    #[test]
    fn emoji_and_right_to_left_text_are_unchanged() {
        for text in [
            "🏃\u{200d}♀\u{fe0f} easy",
            "🏳\u{fe0f}\u{200d}🌈 run",
            "1\u{fe0f}\u{20e3}",
            TAGGED_FLAGS[1],
            "می\u{200c}دوم",
            "ריצה (5K)\u{200f}",
        ] {
            assert_eq!(clean_text(text), text);
        }
    }

    #[test]
    fn invisible_characters_cannot_encode_a_message() {
        assert_eq!(clean_text("ru\u{200d}n\u{fe0f}\u{200f}"), "run");
        assert_eq!(clean_text("🏃\u{fe0f}\u{fe01}\u{e0150}"), "🏃\u{fe0f}");
        assert_eq!(clean_text("é\u{200d}\u{200c}\u{200d}"), "é\u{200d}");
        assert_eq!(clean_text("🏴\u{e0068}\u{e0069}\u{e007f}"), "🏴");
        let alternating = format!("א{}", "\u{200f}\u{200d}".repeat(50));
        assert_eq!(clean_text(&alternating), "א\u{200f}\u{200d}");
    }
}
