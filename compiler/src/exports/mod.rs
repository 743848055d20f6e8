//! What the readers of activities and of wellness share, since one account export holds both.

pub mod apple_xml;
pub mod archive;
pub mod column;
pub mod directory;
pub mod heading;
