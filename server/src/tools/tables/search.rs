//! `search` tools list the rows that pass some filters.

use dropbag_pack::tables::{SearchTool, SortOrder};
use schemars::JsonSchema;
use serde::Serialize;

use super::filter::{FilterSummary, FilteredRows, apply_filters};
use super::parameters::{
    build_optional_parameter, list_date_parameters, list_pagination_parameters,
};
use super::request::TableRequest;
use super::row::Row;
use crate::domain::tables::sort::sort_rows;
use crate::error::ToolError;
use crate::tool::pagination::Page;
use crate::tool::{Kind, Parameter};

const DEFAULT_LIMIT: usize = 20;

#[derive(Serialize, JsonSchema)]
pub struct SearchResponse<'a> {
    rows: Vec<Row<'a>>,
    #[serde(flatten)]
    page: Page,
    #[serde(flatten)]
    summary: FilterSummary,
}

pub fn list_parameters(tool: &SearchTool) -> Vec<Parameter> {
    let mut parameters = list_date_parameters(tool.dates.as_ref());
    if let [default_order, _, ..] = &tool.orders[..] {
        let choices = Kind::Choice(tool.orders.iter().map(format_order_name).collect());
        let description = format!("Default: {}.", format_order_name(default_order));
        parameters.push(build_optional_parameter(
            "sort",
            choices,
            Some(&description),
        ));
    }
    parameters.extend(list_pagination_parameters());
    parameters
}

pub fn search_rows<'a>(
    request: &TableRequest<'a>,
    tool: &SearchTool,
) -> Result<SearchResponse<'a>, ToolError> {
    let FilteredRows {
        mut row_indexes,
        summary,
        ..
    } = apply_filters(request, tool.dates.as_ref())?;
    if let Some(order) = find_order(tool, request.get_text("sort")) {
        let cells = request.tables.read_column(&order.column)?;
        sort_rows(
            &mut row_indexes,
            request.get_page_range(DEFAULT_LIMIT),
            cells,
            order.is_descending,
        );
    }
    let (rows, page) = request
        .get_pagination()
        .paginate(row_indexes, DEFAULT_LIMIT, |index| {
            request.format_row(index)
        })?;
    Ok(SearchResponse {
        rows,
        page,
        summary,
    })
}

fn find_order<'a>(tool: &'a SearchTool, name: Option<&str>) -> Option<&'a SortOrder> {
    match name {
        Some(name) => tool
            .orders
            .iter()
            .find(|order| format_order_name(order) == name),
        None => tool.orders.first(),
    }
}

fn format_order_name(order: &SortOrder) -> String {
    let suffix = if order.is_descending {
        "_descending"
    } else {
        ""
    };
    format!("{}{suffix}", order.column.name)
}
