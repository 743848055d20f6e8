//! The `dropbag://contents` resource: what the pack holds, and how fresh it is.

use chrono::NaiveDate;
use dropbag_pack::PackError;
use dropbag_pack::contents::SeedDirectory;
use dropbag_values::dates::format_day_offset;
use dropbag_values::units::Units;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::context::Context;
use crate::store::Store;
use crate::tool::catalog::{Catalog, Resource};
use crate::tool::to_json;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Contents {
    name: String,
    version: Option<String>,
    timezone: &'static str,
    units: Units,
    sample: Option<&'static str>,
    #[serde(rename = "holds")]
    directories: Vec<DirectoryStatus>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct DirectoryStatus {
    #[serde(rename = "folder")]
    directory: SeedDirectory,
    summary: String,
    first_day: Option<NaiveDate>,
    last_day: Option<NaiveDate>,
    /// How far off the last day is, in words.
    ends: Option<String>,
    skipped: Option<usize>,
}

pub fn get_contents(context: &Context) -> Result<Contents, PackError> {
    Ok(Contents {
        name: context.profile.name.clone(),
        version: context.profile.version.clone(),
        timezone: context.profile.zone.name(),
        units: context.units,
        sample: context.get_sample_note(),
        directories: list_directory_status(context)?,
    })
}

pub fn list_directory_status(context: &Context) -> Result<Vec<DirectoryStatus>, PackError> {
    let mut statuses = Vec::new();
    for summary in context.store.open_summaries()? {
        statuses.push(DirectoryStatus {
            directory: summary.directory,
            summary: summary.summary.clone(),
            first_day: summary.first_day,
            last_day: summary.last_day,
            ends: summary
                .last_day
                .map(|day| format_day_offset(day - context.today)),
            skipped: if summary.skipped > 0 {
                Some(summary.skipped)
            } else {
                None
            },
        });
    }
    Ok(statuses)
}

pub fn register(_: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    catalog.resources.push(Resource {
        uri: "dropbag://contents",
        name: "contents",
        description: "What this pack holds, and how fresh each part is.",
        mime_type: "application/json",
        read: |context, _| Ok(Some(to_json(&get_contents(context)?)?)),
        completers: &[],
    });
    Ok(())
}
