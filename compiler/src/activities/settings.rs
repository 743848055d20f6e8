//! The manifest's `[activities]` section.

use chrono::NaiveDate;
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::ParseError;
use dropbag_values::dates::{DateRange, parse_date};
use dropbag_values::sport::Sport;
use dropbag_values::units::Units;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::table::list_column_keys;
use super::table::settings::TableSettings;
use crate::build::Build;
use crate::manifest::parse_units;
use crate::seed::SeedFile;
use crate::sheet::SheetSettings;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    /// "metric" or "imperial", for lists that name no unit.
    #[schemars(with = "Option<serde_json::Value>")]
    csv_units: Option<Spanned<Value>>,
    /// The same, for pool swims.
    #[schemars(with = "Option<serde_json::Value>")]
    csv_pool_units: Option<Spanned<Value>>,
    /// The log has every activity from this day on.
    #[schemars(with = "Option<serde_json::Value>")]
    complete_from: Option<Spanned<Value>>,
    /// The log has every activity up to this day.
    #[schemars(with = "Option<serde_json::Value>")]
    complete_to: Option<Spanned<Value>>,
    /// The sports that the log is complete for.
    #[schemars(with = "serde_json::Value")]
    sports: Vec<Spanned<Value>>,
    /// Settings for single tables.
    files: SheetSettings,
}

pub struct Settings {
    seed_units: Units,
    road_units: Option<Units>,
    pool_units: Option<Units>,
    files: SheetSettings,
    complete_from: Option<NaiveDate>,
    complete_to: Option<NaiveDate>,
    /// Sports that the log would show, though it may hold none.
    pub sports: Vec<Sport>,
}

impl Settings {
    pub fn read(build: &mut Build) -> Self {
        let section: Section = build.take_settings("activities").unwrap_or_default();
        let keys = list_column_keys();
        let settings = Self {
            seed_units: build.profile.units,
            road_units: parse_setting(build, section.csv_units.as_ref(), parse_units),
            pool_units: parse_setting(build, section.csv_pool_units.as_ref(), parse_units),
            files: build.check_sheet_settings(
                section.files,
                "activities.files",
                SeedDirectory::Activities,
                &keys,
            ),
            complete_from: parse_setting(build, section.complete_from.as_ref(), parse_date),
            complete_to: parse_setting(build, section.complete_to.as_ref(), parse_date),
            sports: section
                .sports
                .iter()
                .filter_map(|value| parse_setting(build, Some(value), Sport::parse))
                .collect(),
        };
        if let Some(value) = section.complete_to
            && settings.complete_to.is_some()
            && settings.complete_to < settings.complete_from
        {
            let error = ParseError::new("`complete_to` is before `complete_from`", "swap them");
            build
                .diagnostics
                .push(build.manifest.build_error(value.span(), error));
        }
        settings
    }

    pub fn get_table_settings(&self, file: &SeedFile) -> TableSettings {
        TableSettings {
            seed_units: self.seed_units,
            road_units: self.road_units,
            pool_units: self.pool_units,
            file: self.files.for_file(file),
        }
    }

    /// Returns the days that are declared complete. A missing bound is that of `log_range`, without its last day.
    pub fn get_complete_range(&self, log_range: DateRange) -> Option<DateRange> {
        if self.complete_from.is_none() && self.complete_to.is_none() {
            return None;
        }
        let start = self.complete_from.unwrap_or(log_range.start);
        let end = self.complete_to.or(log_range.end.pred_opt())?;
        DateRange::new(start, end).ok()
    }
}

fn parse_setting<T>(
    build: &mut Build,
    value: Option<&Spanned<Value>>,
    parse: fn(&str) -> Result<T, ParseError>,
) -> Option<T> {
    build
        .manifest
        .parse_value(value?, &mut build.diagnostics, parse)
}
