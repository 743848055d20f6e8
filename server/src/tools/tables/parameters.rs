//! The parameters that several kinds of tool have.

use dropbag_pack::tables::{ColumnType, DateColumn, Filter, FilterOperator};

use crate::tool::{Kind, Parameter};

pub fn build_optional_parameter(name: &str, kind: Kind, description: Option<&str>) -> Parameter {
    Parameter {
        name: name.to_owned(),
        description: description.map(str::to_owned),
        kind,
        required: false,
    }
}

pub fn list_pagination_parameters() -> Vec<Parameter> {
    vec![
        build_optional_parameter(
            "limit",
            Kind::Integer {
                minimum: 1,
                maximum: Some(200),
            },
            None,
        ),
        build_optional_parameter(
            "offset",
            Kind::Integer {
                minimum: 0,
                maximum: None,
            },
            None,
        ),
    ]
}

pub fn list_date_parameters(dates: Option<&DateColumn>) -> Vec<Parameter> {
    if dates.is_none() {
        return Vec::new();
    }
    let start_description = "First day, or a period like \"last month\". Default: the first row.";
    vec![
        build_optional_parameter("start_date", Kind::Text, Some(start_description)),
        build_optional_parameter("end_date", Kind::Text, Some("Last day, included.")),
    ]
}

pub fn build_filter_parameter(filter: &Filter) -> Parameter {
    let kind = match (&filter.operator, &filter.column.column_type) {
        (FilterOperator::OneOf { choices, .. }, _) if !choices.is_empty() => {
            Kind::Choice(choices.clone())
        }
        (_, ColumnType::Number { .. }) => Kind::Number,
        (_, ColumnType::Flag) => Kind::Flag,
        _ => Kind::Text,
    };
    let meaning = filter
        .description
        .clone()
        .unwrap_or(describe_operator(filter));
    let description = format!(
        "{}{}.",
        meaning.trim_end_matches('.'),
        describe_format(&filter.column.column_type)
    );
    build_optional_parameter(&filter.parameter, kind, Some(&description))
}

fn describe_operator(filter: &Filter) -> String {
    let name = filter.column.name.replace('_', " ");
    match &filter.operator {
        FilterOperator::AtLeast => format!("Lowest {name}"),
        FilterOperator::AtMost => format!("Highest {name}"),
        FilterOperator::Requires => format!("True for rows where {name} is yes; false for any"),
        FilterOperator::OneOf { choices, .. } if !choices.is_empty() => format!("The {name}"),
        FilterOperator::OneOf { .. } | FilterOperator::Equals => format!("The exact {name}"),
        FilterOperator::Contains { .. } => format!("Words in the {name}"),
    }
}

fn describe_format(column_type: &ColumnType) -> String {
    match column_type {
        ColumnType::Number { unit: Some(unit) } => format!(", in {unit}"),
        ColumnType::Date => ", as a date or words like \"last week\"".to_owned(),
        ColumnType::Time => ", like 17:30".to_owned(),
        ColumnType::Duration => ", as h:mm:ss".to_owned(),
        _ => String::new(),
    }
}
