//! Reads `dropbag.toml`. Each subject takes its own keys, and keys that none takes are reported.

use std::ops::Range;
use std::path::Path;

use dropbag_values::units::Units;
use dropbag_values::{ParseError, text};
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::Diagnostic;
use crate::seed::{MANIFEST_FILE_NAME, SeedFile};

pub struct Manifest {
    /// `None` if the file cannot be read.
    text: Option<String>,
    known_keys: Vec<&'static str>,
}

impl Manifest {
    pub fn read(root: &Path, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut manifest = Self {
            text: None,
            known_keys: Vec::new(),
        };
        match SeedFile::from_path(root, root.join(MANIFEST_FILE_NAME)).read_text() {
            Ok(text) => manifest.text = Some(text),
            Err(error) => {
                let hint = "name a seed folder, or start one with `dropbag init DIR`".to_owned();
                diagnostics.push(Diagnostic { hint, ..error });
            }
        }
        manifest.report_syntax_errors(diagnostics);
        manifest
    }

    fn report_syntax_errors(&self, diagnostics: &mut Vec<Diagnostic>) {
        let Some(text) = &self.text else { return };
        let (_, errors) = DeTable::parse_recoverable(text);
        for error in errors {
            let hint = r#"write `key = "text"` or `key = 12.5`, one to a line"#;
            let span = error.span().unwrap_or_default();
            diagnostics.push(self.build_error(span, ParseError::new(error.message(), hint)));
        }
    }

    pub fn exists(&self) -> bool {
        self.text.is_some()
    }

    /// Returns true if the manifest is valid TOML and does not have the top-level `key`.
    pub fn is_missing_key(&self, key: &str) -> bool {
        self.parse_table()
            .is_some_and(|table| !table.contains_key(key))
    }

    /// `None` if the file is absent or is not TOML. Parsing again for each key takes microseconds.
    fn parse_table(&self) -> Option<DeTable<'_>> {
        let table = DeTable::parse(self.text.as_ref()?).ok()?;
        Some(table.into_inner())
    }

    /// Returns an error on the line where `span` starts.
    pub fn build_error(&self, span: Range<usize>, error: ParseError) -> Diagnostic {
        let text = self.text.as_deref().unwrap_or_default();
        Diagnostic::from_parse_error(MANIFEST_FILE_NAME, error).with_offset(text, span.start)
    }

    /// Parses `value` further, such as "10 km" to a distance, and reports a failure on its line.
    pub fn parse_value<T>(
        &self,
        value: &Spanned<toml::Value>,
        diagnostics: &mut Vec<Diagnostic>,
        parser: impl FnOnce(&str) -> Result<T, ParseError>,
    ) -> Option<T> {
        let text = match value.get_ref() {
            toml::Value::String(string) => text::clean_line(string),
            other => other.to_string(),
        };
        match parser(&text) {
            Ok(parsed) => Some(parsed),
            Err(error) => {
                diagnostics.push(self.build_error(value.span(), error));
                None
            }
        }
    }

    /// Deserializes the top-level `key`. serde stops at the first error, so each invalid entry is reported and
    /// removed until the rest can be read.
    pub fn take<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<T> {
        self.known_keys.push(key);
        let mut value = self.parse_table()?.remove(key)?;
        let mut has_removed_entry = false;
        loop {
            let error = match T::deserialize(value.clone().into_deserializer()) {
                Ok(settings) => return Some(settings),
                Err(error) => error,
            };
            let span = error.span().unwrap_or(value.span());
            let is_missing_field = error.message().starts_with("missing field");
            // An entry that was removed as invalid is not also reported as missing.
            if !(is_missing_field && has_removed_entry) {
                diagnostics.push(
                    self.build_error(span.clone(), explain_serde_error(error.message(), key)),
                );
            }
            if is_missing_field || !remove_entry_at(value.get_mut(), span.start) {
                return None;
            }
            has_removed_entry = true;
        }
    }

    pub fn report_unknown_keys(&self, diagnostics: &mut Vec<Diagnostic>) {
        for key in self.parse_table().unwrap_or_default().keys() {
            let name: &str = key.get_ref();
            if !self.known_keys.contains(&name) {
                let hint = text::suggest_name(name, self.known_keys.iter().copied());
                let error = ParseError::new(format!("unknown key `{name}`"), hint);
                diagnostics.push(self.build_error(key.span(), error));
            }
        }
    }
}

/// Removes the innermost entry whose key or value contains the byte at `offset`. Returns false if there is none.
fn remove_entry_at(value: &mut DeValue, offset: usize) -> bool {
    let table = match value {
        DeValue::Table(table) => table,
        DeValue::Array(items) => {
            return items
                .iter_mut()
                .any(|item| remove_entry_at(item.get_mut(), offset));
        }
        _ => return false,
    };
    let mut invalid_key = None;
    for (key, child) in table.iter_mut() {
        if remove_entry_at(child.get_mut(), offset) {
            return true;
        }
        if invalid_key.is_none() && (key.span().contains(&offset) || child.span().contains(&offset))
        {
            invalid_key = Some(key.clone());
        }
    }
    match invalid_key {
        Some(key) => table.remove(&key).is_some(),
        None => false,
    }
}

/// Rewrites serde's `message` and adds a hint. serde quotes the unknown name first, then the known ones.
fn explain_serde_error(message: &str, section: &str) -> ParseError {
    let quoted_names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    if let [name, known_names @ ..] = quoted_names.as_slice() {
        let suggestion = text::suggest_name(name, known_names.iter().copied());
        if message.starts_with("unknown field") {
            return ParseError::new(format!("unknown key `{name}` in `{section}`"), suggestion);
        }
        if message.starts_with("unknown variant") {
            return ParseError::invalid_value(name, "a choice here", suggestion);
        }
        if message.starts_with("missing field") {
            return ParseError::new(
                format!("`{section}` lacks `{name}`"),
                format!("add a line `{name} = …`"),
            );
        }
    }
    let hint = "text goes in quotes, a list in [brackets], and a number, true or false in neither";
    ParseError::new(message.replace("f64", "a number"), hint)
}

pub fn parse_units(name: &str) -> Result<Units, ParseError> {
    match text::normalize_key(name).as_str() {
        "metric" | "km" => Ok(Units::Metric),
        "imperial" | "mi" | "miles" => Ok(Units::Imperial),
        _ => {
            let hint = text::suggest_name(name, ["metric", "imperial"]);
            Err(ParseError::invalid_value(name, "a system of units", hint))
        }
    }
}
