//! Builds an entry from each row of a table.

use dropbag_pack::activities::ActivityMetrics;
use dropbag_values::ParseError;
use dropbag_values::flag::parse_flag;
use dropbag_values::sport::{NormalizedName, Sport};
use dropbag_values::units::{Distance, Units, parse_number};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::columns::Table;
use super::distance::{self, DistanceReader, UnitSystems};
use super::duration::{DurationReader, Durations, parse_pace};
use super::duration_scale::RowEvidence;
use super::settings::TableSettings;
use super::sport::{RowType, SportReader, is_rest_day};
use super::start::{StartReader, read_seconds_to_end};
use super::unit_system::{self, InferredUnits};
use super::vendor::Vendor;
use super::vocabulary::{Field, is_planned_heading};
use crate::activities::assumed_units::get_other_units;
use crate::activities::entry::{Entry, RawMetrics, validate_duration};
use crate::diagnostic::Diagnostic;
use crate::exports::column::Column;
use crate::sheet::Line;

const NOT_DONE_STATUSES: &str =
    "planned scheduled pending upcoming skipped missed cancelled canceled dns not_done";

/// Everything that has been inferred about a table.
pub struct RowReader<'a> {
    pub table: &'a Table<'a>,
    pub settings: &'a TableSettings,
    pub starts: StartReader<'a>,
    pub sports: SportReader<'a>,
    pub distances: DistanceReader<'a>,
    pub durations: DurationReader<'a>,
    /// `None` if `road_units` is assumed.
    pub inferred_units: Option<InferredUnits>,
    pub road_units: Units,
    /// The pace of its runs supports `road_units`.
    pub has_typical_pace: bool,
    has_planned_columns: bool,
    types: Vec<RowType>,
    evidence: Vec<RowEvidence>,
}

impl<'a> RowReader<'a> {
    /// Returns `None` if `table` has no dates.
    pub fn new(
        table: &'a Table<'a>,
        worksheet: Option<&str>,
        settings: &'a TableSettings,
    ) -> Option<Self> {
        let lines = &table.sheet.rows;
        let starts = StartReader::new(table)?;
        let sports = SportReader::new(table, worksheet);
        let types = lines.iter().map(|line| sports.read(line)).collect_vec();
        let activity_types = types
            .iter()
            .map(|row_type| row_type.activity_type)
            .collect_vec();
        let distances = DistanceReader::new(table, &activity_types);

        // Durations are inferred from distances taken as metric, and then the unit system from durations.
        let metric = UnitSystems {
            road: Units::Metric,
            pool: Units::Metric,
        };
        let mut evidence = Vec::new();
        for (line, &activity_type) in lines.iter().zip(&activity_types) {
            let metres = distances
                .read(line, activity_type, None, metric)
                .unwrap_or(None);
            evidence.push(RowEvidence {
                sport: activity_type.sport,
                metres,
            });
        }
        let durations = DurationReader::new(table, &evidence);
        let row_durations = lines
            .iter()
            .zip(&evidence)
            .map(|(line, &row)| durations.read(line, row, |_, _| ()))
            .collect_vec();
        let runs = unit_system::list_runs(lines, &evidence, &row_durations);
        let inferred_units = unit_system::infer_units(table, &distances, &runs);
        let assumed_units = settings.road_units.unwrap_or(settings.seed_units);
        let road_units = inferred_units.map_or(assumed_units, |inferred| inferred.units);
        Some(Self {
            table,
            settings,
            starts,
            sports,
            distances,
            durations,
            inferred_units,
            road_units,
            has_typical_pace: unit_system::has_typical_pace(&runs, road_units),
            has_planned_columns: table
                .headings
                .iter()
                .any(|heading| is_planned_heading(heading)),
            types,
            evidence,
        })
    }

    /// Returns `Ok(None)` for a row that records no activity. An invalid cell costs only its value, with a warning.
    pub fn read_row(
        &self,
        index: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Entry>, ParseError> {
        let line = &self.table.sheet.rows[index];
        if self.is_not_done(line) {
            return Ok(None);
        }
        let row_type = self.types[index];
        let warning_count = warnings.len();
        let mut report =
            |column: &Column, error| warnings.push(column.report_invalid_cell(line, error));
        let start = self.starts.read(line);
        let mut durations = self.durations.read(line, self.evidence[index], &mut report);
        if let Some(column) = self.table.get_column(Field::End)
            && let Ok(start) = start
        {
            match read_seconds_to_end(column, line, start) {
                Ok(elapsed) => durations = self.subtract_pause(line, elapsed),
                Err(error) => report(column, error),
            }
        }
        let metrics = self.read_metrics(index, durations, self.road_units, &mut report);

        if row_type.is_rest_day && metrics.distance.is_none() {
            warnings.truncate(warning_count);
            return Ok(None);
        }
        if metrics.distance.is_none() && metrics.duration.is_none() {
            let has_invalid_cell = warnings.len() > warning_count;
            let has_time = start.as_ref().is_ok_and(|start| start.has_time());
            let is_zero = self.evidence[index].metres == Some(0.0) && !has_time;
            let is_activity = row_type.is_named && !is_zero && !self.has_planned_columns;
            if !is_activity {
                // "rest" in a column of distances is no error.
                if has_invalid_cell && self.has_rest_day_cell(line) {
                    warnings.truncate(warning_count);
                }
                if warnings.len() == warning_count {
                    return Ok(None);
                }
            }
        }

        let mut entry = Entry::new(
            self.table.vendor.get_source_format(),
            start?,
            row_type.activity_type,
            metrics,
        );
        entry.is_race = row_type.is_race;
        entry.elapsed = validate_duration(durations.elapsed);
        entry.moving = validate_duration(
            durations
                .moving
                .or(self.compute_swim_seconds(index, metrics)),
        );
        self.read_labels(line, &mut entry);
        if self.inferred_units.is_none() {
            let other = self.read_metrics(
                index,
                durations,
                get_other_units(self.road_units),
                |_, _| (),
            );
            entry.provenance.metrics_in_other_units = Some(other).filter(|other| *other != metrics);
        }
        Ok(Some(entry))
    }

    /// Beside columns of what was planned, the other columns say what was done.
    fn is_not_done(&self, line: &Line) -> bool {
        let Some(cell) = self.table.get_text(Field::Status, line) else {
            return false;
        };
        let is_negative = parse_flag(cell) == Ok(false)
            || NormalizedName::new(cell).equals_any(NOT_DONE_STATUSES);
        is_negative && !self.has_planned_columns
    }

    fn subtract_pause(&self, line: &Line, elapsed: Option<f64>) -> Durations {
        let compute_timer = || {
            let column = self.table.get_column(Field::Pause)?;
            let pause =
                parse_number(column.get_text(line)?)? * column.unit.get_duration()?.seconds();
            Some(elapsed? - pause).filter(|&seconds| seconds > 0.0)
        };
        Durations {
            timer: compute_timer(),
            moving: None,
            elapsed,
        }
    }

    fn has_rest_day_cell(&self, line: &Line) -> bool {
        let cells =
            [Field::Distance, Field::Duration].map(|field| self.table.get_text(field, line));
        cells.into_iter().flatten().any(is_rest_day)
    }

    fn get_unit_systems(&self, road: Units) -> UnitSystems {
        UnitSystems {
            road,
            pool: self.settings.pool_units.unwrap_or(road),
        }
    }

    fn read_metrics(
        &self,
        index: usize,
        durations: Durations,
        road_units: Units,
        mut report: impl FnMut(&Column, ParseError),
    ) -> ActivityMetrics {
        let table = self.table;
        let line = &table.sheet.rows[index];
        let activity_type = self.types[index].activity_type;
        let mut metrics = RawMetrics {
            seconds: durations.get_primary(),
            ..RawMetrics::default()
        };
        match self.distances.read(
            line,
            activity_type,
            metrics.seconds,
            self.get_unit_systems(road_units),
        ) {
            Ok(metres) => metrics.metres = metres,
            Err(error) => self
                .distances
                .get_column()
                .into_iter()
                .for_each(|column| report(column, error.clone())),
        }
        if !table.has_duration()
            && matches!(activity_type.sport, Sport::Run | Sport::Walk | Sport::Other)
        {
            metrics.seconds = self.compute_seconds_from_pace(line, metrics.metres, road_units);
        }
        let mut read_field = |field| {
            let column = table
                .iter_columns(field)
                .find(|column| column.get_text(line).is_some())?;
            let cell = line.get_cell(column.index);
            let result = match field {
                Field::Ascent => distance::parse_ascent(table, column, cell, road_units),
                Field::Watts => {
                    table.parse_large_number(column, cell.trim_end_matches(['W', 'w', ' ']))
                }
                _ => Table::parse_decimal(cell.trim_end_matches("bpm")),
            };
            result.map_err(|error| report(column, error)).ok()
        };
        metrics.average_hr = read_field(Field::AverageHr);
        metrics.max_hr = read_field(Field::MaxHr);
        metrics.ascent = read_field(Field::Ascent);
        if !table.vendor.estimates_watts() || self.has_power_meter(line) {
            metrics.watts = read_field(Field::Watts);
        }
        metrics.into()
    }

    fn has_power_meter(&self, line: &Line) -> bool {
        let cell = self
            .table
            .get_text(Field::PowerMeter, line)
            .unwrap_or_default();
        parse_flag(cell) == Ok(true) || parse_number(cell) > Some(0.0)
    }

    fn compute_seconds_from_pace(
        &self,
        line: &Line,
        metres: Option<f64>,
        road_units: Units,
    ) -> Option<f64> {
        let column = self.table.get_column(Field::Pace)?;
        let unit = column
            .unit
            .get_length()
            .filter(|unit| unit.metres() >= 1000.0);
        let unit = unit.unwrap_or(Distance::get_road_unit(road_units));
        Some(parse_pace(column.get_text(line)?)? * metres? / unit.metres())
    }

    /// Garmin's pace for a swim is per 100 metres or yards, and leaves out the rests.
    fn compute_swim_seconds(&self, index: usize, metrics: ActivityMetrics) -> Option<f64> {
        if self.table.vendor != Vendor::Garmin
            || self.types[index].activity_type.sport != Sport::Swim
        {
            return None;
        }
        let pace = parse_pace(
            self.table
                .get_text(Field::Pace, &self.table.sheet.rows[index])?,
        )?;
        let unit = distance::get_pool_unit(Vendor::Garmin, self.get_unit_systems(self.road_units));
        let seconds = pace * (metrics.distance? / unit) / 100.0;
        (seconds < metrics.duration?.seconds()).then_some(seconds)
    }

    fn read_labels(&self, line: &Line, entry: &mut Entry) {
        let table = self.table;
        let get_text = |field| table.get_text(field, line).unwrap_or_default().to_owned();
        let join_texts = |field| {
            table
                .iter_columns(field)
                .filter_map(|column| column.get_text(line))
                .join("\n")
        };
        // A column with no heading is a data frame's index.
        let cells = table.sheet.header.cells.iter().zip(&line.cells);
        let mut named_cells =
            cells.filter_map(|(heading, cell)| (!heading.is_empty()).then_some(cell));
        entry.provenance.row_hash = xxh3_64(named_cells.join("\n").trim_end().as_bytes());
        entry.title = get_text(Field::Title);
        entry.description = join_texts(Field::Description);
        entry.private_note = join_texts(Field::Notes);
        // Strava's second column for gear holds ids.
        if let Some(column) = table.get_column(Field::Gear)
            && let Some(gear) = column.get_text(line)
            && !(table.vendor == Vendor::Strava && parse_number(gear).is_some())
        {
            entry.gear = gear.to_owned();
        }
        entry
            .provenance
            .recording_paths
            .extend(table.get_text(Field::File, line).map(str::to_owned));
        // A spreadsheet rounds a long id to "1.2E+10".
        if let Some(namespace) = table.vendor.get_id_namespace()
            && let Some(id) = table.get_text(Field::Id, line)
            && id.parse::<u64>().is_ok()
        {
            entry.provenance.external_id = Some(format!("{namespace}:{id}"));
        }
    }
}
