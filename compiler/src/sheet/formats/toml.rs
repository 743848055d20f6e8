//! Reads a table from TOML.

use toml::de::{DeTable, DeValue};

use super::records::{Document, Member, Node, Value};
use crate::diagnostic::Diagnostic;
use crate::sheet::cell::disambiguate_number;
use crate::sheet::grid::Grid;

/// Returns the first syntax error, and adds the others to `diagnostics`.
pub fn parse_toml(
    file: &str,
    text: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Grid, Diagnostic> {
    let document = Document::new(file, text)?;
    let (table, syntax_errors) = DeTable::parse_recoverable(text);
    if syntax_errors.is_empty() {
        return document.build_grid(
            convert_value(DeValue::Table(table.into_inner()), 0),
            diagnostics,
        );
    }
    let hint =
        r#"start each row with a line like [[row]], then write `key = "text"`, one to a line"#;
    let mut errors = Vec::new();
    for error in syntax_errors {
        let line_number = document.get_line_number(error.span().unwrap_or_default().start);
        errors.push(Diagnostic::error(file, error.message(), hint).with_line(line_number));
    }
    errors.sort_by_key(|error| error.line);
    errors.dedup_by_key(|error| error.line);
    let first_error = errors.remove(0);
    diagnostics.extend(errors);
    Err(first_error)
}

fn convert_node(value: toml::Spanned<DeValue>) -> Node {
    let offset = value.span().start;
    convert_value(value.into_inner(), offset)
}

fn convert_value(value: DeValue, offset: usize) -> Node {
    let value = match value {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(number) => Value::Text(number.to_string()),
        DeValue::Float(number) => Value::Text(disambiguate_number(number.to_string())),
        DeValue::Boolean(flag) => Value::Text(flag.to_string()),
        DeValue::Datetime(date_time) => Value::Text(date_time.to_string()),
        DeValue::Array(items) => Value::List(items.into_iter().map(convert_node).collect()),
        DeValue::Table(table) => {
            let mut members = Vec::new();
            for (key, value) in table {
                members.push(Member {
                    key: key.into_inner().into_owned(),
                    node: convert_node(value),
                });
            }
            Value::Table(members)
        }
    };
    Node { offset, value }
}
