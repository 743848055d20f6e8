//! A tool's name, description and handler.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::parameter::{Arguments, Parameter, coerce_arguments};
use super::schema;
use crate::context::Context;
use crate::error::ToolError;
use crate::json::write_json;

const TYPICAL_RESPONSE_BYTES: usize = 10_000;

pub struct Tool {
    pub name: Cow<'static, str>,
    pub description: Cow<'static, str>,
    /// The parameter that positional arguments on a command line fill.
    pub positional: Option<Cow<'static, str>>,
    handler: Box<dyn Handler>,
    parameters: OnceLock<Vec<Parameter>>,
}

/// What a tool does. Schemas are built on demand, which keeps them out of start-up.
pub(crate) trait Handler: Send + Sync {
    fn get_parameters(&self) -> Vec<Parameter>;
    fn build_output_schema(&self) -> Arguments;
    /// Returns the response as a JSON object. `arguments` are already coerced to the parameters.
    fn handle_call(&self, context: &Context, arguments: Arguments) -> Result<String, ToolError>;
}

impl<A: DeserializeOwned + JsonSchema, R: Serialize + JsonSchema> Handler
    for fn(&Context, A) -> Result<R, ToolError>
{
    fn get_parameters(&self) -> Vec<Parameter> {
        schema::derive_parameters::<A>()
    }

    fn build_output_schema(&self) -> Arguments {
        schema::build_output_schema::<R>()
    }

    fn handle_call(&self, context: &Context, arguments: Arguments) -> Result<String, ToolError> {
        to_json(&self(context, deserialize_request(arguments)?)?)
    }
}

pub(crate) fn deserialize_request<A: DeserializeOwned>(
    arguments: Arguments,
) -> Result<A, ToolError> {
    A::deserialize(arguments).map_err(|error| ToolError::new(format!("Bad arguments: {error}.")))
}

pub(crate) fn to_json(response: &impl Serialize) -> Result<String, ToolError> {
    let mut json = Vec::with_capacity(TYPICAL_RESPONSE_BYTES);
    write_json(response, &mut json).map_err(build_serialization_error)?;
    String::from_utf8(json).map_err(build_serialization_error)
}

fn build_serialization_error(error: impl Display) -> ToolError {
    ToolError::new(format!("The response cannot be serialized: {error}."))
}

impl Tool {
    /// The fields of `A` are the parameters, and their doc comments the descriptions.
    pub(crate) fn new<
        A: DeserializeOwned + JsonSchema + 'static,
        R: Serialize + JsonSchema + 'static,
    >(
        name: &'static str,
        description: &'static str,
        function: fn(&Context, A) -> Result<R, ToolError>,
    ) -> Self {
        Self::with_handler(name.into(), description.into(), function)
    }

    /// For a tool whose parameters come from the pack rather than from a type.
    pub(crate) fn with_handler(
        name: Cow<'static, str>,
        description: Cow<'static, str>,
        handler: impl Handler + 'static,
    ) -> Self {
        Self {
            name,
            description,
            positional: None,
            handler: Box::new(handler),
            parameters: OnceLock::new(),
        }
    }

    pub(crate) fn with_positional(self, parameter: impl Into<Cow<'static, str>>) -> Self {
        Self {
            positional: Some(parameter.into()),
            ..self
        }
    }

    pub fn get_parameters(&self) -> &[Parameter] {
        self.parameters
            .get_or_init(|| self.handler.get_parameters())
    }

    pub(crate) fn build_input_schema(&self) -> Arguments {
        schema::build_input_schema(self.get_parameters())
    }

    pub(crate) fn build_output_schema(&self) -> Arguments {
        self.handler.build_output_schema()
    }

    /// Validates `arguments`, and converts them to their declared types.
    pub(crate) fn coerce_arguments(&self, arguments: Arguments) -> Result<Arguments, ToolError> {
        Ok(coerce_arguments(self.get_parameters(), arguments)?)
    }

    /// Returns the response, as the text of a JSON object.
    pub fn call(&self, context: &Context, arguments: Arguments) -> Result<String, ToolError> {
        self.handler
            .handle_call(context, self.coerce_arguments(arguments)?)
    }
}
