//! A file that `fetch` manages. A file without a valid stamp is never replaced or removed.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use dropbag_compiler::fetched::FETCHED_DIRECTORY;
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::text::format_count;
use serde_json::{Map, Value};

use super::stamp::{format_timestamp, render_stamped_text, verify_stamp};
use crate::private_file::{self, Access};

pub struct FetchedFile {
    /// Relative to the seed's root.
    relative_path: String,
    path: PathBuf,
    now: DateTime<Utc>,
    /// What an earlier fetch wrote, or `None` if the file does not exist.
    pub previous: Option<FetchedContent>,
}

pub struct FetchedContent {
    pub fetched_at: DateTime<Utc>,
    pub text: String,
}

impl FetchedFile {
    /// Fails if the file exists without a valid stamp.
    pub fn open(
        root: &Path,
        directory: SeedDirectory,
        file_name: &str,
        now: DateTime<Utc>,
    ) -> Result<Self> {
        let relative_path = format!("{directory}/{FETCHED_DIRECTORY}/{file_name}");
        let path = root.join(&relative_path);
        let previous = match fs::read(&path) {
            Ok(bytes) => {
                let text = String::from_utf8_lossy(&bytes).into_owned();
                let Some(fetched_at) = verify_stamp(&relative_path, &text) else {
                    bail!(
                        "{relative_path} was created or edited outside fetch, so it is not replaced; move or delete it"
                    );
                };
                Some(FetchedContent { fetched_at, text })
            }
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => bail!("cannot read {relative_path}: {error}"),
        };
        Ok(Self {
            relative_path,
            path,
            now,
            previous,
        })
    }

    /// Returns the files of `directory` that have a valid stamp.
    pub fn list_directory(root: &Path, directory: SeedDirectory, now: DateTime<Utc>) -> Vec<Self> {
        let Ok(entries) = fs::read_dir(root.join(directory.to_string()).join(FETCHED_DIRECTORY))
        else {
            return Vec::new();
        };
        let mut files = Vec::new();
        for entry in entries.flatten() {
            if let Some(file_name) = entry.file_name().to_str()
                && let Ok(file) = Self::open(root, directory, file_name, now)
            {
                files.push(file);
            }
        }
        files
    }

    /// Writes the text that `render` builds around a stamp, if `validate` accepts it. Returns the result of `validate`.
    pub fn write_text<T>(
        &self,
        render: impl FnOnce(&str) -> String,
        validate: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let text = render_stamped_text(&self.relative_path, self.now, render);
        let validation_result = validate(&text)?;
        private_file::replace_file(&self.path, text.as_bytes(), Access::Data)?;
        Ok(validation_result)
    }

    /// As [`Self::write_text`], for a JSON object. `stamp` and `fetched_at` become its first keys.
    pub fn write_json<T>(
        &self,
        value: Value,
        validate: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let Value::Object(fields) = value else {
            bail!("the response is not a JSON object");
        };
        let render = |stamp: &str| {
            let mut object = Map::new();
            object.insert("stamp".to_owned(), stamp.into());
            object.insert("fetched_at".to_owned(), format_timestamp(self.now).into());
            for (key, value) in fields {
                object.entry(key).or_insert(value);
            }
            format!("{}\n", Value::Object(object))
        };
        self.write_text(render, validate)
    }

    /// Returns the item count of `text`, such as "3 events". Fails if it is zero and the existing file has items.
    pub fn validate_item_count(
        &self,
        text: &str,
        noun: &str,
        count_items: impl Fn(&str) -> Result<usize>,
    ) -> Result<String> {
        let item_count = count_items(text)?;
        if item_count == 0
            && let Some(previous) = &self.previous
        {
            ensure!(
                matches!(count_items(&previous.text), Ok(0)),
                "the response contains no readable {noun}"
            );
        }
        Ok(format_count(item_count, noun))
    }

    pub fn has_name(&self, file_name: &str) -> bool {
        self.path.ends_with(file_name)
    }

    pub fn remove(&self) -> Result<()> {
        fs::remove_file(&self.path).with_context(|| format!("cannot remove {}", self.relative_path))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn open_file(root: &Path) -> FetchedFile {
        FetchedFile::open(root, SeedDirectory::Races, "a.json", DateTime::UNIX_EPOCH).unwrap()
    }

    fn write_items(root: &Path, item_count: usize) -> Result<String> {
        let file = open_file(root);
        let count_items = |text: &str| Ok(text.matches("entry").count());
        let object = json!({"items": vec!["entry"; item_count], "stamp": "from the response"});
        file.write_json(object, |text| {
            file.validate_item_count(text, "race", count_items)
        })
    }

    #[test]
    fn empty_response_is_accepted_when_no_item_is_lost() {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(write_items(root.path(), 0).unwrap(), "0 races");
        assert_eq!(write_items(root.path(), 0).unwrap(), "0 races");
    }

    #[test]
    fn empty_response_does_not_replace_items() {
        let root = tempfile::tempdir().unwrap();
        assert_eq!(write_items(root.path(), 2).unwrap(), "2 races");
        let error = write_items(root.path(), 0).unwrap_err();
        assert_eq!(error.to_string(), "the response contains no readable race");
        assert!(
            open_file(root.path())
                .previous
                .unwrap()
                .text
                .contains("entry")
        );
    }
}
