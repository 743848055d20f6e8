//! The lists of resources, `resources/read` and the completion of a template's variables.

use dropbag_values::text::truncate_text;
use rmcp::ErrorData;
use rmcp::model::{self, CacheScope, ReadResourceResult, ResourceContents};
use serde_json::json;

use super::apps;
use super::errors::create_unknown_name_error;
use crate::context::Context;
use crate::error::ToolError;
use crate::server::Server;
use crate::tool::catalog::{Catalog, Completer};

/// Documents contain countdowns, which change at midnight.
const DOCUMENT_TTL_MS: u64 = 60 * 1000;
const MAX_URI_CHARS: usize = 2000;

/// Every client gets the same list, as protocol version 2026-07-28 requires.
pub fn list_resources(server: &Server) -> Vec<model::Resource> {
    let mut definitions = Vec::new();
    for resource in &server.catalog.resources {
        if !resource.is_template() {
            let definition = model::Resource::new(resource.uri, resource.name)
                .with_description(resource.description)
                .with_mime_type(resource.mime_type);
            definitions.push(definition);
        }
    }
    definitions.extend(apps::list_resources(server));
    definitions
}

pub fn list_templates(catalog: &Catalog) -> Vec<model::ResourceTemplate> {
    let mut templates = Vec::new();
    for resource in &catalog.resources {
        if resource.is_template() {
            let template = model::ResourceTemplate::new(resource.uri, resource.name)
                .with_description(resource.description)
                .with_mime_type(resource.mime_type);
            templates.push(template);
        }
    }
    templates
}

pub fn read_resource(
    server: &Server,
    context: &Context,
    uri: &str,
) -> Result<ReadResourceResult, ErrorData> {
    let uri = truncate_text(uri, MAX_URI_CHARS);
    let mut contents = read_document(&server.catalog, context, &uri)?;
    if contents.is_none() {
        contents = apps::read_resource(server, context, &uri)?;
    }
    let Some(contents) = contents else {
        return Err(ErrorData::resource_not_found(
            "This pack has no such resource.",
            Some(json!({ "uri": uri })),
        ));
    };
    Ok(ReadResourceResult::new(vec![contents])
        .with_ttl_ms(DOCUMENT_TTL_MS)
        .with_cache_scope(CacheScope::Private))
}

fn read_document(
    catalog: &Catalog,
    context: &Context,
    uri: &str,
) -> Result<Option<ResourceContents>, ToolError> {
    for resource in &catalog.resources {
        if let Some(variables) = resource.match_uri(uri)
            && let Some(text) = (resource.read)(context, &variables)?
        {
            return Ok(Some(
                ResourceContents::text(text, uri).with_mime_type(resource.mime_type),
            ));
        }
    }
    Ok(None)
}

pub fn find_completer(
    catalog: &Catalog,
    uri: &str,
    variable_name: &str,
) -> Result<Option<Completer>, ErrorData> {
    let Some(resource) = catalog
        .resources
        .iter()
        .find(|resource| resource.uri == uri)
    else {
        let uris = catalog.resources.iter().map(|resource| resource.uri);
        return Err(create_unknown_name_error(
            uri,
            "a resource template of this pack",
            uris,
        ));
    };
    for &(name, completer) in resource.completers {
        if name == variable_name {
            return Ok(Some(completer));
        }
    }
    Ok(None)
}
