//! A seed's own tables, and the tools that its manifest declares over them.
//!
//! Every column is an array of floats, one for each row, so that one loop filters, sorts and groups
//! all types. A text is stored as its index in [`TEXTS`], where each column's texts are sorted by
//! [`build_search_key`]. NaN is an empty cell.

mod cell;
mod tool;

use std::borrow::Cow;

pub use cell::{Cell, ColumnType};
use dropbag_values::text::fold_to_ascii;
pub use tool::{
    Column, DateColumn, Filter, FilterOperator, GetTool, LatestTool, Period, SearchKeys,
    SearchTool, SortOrder, SummaryTool, TableTool, ToolKind, WindowTool,
};

use crate::container::{Blob, List, Record};

/// Holds no rows, so start-up time does not grow with them.
pub const TOOLS: Record<Vec<TableTool>> = Record::named("tables.tools");
pub const CELLS: Blob = Blob("tables.cells");
pub const TEXTS: List<Cow<'static, str>> = List::named("tables.texts");
/// For each searched column, one line for each of its texts, from [`build_search_key`].
pub const SEARCH_KEYS: Blob = Blob("tables.search_keys");
/// A name index for each `get` tool.
pub const NAME_INDEXES: Blob = Blob("tables.name_indexes");

/// Folds a text and puts a bar around each list item, so that "|leith|" matches only that item.
pub fn build_search_key(text: &str) -> String {
    let mut key = "|".to_owned();
    for item in text.split('|') {
        key += &fold_to_ascii(item.trim()).replace(['\n', '|'], " ");
        key.push('|');
    }
    key
}
