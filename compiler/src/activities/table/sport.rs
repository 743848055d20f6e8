//! Reads each row's sport from its type, or else from its title, the headings, the file's name or the manifest.

use std::ops::RangeInclusive;

use dropbag_values::flag::parse_flag;
use dropbag_values::sport::{NormalizedName, Sport};
use itertools::Itertools;

use super::columns::Table;
use super::duration::parse_pace;
use super::vendor::Vendor;
use super::vocabulary::Field;
use crate::activities::activity_type::{ActivityType, is_strava_race_type};
use crate::exports::column::Column;
use crate::sheet::Line;

/// Types that name a kind of workout within the log's main sport.
const WORKOUT_STEMS: &str = "_easy _long _tempo _interval _recovery _race _threshold _fartlek _hill _speed _steady \
                             _base _progress _workout _repeat _stride _track _road _aerobic _normal _regular";
const REST_TYPES: &str = "rest rest_day off day_off ruhetag descanso repos";
/// From 3:30 a kilometre to 11:00 a mile. Walkers may be slower.
const RUNNING_PACE_SECONDS: RangeInclusive<f64> = 210.0..=660.0;

pub struct SportReader<'a> {
    table: &'a Table<'a>,
    column: Option<&'a Column<'a>>,
    /// Most cells of `column` name a sport, so the others are types that dropbag does not tell apart.
    is_sport_column: bool,
    default: Option<DefaultSport>,
    /// The sport that nearly all titles name, in a table with no column of types.
    title_sport: Option<Sport>,
}

#[derive(Clone, Copy)]
struct DefaultSport {
    sport: Sport,
    source: &'static str,
}

/// What a row says of its sport.
#[derive(Clone, Copy)]
pub struct RowType {
    pub activity_type: ActivityType,
    /// The row's own type names a sport.
    pub is_named: bool,
    pub is_rest_day: bool,
    pub is_race: bool,
}

impl<'a> SportReader<'a> {
    pub fn new(table: &'a Table<'a>, worksheet: Option<&str>) -> Self {
        let names_sport = |cell: &str| Sport::from_type_name(extract_type_name(cell)).is_some();
        let mut selected = None;
        let mut best_score = None;
        for mapped in table.iter_mapped(Field::Sport) {
            let cells = mapped.column.list_sample_cells();
            // Strava's `sport_type` is more specific than its `type`.
            let score = Some((
                cells.into_iter().filter(|cell| names_sport(cell)).count(),
                mapped.name == "sporttype",
            ));
            if score > best_score {
                (selected, best_score) = (Some(&mapped.column), score);
            }
        }
        let is_export = !matches!(table.vendor, Vendor::Unknown);
        let is_sport_column =
            selected.is_some_and(|column| is_export || column.is_mostly(names_sport));
        Self {
            table,
            column: selected,
            is_sport_column,
            default: find_default_sport(table, worksheet),
            title_sport: if selected.is_none() {
                find_title_sport(table)
            } else {
                None
            },
        }
    }

    pub fn read(&self, line: &Line) -> RowType {
        let cell = self.column.and_then(|column| column.get_text(line));
        let name = extract_type_name(cell.unwrap_or_default());
        let named_sport = Sport::from_type_name(name);
        let sport = named_sport
            .or_else(|| self.infer_sport(line, name))
            .unwrap_or(Sport::Other);
        let mut activity_type = ActivityType::from_sport_and_name(sport, name);
        if self.is_flagged(Field::Indoor, line) {
            activity_type.mark_indoor();
        }
        RowType {
            activity_type,
            is_named: named_sport.is_some() || (self.is_sport_column && cell.is_some()),
            is_rest_day: is_rest_day(name),
            is_race: self.is_flagged(Field::Race, line) || self.has_race_type(line),
        }
    }

    /// `type_name` names no sport.
    fn infer_sport(&self, line: &Line, type_name: &str) -> Option<Sport> {
        let is_workout =
            type_name.is_empty() || NormalizedName::new(type_name).contains_stem(WORKOUT_STEMS);
        let is_export = self.table.vendor != Vendor::Unknown;
        let has_distance = self.table.get_text(Field::Distance, line).is_some();
        let is_other_sport = if self.is_sport_column {
            is_export || !is_workout
        } else {
            !is_workout && !has_distance
        };
        if is_other_sport && !type_name.is_empty() {
            return None;
        }
        let title = self.table.get_text(Field::Title, line).unwrap_or_default();
        self.table
            .sport
            .or(Sport::from_title(title))
            .or(self.default.map(|default| default.sport))
            .or(self.title_sport.filter(|_| has_distance))
    }

    fn is_flagged(&self, field: Field, line: &Line) -> bool {
        let cell = self.table.get_text(field, line).unwrap_or_default();
        cell == "1.0" || parse_flag(cell) == Ok(true)
    }

    fn has_race_type(&self, line: &Line) -> bool {
        for mapped in self.table.iter_mapped(Field::Sport) {
            let name = extract_type_name(line.get_cell(mapped.column.index));
            let is_strava_code =
                self.table.vendor == Vendor::StravaApi && mapped.name == "workouttype";
            if name.eq_ignore_ascii_case("race")
                || (is_strava_code && name.parse().is_ok_and(is_strava_race_type))
            {
                return true;
            }
        }
        false
    }

    pub fn has_column(&self) -> bool {
        self.column.is_some()
    }

    /// Returns true if the table has a column of types, or a sport is known for all its rows.
    pub fn has_source(&self) -> bool {
        self.column.is_some() || self.default.is_some()
    }

    pub fn explain(&self) -> String {
        let column = self.column.map(Column::format_heading);
        match (column, self.default) {
            (Some(heading), _) if self.is_sport_column => format!("sport: {heading}"),
            (Some(heading), Some(default)) => format!(
                "sport: {heading}, or else {}, from {}",
                default.sport, default.source
            ),
            (None, Some(default)) => format!("sport: {}, from {}", default.sport, default.source),
            (Some(heading), None) => format!("sport: {heading}, or else from each title"),
            (None, None) => match self.title_sport {
                Some(sport) => {
                    format!("sport: from each title, or else {sport}, as most titles say")
                }
                None => "sport: from each title, if it names one".to_owned(),
            },
        }
    }
}

pub fn is_rest_day(cell: &str) -> bool {
    NormalizedName::new(cell).equals_any(REST_TYPES)
}

/// Garmin's API list, saved from a data frame, has a Python dictionary in the cell.
fn extract_type_name(cell: &str) -> &str {
    match cell.split_once("typeKey") {
        Some((_, rest)) => rest.split(['\'', '"']).nth(2).unwrap_or_default(),
        None => cell.trim_start_matches("HKWorkoutActivityType"),
    }
}

/// Returns the sport of 80% of the rows' titles, if no title of a row with a distance names another.
fn find_title_sport(table: &Table) -> Option<Sport> {
    let lines = table
        .sheet
        .rows
        .iter()
        .filter(|line| table.get_text(Field::Distance, line).is_some());
    let sports = lines
        .clone()
        .filter_map(|line| Sport::from_title(table.get_text(Field::Title, line)?))
        .collect_vec();
    if 5 * sports.len() < 4 * lines.count() {
        return None;
    }
    sports.into_iter().all_equal_value().ok()
}

/// Cyclists log a speed, while swimmers and rowers have a pace for a shorter distance.
fn has_running_columns(table: &Table) -> bool {
    let is_running_pace = |cell: &str| {
        cell.contains(':')
            && parse_pace(cell).is_some_and(|seconds| RUNNING_PACE_SECONDS.contains(&seconds))
    };
    let has_pace = table
        .get_column(Field::Pace)
        .is_some_and(|column| column.is_mostly(is_running_pace));
    let has_shoes = table.get_column(Field::Pace).is_none() && table.has_heading("_shoe");
    table.vendor == Vendor::Unknown && (has_pace || has_shoes)
}

fn find_default_sport(table: &Table, worksheet: Option<&str>) -> Option<DefaultSport> {
    let declared = table
        .settings
        .get_default(Field::Sport.get_key())
        .and_then(|name| Sport::parse(&name).ok());
    let in_type_heading = table
        .iter_columns(Field::Sport)
        .find_map(|column| Sport::from_title(&column.format_heading()));
    let candidates = [
        (declared, "the manifest"),
        (table.sport.or(in_type_heading), "the headings"),
        (
            worksheet.and_then(Sport::from_title),
            "the worksheet's name",
        ),
        (
            table.sheet.file.rsplit('/').find_map(Sport::from_title),
            "the file's name",
        ),
        (
            has_running_columns(table).then_some(Sport::Run),
            "its paces or shoes",
        ),
    ];
    for (sport, source) in candidates {
        if let Some(sport) = sport {
            return Some(DefaultSport { sport, source });
        }
    }
    None
}
