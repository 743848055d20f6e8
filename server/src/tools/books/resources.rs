//! Books' contents and sections as markdown resources.

use crate::context::Context;
use crate::domain::books::names::{find_sections, match_books};
use crate::domain::books::read::read_passages;
use crate::error::ToolError;
use crate::tool::catalog::Resource;

const MAX_SECTIONS: usize = 2000;
const MAX_WORDS: usize = 5000;

pub const CONTENTS: Resource = Resource {
    uri: "dropbag://books/{book}",
    name: "book",
    description: "A book's sections, numbered.",
    mime_type: "text/markdown",
    read: read_contents,
    completers: &[("book", complete_book)],
};

pub const SECTION: Resource = Resource {
    uri: "dropbag://books/{book}/{section}",
    name: "book_section",
    description: "A section of a book, by its number or its heading.",
    mime_type: "text/markdown",
    read: read_section,
    completers: &[("book", complete_book)],
};

fn read_contents(context: &Context, variables: &[String]) -> Result<Option<String>, ToolError> {
    let library = context.store.open_library()?;
    let Some(book) = library.find_book_by_name(&variables[0])? else {
        return Ok(None);
    };
    let mut lines = vec![format!("# {}\n", book.title.unwrap_or(book.name))];
    for (section_id, number) in book.section_ids.clone().zip(1..=MAX_SECTIONS) {
        let path = library.get_section(section_id)?.path;
        lines.push(format!(
            "{number}. {}",
            path.as_deref().unwrap_or("(before the first heading)")
        ));
    }
    if book.section_ids.len() > MAX_SECTIONS {
        lines.push(format_continuation("book", book.name, MAX_SECTIONS));
    }
    Ok(Some(lines.join("\n")))
}

fn read_section(context: &Context, variables: &[String]) -> Result<Option<String>, ToolError> {
    let library = context.store.open_library()?;
    let (book_name, section_name) = (&variables[0], &variables[1]);
    let Some(book) = library.find_book_by_name(book_name)? else {
        return Ok(None);
    };
    let [section_id] = find_sections(library, section_name, Some(book))?[..] else {
        return Ok(None);
    };
    let chunk_ids = library.get_section(section_id)?.chunk_ids;

    let mut parts = Vec::new();
    let mut read_count = 0;
    for passage in read_passages(library, chunk_ids.clone(), MAX_WORDS)? {
        let heading = passage.section.path.as_deref().unwrap_or(book_name);
        parts.push(format!("# {heading}\n\n{}", passage.join_text()));
        read_count += passage.chunks.len();
    }
    if read_count < chunk_ids.len() {
        parts.push(format_continuation(
            "section",
            &format!("{book_name}/{section_name}"),
            read_count,
        ));
    }
    Ok(Some(parts.join("\n\n")))
}

fn format_continuation(argument: &str, value: &str, offset: usize) -> String {
    format!(
        "(There is more: call read_training_book with {argument} \"{value}\" and offset {offset}.)"
    )
}

/// Names that start with `prefix` come first.
fn complete_book(context: &Context, prefix: &str) -> Result<Vec<String>, ToolError> {
    let books = match_books(context.store.open_library()?, prefix)?;
    let mut names: Vec<String> = books.iter().map(|book| book.name.to_owned()).collect();
    let prefix = prefix.to_lowercase();
    names.sort_by_key(|name| !name.to_lowercase().starts_with(&prefix));
    Ok(names)
}
