//! Which differences between two words count as a typo: for a correction, and for a suggestion.
//!
//! An edit inserts, deletes or substitutes one letter, or transposes two adjacent letters.

use itertools::Itertools;

pub const MAX_EDIT_COUNT: usize = 2;

/// A shorter word is one edit from too many other words.
const MIN_LETTERS_FOR_ONE_EDIT: usize = 4;
/// A shorter word is corrected only for an omitted letter or a transposition.
const MIN_LETTERS_FOR_WRONG_LETTER: usize = 5;
const MIN_LETTERS_FOR_WRONG_INITIAL: usize = 7;
const MIN_LETTERS_FOR_TWO_EDITS: usize = 9;
const EXACT_PREFIX_LENGTH_FOR_TWO_EDITS: usize = 3;
const CHARACTERS_PER_SUGGESTION_EDIT: usize = 3;

/// Returns the leading characters of `typed` that a correction with `edit_count` edits must keep.
/// Returns `None` if `typed` is too short for that many edits.
pub fn get_exact_prefix(typed: &str, edit_count: usize) -> Option<&str> {
    let letter_count = count_letters(typed);
    let prefix_length = match edit_count {
        1 if letter_count >= MIN_LETTERS_FOR_WRONG_INITIAL => 0,
        1 if letter_count >= MIN_LETTERS_FOR_ONE_EDIT => 1,
        2 if letter_count >= MIN_LETTERS_FOR_TWO_EDITS => EXACT_PREFIX_LENGTH_FOR_TWO_EDITS,
        _ => return None,
    };
    let (prefix_end, _) = typed.char_indices().nth(prefix_length)?;
    Some(&typed[..prefix_end])
}

/// Returns the number of edits, if `typed` is a plausible typo of `word`. Both must be lower case.
pub fn count_typo_edits(typed: &str, word: &str) -> Option<usize> {
    let edit_count = strsim::osa_distance(typed, word);
    if !word.starts_with(get_exact_prefix(typed, edit_count)?) {
        return None;
    }
    // 5K is not a typo of 8K.
    if !iter_digits(typed).eq(iter_digits(word)) {
        return None;
    }
    let letter_count = count_letters(typed);
    if letter_count < MIN_LETTERS_FOR_WRONG_LETTER {
        let is_omission = count_letters(word) > letter_count;
        let is_transposition = typed.chars().sorted().eq(word.chars().sorted());
        if !is_omission && !is_transposition {
            return None;
        }
    }
    Some(edit_count)
}

/// Returns the number of edits, if `typed` is near enough to `name` for "did you mean …?".
///
/// The limit is wider than that of [`count_typo_edits`], since the user confirms a suggestion.
pub fn count_suggestion_edits(typed: &str, name: &str) -> Option<usize> {
    let max_edit_count = (name.len() / CHARACTERS_PER_SUGGESTION_EDIT).max(1);
    let edit_count = strsim::osa_distance(typed, name);
    (edit_count <= max_edit_count).then_some(edit_count)
}

fn count_letters(word: &str) -> usize {
    word.chars().count() - iter_digits(word).count()
}

fn iter_digits(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(char::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_edit_is_a_typo() {
        for typed in ["tper", "tpaer", "tapper", "tuper"] {
            assert_eq!(count_typo_edits(typed, "taper"), Some(1), "{typed}");
        }
        assert_eq!(count_typo_edits("narathon", "marathon"), Some(1));
        assert_eq!(count_typo_edits("triatholen", "triathlon"), Some(2));
    }

    #[test]
    fn short_word_is_suggested_but_not_corrected() {
        assert_eq!(count_suggestion_edits("rac", "race"), Some(1));
        assert_eq!(count_suggestion_edits("ra", "race"), None);
        assert_eq!(count_typo_edits("rac", "race"), None);
    }

    #[test]
    fn short_words_initials_and_digits_are_not_corrected() {
        for (typed, word) in [
            ("rnu", "run"),
            ("goat", "goal"),
            ("paper", "taper"),
            ("tupor", "taper"),
            ("10miler", "15miler"),
            ("taper", "taper"),
        ] {
            assert_eq!(count_typo_edits(typed, word), None, "{typed}");
        }
    }
}
