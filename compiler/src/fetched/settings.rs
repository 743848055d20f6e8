//! The manifest's `[fetch]` section. Every source is off until it is named there.

use std::collections::BTreeMap;
use std::path::Path;

use dropbag_pack::contents::SeedDirectory;
use dropbag_pack::profile::Profile;
use dropbag_values::flag::parse_flag;
use dropbag_values::units::Distance;
use dropbag_values::{ParseError, text};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::build::Build;
use crate::build::Options;
use crate::diagnostic::Diagnostic;
use crate::seed::MANIFEST_FILE_NAME;

pub const CALENDAR_VARIABLE: &str = "DROPBAG_CALENDAR_URL";
pub const INTERVALS_VARIABLE: &str = "DROPBAG_INTERVALS_KEY";
pub const RUNSIGNUP_TOKEN_VARIABLE: &str = "DROPBAG_RUNSIGNUP_TOKEN";
pub const RUNSIGNUP_SECRET_VARIABLE: &str = "DROPBAG_RUNSIGNUP_SECRET";
const DEFAULT_RADIUS: Distance = Distance::from_kilometres(150.0);

#[derive(Debug, Default)]
pub struct Settings {
    pub forecasts: bool,
    pub normals: bool,
    pub towns: bool,
    /// Towns to fetch weather for, besides home and races.
    pub places: Vec<String>,
    pub calendar: bool,
    pub intervals_icu: bool,
    /// Sleep, HRV, resting heart rate and weight from intervals.icu.
    pub wellness: bool,
    /// Search radius around home, as are `runreg` and `trireg`.
    pub bikereg: Option<Distance>,
    pub runreg: Option<Distance>,
    pub trireg: Option<Distance>,
    pub runsignup: Option<ZipcodeSearch>,
    /// The address of each public feed, by the stem of its file.
    pub race_calendars: BTreeMap<String, String>,
    /// Contact address, sent in the User-Agent header.
    pub contact: Option<String>,
}

#[derive(Debug)]
pub struct ZipcodeSearch {
    pub zipcode: String,
    pub radius: Distance,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `zipcode` and `radius`")]
struct ZipcodeSection {
    zipcode: Spanned<Value>,
    radius: Option<Spanned<Value>>,
}

/// Flags are untyped here, because serde's error message would quote a secret pasted in place of one.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// `true` fetches forecasts.
    #[schemars(with = "Option<serde_json::Value>")]
    forecasts: Option<Spanned<Value>>,
    /// `true` fetches climate normals.
    #[schemars(with = "Option<serde_json::Value>")]
    normals: Option<Spanned<Value>>,
    /// `true` looks up towns that have no coordinates.
    #[schemars(with = "Option<serde_json::Value>")]
    towns: Option<Spanned<Value>>,
    /// Towns to keep weather for, besides home and races.
    #[serde(default)]
    places: Vec<String>,
    /// `true` fetches the plan from `DROPBAG_CALENDAR_URL`.
    #[schemars(with = "Option<serde_json::Value>")]
    calendar: Option<Spanned<Value>>,
    /// `true` fetches activities, with `DROPBAG_INTERVALS_KEY`.
    #[schemars(with = "Option<serde_json::Value>")]
    intervals_icu: Option<Spanned<Value>>,
    /// `true` also fetches wellness from intervals.icu.
    #[schemars(with = "Option<serde_json::Value>")]
    wellness: Option<Spanned<Value>>,
    /// Fetches bike races within this distance of home.
    #[schemars(with = "Option<serde_json::Value>")]
    bikereg: Option<Spanned<Value>>,
    /// The same, for running races.
    #[schemars(with = "Option<serde_json::Value>")]
    runreg: Option<Spanned<Value>>,
    /// The same, for triathlons.
    #[schemars(with = "Option<serde_json::Value>")]
    trireg: Option<Spanned<Value>>,
    /// RunSignup races near a US `zipcode`, within a `radius`, with your own key.
    #[schemars(with = "Option<serde_json::Value>")]
    runsignup: Option<ZipcodeSection>,
    /// A name and an address for each iCalendar feed of races.
    #[serde(default)]
    race_calendars: BTreeMap<String, String>,
    /// An e-mail or web address, which the US National Weather Service asks for.
    #[schemars(with = "Option<serde_json::Value>")]
    contact: Option<Spanned<Value>>,
}

impl Settings {
    /// Returns a seed's profile and settings, or the errors in its manifest.
    pub fn load(root: &Path) -> Result<(Profile, Self), Vec<Diagnostic>> {
        let options = Options::default();
        let mut build = Build::open(root, &options);
        let settings = Self::read(&mut build);
        build
            .diagnostics
            .retain(|diagnostic| diagnostic.is_error() && diagnostic.file == MANIFEST_FILE_NAME);
        if !build.diagnostics.is_empty() {
            return Err(build.diagnostics);
        }
        Ok((build.profile, settings))
    }

    /// The environment variables that the enabled sources require.
    pub fn list_secret_variables(&self) -> Vec<&'static str> {
        let mut variables = Vec::new();
        if self.calendar {
            variables.push(CALENDAR_VARIABLE);
        }
        if self.intervals_icu || self.wellness {
            variables.push(INTERVALS_VARIABLE);
        }
        if self.runsignup.is_some() {
            variables.extend([RUNSIGNUP_TOKEN_VARIABLE, RUNSIGNUP_SECRET_VARIABLE]);
        }
        variables
    }

    /// The directories whose enabled sources change from day to day.
    pub(crate) fn list_daily_directories(&self) -> Vec<SeedDirectory> {
        let has_race_source = self.bikereg.or(self.runreg).or(self.trireg).is_some()
            || self.runsignup.is_some()
            || !self.race_calendars.is_empty();
        let mut directories = Vec::new();
        for (directory, is_enabled) in [
            (SeedDirectory::Plan, self.calendar),
            (SeedDirectory::Activities, self.intervals_icu),
            (SeedDirectory::Wellness, self.wellness),
            (SeedDirectory::Races, has_race_source),
            (SeedDirectory::Forecasts, self.forecasts),
        ] {
            if is_enabled {
                directories.push(directory);
            }
        }
        directories
    }

    pub(crate) fn read(build: &mut Build) -> Self {
        let first_new_index = build.diagnostics.len();
        let settings = match build.take_settings("fetch") {
            Some(section) => Self::parse(section, build),
            None => Self::default(),
        };
        for diagnostic in &mut build.diagnostics[first_new_index..] {
            diagnostic.source = Some("(not shown, as it may contain a secret)".to_owned());
        }
        settings
    }

    fn parse(section: Section, build: &mut Build) -> Self {
        Self {
            forecasts: read_flag(build, section.forecasts, None),
            normals: read_flag(build, section.normals, None),
            towns: read_flag(build, section.towns, None),
            places: section
                .places
                .iter()
                .map(|name| text::clean_line(name))
                .collect(),
            calendar: read_flag(build, section.calendar, Some(CALENDAR_VARIABLE)),
            intervals_icu: read_flag(build, section.intervals_icu, Some(INTERVALS_VARIABLE)),
            wellness: read_flag(build, section.wellness, Some(INTERVALS_VARIABLE)),
            bikereg: read_radius(build, section.bikereg),
            runreg: read_radius(build, section.runreg),
            trireg: read_radius(build, section.trireg),
            runsignup: read_zipcode_search(build, section.runsignup),
            race_calendars: read_race_calendars(build, section.race_calendars),
            contact: read_contact(build, section.contact),
        }
    }
}

/// If the source has a `secret_variable`, an invalid value is not quoted: it may be that secret.
fn read_flag(
    build: &mut Build,
    value: Option<Spanned<Value>>,
    secret_variable: Option<&str>,
) -> bool {
    let Some(value) = value else { return false };
    let parse = |text: &str| match (parse_flag(text), secret_variable) {
        (Err(_), Some(variable)) => Err(ParseError::new(
            "expected true or false: a key or a private URL does not belong in the manifest",
            format!("write `true`, and put the secret in the environment variable {variable}"),
        )),
        (result, _) => result,
    };
    build
        .manifest
        .parse_value(&value, &mut build.diagnostics, parse)
        == Some(true)
}

fn read_radius(build: &mut Build, value: Option<Spanned<Value>>) -> Option<Distance> {
    let value = value?;
    let parse = |text: &str| match text {
        "false" => Ok(None),
        "true" => Ok(Some(DEFAULT_RADIUS)),
        _ => Distance::parse(text, build.profile.units).map(Some),
    };
    let radius = build
        .manifest
        .parse_value(&value, &mut build.diagnostics, parse)??;
    if build.profile.home.is_none() {
        let error = ParseError::new(
            "races are not fetched: the search needs the location of home",
            "add [home], with its coordinates",
        );
        let warning = build
            .manifest
            .build_error(value.span(), error)
            .into_warning();
        build.diagnostics.push(warning);
    }
    Some(radius)
}

fn read_zipcode_search(
    build: &mut Build,
    section: Option<ZipcodeSection>,
) -> Option<ZipcodeSearch> {
    let section = section?;
    let (manifest, diagnostics) = (&build.manifest, &mut build.diagnostics);
    let zipcode = manifest.parse_value(&section.zipcode, diagnostics, parse_zipcode)?;
    let radius = match &section.radius {
        Some(value) => manifest.parse_value(value, diagnostics, |text| {
            Distance::parse(text, build.profile.units)
        })?,
        None => DEFAULT_RADIUS,
    };
    Some(ZipcodeSearch { zipcode, radius })
}

fn parse_zipcode(text: &str) -> Result<String, ParseError> {
    if text.len() != 5 || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(ParseError::new(
            "`zipcode` is not a US ZIP code",
            r#"write five digits, like "02134""#,
        ));
    }
    Ok(text.to_owned())
}

/// Each name becomes a file name, so it must be a plain word.
fn read_race_calendars(
    build: &mut Build,
    calendars: BTreeMap<String, String>,
) -> BTreeMap<String, String> {
    for name in calendars.keys() {
        if name.is_empty() || name.replace('-', "_") != text::normalize_key(name) {
            let problem = format!(
                "`race_calendars`: {} is not a valid name",
                text::quote_text(name)
            );
            let hint = "use lower-case letters and digits, joined by - or _";
            build
                .diagnostics
                .push(Diagnostic::error(MANIFEST_FILE_NAME, problem, hint));
        }
    }
    calendars
}

fn read_contact(build: &mut Build, value: Option<Spanned<Value>>) -> Option<String> {
    build
        .manifest
        .parse_value(&value?, &mut build.diagnostics, parse_contact)
}

fn parse_contact(text: &str) -> Result<String, ParseError> {
    let is_valid_header_value =
        !text.is_empty() && text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if !is_valid_header_value {
        return Err(ParseError::invalid_value(
            text,
            "a contact",
            "write an email or web address, in ASCII",
        ));
    }
    Ok(text.to_owned())
}
