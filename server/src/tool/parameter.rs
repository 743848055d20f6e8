//! A tool's parameters. Real clients send numbers as text and text as numbers, so arguments are coerced.

use dropbag_values::flag::parse_flag;
use dropbag_values::units::parse_number;
use dropbag_values::{ParseError, text};
use serde_json::Value;

const MAX_TEXT_CHARS: usize = 2000;

pub type Arguments = serde_json::Map<String, Value>;

#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub description: Option<String>,
    pub kind: Kind,
    pub required: bool,
}

/// Every kind is a JSON scalar, so an input schema is always flat.
#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Text,
    Integer { minimum: i64, maximum: Option<i64> },
    Number,
    Flag,
    Choice(Vec<String>),
}

pub(crate) fn coerce_arguments(
    parameters: &[Parameter],
    arguments: Arguments,
) -> Result<Arguments, ParseError> {
    let mut coerced = Arguments::new();
    for (name, value) in arguments {
        let parameter = find_parameter(parameters, &name)?;
        // Clients fill optional arguments with null or "".
        if value.is_null() || value.as_str().map(str::trim) == Some("") {
            continue;
        }
        match coerce_value(&parameter.kind, value) {
            Ok(value) => coerced.insert(name, value),
            Err(error) => {
                return Err(ParseError::new(
                    format!("{name}: {}", error.problem),
                    error.hint,
                ));
            }
        };
    }

    for parameter in parameters {
        if parameter.required && !coerced.contains_key(&parameter.name) {
            let hint = parameter
                .description
                .as_deref()
                .unwrap_or("give it a value");
            return Err(ParseError::new(
                format!("`{}` is required", parameter.name),
                hint.trim_end_matches('.'),
            ));
        }
    }
    Ok(coerced)
}

fn find_parameter<'a>(
    parameters: &'a [Parameter],
    name: &str,
) -> Result<&'a Parameter, ParseError> {
    if let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) {
        return Ok(parameter);
    }
    let hint = if parameters.is_empty() {
        "this tool takes none".to_owned()
    } else {
        text::suggest_name(
            name,
            parameters.iter().map(|parameter| parameter.name.as_str()),
        )
    };
    Err(ParseError::invalid_value(
        name,
        "an argument of this tool",
        hint,
    ))
}

fn coerce_value(kind: &Kind, value: Value) -> Result<Value, ParseError> {
    let input = match value {
        Value::String(input) => input,
        Value::Array(_) | Value::Object(_) => {
            return Err(ParseError::new(
                "a list or an object was given",
                "give one plain value",
            ));
        }
        scalar => scalar.to_string(),
    };
    let char_count = input.chars().count();
    if char_count > MAX_TEXT_CHARS {
        return Err(ParseError::new(
            format!("the text has {char_count} characters"),
            format!("the limit is {MAX_TEXT_CHARS}"),
        ));
    }
    match kind {
        Kind::Text => Ok(text::clean_line(&input).into()),
        Kind::Flag => Ok(parse_flag(&input)?.into()),
        Kind::Number => match parse_number(&input) {
            Some(number) => Ok(number.into()),
            None => Err(ParseError::invalid_value(
                &input,
                "a number",
                "write it like 12.5",
            )),
        },
        Kind::Integer { minimum, maximum } => Ok(parse_integer(&input, *minimum, *maximum)?.into()),
        Kind::Choice(choices) => Ok(parse_choice(&input, choices)?.into()),
    }
}

fn parse_integer(input: &str, minimum: i64, maximum: Option<i64>) -> Result<i64, ParseError> {
    let range = minimum..=maximum.unwrap_or(i32::MAX.into());
    if let Some(number) = parse_number(input)
        && number.fract() == 0.0
        && range.contains(&(number as i64))
    {
        return Ok(number as i64);
    }
    let hint = match maximum {
        Some(maximum) => format!("give a whole number from {minimum} to {maximum}"),
        None => format!("give a whole number from {minimum} up"),
    };
    Err(ParseError::invalid_value(input, "in range", hint))
}

fn parse_choice<'a>(input: &str, choices: &'a [String]) -> Result<&'a str, ParseError> {
    if let Some(choice) = choices.iter().find(|choice| *choice == input) {
        return Ok(choice);
    }
    let key = text::normalize_key(input);
    if let Some(choice) = choices
        .iter()
        .find(|choice| text::normalize_key(choice) == key)
    {
        return Ok(choice);
    }
    let hint = text::suggest_name(input, choices.iter().map(String::as_str));
    Err(ParseError::invalid_value(input, "one of the choices", hint))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn coerce(arguments: Value) -> Result<Value, String> {
        let parameter = |name: &str, kind| Parameter {
            name: name.into(),
            description: None,
            kind,
            required: name == "race",
        };
        let parameters = [
            parameter("race", Kind::Text),
            parameter(
                "limit",
                Kind::Integer {
                    minimum: 1,
                    maximum: Some(50),
                },
            ),
            parameter("sort", Kind::Choice(vec!["date".into(), "pace".into()])),
        ];
        coerce_arguments(&parameters, arguments.as_object().unwrap().clone())
            .map(Value::from)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn values_are_coerced_to_their_types() {
        let expected = json!({"race": "70.3", "limit": 5, "sort": "pace"});
        assert_eq!(
            coerce(json!({"race": 70.3, "limit": "5", "sort": "Pace"})),
            Ok(expected)
        );
        assert_eq!(
            coerce(json!({"race": "x", "limit": null, "sort": ""})),
            Ok(json!({"race": "x"}))
        );
    }

    #[test]
    fn invalid_argument_error_includes_hint() {
        for (arguments, message) in [
            (json!({}), "`race` is required; give it a value"),
            (
                json!({"rac": "x"}),
                r#""rac" is not an argument of this tool; did you mean `race`?"#,
            ),
            (
                json!({"limit": 51}),
                r#"limit: "51" is not in range; give a whole number from 1 to 50"#,
            ),
            (
                json!({"race": ["x"]}),
                "race: a list or an object was given; give one plain value",
            ),
            (
                json!({"race": "x".repeat(2001)}),
                "race: the text has 2001 characters; the limit is 2000",
            ),
        ] {
            assert_eq!(coerce(arguments), Err(message.to_owned()));
        }
    }
}
