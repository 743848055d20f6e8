//! Corrects the mapping of columns where their cells, or other columns, contradict a heading.

use chrono::Timelike;
use dropbag_values::dates::parse_time;
use dropbag_values::units::parse_number;
use itertools::Itertools;

use super::columns::{MappedColumn, Table, is_clock, is_duration, starts_with_digit};
use super::vendor::Vendor;
use super::vocabulary::Field;
use crate::exports::column::Column;

/// A column of clock values whose median is later than this holds times of day, if another holds the duration.
const MIN_START_HOUR: u32 = 4;

impl MappedColumn<'_> {
    /// Returns true if its heading has something other than a unit in brackets.
    fn is_qualified(&self) -> bool {
        self.sport.is_none() && self.column.unit.is_unknown()
    }
}

impl Table<'_> {
    /// Corrects the fields of headings with several meanings, such as "Time", "Start" and "Run".
    pub fn reclassify_by_cells(&mut self, declared_fields: &[Field]) {
        let duration_count = self
            .columns
            .iter()
            .filter(|mapped| is_duration(mapped.field))
            .count();
        let may_have_time_of_day = duration_count > 1 && self.vendor != Vendor::Garmin;
        for mut mapped in std::mem::take(&mut self.columns) {
            if !declared_fields.contains(&mapped.field) {
                let Some(field) = infer_field(&mapped, may_have_time_of_day) else {
                    continue;
                };
                mapped.field = field;
                let Column { index, unit, .. } = mapped.column;
                mapped.column =
                    Column::new(self.sheet, self.settings, field.get_key(), index, unit);
            }
            self.columns.push(mapped);
        }
    }

    /// "Time (min)" and "Time (sec)" may be the parts of one duration.
    pub fn mark_duration_parts(&mut self, declared_fields: &[Field]) {
        let is_part = |mapped: &MappedColumn| {
            mapped.field == Field::Duration
                && mapped.sport.is_none()
                && mapped.column.unit.get_duration().is_some()
                && mapped.column.is_mostly(|cell| parse_number(cell).is_some())
        };
        let mut parts = self
            .columns
            .iter_mut()
            .filter(|mapped| is_part(mapped))
            .collect_vec();
        let has_one_name = parts.iter().map(|part| &part.name).all_equal();
        if parts.len() > 1 && has_one_name && !declared_fields.contains(&Field::Duration) {
            for part in &mut parts {
                part.field = Field::DurationPart;
            }
        }
    }

    /// A second column for a measurement fills gaps in the first only if it holds the same quantity.
    pub fn remove_secondary_columns(&mut self) {
        let all_columns = self.columns.clone();
        self.columns.retain(|mapped| {
            let mut same_field_columns = all_columns
                .iter()
                .filter(|other| other.field == mapped.field && other.sport == mapped.sport);
            match mapped.field {
                Field::Distance
                    if is_running_total(mapped)
                        && !same_field_columns.clone().all(is_running_total) =>
                {
                    false
                }
                // As "Distance (dirt)" beside "Distance".
                Field::Distance | Field::Duration => {
                    !mapped.is_qualified() || same_field_columns.all(MappedColumn::is_qualified)
                }
                Field::Ascent | Field::AverageHr | Field::MaxHr | Field::Watts => {
                    same_field_columns
                        .next()
                        .is_none_or(|first| first.name == mapped.name)
                }
                _ => true,
            }
        });
    }
}

/// Returns true for a "Total distance" that only rises, or in a log with the newest row first only falls.
fn is_running_total(mapped: &MappedColumn) -> bool {
    let cells = mapped.column.list_sample_cells();
    let numbers = cells.into_iter().filter_map(parse_number);
    mapped.name == "totaldistance" && (numbers.clone().is_sorted() || numbers.rev().is_sorted())
}

/// Returns `None` if the cells do not fit the heading.
fn infer_field(mapped: &MappedColumn, may_have_time_of_day: bool) -> Option<Field> {
    let column = &mapped.column;
    match mapped.field {
        Field::Date if column.is_mostly(|cell| is_clock(cell) && parse_time(cell).is_ok()) => {
            Some(Field::TimeOfDay)
        }
        Field::Duration if column.is_mostly(|cell| cell.len() > 8) && column.has_dates() => {
            Some(Field::Date)
        }
        Field::Duration
            if mapped.name == "time" && has_times_of_day(column, may_have_time_of_day) =>
        {
            Some(Field::TimeOfDay)
        }
        // "Completed (km)"
        Field::Status if !column.unit.get_text().is_empty() && !column.unit.is_unknown() => None,
        Field::Distance if is_lap_counter(column) => Some(Field::Lap),
        Field::End if !column.is_mostly(is_clock) => None,
        Field::Pause if column.unit.get_duration().is_none() => None,
        Field::Distance if mapped.sport.is_some() && column.is_mostly(is_clock) => {
            Some(Field::Duration)
        }
        Field::Distance
            if mapped.sport.is_some()
                && !column
                    .list_sample_cells()
                    .into_iter()
                    .any(starts_with_digit) =>
        {
            None
        }
        field => Some(field),
    }
}

/// Returns true for a column "Mile" or "Km" that counts 1, 2, 3 and restarts.
fn is_lap_counter(column: &Column) -> bool {
    let numbers = column.list_sample_cells().into_iter().map(parse_number);
    let numbers = numbers.collect::<Option<Vec<_>>>().unwrap_or_default();
    let is_counting = numbers
        .array_windows()
        .all(|&[number, next]| next == number + 1.0 || next == 1.0);
    let series_count = numbers.iter().filter(|&&number| number == 1.0).count();
    is_counting && series_count > 1 && numbers.contains(&3.0)
}

fn has_times_of_day(column: &Column, has_other_duration: bool) -> bool {
    let has_meridiem = |cell: &str| parse_time(cell).is_ok() && cell.ends_with(['m', 'M']);
    let is_daytime = |cell: &str| {
        cell.contains(':') && parse_time(cell).is_ok_and(|time| time.hour() >= MIN_START_HOUR)
    };
    column.is_mostly(has_meridiem) || (has_other_duration && column.is_mostly(is_daytime))
}
