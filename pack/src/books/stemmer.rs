//! Reduces the forms of a word to one index term.

use tantivy::tokenizer::{self, RawTokenizer, TokenFilter, TokenStream, Tokenizer};

use super::stop_words::is_english_stop_word;

/// One of the languages that tantivy can stem.
pub use tokenizer::Language;

/// "Rise" and "advise" are not British spellings.
const MIN_BRITISH_ROOT_BYTES: usize = 5;

pub struct Stemmer {
    language: Language,
    tokenizer: <tokenizer::Stemmer as TokenFilter>::Tokenizer<RawTokenizer>,
    /// Reused between calls.
    stem: String,
}

impl Stemmer {
    pub fn new(language: Language) -> Self {
        Self {
            language,
            tokenizer: tokenizer::Stemmer::new(language).transform(RawTokenizer::default()),
            stem: String::new(),
        }
    }

    /// Returns the index term for a lower-case `word`.
    pub fn stem_word<'a>(&'a mut self, word: &'a str) -> &'a str {
        // These are half of all words, and match only in a quoted phrase.
        if self.language == Language::English && is_english_stop_word(word) {
            return word;
        }
        let american_spelling;
        let mut word = word;
        if self.language == Language::English {
            american_spelling = respell_with_z(word);
            word = get_base_form(american_spelling.as_deref().unwrap_or(word));
        }
        self.stem.clear();
        match self.tokenizer.token_stream(word).next() {
            Some(token) if !token.text.is_empty() => self.stem.push_str(&token.text),
            _ => self.stem.push_str(word),
        }
        &self.stem
    }
}

/// The English stemmer handles "periodization" but not "periodisation".
fn respell_with_z(word: &str) -> Option<String> {
    for ending in ["ise", "ised", "ises", "ising", "isation", "isations"] {
        if let Some(root) = word.strip_suffix(ending)
            && root.len() >= MIN_BRITISH_ROOT_BYTES
        {
            return Some([root, "iz", &ending[2..]].concat());
        }
    }
    None
}

/// Maps the English forms that suffix stripping misses. "Sat" and "sun" are words too, so the thesaurus has those.
fn get_base_form(word: &str) -> &str {
    match word {
        "calves" => "calf",
        "halves" => "half",
        "feet" => "foot",
        "teeth" => "tooth",
        "men" => "man",
        "women" => "woman",
        "children" => "child",
        "stimuli" => "stimulus",
        "menisci" => "meniscus",
        "vertebrae" => "vertebra",
        "ran" => "run",
        "swam" | "swum" => "swim",
        "rode" | "ridden" => "ride",
        "ate" | "eaten" => "eat",
        "drank" | "drunk" => "drink",
        "slept" => "sleep",
        "felt" => "feel",
        "built" => "build",
        "torn" | "tore" => "tear",
        "worn" | "wore" => "wear",
        "mon" => "monday",
        "tue" | "tues" => "tuesday",
        "wed" | "weds" => "wednesday",
        "thu" | "thur" | "thurs" => "thursday",
        "fri" => "friday",
        "wk" | "wks" => "week",
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_one_word_share_a_stem() {
        let mut stemmer = Stemmer::new(Language::English);
        for (form, base) in [
            ("tapering", "taper"),
            ("periodisation", "periodization"),
            ("calves", "calf"),
            ("swam", "swimming"),
            ("thurs", "thursdays"),
        ] {
            let expected = stemmer.stem_word(base).to_owned();
            assert_eq!(stemmer.stem_word(form), expected);
        }
    }

    #[test]
    fn english_forms_do_not_apply_to_other_languages() {
        assert_eq!(Stemmer::new(Language::French).stem_word("mon"), "mon");
    }
}
