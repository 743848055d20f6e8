//! Detects tables of contents, indexes and reference lists, which are dense with a book's terms but explain none.

use regex::regex;

const MAX_HEADING_BYTES: usize = 30;

pub fn is_listing_heading(heading: &str) -> bool {
    let pattern = regex!(
        "(?i)^([0-9]+\\.? )?((table of )?contents|index|references|bibliography|(works|literature) cited|endnotes|\
         inhalt(sverzeichnis)?|literatur(verzeichnis)?|register|sommaire|bibliographie|índice|bibliografía)$"
    );
    heading.len() < MAX_HEADING_BYTES && pattern.is_match(heading)
}

/// Under a listing's heading, anything but plain prose is part of it. Elsewhere it takes several entries.
pub fn is_listing(text: &str, is_under_listing_heading: bool) -> bool {
    let entry = regex!(
        r"(?x) …\x20?[0-9A-Zivx]+(-[0-9]+)?(\n|$|\x20)      # Taper … 12
        | (19|20)[0-9]{2};\x20?[0-9]+(\([0-9]+\))?:[0-9e]   # 2003;35(2):11
        | [0-9]–[0-9]+\x20\((19|20)[0-9]{2}\)               # 11–19 (2003)
        | [0-9]\([0-9]+\),\x20[0-9]                         # 35(2), 11
        | doi\.\x20?org"
    );
    if is_under_listing_heading {
        let word_count = text.split_whitespace().count();
        let lower_case_count = text
            .split_whitespace()
            .filter(|word| word.starts_with(char::is_lowercase))
            .count();
        return 4 * lower_case_count < 3 * word_count || entry.is_match(text);
    }
    let index_entry = regex!(r"(?m)[a-z)], [0-9][0-9,–\- ]*$");
    entry.find_iter(text).count() >= 2 || index_entry.find_iter(text).count() >= 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_make_a_listing() {
        assert!(is_listing("Taper … 12\nFuel … 15", false));
        assert!(is_listing(
            "Lane A. Tapers. J Run. 2003;35:11. Moss B. Fuel. J Run. 2009;4(2):8.",
            false
        ));
        assert!(is_listing(
            "Lane, A. The Long Run. Harbor Press, 2003.",
            true
        ));
    }

    #[test]
    fn prose_is_no_listing() {
        assert!(!is_listing(
            "Easy running builds the base on which faster training rests.",
            true
        ));
        assert!(!is_listing(
            "Run 5 km on days 1, 3 and 5 (Lane, 2003).",
            false
        ));
    }
}
