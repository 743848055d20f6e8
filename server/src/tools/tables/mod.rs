//! The tools that a seed declares over its own tables. Their parameters and responses come from the
//! pack, so they have no request types.

mod filter;
mod get;
mod latest;
mod parameters;
mod request;
mod row;
mod search;
mod summary;
mod window;

use dropbag_pack::PackError;
use dropbag_pack::tables::{TOOLS, TableTool, ToolKind};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use self::request::TableRequest;
use crate::context::Context;
use crate::error::ToolError;
use crate::store::Store;
use crate::tool::catalog::Catalog;
use crate::tool::{Arguments, Handler, Parameter, Tool, build_output_schema, to_json};

pub fn register(store: &Store, catalog: &mut Catalog) -> Result<(), PackError> {
    for table_tool in store.pack.read_record(TOOLS)?.unwrap_or_default() {
        let positional = match &table_tool.kind {
            ToolKind::Get(get) => Some(get.parameter.clone().into()),
            _ => None,
        };
        let name = table_tool.name.clone().into();
        let description = table_tool.description.clone().into();
        let mut tool = Tool::with_handler(name, description, table_tool);
        tool.positional = positional;
        catalog.tools.push(tool);
    }
    Ok(())
}

/// The fields that every kind of tool has, after its own.
#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
struct TableResponse<'a, T> {
    #[serde(flatten)]
    body: T,
    only: Option<&'a str>,
    source: &'a str,
    sample: Option<&'static str>,
}

impl Handler for TableTool {
    fn get_parameters(&self) -> Vec<Parameter> {
        let mut parameters: Vec<_> = self
            .filters
            .iter()
            .map(parameters::build_filter_parameter)
            .collect();
        parameters.extend(match &self.kind {
            ToolKind::Search(tool) => search::list_parameters(tool),
            ToolKind::Get(tool) => get::list_parameters(tool),
            ToolKind::Latest(_) => Vec::new(),
            ToolKind::Summary(tool) => summary::list_parameters(tool),
            ToolKind::Window(_) => window::list_parameters(self.row_count),
        });
        parameters
    }

    fn build_output_schema(&self) -> Arguments {
        let mut schema = match &self.kind {
            ToolKind::Search(_) => build_output_schema::<TableResponse<search::SearchResponse>>(),
            ToolKind::Get(_) => build_output_schema::<TableResponse<get::GetResponse>>(),
            ToolKind::Latest(_) => build_output_schema::<TableResponse<latest::LatestResponse>>(),
            ToolKind::Summary(_) => {
                build_output_schema::<TableResponse<summary::SummaryResponse>>()
            }
            ToolKind::Window(_) => build_output_schema::<TableResponse<window::WindowResponse>>(),
        };
        for subschema in schema.values_mut() {
            row::expand_row_schemas(subschema, &self.shown_columns);
        }
        schema
    }

    fn handle_call(&self, context: &Context, arguments: Arguments) -> Result<String, ToolError> {
        let request = TableRequest::new(context, self, arguments)?;
        match &self.kind {
            ToolKind::Search(tool) => {
                serialize_response(&request, search::search_rows(&request, tool)?)
            }
            ToolKind::Get(tool) => serialize_response(&request, get::get_row(&request, tool)?),
            ToolKind::Latest(tool) => {
                serialize_response(&request, latest::get_latest_row(&request, tool)?)
            }
            ToolKind::Summary(tool) => {
                serialize_response(&request, summary::summarize_rows(&request, tool)?)
            }
            ToolKind::Window(tool) => {
                serialize_response(&request, window::list_windows(&request, tool)?)
            }
        }
    }
}

fn serialize_response(request: &TableRequest, body: impl Serialize) -> Result<String, ToolError> {
    to_json(&TableResponse {
        body,
        only: request.tool.fixed_filter_text.as_deref(),
        source: &request.tool.source,
        sample: request.context.get_sample_note(),
    })
}
