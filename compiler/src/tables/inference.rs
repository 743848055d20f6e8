//! Chooses a column's type and unit from its settings, its cells and its uses.

use dropbag_pack::tables::build_search_key;
use dropbag_values::text::clean_line;
use dropbag_values::time_zone::Tz;
use dropbag_values::units::{Dimension, Units};
use itertools::Itertools;

use super::cell_parser::CellParser;
use super::column::ParsedColumn;
use super::column_uses::ColumnUse;
use super::quantity::{
    CellQuantity, convert_number, get_response_unit, is_known_unit, is_time_unit,
};
use super::settings::{ColumnSettings, TypeName};
use crate::sheet::{ColumnFormat, Sheet, is_blank, is_unknown, split_unit};

/// A column with at most this many distinct texts, each used twice on average, is a choice.
const MAX_INFERRED_CHOICES: usize = 12;
/// In the order in which they are tried.
const INFERRED_TYPES: [TypeName; 5] = [
    TypeName::Flag,
    TypeName::Duration,
    TypeName::Time,
    TypeName::Date,
    TypeName::Number,
];

// Words in a column's name that show its type.
const IDENTIFIER_WORDS: &[&str] = &[
    "postcode",
    "postal",
    "zip",
    "zipcode",
    "phone",
    "telephone",
    "id",
    "code",
    "vin",
    "bib",
    "isbn",
];
const DURATION_WORDS: &[&str] = &[
    "duration", "elapsed", "pace", "split", "best", "pb", "result", "moving",
];
const PACE_WORDS: &[&str] = &["pace", "split", "lap"];
const TIME_OF_DAY_WORDS: &[&str] = &["start", "end", "opens", "closes"];

/// A column before its type is known.
pub struct RawColumn<'a> {
    name: &'a str,
    settings: &'a ColumnSettings,
    /// Cleaned, and empty where they were blank.
    cells: Vec<String>,
    heading_unit: Option<String>,
    format: ColumnFormat,
    get_units: &'a dyn Fn(Dimension) -> Units,
}

impl<'a> RawColumn<'a> {
    pub fn new(
        name: &'a str,
        sheet: &Sheet,
        index: usize,
        settings: &'a ColumnSettings,
        year: Option<u16>,
        get_units: &'a dyn Fn(Dimension) -> Units,
    ) -> Self {
        let overrides = settings.get_overrides(year.map(i32::from));
        let (_, heading_unit) = split_unit(sheet.header.get_cell(index));
        Self {
            name,
            settings,
            cells: sheet.get_column(index).map(clean_cell).collect(),
            heading_unit: heading_unit.map(clean_line),
            format: sheet.infer_format(index).with_overrides(overrides),
            get_units,
        }
    }

    /// Parses the column as its declared type; or else as the type that its cells show, if all
    /// `uses` accept that; or else as the accepted type that most cells have.
    pub fn infer_and_parse(&self, uses: &[&ColumnUse], zones: &[Tz]) -> ParsedColumn {
        if let Some(type_name) = self.settings.type_name {
            return self.parse_as(type_name, zones);
        }
        if self.settings.choices.is_some() {
            return self.parse_as(TypeName::Choice, zones);
        }
        let inferred_type = self.infer_type();
        if is_accepted(inferred_type, uses) {
            return self.parse_as(inferred_type, zones);
        }
        let candidates = self
            .list_accepted_types(uses)
            .into_iter()
            .map(|type_name| self.parse_as(type_name, zones));
        // If most cells are invalid, the error is in the choice of column and not in its cells.
        match candidates.min_by_key(ParsedColumn::count_invalid_cells) {
            Some(column) if column.count_invalid_cells() * 2 <= self.iter_values().count() => {
                column
            }
            _ => self.parse_as(inferred_type, zones),
        }
    }

    fn list_accepted_types(&self, uses: &[&ColumnUse]) -> Vec<TypeName> {
        let mut types = uses
            .iter()
            .flat_map(|column_use| column_use.accepted_types)
            .copied()
            .collect_vec();
        types.retain(|&type_name| is_accepted(type_name, uses));
        if types.contains(&TypeName::Duration) && self.has_duration_heading() {
            types.retain(|&type_name| type_name != TypeName::Time);
        }
        types
    }

    fn parse_as(&self, type_name: TypeName, zones: &[Tz]) -> ParsedColumn {
        let choices = self.settings.choices.as_deref().unwrap_or_default();
        ParsedColumn::parse(
            self.name,
            self.create_parser(type_name),
            &self.cells,
            zones,
            choices,
        )
    }

    fn create_parser(&self, type_name: TypeName) -> CellParser {
        let unit = match type_name {
            TypeName::Number => self.infer_unit(),
            TypeName::Duration if self.has_paces() => self.infer_unit().or(Some("mm:ss")),
            TypeName::Duration => self.infer_unit(),
            _ => None,
        };
        let response_unit = unit.map(|unit| get_response_unit(unit, self.get_units));
        CellParser {
            type_name,
            unit: unit.map(clean_line),
            response_unit: response_unit.map(clean_line),
            format: self.format,
        }
    }

    fn infer_type(&self) -> TypeName {
        if self.iter_values().next().is_none() {
            return TypeName::Text;
        }
        match INFERRED_TYPES
            .into_iter()
            .find(|&type_name| self.has_type(type_name))
        {
            Some(TypeName::Date) if self.has_times() => TypeName::DateTime,
            Some(type_name) => type_name,
            None if self.has_few_distinct_values() && !self.is_identifier() => TypeName::Choice,
            None => TypeName::Text,
        }
    }

    fn has_type(&self, type_name: TypeName) -> bool {
        if !self.is_plausible_type(type_name) {
            return false;
        }
        let parser = self.create_parser(type_name);
        self.iter_values()
            .all(|text| parser.parse_cell(text, Tz::UTC).is_ok())
    }

    /// Many cells parse as several types, so each type needs some sign besides.
    fn is_plausible_type(&self, type_name: TypeName) -> bool {
        let is_numeric = self.iter_values().all(|text| text.parse::<f64>().is_ok());
        match type_name {
            TypeName::Flag => !is_numeric,
            // 20270530, or a spreadsheet's 46537, is a date only under a heading that says so.
            TypeName::Date if is_numeric => {
                self.is_named(&["date"]) || self.name.ends_with("start_time")
            }
            TypeName::Date => self.format.get_assumed_year().is_none(),
            TypeName::Duration if self.has_duration_heading() => true,
            // A time of day rarely has seconds, and a result nearly always does.
            TypeName::Duration => {
                self.iter_values().any(has_nonzero_seconds) && !self.is_named(TIME_OF_DAY_WORDS)
            }
            TypeName::Time => {
                self.iter_values().any(is_written_as_time) && !self.has_duration_heading()
            }
            TypeName::Number => !self.is_identifier(),
            _ => true,
        }
    }

    /// Returns the declared unit; or else the heading's, unless the cells name one of another kind;
    /// or else the one that the cells name.
    fn infer_unit(&self) -> Option<&str> {
        if let Some(unit) = &self.settings.unit {
            return Some(unit);
        }
        let heading_unit = self.heading_unit.as_deref();
        let Some(cell_unit) = self.find_cell_unit() else {
            return heading_unit;
        };
        match heading_unit {
            Some(unit) if convert_number(1.0, cell_unit, unit).is_some() => Some(unit),
            _ => Some(cell_unit),
        }
    }

    /// Returns the first unit in the cells, if it can apply to all of them.
    fn find_cell_unit(&self) -> Option<&str> {
        let mut units = self
            .iter_values()
            .map_while(CellQuantity::parse)
            .map(|quantity| quantity.unit);
        let first_unit = units.clone().flatten().next()?;
        if is_known_unit(first_unit) {
            return Some(first_unit);
        }
        let is_ordinal_suffix = ["st", "nd", "rd", "th"].contains(&first_unit);
        (!is_ordinal_suffix && units.all(|unit| unit.is_some())).then_some(first_unit)
    }

    fn iter_values(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells
            .iter()
            .map(String::as_str)
            .filter(|text| !is_unknown(text))
    }

    fn is_named(&self, words: &[&str]) -> bool {
        self.name.split('_').any(|word| words.contains(&word))
    }

    fn is_identifier(&self) -> bool {
        self.settings.unit.is_none()
            && (self.is_named(IDENTIFIER_WORDS) || self.iter_values().any(is_written_as_identifier))
    }

    fn has_duration_heading(&self) -> bool {
        match self.infer_unit() {
            Some(unit) => is_time_unit(unit) || self.has_paces(),
            None => self.is_named(DURATION_WORDS),
        }
    }

    /// Paces and splits like "5:30" are always minutes and seconds.
    fn has_paces(&self) -> bool {
        self.is_named(PACE_WORDS) && self.iter_values().any(|text| text.contains(':'))
    }

    fn has_times(&self) -> bool {
        let mut timestamps = self
            .iter_values()
            .flat_map(|text| self.format.parse_timestamp(text));
        timestamps.any(|timestamp| timestamp.time.is_some())
    }

    fn has_few_distinct_values(&self) -> bool {
        let keys = self.iter_values().map(build_search_key).unique();
        let distinct_count = keys.take(MAX_INFERRED_CHOICES + 1).count();
        distinct_count <= MAX_INFERRED_CHOICES && distinct_count * 2 <= self.iter_values().count()
    }
}

fn is_accepted(type_name: TypeName, uses: &[&ColumnUse]) -> bool {
    uses.iter()
        .all(|column_use| column_use.accepts_type(type_name))
}

fn clean_cell(text: &str) -> String {
    if is_blank(text) {
        String::new()
    } else {
        clean_line(text)
    }
}

fn has_nonzero_seconds(text: &str) -> bool {
    text.matches(':').count() == 2 && text.ends_with(char::is_numeric) && !text.ends_with(":00")
}

fn is_written_as_time(text: &str) -> bool {
    let lower = text.to_lowercase();
    lower.contains(':') || lower.ends_with("am") || lower.ends_with("pm")
}

/// True for the postcode 02134 or the phone number +4712345678.
fn is_written_as_identifier(text: &str) -> bool {
    let is_phone_number = text.starts_with('+') && text.len() > 9 && !text.contains(['.', ',']);
    is_phone_number || matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn parse_column(name: &str, cells: &[&str], settings: &ColumnSettings) -> ParsedColumn {
        let rows = cells.iter().map(|cell| format!("row\t{cell}")).join("\n");
        let text = format!("a\t{name}\n{rows}");
        let sheet = Sheet::from_text("a.tsv", &text, &["a"], &mut Vec::new()).unwrap();
        RawColumn::new(name, &sheet, 1, settings, None, &|_| Units::Metric)
            .infer_and_parse(&[], &vec![Tz::UTC; cells.len()])
    }

    #[test]
    fn type_is_inferred_only_if_every_cell_has_it() {
        for (name, cells, expected) in [
            ("size", &["1,200", "+1200.50", "n/a"][..], "number"),
            ("size", &["12", "a few"], "text"),
            ("size", &["3 mi", "800 m"], "number in km"),
            ("house", &["12a", "14"], "text"),
            ("place", &["1st", "21st"], "text"),
            ("area", &["02134", "53703"], "text"),
            ("zip", &["53703", "53711"], "text"),
            ("mobile", &["+4712345678"], "text"),
            ("done", &["x", "No"], "yes/no"),
            ("wins", &["1", "0"], "number"),
            ("time", &["1:45:00", "0:50:10"], "duration"),
            ("time", &["07:30:00", "6pm"], "time"),
            ("pace", &["5:30", "4:55"], "duration"),
            ("duration", &["1:30", "0:45"], "text"),
            ("best", &["8.2 m", "7.9 m"], "number in m"),
            ("when", &["25/06/2027", "01/07/2027 9:00"], "date and time"),
            ("when", &["06/07/2027"], "text"),
            ("when", &["Sun 20 Feb"], "text"),
            ("date", &["46537"], "date"),
            ("salary", &["46537"], "number"),
        ] {
            let column = parse_column(name, cells, &ColumnSettings::default());
            assert_eq!(
                column.parser.get_column_type().to_string(),
                expected,
                "{name}: {cells:?}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn parsed_cells_are_finite(cell in "([0-9]{1,15}|[-+.,:/()| TZe%£é]|km|min|Mon|pm){1,8}") {
            use TypeName::*;
            let declared_types = [Choice, Number, Duration, Flag, Date, Time, DateTime, Weekdays].map(Some);
            for type_name in declared_types.into_iter().chain([None]) {
                let column = parse_column("b", &[&cell], &ColumnSettings { type_name, ..Default::default() });
                prop_assert!(column.cells.iter().flatten().all(|cell| cell.0.is_finite()));
            }
        }
    }
}
