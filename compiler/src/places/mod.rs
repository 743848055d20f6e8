//! Compiles places: gazetteers, the user's own table, and the sites that the rest of the seed names.

mod files;
mod geocoder;
mod geonames;
mod index;
mod table;

pub use files::compile;
#[cfg(test)]
pub use files::read_places;
pub use geocoder::parse_geocoder_results;
pub use index::{Places, RaceSite};
