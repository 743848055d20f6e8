//! Matches words and stems in a name, in any language, letter case or spacing.

use unicode_normalization::UnicodeNormalization;

use crate::text;

/// A name in lower case, with no accents on Latin letters and `_` around each word: "VéloVirtuel"
/// is "_velo_virtuel_". Other scripts are kept, because their transliterations collide.
///
/// Each method takes a list of alternatives that is separated by spaces.
#[derive(Debug, Clone)]
pub struct NormalizedName(String);

impl NormalizedName {
    pub fn new(name: &str) -> Self {
        let mut normalized = String::from('_');
        let mut follows_lowercase = false;
        for character in name.nfkc() {
            let is_camel_case_boundary = follows_lowercase && character.is_uppercase();
            let is_boundary = is_camel_case_boundary || !character.is_alphanumeric();
            if is_boundary && !normalized.ends_with('_') {
                normalized.push('_');
            }
            match character {
                _ if !character.is_alphanumeric() => {}
                '\u{80}'..='\u{24f}' => {
                    normalized.push_str(&text::fold_to_ascii(&character.to_string()))
                }
                _ => normalized.extend(character.to_lowercase()),
            }
            follows_lowercase = character.is_lowercase();
        }
        if !normalized.ends_with('_') {
            normalized.push('_');
        }
        Self(normalized)
    }

    pub fn iter_words(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator('_').skip(1)
    }

    /// Returns true if one of `stems` occurs anywhere. In a stem, `_` matches a word boundary.
    pub fn contains_stem(&self, stems: &str) -> bool {
        stems.split(' ').any(|stem| self.0.contains(stem))
    }

    /// Returns true if one of `phrases`, such as "day_off", occurs as whole words.
    pub fn contains_phrase(&self, phrases: &str) -> bool {
        for phrase in phrases.split(' ') {
            for (index, _) in self.0.match_indices(phrase) {
                if self.0[..index].ends_with('_') && self.0[index + phrase.len()..].starts_with('_')
                {
                    return true;
                }
            }
        }
        false
    }

    /// Returns true if the first words are one of `phrases`.
    pub fn starts_with_phrase(&self, phrases: &str) -> bool {
        let mut remainders = phrases
            .split(' ')
            .filter_map(|phrase| self.0[1..].strip_prefix(phrase));
        remainders.any(|remainder| remainder.starts_with('_'))
    }

    /// Returns true if the whole name is one of `names`.
    pub fn equals_any(&self, names: &str) -> bool {
        let words = self.0.trim_matches('_');
        names.split(' ').any(|name| words == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_is_split_at_punctuation_and_camel_case() {
        let name = NormalizedName::new("VéloVirtuel (Бег)");
        assert_eq!(
            name.iter_words().collect::<Vec<_>>(),
            ["velo", "virtuel", "бег"]
        );
        assert_eq!(NormalizedName::new("--").iter_words().count(), 0);
    }

    #[test]
    fn phrases_match_whole_words_and_stems_match_parts() {
        let name = NormalizedName::new("Day off, restless");
        assert!(name.contains_phrase("sleep day_off"));
        assert!(!name.contains_phrase("rest"));
        assert!(name.contains_stem("_rest"));
        assert!(name.starts_with_phrase("day"));
        assert!(!name.starts_with_phrase("da off"));
        assert!(name.equals_any("day_off_restless"));
    }
}
