//! Reads plain text, and holds the steps that markdown shares with it.

use regex::{Captures, regex};

use super::page_breaks::{PAGE_MARK, normalize_page_breaks};
use crate::books::line::{Line, LineKind};

pub const BULLETS: [char; 11] = [
    '•', '◦', '▪', '■', '●', '‣', '➢', '-', '*', '\u{f0b7}', '\u{f0d8}',
];
const MIN_RULE_LENGTH: usize = 3;

pub fn read_plain_text(text: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for text in normalize_text(text).lines() {
        if let Some(level) = parse_underline(text)
            && let Some(previous) = lines.last_mut()
            && previous.kind == LineKind::Plain
        {
            previous.kind = LineKind::Heading(level);
        } else if text.trim().contains('\t') {
            lines.push(Line::from_cells(text.split('\t')));
        } else if !is_table_rule(text) {
            lines.push(classify_line(LineKind::Plain, text));
        }
    }
    lines
}

/// Gives line ends, page breaks and ligatures one form each, and drops converters' marks for unknown glyphs.
pub fn normalize_text(text: &str) -> String {
    let artifact = regex!(
        r"\r\n?|[\u{a0}\u{fdd0}\u{fffd}\u{fb00}-\u{fb04}]|\u{ad} *\r?\n|/uniFB0[0-4]|\(cid:[0-9]+\)|GLYPH(<|&lt;)[^ \n]*(>|&gt;)"
    );
    let text = artifact.replace_all(text, |captures: &Captures| match &captures[0] {
        "\r" | "\r\n" => "\n",
        "\u{a0}" => " ",
        "ﬀ" | "/uniFB00" => "ff",
        "ﬁ" | "/uniFB01" => "fi",
        "ﬂ" | "/uniFB02" => "fl",
        "ﬃ" | "/uniFB03" => "ffi",
        "ﬄ" | "/uniFB04" => "ffl",
        soft_hyphen if soft_hyphen.starts_with('\u{ad}') => "-\n",
        _ => "",
    });
    normalize_page_breaks(&text)
}

/// Returns a line of `kind`, unless `text` itself shows that it is a page break, a rule, a row or a list item.
pub fn classify_line(kind: LineKind, text: &str) -> Line {
    let text = text.trim();
    if let Some(label) = text.strip_prefix(PAGE_MARK) {
        return Line::new(LineKind::PageBreak, label);
    }
    if is_rule(text) {
        return Line::BLANK;
    }
    if let Some(cells) = text.strip_prefix('|') {
        return Line::from_cells(cells.strip_suffix('|').unwrap_or(cells).split('|'));
    }
    if kind == LineKind::Row {
        return Line::from_cells(text.split('|'));
    }
    match text.strip_prefix(BULLETS) {
        Some(item) if item.starts_with(char::is_whitespace) => {
            Line::new(LineKind::Item, &format!("-{item}"))
        }
        _ => Line::new(kind, text),
    }
}

/// Returns true for the line under a table's header.
pub fn is_table_rule(text: &str) -> bool {
    text.contains('|') && is_rule(text)
}

fn is_rule(text: &str) -> bool {
    let text = text.trim();
    text.len() >= MIN_RULE_LENGTH
        && text
            .trim_start_matches(['|', '-', ':', '=', '_', ' '])
            .is_empty()
}

/// Returns the level of the heading that `text` underlines.
fn parse_underline(text: &str) -> Option<u8> {
    let text = text.trim_end();
    for (mark, level) in [('=', 1), ('-', 2)] {
        if text.len() >= MIN_RULE_LENGTH && text.trim_start_matches(mark).is_empty() {
            return Some(level);
        }
    }
    None
}
