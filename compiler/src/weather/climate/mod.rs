//! Reads climate normals. Each file gives a year of days for each of its stations.

mod archive;
mod files;
mod merge;
mod metadata;
mod monthly;
mod ncei;
mod normals;
mod table;
mod wmo;

#[cfg(test)]
pub use files::read_normals;
pub use files::{check_climate, compile, list_station_sites};
#[cfg(test)]
pub use table::TableUnits;
