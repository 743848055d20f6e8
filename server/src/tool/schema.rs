//! JSON schemas, limited to the subset that every client accepts.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::parameter::{Arguments, Kind, Parameter};

/// These would lengthen every output schema, and tell a client nothing that it uses.
const OMITTED_OUTPUT_KEYWORDS: [&str; 6] = [
    "title",
    "description",
    "format",
    "minimum",
    "maximum",
    "default",
];

fn create_settings() -> SchemaSettings {
    let mut settings = SchemaSettings::draft2020_12();
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    settings
}

/// Returns a parameter for each field of `Request`.
pub fn derive_parameters<Request: JsonSchema>() -> Vec<Parameter> {
    let generator = create_settings()
        .with_transform(RecursiveTransform(remove_null))
        .into_generator();
    list_parameters(generator.into_root_schema_for::<Request>().as_value())
}

fn list_parameters(schema: &Value) -> Vec<Parameter> {
    let Some(properties) = schema["properties"].as_object() else {
        return Vec::new();
    };
    let required_names = get_items(&schema["required"]);
    let mut parameters = Vec::new();
    for (name, property) in properties {
        parameters.push(Parameter {
            name: name.clone(),
            description: property["description"]
                .as_str()
                .map(|text| text.replace('\n', " ")),
            kind: infer_kind(property),
            required: required_names.contains(&name.as_str().into()),
        });
    }
    parameters
}

fn get_items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => &[],
    }
}

fn infer_kind(property: &Value) -> Kind {
    let choices = list_choices(property);
    if !choices.is_empty() {
        return Kind::Choice(choices);
    }
    match property["type"].as_str() {
        Some("integer") => Kind::Integer {
            minimum: property["minimum"].as_i64().unwrap_or(0),
            maximum: property["maximum"].as_i64(),
        },
        Some("number") => Kind::Number,
        Some("boolean") => Kind::Flag,
        _ => Kind::Text,
    }
}

/// schemars writes an enum as `enum`, or as a `oneOf` of constants if its variants have doc comments.
fn list_choices(schema: &Value) -> Vec<String> {
    let mut choices = Vec::new();
    for value in get_items(&schema["enum"]).iter().chain([&schema["const"]]) {
        if let Value::String(choice) = value {
            choices.push(choice.clone());
        }
    }
    for variant in get_items(&schema["oneOf"]) {
        choices.extend(list_choices(variant));
    }
    choices
}

pub fn build_input_schema(parameters: &[Parameter]) -> Arguments {
    let mut properties = Arguments::new();
    let mut required_names = Vec::new();
    for parameter in parameters {
        properties.insert(parameter.name.clone(), build_property(parameter));
        if parameter.required {
            required_names.push(parameter.name.as_str());
        }
    }
    let mut schema = Arguments::new();
    schema.insert("type".to_owned(), "object".into());
    schema.insert("properties".to_owned(), properties.into());
    if !required_names.is_empty() {
        schema.insert("required".to_owned(), required_names.into());
    }
    schema
}

fn build_property(parameter: &Parameter) -> Value {
    let mut property = match &parameter.kind {
        Kind::Text => json!({"type": "string"}),
        Kind::Integer {
            minimum,
            maximum: Some(maximum),
        } => json!({"type": "integer", "minimum": minimum, "maximum": maximum}),
        Kind::Integer { .. } => json!({"type": "integer"}),
        Kind::Number => json!({"type": "number"}),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::Choice(choices) => json!({"type": "string", "enum": choices}),
    };
    if let Some(description) = &parameter.description {
        property["description"] = description.as_str().into();
    }
    property
}

pub fn build_output_schema<Response: JsonSchema>() -> Arguments {
    let settings = create_settings()
        .for_serialize()
        .with_transform(RecursiveTransform(simplify_output_schema));
    let mut root = settings.into_generator().into_root_schema_for::<Response>();
    let mut schema = std::mem::take(root.ensure_object());
    schema.insert("type".to_owned(), "object".into());
    schema
}

fn simplify_output_schema(schema: &mut Schema) {
    // Responses omit what is unknown, so no field is ever null.
    remove_null(schema);
    let variants = get_items(&schema.as_value()["oneOf"]);
    if !variants.is_empty() && variants.iter().all(|variant| variant["type"] == "string") {
        let choices = list_choices(schema.as_value());
        *schema = schemars::json_schema!({"type": "string", "enum": choices});
    }
    for keyword in OMITTED_OUTPUT_KEYWORDS {
        schema.remove(keyword);
    }
}

/// Removes what `Option` adds to a schema.
fn remove_null(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
        if types.len() == 1 {
            schema["type"] = types.remove(0);
        }
    }
    let Some(Value::Array(variants)) = schema.get_mut("anyOf") else {
        return;
    };
    variants.retain(|variant| variant["type"] != "null");
    if let [Value::Object(only_variant)] = variants.as_slice() {
        let keywords = only_variant.clone();
        schema.shift_remove("anyOf");
        for (keyword, value) in keywords {
            schema.entry(keyword).or_insert(value);
        }
    }
}
