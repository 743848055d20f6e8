//! A tool is one typed function. This module erases its types, so that MCP and the shell call it in the same way.

pub mod audience;
pub mod catalog;
mod definition;
pub mod pagination;
mod parameter;
mod schema;

pub use definition::Tool;
pub(crate) use definition::{Handler, deserialize_request, to_json};
pub(crate) use parameter::coerce_arguments;
pub use parameter::{Arguments, Kind, Parameter};
pub(crate) use schema::build_output_schema;
