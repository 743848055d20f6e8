//! Builds lines from text and HTML tags. It reads an EPUB's documents, and the HTML inside markdown.

use html5gum::{StartTag, Token, Tokenizer};

use super::html_table::{CellSpan, TableBuilder};
use super::plain::{classify_line, is_table_rule};
use super::superscript::format_superscript;
use crate::books::line::{Line, LineKind};
use crate::markup::{BLOCK_TAGS, HIDDEN_TAGS, decode_bytes};

#[derive(Default)]
pub struct LineBuilder {
    /// Whether a line break in the source ends a line, as in markdown.
    pub keeps_line_breaks: bool,
    pub bold_depth: usize,
    lines: Vec<Line>,
    text: String,
    kind: Option<LineKind>,
    has_regular_text: bool,
    /// Whether this block has had a table rule, which makes rows of lines without outer bars.
    is_pipe_table: bool,
    table: TableBuilder,
    open_cell: Option<CellSpan>,
    /// For each open list, its last item's number if it is ordered.
    open_lists: Vec<Option<usize>>,
    /// The offset in `text` of an open superscript.
    superscript_start: Option<usize>,
    /// A note's number may be raised by a style sheet alone.
    is_in_note_reference: bool,
    /// The tag whose content is being skipped.
    hidden_tag: Option<String>,
}

impl LineBuilder {
    pub fn finish(mut self) -> Vec<Line> {
        self.end_table();
        self.lines
    }

    pub fn write_text(&mut self, text: &str) {
        if self.hidden_tag.is_some() {
            return;
        }
        for part in text.split_inclusive('\n') {
            self.has_regular_text |= self.bold_depth == 0 && part.contains(char::is_alphanumeric);
            self.text.push_str(part);
            if self.keeps_line_breaks && self.kind.is_none() && part.ends_with('\n') {
                self.end_line();
            }
        }
    }

    pub fn write_html(&mut self, html: &str) {
        for Ok(token) in Tokenizer::new(html) {
            match token {
                Token::String(text) => self.write_text(decode_bytes(&text)),
                Token::StartTag(tag) if self.hidden_tag.is_none() => self.open_tag(&tag),
                Token::EndTag(tag) => self.close_tag(decode_bytes(&tag.name)),
                _ => {}
            }
        }
    }

    /// `marker` is a list item's bullet or number.
    pub fn start_line(&mut self, kind: LineKind, marker: &str) {
        self.end_line();
        if self.open_cell.is_none() {
            self.kind = Some(kind);
        }
        self.text.extend([marker, " "]);
    }

    /// Inside a table cell, this only adds a space.
    pub fn end_line(&mut self) {
        self.superscript_start = None;
        if self.open_cell.is_some() {
            self.text.push(' ');
            return;
        }
        // Converters put bold marks where markdown does not recognize them.
        let text = std::mem::take(&mut self.text).replace("**", "");
        let has_regular_text = std::mem::take(&mut self.has_regular_text);
        let kind = match self.kind.take() {
            Some(kind) => kind,
            None if text.trim().is_empty() => return,
            None if self.is_pipe_table && text.contains('|') => LineKind::Row,
            None if has_regular_text => LineKind::Plain,
            None => LineKind::Bold,
        };
        if !is_table_rule(&text) {
            self.lines.push(classify_line(kind, &text));
            return;
        }
        self.is_pipe_table = true;
        if let Some(header) = self.lines.last_mut()
            && header.is_prose()
            && header.text.contains('|')
        {
            *header = Line::from_cells(header.text.split('|'));
        }
    }

    pub fn end_block(&mut self) {
        self.end_line();
        if self.open_cell.is_none() {
            self.lines.push(Line::BLANK);
            self.is_pipe_table = false;
        }
    }

    pub fn end_table(&mut self) {
        self.end_row();
        self.table = TableBuilder::default();
        self.end_block();
    }

    fn open_tag(&mut self, tag: &StartTag<()>) {
        let name = decode_bytes(&tag.name);
        let page_label = parse_page_label(tag);
        if let Some(label) = &page_label {
            if self.kind.is_none() {
                self.end_line();
            }
            self.lines.push(Line::new(LineKind::PageBreak, label));
        }
        let is_hidden = HIDDEN_TAGS.contains(&name)
            || (name == "span" && page_label.is_some())
            || (name == "nav" && (has_role(tag, "page-list") || has_role(tag, "landmarks")));
        match name {
            _ if is_hidden && !tag.self_closing => self.hidden_tag = Some(name.to_owned()),
            "br" if self.text.contains('|') || matches!(self.kind, Some(LineKind::Heading(_))) => {
                self.text.push(' ')
            }
            "br" => self.end_line(),
            "sup" => self.superscript_start = Some(self.text.len()),
            "a" if has_role(tag, "noteref") && self.superscript_start.is_none() => {
                self.superscript_start = Some(self.text.len());
                self.is_in_note_reference = true;
            }
            "table" => self.end_table(),
            "tr" => self.end_row(),
            "td" | "th" => {
                self.end_cell();
                self.open_cell = Some(CellSpan {
                    rows: parse_span(tag, "rowspan"),
                    columns: parse_span(tag, "colspan"),
                });
            }
            "ol" => self.open_lists.push(Some(0)),
            "ul" => self.open_lists.push(None),
            "li" => self.start_list_item(),
            _ if let Some(Ok(level @ 1..=6)) = name.strip_prefix('h').map(str::parse) => {
                self.start_line(LineKind::Heading(level), "");
            }
            _ if BLOCK_TAGS.contains(&name) && self.kind.is_none() => self.end_line(),
            _ if BLOCK_TAGS.contains(&name) => self.text.push(' '),
            _ => {}
        }
    }

    fn close_tag(&mut self, name: &str) {
        if let Some(hidden_tag) = &self.hidden_tag {
            if hidden_tag == name {
                self.hidden_tag = None;
            }
            return;
        }
        match name {
            "sup" => self.end_superscript(),
            "a" if std::mem::take(&mut self.is_in_note_reference) => self.end_superscript(),
            "td" | "th" => self.end_cell(),
            "tr" => self.end_row(),
            "table" => self.end_table(),
            "li" | "dt" => self.end_line(),
            "ol" | "ul" => {
                self.open_lists.pop();
                self.end_block();
            }
            "p" | "div" if matches!(self.kind, Some(LineKind::Heading(_))) => self.text.push(' '),
            _ if BLOCK_TAGS.contains(&name) => self.end_block(),
            _ => {}
        }
    }

    fn end_superscript(&mut self) {
        if let Some(start) = self.superscript_start.take() {
            let raised = format_superscript(&self.text.split_off(start));
            self.text.truncate(self.text.trim_end().len());
            self.text.push_str(&raised);
        }
    }

    fn start_list_item(&mut self) {
        let marker = match self.open_lists.last_mut() {
            Some(Some(number)) => {
                *number += 1;
                format!("{number}.")
            }
            _ => "-".to_owned(),
        };
        self.start_line(LineKind::Item, &marker);
    }

    fn end_cell(&mut self) {
        if let Some(span) = self.open_cell.take() {
            self.table
                .add_cell(&std::mem::take(&mut self.text).replace("**", ""), span);
        }
        self.end_line();
    }

    fn end_row(&mut self) {
        self.end_cell();
        self.lines.extend(self.table.finish_row());
    }
}

fn get_attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<&'a str> {
    Some(decode_bytes(tag.attributes.get(name.as_bytes())?))
}

/// `role` is an EPUB structural type. The ARIA role adds the prefix "doc-".
fn has_role(tag: &StartTag<()>, role: &str) -> bool {
    let values = ["epub:type", "role"]
        .into_iter()
        .filter_map(|name| get_attribute(tag, name));
    values
        .flat_map(str::split_whitespace)
        .any(|value| value.trim_start_matches("doc-") == role)
}

fn parse_span(tag: &StartTag<()>, attribute: &str) -> usize {
    get_attribute(tag, attribute)
        .unwrap_or_default()
        .trim()
        .parse()
        .unwrap_or(1)
}

/// Returns the printed edition's page, if `tag` marks its start.
fn parse_page_label(tag: &StartTag<()>) -> Option<String> {
    if !has_role(tag, "pagebreak") {
        return None;
    }
    let label = ["title", "aria-label", "id"]
        .into_iter()
        .find_map(|name| get_attribute(tag, name))?
        .to_lowercase();
    Some(
        label
            .trim_start_matches([' ', 'p', 'a', 'g', 'e', '_', '-'])
            .trim_end_matches('.')
            .to_owned(),
    )
}
