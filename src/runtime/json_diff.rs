//! Lists the differences between two JSON values, for `test` and `diff`.

use dropbag_values::text;
use serde::Serialize;
use serde_json::Value;

const MAX_SHOWN_VALUE_CHARS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Exact,
    /// The new value's objects may have more fields.
    Subset,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    /// Field names and list indexes, such as `races.0.date`.
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Value>,
}

pub fn find_differences(old: &Value, new: &Value, comparison: Comparison) -> Vec<Difference> {
    let mut differences = Vec::new();
    compare_values("", Some(old), Some(new), comparison, &mut differences);
    differences
}

fn compare_values(
    path: &str,
    old: Option<&Value>,
    new: Option<&Value>,
    comparison: Comparison,
    differences: &mut Vec<Difference>,
) {
    if old == new {
        return;
    }
    match (old, new) {
        (Some(Value::Object(old_fields)), Some(Value::Object(new_fields))) => {
            for (name, old_field) in old_fields {
                compare_values(
                    &join_path(path, name),
                    Some(old_field),
                    new_fields.get(name),
                    comparison,
                    differences,
                );
            }
            for (name, new_field) in new_fields {
                if comparison == Comparison::Exact && !old_fields.contains_key(name) {
                    compare_values(
                        &join_path(path, name),
                        None,
                        Some(new_field),
                        comparison,
                        differences,
                    );
                }
            }
        }
        (Some(Value::Array(old_items)), Some(Value::Array(new_items))) => {
            for index in 0..old_items.len().max(new_items.len()) {
                let item_path = join_path(path, &index.to_string());
                compare_values(
                    &item_path,
                    old_items.get(index),
                    new_items.get(index),
                    comparison,
                    differences,
                );
            }
        }
        // 5 and 5.0 are different JSON values.
        (Some(Value::Number(old_number)), Some(Value::Number(new_number)))
            if old_number.as_f64() == new_number.as_f64() => {}
        _ => differences.push(Difference {
            path: path.to_owned(),
            old: old.cloned(),
            new: new.cloned(),
        }),
    }
}

fn join_path(parent: &str, name: &str) -> String {
    if parent.is_empty() {
        name.to_owned()
    } else {
        format!("{parent}.{name}")
    }
}

impl Difference {
    /// Returns the old and new values as short text. For long values, it starts near their first difference.
    pub fn format_values(&self) -> [String; 2] {
        let [old, new] = [&self.old, &self.new].map(format_value);
        let equal_count = old
            .chars()
            .zip(new.chars())
            .take_while(|(left, right)| left == right)
            .count();
        let skipped_count = if equal_count > MAX_SHOWN_VALUE_CHARS / 2 {
            equal_count - MAX_SHOWN_VALUE_CHARS / 4
        } else {
            0
        };
        [old, new].map(|value| shorten_value(&value, skipped_count))
    }
}

fn format_value(value: &Option<Value>) -> String {
    match value {
        None | Some(Value::Null) => "nothing".to_owned(),
        Some(value) => value.to_string(),
    }
}

fn shorten_value(value: &str, skipped_count: usize) -> String {
    let ellipsis = if skipped_count > 0 { "…" } else { "" };
    let remainder: String = value.chars().skip(skipped_count).collect();
    format!(
        "{ellipsis}{}",
        text::truncate_text(&remainder, MAX_SHOWN_VALUE_CHARS)
    )
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn list_paths(old: &Value, new: &Value, comparison: Comparison) -> Vec<String> {
        find_differences(old, new, comparison)
            .into_iter()
            .map(|difference| difference.path)
            .collect()
    }

    #[test]
    fn subset_ignores_extra_fields_but_not_extra_items() {
        let old = json!({"total": 5, "races": [{"name": "A"}]});
        let new = json!({"total": 5.0, "races": [{"name": "A", "sport": "run"}, {"name": "B"}]});
        assert_eq!(list_paths(&old, &new, Comparison::Subset), ["races.1"]);
        assert_eq!(
            list_paths(&old, &new, Comparison::Exact),
            ["races.0.sport", "races.1"]
        );
    }

    #[test]
    fn long_strings_are_shown_at_their_difference() {
        let [old, new] = ["easy", "hard"].map(|word| json!(format!("{} {word}", "x".repeat(500))));
        let [old_text, new_text] =
            find_differences(&old, &new, Comparison::Exact)[0].format_values();
        assert!(
            old_text.ends_with("easy\"") && new_text.ends_with("hard\""),
            "{old_text}"
        );
    }
}
