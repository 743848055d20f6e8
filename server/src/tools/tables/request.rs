//! One call of a table's tool.

use std::ops::Range;

use dropbag_pack::PackError;
use dropbag_pack::tables::TableTool;

use super::row::{CellFormatter, Row};
use crate::context::Context;
use crate::error::ToolError;
use crate::store::tables::Tables;
use crate::tool::Arguments;
use crate::tool::pagination::Pagination;

pub struct TableRequest<'a> {
    pub context: &'a Context<'a>,
    pub tool: &'a TableTool,
    pub tables: &'a Tables,
    pub formatter: CellFormatter<'a>,
    pub arguments: Arguments,
}

impl<'a> TableRequest<'a> {
    pub fn new(
        context: &'a Context<'a>,
        tool: &'a TableTool,
        arguments: Arguments,
    ) -> Result<Self, PackError> {
        let tables = context.store.open_tables()?;
        let formatter = CellFormatter {
            tables,
            zone: context.profile.zone,
        };
        Ok(Self {
            context,
            tool,
            tables,
            formatter,
            arguments,
        })
    }

    pub fn get_text(&self, parameter: &str) -> Option<&str> {
        self.arguments.get(parameter)?.as_str()
    }

    fn get_count(&self, parameter: &str) -> Option<usize> {
        Some(self.arguments.get(parameter)?.as_u64()? as usize)
    }

    pub fn get_pagination(&self) -> Pagination {
        Pagination {
            limit: self.get_count("limit"),
            offset: self.get_count("offset"),
        }
    }

    /// Returns the positions of the matches on the requested page.
    pub fn get_page_range(&self, default_limit: usize) -> Range<usize> {
        let Pagination { limit, offset } = self.get_pagination();
        let start = offset.unwrap_or(0);
        start..start.saturating_add(limit.unwrap_or(default_limit))
    }

    /// Formats the columns that the tool shows.
    pub fn format_row(&self, row_index: usize) -> Result<Row<'a>, ToolError> {
        Ok(self
            .formatter
            .format_row(&self.tool.shown_columns, row_index)?)
    }
}
