//! Rejoins the drop caps and ligatures that converters separate from their words.

use regex::regex;

use super::word_counts::{WordCounts, get_leading_letters, get_trailing_letters};
use crate::books::line::{Line, find_text_lines};

const LIGATURES: [&str; 5] = ["fi", "fl", "ff", "ffi", "ffl"];

/// A lone capital above a line that starts in lower case is that line's first letter.
pub fn join_drop_caps(lines: &mut [Line]) {
    let mut counts = None;
    for &[index, next_index] in find_text_lines(lines).array_windows() {
        let (letter, next) = (&lines[index].text, &lines[next_index]);
        let is_capital = letter.starts_with(char::is_uppercase) && letter.chars().nth(1).is_none();
        if !is_capital || !next.is_prose() || !next.starts_in_lower_case() {
            continue;
        }
        // "A" and "I" may be whole words. Then the next word is one too, and so occurs elsewhere.
        let counts = counts.get_or_insert_with(|| WordCounts::new(lines));
        let tail = get_leading_letters(&next.text);
        let is_word = matches!(letter.as_str(), "A" | "I")
            && counts.get_count(&[tail]) > 1 + counts.get_count(&[letter, tail]);
        lines[next_index].text =
            [letter.as_str(), if is_word { " " } else { "" }, &next.text].concat();
        lines[index] = Line::BLANK;
    }
}

/// Rejoins "fi tness" and "e ff ort" in English text.
pub fn join_ligatures(lines: &mut [Line]) {
    if !lines.iter().any(has_loose_ligature) {
        return;
    }
    let counts = WordCounts::new(lines);
    for line in lines {
        if has_loose_ligature(line) {
            line.text = join_line_ligatures(&line.text, &counts);
        }
    }
}

fn has_loose_ligature(line: &Line) -> bool {
    regex!(r"(?-u:\b)(ff?[il]|ff)(?-u:\b)").is_match(&line.text)
}

fn join_line_ligatures(text: &str, counts: &WordCounts) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut words = text.split(' ').peekable();
    while let Some(word) = words.next() {
        let ligature = get_trailing_letters(word);
        let tail = get_leading_letters(words.peek().copied().unwrap_or_default());
        joined.push_str(word);
        if !LIGATURES.contains(&ligature) || !tail.starts_with(char::is_lowercase) || tail == "oz" {
            joined.push(' ');
            continue;
        }
        let before = &joined[..joined.len() - ligature.len()];
        let head = get_trailing_letters(before.strip_suffix(' ').unwrap_or_default()).to_owned();
        if continues_word(&head, ligature, tail, counts) {
            joined.remove(before.len() - 1);
        }
        if ends_word(&head, ligature, tail) {
            joined.push(' ');
        }
    }
    joined.trim_end_matches(' ').to_owned()
}

/// Returns true if `head` is the start of the ligature's word, rather than the previous word.
fn continues_word(head: &str, ligature: &str, tail: &str, counts: &WordCounts) -> bool {
    if head.is_empty() {
        return false;
    }
    // No word starts with "ff".
    if ligature.starts_with("ff") || counts.get_count(&[head, ligature, tail]) > 0 {
        return true;
    }
    let word_start = regex!(r"^([a-z]{2,}i|bene|brie|con|de|myo|pro|re|super|un)f[il]$");
    let after_in = regex!(r"^(fl(am|at|ex|ict|uen)|fi(lt|nit))");
    let start = [head, ligature].concat().to_lowercase();
    word_start.is_match(&start)
        || (head.eq_ignore_ascii_case("in") && after_in.is_match(&[ligature, tail].concat()))
}

fn ends_word(head: &str, ligature: &str, tail: &str) -> bool {
    let is_suffix = regex!(r"^(ers?|ered|ering|ed|ee|en|ness|sets?)$").is_match(tail);
    ligature == "ff" && !is_suffix && regex!(r"(?i)(o|sti|sta|stu|cli|cu)$").is_match(head)
}
