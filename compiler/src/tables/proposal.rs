//! The manifest block that `check` proposes for a table with no tools.

use dropbag_pack::profile::Profile;
use dropbag_values::text::normalize_key;
use itertools::Itertools;
use toml::Value;

use super::column::ParsedColumn;
use super::column_names::ColumnNames;
use super::inference::RawColumn;
use super::reserved_names::{find_tool_name_owner, is_reserved_parameter};
use super::settings::{ColumnSettings, TypeName};
use crate::diagnostic::Diagnostic;
use crate::seed::{MANIFEST_FILE_NAME, SeedFile};
use crate::sheet::{Sheet, get_inner_path};

/// A pasted block must not give an assistant columns with these words in their names.
const PRIVATE_WORDS: &str =
    "vin coordinate coordinates latitude longitude lat lon lng password pin token iban email phone";
const MAX_LISTED_COLUMNS: usize = 12;
const MAX_FILTERS: usize = 8;
/// With "get_" and "_details", a tool's name still fits beside the longest name of a seed.
const MAX_STEM_CHARS: usize = 14;

/// Returns a warning whose hint is a block to paste.
pub fn propose_tools(file: &SeedFile, sheet: &Sheet, profile: &Profile) -> Diagnostic {
    let (private_columns, columns): (Vec<_>, Vec<_>) = infer_columns(sheet, profile)
        .into_iter()
        .partition(is_private);
    if sheet.rows.is_empty() || columns.is_empty() {
        return file.build_warning(
            "this table has nothing to show, so it is not packed",
            "give it a header and some rows",
        );
    }
    let mut table_name = normalize_key(file.stem());
    if table_name.is_empty() {
        table_name = "table".to_owned();
    }
    let mut proposal = Proposal {
        table_name,
        columns: &columns,
        lines: Vec::new(),
    };
    proposal.add_table(file, &private_columns);
    proposal.add_search_tool();
    proposal.add_get_tool();
    proposal.add_summary_tool();
    let hint = format!(
        "paste this into {MANIFEST_FILE_NAME}, and edit it:\n\n{}",
        proposal.lines.join("\n")
    );
    file.build_warning("no tool uses this table, so it is not packed", hint)
}

fn infer_columns(sheet: &Sheet, profile: &Profile) -> Vec<ParsedColumn> {
    let settings = ColumnSettings::default();
    let zones = vec![profile.zone; sheet.rows.len()];
    let get_units = |dimension| profile.get_units(dimension);
    let mut columns = Vec::new();
    for (index, name) in ColumnNames::new(&sheet.header).iter() {
        columns.push(
            RawColumn::new(name, sheet, index, &settings, None, &get_units)
                .infer_and_parse(&[], &zones),
        );
    }
    columns
}

fn is_private(column: &ParsedColumn) -> bool {
    column
        .name
        .split('_')
        .any(|word| PRIVATE_WORDS.split(' ').contains(&word))
}

struct Proposal<'a> {
    table_name: String,
    columns: &'a [ParsedColumn],
    lines: Vec<String>,
}

impl<'a> Proposal<'a> {
    fn add_table(&mut self, file: &SeedFile, private_columns: &[ParsedColumn]) {
        self.lines.push(format!("[tables.{}]", self.table_name));
        self.lines
            .push(format!("file = {}", Value::from(get_inner_path(file))));
        for ParsedColumn { name, parser, .. } in self.columns {
            let mut settings = format!("type = \"{}\"", parser.type_name);
            if let Some(unit) = parser.unit.as_deref() {
                settings += &format!(", unit = {}", Value::from(unit));
            }
            self.lines
                .push(format!("columns.{name} = {{ {settings} }}"));
        }
        if !private_columns.is_empty() {
            let names = private_columns.iter().map(|column| &column.name).join(", ");
            self.lines
                .push(format!("# Left out, as they look private: {names}"));
        }
    }

    fn add_search_tool(&mut self) {
        self.start_tool("search_{}", "search", "Search the {} table.");
        self.add_column_list("show", self.columns);
        if let Some(date) = self.find_date_column() {
            self.lines.push(format!("date = \"{}\"", date.name));
        }
        let filters = self.columns.iter().filter_map(ProposedFilter::new);
        for filter in filters
            .unique_by(|filter| filter.parameter.clone())
            .take(MAX_FILTERS)
        {
            let ProposedFilter {
                parameter,
                operator,
                column,
            } = filter;
            self.lines.push(format!(
                "filters.{parameter} = {{ {operator} = \"{column}\" }}"
            ));
        }
    }

    /// Needs a first text column whose values are unique.
    fn add_get_tool(&mut self) {
        let Some(column) = self.iter_columns(&[TypeName::Text]).next() else {
            return;
        };
        if column.texts.len() != column.cells.len() || !is_valid_parameter(&column.name) {
            return;
        }
        self.start_tool("get_{}_details", "get", "One row of the {} table, by name.");
        self.lines.push(format!("name = \"{}\"", column.name));
        self.add_column_list("show", self.columns);
    }

    fn add_summary_tool(&mut self) {
        let Some(date) = self.find_date_column() else {
            return;
        };
        let mut amounts = self
            .iter_columns(&[TypeName::Number, TypeName::Duration])
            .collect_vec();
        amounts.retain(|column| column.parser.unit.as_deref() != Some("%"));
        if amounts.is_empty() {
            return;
        }
        self.start_tool(
            "{}_summary",
            "summary",
            "Totals of the {} table for a period.",
        );
        self.lines.push(format!("date = \"{}\"", date.name));
        self.add_column_list("sum", amounts);
    }

    /// In both templates, `{}` stands for the table's name.
    fn start_tool(&mut self, name_template: &str, kind: &str, description_template: &str) {
        let mut name = name_template.replace("{}", self.get_tool_stem());
        if find_tool_name_owner(&name).is_some() {
            name += "_table";
        }
        let description = description_template.replace("{}", &self.table_name.replace('_', " "));
        self.lines
            .push(format!("\n[tables.{}.tools.{name}]", self.table_name));
        self.lines.push(format!("kind = \"{kind}\""));
        self.lines.push(format!("description = \"{description}\""));
    }

    fn get_tool_stem(&self) -> &str {
        let stem = self
            .table_name
            .trim_start_matches(|character: char| !character.is_alphabetic());
        match stem[..stem.len().min(MAX_STEM_CHARS)].trim_end_matches('_') {
            "" => "table",
            stem => stem,
        }
    }

    fn add_column_list(&mut self, key: &str, columns: impl IntoIterator<Item = &'a ParsedColumn>) {
        let mut names = columns
            .into_iter()
            .map(|column| format!("\"{}\"", column.name))
            .take(MAX_LISTED_COLUMNS);
        self.lines.push(format!("{key} = [{}]", names.join(", ")));
    }

    fn find_date_column(&self) -> Option<&'a ParsedColumn> {
        self.iter_columns(&[TypeName::Date, TypeName::DateTime])
            .next()
    }

    fn iter_columns(
        &self,
        types: &'static [TypeName],
    ) -> impl Iterator<Item = &'a ParsedColumn> + use<'a> {
        self.columns
            .iter()
            .filter(|column| types.contains(&column.parser.type_name))
    }
}

struct ProposedFilter<'a> {
    parameter: String,
    operator: &'static str,
    column: &'a str,
}

impl<'a> ProposedFilter<'a> {
    fn new(column: &'a ParsedColumn) -> Option<Self> {
        let name = column.name.as_str();
        let is_available =
            is_valid_parameter(name) && !["sort", "start_date", "end_date"].contains(&name);
        let (parameter, operator) = match column.parser.type_name {
            TypeName::Number => (format!("min_{name}"), "at_least"),
            TypeName::Flag => (format!("requires_{name}"), "requires"),
            TypeName::Choice if is_available => (name.to_owned(), "one_of"),
            TypeName::Text if is_available => (name.to_owned(), "contains"),
            _ => return None,
        };
        Some(Self {
            parameter,
            operator,
            column: name,
        })
    }
}

fn is_valid_parameter(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && !is_reserved_parameter(name)
}
