//! Tables as people save them: CSV, TSV, workbooks, JSON and TOML.
//!
//! Reading has three stages, and a reader stops at the one that it needs:
//!
//! 1. [`read_grids`] gives lines of cells, for files with a structure of their own.
//! 2. [`Sheet`] finds the header and the data rows, and infers each column's [`ColumnFormat`].
//! 3. [`Sheet::parse_rows`] maps the headings to a [`Layout`], and gives [`Row`]s with named cells.

mod cell;
pub(crate) mod column_format;
mod data_rows;
mod format_keys;
mod formats;
mod grid;
mod header;
mod heading;
mod layout;
mod limits;
mod line;
mod mapping;
mod repeated_headings;
mod row;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod totals;
mod weekday_columns;
mod year;

pub use cell::{is_blank, is_unknown, split_figure};
pub use column_format::{ColumnFormat, FormatOverrides};
pub(crate) use format_keys::with_format_keys;
pub use formats::{EXTENSIONS, is_workbook, parse_delimited, read_grids};
pub use grid::Grid;
pub use header::merge_unit_row;
pub use heading::{normalize_heading, split_unit};
pub use layout::Layout;
pub use line::Line;
pub use repeated_headings::resolve_repeated_headings;
pub use row::{Row, read_file};
pub use settings::{
    ColumnSettings, FileSettings, SheetSettings, build_missing_file_error, format_as_cell,
    get_inner_path, is_declared_file,
};
pub use table::Sheet;
pub use weekday_columns::find_first_weekday;
pub use year::find_year;
