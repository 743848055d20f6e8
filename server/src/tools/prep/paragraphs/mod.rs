//! A race plan in plain words.

pub mod conditions;
pub mod duration;
pub mod fueling;
pub mod prose;
