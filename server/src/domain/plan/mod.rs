//! Weeks, searches and sums over the plan's events.

pub mod search;
#[cfg(test)]
mod tests;
pub mod totals;
pub mod weeks;
