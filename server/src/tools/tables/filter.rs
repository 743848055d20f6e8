//! Parses a request's filter arguments, and explains which rows they excluded.

use std::ops::RangeInclusive;

use chrono::NaiveDate;
use dropbag_pack::tables::{
    Cell, Column, ColumnType, DateColumn, Filter, FilterOperator, build_search_key,
};
use dropbag_values::ParseError;
use dropbag_values::dates::{DateRange, parse_time};
use dropbag_values::relative_dates::{Direction, parse_date_bounds, parse_date_phrase};
use dropbag_values::text::{fold_to_ascii, format_count, quote_text};
use dropbag_values::units::Elapsed;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::request::TableRequest;
use crate::domain::tables::filter::{Condition, Predicate, UndecidedRow, filter_rows};
use crate::error::ToolError;

/// Each word costs a pass over the column.
const MAX_SEARCH_WORDS: usize = 12;

pub struct FilteredRows {
    /// In the file's order.
    pub row_indexes: Vec<usize>,
    /// The days requested, if any were.
    pub range: Option<DateRange>,
    pub summary: FilterSummary,
}

/// Flattened into a response.
#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct FilterSummary {
    start: Option<NaiveDate>,
    end: Option<NaiveDate>,
    /// Why there are no rows.
    emptied_by: Option<String>,
    /// Rows that might have passed, but for an empty cell.
    left_out: Option<String>,
}

impl FilterSummary {
    pub fn set_range(&mut self, range: Option<DateRange>) {
        if let Some(range) = range {
            self.start = Some(range.start);
            self.end = Some(range.end);
        }
    }
}

struct LabeledCondition<'a> {
    /// As the caller would recognise it: "min_capacity = 40".
    label: String,
    column: &'a Column,
    condition: Condition,
}

impl<'a> LabeledCondition<'a> {
    fn new(
        request: &TableRequest,
        label: String,
        column: &'a Column,
        predicate: Predicate,
    ) -> Result<Self, ToolError> {
        let cells = request.tables.read_column(column)?;
        Ok(Self {
            label,
            column,
            condition: Condition { cells, predicate },
        })
    }
}

pub fn apply_filters(
    request: &TableRequest,
    dates: Option<&DateColumn>,
) -> Result<FilteredRows, ToolError> {
    let mut conditions = Vec::new();
    let mut range = None;
    if let Some(dates) = dates
        && let Some(days) = parse_date_range(request, dates)?
    {
        let label = format!("The range {} to {}", days.start, days.end);
        conditions.push(LabeledCondition::new(
            request,
            label,
            &dates.column,
            Predicate::Between(to_cell_range(days)),
        )?);
        range = Some(days);
    }
    for filter in &request.tool.filters {
        if let Some(value) = request.arguments.get(&filter.parameter)
            && let Some(predicate) = parse_predicate(request, filter, value)?
        {
            let label = format!("{} = {}", filter.parameter, format_argument(value));
            conditions.push(LabeledCondition::new(
                request,
                label,
                &filter.column,
                predicate,
            )?);
        }
    }

    let result = filter_rows(
        request.tool.row_count,
        conditions.iter().map(|labeled| &labeled.condition),
    );
    let emptied_by = match &result.emptied_by {
        Some(cause) => Some(explain_empty_result(
            request,
            &conditions[cause.condition_index],
            &cause.removed_row_indexes,
        )?),
        None => explain_empty_table(request),
    };
    let left_out = explain_undecided_rows(&result.undecided_rows, &conditions);
    let mut summary = FilterSummary {
        emptied_by,
        left_out,
        ..FilterSummary::default()
    };
    summary.set_range(range);
    Ok(FilteredRows {
        row_indexes: result.row_indexes,
        range,
        summary,
    })
}

/// An end that the request leaves open is the table's first or last day.
fn parse_date_range(
    request: &TableRequest,
    dates: &DateColumn,
) -> Result<Option<DateRange>, ParseError> {
    let today = request.context.today;
    let table_range = dates.range.unwrap_or(DateRange::from_day(today));
    let direction = if table_range.end <= today {
        Direction::Past
    } else {
        Direction::Future
    };
    let bounds = parse_date_bounds(
        request.get_text("start_date"),
        request.get_text("end_date"),
        today,
        direction,
    )?;
    let range = match (bounds.start, bounds.end) {
        (None, None) => return Ok(None),
        (Some(start), None) => DateRange::new(start, table_range.end.max(start)),
        (None, Some(end)) => DateRange::new(table_range.start.min(end), end),
        (Some(start), Some(end)) => DateRange::new(start, end),
    };
    range.map(Some)
}

/// Returns `None` if `value` keeps every row.
fn parse_predicate(
    request: &TableRequest,
    filter: &Filter,
    value: &Value,
) -> Result<Option<Predicate>, ToolError> {
    let text = value.as_str().unwrap_or_default();
    let parse_range = || parse_cell_range(value, &filter.column.column_type, request.context.today);
    Ok(Some(match &filter.operator {
        FilterOperator::Requires if value == false => return Ok(None),
        FilterOperator::Requires | FilterOperator::Equals => Predicate::Between(parse_range()?),
        FilterOperator::AtLeast => {
            Predicate::Between(*parse_range()?.start()..=Cell(f64::INFINITY))
        }
        FilterOperator::AtMost => {
            Predicate::Between(Cell(f64::NEG_INFINITY)..=*parse_range()?.end())
        }
        FilterOperator::OneOf { keys, .. } => {
            Predicate::from_needles(request.tables, keys, &[build_search_key(text)])?
        }
        FilterOperator::Contains { keys } => {
            Predicate::from_needles(request.tables, keys, &split_words(filter, text)?)?
        }
    }))
}

/// Returns the cells that an argument stands for: one, or several for a period such as "June".
fn parse_cell_range(
    value: &Value,
    column_type: &ColumnType,
    today: NaiveDate,
) -> Result<RangeInclusive<Cell>, ParseError> {
    let cell = match (value, column_type) {
        (Value::String(text), ColumnType::Date) => {
            return parse_date_phrase(text, today, Direction::Future).map(to_cell_range);
        }
        (Value::String(text), ColumnType::Time) => parse_time(text)?.into(),
        (Value::String(text), _) => Cell(Elapsed::parse(text)?.seconds()),
        (Value::Bool(flag), _) => Cell::from(*flag),
        (number, _) => Cell(number.as_f64().unwrap_or(f64::NAN)),
    };
    Ok(cell..=cell)
}

fn to_cell_range(days: DateRange) -> RangeInclusive<Cell> {
    days.start.into()..=days.end.into()
}

fn split_words(filter: &Filter, text: &str) -> Result<Vec<String>, ToolError> {
    let folded = fold_to_ascii(text).replace('|', " ");
    let words = folded.split_whitespace().map(str::to_owned).collect_vec();
    if words.len() > MAX_SEARCH_WORDS {
        let message = format!(
            "{} has {} words; give at most {MAX_SEARCH_WORDS}.",
            filter.parameter,
            words.len()
        );
        return Err(ToolError::new(message));
    }
    Ok(words)
}

fn format_argument(value: &Value) -> String {
    match value {
        Value::String(text) => quote_text(text),
        // As a float, 100.0 prints as 100.
        _ if let Some(number) = value.as_f64() => number.to_string(),
        _ => value.to_string(),
    }
}

fn explain_empty_table(request: &TableRequest) -> Option<String> {
    match (request.tool.row_count, &request.tool.fixed_filter_text) {
        (0, Some(_)) => Some("The tool's fixed filter keeps no row.".to_owned()),
        (0, None) => Some("The table is empty.".to_owned()),
        _ => None,
    }
}

/// Says that a condition kept none of these rows, and which values it would have to allow.
fn explain_empty_result(
    request: &TableRequest,
    cause: &LabeledCondition,
    row_indexes: &[usize],
) -> Result<String, ToolError> {
    let LabeledCondition {
        label,
        column,
        condition,
    } = cause;
    let mut message = format!(
        "{label} kept none of the {}",
        format_count(row_indexes.len(), "row")
    );
    if row_indexes.len() < request.tool.row_count {
        message += " that the filters before it kept";
    }
    let cells = row_indexes
        .iter()
        .filter_map(|&index| condition.cells.get(index));
    if !matches!(column.column_type, ColumnType::Text | ColumnType::Flag)
        && let Some((minimum, maximum)) = cells.minmax().into_option()
    {
        let minimum = request.formatter.format_as_text(column, minimum)?;
        let maximum = request.formatter.format_as_text(column, maximum)?;
        if minimum == maximum {
            message += &format!(", whose {} is {minimum}", column.name);
        } else {
            message += &format!(", whose {} runs from {minimum} to {maximum}", column.name);
        }
    }
    Ok(message + ".")
}

fn explain_undecided_rows(
    rows: &[UndecidedRow],
    conditions: &[LabeledCondition],
) -> Option<String> {
    if rows.is_empty() {
        return None;
    }
    let names = rows
        .iter()
        .map(|row| &conditions[row.condition_index].column.name);
    Some(format!(
        "{} with no {} recorded.",
        format_count(rows.len(), "row"),
        names.dedup().unique().join(" or ")
    ))
}
