//! Tells HTML from text that only has angle brackets, and reduces it to plain text.

use html5gum::{DefaultEmitter, Span, Token, Tokenizer};

pub const HIDDEN_TAGS: [&str; 3] = ["head", "script", "style"];
#[rustfmt::skip]
pub const BLOCK_TAGS: [&str; 18] = [
    "aside", "blockquote", "caption", "center", "dd", "details", "div", "figcaption", "figure", "h1", "h2", "h3", "h4",
    "h5", "h6", "p", "pre", "summary",
];
#[rustfmt::skip]
const OTHER_TAGS: [&str; 31] = [
    "a", "b", "body", "br", "code", "em", "font", "hr", "html", "i", "img", "li", "mark", "ol", "small", "span",
    "strong", "sub", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "u", "ul", "section",
    // From Google Calendar and Outlook.
    "html-blob", "o:p",
];

/// Returns false for text in angle brackets, such as `<easy pace>`.
pub fn starts_with_markup(html: &str) -> bool {
    match Tokenizer::new(html).next() {
        Some(Ok(Token::StartTag(tag))) => is_known_tag(decode_bytes(&tag.name)),
        Some(Ok(Token::EndTag(tag))) => is_known_tag(decode_bytes(&tag.name)),
        _ => true,
    }
}

/// Removes the known tags, and keeps line breaks and text such as `<https://…>`. Text with no known
/// tag is returned unchanged.
pub fn strip_markup(text: &str) -> String {
    if !text.contains('<') {
        return text.to_owned();
    }
    let get_source = |span: Span<usize>| text.get(span.start..span.end).unwrap_or_default();
    let mut plain = String::new();
    let mut has_markup = false;
    let mut hidden_tag = None;
    for Ok(token) in Tokenizer::new_with_emitter(text, DefaultEmitter::<usize>::new_with_span()) {
        let (name, span, is_end) = match token {
            Token::StartTag(tag) => (tag.name, tag.span, false),
            Token::EndTag(tag) => (tag.name, tag.span, true),
            Token::String(string) if hidden_tag.is_none() => {
                plain.push_str(decode_bytes(&string));
                continue;
            }
            _ => continue,
        };
        if hidden_tag.is_some() {
            hidden_tag.take_if(|hidden| is_end && *hidden == name);
            continue;
        }
        let tag = decode_bytes(&name);
        if !is_known_tag(tag) {
            plain.push_str(get_source(span));
            continue;
        }
        has_markup = true;
        let ends_block = is_end && (BLOCK_TAGS.contains(&tag) || matches!(tag, "li" | "tr"));
        if tag == "br" || ends_block {
            plain.push('\n');
        } else if !is_end && HIDDEN_TAGS.contains(&tag) {
            hidden_tag = Some(name);
        }
    }
    if has_markup { plain } else { text.to_owned() }
}

/// The tokenizer's input is a `str`, so its output is valid UTF-8.
pub fn decode_bytes(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

fn is_known_tag(name: &str) -> bool {
    HIDDEN_TAGS.contains(&name) || BLOCK_TAGS.contains(&name) || OTHER_TAGS.contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_removed_and_bracketed_text_is_kept() {
        let cases = [
            (r#"<a title="a > b">5 km</a><br/>HR <140"#, "5 km\nHR <140"),
            (
                "<p>Map <https://maps.invalid/x></p>",
                "Map <https://maps.invalid/x>\n",
            ),
            ("<style>p {}</style><!-- x --><li>A &amp; B</li>", "A & B\n"),
            ("5 km <easy pace> &amp; x<y", "5 km <easy pace> &amp; x<y"),
        ];
        for (html, expected) in cases {
            assert_eq!(strip_markup(html), expected);
        }
    }
}
