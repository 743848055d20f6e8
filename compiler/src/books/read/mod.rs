//! A reader for each format.

#[cfg(feature = "epub")]
mod epub;
#[cfg(feature = "epub")]
mod epub_contents;
mod html;
mod html_table;
mod markdown;
mod page_breaks;
#[cfg(feature = "pdf")]
mod pdf;
mod plain;
mod superscript;

use dropbag_pack::books::stemmer::Language;
use dropbag_values::ParseError;

use super::cleanup::clean_up_lines;
use super::line::Line;
use crate::seed::decode_text;

pub const EXTENSIONS: [&str; 5] = ["md", "markdown", "txt", "pdf", "epub"];

/// Returns a book's lines after cleanup. `extension` is one of [`EXTENSIONS`].
pub fn read_lines(
    extension: &str,
    bytes: &[u8],
    language: Language,
    warnings: &mut Vec<ParseError>,
) -> Result<Vec<Line>, ParseError> {
    let lines = match extension {
        #[cfg(feature = "epub")]
        "epub" => return epub::read_epub(bytes).map(super::cleanup::clean_up_headings),
        #[cfg(feature = "pdf")]
        "pdf" => pdf::read_pdf(bytes, warnings)?,
        "txt" => plain::read_plain_text(&decode_book(bytes)?),
        "md" | "markdown" => markdown::read_markdown(&decode_book(bytes)?),
        _ => {
            let problem = format!(
                "this build of the compiler has no {} reader",
                extension.to_uppercase()
            );
            return Err(ParseError::new(
                problem,
                format!("build it with the `{extension}` feature"),
            ));
        }
    };
    Ok(clean_up_lines(lines, language, warnings))
}

fn decode_book(bytes: &[u8]) -> Result<String, ParseError> {
    let text = decode_text(bytes);
    let control_characters = text
        .chars()
        .filter(|character| character.is_control() && !character.is_whitespace());
    if text.contains('\0') && control_characters.count() > text.len() / 10 {
        return Err(ParseError::new(
            "this is not text",
            "give it the extension of its format, or save it as text",
        ));
    }
    Ok(text)
}
