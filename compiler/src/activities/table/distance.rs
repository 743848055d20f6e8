//! Reads distances and ascents, in the unit that the cell, the heading or the size of the numbers shows.

use dropbag_pack::activities::Venue;
use dropbag_values::ParseError;
use dropbag_values::sport::Sport;
use dropbag_values::units::{Distance, Height, Units};

use super::columns::Table;
use super::vendor::Vendor;
use super::vocabulary::Field;
use crate::activities::activity_type::ActivityType;
use crate::exports::column::{Column, compute_median};
use crate::exports::heading::Unit;
use crate::sheet::Line;

const METRE: Distance = Distance::from_metres(1.0);
const CENTIMETRE: Distance = Distance::from_metres(0.01);
/// A larger median cannot be in kilometres or miles.
const MIN_MEDIAN_METRES: f64 = 400.0;
const MIN_MEDIAN_CENTIMETRES: f64 = 250_000.0;
/// In a column of kilometres or miles, a swim from this size is in metres or yards.
const MIN_POOL_NUMBER: f64 = 25.0;
/// Likewise, a row or a track run from this size is in metres.
const MIN_TRACK_NUMBER: f64 = 100.0;
/// In metres per second. A row that would be faster is in metres.
const MAX_SPEED: f64 = 150.0;

/// The unit systems of numbers whose unit is not stated.
#[derive(Debug, Clone, Copy)]
pub struct UnitSystems {
    pub road: Units,
    pub pool: Units,
}

pub struct DistanceReader<'a> {
    table: &'a Table<'a>,
    /// The most precise comes first.
    columns: Vec<DistanceColumn<'a>>,
}

struct DistanceColumn<'a> {
    column: &'a Column<'a>,
    /// `None` for kilometres or miles, if nothing in the column shows which.
    unit: Option<Distance>,
    evidence: &'static str,
}

impl<'a> DistanceReader<'a> {
    /// `types` has the type of each row of `table`.
    pub fn new(table: &'a Table<'a>, types: &[ActivityType]) -> Self {
        let mut columns: Vec<_> = table
            .iter_columns(Field::Distance)
            .map(|column| infer_unit(table, column, types))
            .collect();
        // Of Strava's two columns, the second is in metres, whatever the sport.
        if table.vendor == Vendor::Strava && columns.len() > 1 {
            columns.reverse();
        }
        columns.sort_by_key(|column| column.unit != Some(METRE));
        Self { table, columns }
    }

    pub fn get_column(&self) -> Option<&'a Column<'a>> {
        Some(self.columns.first()?.column)
    }

    /// Returns the system of the first column's unit, if that is known.
    pub fn get_known_units(&self) -> Option<Units> {
        Some(get_unit_system(self.columns.first()?.unit?))
    }

    /// Returns metres. `seconds` is the row's duration.
    pub fn read(
        &self,
        line: &Line,
        activity_type: ActivityType,
        seconds: Option<f64>,
        systems: UnitSystems,
    ) -> Result<Option<f64>, ParseError> {
        let Some(source) = self
            .columns
            .iter()
            .find(|source| source.column.get_text(line).is_some())
        else {
            return Ok(None);
        };
        let cell = line
            .get_cell(source.column.index)
            .trim_start_matches(['~', '≈', ' ']);
        if cell.contains(char::is_alphabetic) && Table::parse_decimal(cell).is_err() {
            return parse_distance_with_unit(source.column, cell, systems.road).map(Some);
        }
        let decimal = Table::parse_decimal(cell)?;
        let large = self.table.parse_large_number(source.column, cell)?;
        if decimal < 0.0 {
            return Err(ParseError::invalid_value(
                cell,
                "a distance",
                "correct it, or leave it empty",
            ));
        }
        let row_unit = self
            .table
            .get_text(Field::DistanceUnit, line)
            .and_then(|text| Unit::parse(text).get_length());
        let unit = row_unit
            .or(source.unit)
            .unwrap_or(Distance::get_road_unit(systems.road));
        if unit <= METRE {
            return Ok(Some(large * unit.metres()));
        }
        let metres = decimal * unit.metres();
        Ok(Some(match (activity_type.sport, activity_type.venue) {
            (Sport::Swim, _) if large >= MIN_POOL_NUMBER => {
                large * get_pool_unit(self.table.vendor, systems).metres()
            }
            (Sport::Row, _) | (Sport::Run, Some(Venue::Track)) if large >= MIN_TRACK_NUMBER => {
                large
            }
            _ if seconds.is_some_and(|seconds| metres / seconds > MAX_SPEED) => large,
            _ => metres,
        }))
    }

    /// `road_explanation` describes the unit of a column that does not show its own.
    pub fn explain(&self, road_explanation: &str) -> Option<String> {
        let source = self.columns.first()?;
        let heading = source.column.format_heading();
        Some(match source.unit {
            Some(unit) => format!(
                "distance: {heading}, in {}, as {}",
                get_length_name(unit),
                source.evidence
            ),
            None => format!("distance: {heading}, in {road_explanation}"),
        })
    }
}

/// Returns metres.
pub fn parse_ascent(
    table: &Table,
    column: &Column,
    cell: &str,
    units: Units,
) -> Result<f64, ParseError> {
    if let Some(number) = cell.strip_suffix("cm") {
        return Ok(Table::parse_decimal(number)? * CENTIMETRE.metres());
    }
    if cell.contains(char::is_alphabetic) {
        return Ok(Height::parse(cell, units)?.metres());
    }
    Ok(table.parse_large_number(column, cell)? * get_ascent_unit(table, column, units).metres())
}

pub fn get_ascent_unit(table: &Table, column: &Column, units: Units) -> Distance {
    let is_metric = units == Units::Metric || table.vendor.uses_si_units();
    column.unit.get_length().unwrap_or(if is_metric {
        METRE
    } else {
        Distance::from_feet(1.0)
    })
}

pub fn get_pool_unit(vendor: Vendor, systems: UnitSystems) -> Distance {
    if systems.pool == Units::Metric || vendor.uses_si_units() {
        METRE
    } else {
        Distance::from_yards(1.0)
    }
}

pub fn get_unit_system(unit: Distance) -> Units {
    let metric_units = [CENTIMETRE, METRE, Distance::from_kilometres(1.0)];
    if metric_units.contains(&unit) {
        Units::Metric
    } else {
        Units::Imperial
    }
}

pub fn get_length_name(unit: Distance) -> &'static str {
    let names = ["kilometres", "miles", "metres", "yards", "feet"];
    names
        .into_iter()
        .find(|name| Distance::parse_unit(name) == Some(unit))
        .unwrap_or("centimetres")
}

fn infer_unit<'a>(
    table: &Table,
    column: &'a Column<'a>,
    types: &[ActivityType],
) -> DistanceColumn<'a> {
    let build = |unit, evidence| DistanceColumn {
        column,
        unit: Some(unit),
        evidence,
    };
    if let Some(unit) = column.unit.get_length() {
        return build(unit, "stated");
    }
    match compute_road_median(table, column, types) {
        _ if table.vendor == Vendor::Garmin => {}
        Some(median) if median >= MIN_MEDIAN_CENTIMETRES => {
            return build(CENTIMETRE, "the numbers' size shows");
        }
        Some(median) if median >= MIN_MEDIAN_METRES => {
            return build(METRE, "the numbers' size shows");
        }
        None if table.vendor.uses_si_units() => return build(METRE, "that service writes it"),
        _ if table.vendor == Vendor::Strava => {
            return build(Distance::from_kilometres(1.0), "that service writes it");
        }
        _ => {}
    }
    DistanceColumn {
        column,
        unit: None,
        evidence: "",
    }
}

/// Returns the median of the positive numbers, without the sports that may count in smaller units.
fn compute_road_median(table: &Table, column: &Column, types: &[ActivityType]) -> Option<f64> {
    let mut numbers = Vec::new();
    for (line, activity_type) in table.sheet.rows.iter().zip(types) {
        let has_small_unit =
            activity_type.sport == Sport::Swim || activity_type.venue == Some(Venue::Track);
        if !has_small_unit
            && let Some(cell) = column.get_text(line)
            && let Ok(number) = table.parse_large_number(column, cell)
            && number > 0.0
        {
            numbers.push(number);
        }
    }
    compute_median(numbers)
}

fn parse_distance_with_unit(column: &Column, cell: &str, units: Units) -> Result<f64, ParseError> {
    let distance = Distance::parse(
        &column.format.normalize_number(cell).unwrap_or(cell.into()),
        units,
    )?;
    // In a log, "6m" is more likely six miles than six metres.
    if distance.metres() > 0.0
        && distance.metres() < MIN_POOL_NUMBER
        && cell.ends_with('m')
        && !cell.ends_with("km")
    {
        return Err(ParseError::ambiguous(cell, r#"write "mi" for miles"#));
    }
    Ok(distance.metres())
}
