//! The store's view of wellness.

use dropbag_pack::wellness::{Series, WELLNESS};
use dropbag_pack::{Pack, PackError};

use super::view::Open;

pub struct Wellness {
    pub series: Vec<Series>,
}

impl Open for Wellness {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(Self {
            series: pack.read_record(WELLNESS)?.unwrap_or_default(),
        })
    }
}
