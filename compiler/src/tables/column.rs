//! A column whose cells are parsed as one type.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use dropbag_pack::tables::{Cell, build_search_key};
use dropbag_values::ParseError;
use dropbag_values::text::{clean_line, suggest_name, truncate_text};
use dropbag_values::time_zone::Tz;
use itertools::Itertools;

use super::cell_parser::CellParser;
use super::settings::TypeName;
use crate::sheet::is_unknown;

/// Keeps a row within the size of a response.
pub const MAX_CELL_CHARS: usize = 2000;

pub struct ParsedColumn {
    pub name: String,
    pub parser: CellParser,
    /// One for each row. In a text column, an index into `texts`.
    pub cells: Vec<Option<Cell>>,
    /// The distinct texts, sorted by search key.
    pub texts: Vec<String>,
    pub errors: Vec<CellError>,
}

pub struct CellError {
    pub row_index: usize,
    pub error: ParseError,
}

/// Rows with equal keys share one text. Fields compare lexicographically.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TextKey<'a> {
    search_key: String,
    /// Absent in a column of choices: "Leith" and "leith" are two texts, but one choice.
    spelling: Option<&'a str>,
}

impl ParsedColumn {
    /// `cells` and `zones` have one item for each row. `choices` is empty if any text is allowed.
    pub fn parse(
        name: &str,
        parser: CellParser,
        cells: &[String],
        zones: &[Tz],
        choices: &[String],
    ) -> Self {
        let mut column = Self {
            name: name.to_owned(),
            parser,
            cells: vec![None; cells.len()],
            texts: Vec::new(),
            errors: Vec::new(),
        };
        match column.parser.type_name {
            TypeName::Text | TypeName::Choice => column.parse_texts(cells, choices),
            _ => column.parse_values(cells, zones),
        }
        column
    }

    fn parse_values(&mut self, cells: &[String], zones: &[Tz]) {
        for (row_index, text) in cells.iter().enumerate() {
            if is_unknown(text) {
                continue;
            }
            match self.parser.parse_cell(text, zones[row_index]) {
                Ok(cell) => self.cells[row_index] = Some(cell),
                Err(error) => self.errors.push(CellError { row_index, error }),
            }
        }
    }

    fn parse_texts(&mut self, cells: &[String], choices: &[String]) {
        let choices: Vec<String> = choices.iter().map(String::as_str).map(clean_line).collect();
        let choices_by_key: HashMap<_, _> = choices
            .iter()
            .map(|choice| (build_search_key(choice), choice.as_str()))
            .collect();
        for (key, row_indexes) in self.group_rows(cells) {
            let text = match choices_by_key.get(&key.search_key) {
                Some(&choice) => choice,
                None => find_commonest_spelling(cells, &row_indexes),
            };
            let error = check_choices(text, &choices, &choices_by_key).err();
            for row_index in row_indexes {
                self.cells[row_index] = Some(Cell::from_text_index(self.texts.len()));
                if let Some(error) = error.clone() {
                    self.errors.push(CellError { row_index, error });
                }
            }
            self.texts.push(truncate_text(text, MAX_CELL_CHARS));
        }
    }

    fn group_rows<'a>(&self, cells: &'a [String]) -> BTreeMap<TextKey<'a>, Vec<usize>> {
        let is_choice = self.parser.type_name == TypeName::Choice;
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (row_index, text) in cells.iter().enumerate() {
            if !text.is_empty() {
                let key = TextKey {
                    search_key: build_search_key(text),
                    spelling: (!is_choice).then_some(text.as_str()),
                };
                groups.entry(key).or_default().push(row_index);
            }
        }
        groups
    }

    pub fn get_text(&self, row_index: usize) -> Option<&str> {
        Some(self.texts.get(self.cells[row_index]?.to_text_index())?)
    }

    /// Returns the distinct list items in these rows of a text column, sorted.
    pub fn list_choices(&self, row_indexes: &[usize]) -> Vec<String> {
        let mut choices = BTreeMap::new();
        for text in row_indexes
            .iter()
            .filter_map(|&index| self.get_text(index))
            .unique()
        {
            for item in text.split('|').map(str::trim) {
                if !item.is_empty() {
                    choices.entry(build_search_key(item)).or_insert(item);
                }
            }
        }
        choices.into_values().map(str::to_owned).collect()
    }

    /// Counts the cells that are not of the column's type. An ambiguous cell is of that type.
    pub fn count_invalid_cells(&self) -> usize {
        self.errors
            .iter()
            .filter(|cell| !cell.error.is_ambiguous)
            .count()
    }
}

/// Of equally common spellings, returns the first.
fn find_commonest_spelling<'a>(cells: &'a [String], row_indexes: &[usize]) -> &'a str {
    let spellings = row_indexes.iter().map(|&index| cells[index].as_str());
    let counts = spellings.clone().counts();
    spellings
        .min_by_key(|spelling| Reverse(counts[spelling]))
        .unwrap_or_default()
}

fn check_choices(
    text: &str,
    choices: &[String],
    choices_by_key: &HashMap<String, &str>,
) -> Result<(), ParseError> {
    if choices.is_empty() {
        return Ok(());
    }
    for item in text.split('|') {
        if !choices_by_key.contains_key(&build_search_key(item)) {
            let hint = suggest_name(item, choices.iter().map(String::as_str));
            return Err(ParseError::invalid_value(item, "one of the choices", hint));
        }
    }
    Ok(())
}
