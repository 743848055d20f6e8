//! The store's view of group outings.

use dropbag_pack::rides::{RIDES, Ride};
use dropbag_pack::{Pack, PackError};

use super::view::Open;

pub struct Rides(Vec<Ride>);

impl Rides {
    /// Sorted by start time.
    pub fn as_slice(&self) -> &[Ride] {
        &self.0
    }
}

impl Open for Rides {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(Self(pack.read_record(RIDES)?.unwrap_or_default()))
    }
}
