//! Finish time predictions and training paces.

pub mod cutoffs;
pub mod evidence;
pub mod heat;
pub mod history;
mod interpolation;
pub mod paces;
pub mod prediction;
pub mod scaling;
mod selection;
mod single_sport;
pub mod spread;
#[cfg(test)]
mod tests;
pub mod timeline;
mod triathlon;
mod typical_field;
