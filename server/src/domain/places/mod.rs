//! Resolves place names, and infers the time zone of coordinates.

pub mod coordinates;
pub mod resolve;
pub mod time_zone;
