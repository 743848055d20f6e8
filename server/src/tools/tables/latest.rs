//! `latest` tools return the newest row, and its age.

use dropbag_pack::tables::{Cell, ColumnType, LatestTool};
use dropbag_values::dates::format_day_offset;
use dropbag_values::text::format_count;
use dropbag_values::units::Elapsed;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::filter::{FilterSummary, FilteredRows, apply_filters};
use super::request::TableRequest;
use super::row::Row;
use crate::domain::tables::latest::{DatedRow, find_latest_row};
use crate::error::ToolError;

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct LatestResponse<'a> {
    last_known: Option<Row<'a>>,
    not_recorded: Option<Vec<&'a str>>,
    as_of: Option<String>,
    /// Only if the row has a time as well as a date.
    age: Option<String>,
    age_days: Option<i64>,
    advisory: String,
    #[serde(flatten)]
    summary: FilterSummary,
}

pub fn get_latest_row<'a>(
    request: &TableRequest<'a>,
    tool: &LatestTool,
) -> Result<LatestResponse<'a>, ToolError> {
    let FilteredRows {
        row_indexes,
        summary,
        ..
    } = apply_filters(request, None)?;
    let now = match tool.date.column_type {
        ColumnType::DateTime => Cell::from(request.context.now),
        _ => Cell::from(request.context.today),
    };
    let latest = find_latest_row(&row_indexes, request.tables.read_column(&tool.date)?, now);
    let mut response = match latest.row {
        Some(row) => describe_row(request, tool, row, now)?,
        None => LatestResponse {
            advisory: "Nothing is recorded up to now.".to_owned(),
            ..LatestResponse::default()
        },
    };
    let date_name = &tool.date.name;
    if latest.tie_count > 1 {
        response.advisory += &format!(
            " It is one of {} rows with that {date_name}.",
            latest.tie_count
        );
    }
    if latest.ignored_count > 0 {
        let rows = format_count(latest.ignored_count, "row");
        response.advisory +=
            &format!(" Not counted: {rows} with no {date_name}, or one in the future.");
    }
    Ok(LatestResponse {
        summary,
        ..response
    })
}

fn describe_row<'a>(
    request: &TableRequest<'a>,
    tool: &LatestTool,
    dated_row: DatedRow,
    now: Cell,
) -> Result<LatestResponse<'a>, ToolError> {
    let DatedRow { row_index, date } = dated_row;
    let has_time = tool.date.column_type == ColumnType::DateTime;
    let day = if has_time {
        request
            .context
            .to_local_time(date.to_instant())
            .date_naive()
    } else {
        date.to_date()
    };
    let day_offset = day - request.context.today;
    let row = request.format_row(row_index)?;
    Ok(LatestResponse {
        not_recorded: row.list_empty_columns(),
        last_known: Some(row),
        as_of: Some(request.formatter.format_as_text(&tool.date, date)?),
        age: has_time.then_some(Elapsed::from_seconds(now.0 - date.0).to_string()),
        age_days: Some(-day_offset.num_days()),
        advisory: format!(
            "Recorded {}, and not live: it may have changed since.",
            format_day_offset(day_offset)
        ),
        summary: FilterSummary::default(),
    })
}
