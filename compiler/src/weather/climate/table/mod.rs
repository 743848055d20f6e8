//! Reads tables of normals as users and weather services write them, with the months as rows or as columns.

mod headings;
mod layout;
mod month_columns;
mod preamble;
mod rows;
#[cfg(test)]
mod tests;
mod units;
mod vocabulary;

pub use layout::LAYOUT;
pub use month_columns::transpose_month_columns;
pub use rows::read_table;
pub use units::TableUnits;
