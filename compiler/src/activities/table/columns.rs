//! Maps a table's columns to fields, by their headings; `refinement` and `fallback` then consult the cells.

use dropbag_values::ParseError;
use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::text::quote_text;
use dropbag_values::units::parse_number;
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::vendor::Vendor;
use super::vocabulary::{Field, Meaning, classify_heading};
use crate::diagnostic::Diagnostic;
use crate::exports::column::{self, Column};
use crate::exports::heading::{Heading, Unit};
use crate::sheet::{FileSettings, Line, Sheet, split_figure};

#[derive(Clone)]
pub struct MappedColumn<'a> {
    pub field: Field,
    pub sport: Option<Sport>,
    /// The heading in English, with no separators and no unit.
    pub name: String,
    pub column: Column<'a>,
}

/// A table, or the part of it that records one sport.
#[derive(Clone)]
pub struct Table<'a> {
    pub sheet: &'a Sheet,
    pub settings: &'a FileSettings,
    pub vendor: Vendor,
    pub headings: &'a [String],
    /// The sport that the headings of its distance or duration name.
    pub sport: Option<Sport>,
    /// In the order of the file. None is empty.
    pub columns: Vec<MappedColumn<'a>>,
}

impl<'a> Table<'a> {
    /// `headings` are those of `sheet`, translated.
    pub fn new(
        sheet: &'a Sheet,
        headings: &'a [String],
        vendor: Vendor,
        settings: &'a FileSettings,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut table = Self {
            sheet,
            settings,
            vendor,
            headings,
            sport: None,
            columns: Vec::new(),
        };
        let mut declared_fields = Vec::new();
        for field in Field::iter() {
            if let Some(index) =
                column::find_declared_column(sheet, settings, field.get_key(), diagnostics)
            {
                table.add_column(index, Meaning { field, sport: None });
                declared_fields.push(field);
            }
        }
        for (index, heading) in headings.iter().enumerate() {
            let is_declared = table
                .columns
                .iter()
                .any(|mapped| mapped.column.index == index);
            if !is_declared
                && let Some(meaning) = classify_heading(heading)
                && !declared_fields.contains(&meaning.field)
            {
                table.add_column(index, meaning);
            }
        }
        table.reclassify_by_cells(&declared_fields);
        table.mark_duration_parts(&declared_fields);
        table.remove_secondary_columns();
        table.add_fallback_columns(&declared_fields);
        table
    }

    pub fn add_column(&mut self, index: usize, meaning: Meaning) {
        if column::list_sample_cells(self.sheet, index).is_empty() {
            return;
        }
        let text = self.headings.get(index).map_or("", String::as_str);
        let Heading { name, mut unit, .. } = Heading::parse(text);
        if meaning.sport.is_some() && unit.get_text().is_empty() {
            // As in "Miles run".
            unit = Unit::parse(text);
        }
        let column = Column::new(
            self.sheet,
            self.settings,
            meaning.field.get_key(),
            index,
            unit,
        );
        self.columns.push(MappedColumn {
            field: meaning.field,
            sport: meaning.sport,
            name,
            column,
        });
    }

    /// Returns a table for each sport that has columns of its own, or else just this one.
    pub fn split_by_sport(mut self) -> Vec<Self> {
        let has_shared_distance = self
            .columns
            .iter()
            .any(|mapped| mapped.field == Field::Distance && mapped.sport.is_none());
        if has_shared_distance {
            // Strava's "Bike" is an id, but "Run Time" beside "Distance" is the duration.
            let has_duration = self
                .columns
                .iter()
                .any(|mapped| is_duration(mapped.field) && mapped.sport.is_none());
            self.columns.retain(|mapped| {
                mapped.sport.is_none() || (mapped.field == Field::Duration && !has_duration)
            });
        }
        let sports = self
            .columns
            .iter()
            .filter_map(|mapped| mapped.sport)
            .unique()
            .collect_vec();
        if sports.len() <= 1 {
            self.sport = sports.first().copied();
            return vec![self];
        }
        let mut tables = Vec::new();
        for sport in sports {
            let mut table = Self {
                sport: Some(sport),
                ..self.clone()
            };
            // A shared measurement could belong to any of the day's sports.
            table.columns.retain(|mapped| {
                mapped.sport == Some(sport) || (mapped.sport.is_none() && is_shared(mapped.field))
            });
            tables.push(table);
        }
        tables
    }

    pub fn iter_mapped(&self, field: Field) -> impl Iterator<Item = &MappedColumn<'a>> {
        self.columns
            .iter()
            .filter(move |mapped| mapped.field == field)
    }

    pub fn iter_columns(&self, field: Field) -> impl Iterator<Item = &Column<'a>> {
        self.iter_mapped(field).map(|mapped| &mapped.column)
    }

    pub fn get_column(&self, field: Field) -> Option<&Column<'a>> {
        self.iter_columns(field).next()
    }

    pub fn iter_unmapped_indexes(&self) -> impl Iterator<Item = usize> {
        let is_mapped = |index| {
            self.columns
                .iter()
                .any(|mapped| mapped.column.index == index)
        };
        (0..self.headings.len()).filter(move |&index| !is_mapped(index))
    }

    /// Returns true if a column gives the duration, or the end from which it follows.
    pub fn has_duration(&self) -> bool {
        self.has_duration_column() || self.get_column(Field::End).is_some()
    }

    pub fn has_duration_column(&self) -> bool {
        self.columns.iter().any(|mapped| is_duration(mapped.field))
    }

    pub fn has_start_times(&self) -> bool {
        let mut columns = self
            .iter_columns(Field::Date)
            .chain(self.iter_columns(Field::TimeOfDay));
        columns
            .any(|column| column.is_mostly(|cell| is_clock(cell) && !cell.ends_with(" 00:00:00")))
    }

    pub fn has_heading(&self, stems: &str) -> bool {
        let mut names = self
            .headings
            .iter()
            .map(|heading| NormalizedName::new(heading));
        names.any(|name| name.contains_stem(stems))
    }

    pub fn has_step_heading(&self) -> bool {
        self.has_heading("_steps_ _step_count_")
    }

    pub fn has_sleep_heading(&self) -> bool {
        self.has_heading("_sleep _asleep _bed")
    }

    /// Returns a hint that maps `field` to an unmapped column of numbers, if there is one.
    pub fn suggest_column_setting(&self, field: Field) -> Option<String> {
        let index = self.iter_unmapped_indexes().find(|&index| {
            !self.sheet.header.get_cell(index).is_empty()
                && self.sheet.get_column(index).any(starts_with_digit)
        })?;
        let setting = format!("from = {}", quote_text(self.sheet.header.get_cell(index)));
        let key = self.settings.format_column_key(field.get_key(), &setting);
        Some(format!("if one holds it, name it, as in {key}"))
    }

    /// Returns the first cell of `field` in `line` that is not empty.
    pub fn get_text<'l>(&self, field: Field, line: &'l Line) -> Option<&'l str> {
        self.iter_columns(field)
            .find_map(|column| column.get_text(line))
    }

    /// Parses a small quantity, in which "5.103" and "5,103" have decimals.
    pub fn parse_decimal(cell: &str) -> Result<f64, ParseError> {
        let has_decimal_comma = cell.matches([',', '.']).eq([","]);
        let number = if has_decimal_comma {
            parse_number(&cell.replace(',', "."))
        } else {
            parse_number(cell)
        };
        number.ok_or_else(|| {
            ParseError::invalid_value(cell, "a number", "correct it, or leave it empty")
        })
    }

    /// Parses a large quantity, in which "5.103" is in the thousands unless the file shows otherwise.
    pub fn parse_large_number(&self, column: &Column, cell: &str) -> Result<f64, ParseError> {
        // Garmin writes these with no decimals, and mixes separators within one file.
        if self.vendor != Vendor::Garmin
            && let Ok(number) = column.parse_number(cell)
        {
            return Ok(number);
        }
        let (_, figure, _) = split_figure(cell);
        if let Some((leading_digits, last_digits)) = figure.split_once([',', '.'])
            && (1..=3).contains(&leading_digits.len())
            && leading_digits != "0"
            && last_digits.len() == 3
        {
            return Self::parse_decimal(&cell.replace([',', '.'], ""));
        }
        Self::parse_decimal(cell)
    }
}

pub fn is_duration(field: Field) -> bool {
    matches!(
        field,
        Field::Duration | Field::DurationPart | Field::MovingTime | Field::ElapsedTime
    )
}

pub fn is_clock(cell: &str) -> bool {
    cell.contains(':')
}

pub fn starts_with_digit(cell: &str) -> bool {
    cell.starts_with(|character: char| character.is_ascii_digit() || character == '.')
}

/// Returns true for a field that applies to each sport of a row.
fn is_shared(field: Field) -> bool {
    matches!(
        field,
        Field::Date | Field::Year | Field::Month | Field::Title | Field::Description | Field::Notes
    )
}
