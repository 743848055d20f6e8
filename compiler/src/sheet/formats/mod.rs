//! Reads each file format into grids.

mod delimited;
mod json;
mod records;
mod toml;
#[cfg(feature = "workbook")]
mod workbook;

pub use delimited::parse_delimited;

use super::grid::Grid;
use crate::diagnostic::Diagnostic;
use crate::seed::decode_text;

pub const EXTENSIONS: &[&str] = &[
    "csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods", "json", "jsonl", "toml",
];

pub fn is_workbook(file: &str) -> bool {
    matches!(
        get_extension(file).as_str(),
        "xlsx" | "xlsm" | "xls" | "ods"
    )
}

/// Reads a file by its extension. A workbook gives a grid for each visible worksheet that has cells.
pub fn read_grids(file: &str, bytes: &[u8]) -> Result<Vec<Grid>, Diagnostic> {
    if is_workbook(file) {
        #[cfg(feature = "workbook")]
        return workbook::read_worksheets(file, bytes);
        #[cfg(not(feature = "workbook"))]
        return Err(Diagnostic::error(
            file,
            "this build of the compiler has no workbook reader",
            "enable its `workbook` feature",
        ));
    }
    Ok(vec![parse_text(
        file,
        &decode_text(bytes),
        &mut Vec::new(),
    )?])
}

/// Parses decoded text. The extension of `file` selects the format.
pub fn parse_text(
    file: &str,
    text: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Grid, Diagnostic> {
    match get_extension(file).as_str() {
        "json" | "jsonl" => json::parse_json(file, text, diagnostics),
        "toml" => toml::parse_toml(file, text, diagnostics),
        _ => parse_delimited(file, text),
    }
}

fn get_extension(file: &str) -> String {
    file.rsplit('.').next().unwrap_or_default().to_lowercase()
}
