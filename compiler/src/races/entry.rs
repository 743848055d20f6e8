//! A race and the line that it was read from.

use dropbag_pack::races::Race;

use crate::diagnostic::Diagnostic;

pub const MAX_NAME_CHARS: usize = 200;
pub const MAX_NOTE_CHARS: usize = 1000;
pub const MAX_COURSE_COUNT: usize = 20;

#[derive(Debug, Clone)]
pub struct RaceEntry {
    pub race: Race,
    pub file: String,
    pub line: Option<usize>,
    /// False if the race's zone is only the seed's default.
    pub has_zone: bool,
    /// The names of the GPX files of its courses.
    pub course_files: Vec<String>,
}

/// The editions of one race, from year to year or from round to round.
pub type Event = Vec<RaceEntry>;

#[derive(Default)]
pub struct FileContents {
    pub entries: Vec<RaceEntry>,
    /// Listed items that are not races, such as memberships.
    pub non_race_count: usize,
    pub invalid_event_count: usize,
}

impl RaceEntry {
    pub fn new(race: Race, file: &str, line: usize) -> Self {
        Self {
            race,
            file: file.to_owned(),
            line: Some(line),
            has_zone: false,
            course_files: Vec::new(),
        }
    }

    pub fn build_warning(&self, problem: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
        Diagnostic {
            line: self.line,
            ..Diagnostic::warning(&self.file, problem, hint)
        }
    }
}
