//! The plan against the log, and training load.

pub mod blocks;
pub mod comparison;
pub mod intensity;
pub mod load_model;
mod matching;
pub mod projection;
pub mod series;
#[cfg(test)]
mod tests;
mod thresholds;
