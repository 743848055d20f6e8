//! Domain logic: typed values in and out, with no JSON, pagination or clock.

pub mod activities;
pub mod analysis;
pub mod athlete;
pub mod books;
pub mod name_search;
pub mod places;
pub mod plan;
pub mod prep;
pub mod races;
pub mod rides;
pub mod tables;
pub mod weather;
pub mod wellness;
