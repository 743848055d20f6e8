//! Finds a column whose heading is not in the vocabulary, by a word or unit in the heading, or by its cells.

use dropbag_values::sport::{NormalizedName, Sport};
use itertools::Itertools;

use super::columns::Table;
use super::vocabulary::{Field, Meaning, is_derived_heading};
use crate::exports::column::list_sample_cells;
use crate::exports::heading::Heading;

const DISTANCE_STEMS: &str = "_dist distan strecke afstand dystans дистанц 距離 距离 거리";
const DURATION_STEMS: &str =
    "_time_ _dur_ _durat _durac _duree _tempo_ _tiempo _temps_ zeit_ dauer tijd_ 時間 时间";
/// Names that are a distance or a duration, whichever their unit shows.
const SIZE_NAMES: &str = "length total actual done completed active net";
/// Words that show another quantity, or only a part of the activity.
const EXCLUDED_STEMS: &str = "pace ritmo allure speed veloc _per_ avg average _medi _moy _max _best _pb_ _pr_ predict \
                              elev ascen descen climb gain alti stride step pool wind visib shoe _odo \
                              _lap _split _seg interval zone warm cool _rest recover pause _stop ground contact \
                              _start _end_ _day_ _local _utc _creat _updat sleep _bed marathon";
const MAX_TYPE_WORD_COUNT: usize = 3;

impl Table<'_> {
    /// Looks among the unknown headings for the sport, distance or duration, if no known heading gives it.
    pub fn add_fallback_columns(&mut self, declared_fields: &[Field]) {
        let names_sport = |cell: &str| Sport::from_type_name(cell).is_some();
        let has_sport = self
            .iter_columns(Field::Sport)
            .any(|column| column.is_mostly(names_sport));
        if !has_sport && !declared_fields.contains(&Field::Sport) {
            self.add_fallback_column(Field::Sport);
        }
        // A table of days has times and distances too.
        let is_daily = self.has_step_heading() || self.has_sleep_heading();
        if !is_daily || self.get_column(Field::Sport).is_some() {
            if self.get_column(Field::Distance).is_none() {
                self.add_fallback_column(Field::Distance);
            }
            if !self.has_duration_column() {
                self.add_fallback_column(Field::Duration);
            }
        }
        if self.has_duration_column() || !self.has_start_times() {
            self.columns
                .retain(|mapped| !matches!(mapped.field, Field::End | Field::Pause));
        }
    }

    fn add_fallback_column(&mut self, field: Field) {
        if let Some(index) = find_fallback_column(self, field) {
            self.add_column(index, Meaning { field, sport: None });
        }
    }
}

/// Returns the index of the only unmapped column that can hold `field`.
fn find_fallback_column(table: &Table, field: Field) -> Option<usize> {
    let is_candidate = |&index: &usize| {
        let heading = &table.headings[index];
        let cells = list_sample_cells(table.sheet, index);
        match field {
            Field::Distance => is_distance_heading(heading) && has_figures(&cells),
            Field::Duration => is_duration_heading(heading) && has_figures(&cells),
            _ => !is_derived_heading(heading) && has_sport_names(&cells),
        }
    };
    let candidates = table.iter_unmapped_indexes().filter(is_candidate);
    candidates.exactly_one().ok()
}

fn is_excluded_heading(text: &str) -> bool {
    is_derived_heading(text) || NormalizedName::new(text).contains_stem(EXCLUDED_STEMS)
}

fn is_distance_heading(text: &str) -> bool {
    let heading = Heading::parse(text);
    if is_excluded_heading(text) || heading.unit.is_rate() {
        return false;
    }
    heading.words.contains_stem(DISTANCE_STEMS)
        || heading.words.starts_with_phrase("km kms miles")
        || (heading.is_any(SIZE_NAMES) && heading.unit.get_length().is_some())
}

fn is_duration_heading(text: &str) -> bool {
    let heading = Heading::parse(text);
    if is_excluded_heading(text)
        || heading.unit.get_length().is_some()
        || heading.words.contains_phrase("km mile")
    {
        return false;
    }
    heading.words.contains_stem(DURATION_STEMS)
        || (heading.is_any(SIZE_NAMES) && heading.unit.get_duration().is_some())
}

/// Returns true if most of `cells` start with a digit and are no dates.
fn has_figures(cells: &[&str]) -> bool {
    let is_figure = |cell: &str| {
        cell.starts_with(|character: char| character.is_ascii_digit())
            && cell.matches(['-', '/']).count() < 2
    };
    2 * cells.iter().filter(|cell| is_figure(cell)).count() > cells.len()
}

/// One sport among other words may be a surface, as "Treadmill" is beside "Outside".
fn has_sport_names(cells: &[&str]) -> bool {
    let sports = cells
        .iter()
        .filter(|cell| cell.split_whitespace().count() <= MAX_TYPE_WORD_COUNT)
        .filter_map(|cell| Sport::from_title(cell))
        .collect_vec();
    if sports.iter().all_equal() {
        return !sports.is_empty() && sports.len() == cells.len();
    }
    3 * sports.len() > cells.len()
}
