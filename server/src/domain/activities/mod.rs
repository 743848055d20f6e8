//! Filtering, totals, heart-rate zones and records of the activity log.

pub mod filter;
#[cfg(test)]
pub mod fixtures;
pub mod gaps;
pub mod heart_rate;
pub mod order;
pub mod period;
pub mod records;
pub mod totals;
