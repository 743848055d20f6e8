//! What every subject's view implements.

use dropbag_pack::{Pack, PackError};

/// A subject's view of the pack. A pack without that subject gives an empty one.
pub trait Open: Sized {
    fn open(pack: &Pack) -> Result<Self, PackError>;
}
