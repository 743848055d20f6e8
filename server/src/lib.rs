//! Computes a response from pack bytes, a time and a request.
//!
//! This crate touches no file, socket, environment variable or clock. Only [`mcp`] knows the protocol.

mod context;
mod domain;
mod error;
pub mod json;
pub mod mcp;
mod report;
mod server;
mod store;
mod tool;
mod tools;

pub use context::Context;
pub use error::ToolError;
pub use report::render_report;
pub use server::Server;
pub use tool::{Arguments, Kind, Parameter, Tool};
pub use tools::contents::{Contents, get_contents};

/// Expands to the bytes of the pack that `dropbag_compiler::embed_seed` wrote in this crate's build script.
#[macro_export]
macro_rules! include_pack {
    () => {
        include_bytes!(concat!(env!("OUT_DIR"), "/dropbag.pack"))
    };
}
