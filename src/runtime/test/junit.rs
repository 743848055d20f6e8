//! Writes test results as JUnit XML.

use std::fmt::{self, Write};
use std::fs;
use std::path::Path;

use anyhow::Result;
use dropbag_values::text;

use super::runner::TestResult;
use crate::private_file::{self, Access};

pub fn write_report(path: &Path, results: &[TestResult], force: bool) -> Result<()> {
    if !force {
        private_file::ensure_replaceable(path, "a JUnit report", is_junit_report)?;
    }
    let mut xml = String::new();
    write_suites(results, &mut xml)?;
    private_file::replace_file(path, xml.as_bytes(), Access::Unchanged)
}

fn is_junit_report(path: &Path) -> bool {
    fs::read_to_string(path)
        .is_ok_and(|content| content.starts_with("<?xml") && content.contains("<testsuite"))
}

fn write_suites(results: &[TestResult], xml: &mut String) -> fmt::Result {
    writeln!(xml, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(xml, "<testsuites {}>", format_counts(results))?;
    for suite in results.chunk_by(|left, right| left.file == right.file) {
        let file = escape_xml(&suite[0].file);
        writeln!(
            xml,
            r#"  <testsuite name="{file}" {}>"#,
            format_counts(suite)
        )?;
        for result in suite {
            let name = escape_xml(&result.name);
            write!(
                xml,
                r#"    <testcase name="{name}" classname="{file}" file="{file}" line="{}">"#,
                result.line
            )?;
            if let Some(failure) = &result.failure {
                write!(xml, "<failure>{}</failure>", escape_xml(failure))?;
            }
            writeln!(xml, "</testcase>")?;
        }
        writeln!(xml, "  </testsuite>")?;
    }
    writeln!(xml, "</testsuites>")
}

fn format_counts(results: &[TestResult]) -> String {
    let failure_count = results
        .iter()
        .filter(|result| result.failure.is_some())
        .count();
    format!(r#"tests="{}" failures="{failure_count}""#, results.len())
}

/// HTML's escapes are valid in XML, which also forbids control characters.
fn escape_xml(content: &str) -> String {
    maud::html!((text::clean_text(content))).into_string()
}
