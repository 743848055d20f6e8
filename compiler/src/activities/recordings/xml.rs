//! Visits the elements of an XML document without building it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::diagnostic::Diagnostic;

/// GPX and TCX nest about ten elements deep.
const MAX_DEPTH: usize = 64;

/// Names have no namespace prefix.
pub struct Element<'a> {
    pub name: &'a str,
    pub parent_name: &'a str,
    /// The trimmed text after its last child. Empty at the start tag.
    pub text: &'a str,
    tag: &'a BytesStart<'a>,
}

impl<'a> Element<'a> {
    fn new(ancestors: &'a [BytesStart], tag: &'a BytesStart, text: &'a str) -> Self {
        let parent_name = match ancestors.last() {
            Some(parent) => parent.local_name().into_inner(),
            None => "",
        };
        Self {
            name: tag.local_name().into_inner(),
            parent_name,
            text,
            tag,
        }
    }

    pub fn get_attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        let attribute = self.tag.try_get_attribute(name).ok()??;
        attribute.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub fn parse_number(&self) -> Option<f64> {
        let number: f64 = self.text.parse().ok()?;
        number.is_finite().then_some(number)
    }

    /// Returns the metres, unless no ground is at that altitude.
    pub fn parse_altitude(&self) -> Option<f32> {
        let metres = self.parse_number()?;
        (-500.0..=9000.0).contains(&metres).then_some(metres as f32)
    }

    /// Returns the number, rounded, unless it is out of the range of `T`.
    pub fn parse_integer<T: TryFrom<i64>>(&self) -> Option<T> {
        T::try_from(self.parse_number()?.round() as i64).ok()
    }
}

pub trait Visitor {
    fn visit_start(&mut self, element: &Element);

    /// An error is a problem that ends the visit.
    fn visit_end(&mut self, element: &Element) -> Result<(), String>;
}

/// Decodes `bytes` as their byte order mark or XML declaration says, and else as UTF-8.
pub fn decode_document(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = find_declared_encoding(bytes).unwrap_or(UTF_8);
    encoding.decode(bytes).0
}

fn find_declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes.trim_ascii_start()).read_event()
    else {
        return None;
    };
    let label = declaration.encoding()?.ok()?;
    // A declaration that is readable as ASCII is not in UTF-16, whatever it says.
    Some(Encoding::for_label(label.as_bytes())?.output_encoding())
}

/// `name` is the file's, for the error.
pub fn visit_elements(
    name: &str,
    document: &str,
    visitor: &mut impl Visitor,
) -> Result<(), Diagnostic> {
    let mut reader = Reader::from_str(document);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let Err(problem) = visit_events(&mut reader, visitor) else {
        return Ok(());
    };
    let error = Diagnostic::error(name, problem, "export it again");
    Err(error.with_offset(document, reader.buffer_position() as usize))
}

fn visit_events(reader: &mut Reader<&[u8]>, visitor: &mut impl Visitor) -> Result<(), String> {
    let mut open_tags = Vec::new();
    let mut text = String::new();
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) if open_tags.len() == MAX_DEPTH => {
                return Err(format!("elements nest over {MAX_DEPTH} deep"));
            }
            Ok(Event::Start(tag)) => {
                visitor.visit_start(&Element::new(&open_tags, &tag, ""));
                open_tags.push(tag);
                text.clear();
            }
            Ok(Event::Text(part)) => text.push_str(&part.into_inner()),
            Ok(Event::CData(part)) => text.push_str(&part.into_inner()),
            Ok(Event::GeneralRef(entity)) => {
                let reference = format!("&{};", entity.into_inner());
                text.push_str(&html_escape::decode_html_entities(&reference));
            }
            Ok(Event::End(_)) => {
                if let Some(tag) = open_tags.pop() {
                    visitor.visit_end(&Element::new(&open_tags, &tag, text.trim()))?;
                }
                text.clear();
            }
            Ok(Event::Eof) if open_tags.is_empty() => return Ok(()),
            Ok(Event::Eof) => return Err("the file is truncated".to_owned()),
            Ok(_) => {}
            Err(error) => return Err(format!("the XML is invalid: {error}")),
        }
    }
}
