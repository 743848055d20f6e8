//! Reads a table from JSON or JSON Lines.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::records::{Document, Member, Node, Value};
use crate::diagnostic::Diagnostic;
use crate::sheet::cell::disambiguate_number;
use crate::sheet::grid::Grid;

const MAX_DEPTH: usize = 16;

/// Accepts one document, or one on each line.
pub fn parse_json(
    file: &str,
    text: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Grid, Diagnostic> {
    let document = Document::new(file, text)?;
    let root = parse_root(text).map_err(|error| build_syntax_error(file, &error))?;
    document.build_grid(root, diagnostics)
}

fn build_syntax_error(file: &str, error: &serde_json::Error) -> Diagnostic {
    let hint = r#"write a list of objects, like [{"name": "A"}, {"name": "B"}], with no comma after the last"#;
    Diagnostic::error(file, format!("invalid JSON: {error}"), hint).with_line(error.line().max(1))
}

fn parse_root(text: &str) -> serde_json::Result<Node> {
    let mut nodes = Vec::new();
    for raw_value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        nodes.push(parse_node(text, raw_value?, 0)?);
    }
    if nodes.len() == 1 {
        return Ok(nodes.remove(0));
    }
    Ok(Node {
        offset: 0,
        value: Value::List(nodes),
    })
}

fn parse_node(text: &str, raw_value: &RawValue, depth: usize) -> serde_json::Result<Node> {
    if depth > MAX_DEPTH {
        return Err(Error::custom(format!("nested over {MAX_DEPTH} deep")));
    }
    let json = raw_value.get();
    let value = match json.as_bytes().first() {
        Some(b'[') => {
            let mut items = Vec::new();
            for item in serde_json::from_str::<Vec<&RawValue>>(json)? {
                items.push(parse_node(text, item, depth + 1)?);
            }
            Value::List(items)
        }
        Some(b'{') => {
            let mut members = Vec::new();
            for (key, value) in serde_json::from_str::<RawMembers>(json)?.0 {
                members.push(Member {
                    key,
                    node: parse_node(text, value, depth + 1)?,
                });
            }
            Value::Table(members)
        }
        Some(b'"') => Value::Text(serde_json::from_str(json)?),
        Some(b'n') => Value::Text(String::new()),
        _ => Value::Text(disambiguate_number(json.to_owned())),
    };
    // A raw value is a slice of `text`, so its address gives its offset.
    let offset = json.as_ptr().addr() - text.as_ptr().addr();
    Ok(Node { offset, value })
}

/// An object's members in the order written, which serde's maps do not keep.
struct RawMembers<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for RawMembers<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for RawMembers<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
