//! Extracts parts of rendered HTML.

use itertools::Itertools;

/// Returns the markup of the card with this id.
pub fn find_card<'a>(page: &'a str, id: &str) -> &'a str {
    let (_, rest) = page.split_once(&format!("id=\"{id}\"")).unwrap();
    let (card, _) = rest.split_once("</section>").unwrap();
    card
}

/// Returns the text between the tags, with single spaces.
pub fn extract_text(markup: &str) -> String {
    let elements = markup.split('<').filter_map(|tag| tag.split_once('>'));
    elements
        .flat_map(|(_, text)| text.split_whitespace())
        .join(" ")
}
