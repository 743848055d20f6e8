//! An open pack and its tools.

use chrono::{DateTime, Utc};
use dropbag_pack::profile::Profile;
use dropbag_pack::{Pack, PackError};
use dropbag_values::{ParseError, text};
use serde_json::Value;

use crate::context::Context;
use crate::error::ToolError;
use crate::store::Store;
use crate::tool::Tool;
use crate::tool::catalog::Catalog;
use crate::tools;

pub struct Server {
    pub(crate) store: Store,
    pub(crate) catalog: Catalog,
}

impl Server {
    /// Reads the pack's table and profile. Everything else is read on first use.
    pub fn open(bytes: &'static [u8]) -> Result<Self, PackError> {
        let store = Store::new(Pack::open(bytes)?)?;
        let catalog = tools::build_catalog(&store)?;
        Ok(Self { store, catalog })
    }

    pub fn get_profile(&self) -> &Profile {
        &self.store.profile
    }

    pub fn get_pack(&self) -> &Pack {
        &self.store.pack
    }

    /// The tools for which the pack has data.
    pub fn get_tools(&self) -> &[Tool] {
        &self.catalog.tools
    }

    pub fn find_tool(&self, name: &str) -> Option<&Tool> {
        self.get_tools().iter().find(|tool| tool.name == name)
    }

    /// As [`Server::find_tool`], with an error that suggests a name.
    pub fn require_tool(&self, name: &str) -> Result<&Tool, ToolError> {
        if let Some(tool) = self.find_tool(name) {
            return Ok(tool);
        }
        let hint = text::suggest_name(name, self.get_tools().iter().map(|tool| tool.name.as_ref()));
        Err(ParseError::invalid_value(name, "a tool of this pack", hint).into())
    }

    /// Returns the response that an MCP client would get from the tool `name` at the time `now`.
    pub fn call_tool(
        &self,
        name: &str,
        arguments: Value,
        now: DateTime<Utc>,
    ) -> Result<Value, ToolError> {
        let Value::Object(arguments) = arguments else {
            return Err(ToolError::new("`arguments` must be a JSON object."));
        };
        let response = self
            .require_tool(name)?
            .call(&self.create_context(now), arguments)?;
        serde_json::from_str(&response).map_err(|error| ToolError::new(error.to_string()))
    }

    pub fn create_context(&self, now: DateTime<Utc>) -> Context<'_> {
        Context::new(&self.store, now)
    }
}
