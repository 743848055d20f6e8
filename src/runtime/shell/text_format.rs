//! Formats any JSON response as indented text.

use serde_json::Value;

const LINE_WIDTH: usize = 100;

#[derive(Clone, Copy)]
struct Indentation<'a> {
    first_line: &'a str,
    other_lines: &'a str,
}

impl<'a> Indentation<'a> {
    fn uniform(indent: &'a str) -> Self {
        Self {
            first_line: indent,
            other_lines: indent,
        }
    }
}

pub fn format_as_text(response: &Value) -> String {
    let mut output = String::new();
    write_value(response, Indentation::uniform(""), &mut output);
    output.trim_end().to_owned()
}

fn write_value(value: &Value, indentation: Indentation, output: &mut String) {
    let Value::Object(fields) = value else {
        let paragraph = format_inline(value).unwrap_or(value.to_string());
        return write_paragraph(&paragraph, indentation, output);
    };
    let nested_indent = format!("{}  ", indentation.other_lines);
    let mut indent = indentation.first_line;
    for (name, field_value) in fields {
        let label = format!("{indent}{}:", name.replace('_', " "));
        write_field(&label, field_value, &nested_indent, output);
        indent = indentation.other_lines;
    }
}

fn write_field(label: &str, value: &Value, nested_indent: &str, output: &mut String) {
    output.push_str(label);
    if let Some(line) = format_inline(value)
        && label.len() + line.chars().count() < LINE_WIDTH
        && !line.contains('\n')
    {
        output.extend([" ", &line, "\n"]);
        return;
    }

    output.push('\n');
    let Value::Array(items) = value else {
        return write_value(value, Indentation::uniform(nested_indent), output);
    };
    let indentation = Indentation {
        first_line: &format!("{nested_indent}- "),
        other_lines: &format!("{nested_indent}  "),
    };
    for item in items {
        write_value(item, indentation, output);
    }
}

fn write_paragraph(paragraph: &str, indentation: Indentation, output: &mut String) {
    // A URL must stay on one line to be clickable.
    let options = textwrap::Options::new(LINE_WIDTH)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .initial_indent(indentation.first_line)
        .subsequent_indent(indentation.other_lines);
    output.push_str(&textwrap::fill(paragraph, options));
    output.push('\n');
}

/// Returns `None` if `value` is or contains an object.
fn format_inline(value: &Value) -> Option<String> {
    match value {
        Value::Object(_) => None,
        Value::Array(items) if items.is_empty() => Some("none".to_owned()),
        Value::Array(items) => {
            let formatted_items: Option<Vec<String>> = items.iter().map(format_inline).collect();
            Some(formatted_items?.join(", "))
        }
        Value::String(text) => Some(text.clone()),
        Value::Bool(true) => Some("yes".to_owned()),
        Value::Bool(false) => Some("no".to_owned()),
        other => Some(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn lists_and_objects_are_indented() {
        let response = json!({"next_race": {"open": true}, "rides": [{"name": "A", "days": [1, 2]}], "extras": []});
        let expected = "next race:\n  open: yes\nrides:\n  - name: A\n    days: 1, 2\nextras: none";
        assert_eq!(format_as_text(&response), expected);
    }
}
