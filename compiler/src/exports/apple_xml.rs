//! Streams the elements of Apple Health's `export.xml`, in constant memory.

use std::borrow::Cow;
use std::io::{BufRead, Read};

use chrono::{DateTime, Utc};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::diagnostic::Diagnostic;

const ROOT_NAME: &str = "HealthData";
/// The root element follows a DTD of about 10 KB.
const MAX_PROLOG_BYTES: u64 = 1 << 18;
const MAX_TAG_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 64;

pub struct Element<'a> {
    tag: &'a BytesStart<'a>,
    /// 0 for a child of the root.
    pub depth: usize,
}

impl Element<'_> {
    pub fn get_name(&self) -> &str {
        self.tag.name().into_inner()
    }

    pub fn get_attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        // iOS 16 repeats an attribute, which is not well-formed.
        for attribute in self.tag.attributes().with_checks(false).flatten() {
            if attribute.key.into_inner() == name {
                return attribute.normalized_value(XmlVersion::Implicit1_0).ok();
            }
        }
        None
    }

    pub fn parse_number(&self, name: &str) -> Option<f64> {
        self.get_attribute(name)?.parse().ok()
    }

    /// The offset that is written is that of the export's date, so only the instant is meaningful.
    pub fn parse_instant(&self, name: &str) -> Option<DateTime<Utc>> {
        let time =
            DateTime::parse_from_str(&self.get_attribute(name)?, "%Y-%m-%d %H:%M:%S %z").ok()?;
        Some(time.to_utc())
    }
}

/// Advances `stream` past the root's start tag. Returns false if it is not a Health export.
///
/// The DTD is not parsed, since that of iOS 16 is malformed.
pub fn skip_prolog(stream: &mut dyn BufRead) -> bool {
    let mut prolog = stream.take(MAX_PROLOG_BYTES);
    let mut markup = Vec::new();
    loop {
        markup.clear();
        if prolog.read_until(b'>', &mut markup).unwrap_or(0) == 0 {
            return false;
        }
        let tag = markup
            .rsplit(|&byte| byte == b'<')
            .next()
            .unwrap_or_default();
        if let Some([next, ..]) = tag.strip_prefix(ROOT_NAME.as_bytes())
            && (next.is_ascii_whitespace() || *next == b'>')
        {
            return true;
        }
    }
}

/// Calls `visit` on each element as it opens. `stream` must be past the prolog.
pub fn visit_elements(
    name: &str,
    stream: &mut dyn BufRead,
    mut visit: impl FnMut(&Element),
) -> Result<(), Diagnostic> {
    let mut reader = Reader::from_reader(stream.take(MAX_TAG_BYTES));
    reader.config_mut().allow_unmatched_ends = true;
    reader.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    let mut depth: usize = 0;
    let problem = loop {
        buffer.clear();
        reader.get_mut().set_limit(MAX_TAG_BYTES);
        let event = reader.read_event_into(&mut buffer);
        // An export that was shortened in an editor can lack a start or end tag. A workout is never nested.
        if let Ok(Event::Start(tag) | Event::Empty(tag)) = &event
            && tag.name().into_inner() == "Workout"
        {
            depth = 0;
        }
        match event {
            Ok(Event::Start(_)) if depth == MAX_DEPTH => {
                break format!("elements nest over {MAX_DEPTH} deep");
            }
            Ok(Event::Start(tag)) => {
                visit(&Element { tag: &tag, depth });
                depth += 1;
            }
            Ok(Event::Empty(tag)) => visit(&Element { tag: &tag, depth }),
            Ok(Event::End(tag)) if tag.name().into_inner() == ROOT_NAME => {
                if depth == 0 {
                    return Ok(());
                }
                break "an element is never closed".to_owned();
            }
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) => break "the file is truncated".to_owned(),
            Ok(_) => {}
            Err(error) => break format!("the XML is invalid: {error}"),
        }
    };
    let problem = format!("all after byte {}, as {problem}", reader.buffer_position());
    Err(Diagnostic::error(name, problem, "export it again"))
}
