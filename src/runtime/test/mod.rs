//! `test`: runs a seed's `tests/*.toml` against a pack.

mod case;
mod junit;
mod runner;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use dropbag_server::Server;
use dropbag_values::text;

use self::runner::TestResult;
use crate::output::print_line;

#[derive(clap::Args)]
pub struct Arguments {
    /// The seed folder
    #[arg(default_value = ".")]
    pub seed: PathBuf,
    /// Run only the tests whose name contains this
    filter: Option<String>,
    /// Write the snapshots that are missing or differ
    #[arg(long)]
    update: bool,
    /// Also write the results to this file, as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Replace the --junit file even if it is not a JUnit report
    #[arg(long, requires = "junit")]
    force: bool,
}

pub fn run(arguments: &Arguments, server: &Server) -> Result<ExitCode> {
    let results = run_tests(arguments, server)?;
    if results.is_empty() {
        let directory = arguments.seed.join("tests");
        match &arguments.filter {
            Some(filter) => bail!(
                "no test in {} has {filter:?} in its name",
                directory.display()
            ),
            None => bail!(
                "no tests found: add a .toml file with a [[test]] to {}",
                directory.display()
            ),
        }
    }
    if let Some(path) = &arguments.junit {
        junit::write_report(path, &results, arguments.force)?;
    }

    let mut summary = String::new();
    let mut failure_count = 0;
    for result in &results {
        if let Some(failure) = &result.failure {
            let details = failure.replace('\n', "\n    ");
            summary += &format!(
                "FAILED {}:{}: {}\n    {details}\n\n",
                result.file, result.line, result.name
            );
            failure_count += 1;
        } else if result.is_snapshot_written {
            summary += &format!("updated {}:{}: {}\n", result.file, result.line, result.name);
        }
    }
    summary += &format!(
        "{} passed, {failure_count} failed",
        results.len() - failure_count
    );
    // The exit status must report a failure even if the reader has closed the pipe.
    print_line(text::clean_text(&summary)).ok();
    Ok(if failure_count == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn run_tests(arguments: &Arguments, server: &Server) -> Result<Vec<TestResult>> {
    let filter = arguments
        .filter
        .as_deref()
        .unwrap_or_default()
        .to_lowercase();
    let mut results = Vec::new();
    for path in case::list_test_files(&arguments.seed)? {
        let file = format!(
            "tests/{}",
            path.file_name().unwrap_or_default().to_string_lossy()
        );
        let cases = match case::read_test_file(&path) {
            Ok(cases) => cases,
            Err(error) => {
                let name = "invalid test file".to_owned();
                results.push(TestResult {
                    file,
                    line: error.line,
                    name,
                    failure: Some(error.message),
                    is_snapshot_written: false,
                });
                continue;
            }
        };
        for case in cases {
            if case.name.to_lowercase().contains(&filter) {
                results.push(runner::run_case(&file, case, server, arguments.update));
            }
        }
    }
    Ok(results)
}
