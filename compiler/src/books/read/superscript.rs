//! Keeps raised numbers raised, so that a footnote mark does not become part of the number before it.

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Text that has no raised form becomes a separate word.
pub fn format_superscript(text: &str) -> String {
    match text.trim() {
        // The dot over the V of V̇O₂.
        "˙" => String::new(),
        "st" | "nd" | "rd" | "th" => text.to_owned(),
        trimmed if let Some(raised) = trimmed.chars().map(raise_character).collect() => raised,
        _ => format!(" {text}"),
    }
}

fn raise_character(character: char) -> Option<char> {
    match character {
        '-' | '−' | '–' => Some('⁻'),
        ',' => Some(','),
        _ => Some(RAISED_DIGITS[character.to_digit(10)? as usize]),
    }
}
