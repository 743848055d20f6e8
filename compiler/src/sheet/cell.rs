//! Classifies the text of one cell.

const BLANK_MARKERS: [&str; 8] = ["", "-", "--", "–", "—", "n/a", "#n/a", "null"];
const UNKNOWN_MARKERS: [&str; 7] = ["?", "na", "nan", "tba", "tbc", "tbd", "unknown"];

/// Returns true if `cell` is empty, or is what people and programs write for empty.
pub fn is_blank(cell: &str) -> bool {
    BLANK_MARKERS
        .iter()
        .any(|marker| cell.eq_ignore_ascii_case(marker))
}

/// [`is_blank`], or a word that is a value in a column of text but not among dates or numbers.
pub fn is_unknown(cell: &str) -> bool {
    is_blank(cell)
        || UNKNOWN_MARKERS
            .iter()
            .any(|marker| cell.eq_ignore_ascii_case(marker))
}

/// Splits "£1,200 a night" into the prefix "£", the figure "1,200" and the suffix " a night". The
/// figure is empty unless at most a sign and a currency symbol precede it.
pub fn split_figure(cell: &str) -> (&str, &str, &str) {
    let rest = cell.trim_start_matches(['-', '−', '+', '$', '£', '€', '¥', ' ']);
    let suffix = rest.trim_start_matches(|character| matches!(character, '0'..='9' | ',' | '.'));
    (
        &cell[..cell.len() - rest.len()],
        &rest[..rest.len() - suffix.len()],
        suffix,
    )
}

/// Returns the one separator of a figure like "1,200", which could group thousands or start decimals.
pub fn find_ambiguous_separator(figure: &str) -> Option<char> {
    let (integer, fraction) = figure.split_once([',', '.'])?;
    if !matches!(integer.len(), 1..=3) || integer.starts_with('0') {
        return None;
    }
    if fraction.len() != 3 || fraction.contains([',', '.']) {
        return None;
    }
    figure[integer.len()..].chars().next()
}

/// Pads "1.125" to "1.1250", so that a number which its file stores as a number has one meaning.
pub fn disambiguate_number(mut number: String) -> String {
    let (_, figure, suffix) = split_figure(&number);
    if suffix.is_empty() && find_ambiguous_separator(figure).is_some() {
        number.push('0');
    }
    number
}
