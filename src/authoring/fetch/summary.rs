//! The output of `fetch`: one line for each source, then the list of stale sources.

use std::cell::{Cell, RefCell};
use std::process::ExitCode;

use dropbag_values::text;

use crate::output::print_line;

/// 1 is a failure, and 2 a usage error.
const STALE_EXIT_STATUS: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum SourceStatus {
    Fresh,
    Stale,
    /// Postponed to the next run, to stay within a service's rate limit.
    Deferred,
}

#[derive(Default)]
pub struct Summary {
    has_output: Cell<bool>,
    fresh_count: Cell<usize>,
    stale_labels: RefCell<Vec<String>>,
}

impl Summary {
    /// Prints the result of one source immediately.
    pub fn record(&self, status: SourceStatus, label: &str, detail: &str) {
        let status_text = match status {
            SourceStatus::Fresh => {
                self.fresh_count.update(|count| count + 1);
                "fresh"
            }
            SourceStatus::Stale => {
                self.stale_labels.borrow_mut().push(label.to_owned());
                "STALE"
            }
            SourceStatus::Deferred => "later",
        };
        self.has_output.set(true);
        print_sanitized(&format!("{status_text}  {label}: {detail}"));
    }

    /// Prints the totals, and returns the exit status.
    pub fn print_totals(self) -> ExitCode {
        let fresh_count = self.fresh_count.get();
        let stale_labels = self.stale_labels.into_inner();
        if !stale_labels.is_empty() {
            print_sanitized(&format!(
                "{fresh_count} fresh, {} stale: {}",
                stale_labels.len(),
                stale_labels.join("; ")
            ));
            return STALE_EXIT_STATUS.into();
        }
        if self.has_output.get() {
            print_sanitized(&format!("{fresh_count} fresh, none stale"));
        } else {
            print_sanitized(
                "nothing to fetch: no source under [fetch] in dropbag.toml needs a download",
            );
        }
        ExitCode::SUCCESS
    }
}

fn print_sanitized(line: &str) {
    // A closed pipe must not stop the remaining sources.
    print_line(text::clean_text(line)).ok();
}
