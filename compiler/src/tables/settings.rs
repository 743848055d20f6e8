//! The manifest's `[tables]` section, as it is written.

use std::collections::BTreeMap;
use std::ops::Deref;

use dropbag_values::ParseError;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::diagnostic::Diagnostic;
use crate::manifest::Manifest;
use crate::sheet::with_format_keys;

/// A name, with its position in the manifest.
pub type Name = Spanned<String>;

/// Errors in the declarations, with their positions in the manifest.
#[derive(Default)]
pub struct ManifestErrors(Vec<Spanned<ParseError>>);

impl ManifestErrors {
    pub fn push(&mut self, error: Spanned<ParseError>) {
        self.0.push(error);
    }

    pub fn add(&mut self, name: &Name, problem: impl Into<String>, hint: impl Into<String>) {
        self.add_error(name, ParseError::new(problem, hint));
    }

    pub fn add_error(&mut self, name: &Name, error: ParseError) {
        self.push(Spanned::new(name.span(), error));
    }

    pub fn into_diagnostics(self, manifest: &Manifest) -> Vec<Diagnostic> {
        let diagnostics = self
            .0
            .into_iter()
            .map(|error| manifest.build_error(error.span(), error.into_inner()));
        diagnostics
            .unique_by(|diagnostic| (diagnostic.line, diagnostic.problem.clone()))
            .collect()
    }
}

/// Returns the entries in the order in which the manifest has them.
pub fn sort_by_position<T>(entries: &BTreeMap<Name, T>) -> Vec<(&Name, &T)> {
    entries
        .iter()
        .sorted_by_key(|(name, _)| name.span().start)
        .collect()
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TableSettings {
    /// Needed only if the file is not named as the table is.
    #[schemars(with = "Option<serde_json::Value>")]
    pub file: Option<Name>,
    /// The year of dates that have none.
    pub year: Option<u16>,
    /// Settings for single columns.
    #[schemars(with = "BTreeMap<String, ColumnSettings>")]
    pub columns: BTreeMap<Name, ColumnSettings>,
    /// The tools over this table.
    #[schemars(with = "BTreeMap<String, ToolSettings>")]
    pub tools: BTreeMap<Name, ToolSettings>,
}

with_format_keys! {
    #[derive(Default, Deserialize, JsonSchema)]
    #[serde(
        default,
        deny_unknown_fields,
        expecting = r#"a table like { type = "text" }"#
    )]
    pub struct ColumnSettings {
        /// The heading in the file, if the column is given another name.
        #[schemars(with = "Option<serde_json::Value>")]
        pub from: Option<Name>,
        /// The column's type, if it is not to be inferred.
        #[serde(rename = "type")]
        #[schemars(with = "Option<serde_json::Value>")]
        pub type_name: Option<TypeName>,
        /// The unit of bare numbers.
        pub unit: Option<String>,
        /// The values that a cell may have.
        pub choices: Option<Vec<String>>,
        /// The zone of times that have no offset, or a column that gives it for each row.
        #[schemars(with = "Option<serde_json::Value>")]
        pub timezone: Option<Name>,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum TypeName {
    Text,
    Choice,
    Number,
    Duration,
    #[serde(rename = "yes/no")]
    #[strum(serialize = "yes/no")]
    Flag,
    Date,
    Time,
    DateTime,
    Weekdays,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum KindName {
    Search,
    Get,
    Latest,
    Summary,
    Window,
}

/// The keys of every kind of tool. Each is optional here, so that one missing key does not hide
/// other errors.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ToolSettings {
    /// "search", "get", "latest", "summary" or "window".
    #[schemars(with = "Option<serde_json::Value>")]
    pub kind: Option<KindName>,
    /// What the assistant is told of the tool.
    pub description: Option<String>,
    /// The columns in a response.
    #[schemars(with = "serde_json::Value")]
    pub show: NameList,
    /// Fixed filters: no other row is packed.
    #[schemars(with = "serde_json::Value")]
    pub only: BTreeMap<Name, Value>,
    /// The tool's optional arguments.
    #[schemars(with = "BTreeMap<String, FilterSettings>")]
    pub filters: BTreeMap<Name, FilterSettings>,
    /// The column that date arguments apply to.
    #[schemars(with = "Option<serde_json::Value>")]
    pub date: Option<Name>,
    /// For "search": the columns to sort by.
    #[schemars(with = "serde_json::Value")]
    pub sort: NameList,
    /// For "get": the column of names.
    #[schemars(with = "Option<serde_json::Value>")]
    pub name: Option<Name>,
    /// For "get": a column of other names.
    #[schemars(with = "Option<serde_json::Value>")]
    pub aliases: Option<Name>,
    /// For "get": the name of its argument.
    #[schemars(with = "Option<serde_json::Value>")]
    pub parameter: Option<Name>,
    /// For "summary": the columns to total.
    #[schemars(with = "serde_json::Value")]
    pub sum: NameList,
    /// For "summary": the columns to average.
    #[schemars(with = "serde_json::Value")]
    pub mean: NameList,
    /// For "summary": the columns that it can group by.
    #[schemars(with = "serde_json::Value")]
    pub group_by: NameList,
    /// For "window": the column of start times.
    #[schemars(with = "Option<serde_json::Value>")]
    pub opens: Option<Name>,
    /// For "window": the column of end times.
    #[schemars(with = "Option<serde_json::Value>")]
    pub closes: Option<Name>,
    /// For "window": the column of weekdays.
    #[schemars(with = "Option<serde_json::Value>")]
    pub days: Option<Name>,
}

/// A list of names. A single name needs no brackets.
#[derive(Default)]
pub struct NameList(Vec<Name>);

impl Deref for NameList {
    type Target = [Name];

    fn deref(&self) -> &[Name] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for NameList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Spanned::<Value>::deserialize(deserializer)?;
        let mut names = Vec::new();
        for item in to_list(value.get_ref()) {
            let Value::String(name) = item else {
                return Err(D::Error::custom("expected the names of columns"));
            };
            names.push(Name::new(value.span(), name.clone()));
        }
        Ok(Self(names))
    }
}

/// Returns an array's items, or any other value as a list of one.
pub fn to_list(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        single => std::slice::from_ref(single),
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = r#"a table like { at_least = "capacity" }"#
)]
pub struct FilterSettings {
    /// Keeps rows in which this column is at least the argument.
    #[schemars(with = "Option<serde_json::Value>")]
    at_least: Option<Name>,
    /// Keeps rows in which this column is at most the argument.
    #[schemars(with = "Option<serde_json::Value>")]
    at_most: Option<Name>,
    /// Keeps rows in which this column has the argument.
    #[schemars(with = "Option<serde_json::Value>")]
    one_of: Option<Name>,
    /// Keeps rows in which this column contains the argument.
    #[schemars(with = "Option<serde_json::Value>")]
    contains: Option<Name>,
    /// If the argument is true, keeps rows in which this column says yes.
    #[schemars(with = "Option<serde_json::Value>")]
    requires: Option<Name>,
    /// What the assistant is told of the argument.
    pub description: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OperatorName {
    AtLeast,
    AtMost,
    OneOf,
    Contains,
    Requires,
}

impl FilterSettings {
    /// Returns each operator that is given, with its column. A valid filter has one.
    pub fn list_operators(&self) -> Vec<(OperatorName, &Name)> {
        let mut operators = Vec::new();
        for (operator, column) in [
            (OperatorName::AtLeast, &self.at_least),
            (OperatorName::AtMost, &self.at_most),
            (OperatorName::OneOf, &self.one_of),
            (OperatorName::Contains, &self.contains),
            (OperatorName::Requires, &self.requires),
        ] {
            if let Some(column) = column {
                operators.push((operator, column));
            }
        }
        operators
    }
}

/// An item of `sort`: "price", "price descending" or "-price".
pub struct SortSetting<'a> {
    pub column: &'a str,
    pub is_descending: bool,
}

impl<'a> SortSetting<'a> {
    pub fn parse(item: &'a Name) -> Self {
        let item = item.get_ref().trim();
        let descending_column = item
            .strip_suffix(" descending")
            .or(item.strip_suffix(" desc"))
            .or(item.strip_prefix('-'));
        match descending_column {
            Some(column) => Self {
                column,
                is_descending: true,
            },
            None => Self {
                column: item.trim_end_matches(" ascending"),
                is_descending: false,
            },
        }
    }
}
