//! The manifest's settings for single files, such as `[races.fixtures]` for `races/fixtures.csv`.

use std::collections::BTreeMap;
use std::fmt;

use dropbag_values::ParseError;
use dropbag_values::dates::YEARS;
use dropbag_values::text::{clean_line, normalize_key, quote_text, suggest_name};
use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use super::column_format::{FormatOverrides, THIS_COLUMN};
use super::format_keys::with_format_keys;
use super::layout::Layout;
use crate::diagnostic::Diagnostic;
use crate::seed::SeedFile;

/// The settings of one directory's files, by name.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct SheetSettings {
    #[schemars(with = "BTreeMap<String, FileSettings>")]
    files: BTreeMap<Spanned<String>, FileSettings>,
    /// The manifest's table that holds `files`, such as "races".
    #[serde(skip)]
    section: String,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table of settings for one file"
)]
pub struct FileSettings {
    /// Needed only if the file is not named as its settings are.
    #[schemars(with = "Option<serde_json::Value>")]
    file: Option<Spanned<String>>,
    /// For each column that dropbag knows: its heading in the file, or a table of these keys.
    #[schemars(with = "BTreeMap<String, ColumnSettings>")]
    columns: BTreeMap<Spanned<String>, ColumnEntry>,
    /// Values for empty cells and absent columns.
    #[schemars(with = "serde_json::Value")]
    defaults: BTreeMap<Spanned<String>, Value>,
    /// The year of dates that have none.
    #[schemars(with = "Option<serde_json::Value>")]
    year: Option<Spanned<i32>>,
    /// The manifest's table for this file, such as "races.fixtures", whether or not it exists.
    #[serde(skip)]
    section: String,
}

with_format_keys! {
    #[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    pub struct ColumnSettings {
        /// The heading in the file.
        pub from: Option<String>,
        /// The unit of bare numbers.
        pub unit: Option<String>,
    }
}

impl SheetSettings {
    /// Names the manifest's table that these settings came from, for hints.
    pub fn in_section(self, section: &str) -> Self {
        Self {
            section: section.to_owned(),
            ..self
        }
    }

    /// Returns the settings of `file`, which are empty if the manifest has none.
    pub fn for_file(&self, file: &SeedFile) -> FileSettings {
        for (name, settings) in &self.files {
            if is_declared_file(name, settings.file.as_ref(), file) {
                let section = format!("{}.{}", self.section, name.get_ref());
                return FileSettings {
                    section,
                    ..settings.clone()
                };
            }
        }
        FileSettings::from_section(format!("{}.{}", self.section, normalize_key(file.stem())))
    }

    /// Returns an error for each name that matches none of `files`, and each column not in `keys`.
    pub fn validate(&self, files: &[SeedFile], keys: &[&str]) -> Vec<Spanned<ParseError>> {
        let mut errors = Vec::new();
        for (name, settings) in &self.files {
            let path = settings.file.as_ref();
            if !files.iter().any(|file| is_declared_file(name, path, file)) {
                errors.push(build_missing_file_error(name, path, files));
            }
            for key in settings.columns.keys().chain(settings.defaults.keys()) {
                if !keys.contains(&key.get_ref().as_str()) {
                    let hint = suggest_name(key.get_ref(), keys.iter().copied());
                    let error = ParseError::invalid_value(key.get_ref(), "a known column", hint);
                    errors.push(Spanned::new(key.span(), error));
                }
            }
            if let Some(year) = &settings.year
                && !YEARS.contains(year.get_ref())
            {
                let error = ParseError::invalid_value(
                    &year.get_ref().to_string(),
                    "a year",
                    "write four digits",
                );
                errors.push(Spanned::new(year.span(), error));
            }
        }
        errors
    }
}

impl FileSettings {
    /// Empty settings whose hints name the manifest's table `section`.
    pub fn from_section(section: String) -> Self {
        Self {
            section,
            ..Self::default()
        }
    }

    pub fn get_section(&self) -> &str {
        &self.section
    }

    pub fn get_column(&self, key: &str) -> Option<&ColumnSettings> {
        Some(&self.columns.get(key)?.0)
    }

    /// Returns a default as the text of a cell.
    pub fn get_default(&self, key: &str) -> Option<String> {
        self.defaults.get(key).map(format_as_cell)
    }

    pub fn get_overrides(&self, key: &str) -> FormatOverrides {
        let column = self.get_column(key).cloned().unwrap_or_default();
        let year = self.year.as_ref().map(Spanned::get_ref).copied();
        column.get_overrides(year)
    }

    /// Returns the headings that the file may have: the layout's, and those mapped to it.
    pub fn list_headings(&self, layout: &Layout) -> Vec<&str> {
        let mut headings: Vec<&str> = layout.list_headings();
        headings.extend(
            self.columns
                .values()
                .filter_map(|column| column.0.from.as_deref()),
        );
        headings
    }

    /// Returns, for a hint, where `setting` goes: `unit = "mi" under [races.a.columns.climb] in …`.
    pub fn format_column_key(&self, key: &str, setting: &str) -> String {
        format!(
            "{setting} under [{}.columns.{key}] in dropbag.toml",
            self.section
        )
    }

    /// Warns that only their weekdays support `year` for the dates in `file`.
    pub fn build_year_warning(&self, file: &str, year: i32) -> Diagnostic {
        let problem =
            format!("the dates have no year; their weekdays fit {year}, so that is assumed");
        let hint = format!(
            "set year = {year}, or the correct year, under [{}] in dropbag.toml",
            self.section
        );
        Diagnostic::warning(file, problem, hint)
    }

    /// If the hint of a column format's error names a setting, adds the manifest's table for it.
    pub fn locate_hint(&self, key: &str, mut error: ParseError) -> ParseError {
        if let Some(setting) = error.hint.strip_suffix(THIS_COLUMN) {
            error.hint = self.format_column_key(key, setting.trim_end());
        }
        error
    }
}

/// Returns true if `file` is the one at `path` or, with no path, the one whose stem is `name`.
pub fn is_declared_file(
    name: &Spanned<String>,
    path: Option<&Spanned<String>>,
    file: &SeedFile,
) -> bool {
    let Some(path) = path else {
        return normalize_key(file.stem()) == normalize_key(name.get_ref());
    };
    let path = normalize_key(path.get_ref());
    normalize_key(get_inner_path(file)) == path || normalize_key(&file.name) == path
}

pub fn build_missing_file_error(
    name: &Spanned<String>,
    path: Option<&Spanned<String>>,
    files: &[SeedFile],
) -> Spanned<ParseError> {
    let declared = path.unwrap_or(name);
    let get_name = if path.is_some() {
        get_inner_path
    } else {
        SeedFile::stem
    };
    let hint = if files.is_empty() {
        "save the file in its directory, or delete these settings".to_owned()
    } else {
        suggest_name(declared.get_ref(), files.iter().map(get_name))
    };
    let problem = format!("no file is named {}", quote_text(declared.get_ref()));
    Spanned::new(declared.span(), ParseError::new(problem, hint))
}

/// Returns a file's path inside its top directory.
pub fn get_inner_path(file: &SeedFile) -> &str {
    match file.name.split_once('/') {
        Some((_, path)) => path,
        None => &file.name,
    }
}

/// Formats a value of the manifest as a cell would hold it.
pub fn format_as_cell(value: &Value) -> String {
    match value {
        Value::String(text) => clean_line(text),
        Value::Boolean(true) => "yes".to_owned(),
        Value::Boolean(false) => "no".to_owned(),
        Value::Datetime(date_time) => date_time.to_string(),
        Value::Array(items) => items
            .iter()
            .map(format_as_cell)
            .collect::<Vec<_>>()
            .join("|"),
        other => other.to_string(),
    }
}

/// A column's settings, or just its heading: `columns.name = "Event"`.
#[derive(Debug, Clone)]
struct ColumnEntry(ColumnSettings);

impl<'de> Deserialize<'de> for ColumnEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ColumnEntryVisitor).map(Self)
    }
}

struct ColumnEntryVisitor;

impl<'de> Visitor<'de> for ColumnEntryVisitor {
    type Value = ColumnSettings;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#"a heading, or a table like { from = "Length", unit = "mi" }"#)
    }

    fn visit_str<E>(self, heading: &str) -> Result<ColumnSettings, E> {
        Ok(ColumnSettings {
            from: Some(heading.to_owned()),
            ..ColumnSettings::default()
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<ColumnSettings, A::Error> {
        ColumnSettings::deserialize(MapAccessDeserializer::new(map))
    }
}
