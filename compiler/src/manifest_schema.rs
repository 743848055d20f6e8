//! Describes the manifest's keys, from the types that read them.

use schemars::{JsonSchema, Schema, json_schema, schema_for};

use crate::{activities, athlete, books, fetched, plan, profile, sheet, tables, wellness};

pub struct ManifestSection {
    /// In markdown.
    pub title: &'static str,
    pub schema: Schema,
}

fn describe_section<Settings: JsonSchema>(title: &'static str) -> ManifestSection {
    ManifestSection {
        title,
        schema: schema_for!(Settings),
    }
}

/// Top-level keys are read one by one, so they have no type of their own.
fn describe_top_level() -> ManifestSection {
    let schema = json_schema!({
        "properties": {
            "name": { "description": "What clients call the server: up to 32 letters, digits, dashes and underscores." },
            "timezone": { "description": "An IANA zone. It decides what day it is, whatever the computer's own zone." },
            "units": {
                "description": "\"metric\" or \"imperial\", for answers and for numbers with no unit; or a table of \
                    `distance`, `elevation`, `temperature` and `weight`, like `{ distance = \"mi\", temperature = \"C\" }`."
            },
            "version": { "description": "Your own version of the seed, as text." },
            "sample": { "description": "`true` makes answers say that the data is made up." },
        },
        "required": ["name", "timezone", "units"],
    });
    ManifestSection {
        title: "Top level",
        schema,
    }
}

pub fn describe_manifest() -> Vec<ManifestSection> {
    vec![
        describe_top_level(),
        describe_section::<profile::HomeSettings>("`[home]`"),
        describe_section::<athlete::AthleteSettings>("`[athlete]`"),
        describe_section::<athlete::ResultSettings>("`[[athlete.results]]`"),
        describe_section::<activities::settings::Section>("`[activities]`"),
        describe_section::<wellness::Section>("`[wellness]`"),
        describe_section::<plan::spreadsheet::settings::PlanSection>("`[plan]`"),
        describe_section::<books::settings::RawSettings>("`[books]`"),
        describe_section::<fetched::settings::Section>("`[fetch]`"),
        describe_section::<sheet::FileSettings>(
            "One file: `[races.NAME]`, `[rides.NAME]`, `[climate.NAME]`, `[places.NAME]` or `files.NAME`",
        ),
        describe_section::<sheet::ColumnSettings>("One column of that file: `columns.KEY`"),
        describe_section::<tables::settings::TableSettings>("`[tables.NAME]`"),
        describe_section::<tables::settings::ColumnSettings>(
            "One column of that table: `columns.NAME`",
        ),
        describe_section::<tables::settings::ToolSettings>("`[tables.NAME.tools.TOOL]`"),
        describe_section::<tables::settings::FilterSettings>(
            "One argument of that tool: `filters.NAME`",
        ),
    ]
}
