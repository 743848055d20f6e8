//! Resolves the `book`, `section` and `passage` arguments, or says what would work.

use dropbag_pack::books::records::{Book, Section};
use dropbag_values::ParseError;
use dropbag_values::text::{find_nearest_name, suggest_name};

use crate::domain::books::names::{
    PassageLocation, find_books, find_passage, find_sections, format_section_id,
};
use crate::error::ToolError;
use crate::store::books::Library;

pub const DEFAULT_MAX_WORDS: usize = 1000;
const MAX_SUGGESTIONS: usize = 10;

pub fn resolve_book(library: &Library, name: &str) -> Result<Book<'static>, ToolError> {
    let mut books = find_books(library, name)?;
    let expected = match books.len() {
        0 => {
            books = library.books.iter().collect::<Result<_, _>>()?;
            "a book here"
        }
        1 => return Ok(books.remove(0)),
        _ => "just one book",
    };
    let names = books.iter().map(|book| book.name);
    let suggestions = match find_nearest_name(name, names.clone()) {
        Some(nearest) => vec![nearest],
        None => names.take(MAX_SUGGESTIONS).collect(),
    };
    Err(ParseError::invalid_value(name, expected, suggest_name(name, suggestions)).into())
}

pub fn resolve_section(
    library: &Library,
    name: &str,
    book: Option<Book<'static>>,
) -> Result<Section<'static>, ToolError> {
    let section_ids = find_sections(library, name, book)?;
    if let [section_id] = section_ids[..] {
        return Ok(library.get_section(section_id)?);
    }
    if section_ids.is_empty() {
        let hint = "give `book` alone for its contents, or search instead";
        return Err(ParseError::invalid_value(name, "a section", hint).into());
    }
    let mut suggestions = Vec::new();
    for &section_id in section_ids.iter().take(MAX_SUGGESTIONS) {
        let section = library.get_section(section_id)?;
        let id = format_section_id(&library.get_book(section.book_id)?, section_id);
        suggestions.push(format!("{id} ({})", section.path.unwrap_or_default()));
    }
    let hint = format!("use one of: {}", suggestions.join(", "));
    Err(ParseError::invalid_value(name, "just one section", hint).into())
}

pub fn resolve_passage(library: &Library, passage_id: &str) -> Result<PassageLocation, ToolError> {
    let Some(location) = find_passage(library, passage_id)? else {
        let hint = "give the `id` of one that search_training_books found";
        return Err(ParseError::invalid_value(passage_id, "a passage", hint).into());
    };
    Ok(location)
}
