//! Runs one test case.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use dropbag_server::Server;
use serde_json::Value;

use super::case::{Expectation, TestCase};
use crate::private_file::{Access, replace_file};
use crate::runtime::json_diff::{Comparison, Difference, find_differences};

const MAX_SHOWN_DIFFERENCES: usize = 20;

pub struct TestResult {
    /// Relative to the seed directory.
    pub file: String,
    pub line: usize,
    pub name: String,
    pub failure: Option<String>,
    pub is_snapshot_written: bool,
}

enum Success {
    Matched,
    SnapshotWritten,
}

pub fn run_case(file: &str, case: TestCase, server: &Server, update_snapshot: bool) -> TestResult {
    let outcome = check_case(&case, server, update_snapshot);
    TestResult {
        file: file.to_owned(),
        line: case.line,
        name: case.name,
        is_snapshot_written: matches!(outcome, Ok(Success::SnapshotWritten)),
        failure: outcome.err().map(|error| format!("{error:#}")),
    }
}

fn check_case(case: &TestCase, server: &Server, update_snapshot: bool) -> Result<Success> {
    // A misspelled tool must not satisfy a test that expects an error.
    let tool = server.require_tool(&case.tool)?;
    let result = tool.call(&server.create_context(case.now), case.arguments.clone());
    match (&case.expectation, result) {
        (Expectation::Error(expected), Err(error)) if error.to_string().contains(expected) => {
            Ok(Success::Matched)
        }
        (Expectation::Error(expected), Err(error)) => {
            bail!("expected an error with {expected:?}, got: {error}")
        }
        (Expectation::Error(expected), Ok(_)) => {
            bail!("expected an error with {expected:?}, got a response")
        }
        (_, Err(error)) => bail!("{} failed: {error}", case.tool),
        (
            Expectation::Response {
                subset,
                absent_paths,
            },
            Ok(json),
        ) => check_response(&serde_json::from_str(&json)?, subset, absent_paths),
        (Expectation::Snapshot(path), Ok(json)) => {
            check_snapshot(&serde_json::from_str(&json)?, path, update_snapshot)
        }
    }
}

fn check_response(response: &Value, subset: &Value, absent_paths: &[String]) -> Result<Success> {
    let mut differences = find_differences(subset, response, Comparison::Subset);
    for path in absent_paths {
        if let Some(value) = response.pointer(&format!("/{}", path.replace('.', "/"))) {
            differences.push(Difference {
                path: path.clone(),
                old: None,
                new: Some(value.clone()),
            });
        }
    }
    if !differences.is_empty() {
        bail!("{}", format_differences(&differences));
    }
    Ok(Success::Matched)
}

fn check_snapshot(response: &Value, path: &Path, update_snapshot: bool) -> Result<Success> {
    let problem = match read_snapshot(path) {
        Ok(snapshot) => {
            let differences = find_differences(&snapshot, response, Comparison::Exact);
            if differences.is_empty() {
                return Ok(Success::Matched);
            }
            format_differences(&differences)
        }
        Err(error) => format!("the snapshot cannot be read: {error}"),
    };
    if !update_snapshot {
        bail!(
            "{problem}\n--update writes the response to {}",
            path.display()
        );
    }
    write_snapshot(path, response).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(Success::SnapshotWritten)
}

fn read_snapshot(path: &Path) -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

fn write_snapshot(path: &Path, response: &Value) -> Result<()> {
    replace_file(
        path,
        format!("{response:#}\n").as_bytes(),
        Access::Unchanged,
    )
}

fn format_differences(differences: &[Difference]) -> String {
    let mut lines = Vec::new();
    for difference in differences.iter().take(MAX_SHOWN_DIFFERENCES) {
        let [expected, actual] = difference.format_values();
        lines.push(format!(
            "{}\n  - expected {expected}\n  + actual   {actual}",
            difference.path
        ));
    }
    if differences.len() > MAX_SHOWN_DIFFERENCES {
        lines.push(format!("({} differences in all)", differences.len()));
    }
    lines.join("\n")
}
