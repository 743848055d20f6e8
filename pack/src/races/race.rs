//! The record of one race.

use chrono::{DateTime, Days, NaiveDate, NaiveTime, Utc};
use dropbag_values::geo::Coordinates;
use dropbag_values::sport::Sport;
use dropbag_values::text;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::Distance;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::course::Course;
use super::day_rule::get_month_name;
use super::schedule::{Calendar, RaceDay, Schedule};
use crate::places::Site;

/// A longer range of dates is a season or a series, not one event.
pub const MAX_EVENT_DAY_COUNT: u8 = 31;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Race {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    pub tags: Vec<String>,
    pub status: Option<RaceStatus>,
    pub sport: Sport,
    pub terrain: Option<Terrain>,
    /// The main course first.
    pub courses: Vec<Course>,
    /// Listed formats with no distance for one athlete, as written: "24 hours", "marathon relay".
    pub other_formats: Vec<String>,
    pub calendar: Calendar,
    /// The number of days that the event continues after its first, below [`MAX_EVENT_DAY_COUNT`].
    pub extra_day_count: u8,
    pub start_time: Option<NaiveTime>,
    pub zone: Tz,
    pub town: Option<String>,
    pub venue: Option<String>,
    pub coordinates: Option<Coordinates>,
    /// True if `coordinates` are those of the town.
    pub is_located_by_town: bool,
    /// Above sea level.
    pub elevation: Option<Distance>,
    pub registration: Registration,
    pub notes: Option<String>,
    /// A sentence that says how another file contradicts this entry.
    pub conflict_note: Option<String>,
    pub source_url: Option<String>,
    pub last_checked: Option<NaiveDate>,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum RaceStatus {
    Cancelled,
    Postponed,
    #[strum(to_string = "sold out")]
    SoldOut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Terrain {
    Road,
    Trail,
    Gravel,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registration {
    pub opens: Option<DateTime<Utc>>,
    pub closes: Option<DateTime<Utc>>,
    /// The state when the listing was saved. It is used only if there are no dates.
    pub was_open: Option<bool>,
}

/// The source of an entry. Of two entries for one race, the earlier variant takes precedence.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
pub enum Origin {
    /// The athlete's own table.
    Own,
    BikeReg,
    RunReg,
    TriReg,
    RunSignup,
    #[strum(to_string = "iCalendar")]
    ICalendar,
}

impl Race {
    /// Creates a race with no date, place or course.
    pub fn new(name: String, sport: Sport, zone: Tz, origin: Origin) -> Self {
        Self {
            id: String::new(),
            name,
            aliases: Vec::new(),
            tags: Vec::new(),
            status: None,
            sport,
            terrain: None,
            courses: Vec::new(),
            other_formats: Vec::new(),
            calendar: Schedule::Unknown.into(),
            extra_day_count: 0,
            start_time: None,
            zone,
            town: None,
            venue: None,
            coordinates: None,
            is_located_by_town: false,
            elevation: None,
            registration: Registration::default(),
            notes: None,
            conflict_note: None,
            source_url: None,
            last_checked: None,
            origin,
        }
    }

    pub fn get_site(&self) -> Option<Site> {
        Some(Site {
            coordinates: self.coordinates?,
            elevation: self.elevation,
        })
    }

    /// Returns false if either town is unknown. "Verona" and "Verona, WI" are one town.
    pub fn has_different_town(&self, other: &Self) -> bool {
        match (self.get_town_key(), other.get_town_key()) {
            (Some(first), Some(second)) => {
                !first.starts_with(&second) && !second.starts_with(&first)
            }
            _ => false,
        }
    }

    /// The key ends with a separator, so that "verona_" is a prefix of "verona_wi_" and "vero_" is not.
    pub fn get_town_key(&self) -> Option<String> {
        Some(text::normalize_key(self.town.as_ref()?) + "_")
    }

    /// Returns true if the edition on `day` has certainly ended before `today`.
    pub fn is_past(&self, day: RaceDay, today: NaiveDate) -> bool {
        match day.get_span() {
            Some(span) => span.end + Days::new(self.extra_day_count.into()) < today,
            None => false,
        }
    }

    pub fn iter_names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.aliases)
    }

    /// Returns the text that a query may add to the name: town, tags, month, sport, terrain and distances.
    pub fn list_search_hints(&self) -> Vec<String> {
        let mut hints = self.tags.clone();
        hints.extend(self.town.clone());
        if let Some(month) = self.calendar.schedule.get_month() {
            hints.push(get_month_name(month).to_owned());
        }
        match self.sport {
            // "run" and "walk" are stop words.
            Sport::Run | Sport::Walk => {}
            Sport::Ride => hints.push("ride bike".to_owned()),
            sport => hints.push(sport.to_string()),
        }
        if let Some(terrain) = self.terrain {
            hints.push(terrain.to_string());
        }
        for course in &self.courses {
            hints.extend(course.list_spellings());
        }
        hints.extend_from_slice(&self.other_formats);
        hints
    }
}

impl Terrain {
    /// Returns the terrain that text such as "trail run" or "MTB" names.
    pub fn find_in_text(text: &str) -> Option<Self> {
        let key = text::normalize_key(text)
            .replace("off_road", "trail")
            .replace("cross_country", "xc");
        key.split('_').find_map(Self::from_word)
    }

    fn from_word(word: &str) -> Option<Self> {
        match word {
            "road" | "criterium" => Some(Self::Road),
            "trail" | "trails" | "mtb" | "mountain" | "fell" | "xc" => Some(Self::Trail),
            "gravel" => Some(Self::Gravel),
            _ => None,
        }
    }
}
