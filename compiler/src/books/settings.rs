//! The manifest's `[books]` section.

use std::collections::BTreeMap;

use dropbag_pack::books::stemmer::Language;
use dropbag_pack::books::words::for_each_word;
use dropbag_values::ParseError;
use dropbag_values::text::{normalize_key, suggest_name};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::shorthand::list_built_in_shorthand;
use crate::build::Build;
use crate::seed::SeedFile;

/// Each language, its English name and its ISO 639-1 code.
#[rustfmt::skip]
const LANGUAGES: [(Language, &str, &str); 18] = {
    use Language::*;
    [
        (Arabic, "arabic", "ar"), (Danish, "danish", "da"), (Dutch, "dutch", "nl"), (English, "english", "en"),
        (Finnish, "finnish", "fi"), (French, "french", "fr"), (German, "german", "de"), (Greek, "greek", "el"),
        (Hungarian, "hungarian", "hu"), (Italian, "italian", "it"), (Norwegian, "norwegian", "no"),
        (Portuguese, "portuguese", "pt"), (Romanian, "romanian", "ro"), (Russian, "russian", "ru"),
        (Spanish, "spanish", "es"), (Swedish, "swedish", "sv"), (Tamil, "tamil", "ta"), (Turkish, "turkish", "tr"),
    ]
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct RawSettings {
    /// The language of the books. The default is "english".
    #[schemars(with = "Option<serde_json::Value>")]
    language: Option<Spanned<Value>>,
    /// The language of each book that differs.
    #[schemars(with = "serde_json::Value")]
    languages: BTreeMap<String, Spanned<Value>>,
    /// Abbreviations and their meanings. A search for either finds both.
    #[schemars(with = "serde_json::Value")]
    shorthand: BTreeMap<String, Spanned<Value>>,
}

pub struct Settings {
    default_language: Language,
    /// By file name.
    languages: BTreeMap<String, Language>,
    /// Groups of forms that mean the same.
    pub shorthand: Vec<Vec<String>>,
}

impl Settings {
    pub fn take(build: &mut Build, files: &[SeedFile]) -> Self {
        let raw: RawSettings = build.take_settings("books").unwrap_or_default();
        let mut settings = Self {
            default_language: Language::English,
            languages: BTreeMap::new(),
            shorthand: list_built_in_shorthand(),
        };
        if let Some(value) = &raw.language
            && let Some(language) =
                build
                    .manifest
                    .parse_value(value, &mut build.diagnostics, parse_language)
        {
            settings.default_language = language;
        }
        for (book_name, value) in &raw.languages {
            settings.set_book_language(build, files, book_name, value);
        }
        for (abbreviation, meanings) in &raw.shorthand {
            match parse_shorthand(abbreviation, meanings.get_ref()) {
                Ok(forms) => settings.shorthand.push(forms),
                Err(error) => build
                    .diagnostics
                    .push(build.manifest.build_error(meanings.span(), error)),
            }
        }
        settings
    }

    pub fn get_language(&self, file: &SeedFile) -> Language {
        self.languages
            .get(&file.name)
            .copied()
            .unwrap_or(self.default_language)
    }

    fn set_book_language(
        &mut self,
        build: &mut Build,
        files: &[SeedFile],
        book_name: &str,
        value: &Spanned<Value>,
    ) {
        let suffix = format!("/{book_name}");
        let mut named_files = files.to_vec();
        named_files.retain(|file| file.stem() == book_name || file.name.ends_with(&suffix));
        if named_files.is_empty() {
            let hint = suggest_name(book_name, files.iter().map(SeedFile::stem));
            let error = ParseError::invalid_value(book_name, "in books/", hint);
            build
                .diagnostics
                .push(build.manifest.build_error(value.span(), error));
        } else if let Some(language) =
            build
                .manifest
                .parse_value(value, &mut build.diagnostics, parse_language)
        {
            for file in named_files {
                self.languages.insert(file.name, language);
            }
        }
    }
}

/// Accepts a name or a code, with or without a region.
fn parse_language(text: &str) -> Result<Language, ParseError> {
    let key = normalize_key(text);
    let key = key.split('_').next().unwrap_or_default();
    for (language, name, code) in LANGUAGES {
        if key == name || key == code {
            return Ok(language);
        }
    }
    let hint = suggest_name(text, LANGUAGES.map(|(_, name, _)| name));
    Err(ParseError::invalid_value(
        text,
        "a language that can be stemmed",
        hint,
    ))
}

/// `meanings` is one string or an array of them.
fn parse_shorthand(abbreviation: &str, meanings: &Value) -> Result<Vec<String>, ParseError> {
    let meanings = meanings
        .as_array()
        .map_or(std::slice::from_ref(meanings), Vec::as_slice);
    let mut forms = vec![abbreviation.to_owned()];
    for meaning in meanings {
        forms.push(meaning.as_str().unwrap_or_default().to_owned());
    }
    if !forms.iter().map(String::as_str).all(has_words) {
        let hint = r#"write `GMP = "goal marathon pace"`, or a list of meanings in [brackets]"#;
        return Err(ParseError::invalid_value(
            abbreviation,
            "given a meaning",
            hint,
        ));
    }
    Ok(forms)
}

fn has_words(text: &str) -> bool {
    let mut word_count = 0;
    for_each_word(text, |_, _| word_count += 1);
    word_count > 0
}
