//! Resolves a query to a race, lists the athlete's upcoming races, and filters races.

pub mod edition;
pub mod filter;
pub mod lookup;
mod namesake;
mod own_query;
mod planned;
mod query;
pub mod resolution;
pub mod resolve;
pub mod search;
#[cfg(test)]
mod tests;
pub mod upcoming;
