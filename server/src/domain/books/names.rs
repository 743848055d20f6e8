//! Finds books, sections and passages by their names and ids.

use std::ops::Range;

use dropbag_pack::PackError;
use dropbag_pack::books::records::{Book, Section};
use dropbag_values::text::normalize_key;

use crate::store::books::Library;

/// Formats an id such as "handbook/12". Sections count from 1 in each book.
pub fn format_section_id(book: &Book, section_id: u32) -> String {
    format!("{}/{}", book.name, section_id - book.section_ids.start + 1)
}

/// Formats an id such as "handbook:67-69". Chunks count from 1 in each book.
pub fn format_passage_id(book: &Book, chunk_ids: &Range<u32>) -> String {
    let first = chunk_ids.start - book.chunk_ids.start + 1;
    let last = chunk_ids.end - book.chunk_ids.start;
    format!("{}:{first}-{last}", book.name)
}

pub struct PassageLocation {
    pub book: Book<'static>,
    pub chunk_ids: Range<u32>,
}

pub fn find_passage(
    library: &Library,
    passage_id: &str,
) -> Result<Option<PassageLocation>, PackError> {
    let Some((name, numbers)) = passage_id.rsplit_once(':') else {
        return Ok(None);
    };
    let Some(book) = library.find_book_by_name(name)? else {
        return Ok(None);
    };
    let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
    if let Some(first) = parse_ordinal_id(first, &book.chunk_ids)
        && let Some(last) = parse_ordinal_id(last, &book.chunk_ids)
        && first <= last
    {
        return Ok(Some(PassageLocation {
            book,
            chunk_ids: first..last + 1,
        }));
    }
    Ok(None)
}

/// Returns the book that `name` names exactly, with or without an extension, or else those of [`match_books`].
pub fn find_books(library: &Library, name: &str) -> Result<Vec<Book<'static>>, PackError> {
    let (stem, _) = name.rsplit_once('.').unwrap_or((name, ""));
    for name in [name, stem] {
        if let Some(book) = library.find_book_by_name(name)? {
            return Ok(vec![book]);
        }
    }
    match_books(library, name)
}

/// Returns the books whose name or title equals `text`, or else those whose name or title contains it.
pub fn match_books(library: &Library, text: &str) -> Result<Vec<Book<'static>>, PackError> {
    let mut matches = NameMatches::new(text);
    for book in library.books.iter() {
        let book = book?;
        matches.add(&[book.name, book.title.unwrap_or(book.name)], book);
    }
    Ok(matches.into_best())
}

/// Returns the ids of the sections that `name` may mean. It is an id, a number in `book`, or part of a heading.
pub fn find_sections(
    library: &Library,
    name: &str,
    book: Option<Book<'static>>,
) -> Result<Vec<u32>, PackError> {
    let (book, name) = match name.rsplit_once('/') {
        Some((book_name, rest)) if let Some(named) = library.find_book_by_name(book_name)? => {
            (Some(named), rest)
        }
        _ => (book, name),
    };
    let section_ids = match book {
        Some(book) if let Some(section_id) = parse_ordinal_id(name, &book.section_ids) => {
            return Ok(vec![section_id]);
        }
        Some(book) => book.section_ids,
        None => library.get_section_ids(),
    };
    let mut matches = NameMatches::new(name);
    for section_id in section_ids {
        if let Some(path) = library.get_section(section_id)?.path {
            let heading = path
                .rsplit(Section::PATH_SEPARATOR)
                .next()
                .unwrap_or_default();
            matches.add(&[heading, &path], section_id);
        }
    }

    // A subsection's path contains its parent's heading, and reading the parent includes it.
    let mut outermost_ids = Vec::new();
    let mut covered_ids = 0..0;
    for section_id in matches.into_best() {
        let chunk_ids = library.get_section(section_id)?.chunk_ids;
        if !covered_ids.contains(&chunk_ids.start) {
            outermost_ids.push(section_id);
            covered_ids = chunk_ids;
        }
    }
    Ok(outermost_ids)
}

/// Returns the element of `ids` that `number`, counted from 1, selects.
fn parse_ordinal_id(number: &str, ids: &Range<u32>) -> Option<u32> {
    let index = number.parse::<usize>().ok()?.checked_sub(1)?;
    ids.clone().nth(index)
}

struct NameMatches<T> {
    key: String,
    exact: Vec<T>,
    partial: Vec<T>,
}

impl<T> NameMatches<T> {
    fn new(text: &str) -> Self {
        Self {
            key: normalize_key(text),
            exact: Vec::new(),
            partial: Vec::new(),
        }
    }

    fn add(&mut self, names: &[&str], item: T) {
        let keys: Vec<String> = names.iter().copied().map(normalize_key).collect();
        if keys.contains(&self.key) {
            self.exact.push(item);
        } else if keys.iter().any(|key| key.contains(&self.key)) {
            self.partial.push(item);
        }
    }

    fn into_best(self) -> Vec<T> {
        if self.exact.is_empty() {
            self.partial
        } else {
            self.exact
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::books::fixture::build_library;

    fn build_guide() -> Library {
        build_library(&[
            ("Hills", &["Climb."]),
            ("Long hills", &["Hike.", "Descend."]),
            ("Long runs", &["Jog."]),
        ])
    }

    #[test]
    fn section_is_found_by_id_exact_heading_or_partial_heading() {
        let library = build_guide();
        for (name, expected) in [
            ("guide/3", vec![2]),
            ("HILLS", vec![0]),
            ("long", vec![1, 2]),
            ("guide/4", vec![]),
        ] {
            assert_eq!(
                find_sections(&library, name, None).unwrap(),
                expected,
                "{name}"
            );
        }
    }

    #[test]
    fn book_is_found_by_file_name_or_title() {
        let library = build_guide();
        for (name, expected_count) in [("guide.pdf", 1), ("lakeside", 1), ("diary", 0)] {
            assert_eq!(
                find_books(&library, name).unwrap().len(),
                expected_count,
                "{name}"
            );
        }
    }

    #[test]
    fn passage_id_round_trips() {
        let library = build_guide();
        let location = find_passage(&library, "guide:2-3").unwrap().unwrap();
        assert_eq!(location.chunk_ids, 1..3);
        assert_eq!(
            format_passage_id(&location.book, &location.chunk_ids),
            "guide:2-3"
        );
        assert!(find_passage(&library, "guide:3-2").unwrap().is_none());
    }
}
