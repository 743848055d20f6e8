//! Gives the page separators of all converters one form.

use regex::{Captures, regex};

/// A page starts at a line that starts with this, and the rest of the line is its label. It is a noncharacter, so no
/// book has one, and markdown passes it through.
pub const PAGE_MARK: char = '\u{fdd0}';

pub fn normalize_page_breaks(text: &str) -> String {
    let separator = regex!(
        r"(?xm) \x0c | <!--\x20*[Pp]age[\x20_-]?[Bb]reak\x20*-->
        | <!--\x20*(?:[Pp]age|Slide\x20number):?\x20*(?<start>[0-9]{1,6})\x20*-->
        | ^\{(?<start_index>[0-9]{1,6})\}-{20,}$                           # marker
        | ^---\x20end\x20of\x20page\.page_number=(?<end>[0-9]{1,6})\x20---$  # pymupdf4llm
        | ^---\x20end\x20of\x20page=(?<end_index>[0-9]{1,6})\x20---$"
    );
    let mut page = 1;
    let mut first_page = None;
    let normalized = separator.replace_all(text, |captures: &Captures| {
        let is_start = captures
            .name("start")
            .or(captures.name("start_index"))
            .is_some();
        page = parse_next_page(captures).unwrap_or(page + 1);
        // A separator that ends a page also labels the text before it.
        first_page.get_or_insert(if is_start { None } else { Some(page - 1) });
        format!("\n\n{PAGE_MARK}{page}\n\n")
    });
    match first_page.flatten() {
        Some(page) => format!("{PAGE_MARK}{page}\n\n{normalized}"),
        None => normalized.into_owned(),
    }
}

/// Returns the number, counted from 1, of the page after a numbered separator.
fn parse_next_page(captures: &Captures) -> Option<u32> {
    for (group, offset) in [
        ("start", 0),
        ("start_index", 1),
        ("end", 1),
        ("end_index", 2),
    ] {
        if let Some(number) = captures.name(group) {
            return Some(number.as_str().parse::<u32>().ok()? + offset);
        }
    }
    None
}
