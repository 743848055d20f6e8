//! Reads a training plan from a spreadsheet: a row per workout, or a grid of weeks and weekdays.

mod anchor;
mod audit;
mod columns;
mod context;
mod continuations;
mod dates;
mod entries;
mod grid;
mod headings;
mod multisport_cells;
mod orientation;
mod precedence;
mod race_date;
mod reader;
mod roles;
mod rows;
pub(crate) mod settings;
#[cfg(test)]
mod tests;
mod units;
mod validation;
mod workbook;
mod worksheet;

pub use self::settings::PlanSettings;
pub use self::workbook::read_plan_file;

pub const EXTENSIONS: &[&str] = &["csv", "tsv", "xlsx", "xlsm", "xls", "ods"];
