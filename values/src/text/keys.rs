//! Compares names regardless of case, accents, separators and typos.

use itertools::Itertools;

use super::format::truncate_text;
use crate::typo::count_suggestion_edits;

/// Bounds the cost of the edit distance, which is quadratic.
const MAX_COMPARED_CHARS: usize = 80;

/// Lower-case ASCII, for comparing: "Tromsø" is "tromso".
pub fn fold_to_ascii(text: &str) -> String {
    let mut folded = deunicode::deunicode(text);
    folded.make_ascii_lowercase();
    folded
}

/// "Start Time", "start-time" and "START_TIME" are all "start_time".
pub fn normalize_key(name: &str) -> String {
    fold_to_ascii(name)
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .join("_")
}

/// Returns the known name nearest to `typed`, if one is near enough to suggest.
pub fn find_nearest_name<'a>(
    typed: &str,
    known_names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = normalize_key(&truncate_text(typed, MAX_COMPARED_CHARS));
    let mut candidates = Vec::new();
    for name in known_names {
        if let Some(edit_count) = count_suggestion_edits(&typed, &normalize_key(name)) {
            candidates.push((edit_count, name));
        }
    }
    let (_, name) = candidates.into_iter().min()?;
    Some(name)
}

/// Returns "did you mean …?", or else the list of known names.
pub fn suggest_name<'a>(
    typed: &str,
    known_names: impl IntoIterator<Item = &'a str> + Clone,
) -> String {
    match find_nearest_name(typed, known_names.clone()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known_names.into_iter().join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ignore_case_and_separators() {
        for name in ["Start Time", " start-time", "START_TIME"] {
            assert_eq!(normalize_key(name), "start_time");
        }
    }

    #[test]
    fn typo_gets_a_suggestion_and_other_names_get_the_list() {
        let known_names = ["name", "timezone"];
        assert_eq!(
            suggest_name("timzone", known_names),
            "did you mean `timezone`?"
        );
        assert_eq!(
            suggest_name("colour", known_names),
            "use one of: name, timezone"
        );
    }
}
