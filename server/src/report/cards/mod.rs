//! The sections of the report, and the parts of which they are made.

mod activity;
pub mod best_efforts;
mod conditions;
mod course;
mod days;
pub mod load;
pub mod missing_data;
pub mod overview;
pub mod race_sheet;
pub mod races;
pub mod volume;
pub mod weeks;
pub mod wellness;
pub mod zones;
