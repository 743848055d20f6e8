//! The only module that knows MCP. It maps the catalog onto rmcp, and computes no response itself.

mod apps;
mod errors;
mod handler;
mod prompts;
mod resources;
mod tools;

pub use handler::{Clock, HandlerOptions, McpHandler};
pub use tools::Encoder;
