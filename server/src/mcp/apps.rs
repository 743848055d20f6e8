//! MCP Apps. A tool with a view links to an HTML shell, and its result carries the view that the shell displays.

use percent_encoding::percent_decode_str;
use rmcp::RoleServer;
use rmcp::model::{self, MetaObject, ResourceContents};
use rmcp::service::RequestContext;
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::ToolError;
use crate::report::{View, find_view, render_shell};
use crate::server::Server;
use crate::tool::{Arguments, Tool};

const EXTENSION_ID: &str = "io.modelcontextprotocol/ui";
const SHELL_MIME_TYPE: &str = "text/html;profile=mcp-app";
const URI_PREFIX: &str = "ui://dropbag/";
/// The key in a result's `_meta`, which hosts pass to the shell and not to the model.
const VIEW_META_KEY: &str = "dropbag/view";

pub fn create_capability() -> model::ExtensionCapabilities {
    [(EXTENSION_ID.to_owned(), Arguments::new())].into()
}

/// Links a tool's definition to its shell.
pub fn create_tool_meta(tool: &Tool) -> Option<MetaObject> {
    find_view(&tool.name)?;
    Some(create_meta(
        "ui",
        json!({ "resourceUri": format_shell_uri(tool) }),
    ))
}

/// Renders the view of a call, if the client can display it.
pub fn create_result_meta(
    context: &Context,
    tool: &Tool,
    arguments: &Arguments,
    request: &RequestContext<RoleServer>,
) -> Option<MetaObject> {
    let view = find_view(&tool.name)?;
    if !supports_apps(request) {
        return None;
    }
    let html = render_view(context, tool, view, arguments.clone()).ok()?;
    Some(create_meta(VIEW_META_KEY, html.into()))
}

/// False over stateless HTTP before 2026-07-28, which keeps no capabilities. The shell then calls [`read_resource`].
fn supports_apps(request: &RequestContext<RoleServer>) -> bool {
    let extensions = request
        .client_capabilities()
        .and_then(|capabilities| capabilities.extensions)
        .unwrap_or_default();
    let Some(settings) = extensions.get(EXTENSION_ID) else {
        return false;
    };
    match settings.get("mimeTypes") {
        Some(Value::Array(mime_types)) => mime_types.contains(&SHELL_MIME_TYPE.into()),
        _ => true,
    }
}

pub fn list_resources(server: &Server) -> Vec<model::Resource> {
    let mut resources = Vec::new();
    for tool in server.get_tools() {
        if find_view(&tool.name).is_some() {
            let resource =
                model::Resource::new(format_shell_uri(tool), format!("{}_view", tool.name))
                    .with_description(format!("Shows a call of {} as a picture.", tool.name))
                    .with_mime_type(SHELL_MIME_TYPE);
            resources.push(resource);
        }
    }
    resources
}

/// `ui://dropbag/TOOL` is a shell. `ui://dropbag/TOOL/ARGUMENTS` is the view of a call, with percent-encoded JSON arguments.
pub fn read_resource(
    server: &Server,
    context: &Context,
    uri: &str,
) -> Result<Option<ResourceContents>, ToolError> {
    let Some(path) = uri.strip_prefix(URI_PREFIX) else {
        return Ok(None);
    };
    let (tool_name, encoded_arguments) = match path.split_once('/') {
        Some((tool_name, encoded_arguments)) => (tool_name, Some(encoded_arguments)),
        None => (path, None),
    };
    let (Some(tool), Some(view)) = (server.find_tool(tool_name), find_view(tool_name)) else {
        return Ok(None);
    };
    let Some(encoded_arguments) = encoded_arguments else {
        // The cards draw their own borders.
        let meta = create_meta("ui", json!({ "prefersBorder": false }));
        return Ok(Some(
            ResourceContents::text(render_shell(uri), uri)
                .with_mime_type(SHELL_MIME_TYPE)
                .with_meta(meta),
        ));
    };
    let json: Vec<u8> = percent_decode_str(encoded_arguments).collect();
    let Ok(arguments) = serde_json::from_slice(&json) else {
        return Ok(None);
    };
    let html = render_view(context, tool, view, arguments)?;
    Ok(Some(
        ResourceContents::text(html, uri).with_mime_type("text/html"),
    ))
}

fn render_view(
    context: &Context,
    tool: &Tool,
    view: View,
    arguments: Arguments,
) -> Result<String, ToolError> {
    Ok(view(context, tool.coerce_arguments(arguments)?)?.into_string())
}

fn format_shell_uri(tool: &Tool) -> String {
    format!("{URI_PREFIX}{}", tool.name)
}

fn create_meta(key: &str, value: Value) -> MetaObject {
    MetaObject(Arguments::from_iter([(key.to_owned(), value)]))
}
