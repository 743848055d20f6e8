//! Reads a seed's test files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;
use chrono::{DateTime, Utc};
use dropbag_server::Arguments;
use dropbag_values::text;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use crate::runtime::clock::parse_time;

/// File systems allow 255 bytes in a name.
const MAX_SNAPSHOT_NAME_BYTES: usize = 200;

pub struct TestCase {
    pub name: String,
    pub line: usize,
    pub now: DateTime<Utc>,
    pub tool: String,
    pub arguments: Arguments,
    pub expectation: Expectation,
}

pub enum Expectation {
    /// The response contains `subset`, and has nothing at `absent_paths`.
    Response {
        subset: Value,
        absent_paths: Vec<String>,
    },
    /// The tool fails with a message that contains this text.
    Error(String),
    /// The response equals the JSON in this file.
    Snapshot(PathBuf),
}

pub struct TestFileError {
    pub line: usize,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileDefinition {
    now: Option<toml::Value>,
    #[serde(default)]
    test: Vec<Spanned<TestDefinition>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestDefinition {
    name: String,
    tool: String,
    now: Option<toml::Value>,
    #[serde(default)]
    arguments: toml::Table,
    expected: Option<toml::Table>,
    #[serde(default)]
    absent: Vec<String>,
    error: Option<String>,
}

/// Returns the seed's `tests/*.toml`, sorted by name.
pub fn list_test_files(seed: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let directory = seed.join("tests");
    let entries = match directory.read_dir() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        result => result.with_context(|| format!("cannot read {}", directory.display()))?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.ends_with(".toml") && !name.starts_with('.') {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

pub fn read_test_file(path: &Path) -> Result<Vec<TestCase>, TestFileError> {
    let content = match fs::read_to_string(path) {
        Ok(content) => content,
        Err(error) => {
            return Err(TestFileError {
                line: 1,
                message: format!("cannot be read: {error}"),
            });
        }
    };
    let newline_offsets: Vec<usize> = memchr::memchr_iter(b'\n', content.as_bytes()).collect();
    let find_line =
        |offset: usize| newline_offsets.partition_point(|&newline| newline < offset) + 1;
    let file: FileDefinition = match toml::from_str(&content) {
        Ok(file) => file,
        Err(error) => {
            let line = find_line(error.span().unwrap_or_default().start);
            return Err(TestFileError {
                line,
                message: error.message().to_owned(),
            });
        }
    };
    if file.test.is_empty() {
        return Err(TestFileError {
            line: 1,
            message: "the file has no [[test]]".to_owned(),
        });
    }

    let snapshot_directory = path
        .with_file_name("snapshots")
        .join(path.file_stem().unwrap_or_default());
    let mut snapshot_names = HashSet::new();
    let mut cases = Vec::new();
    for definition in file.test {
        let line = find_line(definition.span().start);
        let definition = definition.into_inner();
        let mut snapshot_name = text::normalize_key(&definition.name);
        snapshot_name.truncate(MAX_SNAPSHOT_NAME_BYTES);
        let snapshot_path = snapshot_directory.join(format!("{snapshot_name}.json"));
        if !snapshot_names.insert(snapshot_name) {
            return Err(TestFileError {
                line,
                message: format!("two tests are named {:?}", definition.name),
            });
        }
        match build_case(definition, line, file.now.as_ref(), snapshot_path) {
            Ok(case) => cases.push(case),
            Err(message) => return Err(TestFileError { line, message }),
        }
    }
    Ok(cases)
}

fn build_case(
    definition: TestDefinition,
    line: usize,
    file_now: Option<&toml::Value>,
    snapshot_path: PathBuf,
) -> Result<TestCase, String> {
    let Some(now) = definition.now.as_ref().or(file_now) else {
        return Err(r#"`now` is missing; start the file with a line like now = "2027-04-18T19:30:00-05:00""#.to_owned());
    };
    let now = match parse_time(convert_value(now.clone()).as_str().unwrap_or_default()) {
        Ok(time) => time,
        Err(hint) => return Err(format!("`now` is {now}; {hint}")),
    };

    let expects_response = definition.expected.is_some() || !definition.absent.is_empty();
    let expectation = match definition.error {
        Some(_) if expects_response => {
            return Err("a test with `error` cannot have `expected` or `absent`".to_owned());
        }
        Some(message) => Expectation::Error(message),
        None if expects_response => Expectation::Response {
            subset: convert_table(definition.expected.unwrap_or_default()).into(),
            absent_paths: definition.absent,
        },
        None => Expectation::Snapshot(snapshot_path),
    };
    let arguments = convert_table(definition.arguments);
    Ok(TestCase {
        name: definition.name,
        line,
        now,
        tool: definition.tool,
        arguments,
        expectation,
    })
}

fn convert_table(table: toml::Table) -> Arguments {
    table
        .into_iter()
        .map(|(name, value)| (name, convert_value(value)))
        .collect()
}

/// An unquoted TOML date becomes a string, as it is in a response.
fn convert_value(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(convert_value).collect(),
        toml::Value::Table(table) => convert_table(table).into(),
    }
}
