//! `summary` tools return counts, sums and means, over all matches and for each group of them.

use chrono::NaiveDate;
use dropbag_pack::tables::{Cell, Column, Period, SummaryTool};
use dropbag_values::dates::DateRange;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;
use strum::IntoEnumIterator;

use super::filter::{FilterSummary, FilteredRows, apply_filters};
use super::parameters::{
    build_optional_parameter, list_date_parameters, list_pagination_parameters,
};
use super::request::TableRequest;
use crate::domain::tables::aggregate::{
    ColumnTotal, RowGroup, get_period_range, group_by_period, group_by_value,
};
use crate::error::ToolError;
use crate::tool::pagination::Page;
use crate::tool::{Kind, Parameter};

const DEFAULT_LIMIT: usize = 36;

type ValuesByColumn = Map<String, Value>;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct SummaryResponse {
    #[serde(flatten)]
    summary: FilterSummary,
    #[serde(flatten)]
    statistics: Statistics,
    groups: Option<Vec<Group>>,
    /// Of the groups.
    #[serde(flatten)]
    page: Option<Page>,
    advisory: Option<String>,
}

/// A column with no filled cell has no sum, rather than a sum of zero.
#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
struct Statistics {
    count: usize,
    sums: Option<ValuesByColumn>,
    means: Option<ValuesByColumn>,
    /// For each column, how many rows its sum and mean leave out.
    rows_not_recorded: Option<ValuesByColumn>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct Group {
    /// Absent for the rows that leave the column empty.
    group: Option<String>,
    /// A period's days, as far as they are in the requested range.
    #[serde(flatten)]
    days: Option<DateRange>,
    #[serde(flatten)]
    statistics: Statistics,
}

/// The `group_by` argument.
#[derive(Clone, Copy)]
struct Grouping<'a> {
    column: &'a Column,
    period: Option<Period>,
}

pub fn list_parameters(tool: &SummaryTool) -> Vec<Parameter> {
    let mut choices = Vec::new();
    if tool.dates.is_some() {
        choices.extend(Period::iter().map(|period| period.to_string()));
    }
    choices.extend(tool.groups.iter().map(|column| column.name.clone()));

    let mut parameters = list_date_parameters(tool.dates.as_ref());
    if !choices.is_empty() {
        parameters.push(build_optional_parameter(
            "group_by",
            Kind::Choice(choices),
            Some("Adds figures for each group."),
        ));
        parameters.extend(list_pagination_parameters());
    }
    parameters
}

pub fn summarize_rows(
    request: &TableRequest,
    tool: &SummaryTool,
) -> Result<SummaryResponse, ToolError> {
    let FilteredRows {
        row_indexes,
        range: requested_range,
        mut summary,
    } = apply_filters(request, tool.dates.as_ref())?;
    let table_range = tool.dates.as_ref().and_then(|dates| dates.range);
    let range = requested_range.or(table_range);
    summary.set_range(range);
    let mut response = SummaryResponse {
        summary,
        statistics: compute_statistics(request, tool, &row_indexes)?,
        groups: None,
        page: None,
        advisory: format_coverage_advisory(requested_range, table_range),
    };
    if let Some(grouping) = find_grouping(tool, request.get_text("group_by")) {
        let cells = request.tables.read_column(grouping.column)?;
        let row_groups = match grouping.period {
            Some(period) => group_by_period(&row_indexes, cells, period),
            None => group_by_value(&row_indexes, cells),
        };
        let (groups, page) =
            request
                .get_pagination()
                .paginate(row_groups, DEFAULT_LIMIT, |row_group| {
                    format_group(request, tool, grouping, &row_group, range)
                })?;
        response.groups = Some(groups);
        response.page = Some(page);
    }
    Ok(response)
}

fn format_coverage_advisory(
    requested_range: Option<DateRange>,
    table_range: Option<DateRange>,
) -> Option<String> {
    let (requested_range, DateRange { start, end }) = (requested_range?, table_range?);
    if start <= requested_range.start && requested_range.end <= end {
        return None;
    }
    Some(format!(
        "The table's rows run from {start} to {end}. It does not say what happened outside those days."
    ))
}

/// `name` is one of the parameter's choices.
fn find_grouping<'a>(tool: &'a SummaryTool, name: Option<&str>) -> Option<Grouping<'a>> {
    let name = name?;
    if let Some(dates) = &tool.dates
        && let Ok(period) = name.parse()
    {
        return Some(Grouping {
            column: &dates.column,
            period: Some(period),
        });
    }
    let column = tool.groups.iter().find(|column| column.name == name)?;
    Some(Grouping {
        column,
        period: None,
    })
}

fn format_group(
    request: &TableRequest,
    tool: &SummaryTool,
    grouping: Grouping,
    row_group: &RowGroup,
    range: Option<DateRange>,
) -> Result<Group, ToolError> {
    let statistics = compute_statistics(request, tool, &row_group.row_indexes)?;
    let mut group = Group {
        group: None,
        days: None,
        statistics,
    };
    let Some(key) = row_group.key else {
        return Ok(group);
    };
    if let (Some(period), Some(range)) = (grouping.period, range) {
        let days = get_period_range(period, key.to_date());
        group.group = Some(format_period_name(period, days.start));
        group.days = Some(DateRange {
            start: days.start.max(range.start),
            end: days.end.min(range.end),
        });
    } else {
        group.group = Some(request.formatter.format_as_text(grouping.column, key)?);
    }
    Ok(group)
}

fn format_period_name(period: Period, start: NaiveDate) -> String {
    let pattern = match period {
        Period::Day => "%F",
        Period::Week => "%G-W%V",
        Period::Month => "%Y-%m",
        Period::Year => "%Y",
    };
    start.format(pattern).to_string()
}

fn compute_statistics(
    request: &TableRequest,
    tool: &SummaryTool,
    row_indexes: &[usize],
) -> Result<Statistics, ToolError> {
    let mut statistics = Statistics {
        count: row_indexes.len(),
        ..Statistics::default()
    };
    let get_sum: fn(&ColumnTotal) -> Option<Cell> = ColumnTotal::get_sum;
    for (columns, get_value, values) in [
        (&tool.sums, get_sum, &mut statistics.sums),
        (&tool.means, ColumnTotal::get_mean, &mut statistics.means),
    ] {
        for column in columns {
            let total = ColumnTotal::new(request.tables.read_column(column)?, row_indexes);
            if let Some(cell) = get_value(&total) {
                let value = request.formatter.format_as_json(column, cell)?;
                values
                    .get_or_insert_default()
                    .insert(column.name.clone(), value);
            }
            let empty_count = row_indexes.len() - total.filled_count;
            if empty_count > 0 {
                statistics
                    .rows_not_recorded
                    .get_or_insert_default()
                    .insert(column.name.clone(), empty_count.into());
            }
        }
    }
    Ok(statistics)
}
