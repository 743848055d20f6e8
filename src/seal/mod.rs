//! A sealed file is a server executable with a payload: a pack, followed by a trailer that gives its length.

mod format;
mod payload;
mod reader;
#[cfg(test)]
mod tests;
#[cfg(feature = "authoring")]
mod writer;

pub use format::{System, require_system};
pub use reader::{is_dropbag_executable, map_own_pack, read_pack};
#[cfg(feature = "authoring")]
pub use writer::{require_current_schema, seal_image};
