//! Reads markdown, as people and PDF converters write it.
//!
//! The parser's table extension is off: converters write ragged tables, and it drops a row's extra cells.

use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::regex;

use super::html::LineBuilder;
use super::plain::normalize_text;
use crate::books::line::{Line, LineKind};
use crate::markup::starts_with_markup;

pub fn read_markdown(text: &str) -> Vec<Line> {
    let front_matter = regex!(r"\A---\n[a-z_]+:.*\n(?:(?:[a-z_-]+:|[ -] ).*\n)*---\n");
    let text = normalize_text(&front_matter.replace(text, ""));
    // Converters indent text to its position on the page, which markdown would read as code.
    let source = text.lines().map(str::trim_start).join("\n");

    let mut builder = LineBuilder::default();
    builder.keeps_line_breaks = true;
    let mut html_block = String::new();
    for (event, span) in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH).into_offset_iter()
    {
        let is_multiplication = source[..span.start].ends_with(char::is_numeric)
            && source[span.clone()].starts_with('*');
        match event {
            Event::Text(text) | Event::Code(text) => builder.write_text(&text),
            Event::InlineHtml(html) => write_html_or_text(&mut builder, &html),
            Event::Html(html) => html_block.push_str(&html),
            Event::End(TagEnd::HtmlBlock) => {
                write_html_or_text(&mut builder, &std::mem::take(&mut html_block));
                builder.end_block();
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Item) => builder.end_line(),
            // "6*800 m and 4*400 m" is not emphasis, and "~5 km to ~8 km" strikes nothing out.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) if is_multiplication => {
                builder.write_text("*")
            }
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                builder.write_text("~")
            }
            Event::Start(Tag::Strong) => builder.bold_depth += 1,
            Event::End(TagEnd::Strong) => builder.bold_depth -= 1,
            Event::Start(Tag::Heading { level, .. }) => {
                // An unclosed HTML table would otherwise take in the rest of the book.
                builder.end_table();
                builder.start_line(LineKind::Heading(level as u8), "");
            }
            Event::Start(Tag::Item) => {
                let marker = source[span].split_whitespace().next().unwrap_or_default();
                builder.start_line(
                    LineKind::Item,
                    if marker.starts_with(char::is_numeric) {
                        marker
                    } else {
                        "-"
                    },
                );
            }
            Event::End(
                TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::List(_) | TagEnd::CodeBlock,
            ) => {
                builder.end_block();
            }
            _ => {}
        }
    }
    builder.finish()
}

fn write_html_or_text(builder: &mut LineBuilder, html: &str) {
    if starts_with_markup(html) {
        builder.write_html(html);
    } else {
        builder.write_text(html);
    }
}
