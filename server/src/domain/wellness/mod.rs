//! Compares a week of readings with the athlete's own baseline, within one series.

pub mod selection;
pub mod summary;
