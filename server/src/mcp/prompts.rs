//! `prompts/list`, `prompts/get` and the completion of a prompt's argument.

use rmcp::ErrorData;
use rmcp::model::{self, GetPromptRequestParams, GetPromptResult, PromptMessage, Role};
use serde_json::Value;

use super::errors::create_unknown_name_error;
use crate::context::Context;
use crate::error::ToolError;
use crate::tool::catalog::{Catalog, Completer, Prompt};
use crate::tool::{Kind, Parameter, coerce_arguments};

/// Claude Code splits a prompt's text at spaces, one word per argument, and drops the words that have no argument.
const EXTRA_WORD_ARGUMENTS: [&str; 7] = [
    "word2", "word3", "word4", "word5", "word6", "word7", "word8",
];

pub fn list_prompts(catalog: &Catalog) -> Vec<model::Prompt> {
    catalog.prompts.iter().map(create_definition).collect()
}

fn create_definition(prompt: &Prompt) -> model::Prompt {
    let mut arguments = Vec::new();
    for parameter in list_parameters(prompt) {
        let argument = model::PromptArgument::new(parameter.name)
            .with_description(parameter.description.unwrap_or_default())
            .with_required(parameter.required);
        arguments.push(argument);
    }
    model::Prompt::new(prompt.name, Some(prompt.description), Some(arguments))
}

fn list_parameters(prompt: &Prompt) -> Vec<Parameter> {
    let argument = &prompt.argument;
    let mut parameters = vec![create_parameter(
        argument.name,
        argument.description,
        argument.required,
    )];
    for name in EXTRA_WORD_ARGUMENTS {
        parameters.push(create_parameter(
            name,
            "The next word, if split at spaces.",
            false,
        ));
    }
    parameters
}

fn create_parameter(name: &str, description: &str, required: bool) -> Parameter {
    Parameter {
        name: name.to_owned(),
        description: Some(description.to_owned()),
        kind: Kind::Text,
        required,
    }
}

pub fn render_prompt(
    catalog: &Catalog,
    context: &Context,
    params: GetPromptRequestParams,
) -> Result<GetPromptResult, ErrorData> {
    let prompt = find_prompt(catalog, &params.name)?;
    let parameters = list_parameters(prompt);
    let arguments = coerce_arguments(&parameters, params.arguments.unwrap_or_default())
        .map_err(ToolError::from)?;
    let mut words = Vec::new();
    for parameter in &parameters {
        words.extend(arguments.get(&parameter.name).and_then(Value::as_str));
    }
    let text = (prompt.write)(context, words.join(" ").trim_matches(['"', '\'']))?;
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(
        Role::User,
        text,
    )]))
}

pub fn find_completer(
    catalog: &Catalog,
    prompt_name: &str,
    argument_name: &str,
) -> Result<Option<Completer>, ErrorData> {
    let argument = &find_prompt(catalog, prompt_name)?.argument;
    if argument.name != argument_name {
        return Ok(None);
    }
    Ok(argument.complete)
}

fn find_prompt<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a Prompt, ErrorData> {
    if let Some(prompt) = catalog.prompts.iter().find(|prompt| prompt.name == name) {
        return Ok(prompt);
    }
    let names = catalog.prompts.iter().map(|prompt| prompt.name);
    Err(create_unknown_name_error(
        name,
        "a prompt of this pack",
        names,
    ))
}
