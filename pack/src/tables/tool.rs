//! The tools that a manifest declares over its tables.

use std::ops::Range;

use dropbag_values::dates::DateRange;
use serde::{Deserialize, Serialize};

use super::cell::ColumnType;

/// A tool over the rows that pass its fixed filters. No other row is packed for it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TableTool {
    pub name: String,
    pub description: String,
    /// The table's file.
    pub source: String,
    /// The fixed filters in words, if there are any.
    pub fixed_filter_text: Option<String>,
    pub row_count: usize,
    pub shown_columns: Vec<Column>,
    pub filters: Vec<Filter>,
    pub kind: ToolKind,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum ToolKind {
    Search(SearchTool),
    Get(GetTool),
    Latest(LatestTool),
    Summary(SummaryTool),
    Window(WindowTool),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SearchTool {
    pub dates: Option<DateColumn>,
    /// The first is the default. With none, rows keep the file's order.
    pub orders: Vec<SortOrder>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GetTool {
    pub parameter: String,
    pub names: Column,
    /// The indexes of those names in `TEXTS`.
    pub text_indexes: Range<usize>,
    /// The bytes of `NAME_INDEXES` that index this tool's rows.
    pub name_index: Range<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LatestTool {
    pub date: Column,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SummaryTool {
    pub dates: Option<DateColumn>,
    pub sums: Vec<Column>,
    pub means: Vec<Column>,
    pub groups: Vec<Column>,
}

/// At least one end is present. If either is a time of day, both are, and the window recurs on `days`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WindowTool {
    pub opens: Option<Column>,
    pub closes: Option<Column>,
    pub days: Option<Column>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub column_type: ColumnType,
    /// Bytes of `CELLS`.
    pub cells: Range<usize>,
}

/// The column that `start_date` and `end_date` apply to, as local days.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DateColumn {
    pub column: Column,
    /// From its first day to its last; `None` if it is empty.
    pub range: Option<DateRange>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SortOrder {
    pub column: Column,
    pub is_descending: bool,
}

/// One optional parameter of a tool.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Filter {
    pub parameter: String,
    pub description: Option<String>,
    pub column: Column,
    pub operator: FilterOperator,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum FilterOperator {
    AtLeast,
    AtMost,
    Equals,
    /// True keeps the rows that say yes. False keeps every row.
    Requires,
    /// `choices` is empty if there are too many to list.
    OneOf {
        keys: SearchKeys,
        choices: Vec<String>,
    },
    Contains {
        keys: SearchKeys,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SearchKeys {
    /// Bytes of `SEARCH_KEYS`.
    pub lines: Range<usize>,
    /// The indexes in `TEXTS` of the texts on those lines.
    pub text_indexes: Range<usize>,
}

/// The periods that a summary with dates can be grouped by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumIter, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Period {
    Day,
    Week,
    Month,
    Year,
}
