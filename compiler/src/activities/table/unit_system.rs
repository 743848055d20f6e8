//! Infers whether distances with no stated unit are in kilometres or miles.

use std::cmp::Ordering;

use dropbag_values::sport::Sport;
use dropbag_values::units::Units;
use itertools::Itertools;

use super::columns::Table;
use super::distance::{DistanceReader, get_unit_system};
use super::duration::Durations;
use super::duration_scale::RowEvidence;
use super::vocabulary::Field;
use crate::exports::column::compute_median;
use crate::exports::heading::Unit;
use crate::sheet::Line;

/// The length of one unit of distance in strides' units, which are metres or, for some accounts, feet.
const STRIDE_UNITS: [(f64, Units); 3] = [
    (1000.0, Units::Metric),
    (1609.0, Units::Imperial),
    (5280.0, Units::Imperial),
];
const STRIDE_TOLERANCE: f64 = 0.15;
/// Minutes per unit that are quick for a kilometre, and past any record for three miles.
const KILOMETRE_ONLY_PACES: std::ops::Range<f64> = 2.5..4.0;
const MIN_PACE_EVIDENCE_UNITS: f64 = 3.0;
const PACE_EVIDENCE: &str = "no one runs miles at that pace";
/// Median minutes per unit that few athletes would show if the other unit were meant.
const MAX_TYPICAL_KILOMETRE_PACE: f64 = 6.0;
const MIN_TYPICAL_MILE_PACE: f64 = 7.5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct InferredUnits {
    pub units: Units,
    pub evidence: &'static str,
}

/// A run whose distance is a number of unknown units.
pub struct Run<'a> {
    line: &'a Line,
    number: f64,
    minutes: f64,
}

/// The three slices have an element for each row of the table.
pub fn list_runs<'a>(
    lines: &'a [Line],
    evidence: &[RowEvidence],
    durations: &[Durations],
) -> Vec<Run<'a>> {
    let mut runs = Vec::new();
    for (line, evidence, durations) in itertools::izip!(lines, evidence, durations) {
        if evidence.sport == Sport::Run
            && let Some(metres) = evidence.metres.filter(|&metres| metres > 0.0)
            && let Some(seconds) = durations.get_primary()
        {
            runs.push(Run {
                line,
                number: metres / 1000.0,
                minutes: seconds / 60.0,
            });
        }
    }
    runs
}

/// Returns `None` if nothing in `table` shows the system.
pub fn infer_units(
    table: &Table,
    distances: &DistanceReader,
    runs: &[Run],
) -> Option<InferredUnits> {
    if let Some(units) = distances.get_known_units() {
        return Some(InferredUnits {
            units,
            evidence: "stated",
        });
    }
    for column in table
        .iter_columns(Field::Pace)
        .chain(table.iter_columns(Field::Speed))
    {
        let cell_unit = Unit::parse(
            column
                .list_sample_cells()
                .first()
                .copied()
                .unwrap_or_default(),
        );
        if let Some(unit) = column.unit.get_length().or(cell_unit.get_length())
            && unit.metres() >= 1000.0
        {
            return Some(InferredUnits {
                units: get_unit_system(unit),
                evidence: "the unit of pace or speed shows",
            });
        }
    }
    let votes = runs
        .iter()
        .filter_map(|run| infer_from_stride(table, run).or(infer_from_pace(run)))
        .collect_vec();
    let metric_count = votes
        .iter()
        .filter(|vote| vote.units == Units::Metric)
        .count();
    let units = match (2 * metric_count).cmp(&votes.len()) {
        Ordering::Equal => return None,
        Ordering::Greater => Units::Metric,
        Ordering::Less => Units::Imperial,
    };
    let mut supporting = votes
        .into_iter()
        .filter(|vote| vote.units == units)
        .collect_vec();
    // One mistyped or driven run among many does not show the unit.
    if 10 * supporting.len() < runs.len()
        && supporting.iter().all(|vote| vote.evidence == PACE_EVIDENCE)
    {
        return None;
    }
    supporting.pop()
}

/// Returns true if the median pace of `runs` is ordinary in `units` and would be rare in the other system.
pub fn has_typical_pace(runs: &[Run], units: Units) -> bool {
    let Some(pace) = compute_median(runs.iter().map(|run| run.minutes / run.number).collect())
    else {
        return false;
    };
    match units {
        Units::Metric => pace <= MAX_TYPICAL_KILOMETRE_PACE,
        Units::Imperial => pace >= MIN_TYPICAL_MILE_PACE,
    }
}

fn infer_from_stride(table: &Table, run: &Run) -> Option<InferredUnits> {
    let stride = find_positive_number(table, Field::Stride, run.line)?;
    let cadence = find_positive_number(table, Field::Cadence, run.line)?;
    let unit_length = stride * cadence * run.minutes / run.number;
    let (_, units) = STRIDE_UNITS
        .into_iter()
        .find(|(length, _)| (unit_length / length - 1.0).abs() < STRIDE_TOLERANCE)?;
    Some(InferredUnits {
        units,
        evidence: "stride length times cadence shows",
    })
}

fn infer_from_pace(run: &Run) -> Option<InferredUnits> {
    if run.number < MIN_PACE_EVIDENCE_UNITS
        || !KILOMETRE_ONLY_PACES.contains(&(run.minutes / run.number))
    {
        return None;
    }
    Some(InferredUnits {
        units: Units::Metric,
        evidence: PACE_EVIDENCE,
    })
}

/// Which of Garmin's cadence columns a run fills depends on the sport of the file's first row.
fn find_positive_number(table: &Table, field: Field, line: &Line) -> Option<f64> {
    let cells = table
        .iter_columns(field)
        .filter_map(|column| column.get_text(line));
    cells
        .flat_map(Table::parse_decimal)
        .find(|&number| number > 0.0)
}
