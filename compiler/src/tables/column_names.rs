//! The names by which tools refer to a sheet's columns.

use std::collections::HashSet;

use dropbag_values::text::{normalize_key, truncate_text};

use crate::sheet::{Line, normalize_heading, split_unit};

const MAX_NAME_CHARS: usize = 60;

pub struct ColumnNames<'a> {
    header: &'a Line,
    /// One for each heading; empty where that is empty.
    names: Vec<String>,
}

impl<'a> ColumnNames<'a> {
    pub fn new(header: &'a Line) -> Self {
        let mut taken_names = HashSet::new();
        let mut names = Vec::new();
        for (index, heading) in header.cells.iter().enumerate() {
            let mut candidates = list_candidates(heading, index).into_iter();
            let name = candidates
                .find(|name| !name.is_empty() && taken_names.insert(normalize_heading(name)));
            names.push(name.unwrap_or_default());
        }
        Self { header, names }
    }

    pub fn get_name(&self, index: usize) -> &str {
        &self.names[index]
    }

    /// Iterates over the named columns, with their indexes.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.names
            .iter()
            .map(String::as_str)
            .enumerate()
            .filter(|(_, name)| !name.is_empty())
    }

    /// Finds a column by its name, or else by its heading.
    pub fn find_index(&self, name: &str) -> Option<usize> {
        let expected = normalize_heading(name);
        let is_match =
            |candidate: &String| !expected.is_empty() && normalize_heading(candidate) == expected;
        self.names
            .iter()
            .position(is_match)
            .or(self.header.cells.iter().position(is_match))
    }

    /// A column that had this name can still be found by its heading.
    pub fn rename_column(&mut self, index: usize, name: &str) {
        let name = normalize_key(name);
        for other in &mut self.names {
            if *other == name {
                other.push_str("_in_file");
            }
        }
        self.names[index] = name;
    }
}

/// "Cost (USD)" is `cost`. If that is taken it is `cost_usd`, and then `cost_3` by its position.
fn list_candidates(heading: &str, index: usize) -> Vec<String> {
    if heading.is_empty() {
        return Vec::new();
    }
    let heading = truncate_text(heading, MAX_NAME_CHARS);
    let bare_name = normalize_key(split_unit(&heading).0);
    let stem = if bare_name.is_empty() {
        "column"
    } else {
        &bare_name
    };
    let numbered_name = format!("{stem}_{}", index + 1);
    vec![bare_name, normalize_key(&heading), numbered_name]
}
