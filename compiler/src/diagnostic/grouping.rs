//! Merges the diagnostics that have one cause, so that a large file with one fault gives one message.

use std::collections::HashMap;

use super::message::{Diagnostic, Example, Severity};

/// A cause with at most this many diagnostics is listed in full. A larger group shows this many examples.
const MAX_EXAMPLES: usize = 3;
/// Further causes in one file are counted, and not listed.
const MAX_DIAGNOSTICS_PER_FILE: usize = 50;

/// Returns `diagnostics` sorted by file and line, with each file's repeated causes merged.
pub fn group_diagnostics(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
    diagnostics.dedup();
    let mut grouped = Vec::new();
    for file_diagnostics in diagnostics.chunk_by(|left, right| left.file == right.file) {
        grouped.extend(limit_count(merge_causes(file_diagnostics)));
    }
    grouped
}

fn merge_causes(diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut groups: HashMap<(Severity, String), Vec<usize>> = HashMap::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let cause = (diagnostic.severity, remove_values(&diagnostic.problem));
        groups.entry(cause).or_default().push(index);
    }

    let mut merged = vec![None; diagnostics.len()];
    for ((severity, _), indexes) in groups {
        if indexes.len() <= MAX_EXAMPLES || severity == Severity::Note {
            for index in indexes {
                merged[index] = Some(diagnostics[index].clone());
            }
            continue;
        }
        let mut first = diagnostics[indexes[0]].clone();
        first.count = indexes.len();
        for &index in &indexes[1..MAX_EXAMPLES] {
            let other = &diagnostics[index];
            first.examples.push(Example {
                line: other.line,
                problem: other.problem.clone(),
            });
        }
        merged[indexes[0]] = Some(first);
    }
    merged.into_iter().flatten().collect()
}

/// Returns `problem` without its quoted text and digits, which differ between rows that have the same cause.
fn remove_values(problem: &str) -> String {
    let mut template: String = problem.split('"').step_by(2).collect();
    template.retain(|character| !character.is_ascii_digit());
    template
}

fn limit_count(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if diagnostics.len() <= MAX_DIAGNOSTICS_PER_FILE {
        return diagnostics;
    }
    // Errors stop the build, so they are never the ones omitted in favour of warnings.
    diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
    let omitted = diagnostics.split_off(MAX_DIAGNOSTICS_PER_FILE);
    let omitted_count: usize = omitted.iter().map(|diagnostic| diagnostic.count).sum();
    let problem = format!("{omitted_count} more diagnostics in this file are not listed");
    diagnostics.push(Diagnostic::warning(
        &omitted[0].file,
        problem,
        "fix those above, and run the command again",
    ));
    diagnostics
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_date_warning(line: usize) -> Diagnostic {
        Diagnostic::warning(
            "a.csv",
            format!("\"day {line}\" is not a date"),
            "write a date",
        )
        .with_line(line)
    }

    #[test]
    fn repeated_cause_has_a_count_and_three_examples() {
        let grouped = group_diagnostics((2..1002).map(build_date_warning).collect());
        let expected = "warning: a.csv:2: \"day 2\" is not a date\n    this occurs 1000 times, such as:\n      \
            line 3: \"day 3\" is not a date\n      line 4: \"day 4\" is not a date\n    hint: write a date";
        assert_eq!(grouped.len(), 1);
        assert_eq!(grouped[0].to_string(), expected);
    }

    #[test]
    fn three_diagnostics_are_listed_separately() {
        assert_eq!(
            group_diagnostics((2..5).map(build_date_warning).collect()).len(),
            3
        );
    }

    #[test]
    fn limit_per_file_keeps_errors() {
        let mut diagnostics = Vec::new();
        for line in 1..100 {
            diagnostics.push(Diagnostic::warning("a.csv", "x".repeat(line), "").with_line(line));
        }
        diagnostics.push(Diagnostic::error("a.csv", "last", "").with_line(100));
        let grouped = group_diagnostics(diagnostics);
        assert_eq!(grouped[0].problem, "last");
        assert_eq!(
            grouped[50].problem,
            "50 more diagnostics in this file are not listed"
        );
    }
}
