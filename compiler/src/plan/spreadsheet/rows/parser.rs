//! Turns the cells of one row into its workouts.

use std::collections::HashMap;
use std::mem;

use dropbag_pack::plan::{Entry, Kind};
use dropbag_values::sport::Sport;
use dropbag_values::text::clean_text;
use itertools::Itertools;

use super::positions::PositionedRow;
use super::sport_columns::{Session, merge_sport_sizes, push_session};
use crate::plan::redaction::redact_secrets;
use crate::plan::spreadsheet::columns::Columns;
use crate::plan::spreadsheet::entries::{parse_entry, parse_session_cell};
use crate::plan::spreadsheet::headings::{
    find_heading_sport, find_heading_unit, is_sport_heading, is_supplement_heading,
};
use crate::plan::spreadsheet::multisport_cells::split_by_sport;
use crate::plan::spreadsheet::reader::{Reader, clean_cell, is_negative, is_zero};
use crate::plan::spreadsheet::roles::Role;
use crate::plan::spreadsheet::units::{
    infer_distance_unit, infer_duration_unit, infer_size_unit, parse_size_cell,
};
use crate::plan::workout::{Totals, Unit, WorkoutText, has_only_figures, parse_workout};
use crate::sheet::Line;

const SIZE_ROLES: [Role; 2] = [Role::Distance, Role::Duration];

pub struct RowParser<'a> {
    header: &'a Line,
    columns: &'a Columns<'a>,
    /// The unit of bare numbers, by column index.
    units: HashMap<usize, Unit>,
}

impl<'a> RowParser<'a> {
    pub fn new(
        header: &'a Line,
        rows: &[PositionedRow],
        columns: &'a Columns,
        reader: &mut Reader,
    ) -> Self {
        // "Distance" may take its unit from "Weekly total (km)".
        let road_headings = header
            .get_filled_cells()
            .filter(|heading| find_heading_unit(heading).is_some_and(Unit::is_road_unit))
            .collect_vec();
        let mut units = HashMap::new();
        for (index, heading) in header.cells.iter().enumerate() {
            let cells = rows
                .iter()
                .map(|row| row.line.get_cell(index))
                .collect_vec();
            let headings = [&[heading.as_str()], &road_headings[..]].concat();
            let unit = match columns.get_role(index) {
                Some(Role::Distance) if columns.has_any(&[Role::Unit]) => None,
                Some(Role::Distance) => infer_distance_unit(&headings, &cells, reader),
                Some(Role::Duration) => infer_duration_unit(heading, &cells, reader),
                Some(Role::Session | Role::SessionSize) => {
                    infer_size_unit(&headings, &cells, reader)
                }
                Some(Role::Title) if !columns.has_any(&SIZE_ROLES) => {
                    infer_distance_unit(&[heading], &cells, reader)
                }
                _ => None,
            };
            units.extend(unit.map(|unit| (index, unit)));
        }
        Self {
            header,
            columns,
            units,
        }
    }

    pub fn parse_entries(&self, line: &Line, reader: &Reader) -> Vec<Entry<'static>> {
        let descriptions = self
            .columns
            .iter_indices(Role::Description)
            .map(|index| clean_cell(line.get_cell(index)));
        let description = descriptions.filter(|text| !text.is_empty()).join("\n");
        let mut sessions = self.parse_sessions(line, reader);
        let has_own_title = !self.get_text(line, Role::Title).is_empty();
        if has_own_title || sessions.is_empty() || self.has_only_supplements() {
            let entries = self.parse_main_entries(line, &description, reader);
            return merge_sport_sizes(entries, sessions);
        }
        let first = &mut sessions[0].entry;
        let description = format!("{}\n{description}", first.description);
        first.description = redact_secrets(clean_text(&description).trim()).into();
        sessions.into_iter().map(|session| session.entry).collect()
    }

    /// Parses the cell at `index` as a workout of its own.
    pub fn parse_session(
        &self,
        line: &Line,
        index: usize,
        reader: &Reader,
    ) -> Option<Entry<'static>> {
        let mut cell = clean_cell(line.get_cell(index));
        let mut description = String::new();
        let mut size_indices = Vec::new();
        for next_index in index + 1..line.cells.len() {
            match self.columns.get_role(next_index) {
                Some(Role::SessionSize) => size_indices.push(next_index),
                Some(Role::SessionDescription) => {
                    description = clean_cell(line.get_cell(next_index))
                }
                Some(_) => break,
                None => {}
            }
        }
        if cell.is_empty()
            && parse_workout(WorkoutText::from_cell(&description))
                .kind
                .is_training()
        {
            cell = mem::take(&mut description);
        }
        if cell.is_empty() || is_zero(&cell) || is_negative(&cell) {
            return None;
        }
        let unit = self.units.get(&index).copied();
        let heading = self.header.get_cell(index);
        let sport = find_heading_sport(heading).or(find_heading_sport(&cell));
        let mut totals = Totals::default();
        for size_index in size_indices {
            totals = totals.or(self.parse_size(line, size_index, sport, reader));
        }
        let text = WorkoutText {
            description: &description,
            implied_unit: unit,
            totals,
            ..WorkoutText::from_cell(&cell)
        };
        let mut entry = parse_session_cell(heading, text, reader);
        entry.location = redact_secrets(&self.get_text(line, Role::Location)).into();
        Some(entry)
    }

    fn has_only_supplements(&self) -> bool {
        let mut indices = self.columns.iter_indices(Role::Session);
        indices.all(|index| is_supplement_heading(self.header.get_cell(index)))
    }

    fn get_text(&self, line: &Line, role: Role) -> String {
        clean_cell(self.columns.get_cell(line, role))
    }

    fn parse_main_entries(
        &self,
        line: &Line,
        description: &str,
        reader: &Reader,
    ) -> Vec<Entry<'static>> {
        let title = self.build_title(line, description, reader);
        if title.is_empty() {
            return Vec::new();
        }
        let title_index = self.columns.find(Role::Title);
        let mut text = WorkoutText {
            description,
            sport: self.find_column_sport(line),
            implied_unit: title_index.and_then(|index| self.units.get(&index).copied()),
            ..WorkoutText::from_cell(&title)
        };
        let sport = parse_workout(text).sport.or(reader.default_sport);
        for index in SIZE_ROLES
            .into_iter()
            .filter_map(|role| self.columns.find(role))
        {
            text.totals = text.totals.or(self.parse_size(line, index, sport, reader));
        }
        let location = self.get_text(line, Role::Location);
        let texts = split_by_sport(text).into_iter();
        texts
            .map(|text| parse_entry(text, &location, reader))
            .collect()
    }

    /// A type such as "Tempo" or "Race" is part of what the title says.
    fn build_title(&self, line: &Line, description: &str, reader: &Reader) -> String {
        let cell = self.get_text(line, Role::Title);
        let mut title = cell.as_str();
        // Exporters repeat the date and time, which are not sizes.
        for role in [Role::Date, Role::StartTime] {
            let prefix = self.columns.get_cell(line, role);
            title = title.strip_prefix(prefix).unwrap_or(title).trim_start();
        }
        let mut title = reader.expand_code(title.to_owned());
        for role in [Role::Category, Role::Sport] {
            let label = reader.expand_code(self.get_text(line, role));
            title = join_title(&label, &title);
        }
        if is_zero(&title) {
            return "Rest".to_owned();
        }
        let mut sizes = SIZE_ROLES.map(|role| self.get_text(line, role)).to_vec();
        sizes.retain(|size| !size.is_empty());
        let has_zero_size = !sizes.is_empty() && sizes.iter().all(|size| is_zero(size));
        if has_zero_size && (title.is_empty() || title.eq_ignore_ascii_case("recovery")) {
            return "Rest".to_owned();
        }
        if !title.is_empty() {
            return title;
        }
        if sizes.is_empty() {
            return description.lines().next().unwrap_or_default().to_owned();
        }
        sizes.join(" ")
    }

    fn find_column_sport(&self, line: &Line) -> Option<Sport> {
        let cell = self.get_text(line, Role::Sport);
        if let Some(sport) = parse_sport_name(&cell) {
            return Some(sport);
        }
        // Under "Sport", a word that says nothing about training is a sport such as squash.
        if cell.contains(char::is_alphabetic)
            && parse_workout(WorkoutText::from_title(&cell)).kind == Kind::Note
            && is_sport_heading(self.columns.get_cell(self.header, Role::Sport))
        {
            return Sport::from_type_name(&cell).or(Some(Sport::Other));
        }
        parse_sport_name(&self.get_text(line, Role::Category))
    }

    /// Reads columns such as "AM", "Swim" or "Run (km)". Sizes of one sport make one workout.
    fn parse_sessions(&self, line: &Line, reader: &Reader) -> Vec<Session> {
        let mut sessions = Vec::new();
        for index in self.columns.iter_indices(Role::Session) {
            let Some(entry) = self.parse_session(line, index, reader) else {
                continue;
            };
            let has_only_size = find_heading_sport(self.header.get_cell(index)).is_some()
                && has_only_figures(line.get_cell(index));
            push_session(
                &mut sessions,
                Session {
                    entry,
                    has_only_size,
                },
            );
        }
        sessions
    }

    fn parse_size(
        &self,
        line: &Line,
        index: usize,
        sport: Option<Sport>,
        reader: &Reader,
    ) -> Totals {
        let mut cell = clean_cell(line.get_cell(index));
        if self.columns.get_role(index) == Some(Role::Distance)
            && !cell.contains(char::is_alphabetic)
        {
            cell = format!("{cell} {}", self.get_text(line, Role::Unit));
        }
        let unit = self.units.get(&index).copied();
        parse_size_cell(cell.trim(), unit, sport, reader.units)
    }
}

/// Returns the sport of a type such as "Bike", but not of "Long run" or "Bike + run".
fn parse_sport_name(cell: &str) -> Option<Sport> {
    if !cell.trim_end_matches('.').chars().all(char::is_alphabetic) {
        return None;
    }
    find_heading_sport(cell).filter(|&sport| sport != Sport::Other)
}

fn join_title(label: &str, title: &str) -> String {
    if title.is_empty() {
        return label.to_owned();
    }
    if label.is_empty() || parse_sport_name(label).is_some() || is_rest(title) {
        return title.to_owned();
    }
    // "Rest" must come first to count.
    if title.to_lowercase().contains(&label.to_lowercase()) && !is_rest(label) {
        return title.to_owned();
    }
    format!("{label}: {title}")
}

fn is_rest(text: &str) -> bool {
    parse_workout(WorkoutText::from_title(text)).kind == Kind::Rest
}
