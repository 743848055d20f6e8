//! `tools/list` and `tools/call`.

use std::sync::Arc;

use rmcp::model::{self, CallToolRequestParams, CallToolResult, ContentBlock, ToolAnnotations};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};

use super::apps;
use super::errors::create_unknown_name_error;
use crate::context::Context;
use crate::server::Server;
use crate::tool::Tool;

/// The code that serializes the transport's messages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoder {
    /// rmcp, which needs `structuredContent` as a parsed value.
    Rmcp,
    /// The stdio transport, which copies `structuredContent` from the result's text.
    Line,
}

pub fn list_tools(server: &Server) -> Vec<model::Tool> {
    server.get_tools().iter().map(create_definition).collect()
}

fn create_definition(tool: &Tool) -> model::Tool {
    let annotations = ToolAnnotations::new()
        .read_only(true)
        .idempotent(true)
        .destructive(false)
        .open_world(false);
    let mut definition = model::Tool::new(
        tool.name.clone(),
        tool.description.clone(),
        tool.build_input_schema(),
    )
    .with_raw_output_schema(Arc::new(tool.build_output_schema()))
    .with_annotations(annotations);
    definition.meta = apps::create_tool_meta(tool);
    definition
}

pub fn call_tool(
    server: &Server,
    context: &Context,
    encoder: Encoder,
    params: CallToolRequestParams,
    request: &RequestContext<RoleServer>,
) -> Result<CallToolResult, ErrorData> {
    let Some(tool) = server.find_tool(&params.name) else {
        let names = server.get_tools().iter().map(|tool| tool.name.as_ref());
        return Err(create_unknown_name_error(
            &params.name,
            "a tool of this pack",
            names,
        ));
    };
    let arguments = params.arguments.unwrap_or_default();
    let meta = apps::create_result_meta(context, tool, &arguments, request);
    let json = match tool.call(context, arguments) {
        Ok(json) => json,
        Err(error) => {
            return Ok(CallToolResult::error(vec![ContentBlock::text(
                error.to_string(),
            )]));
        }
    };
    let structured_content = match encoder {
        Encoder::Rmcp => serde_json::from_str(&json).ok(),
        Encoder::Line => None,
    };
    let mut result = CallToolResult::success(vec![ContentBlock::text(json)]);
    result.structured_content = structured_content;
    result.meta = meta;
    Ok(result)
}
