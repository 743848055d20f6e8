//! Everything that one file, or an archive of files, yields.

use chrono::NaiveDate;
use dropbag_values::ParseError;
use dropbag_values::dates::DateRange;
use dropbag_values::units::Units;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::start_time::StartTime;
use crate::diagnostic::Diagnostic;
use crate::exports::archive::FileContents;
use crate::wellness::sample::Sample;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ParsedActivities {
    pub entries: Vec<Entry>,
    /// The starts of activities whose other fields a service withholds.
    pub withheld_starts: Vec<StartTime>,
    /// Date ranges for which the file declares that it holds every activity.
    pub complete_ranges: Vec<DateRange>,
    /// Days on which a skipped row may lie.
    pub incomplete_days: Vec<NaiveDate>,
    pub gear_uses: Vec<GearUse>,
    pub unit_assumptions: Vec<UnitAssumption>,
    pub wellness_samples: Vec<Sample>,
    pub unused_files: Vec<String>,
    /// For some of `unused_files`, a warning that names the cause.
    pub unused_file_warnings: Vec<Diagnostic>,
    pub skipped_count: usize,
    pub diagnostics: Vec<Diagnostic>,
}

/// Links gear to an activity that another file lists.
#[derive(Debug, Serialize, Deserialize)]
pub struct GearUse {
    pub external_id: String,
    pub gear: String,
}

/// A table that does not show whether it is in kilometres or miles.
#[derive(Debug, Serialize, Deserialize)]
pub struct UnitAssumption {
    pub file: String,
    pub units: Units,
    /// To report unless another file shows the units.
    pub warning: Option<Diagnostic>,
}

impl ParsedActivities {
    pub fn from_unused_file(name: &str) -> Self {
        Self {
            unused_files: vec![name.to_owned()],
            ..Self::default()
        }
    }

    pub fn from_error(error: Diagnostic) -> Self {
        let mut parsed = Self::default();
        parsed.add_skipped(error);
        parsed
    }

    /// A file with no activity, valid or not, is unused.
    pub fn from_results(name: &str, results: Vec<Result<Entry, ParseError>>) -> Self {
        if results.is_empty() {
            return Self::from_unused_file(name);
        }
        let mut parsed = Self::default();
        for result in results {
            match result {
                Ok(entry) => parsed.entries.push(entry),
                Err(error) => parsed.add_skipped(Diagnostic::from_parse_error(name, error)),
            }
        }
        parsed
    }

    /// Counts a row or a file that cannot be read, and reports `error` as a warning.
    pub fn add_skipped(&mut self, mut error: Diagnostic) {
        error.problem.insert_str(0, "skipped: ");
        self.diagnostics.push(error.into_warning());
        self.skipped_count += 1;
    }
}

impl FileContents for ParsedActivities {
    fn from_unused_file(name: &str) -> Self {
        Self::from_unused_file(name)
    }

    fn from_error(error: Diagnostic) -> Self {
        Self::from_error(error)
    }

    fn get_unused_files(&self) -> &[String] {
        &self.unused_files
    }

    fn explain_unused_file(&self, name: &str) -> Option<&Diagnostic> {
        self.unused_file_warnings
            .iter()
            .find(|warning| warning.file == name)
    }

    fn add_skipped_count(&mut self, count: usize) {
        self.skipped_count += count;
    }

    fn append(&mut self, other: Self) {
        self.incomplete_days.extend(other.incomplete_days);
        self.gear_uses.extend(other.gear_uses);
        self.unit_assumptions.extend(other.unit_assumptions);
        self.wellness_samples.extend(other.wellness_samples);
        self.entries.extend(other.entries);
        self.withheld_starts.extend(other.withheld_starts);
        self.complete_ranges.extend(other.complete_ranges);
        self.unused_files.extend(other.unused_files);
        self.unused_file_warnings.extend(other.unused_file_warnings);
        self.skipped_count += other.skipped_count;
        self.diagnostics.extend(other.diagnostics);
    }
}
