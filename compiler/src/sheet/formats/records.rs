//! Turns a JSON or TOML tree, in which each row names its own columns, into a grid.

use std::collections::HashMap;

use dropbag_values::text::{format_count, truncate_text};

use crate::diagnostic::Diagnostic;
use crate::sheet::column_format::Syntax;
use crate::sheet::grid::Grid;
use crate::sheet::heading::normalize_heading;
use crate::sheet::limits::TableSize;
use crate::sheet::line::Line;

const MAX_KEY_CHARS: usize = 200;

/// A value of either format.
pub struct Node {
    /// The byte at which it starts.
    pub offset: usize,
    pub value: Value,
}

pub enum Value {
    Text(String),
    List(Vec<Node>),
    Table(Vec<Member>),
}

pub struct Member {
    pub key: String,
    pub node: Node,
}

/// A scalar of a row, under a path like "location.latitude".
struct Field {
    path: String,
    text: String,
    offset: usize,
}

impl Node {
    fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    fn is_list_of_tables(&self) -> bool {
        matches!(&self.value, Value::List(items) if items.iter().any(Self::is_table))
    }

    /// Collects every scalar inside. The items of a list share a path.
    fn collect_fields(self, path: &str, fields: &mut Vec<Field>) {
        match self.value {
            Value::Text(text) => fields.push(Field {
                path: path.to_owned(),
                text,
                offset: self.offset,
            }),
            Value::List(items) => {
                for item in items {
                    item.collect_fields(path, fields);
                }
            }
            Value::Table(members) => {
                for member in members {
                    let key = truncate_text(member.key.trim(), MAX_KEY_CHARS);
                    let path = if path.is_empty() {
                        key
                    } else {
                        format!("{path}.{key}")
                    };
                    member.node.collect_fields(&path, fields);
                }
            }
        }
    }
}

/// A document's rows, and the values that belong to none.
#[derive(Default)]
struct RowNodes {
    rows: Vec<Node>,
    unused: Vec<Node>,
}

impl RowNodes {
    /// The rows are a list of tables, such lists under any keys, named tables, or the root table.
    fn collect_rows(&mut self, root: Node) {
        match root.value {
            Value::List(items) => {
                for item in items {
                    if item.is_table() {
                        self.rows.push(item)
                    } else {
                        self.unused.push(item)
                    }
                }
            }
            Value::Table(members)
                if members.iter().any(|member| member.node.is_list_of_tables()) =>
            {
                for Member { node, .. } in members {
                    if node.is_list_of_tables() {
                        self.collect_rows(node)
                    } else {
                        self.unused.push(node)
                    }
                }
            }
            Value::Table(members) if members.iter().all(|member| member.node.is_table()) => {
                self.rows
                    .extend(members.into_iter().map(|member| member.node));
            }
            Value::Table(_) => self.rows.push(root),
            Value::Text(_) => self.unused.push(root),
        }
    }
}

/// The file that a tree is parsed from.
pub struct Document<'a> {
    file: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Document<'a> {
    /// Checks the size of `text` before its tree is allocated.
    pub fn new(file: &'a str, text: &str) -> Result<Self, Diagnostic> {
        // Each value is followed by a comma or a closing bracket, or preceded by an equals sign.
        let value_count = memchr::memchr3_iter(b',', b'=', b'}', text.as_bytes()).count();
        TableSize {
            cell_count: value_count,
            ..TableSize::default()
        }
        .check_limits(file)?;
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Ok(Self { file, line_ends })
    }

    pub fn get_line_number(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    /// Returns a grid whose first line is the header.
    pub fn build_grid(
        &self,
        root: Node,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Grid, Diagnostic> {
        let mut nodes = RowNodes::default();
        nodes.collect_rows(root);
        if let Some(node) = nodes.unused.first() {
            let problem = format!(
                "not used: {} outside any row",
                format_count(nodes.unused.len(), "value")
            );
            let warning =
                Diagnostic::warning(self.file, problem, "move each into a row, or delete it");
            diagnostics.push(warning.with_line(self.get_line_number(node.offset)));
        }
        nodes.rows.sort_by_key(|node| node.offset);
        let lines = self.build_lines(nodes.rows)?;
        Ok(Grid::new(self.file, None, lines, Syntax::Records))
    }

    fn build_lines(&self, nodes: Vec<Node>) -> Result<Vec<Line>, Diagnostic> {
        let mut header = Line::default();
        let mut lines: Vec<Line> = Vec::new();
        let mut column_indexes = HashMap::new();
        for node in nodes {
            let mut row = Line::new(self.get_line_number(node.offset), Vec::new());
            let mut fields = Vec::new();
            node.collect_fields("", &mut fields);
            for field in fields {
                let line_number = self.get_line_number(field.offset);
                let column_count = header.cells.len();
                let index = *column_indexes
                    .entry(normalize_heading(&field.path))
                    .or_insert(column_count);
                if index == column_count {
                    header.append_to_cell(index, &field.path, line_number);
                }
                TableSize::from_dimensions(lines.len(), header.cells.len())
                    .check_limits(self.file)?;
                row.append_to_cell(index, field.text.trim(), line_number);
            }
            if row.count_filled_cells() > 0 {
                lines.push(row);
            }
        }
        header.number = lines.first().map_or(1, |row| row.number);
        lines.insert(0, header);
        Ok(lines)
    }
}
