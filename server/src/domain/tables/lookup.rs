//! Finds a row by its name.

use dropbag_pack::PackError;
use dropbag_pack::tables::GetTool;

use crate::domain::name_search::search::{NameMatch, find_name};
use crate::store::tables::Tables;

/// A name typed in full has priority, since the name search compares words and cannot tell "C" from
/// "C++".
pub fn find_row(
    tables: &Tables,
    tool: &GetTool,
    row_count: usize,
    query: &str,
) -> Result<NameMatch, PackError> {
    let text_indexes = tables.find_equal_texts(tool.text_indexes.clone(), query)?;
    if text_indexes.is_empty() {
        return find_name(&tables.open_name_index(tool)?, query);
    }
    let cells = tables.read_column(&tool.names)?;
    let mut row_indexes = Vec::new();
    for row_index in 0..row_count {
        if let Some(cell) = cells.get(row_index)
            && text_indexes.contains(&cell.to_text_index())
        {
            row_indexes.push(row_index);
        }
    }
    Ok(match row_indexes[..] {
        [row_index] => NameMatch::Unique(row_index),
        _ => NameMatch::Ambiguous(row_indexes),
    })
}
