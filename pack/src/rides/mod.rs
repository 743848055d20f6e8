//! Group rides, runs and swims that recur every week or month.

mod season;
mod start_time;

use chrono::NaiveDate;
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Elapsed};
use dropbag_values::{ParseError, text};
pub use season::Season;
use serde::{Deserialize, Serialize};
pub use start_time::{StartTime, TimeOfDay};

use crate::container::Record;
use crate::plan::{Effort, QuantityRange};
use crate::races::{DayRule, Terrain};

/// Sorted by start time.
pub const RIDES: Record<Vec<Ride>> = Record::named("rides");

/// An outing with one start time. A row that lists several start times becomes several records.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ride {
    pub name: String,
    pub sport: Sport,
    pub terrain: Option<Terrain>,
    pub days: Vec<DayRule>,
    pub season: Option<Season>,
    pub start: Option<StartTime>,
    /// One for each pace group, easiest first. Empty if unknown.
    pub efforts: Vec<Effort>,
    /// As the list words it, such as "16-18 mph".
    pub pace: Option<String>,
    pub distance: Option<QuantityRange<Distance>>,
    pub duration: Option<Elapsed>,
    pub no_drop: Option<bool>,
    pub meeting_place: Option<String>,
    pub town: Option<String>,
    pub coordinates: Option<Coordinates>,
    pub organiser: Option<String>,
    pub notes: Option<String>,
    pub source_url: Option<String>,
    pub last_checked: Option<LastChecked>,
}

/// When an entry was last verified.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LastChecked {
    Date(NaiveDate),
    Year(i32),
}

impl Ride {
    /// Creates an outing with no optional field.
    pub fn new(name: String, sport: Sport, days: Vec<DayRule>) -> Self {
        Self {
            name,
            sport,
            days,
            terrain: None,
            season: None,
            start: None,
            efforts: Vec::new(),
            pace: None,
            distance: None,
            duration: None,
            no_drop: None,
            meeting_place: None,
            town: None,
            coordinates: None,
            organiser: None,
            notes: None,
            source_url: None,
            last_checked: None,
        }
    }

    pub fn occurs_on(&self, date: NaiveDate) -> bool {
        self.is_in_season(date) && self.days.iter().any(|rule| rule.falls_on(date))
    }

    pub fn is_in_season(&self, date: NaiveDate) -> bool {
        self.season.is_none_or(|season| season.contains(date))
    }
}

/// Parses "easy", "moderate" or "hard", or a synonym that clubs use.
pub fn parse_effort(name: &str) -> Result<Effort, ParseError> {
    match text::normalize_key(name).as_str() {
        "easy" | "social" | "casual" | "recovery" | "relaxed" | "beginner" | "beginners"
        | "slow" | "conversational" | "leisurely" | "gentle" => Ok(Effort::Easy),
        "moderate" | "medium" | "steady" | "intermediate" | "tempo" => Ok(Effort::Moderate),
        "hard" | "fast" | "race" | "advanced" => Ok(Effort::Hard),
        _ => {
            let hint = text::suggest_name(name, ["easy", "moderate", "hard"]);
            Err(ParseError::invalid_value(name, "an effort", hint))
        }
    }
}

pub fn parse_terrain(cell: &str) -> Result<Terrain, ParseError> {
    match Terrain::find_in_text(cell) {
        Some(terrain) => Ok(terrain),
        None => Err(ParseError::invalid_value(
            cell,
            "a terrain",
            "use road, gravel or trail",
        )),
    }
}
