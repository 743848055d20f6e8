//! The columns that a tool's declaration names, and the types that each use accepts.

use toml::Value;

use super::settings::TypeName::{
    Choice, Date, DateTime, Duration, Flag, Number, Text, Time, Weekdays,
};
use super::settings::{Name, OperatorName, SortSetting, TableSettings, ToolSettings, TypeName};

/// In order of preference. An empty list accepts any type.
pub type AcceptedTypes = &'static [TypeName];

const ANY_TYPE: AcceptedTypes = &[];
const TEXT_TYPES: AcceptedTypes = &[Text, Choice];
const FLAG_TYPES: AcceptedTypes = &[Flag];
const SUMMABLE_TYPES: AcceptedTypes = &[Number, Duration];
const DATE_TYPES: AcceptedTypes = &[Date, DateTime];
const WINDOW_DAY_TYPES: AcceptedTypes = &[Weekdays, Date];
const WINDOW_END_TYPES: AcceptedTypes = &[Date, DateTime, Time];
const ORDERED_TYPES: AcceptedTypes = &[Number, Date, DateTime, Time, Duration];
const EQUATABLE_TYPES: AcceptedTypes = &[Text, Choice, Number, Flag];

pub struct ColumnUse<'a> {
    pub column: &'a str,
    /// The manifest's value that names the column.
    pub source: &'a Name,
    pub accepted_types: AcceptedTypes,
}

impl<'a> ColumnUse<'a> {
    fn new(source: &'a Name, accepted_types: AcceptedTypes) -> Self {
        Self {
            column: source.get_ref(),
            source,
            accepted_types,
        }
    }

    pub fn accepts_type(&self, type_name: TypeName) -> bool {
        self.accepted_types.is_empty() || self.accepted_types.contains(&type_name)
    }
}

/// Returns the uses by all of a table's tools, in the order of the manifest.
pub fn list_column_uses(table: &TableSettings) -> Vec<ColumnUse<'_>> {
    let mut uses: Vec<_> = table.tools.values().flat_map(list_tool_uses).collect();
    uses.sort_by_key(|column_use| column_use.source.span().start);
    uses
}

/// Returns the headings that the table's file should have.
pub fn list_expected_headings(table: &TableSettings) -> Vec<&str> {
    let mut headings = Vec::new();
    for (name, column) in &table.columns {
        headings.push(column.from.as_ref().unwrap_or(name).get_ref().as_str());
    }
    headings.extend(
        list_column_uses(table)
            .iter()
            .map(|column_use| column_use.column),
    );
    headings
}

fn list_tool_uses(tool: &ToolSettings) -> Vec<ColumnUse<'_>> {
    let mut uses = Vec::new();
    for (names, accepted_types) in [
        (&tool.show[..], ANY_TYPE),
        (&tool.sum, SUMMABLE_TYPES),
        (&tool.mean, SUMMABLE_TYPES),
        (&tool.group_by, ANY_TYPE),
        (tool.date.as_slice(), DATE_TYPES),
        (tool.name.as_slice(), TEXT_TYPES),
        (tool.aliases.as_slice(), TEXT_TYPES),
        (tool.opens.as_slice(), WINDOW_END_TYPES),
        (tool.closes.as_slice(), WINDOW_END_TYPES),
        (tool.days.as_slice(), WINDOW_DAY_TYPES),
    ] {
        for name in names {
            uses.push(ColumnUse::new(name, accepted_types));
        }
    }
    for filter in tool.filters.values() {
        for (operator, name) in filter.list_operators() {
            uses.push(ColumnUse::new(name, get_accepted_types(operator)));
        }
    }
    for (name, value) in &tool.only {
        let accepted_types = match value {
            Value::Boolean(_) => FLAG_TYPES,
            Value::Table(_) => ORDERED_TYPES,
            _ => ANY_TYPE,
        };
        uses.push(ColumnUse::new(name, accepted_types));
    }
    for source in tool.sort.iter() {
        uses.push(ColumnUse {
            column: SortSetting::parse(source).column,
            source,
            accepted_types: ANY_TYPE,
        });
    }
    uses
}

fn get_accepted_types(operator: OperatorName) -> AcceptedTypes {
    match operator {
        OperatorName::AtLeast | OperatorName::AtMost => ORDERED_TYPES,
        OperatorName::OneOf => EQUATABLE_TYPES,
        OperatorName::Contains => TEXT_TYPES,
        OperatorName::Requires => FLAG_TYPES,
    }
}
