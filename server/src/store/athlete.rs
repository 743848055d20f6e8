//! The store's view of the athlete.

use dropbag_pack::athlete::{ATHLETE, AthleteProfile};
use dropbag_pack::{Pack, PackError};

use super::view::Open;

impl Open for AthleteProfile {
    fn open(pack: &Pack) -> Result<Self, PackError> {
        Ok(pack.read_record(ATHLETE)?.unwrap_or_default())
    }
}
