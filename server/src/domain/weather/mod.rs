//! The weather at a site and time, from supplied conditions, a forecast or climate normals.

mod apparent_temperature;
pub mod concerns;
pub mod conditions;
pub mod daylight;
mod diurnal;
pub mod forecast;
pub mod normal;
pub mod summary;
