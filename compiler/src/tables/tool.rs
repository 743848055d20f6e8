//! Compiles one tool's declaration into its record.

use dropbag_pack::tables::{
    Cell, Column, ColumnType, DateColumn, Filter, FilterOperator, GetTool, LatestTool, Period,
    SearchTool, SortOrder, SummaryTool, TableTool, ToolKind, WindowTool,
};
use dropbag_values::dates::DateRange;
use dropbag_values::text::{clean_line, normalize_key, quote_text};
use itertools::Itertools;

use super::column::ParsedColumn;
use super::fixed_filters::select_rows;
use super::reserved_names::check_parameter_names;
use super::settings::{
    FilterSettings, KindName, ManifestErrors, Name, OperatorName, SortSetting, ToolSettings,
    sort_by_position,
};
use super::table::Table;
use super::writer::TableWriter;
use crate::seed::redact_email_addresses;

/// More would bloat the tool's schema, so beyond this a choice is free text.
const MAX_LISTED_CHOICES: usize = 40;

/// Returns `None` if an error, here or in the table, has been reported.
pub fn compile_tool(
    name: &Name,
    settings: &ToolSettings,
    table: &Table,
    writer: &mut TableWriter,
    errors: &mut ManifestErrors,
) -> Option<TableTool> {
    let selection = select_rows(settings, table, errors);
    let mut compiler = ToolCompiler {
        name,
        settings,
        table,
        row_indexes: selection.row_indexes,
        writer,
        errors,
    };
    let description = compiler.require_description();
    let kind_name = compiler.require_key(
        settings.kind,
        "kind",
        r#""search" (or get, latest, summary or window)"#,
    )?;
    compiler.check_keys(kind_name);
    compiler.check_parameters(kind_name);
    let filters = compiler.compile_filters();
    let shown_columns = compiler.write_columns(&settings.show);
    let kind = compiler.compile_kind(kind_name)?;
    Some(TableTool {
        name: normalize_key(name.get_ref()),
        description: description?,
        source: clean_line(&redact_email_addresses(&table.sheet.file)),
        fixed_filter_text: selection.description,
        row_count: compiler.row_indexes.len(),
        shown_columns,
        filters,
        kind,
    })
}

struct ToolCompiler<'a> {
    name: &'a Name,
    settings: &'a ToolSettings,
    table: &'a Table<'a>,
    /// The rows that pass the fixed filters.
    row_indexes: Vec<usize>,
    writer: &'a mut TableWriter,
    errors: &'a mut ManifestErrors,
}

impl ToolCompiler<'_> {
    fn compile_kind(&mut self, kind_name: KindName) -> Option<ToolKind> {
        Some(match kind_name {
            KindName::Search => ToolKind::Search(self.compile_search()),
            KindName::Get => ToolKind::Get(self.compile_get()?),
            KindName::Latest => ToolKind::Latest(self.compile_latest()?),
            KindName::Summary => ToolKind::Summary(self.compile_summary()),
            KindName::Window => ToolKind::Window(self.compile_window()?),
        })
    }

    fn compile_search(&mut self) -> SearchTool {
        let mut orders = Vec::new();
        for SortSetting {
            column,
            is_descending,
        } in self.settings.sort.iter().map(SortSetting::parse)
        {
            if let Some(column) = self.write_column(column) {
                orders.push(SortOrder {
                    column,
                    is_descending,
                });
            }
        }
        let orders = orders
            .into_iter()
            .unique_by(|order| (order.column.name.clone(), order.is_descending));
        SearchTool {
            dates: self.write_date_column(),
            orders: orders.collect(),
        }
    }

    fn compile_get(&mut self) -> Option<GetTool> {
        let name = self.require_key(self.settings.name.as_ref(), "name", r#""name""#)?;
        let names = self.table.get_column(name.get_ref())?;
        let aliases = self
            .settings
            .aliases
            .as_ref()
            .and_then(|aliases| self.table.get_column(aliases.get_ref()));
        Some(GetTool {
            parameter: normalize_key(self.settings.parameter.as_ref().unwrap_or(name).get_ref()),
            names: self.writer.write_column(names, &self.row_indexes),
            text_indexes: self.writer.write_texts(names, &self.row_indexes),
            name_index: self
                .writer
                .write_name_index(names, aliases, &self.row_indexes),
        })
    }

    fn compile_latest(&mut self) -> Option<LatestTool> {
        let date = self.require_key(self.settings.date.as_ref(), "date", r#""date""#)?;
        Some(LatestTool {
            date: self.write_column(date.get_ref())?,
        })
    }

    fn compile_summary(&mut self) -> SummaryTool {
        let ToolSettings {
            sum,
            mean,
            group_by,
            date,
            ..
        } = self.settings;
        for name in group_by.iter() {
            if date.is_some() && normalize_key(name.get_ref()).parse::<Period>().is_ok() {
                let problem = format!("{} is the name of a period", quote_text(name.get_ref()));
                let hint = "leave it out: a summary with a `date` offers day, week, month and year";
                self.errors.add(name, problem, hint);
            }
        }
        SummaryTool {
            dates: self.write_date_column(),
            sums: self.write_columns(sum),
            means: self.write_columns(mean),
            groups: self.write_columns(group_by),
        }
    }

    fn compile_window(&mut self) -> Option<WindowTool> {
        let ToolSettings {
            opens,
            closes,
            days,
            ..
        } = self.settings;
        let end_name =
            self.require_key(closes.as_ref().or(opens.as_ref()), "closes", r#""closes""#)?;
        let window = WindowTool {
            opens: self.write_columns(opens.as_slice()).pop(),
            closes: self.write_columns(closes.as_slice()).pop(),
            days: self.write_columns(days.as_slice()).pop(),
        };
        let ends = window.opens.iter().chain(&window.closes);
        let (times, dates): (Vec<_>, Vec<_>) =
            ends.partition(|end| end.column_type == ColumnType::Time);
        if dates.is_empty() {
            return Some(window);
        }
        if !times.is_empty() {
            self.errors.add(
                end_name,
                "one end is a time of day, and the other a date",
                "give both a date, or neither",
            );
        } else if let Some(days) = days {
            self.errors.add(
                days,
                "`days` is for ends that are times of day",
                "delete this line",
            );
        }
        Some(window)
    }

    fn compile_filters(&mut self) -> Vec<Filter> {
        let mut filters = Vec::new();
        for (parameter, settings) in sort_by_position(&self.settings.filters) {
            filters.extend(self.compile_filter(parameter, settings));
        }
        filters
    }

    fn compile_filter(&mut self, parameter: &Name, settings: &FilterSettings) -> Option<Filter> {
        let [(operator_name, column_name)] = settings.list_operators()[..] else {
            let hint = r#"write it like { at_least = "capacity" }, or with at_most, one_of, contains or requires"#;
            self.errors
                .add(parameter, "a filter has exactly one test", hint);
            return None;
        };
        let column = self.table.get_column(column_name.get_ref())?;
        Some(Filter {
            parameter: normalize_key(parameter.get_ref()),
            description: settings.description.as_deref().map(clean_line),
            operator: self.compile_operator(operator_name, column),
            column: self.write_filtered_column(column),
        })
    }

    fn compile_operator(&mut self, name: OperatorName, column: &ParsedColumn) -> FilterOperator {
        match name {
            OperatorName::AtLeast => FilterOperator::AtLeast,
            OperatorName::AtMost => FilterOperator::AtMost,
            OperatorName::Requires => FilterOperator::Requires,
            OperatorName::Contains => FilterOperator::Contains {
                keys: self.writer.write_search_keys(column, &self.row_indexes),
            },
            OperatorName::OneOf if column.parser.get_column_type() != ColumnType::Text => {
                FilterOperator::Equals
            }
            OperatorName::OneOf => {
                let mut choices = column.list_choices(&self.row_indexes);
                if choices.len() > MAX_LISTED_CHOICES {
                    choices.clear();
                }
                FilterOperator::OneOf {
                    keys: self.writer.write_search_keys(column, &self.row_indexes),
                    choices,
                }
            }
        }
    }

    fn write_date_column(&mut self) -> Option<DateColumn> {
        let column = self
            .table
            .get_column(self.settings.date.as_ref()?.get_ref())?;
        let dates = self
            .list_local_dates(column)
            .into_iter()
            .flatten()
            .map(Cell::to_date);
        let range = dates
            .minmax()
            .into_option()
            .map(|(start, end)| DateRange { start, end });
        Some(DateColumn {
            column: self.write_filtered_column(column),
            range,
        })
    }

    /// Requests name local days, so a column of instants is filtered as a column of dates.
    fn write_filtered_column(&mut self, column: &ParsedColumn) -> Column {
        if column.parser.get_column_type() != ColumnType::DateTime {
            return self.writer.write_column(column, &self.row_indexes);
        }
        self.writer.write_cells(
            &column.name,
            ColumnType::Date,
            self.list_local_dates(column),
        )
    }

    fn list_local_dates(&self, column: &ParsedColumn) -> Vec<Option<Cell>> {
        let mut cells = self
            .row_indexes
            .iter()
            .map(|&index| column.cells[index])
            .collect_vec();
        if column.parser.get_column_type() == ColumnType::DateTime {
            for cell in cells.iter_mut().flatten() {
                *cell = cell
                    .to_instant()
                    .with_timezone(&self.table.zone)
                    .date_naive()
                    .into();
            }
        }
        cells
    }

    fn write_column(&mut self, name: &str) -> Option<Column> {
        Some(
            self.writer
                .write_column(self.table.get_column(name)?, &self.row_indexes),
        )
    }

    fn write_columns(&mut self, names: &[Name]) -> Vec<Column> {
        let columns = names
            .iter()
            .filter_map(|name| self.write_column(name.get_ref()));
        columns.unique_by(|column| column.name.clone()).collect()
    }

    fn require_description(&mut self) -> Option<String> {
        let description = clean_line(self.settings.description.as_deref().unwrap_or_default());
        let example = r#""What it answers, for a model choosing a tool.""#;
        self.require_key(
            (!description.is_empty()).then_some(description),
            "description",
            example,
        )
    }

    fn require_key<T>(&mut self, value: Option<T>, key: &str, example: &str) -> Option<T> {
        if value.is_none() {
            let problem = format!("the tool {} lacks `{key}`", quote_text(self.name.get_ref()));
            self.errors.add(
                self.name,
                problem,
                format!("add a line like {key} = {example}"),
            );
        }
        value
    }

    /// Reports the keys that belong to other kinds of tool, and a missing `show`.
    fn check_keys(&mut self, kind: KindName) {
        use KindName::{Get, Latest, Search, Summary, Window};
        let settings = self.settings;
        let keys: [(&str, Option<&Name>, &[KindName]); _] = [
            (
                "show",
                settings.show.first(),
                &[Search, Get, Latest, Window],
            ),
            (
                "filters",
                settings.filters.keys().next(),
                &[Search, Latest, Summary, Window],
            ),
            ("date", settings.date.as_ref(), &[Search, Latest, Summary]),
            ("sort", settings.sort.first(), &[Search]),
            ("name", settings.name.as_ref(), &[Get]),
            ("aliases", settings.aliases.as_ref(), &[Get]),
            ("parameter", settings.parameter.as_ref(), &[Get]),
            ("sum", settings.sum.first(), &[Summary]),
            ("mean", settings.mean.first(), &[Summary]),
            ("group_by", settings.group_by.first(), &[Summary]),
            ("opens", settings.opens.as_ref(), &[Window]),
            ("closes", settings.closes.as_ref(), &[Window]),
            ("days", settings.days.as_ref(), &[Window]),
        ];
        for (key, value, allowed_kinds) in keys {
            if let Some(value) = value
                && !allowed_kinds.contains(&kind)
            {
                let hint = format!(
                    "delete it, or make this a {} tool",
                    allowed_kinds.iter().join(" or ")
                );
                self.errors
                    .add(value, format!("a {kind} tool takes no `{key}`"), hint);
            }
        }
        if matches!(kind, Search | Get | Latest) {
            self.require_key(settings.show.first(), "show", r#"["name", "town"]"#);
        }
    }

    fn check_parameters(&mut self, kind: KindName) {
        let settings = self.settings;
        let mut built_in_parameters = match kind {
            KindName::Search => vec!["sort"],
            KindName::Summary => vec!["group_by"],
            _ => Vec::new(),
        };
        if settings.date.is_some() && kind != KindName::Latest {
            built_in_parameters.extend(["start_date", "end_date"]);
        }
        let name_parameter = settings.parameter.as_ref().or(settings.name.as_ref());
        check_parameter_names(
            settings.filters.keys().chain(name_parameter),
            &built_in_parameters,
            self.errors,
        );
    }
}
