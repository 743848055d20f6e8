//! A record for each table tool, and for each row that it can return.

use anyhow::Result;
use dropbag_pack::Pack;
use dropbag_pack::tables::{CELLS, Cell, Column, ColumnType, TEXTS, TOOLS, TableTool, ToolKind};
use serde_json::{Map, Value, json};

use crate::authoring::diff::record::Record;

pub fn list_rows(pack: &Pack) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for tool in pack.read_record(TOOLS)?.unwrap_or_default() {
        let parameters: Vec<&String> = tool
            .filters
            .iter()
            .map(|filter| &filter.parameter)
            .collect();
        let definition = json!({"description": tool.description, "only": tool.fixed_filter_text, "filters": parameters});
        records.push(Record::new(&tool.name, &definition)?);

        let mut rows = vec![Map::new(); tool.row_count];
        for column in list_columns(&tool) {
            for (row, value) in rows.iter_mut().zip(read_column(pack, column)?) {
                row.insert(column.name.clone(), value);
            }
        }
        for row in rows {
            // The first column usually names the row.
            let first_value = row.values().next().unwrap_or(&Value::Null);
            records.push(Record::new(format!("{}: {first_value}", tool.name), &row)?);
        }
    }
    Ok(records)
}

fn list_columns(tool: &TableTool) -> Vec<&Column> {
    let mut columns: Vec<&Column> = tool.shown_columns.iter().collect();
    match &tool.kind {
        ToolKind::Search(search) => {
            columns.extend(search.dates.iter().map(|dates| &dates.column));
            columns.extend(search.orders.iter().map(|order| &order.column));
        }
        ToolKind::Get(get) => columns.push(&get.names),
        ToolKind::Latest(latest) => columns.push(&latest.date),
        ToolKind::Summary(summary) => {
            columns.extend(summary.dates.iter().map(|dates| &dates.column));
            columns.extend(
                [&summary.groups, &summary.sums, &summary.means]
                    .into_iter()
                    .flatten(),
            );
        }
        ToolKind::Window(window) => columns.extend(
            [&window.opens, &window.closes, &window.days]
                .into_iter()
                .flatten(),
        ),
    }
    columns.extend(tool.filters.iter().map(|filter| &filter.column));
    columns
}

fn read_column(pack: &Pack, column: &Column) -> Result<Vec<Value>> {
    let texts = pack.open_list(TEXTS)?;
    let (cells, _) = pack
        .open_blob(CELLS)
        .read(column.cells.clone())?
        .as_chunks();
    let mut values = Vec::new();
    for &bytes in cells {
        let Some(cell) = Cell::from_bytes(bytes) else {
            values.push(Value::Null);
            continue;
        };
        values.push(match column.column_type {
            ColumnType::Text => json!(texts.get(cell.to_text_index())?),
            ColumnType::Number { .. } | ColumnType::Duration => json!(cell.0),
            ColumnType::Flag => json!(cell.to_flag()),
            ColumnType::Date => json!(cell.to_date()),
            ColumnType::Time => json!(cell.to_time()),
            ColumnType::DateTime => json!(cell.to_instant()),
            ColumnType::Weekdays => json!(cell.to_weekdays().iter().collect::<Vec<_>>()),
        });
    }
    Ok(values)
}
