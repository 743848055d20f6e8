//! Reads each row's timer, moving and elapsed time.

use std::cmp::Reverse;

use dropbag_values::ParseError;
use dropbag_values::units::{Elapsed, parse_number};

use super::columns::Table;
use super::duration_scale::{
    Cell, Check, FULL_CLOCK, HOURS_MINUTES, RowEvidence, Scale, Selection, Syntax, select_scale,
};
use super::vocabulary::Field;
use crate::exports::column::Column;
use crate::sheet::Line;

/// A pace from this number is in seconds, and a smaller one in minutes.
const MIN_PACE_SECONDS: f64 = 60.0;
const MINUTE_MARKS: [char; 3] = ['\'', '’', '′'];

/// A row's durations, in seconds.
#[derive(Clone, Copy, Default)]
pub struct Durations {
    pub timer: Option<f64>,
    pub moving: Option<f64>,
    pub elapsed: Option<f64>,
}

impl Durations {
    pub fn get_primary(self) -> Option<f64> {
        self.timer.or(self.moving).or(self.elapsed)
    }
}

pub struct DurationReader<'a> {
    table: &'a Table<'a>,
    columns: Vec<DurationColumn<'a>>,
    /// Columns whose values add up to the timer time, largest unit first.
    parts: Vec<&'a Column<'a>>,
}

struct DurationColumn<'a> {
    field: Field,
    column: &'a Column<'a>,
    /// The selected scale for each [`Syntax`] that occurs.
    selections: Vec<Selection>,
}

impl<'a> DurationReader<'a> {
    /// `evidence` has an element for each row of `table`.
    pub fn new(table: &'a Table<'a>, evidence: &[RowEvidence]) -> Self {
        let mut reader = Self {
            table,
            columns: Vec::new(),
            parts: Vec::new(),
        };
        for field in [Field::Duration, Field::MovingTime, Field::ElapsedTime] {
            for column in table.iter_columns(field) {
                reader.add_column(field, column, evidence);
            }
        }
        if reader.columns.is_empty() {
            let mut parts: Vec<_> = table.iter_columns(Field::DurationPart).collect();
            parts.sort_by_key(|part| {
                Reverse(part.unit.get_duration().map(|unit| unit.seconds() as u64))
            });
            // Otherwise they are one duration in several units.
            if are_addends(&parts) {
                reader.parts = parts;
            } else if let Some(column) = parts.last() {
                reader.add_column(Field::Duration, column, evidence);
            }
        }
        reader
    }

    fn add_column(&mut self, field: Field, column: &'a Column<'a>, evidence: &[RowEvidence]) {
        let mut cells = Vec::new();
        for (line, evidence) in self.table.sheet.rows.iter().zip(evidence) {
            if let Some(Ok(cell)) = self.parse_cell(column, line)
                && cell.value > 0.0
            {
                cells.push((cell, self.build_check(column, line, *evidence)));
            }
        }
        let selections = Syntax::ALL
            .iter()
            .filter_map(|&syntax| select_scale(column, syntax, &cells))
            .collect();
        self.columns.push(DurationColumn {
            field,
            column,
            selections,
        });
    }

    fn parse_cell(&self, column: &Column, line: &Line) -> Option<Result<Cell, ParseError>> {
        let text = column.get_text(line)?.trim_matches('"');
        if let Ok(value) = self.table.parse_large_number(column, text) {
            return Some(Ok(Cell {
                syntax: Syntax::Number,
                value,
            }));
        }
        // "52'"
        if let Some(minutes) = text.strip_suffix(MINUTE_MARKS).and_then(parse_number) {
            return Some(Ok(Cell {
                syntax: Syntax::Unambiguous,
                value: minutes * 60.0,
            }));
        }
        // pandas writes "0 days 00:45:00", and runners write 45'10".
        let text = text
            .trim_start_matches("0 days ")
            .replace(MINUTE_MARKS, ":");
        let text = text.trim_end_matches([':', '″']);
        // "1h55'20"
        let text = &if text.contains(':') {
            text.replacen('h', ":", 1)
        } else {
            text.to_owned()
        };
        let syntax = match text.matches(':').count() {
            1 if !text.contains(['.', ',']) => Syntax::TwoParts,
            2 if text.ends_with(":00") => Syntax::ThreePartsZeroSeconds,
            _ => Syntax::Unambiguous,
        };
        Some(Elapsed::parse(text).map(|duration| Cell {
            syntax,
            value: duration.seconds(),
        }))
    }

    fn build_check(&self, column: &Column, line: &Line, evidence: RowEvidence) -> Check {
        let mut reference_seconds = None;
        for field in [Field::MovingTime, Field::ElapsedTime] {
            for other in self.table.iter_columns(field) {
                let text = line.get_cell(other.index);
                if other.index != column.index
                    && text.matches(':').count() == 2
                    && !text.ends_with(":00")
                {
                    reference_seconds =
                        reference_seconds.or(Elapsed::parse(text).ok().map(Elapsed::seconds));
                }
            }
        }
        Check {
            evidence,
            reference_seconds,
        }
    }

    /// Calls `report` for each cell that is invalid.
    pub fn read(
        &self,
        line: &Line,
        evidence: RowEvidence,
        mut report: impl FnMut(&Column, ParseError),
    ) -> Durations {
        let mut durations = Durations::default();
        let mut is_timer_rounded = false;
        for source in &self.columns {
            let seconds = match source.field {
                Field::MovingTime => &mut durations.moving,
                Field::ElapsedTime => &mut durations.elapsed,
                _ => &mut durations.timer,
            };
            match self.parse_cell(source.column, line) {
                _ if seconds.is_some() => {}
                Some(Ok(cell)) if cell.value > 0.0 => {
                    let scale =
                        source.get_scale(cell, self.build_check(source.column, line, evidence));
                    *seconds = Some(cell.value * scale.factor);
                    is_timer_rounded |= source.field == Field::Duration && scale == HOURS_MINUTES;
                }
                Some(Err(error)) => report(source.column, error),
                _ => {}
            }
        }
        if !self.parts.is_empty() {
            durations.timer = self.sum_parts(line, report);
        }
        if let (Some(timer), Some(elapsed)) = (durations.timer, durations.elapsed)
            && timer > elapsed
        {
            if is_timer_rounded {
                durations.timer = Some(elapsed);
            } else if self.table.vendor.uses_si_units()
                && durations.moving.is_some()
                && timer > elapsed + 60.0
            {
                // Strava keeps the timer time of the whole recording after it is cropped.
                durations.timer = None;
            }
        }
        durations
    }

    fn sum_parts(&self, line: &Line, mut report: impl FnMut(&Column, ParseError)) -> Option<f64> {
        let mut seconds = 0.0;
        for part in &self.parts {
            match Table::parse_decimal(part.get_text(line).unwrap_or("0")) {
                Ok(number) => seconds += number * part.unit.get_duration()?.seconds(),
                Err(error) => {
                    report(part, error);
                    return None;
                }
            }
        }
        (seconds > 0.0).then_some(seconds)
    }

    pub fn explain(&self) -> Option<String> {
        if !self.parts.is_empty() {
            let headings: Vec<_> = self
                .parts
                .iter()
                .map(|part| part.format_heading())
                .collect();
            return Some(format!("duration: {}", headings.join(" + ")));
        }
        let source = self.columns.first()?;
        let heading = source.column.format_heading();
        Some(
            match source
                .selections
                .iter()
                .max_by_key(|selection| selection.cell_count)
            {
                Some(selection) if selection.scale != FULL_CLOCK => {
                    format!(
                        "duration: {heading}, in {}, as {}",
                        selection.scale.name, selection.evidence
                    )
                }
                _ => format!("duration: {heading}"),
            },
        )
    }
}

impl DurationColumn<'_> {
    fn get_scale(&self, cell: Cell, check: Check) -> Scale {
        match self
            .selections
            .iter()
            .find(|selection| selection.syntax == cell.syntax)
        {
            Some(selection) => selection.get_scale(cell, check),
            None => FULL_CLOCK,
        }
    }
}

/// Returns true if the first of `parts` has whole numbers, and the others can be the minutes or seconds after them.
fn are_addends(parts: &[&Column]) -> bool {
    let [first, others @ ..] = parts else {
        return false;
    };
    let is_whole =
        |cell: &str| Table::parse_decimal(cell).is_ok_and(|number| number.fract() == 0.0);
    let is_below_sixty = |cell: &str| Table::parse_decimal(cell).is_ok_and(|number| number < 60.0);
    let mut other_cells = others.iter().flat_map(|part| part.list_sample_cells());
    !others.is_empty() && first.is_mostly(is_whole) && other_cells.all(is_below_sixty)
}

/// Returns the seconds per unit of distance in "5:30", "5:30 /km", 5'30", "5.5" or "330".
pub fn parse_pace(cell: &str) -> Option<f64> {
    let text = cell.replace(MINUTE_MARKS, ":");
    let length =
        text.find(|character: char| !character.is_ascii_digit() && !":.,".contains(character));
    let text = text[..length.unwrap_or(text.len())].trim_end_matches(':');
    if !text.contains(':') {
        let number = Table::parse_decimal(text).ok()?;
        return Some(if number >= MIN_PACE_SECONDS {
            number
        } else {
            number * 60.0
        });
    }
    let seconds = Elapsed::parse(text).ok()?.seconds();
    // A spreadsheet makes "5:30:00" of 5:30.
    Some(if seconds >= 3600.0 {
        seconds / 60.0
    } else {
        seconds
    })
}
