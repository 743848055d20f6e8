//! The manifest's `[plan]` table.

use chrono::{NaiveDate, Weekday};
use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::races::Race;
use dropbag_values::ParseError;
use dropbag_values::dates::parse_date;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::race_date::parse_race_date;
use crate::build::Build;
use crate::seed::SeedFile;
use crate::sheet::{FileSettings, SheetSettings, format_as_cell};

/// The keys of a file's `columns` and `defaults`, with [`WEEKDAY_KEYS`].
const FILE_KEYS: [&str; 15] = [
    "date",
    "week",
    "day",
    "time",
    "sport",
    "workout",
    "description",
    "location",
    "distance",
    "duration",
    "start",
    "race",
    "days",
    "sheet",
    "athlete",
];
pub const WEEKDAY_KEYS: [(&str, Weekday); 7] = [
    ("monday", Weekday::Mon),
    ("tuesday", Weekday::Tue),
    ("wednesday", Weekday::Wed),
    ("thursday", Weekday::Thu),
    ("friday", Weekday::Fri),
    ("saturday", Weekday::Sat),
    ("sunday", Weekday::Sun),
];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PlanSection {
    /// The first day of a plan that has no dates.
    #[schemars(with = "Option<serde_json::Value>")]
    start: Option<Spanned<Value>>,
    /// Or the race that it ends with: a date, or a name in `races/`.
    #[schemars(with = "Option<serde_json::Value>")]
    race: Option<Spanned<Value>>,
    /// Settings for single tables.
    files: SheetSettings,
}

/// The date that ties a plan with no dates to the calendar.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    Start(NaiveDate),
    Race(NaiveDate),
}

pub struct PlanSettings<'a> {
    anchor: Option<Anchor>,
    files: SheetSettings,
    races: Vec<&'a Race>,
}

impl<'a> PlanSettings<'a> {
    pub fn read(build: &mut Build, races: Vec<&'a Race>) -> Self {
        let section: PlanSection = build.take_settings("plan").unwrap_or_default();
        if let (Some(_), Some(race)) = (&section.start, &section.race) {
            let error = ParseError::new("both `start` and `race` are set", "keep one of them");
            build
                .diagnostics
                .push(build.manifest.build_error(race.span(), error));
        }
        let start = parse_date_setting(build, section.start, parse_date);
        let race = parse_date_setting(build, section.race, |text| parse_race_date(text, &races));
        let keys = [&FILE_KEYS[..], &WEEKDAY_KEYS.map(|(key, _)| key)].concat();
        let files =
            build.check_sheet_settings(section.files, "plan.files", SeedDirectory::Plan, &keys);
        Self {
            anchor: start.map(Anchor::Start).or(race.map(Anchor::Race)),
            files,
            races,
        }
    }

    pub fn get_file_settings(&self, file: &SeedFile) -> FileSettings {
        self.files.for_file(file)
    }

    /// A file's own `defaults.start` or `defaults.race` overrides that of `[plan]`.
    pub fn find_anchor(&self, file_settings: &FileSettings) -> Result<Option<Anchor>, ParseError> {
        if let Some(text) = file_settings.get_default("start") {
            return Ok(Some(Anchor::Start(parse_date(&text)?)));
        }
        if let Some(text) = file_settings.get_default("race") {
            return Ok(Some(Anchor::Race(parse_race_date(&text, &self.races)?)));
        }
        Ok(self.anchor)
    }
}

fn parse_date_setting(
    build: &mut Build,
    value: Option<Spanned<Value>>,
    parser: impl FnOnce(&str) -> Result<NaiveDate, ParseError>,
) -> Option<NaiveDate> {
    let value = value?;
    match parser(&format_as_cell(value.get_ref())) {
        Ok(date) => Some(date),
        Err(error) => {
            build
                .diagnostics
                .push(build.manifest.build_error(value.span(), error));
            None
        }
    }
}
