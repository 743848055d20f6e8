//! `get` tools find one row by its name.

use dropbag_pack::tables::GetTool;
use dropbag_values::text::truncate_text;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::request::TableRequest;
use super::row::Row;
use crate::domain::name_search::search::NameMatch;
use crate::domain::tables::lookup::find_row;
use crate::error::ToolError;
use crate::tool::pagination::Pagination;
use crate::tool::{Kind, Parameter};

const MAX_CANDIDATES: usize = 6;
const MAX_NAME_CHARS: usize = 200;

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum MatchKind {
    Unique,
    Ambiguous,
    #[default]
    None,
}

#[skip_serializing_none]
#[derive(Default, Serialize, JsonSchema)]
pub struct GetResponse<'a> {
    r#match: MatchKind,
    row: Option<Row<'a>>,
    not_recorded: Option<Vec<&'a str>>,
    /// Whole rows, since two may share a name.
    candidates: Option<Vec<Row<'a>>>,
    more_candidates: Option<usize>,
    /// Names that resemble one that is not in the table.
    nearest: Option<Vec<String>>,
}

pub fn list_parameters(tool: &GetTool) -> Vec<Parameter> {
    let description = format!("The {}, or part of it.", tool.names.name.replace('_', " "));
    vec![Parameter {
        name: tool.parameter.clone(),
        description: Some(description),
        kind: Kind::Text,
        required: true,
    }]
}

pub fn get_row<'a>(
    request: &TableRequest<'a>,
    tool: &GetTool,
) -> Result<GetResponse<'a>, ToolError> {
    let query = request.get_text(&tool.parameter).unwrap_or_default();
    let mut response = GetResponse::default();
    match find_row(request.tables, tool, request.tool.row_count, query)? {
        NameMatch::Unique(row_index) => {
            let row = request.format_row(row_index)?;
            response.r#match = MatchKind::Unique;
            response.not_recorded = row.list_empty_columns();
            response.row = Some(row);
        }
        NameMatch::Ambiguous(row_indexes) => {
            let (rows, page) =
                Pagination::default().paginate(row_indexes, MAX_CANDIDATES, |index| {
                    request.format_row(index)
                })?;
            response.r#match = MatchKind::Ambiguous;
            response.more_candidates = page
                .next_offset
                .map(|listed_count| page.total - listed_count);
            response.candidates = Some(rows);
        }
        NameMatch::None(nearest_indexes) => {
            for row_index in nearest_indexes {
                if let Some(cell) = request.tables.read_cell(&tool.names, row_index)? {
                    let name = request.formatter.format_as_text(&tool.names, cell)?;
                    response
                        .nearest
                        .get_or_insert_default()
                        .push(truncate_text(&name, MAX_NAME_CHARS));
                }
            }
        }
    }
    Ok(response)
}
