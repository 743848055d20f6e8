//! `window` tools say whether now is between an opening and a closing, and how long is left.

use chrono::{DateTime, FixedOffset, NaiveDate, TimeDelta, Utc};
use dropbag_pack::tables::{Column, ColumnType, WindowTool};
use dropbag_values::units::Elapsed;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::filter::{FilterSummary, FilteredRows, apply_filters};
use super::parameters::list_pagination_parameters;
use super::request::TableRequest;
use super::row::Row;
use crate::context::Context;
use crate::domain::tables::sort::sort_range;
use crate::domain::tables::window::{Interval, Phase, TypedCell, WindowCells};
use crate::error::ToolError;
use crate::store::tables::{Cells, Tables};
use crate::tool::Parameter;
use crate::tool::pagination::Page;

const DEFAULT_LIMIT: usize = 10;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct WindowResponse<'a> {
    now: DateTime<FixedOffset>,
    /// Whether any window is open. Absent if none is known to be and some are unknown.
    open: Option<bool>,
    windows: Vec<Window<'a>>,
    #[serde(flatten)]
    page: Page,
    #[serde(flatten)]
    summary: FilterSummary,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
struct Window<'a> {
    row: Option<Row<'a>>,
    status: Status,
    /// The column that is empty, if the status is unknown.
    not_recorded: Option<&'a str>,
    opens: Option<String>,
    /// A date is the last day on which it is open.
    closes: Option<String>,
    opens_in: Option<String>,
    opens_in_days: Option<i64>,
    time_left: Option<String>,
    /// Calendar days after today until the last.
    days_left: Option<i64>,
}

/// In the order in which windows are listed.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Open,
    Upcoming,
    Closed,
    #[default]
    Unknown,
}

/// Fields compare lexicographically: by status, and then by which changes soonest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RankedRow {
    status: Status,
    seconds_from_transition: u64,
    row_index: usize,
}

/// The name of a column that a row leaves empty.
struct EmptyColumn<'a>(&'a str);

/// A table of one window, which is the usual case, needs no pagination.
pub fn list_parameters(row_count: usize) -> Vec<Parameter> {
    if row_count > 1 {
        list_pagination_parameters()
    } else {
        Vec::new()
    }
}

pub fn list_windows<'a>(
    request: &TableRequest<'a>,
    tool: &'a WindowTool,
) -> Result<WindowResponse<'a>, ToolError> {
    let context = request.context;
    let FilteredRows {
        row_indexes,
        summary,
        ..
    } = apply_filters(request, None)?;
    let columns = WindowColumns::read(request.tables, tool)?;
    let mut rows: Vec<_> = row_indexes
        .into_iter()
        .map(|index| columns.rank_row(context, index))
        .collect();
    let open = is_any_open(&rows);
    sort_range(
        &mut rows,
        request.get_page_range(DEFAULT_LIMIT),
        RankedRow::cmp,
    );

    let (windows, page) = request
        .get_pagination()
        .paginate(rows, DEFAULT_LIMIT, |ranked| {
            let row = request.format_row(ranked.row_index)?;
            let mut window = Window {
                row: row.has_cells().then_some(row),
                status: ranked.status,
                ..Window::default()
            };
            match columns.resolve_interval(context, ranked.row_index) {
                Ok(interval) => window.describe_interval(context, tool, interval),
                Err(EmptyColumn(name)) => window.not_recorded = Some(name),
            }
            Ok(window)
        })?;
    Ok(WindowResponse {
        now: context.to_local_time(context.now),
        open,
        windows,
        page,
        summary,
    })
}

fn is_any_open(rows: &[RankedRow]) -> Option<bool> {
    let has_status = |status| rows.iter().any(|row| row.status == status);
    if has_status(Status::Open) {
        return Some(true);
    }
    (!rows.is_empty() && !has_status(Status::Unknown)).then_some(false)
}

struct LoadedColumn<'a> {
    column: &'a Column,
    cells: Cells,
}

struct WindowColumns<'a> {
    opens: Option<LoadedColumn<'a>>,
    closes: Option<LoadedColumn<'a>>,
    days: Option<LoadedColumn<'a>>,
}

impl<'a> WindowColumns<'a> {
    fn read(tables: &Tables, tool: &'a WindowTool) -> Result<Self, ToolError> {
        Ok(Self {
            opens: load_column(tables, tool.opens.as_ref())?,
            closes: load_column(tables, tool.closes.as_ref())?,
            days: load_column(tables, tool.days.as_ref())?,
        })
    }

    fn resolve_interval(
        &self,
        context: &Context,
        row_index: usize,
    ) -> Result<Interval, EmptyColumn<'a>> {
        let cells = WindowCells {
            opens: get_cell(self.opens.as_ref(), row_index)?,
            closes: get_cell(self.closes.as_ref(), row_index)?,
            days: get_cell(self.days.as_ref(), row_index)?,
        };
        Ok(cells.resolve_interval(context.now))
    }

    fn rank_row(&self, context: &Context, row_index: usize) -> RankedRow {
        let Ok(interval) = self.resolve_interval(context, row_index) else {
            return RankedRow {
                status: Status::Unknown,
                seconds_from_transition: 0,
                row_index,
            };
        };
        let now = context.now.to_utc();
        let status = match interval.get_phase(now) {
            Phase::Open => Status::Open,
            Phase::Upcoming => Status::Upcoming,
            Phase::Closed => Status::Closed,
        };
        let seconds_from_transition = interval
            .get_seconds_from_transition(now)
            .unwrap_or(u64::MAX);
        RankedRow {
            status,
            seconds_from_transition,
            row_index,
        }
    }
}

fn load_column<'a>(
    tables: &Tables,
    column: Option<&'a Column>,
) -> Result<Option<LoadedColumn<'a>>, ToolError> {
    let Some(column) = column else {
        return Ok(None);
    };
    Ok(Some(LoadedColumn {
        column,
        cells: tables.read_column(column)?,
    }))
}

fn get_cell<'a>(
    loaded: Option<&LoadedColumn<'a>>,
    row_index: usize,
) -> Result<Option<TypedCell<'a>>, EmptyColumn<'a>> {
    let Some(&LoadedColumn { column, cells }) = loaded else {
        return Ok(None);
    };
    let cell = cells.get(row_index).ok_or(EmptyColumn(&column.name))?;
    Ok(Some(TypedCell {
        column_type: &column.column_type,
        cell,
    }))
}

impl Window<'_> {
    fn describe_interval(&mut self, context: &Context, tool: &WindowTool, interval: Interval) {
        if let Some(opens) = interval.opens {
            let first_day = context.to_local_time(opens).date_naive();
            self.opens = Some(format_end(context, tool.opens.as_ref(), opens, first_day));
            if self.status == Status::Upcoming {
                self.opens_in = Some(format_time_until(context, opens));
                self.opens_in_days = Some((first_day - context.today).num_days());
            }
        }
        if let Some(closes) = interval.closes {
            // A window that closes at midnight is not open on the day that begins then.
            let last_day = context
                .to_local_time(closes - TimeDelta::seconds(1))
                .date_naive();
            self.closes = Some(format_end(context, tool.closes.as_ref(), closes, last_day));
            if self.status == Status::Open {
                self.time_left = Some(format_time_until(context, closes));
                self.days_left = Some((last_day - context.today).num_days());
            }
        }
    }
}

/// An end from a column of dates is formatted as `day`.
fn format_end(
    context: &Context,
    column: Option<&Column>,
    instant: DateTime<Utc>,
    day: NaiveDate,
) -> String {
    match column {
        Some(Column {
            column_type: ColumnType::Date,
            ..
        }) => day.to_string(),
        _ => context.to_local_time(instant).to_rfc3339(),
    }
}

fn format_time_until(context: &Context, instant: DateTime<Utc>) -> String {
    Elapsed::from_seconds((instant.timestamp() - context.now.timestamp()) as f64).to_string()
}
