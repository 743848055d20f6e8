//! A table's column of one metric, with the unit of its bare numbers.

use chrono::NaiveDate;
use dropbag_pack::wellness::{HrvMethod, Metric};
use dropbag_values::ParseError;
use dropbag_values::units::{Elapsed, Mass, Units};
use itertools::Itertools;

use super::sample::Sample;
use crate::exports::column::{Column, compute_median};
use crate::sheet::{Line, Sheet};

/// The columns that give one metric.
pub struct ValueColumns<'a> {
    pub primary: Column<'a>,
    /// Further sleep stages, in the unit of `primary`.
    pub addends: Vec<Column<'a>>,
    /// Names each row's unit of mass.
    pub units: Option<Column<'a>>,
}

impl<'a> ValueColumns<'a> {
    pub fn new(primary: Column<'a>) -> Self {
        Self {
            primary,
            addends: Vec::new(),
            units: None,
        }
    }

    pub fn list_indexes(&self) -> Vec<usize> {
        self.iter_terms()
            .chain(&self.units)
            .map(|column| column.index)
            .collect()
    }

    fn iter_terms(&self) -> impl Iterator<Item = &Column<'a>> {
        std::iter::once(&self.primary).chain(&self.addends)
    }

    /// Returns the median of the rows' sums, over the cells that are bare numbers.
    fn compute_median(&self, sheet: &Sheet) -> Option<f64> {
        let mut sums = Vec::new();
        for line in &sheet.rows {
            let numbers = self
                .iter_terms()
                .flat_map(|column| column.parse_number(line.get_cell(column.index)));
            let sum: f64 = numbers.sum();
            if sum > 0.0 {
                sums.push(sum);
            }
        }
        compute_median(sums)
    }
}

pub struct MetricColumn<'a> {
    pub metric: Metric,
    pub columns: ValueColumns<'a>,
    /// Converts a bare number to the metric's unit.
    factor: f64,
    /// Names the unit of bare numbers, with the evidence for it.
    unit_explanation: String,
}

impl<'a> MetricColumn<'a> {
    pub fn new(
        metric: Metric,
        columns: ValueColumns<'a>,
        sheet: &Sheet,
        units: Units,
    ) -> Result<Self, ParseError> {
        let median = columns.compute_median(sheet);
        let mut result = Self {
            metric,
            columns,
            factor: 1.0,
            unit_explanation: String::new(),
        };
        match metric {
            Metric::Hrv(_) => {
                result.metric = Metric::Hrv(infer_hrv_method(&result.columns.primary, &sheet.file))
            }
            Metric::Sleep => result.infer_sleep_unit(median)?,
            Metric::Weight => result.infer_weight_unit(median, units)?,
            Metric::RestingHr => {}
        }
        Ok(result)
    }

    pub fn explain(&self) -> String {
        let headings = self
            .columns
            .iter_terms()
            .map(Column::format_heading)
            .join(" + ");
        format!(
            "{}: {headings}{}",
            self.metric.get_name(),
            self.unit_explanation
        )
    }

    pub fn has_value(&self, line: &Line) -> bool {
        self.columns
            .iter_terms()
            .any(|column| column.get_text(line).is_some())
    }

    fn infer_sleep_unit(&mut self, median: Option<f64>) -> Result<(), ParseError> {
        let Some(median) = median else { return Ok(()) };
        if let Some(unit) = self.columns.primary.unit.get_duration() {
            self.factor = unit.seconds();
            self.unit_explanation =
                format!(", in {}, as stated", self.columns.primary.unit.get_text());
            return Ok(());
        }
        for (name, factor) in [
            ("hours", 3600.0),
            ("minutes", 60.0),
            ("seconds", 1.0),
            ("milliseconds", 0.001),
        ] {
            if (3.0..=13.0).contains(&(median * factor / 3600.0)) {
                self.factor = factor;
                self.unit_explanation = format!(", in {name}, as the numbers' size shows");
                return Ok(());
            }
        }
        Err(self.build_unit_error("is not a night's sleep in any unit", r#"unit = "min""#))
    }

    fn infer_weight_unit(&mut self, median: Option<f64>, units: Units) -> Result<(), ParseError> {
        let Some(median) = median else { return Ok(()) };
        // It is used only if it is the best evidence.
        let unit_column = self.columns.units.take();
        if let Some(unit) = Mass::parse_unit(&self.columns.primary.unit.get_text()) {
            self.factor = unit.kilograms();
            self.unit_explanation =
                format!(", in {}, as stated", self.columns.primary.unit.get_text());
            return Ok(());
        }
        if let Some(column) = unit_column
            && column.is_mostly(|cell| Mass::parse_unit(cell).is_some())
        {
            self.unit_explanation = format!(", in the unit that {} names", column.format_heading());
            self.columns.units = Some(column);
            return Ok(());
        }
        let (name, unit, typical_numbers) = match units {
            Units::Metric => ("kg", Mass::from_kilograms(1.0), 30.0..110.0),
            Units::Imperial => ("lb", Mass::from_pounds(1.0), 100.0..500.0),
        };
        if !typical_numbers.contains(&median) {
            return Err(
                self.build_unit_error("may be in kilograms or pounds", r#"unit = "kg" or "lb""#)
            );
        }
        self.factor = unit.kilograms();
        self.unit_explanation = format!(", in {name}, assumed from the seed's `units`");
        Ok(())
    }

    fn build_unit_error(&self, problem: &str, setting: &str) -> ParseError {
        let problem = format!(
            "{} {problem}, so it is not used",
            self.columns.primary.format_heading()
        );
        ParseError::new(
            problem,
            format!(
                "add the unit to the heading, or set {}",
                self.columns.primary.format_setting(setting)
            ),
        )
    }

    /// Returns `Ok(None)` if a cell is empty, and for zero, which devices write for no reading.
    pub fn read_sample(
        &self,
        line: &Line,
        source: &str,
        day: NaiveDate,
    ) -> Result<Option<Sample>, ParseError> {
        let mut value = 0.0;
        for column in self.columns.iter_terms() {
            let Some(cell) = column.get_text(line) else {
                return Ok(None);
            };
            value += self.parse_value(cell, line)?;
        }
        let sample = Sample::new(self.metric, source, day, value);
        if sample.is_none() && value != 0.0 {
            return Err(ParseError::invalid_value(
                line.get_cell(self.columns.primary.index),
                "a possible value",
                "correct it, or leave it empty",
            ));
        }
        Ok(sample)
    }

    fn get_factor(&self, line: &Line) -> Result<f64, ParseError> {
        let Some(column) = &self.columns.units else {
            return Ok(self.factor);
        };
        let cell = line.get_cell(column.index);
        match Mass::parse_unit(cell) {
            Some(unit) => Ok(unit.kilograms()),
            None => Err(ParseError::invalid_value(
                cell,
                "a unit of mass",
                "write kg or lb",
            )),
        }
    }

    fn parse_value(&self, cell: &str, line: &Line) -> Result<f64, ParseError> {
        let text = cell.trim_end_matches("bpm").trim_end();
        match (self.metric, self.columns.primary.parse_number(text)) {
            (_, Ok(number)) => Ok(number * self.get_factor(line)?),
            (Metric::Sleep, _) => Ok(Elapsed::parse_hours_minutes(text)?.seconds()),
            (Metric::Weight, _) if text.contains(char::is_alphabetic) => {
                Ok(Mass::parse(text, Units::Metric)?.kilograms())
            }
            (Metric::Hrv(_), _) => self
                .columns
                .primary
                .parse_number(text.trim_end_matches("ms").trim_end()),
            (_, Err(error)) => Err(error),
        }
    }
}

/// Returns the method that the heading names, or else the file's name.
fn infer_hrv_method(column: &Column, file: &str) -> HrvMethod {
    let heading = format!("{} {}", column.format_heading(), column.unit.get_text());
    for text in [heading.to_lowercase(), file.to_lowercase()] {
        match (text.contains("rmssd"), text.contains("sdnn")) {
            (true, false) => return HrvMethod::Rmssd,
            (false, true) => return HrvMethod::Sdnn,
            _ => {}
        }
    }
    HrvMethod::Unspecified
}
